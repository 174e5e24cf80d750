(* Theorem 3.2. Each suffix counts n^3 times less than the one before, so one edge that is missing
   among the last k labels costs more than all longer suffixes can bring. *)
From Coq Require Import Classical_Prop.
From Proofcheck Require Export Basics.Cliques Claims.Coverage Claims.TwoCorrelated.

Section Graph.
Context (n : nat) (edge : graph) (N : (2 <= n)%nat).
Let q := / INR n ^ 3.
Let P := graph_distribution n edge.

Lemma q_range : 0 < q <= 1 / 8 /\ q * INR n ^ 3 = 1.
Proof using N.
  pose proof (two_le_INR n N). assert (8 <= INR n ^ 3) by nra.
  assert (q * INR n ^ 3 = 1) by (unfold q; field; lra). nra.
Qed.

Lemma graph_masses_are_a_distribution : distribution n P.
Proof using N.
  pose proof (two_le_INR n N) as N'. destruct q_range as [Q One].
  split; [|apply total_mass; fold q; intros; lra]. intros y _. unfold P, graph_distribution. fold q.
  assert (Each : forall b, q <= chance_of (1 - q) b) by (intros []; simpl; lra).
  apply Rmult_le_pos; [termwise i Hi; specialize (Each (bit y i)); lra|].
  apply Rle_trans with (1 + sum_pairs n (fun _ _ => - / INR n ^ 2)).
  - rewrite pairs_const. replace (1 + _) with ((INR n + 1) / (2 * INR n))
      by (unfold choose2; field; lra).
    apply Rle_mult_inv_pos; lra.
  - apply Rplus_le_compat_l, pairs_le. intros i j _. set (both := chance_of _ _ * chance_of _ _).
    assert (q * q <= both) by (apply Rmult_le_compat; auto; lra).
    assert (0 < / both <= / (q * q)) by (split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar];
      nra).
    assert (0 < / INR n ^ 8) by (apply Rinv_0_lt_compat, pow_lt; lra).
    replace (/ INR n ^ 2) with (/ INR n ^ 8 * / (q * q)) by (unfold q; field; lra). unfold Rdiv.
    destruct (bit y i), (bit y j), (edge i j); cbn [sign_of ind]; nra.
Qed.

Definition edges_in U := sum_pairs n (within U (fun u v => ind (edge u v))).

Lemma edges_in_range U : 0 <= edges_in U <= choose2 (count n U).
Proof.
  rewrite <- (Rmult_1_l (choose2 _)), <- pairs_within.
  split; [termwise v Hv; termwise u Hu | apply pairs_le; intros u v _]; unfold within;
    destruct (U u), (U v), (edge u v); simpl; lra.
Qed.

Lemma edges_in_clique U : clique n edge U -> edges_in U = choose2 (count n U).
Proof.
  intros C. rewrite <- (Rmult_1_l (choose2 _)), <- pairs_within. apply pairs_ext. intros u v H.
  specialize (C u v H). unfold within. destruct (U u), (U v); rewrite ?C by easy; simpl; ring.
Qed.

Lemma edges_in_other U : ~ clique n edge U -> edges_in U + 1 <= choose2 (count n U).
Proof.
  intros No. destruct (clique_or_gap n edge U) as [|(u & v & H & Hu & Hv & E)]; [easy|].
  pose proof (pairs_gap n (within U (fun u v => ind (edge u v))) (within U (fun _ _ => 1)) u v)
    as G.
  rewrite pairs_within in G. fold (edges_in U) in G. unfold within in G. rewrite Hu, Hv, E in G.
  lapply G; [intros G'; specialize (G' H); simpl in G'; lra|].
  intros i j _. destruct (U i), (U j), (edge i j); simpl; lra.
Qed.

Definition saving z := sum (seq 1 n) (fun i => q ^ i * edges_in (last_labels n z i)).
Definition clique_saving k := sum (seq 1 k) (fun i => q ^ i * choose2 (INR i)).
Definition coverage_at saved :=
  INR n - sum (seq 1 n) (fun i => q ^ i) - / (q ^ 2 * INR n ^ 8) * saved.

Lemma coverage_at_le a b : coverage_at a <= coverage_at b <-> b <= a.
Proof using N.
  pose proof (two_le_INR n N). destruct q_range as [Q _]. unfold coverage_at.
  assert (0 < / (q ^ 2 * INR n ^ 8)) by (apply Rinv_0_lt_compat, Rmult_lt_0_compat; apply pow_lt;
    lra).
  split; nra.
