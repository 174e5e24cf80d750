(* Finite sums, products and counts. *)
From Coq Require Export Lra Lia Psatz Permutation FunctionalExtensionality.
From Proofcheck Require Export ThesisDefinitions.

Lemma in_labels i n : In i (labels n) <-> (i < n)%nat.
Proof. unfold labels. rewrite in_seq. lia. Qed.

Lemma labels_S n : labels (S n) = labels n ++ [n].
Proof. apply seq_S. Qed.

Lemma labels_length n : length (labels n) = n.
Proof. apply seq_length. Qed.

(* Decides each comparison of naturals in the goal, and drops the impossible cases. *)
Ltac compare_nats := repeat (match goal with
  | |- context [(?a =? ?b)%nat] => destruct (Nat.eqb_spec a b)
  | |- context [(?a <? ?b)%nat] => destruct (Nat.ltb_spec a b)
  | |- context [(?a <=? ?b)%nat] => destruct (Nat.leb_spec a b)
  end; try lia).

Lemma ind_range b : 0 <= ind b <= 1.
Proof. destruct b; simpl; lra. Qed.

Lemma ind_and a b : ind (a && b) = ind a * ind b.
Proof. destruct a, b; simpl; lra. Qed.

Lemma ind_not a : ind (negb a) = 1 - ind a.
Proof. destruct a; simpl; lra. Qed.

Section OverAList.
Context {A : Type}.
Implicit Types (xs : list A) (f g : A -> R).

Lemma sum_cons x xs f : sum (x :: xs) f = f x + sum xs f.
Proof. reflexivity. Qed.

Lemma sum_app xs ys f : sum (xs ++ ys) f = sum xs f + sum ys f.
Proof. induction xs; simpl; lra. Qed.

Lemma sum_le xs f g : (forall x, In x xs -> f x <= g x) -> sum xs f <= sum xs g.
Proof. induction xs; simpl; intros H; [lra | apply Rplus_le_compat; auto]. Qed.

Lemma sum_ext xs f g : (forall x, In x xs -> f x = g x) -> sum xs f = sum xs g.
Proof. induction xs; simpl; intros H; [lra | f_equal; auto]. Qed.

Lemma sum_add xs f g : sum xs (fun x => f x + g x) = sum xs f + sum xs g.
Proof. induction xs; simpl; lra. Qed.

Lemma sum_sub xs f g : sum xs (fun x => f x - g x) = sum xs f - sum xs g.
Proof. induction xs; simpl; lra. Qed.

Lemma sum_scale xs c f : sum xs (fun x => c * f x) = c * sum xs f.
Proof. induction xs; simpl; [|rewrite IHxs]; ring. Qed.

Lemma sum_scale_r xs c f : sum xs (fun x => f x * c) = sum xs f * c.
Proof. induction xs; simpl; [|rewrite IHxs]; ring. Qed.

Lemma sum_const xs c : sum xs (fun _ => c) = INR (length xs) * c.
Proof. induction xs; [simpl | cbn [length]; rewrite sum_cons, S_INR, IHxs]; ring. Qed.

Lemma sum_zero xs f : (forall x, In x xs -> f x = 0) -> sum xs f = 0.
Proof. intros H. rewrite (sum_ext _ _ _ H), sum_const. ring. Qed.

Lemma sum_nonneg xs f : (forall x, In x xs -> 0 <= f x) -> 0 <= sum xs f.
Proof. intros H. apply sum_le in H. rewrite sum_const in H. lra. Qed.

Lemma term_le_sum xs f a : (forall x, In x xs -> 0 <= f x) -> In a xs -> f a <= sum xs f.
Proof.
  intros H Ha. apply in_split in Ha as (l & r & ->). rewrite sum_app, sum_cons.
  assert (0 <= sum l f /\ 0 <= sum r f); [|lra].
  split; apply sum_nonneg; auto with datatypes.
Qed.

Lemma sum_gap xs f g a :
  (forall x, In x xs -> f x <= g x) -> In a xs -> g a - f a <= sum xs g - sum xs f.
Proof.
  intros H Ha. rewrite <- sum_sub. apply (term_le_sum xs (fun x => g x - f x)); auto.
  intros x Hx. specialize (H x Hx). lra.
Qed.

Lemma sum_only xs f a :
  NoDup xs -> In a xs -> (forall x, In x xs -> x <> a -> f x = 0) -> sum xs f = f a.
Proof.
  intros N Ha H. apply in_split in Ha as (l & r & ->). apply NoDup_remove_2 in N.
  rewrite sum_app, sum_cons, !sum_zero; [ring|..];
    intros x Hx; apply H; auto with datatypes; intros ->; auto with datatypes.
Qed.

Lemma sum_permuted xs ys f : Permutation xs ys -> sum xs f = sum ys f.
Proof. induction 1; simpl; lra. Qed.

