(* Labellings, and expectations under a distribution. *)
From Proofcheck Require Export Basics.Sums.

Lemma in_labellings n y : In y (labellings n) <-> length y = n.
Proof.
  revert y. induction n; intros y; simpl.
  - destruct y; intuition easy.
  - rewrite in_app_iff, !in_map_iff. split.
    + intros [(x & <- & H%IHn)|(x & <- & H%IHn)]; simpl; lia.
    + destruct y as [|[] y]; [easy|right|left]; exists y; rewrite IHn; simpl in *; auto.
Qed.

Lemma sum_labellings_first n f : sum (labellings (S n)) f =
  sum (labellings n) (fun y => f (false :: y)) + sum (labellings n) (fun y => f (true :: y)).
Proof. simpl. now rewrite sum_app, !sum_map. Qed.

Lemma sum_labellings_last n f :
  sum (labellings (S n)) f = sum (labellings n) (fun y => f (y ++ [false]) + f (y ++ [true])).
Proof.
  revert f. induction n; intros f; [simpl; ring|].
  rewrite (sum_labellings_first (S n)), (IHn (fun y => f (false :: y))).
  now rewrite (IHn (fun y => f (true :: y))), sum_labellings_first.
Qed.

Lemma sum_one_labelling n f h :
  length h = n -> (forall y, length y = n -> y <> h -> f y = 0) -> sum (labellings n) f = f h.
Proof.
  intros <-. revert f. induction h as [|b h IH]; intros f H; [simpl; ring|].
  cbn [length]. rewrite sum_labellings_first, !IH by (intros; apply H; simpl; congruence).
  destruct b; [rewrite (H (false :: h)) by easy | rewrite (H (true :: h)) by easy]; ring.
Qed.

Lemma sum_of_products n (f : nat -> bool -> R) :
  sum (labellings n) (fun y => product (labels n) (fun i => f i (bit y i)))
  = product (labels n) (fun i => f i false + f i true).
Proof.
  revert f. induction n; intros f; [simpl; ring|].
  rewrite sum_labellings_first, labels_first, <- sum_add. simpl product.
  rewrite product_map, <- (IHn (fun i => f (S i))), <- sum_scale.
  termwise y Hy. rewrite !product_map. unfold bit. simpl. ring.
Qed.

Definition tabulate n (f : nat -> bool) : labelling := map f (labels n).

Lemma tabulate_length n f : length (tabulate n f) = n.
Proof. unfold tabulate. now rewrite map_length, labels_length. Qed.

Lemma bit_tabulate n f i : (i < n)%nat -> bit (tabulate n f) i = f i.
Proof.
  intros H. unfold bit. rewrite (nth_indep _ _ (f O)) by now rewrite tabulate_length.
  unfold tabulate, labels. now rewrite map_nth, seq_nth.
Qed.

Lemma same_bits n y h : length y = n -> length h = n ->
  (forall i, (i < n)%nat -> bit y i = bit h i) -> y = h.
Proof. intros <- Hh H. now apply (nth_ext _ _ false false). Qed.

Definition agree n y h : bool := forallb (fun i => eqb (bit y i) (bit h i)) (labels n).

Lemma agree_iff n y h : length y = n -> length h = n -> agree n y h = true <-> y = h.
Proof.
  intros Hy Hh. unfold agree. rewrite forallb_labels. split.
  - intros H. apply (same_bits n); auto using eqb_prop.
  - intros -> i _. apply eqb_reflx.
Qed.

Lemma sum_agreeing n f h :
  length h = n -> sum (labellings n) (fun y => f y * ind (agree n y h)) = f h.
Proof.
  intros Hh. rewrite (sum_one_labelling n _ h Hh).
  - rewrite (proj2 (agree_iff n h h Hh Hh)) by easy. simpl. ring.
  - intros y Hy N. destruct (agree n y h) eqn:E; [now apply agree_iff in E | simpl; ring].
Qed.