Qed.

Lemma coverage_by_saving z : ranking 1 n z -> expect n P (coverage n z) = coverage_at (saving z).
Proof using N.
  intros Z. pose proof (two_le_INR n N). destruct q_range as [Q _].
  rewrite coverage_by_suffixes by auto using graph_masses_are_a_distribution.
  unfold coverage_at, saving, Rminus.
  rewrite Rplus_assoc, <- Ropp_plus_distr, <- sum_scale, <- sum_add.
  do 2 f_equal. apply sum_ext. intros i Hi%in_seq. unfold P, graph_distribution. fold q.
  rewrite (none_relevant_alike _ _ _ _ i) by (lra || (apply count_last_labels; easy || lia)).
  rewrite (pairs_ext _ _ (fun u v => / INR n ^ 8 * within (last_labels n z i) (fun u v =>
    ind (edge u v)) u v)).
  - rewrite pairs_scale. unfold edges_in. field. lra.
  - intros. unfold within. field. lra.
Qed.

Lemma threshold_by_saving k : clique_coverage n k = coverage_at (clique_saving (Nat.min k (n + 1))).
Proof using N.
  pose proof (two_le_INR n N). destruct q_range as [Q _].
  unfold clique_coverage, coverage_at, clique_saving. fold q. f_equal.
  destruct (Nat.min k (n + 1)) as [|m]; [simpl; lra|]. replace (S m - 1)%nat with m by lia.
  cbn [seq]. rewrite sum_cons. replace (q ^ 1 * choose2 (INR 1)) with 0
    by (unfold choose2; simpl; lra).
  unfold Rdiv. rewrite Rplus_0_l, <- sum_scale, <- sum_scale_r. apply sum_ext. intros i Hi%in_seq.
  replace (q ^ i) with (q ^ (i - 2) * q ^ 2) by (rewrite <- pow_add; f_equal; lia). field. lra.
Qed.

Lemma saving_split z k : (k <= n)%nat -> saving z =
  sum (seq 1 k) (fun i => q ^ i * edges_in (last_labels n z i)) +
  sum (seq (1 + k) (n - k)) (fun i => q ^ i * edges_in (last_labels n z i)).
Proof. intros H. rewrite <- sum_app, <- seq_app. unfold saving. do 2 f_equal. lia. Qed.

Lemma suffix_term z i : ranking 1 n z -> (i <= n)%nat ->
  0 <= q ^ i * edges_in (last_labels n z i) <= q ^ i * choose2 (INR i).
Proof using N.
  intros Z H. pose proof (edges_in_range (last_labels n z i)) as E.
  rewrite (count_last_labels Z) in E by easy. pose proof (pow_lt q i (proj1 (proj1 q_range))). nra.
Qed.

Lemma clique_saves k : has_clique n edge k ->
  (k <= n)%nat /\ exists z, ranking 1 n z /\ clique_saving k <= saving z.
Proof using N.
  intros (K & C & Size). assert (Hk : (k <= n)%nat) by (apply INR_le; rewrite <- Size;
    apply count_range).
  destruct (ranking_by 1 n (fun v => Nat.b2n (K v)) _ (in_order 1 n)) as (z & Z & Order).
  assert (Last : forall v, (v < n)%nat -> (n < z v + k)%nat -> K v = true).
  { intros v Hv Late. destruct (K v) eqn:E; [easy|]. pose proof (proj1 Z v Hv).
    assert (L : count n K <= count n (last_labels n z (n - z v))).
    { apply count_le. intros u Hu Ku. specialize (Order v u Hv Hu). rewrite E, Ku in Order.
      simpl in Order. apply Nat.ltb_lt. lia. }
    rewrite Size, (count_last_labels Z) in L by lia. apply INR_le in L. lia. }
  split; [easy|]. exists z. split; [easy|]. rewrite (saving_split z k Hk), <- Rplus_0_r at 1.
  apply Rplus_le_compat; [apply sum_le | apply sum_nonneg]; intros i Hi%in_seq.
  - rewrite edges_in_clique, (count_last_labels Z); [lra | lia|].
    intros u v H Hu%Nat.ltb_lt Hv%Nat.ltb_lt. apply C; [easy|..]; apply Last; lia.
  - apply suffix_term; [easy | lia].
Qed.

Lemma long_suffixes_save_little z k : ranking 1 n z ->
  sum (seq (1 + k) (n - k)) (fun i => q ^ i * edges_in (last_labels n z i)) <= q ^ k / 2.