Lemma sum_filter xs test f : sum (filter test xs) f = sum xs (fun x => ind (test x) * f x).
Proof. induction xs; simpl; [|destruct (test a); simpl]; lra. Qed.

Lemma largest_term xs f : xs <> [] -> exists a, In a xs /\ forall x, In x xs -> f x <= f a.
Proof.
  induction xs as [|a [|b xs] IH]; [easy|..]; intros _.
  - exists a. split; [now left|]. intros x [->|[]]. lra.
  - destruct IH as (m & Hm & H); [easy|].
    destruct (Rle_dec (f a) (f m)); [exists m | exists a]; split; auto with datatypes;
      intros x [->|Hx]; try specialize (H x Hx); lra.
Qed.

Lemma product_app xs ys f : product (xs ++ ys) f = product xs f * product ys f.
Proof. induction xs; simpl; [|rewrite IHxs]; ring. Qed.

Lemma product_ext xs f g : (forall x, In x xs -> f x = g x) -> product xs f = product xs g.
Proof. induction xs; simpl; intros H; [lra | f_equal; auto]. Qed.

Lemma product_mul xs f g : product xs (fun x => f x * g x) = product xs f * product xs g.
Proof. induction xs; simpl; [|rewrite IHxs]; ring. Qed.

Lemma product_one xs f : (forall x, In x xs -> f x = 1) -> product xs f = 1.
Proof. induction xs; simpl; intros H; [|rewrite H, IHxs by auto]; ring. Qed.

Lemma product_zero xs f a : In a xs -> f a = 0 -> product xs f = 0.
Proof. intros (l & r & ->)%in_split H. rewrite product_app. simpl. rewrite H. ring. Qed.

Lemma product_nonneg xs f : (forall x, In x xs -> 0 <= f x) -> 0 <= product xs f.
Proof. induction xs; simpl; intros H; [lra | apply Rmult_le_pos; auto]. Qed.

Lemma product_pos xs f : (forall x, In x xs -> 0 < f x) -> 0 < product xs f.
Proof. induction xs; simpl; intros H; [lra | apply Rmult_lt_0_compat; auto]. Qed.

Lemma product_le xs f g : (forall x, In x xs -> 0 <= f x <= g x) -> product xs f <= product xs g.
Proof.
  induction xs; simpl; intros H; [lra|].
  apply Rmult_le_compat; try apply product_nonneg; auto; intros; apply H; auto.
Qed.

Lemma product_ind xs test : product xs (fun x => ind (test x)) = ind (forallb test xs).
Proof. induction xs; simpl; [|rewrite ind_and, IHxs]; ring. Qed.

Lemma forallb_false xs test : forallb test xs = false -> exists x, In x xs /\ test x = false.
Proof.
  induction xs; simpl; [easy|]. destruct (test a) eqn:E; eauto.
  intros H. destruct (IHxs H) as (x & ? & ?). eauto.
Qed.
End OverAList.

Lemma sum_map {A B} (g : A -> B) xs f : sum (map g xs) f = sum xs (fun x => f (g x)).
Proof. induction xs; simpl; lra. Qed.

Lemma product_map {A B} (g : A -> B) xs f : product (map g xs) f = product xs (fun x => f (g x)).
Proof. induction xs; simpl; congruence. Qed.

Lemma sum_swap {A B} (xs : list A) (ys : list B) f :
  sum xs (fun x => sum ys (fun y => f x y)) = sum ys (fun y => sum xs (fun x => f x y)).
Proof. induction xs; simpl; [now rewrite sum_zero | now rewrite sum_add, IHxs]. Qed.

Lemma sum_times_sum {A B} (xs : list A) (ys : list B) f g :
  sum xs f * sum ys g = sum xs (fun x => sum ys (fun y => f x * g y)).
Proof. rewrite <- sum_scale_r. apply sum_ext. intros. now rewrite sum_scale. Qed.

(* Compares two sums or products over the labels term by term. *)
Tactic Notation "termwise" ident(i) ident(H) :=
  first [apply sum_ext | apply sum_le | apply sum_zero | apply sum_nonneg | apply product_ext
        | apply product_le | apply product_one | apply product_nonneg | apply product_pos];
  intros i H; try apply in_labels in H; cbv beta.

(** Over the labels *)

Lemma sum_last n f : sum (labels (S n)) f = sum (labels n) f + f n.
Proof. rewrite labels_S, sum_app. simpl. ring. Qed.

Lemma product_last n f : product (labels (S n)) f = product (labels n) f * f n.
Proof. rewrite labels_S, product_app. simpl. ring. Qed.

Lemma labels_first n : labels (S n) = O :: map S (labels n).
Proof. unfold labels. now rewrite seq_shift. Qed.