Section Linear.
Context (n : nat) (P : masses).

Lemma expect_ext f g : (forall y, length y = n -> f y = g y) -> expect n P f = expect n P g.
Proof. intros H. termwise y Hy. rewrite H; [easy | now apply in_labellings]. Qed.

Lemma expect_add f g : expect n P (fun y => f y + g y) = expect n P f + expect n P g.
Proof. unfold expect. rewrite <- sum_add. termwise y Hy. ring. Qed.

Lemma expect_sub f g : expect n P (fun y => f y - g y) = expect n P f - expect n P g.
Proof. unfold expect. rewrite <- sum_sub. termwise y Hy. ring. Qed.

Lemma expect_scale c f : expect n P (fun y => c * f y) = c * expect n P f.
Proof. unfold expect. rewrite <- sum_scale. termwise y Hy. ring. Qed.

Lemma expect_sum {A} (xs : list A) f :
  expect n P (fun y => sum xs (fun x => f x y)) = sum xs (fun x => expect n P (f x)).
Proof. unfold expect. rewrite sum_swap. termwise y Hy. now rewrite sum_scale. Qed.

Lemma expect_count : expect n P (fun y => count n (bit y)) = sum (labels n) (marginal n P).
Proof. apply (expect_sum _ (fun i y => ind (bit y i))). Qed.

(* The chances that each of two labels beats the other differ as their marginals do. *)
Lemma wins_difference i j : wins n P i j - wins n P j i = marginal n P i - marginal n P j.
Proof.
  unfold wins, marginal. rewrite <- !expect_sub. apply expect_ext. intros. rewrite !ind_not. ring.
Qed.
End Linear.

Section OfADistribution.
Context {n : nat} {P : masses} (D : distribution n P).

Lemma expect_const c : expect n P (fun _ => c) = c.
Proof using D. unfold expect. rewrite sum_scale_r, (proj2 D). ring. Qed.

(* An inequality on the labellings with mass holds in expectation. *)
Lemma expect_le f g :
  (forall y, length y = n -> 0 < P y -> f y <= g y) -> expect n P f <= expect n P g.
Proof using D.
  intros H. termwise y Hy. apply in_labellings in Hy.
  destruct (proj1 D y Hy) as [Pos| <-]; [specialize (H y Hy Pos); nra | lra].
Qed.

Lemma expect_nonneg f : (forall y, length y = n -> 0 < P y -> 0 <= f y) -> 0 <= expect n P f.
Proof using D. intros H. apply expect_le in H. now rewrite expect_const in H. Qed.

Lemma marginal_range i : 0 <= marginal n P i <= 1.
Proof using D.
  split; [apply expect_nonneg | rewrite <- (expect_const 1); apply expect_le];
    intros; apply ind_range.
Qed.

Lemma chance_of_bit i b :
  expect n P (fun y => ind (eqb (bit y i) b)) = chance_of (marginal n P i) b.
Proof using D.
  unfold chance_of, marginal. destruct b; [|rewrite <- (expect_const 1), <- expect_sub];
    apply expect_ext; intros y _; destruct (bit y i); simpl; lra.
Qed.

(* A mode has positive mass. *)
Lemma mode_has_mass h : mode n P h -> 0 < P h.
Proof using D.
  intros M. apply Rnot_le_lt. intros H.
  assert (G : sum (labellings n) P <= sum (labellings n) (fun _ => 0)).
  { termwise y Hy. apply in_labellings, M in Hy. lra. }
  rewrite (proj2 D), sum_const in G. lra.
Qed.
End OfADistribution.

Lemma mode_exists n P : exists h, length h = n /\ mode n P h.
Proof.
  destruct (largest_term (labellings n) P) as (h & Hh%in_labellings & Most).
  - intros E. apply (in_nil (a := repeat false n)). rewrite <- E.
    apply in_labellings, repeat_length.
  - exists h. split; [easy|]. intros g Hg. now apply Most, in_labellings.
Qed.