Proof using N.
  intros Z. pose proof (two_le_INR n N). destruct q_range as [Q One].
  pose proof (pow_lt q k (proj1 Q)).
  apply Rle_trans with (sum (seq (1 + k) (n - k)) (fun _ => q ^ k * q * (INR n ^ 2 / 2))).
  - apply sum_le. intros i Hi%in_seq. eapply Rle_trans; [apply suffix_term; [easy | lia]|].
    apply Rmult_le_compat; [apply pow_le; lra | apply choose2_nonneg|..].
    + replace i with (k + S (i - S k))%nat by lia. rewrite pow_add. simpl.
      pose proof (pow_incr q 1 (i - S k) ltac:(lra)) as Small. rewrite pow1 in Small.
      apply Rmult_le_compat_l; nra.
    + apply (Rle_trans _ _ _ (choose2_le i n ltac:(lia))). unfold choose2. nra.
  - rewrite sum_const, seq_length. apply Rle_trans with (INR n * (q ^ k * q * (INR n ^ 2 / 2))).
    + apply Rmult_le_compat_r; [apply Rmult_le_pos; nra | apply le_INR; lia].
    + apply Req_le. unfold q at 2. field. lra.
Qed.

Lemma saving_needs_clique z k : ranking 1 n z -> clique_saving (Nat.min k (n + 1)) <= saving z ->
  (k <= n)%nat /\ clique n edge (last_labels n z k).
Proof using N.
  intros Z Saves. pose proof (fun i => pow_lt q i (proj1 (proj1 q_range))) as Pos.
  assert (Each : forall m i, (m <= n)%nat -> In i (seq 1 m) ->
    q ^ i * edges_in (last_labels n z i) <= q ^ i * choose2 (INR i)).
  { intros m i Hm Hi%in_seq. apply suffix_term; [easy | lia]. }
  destruct (le_dec k n) as [Hk|Hk].
  - split; [easy|]. destruct k as [|k].
    { intros u v H Hu%Nat.ltb_lt. pose proof (proj1 Z u). lia. }
    apply NNPP. intros Gap%edges_in_other. rewrite (count_last_labels Z) in Gap by easy.
    rewrite Nat.min_l, (saving_split z (S k)) in Saves by lia.
    pose proof (sum_gap (seq 1 (S k)) _ _ (S k) (fun i => Each _ i Hk) ltac:(apply in_seq; lia))
      as G.
    pose proof (long_suffixes_save_little z (S k) Z). specialize (Pos (S k)).
    unfold clique_saving in Saves. cbv beta in G. nra.
  - exfalso. rewrite Nat.min_r, Nat.add_1_r in Saves by lia. unfold clique_saving, saving in Saves.
    rewrite seq_S, sum_app, sum_cons in Saves.
    pose proof (sum_le _ _ _ (fun i => Each n i (le_n n))).
    assert (1 <= choose2 (INR (1 + n))) by (rewrite plus_INR; pose proof (two_le_INR n N);
      unfold choose2; simpl; nra).
    specialize (Pos (1 + n)%nat). change (sum [] _) with 0 in Saves. nra.
Qed.

(* A k-clique exists exactly if some ranking has low coverage; a best one ends in it. *)
Theorem clique_reduces_to_coverage :
  distribution n P /\
  (forall k, has_clique n edge k <->
    exists z, ranking 1 n z /\ expect n P (coverage n z) <= clique_coverage n k) /\
  (forall z k, ranking 1 n z ->
    (forall other, ranking 1 n other -> expect n P (coverage n z)
      <= expect n P (coverage n other)) ->
    has_clique n edge k -> clique n edge (last_labels n z k)).
Proof using N.
  split; [apply graph_masses_are_a_distribution|]. split; [split|].
  - intros (Hk & z & Z & Saves)%clique_saves. exists z. split; [easy|].
    rewrite coverage_by_saving, threshold_by_saving, Nat.min_l by (easy || lia).
    now apply coverage_at_le.
  - intros (z & Z & Low). rewrite coverage_by_saving, threshold_by_saving, coverage_at_le in Low
      by easy.
    destruct (saving_needs_clique z k Z Low). exists (last_labels n z k).
    auto using count_last_labels.
  - intros z k Z Best (Hk & other & O & Saves)%clique_saves. specialize (Best other O).
    rewrite !coverage_by_saving, coverage_at_le in Best by easy.
    apply saving_needs_clique; [easy|]. rewrite Nat.min_l by lia. lra.
Qed.
End Graph.