Lemma sum_first n f : sum (labels (S n)) f = f O + sum (labels n) (fun i => f (S i)).
Proof. now rewrite labels_first, sum_cons, sum_map. Qed.

Lemma sum_from first n f : sum (seq first n) f = sum (labels n) (fun i => f (first + i)%nat).
Proof. induction n; [easy|]. rewrite seq_S, sum_app, sum_last, IHn. simpl. ring. Qed.

Lemma sum_labels_const n c : sum (labels n) (fun _ => c) = INR n * c.
Proof. now rewrite sum_const, labels_length. Qed.

Lemma sum_one_label n f k :
  (k < n)%nat -> (forall i, (i < n)%nat -> i <> k -> f i = 0) -> sum (labels n) f = f k.
Proof.
  intros. apply sum_only; [apply seq_NoDup | now apply in_labels|].
  intros i Hi%in_labels. auto.
Qed.

Lemma sum_at n f k : (k < n)%nat -> sum (labels n) (fun i => ind (i =? k) * f i) = f k.
Proof. intros. rewrite (sum_one_label _ _ k); auto; intros; compare_nats; simpl; ring. Qed.

Lemma product_at n f k : (k < n)%nat -> product (labels n) (fun i => if i =? k then f i else 1)
  = f k.
Proof.
  induction n; [lia|]. intros H. rewrite product_last. compare_nats.
  - subst. rewrite product_one; [ring|]. intros i Hi%in_labels. now compare_nats.
  - rewrite IHn by lia. ring.
Qed.

Lemma forallb_labels n test :
  forallb test (labels n) = true <-> forall i, (i < n)%nat -> test i = true.
Proof. rewrite forallb_forall. split; intros H i Hi; apply H; now apply in_labels. Qed.

(** Counts *)

Lemma count_last n U : count (S n) U = count n U + ind (U n).
Proof. apply sum_last. Qed.

Lemma count_ext n U V : (forall i, (i < n)%nat -> U i = V i) -> count n U = count n V.
Proof. intros H. termwise i Hi. now rewrite H. Qed.

Lemma count_le n U V :
  (forall i, (i < n)%nat -> U i = true -> V i = true) -> count n U <= count n V.
Proof.
  intros H. termwise i Hi. specialize (H i Hi).
  destruct (U i); [rewrite H by easy; lra | apply ind_range].
Qed.

Lemma count_lt n U V k : (forall i, (i < n)%nat -> U i = true -> V i = true) ->
  (k < n)%nat -> U k = false -> V k = true -> count n U + 1 <= count n V.
Proof.
  intros H Hk HU HV. assert (G : ind (V k) - ind (U k) <= count n V - count n U).
  { apply (sum_gap _ (fun i => ind (U i)) (fun i => ind (V i))); [|now apply in_labels].
    intros i Hi%in_labels. specialize (H i Hi).
    destruct (U i); [rewrite H by easy; lra | apply ind_range]. }
  rewrite HU, HV in G. simpl in G. lra.
Qed.

Lemma count_all n : count n (fun _ => true) = INR n.
Proof. unfold count. rewrite sum_labels_const. simpl. ring. Qed.

Lemma count_none n U : (forall i, (i < n)%nat -> U i = false) -> count n U = 0.
Proof. intros H. termwise i Hi. now rewrite H. Qed.

Lemma count_range n U : 0 <= count n U <= INR n.
Proof. split; [termwise i Hi; apply ind_range | rewrite <- count_all; now apply count_le]. Qed.

Lemma count_member n U k : (k < n)%nat -> U k = true -> 1 <= count n U.
Proof.
  intros. assert (G := count_lt n (fun _ => false) U k).
  rewrite count_none in G by easy. enough (0 + 1 <= count n U) by lra. now apply G.
Qed.

Lemma count_not n U : count n (fun i => negb (U i)) = INR n - count n U.
Proof. rewrite <- count_all. unfold count. rewrite <- sum_sub. termwise i Hi. apply ind_not. Qed.

Lemma count_split n U V :
  count n U = count n (fun i => U i && V i) + count n (fun i => U i && negb (V i)).
Proof. unfold count. rewrite <- sum_add. termwise i Hi. destruct (U i), (V i); simpl; lra. Qed.

Definition without (U : nat -> bool) i j : bool := U j && negb (j =? i).
Definition size n (U : nat -> bool) : nat := length (filter U (labels n)).

Lemma size_count n U : INR (size n U) = count n U.
Proof.
  rewrite <- (Rmult_1_r (INR _)). unfold size. rewrite <- sum_const, sum_filter.
  termwise i Hi. ring.
Qed.

Lemma product_over_const n A c : product_over n A (fun _ => c) = c ^ size n A.
Proof.
  unfold product_over, size. induction (labels n) as [|i l IH]; simpl; [easy|].
  rewrite IH. destruct (A i); simpl; ring.
