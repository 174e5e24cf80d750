(* The objective of Max 2-SL: Proposition 3.3, Equations 3.3 and 3.5, and Lemma 3.1 repaired. *)
From Proofcheck Require Export Basics.Rankings.

(* The objective sums each label's rank times its weight towards the labels after it. *)
Theorem objective_by_label n w z : ranking 0 n z -> (forall u v, w u v = w v u) ->
  objective n w z =
  sum (labels n) (fun v => INR (z v) * sum (labels n) (fun u => ind (z v <? z u) * w u v)).
Proof.
  intros [_ Distinct] Sym.
  transitivity (sum_square n (fun v u => INR (z v) * (ind (z v <? z u) * w u v))).
  - rewrite square_by_pairs, (sum_zero (labels n) (fun i => INR (z i) * _)), Rplus_0_r
      by (intros; rewrite Nat.ltb_irrefl; simpl; ring).
    apply pairs_ext. intros i j H. specialize (Distinct i j). rewrite (Sym j i).
    compare_nats; [rewrite Nat.min_l by lia | rewrite Nat.min_r by lia]; simpl; ring.
  - termwise v Hv. apply sum_scale.
Qed.

Lemma smaller_ranks_from x m :
  sum_pairs (x + m) (fun a b => ind (x <=? a) * ind (x <=? b) * INR (Nat.min a b))
  = choose3 (INR m) + INR x * choose2 (INR m).
Proof.
  assert (Row : forall k, sum (labels (x + k)) (fun a => ind (x <=? a) * INR a)
    = choose2 (INR k) + INR x * INR k).
  { unfold choose2. induction k.
    - rewrite sum_zero; [simpl; lra|]. intros a Ha%in_labels. compare_nats. simpl. ring.
    - rewrite Nat.add_succ_r, sum_last, IHk, S_INR, plus_INR. compare_nats. simpl. field. }
  unfold choose3, choose2 in *. induction m.
  - rewrite (pairs_ext _ _ (fun _ _ => 0)), pairs_const; [simpl; lra|]. intros. compare_nats. simpl.
    ring.
  - rewrite Nat.add_succ_r, pairs_last, IHm, (sum_ext _ _ (fun a => ind (x <=? a) * INR a)).
    + rewrite Row, S_INR. field.
    + intros a Ha%in_labels. rewrite Nat.min_l by lia. compare_nats; simpl; ring.
Qed.

(* When the pairs among the last m labels all weigh c, their objective has a closed form. *)
Theorem equal_weights x m w c z : ranking 0 (x + m) z ->
  (forall u v, (u < v < x + m)%nat -> (x <= z u)%nat -> (x <= z v)%nat -> w u v = c) ->
  objective (x + m) (within (fun v => x <=? z v) w) z
    = c * choose3 (INR m) + c * INR x * choose2 (INR m).
Proof.
  intros Z Equal. rewrite Rmult_assoc, <- Rmult_plus_distr_l, <- smaller_ranks_from.
  rewrite <- (pairs_over_ranks Z), <- pairs_scale by (intros; rewrite Nat.min_comm; ring).
  apply pairs_ext. intros u v H. unfold within. compare_nats; simpl; [rewrite Equal by easy|..];
    ring.
Qed.

Lemma objective_const n c z : ranking 0 n z -> objective n (fun _ _ => c) z = c * choose3 (INR n).
Proof.
  intros Z. transitivity (objective (0 + n) (within (fun v => 0 <=? z v) (fun _ _ => c)) z).
  - apply pairs_ext. intros. unfold within. simpl. ring.
  - rewrite (equal_weights 0 n _ c) by easy. simpl. ring.
Qed.

Lemma objective_le n w w' z :
  (forall u v, (u < v < n)%nat -> w u v <= w' u v) -> objective n w z <= objective n w' z.
Proof. intros H. apply pairs_le. intros. apply Rmult_le_compat_r; auto using pos_INR. Qed.

(* With weights between a < 0 and b > 0, the objective is between a n^3/6 and b n^3/6. *)
Theorem objective_bounds n w z U a b : ranking 0 n z -> a < 0 < b ->
  (forall u v, (u < v < n)%nat -> a <= w u v <= b) ->
  a * INR n ^ 3 / 6 <= objective n (within U w) z <= b * INR n ^ 3 / 6.
Proof.
  intros Z Signs Range. assert (choose3 (INR n) <= INR n ^ 3 / 6).
  { unfold choose3. destruct n; [simpl; lra|]. rewrite S_INR. pose proof (pos_INR n). nra. }
  assert (B : objective n (fun _ _ => a) z <= objective n (within U w) z
    <= objective n (fun _ _ => b) z).
  { split; apply objective_le; intros u v Huv%Range; unfold within; destruct (U u), (U v); simpl;
      lra. }
  rewrite !objective_const in B by easy. nra.
Qed.

(* Shifting and scaling the weights gives a distribution whose best rankings serve them. *)
Theorem weights_reduce_to_distribution n w shift :
  (2 <= n)%nat -> (forall u v, (u < v < n)%nat -> shift <= w u v) ->
  pair_distribution n (normalised n w shift) /\
  forall z, best_ranking n (normalised n w shift) z -> best_ranking n w z.
Proof.
  intros N%two_le_INR Least. pose (scale := sum_pairs n (fun i j => w i j - shift)).
  assert (Pairs : 0 < choose2 (INR n)) by (unfold choose2; nra).
  assert (Each : forall u v, (u < v < n)%nat -> 0 <= w u v - shift <= scale).
  { intros u v H. generalize (Least u v H),
      (pairs_gap n (fun _ _ => 0) (fun i j => w i j - shift) u v).
    rewrite pairs_const. fold scale. intros L G. lapply G; [intros G'; specialize (G' H); lra|].
    intros i j Hij%Least. lra. }
  assert (Scale : 0 <= scale).
  { termwise j Hj. termwise i Hi. now apply Each. }
  assert (Affine : forall z, ranking 0 n z ->
    objective n w z = scale * objective n (normalised n w shift) z + shift * choose3 (INR n)).
  { intros z Z. rewrite <- (objective_const n shift z Z). unfold objective.
    rewrite <- pairs_scale, <- pairs_add. apply pairs_ext. intros u v H%Each. unfold normalised.
    fold scale. destruct Req_EM_T as [E|]; [rewrite E; replace (w u v) with shift by lra|]; field;
      lra. }
  split; [unfold pair_distribution, normalised; fold scale; destruct Req_EM_T; split|].
  - intros. apply Rlt_le, Rdiv_lt_0_compat; lra.
  - rewrite pairs_const. field. lra.
  - intros u v H%Each. apply Rle_mult_inv_pos; lra.
  - rewrite (pairs_ext _ _ (fun u v => / scale * (w u v - shift))), pairs_scale
      by (intros; now field).
    fold scale. now field.
  - intros z [Z Best]. split; [easy|]. intros r Hr. rewrite !Affine by easy. specialize (Best r Hr).
    nra.
Qed.

(* On a labelling of two labels, the search ends at the better of their ranks. *)
Lemma search_length_of_pair n z u v : (u < v < n)%nat ->
  search_length n z (pair_labelling n u v) = INR (Nat.min (z u) (z v)).
Proof.
  intros H. unfold search_length.
  assert (Ranks : forall r, In r (relevant_ranks n (pair_labelling n u v) z) <-> r = z u \/ r = z v).
  { intros r. rewrite in_relevant_ranks. change (pair_labelling n u v)
      with (tabulate n (fun i => (i =? u) || (i =? v))). split.
    - intros (i & Hi & Bit & <-). rewrite bit_tabulate in Bit by easy.
      apply orb_prop in Bit as [->%Nat.eqb_eq | ->%Nat.eqb_eq]; auto.
    - intros [-> | ->]; [exists u | exists v]; rewrite bit_tabulate, Nat.eqb_refl by lia;
        repeat split; auto using orb_true_r; lia. }
  destruct (relevant_ranks _ _ _) as [|r rs]; [now destruct (proj2 (Ranks (z u))); auto|].
  assert (Least : In (fold_right Nat.min r rs) (r :: rs) /\
    forall x, In x (r :: rs) -> (fold_right Nat.min r rs <= x)%nat).
  { clear Ranks. induction rs as [|a rs [Member Below]]; simpl in *; [intuition lia|]. split.
    - destruct (Nat.min_dec a (fold_right Nat.min r rs)) as [-> | ->]; tauto.
    - intros x Hx. specialize (Below x). intuition lia. }
  destruct Least as [Member%Ranks Below]. f_equal.
  generalize (Below (z u)), (Below (z v)). rewrite !Ranks. lia.
Qed.

(* The objective is the expected search length, when each pair of labels has its weight as mass. *)
Theorem objective_is_search_length n w z :
  expect n (on_pairs n w) (search_length n z) = objective n w z.
Proof.
  unfold expect, on_pairs, objective.
  rewrite (sum_ext _ _ (fun y => sum_pairs n (fun u v => search_length n z y *
    if list_eq_dec bool_dec y (pair_labelling n u v) then w u v else 0)))
    by (intros; now rewrite pairs_scale, Rmult_comm).
  rewrite pairs_swap. apply pairs_ext. intros u v H.
  rewrite (sum_one_labelling n _ (pair_labelling n u v)).
  - rewrite search_length_of_pair by easy. destruct (list_eq_dec _ _ _); [ring | easy].
  - apply (tabulate_length n).
  - intros y _ N. destruct (list_eq_dec _ _ _); [easy | ring].
Qed.
