(* Squared rank distance: Spearman's formula, and why RPC minimises it. *)
From Proofcheck Require Export Basics.Rankings.

Lemma sum_of_quadratic {n z} (Z : ranking 1 n z) c :
  sum (labels n) (fun i => (INR (z i) - c) ^ 2)
  = INR n * (INR n ^ 2 - 1) / 12 + INR n * ((INR n + 1) / 2 - c) ^ 2.
Proof.
  rewrite (sum_over_ranks Z (fun r => (INR r - c) ^ 2)). clear Z. induction n; [simpl; lra|].
  rewrite sum_last, IHn. change (1 + n)%nat with (S n). rewrite S_INR. field.
Qed.

Lemma sum_of_ranks {n z} : ranking 1 n z -> sum (labels n) (fun i => INR (z i))
  = INR n * (INR n + 1) / 2.
Proof.
  intros Z. rewrite (sum_over_ranks Z INR). clear Z. induction n; [simpl; lra|].
  rewrite sum_last, IHn. change (1 + n)%nat with (S n). rewrite S_INR. field.
Qed.

Lemma co_spread_eq n a b : (2 <= n)%nat -> ranking 1 n a -> ranking 1 n b ->
  co_spread n a b = INR n * (INR n ^ 2 - 1) / 12 - squared_distance n a b / 2.
Proof.
  intros N%two_le_INR A B. unfold co_spread. rewrite (sum_of_ranks A), (sum_of_ranks B).
  pose (c := (INR n + 1) / 2).
  rewrite (sum_ext _ _ (fun i =>
    / 2 * ((INR (a i) - c) ^ 2 + (INR (b i) - c) ^ 2 - (INR (a i) - INR (b i)) ^ 2)))
    by (intros; unfold c; field; lra).
  rewrite sum_scale, sum_sub, sum_add, (sum_of_quadratic A), (sum_of_quadratic B).
  unfold squared_distance, c. field.
Qed.

(* The correlation of two rankings is Spearman's formula in their squared distance. *)
Theorem spearman_formula n a b : (2 <= n)%nat -> ranking 1 n a -> ranking 1 n b ->
  pearson n a b = 1 - 6 * squared_distance n a b / (INR n * (INR n ^ 2 - 1)).
Proof.
  intros N A B. unfold pearson. rewrite !co_spread_eq by easy. apply two_le_INR in N.
  assert (Same : forall z, squared_distance n z z = 0) by (intros; termwise i Hi; ring).
  rewrite !Same, sqrt_square by nra. field. nra.
Qed.

Lemma rank_by_count {n z} (Z : ranking 1 n z) i :
  (i < n)%nat -> count n (fun j => z i <? z j) = INR n - INR (z i).
Proof.
  intros Hi. pose proof (proj1 Z i Hi).
  rewrite (count_ext _ _ (fun j => negb (z j <? S (z i)))) by (intros; now compare_nats).
  rewrite count_not, (count_ahead Z), S_INR by lia. simpl. ring.
Qed.

Lemma rearrangement n score z other : ranking 1 n z -> sorts n score z -> ranking 1 n other ->
  sum (labels n) (fun i => (INR n - INR (other i)) * score i)
  <= sum (labels n) (fun i => (INR n - INR (z i)) * score i).
Proof.
  intros Z Sorted O.
  assert (E : forall r, ranking 1 n r -> sum (labels n) (fun i => (INR n - INR (r i)) * score i)
    = sum_square n (fun i j => ind (r i <? r j) * score i)).
  { intros r Hr. termwise i Hi. now rewrite sum_scale_r, <- (rank_by_count Hr). }
  rewrite !E by easy. apply square_le. intros i j Hi Hj.
  pose proof (proj2 Z i j Hi Hj). pose proof (proj2 O i j Hi Hj).
  destruct (Nat.eq_dec i j) as [->|]; compare_nats; simpl; try lra;
    rewrite !Rmult_0_l, !Rmult_1_l, Rplus_0_l, Rplus_0_r; now apply Sorted.
Qed.

(* Up to a term that is the same for every ranking, the distance is linear in the scores. *)
Lemma distance_by_scores n P z : over_rankings n P -> ranking 1 n z ->
  on_average P (fun truth => squared_distance n truth z)
  = 2 * (INR n * (INR n ^ 2 - 1) / 12 + INR n * ((INR n + 1) / 2 - INR n) ^ 2)
    - 2 * sum (labels n) (fun i => (INR n - INR (z i)) * rpc_score n P i).
Proof.
  intros [Valid One] Z. set (spread := _ / 12 + _).
  assert (Score : forall i, (i < n)%nat ->
    rpc_score n P i = sum P (fun t => fst t * (INR n - INR (snd t i)))).
  { intros i Hi. unfold rpc_score, on_average. rewrite sum_swap. termwise t Ht.
    now rewrite sum_scale, <- (rank_by_count (proj2 (Valid t Ht))). }
  rewrite (sum_ext _ _ (fun i =>
    sum P (fun t => (INR n - INR (z i)) * (fst t * (INR n - INR (snd t i))))))
    by (intros i Hi%in_labels; now rewrite sum_scale, Score).
  rewrite sum_swap, <- (Rmult_1_r (2 * spread)), <- One, <- !sum_scale, <- sum_sub. termwise t Ht.
  replace (2 * spread) with (sum (labels n) (fun i =>
    (INR (snd t i) - INR n) ^ 2 + (INR (z i) - INR n) ^ 2))
    by (rewrite sum_add, (sum_of_quadratic Z), (sum_of_quadratic (proj2 (Valid t Ht))); fold spread;
      ring).
  unfold squared_distance. rewrite <- sum_scale_r, <- !sum_scale, <- sum_sub. termwise i Hi. ring.
Qed.

(* Sorting by RPC's scores minimises the mean squared distance, and maximises correlation. *)
Theorem rpc_is_optimal n P z other : (2 <= n)%nat -> over_rankings n P ->
  ranking 1 n z -> sorts n (rpc_score n P) z -> ranking 1 n other ->
  on_average P (fun truth => squared_distance n truth z)
    <= on_average P (fun truth => squared_distance n truth other) /\
  on_average P (fun truth => pearson n truth other)
    <= on_average P (fun truth => pearson n truth z).
Proof.
  intros N D Z Sorted O.
  assert (Least : on_average P (fun t => squared_distance n t z)
    <= on_average P (fun t => squared_distance n t other)).
  { rewrite !distance_by_scores by easy. pose proof (rearrangement n _ z other Z Sorted O). lra. }
  split; [easy|]. pose (c := / (INR n * (INR n ^ 2 - 1))).
  assert (0 < c) by (apply two_le_INR in N; apply Rinv_0_lt_compat; nra).
  assert (E : forall r, ranking 1 n r -> on_average P (fun t => pearson n t r)
    = sum P fst - 6 * c * on_average P (fun t => squared_distance n t r)).
  { intros r Hr. unfold on_average. rewrite <- sum_scale, <- sum_sub. termwise t Ht.
    rewrite spearman_formula by (easy || now apply D). unfold c, Rdiv. ring. }
  rewrite !E by easy. nra.
Qed.