Qed.

Lemma count_below n k : count n (fun i => i <? k) = INR (Nat.min k n).
Proof.
  induction n; [now rewrite Nat.min_0_r|]. rewrite count_last, IHn. compare_nats; simpl ind.
  - rewrite !Nat.min_r, S_INR by lia. ring.
  - rewrite !Nat.min_l by lia. ring.
Qed.

Lemma two_le_INR n : (2 <= n)%nat -> 2 <= INR n.
Proof. apply (le_INR 2). Qed.

(** Over pairs *)

Lemma pairs_last n f : sum_pairs (S n) f = sum_pairs n f + sum (labels n) (fun i => f i n).
Proof. apply sum_last. Qed.

Lemma pairs_le n f g :
  (forall i j, (i < j < n)%nat -> f i j <= g i j) -> sum_pairs n f <= sum_pairs n g.
Proof. intros H. termwise j Hj. termwise i Hi. auto. Qed.

Lemma pairs_ext n f g :
  (forall i j, (i < j < n)%nat -> f i j = g i j) -> sum_pairs n f = sum_pairs n g.
Proof. intros H. termwise j Hj. termwise i Hi. auto. Qed.

Lemma pairs_add n f g : sum_pairs n (fun i j => f i j + g i j) = sum_pairs n f + sum_pairs n g.
Proof. unfold sum_pairs. rewrite <- sum_add. termwise j Hj. apply sum_add. Qed.

Lemma pairs_scale n c f : sum_pairs n (fun i j => c * f i j) = c * sum_pairs n f.
Proof. unfold sum_pairs. rewrite <- sum_scale. termwise j Hj. apply sum_scale. Qed.

Lemma pairs_swap {A} (xs : list A) n f :
  sum xs (fun x => sum_pairs n (f x)) = sum_pairs n (fun i j => sum xs (fun x => f x i j)).
Proof. unfold sum_pairs. rewrite sum_swap. termwise j Hj. apply sum_swap. Qed.

Lemma pairs_within n U c : sum_pairs n (within U (fun _ _ => c)) = c * choose2 (count n U).
Proof.
  unfold choose2, within. induction n; [cbn; lra|].
  rewrite pairs_last, count_last, IHn, !sum_scale_r. fold (count n U). destruct (U n); simpl; field.
Qed.

Lemma pairs_const n c : sum_pairs n (fun _ _ => c) = c * choose2 (INR n).
Proof.
  rewrite <- count_all, <- pairs_within. apply pairs_ext. intros. unfold within. simpl. ring.
Qed.

Lemma pairs_gap n f g u v : (forall i j, (i < j < n)%nat -> f i j <= g i j) ->
  (u < v < n)%nat -> g u v - f u v <= sum_pairs n g - sum_pairs n f.
Proof.
  intros H Huv. eapply Rle_trans; [|apply sum_gap with (a := v)]; cbv beta.
  - apply (sum_gap _ (fun i => f i v) (fun i => g i v)); [|now apply in_labels].
    intros i Hi%in_labels. apply H. lia.
  - intros j Hj%in_labels. termwise i Hi. auto.
  - now apply in_labels.
Qed.

Definition sum_square n (f : nat -> nat -> R) := sum (labels n) (fun i => sum (labels n) (f i)).

(* A sum over all ordered pairs is a sum over unordered pairs, plus the diagonal. *)
Lemma square_by_pairs n f :
  sum_square n f = sum_pairs n (fun i j => f i j + f j i) + sum (labels n) (fun i => f i i).
Proof.
  unfold sum_square. induction n; [cbn; lra|].
  rewrite (sum_ext _ _ _ (fun i _ => sum_last n (f i))).
  rewrite pairs_last, !sum_last, !sum_add, IHn. change (fun i => f n i) with (f n). ring.
Qed.

(* A double sum depends only on what each pair adds in its two orders. *)
Lemma square_le n f g :
  (forall i j, (i < n)%nat -> (j < n)%nat -> f i j + f j i <= g i j + g j i) ->
  sum_square n f <= sum_square n g.
Proof.
  intros H. rewrite !square_by_pairs. apply Rplus_le_compat.
  - apply pairs_le. intros. apply H; lia.
  - termwise i Hi. specialize (H i i Hi Hi). lra.
Qed.

Lemma square_ext n f g :
  (forall i j, (i < n)%nat -> (j < n)%nat -> f i j + f j i = g i j + g j i) ->
  sum_square n f = sum_square n g.
Proof. intros H. apply Rle_antisym; apply square_le; intros i j Hi Hj; rewrite H by easy; lra. Qed.

Lemma square_add n f g :
  sum_square n (fun i j => f i j + g i j) = sum_square n f + sum_square n g.
Proof. unfold sum_square. rewrite <- sum_add. termwise i Hi. apply sum_add. Qed.
