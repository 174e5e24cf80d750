(* Equations 2.14 and 2.15. *)
From Proofcheck Require Export Basics.Rankings.

Lemma rank_risk n P z :
  expect n P (rank_loss n z) = sum_square n (fun i j => ind (z j <? z i) * wins n P i j).
Proof.
  unfold rank_loss, count. rewrite expect_sum. termwise i Hi. rewrite expect_sum. termwise j Hj.
  unfold wins. rewrite <- expect_scale. apply expect_ext. intros. rewrite !ind_and. ring.
Qed.

Lemma rank_excess n P best z : ranking 1 n best -> ranking 1 n z ->
  expect n P (rank_loss n z) = expect n P (rank_loss n best) + sum_square n (fun i j =>
    ind ((best i <? best j) && (z j <? z i)) * (marginal n P i - marginal n P j)).
Proof.
  intros [_ B] [_ Z]. rewrite !rank_risk, <- square_add. apply square_ext. intros i j Hi Hj.
  pose proof (wins_difference n P i j). specialize (B i j Hi Hj). specialize (Z i j Hi Hj).
  destruct (Nat.eq_dec i j) as [->|]; compare_nats; simpl; lra.
Qed.

(* Sorting by marginals is best, and the regret sums the gaps of the pairs that are swapped. *)
Theorem rank_regret n P best z :
  ranking 1 n best -> sorts n (marginal n P) best -> ranking 1 n z ->
  is_least (ranking 1 n) (fun r => expect n P (rank_loss n r)) (expect n P (rank_loss n best)) /\
  expect n P (rank_loss n z) - expect n P (rank_loss n best) =
    sum (labels n) (fun i => sum (labels n) (fun j =>
      ind ((best i <? best j) && (z j <? z i)) * (marginal n P i - marginal n P j))).
Proof.
  intros B Sorted Z. split; [split; [now exists best|]|].
  - intros r Hr. rewrite (rank_excess n P best r B Hr), <- Rplus_0_r at 1.
    apply Rplus_le_compat_l. termwise i Hi. termwise j Hj. specialize (Sorted i j Hi Hj).
    compare_nats; simpl; try lra. apply Sorted in H. lra.
  - rewrite (rank_excess n P best z B Z). unfold sum_square. ring.
Qed.

Lemma rank_loss_range n z y : 0 <= rank_loss n z y <= mixed_pairs n y.
Proof.
  split; [termwise i Hi; apply count_range|].
  unfold mixed_pairs. rewrite <- count_not. unfold count. rewrite sum_times_sum.
  termwise i Hi. termwise j Hj. destruct (bit y i), (bit y j), (z j <? z i); simpl; lra.
Qed.

(* The normalised rank risk is at least the plain one over the most mixed pairs. *)
Theorem normalized_rank_risk n P z most : distribution n P -> 0 < most ->
  (forall y, length y = n -> 0 < P y -> mixed_pairs n y <= most) ->
  expect n P (rank_loss n z) / most <= expect n P (normalized_rank_loss n z).
Proof.
  intros D Pos Most. unfold Rdiv. rewrite Rmult_comm, <- expect_scale. apply (expect_le D).
  intros y Hy Mass. unfold normalized_rank_loss, Rdiv. rewrite Rmult_comm.
  destruct (rank_loss_range n z y) as [[L| <-] U]; [|lra].
  apply Rmult_le_compat_l, Rinv_le_contravar; auto; lra.
Qed.

(* Equation 2.14 as a worst case: sorting by marginal has the regret 0 under rank loss. *)
Theorem sorting_has_no_rank_regret n : (2 <= n)%nat ->
  excess_approaches (ranking_risks (on_true marginal sorts) rank_loss [] n) 0 /\
  excess_at_most (ranking_risks (on_true marginal sorts) rank_loss [] n) 0.
Proof.
  intros _. split.
  - intros gap Positive. pose (P y := ind (agree n y (repeat false n))).
    assert (Sure : forall f, expect n P f = f (repeat false n)).
    { intros f. rewrite <- (sum_agreeing n f (repeat false n)) by apply repeat_length.
      apply sum_ext. intros. apply Rmult_comm. }
    pose (risk := expect n P (rank_loss n (Nat.add 1))). exists risk, risk. split; [|lra].
    exists P, (Nat.add 1), (Nat.add 1). split; [split|].
    + intros. apply ind_range.
    + rewrite <- (Sure (fun _ => 1)). apply sum_ext. intros. ring.
    + repeat (split; [auto using in_order|]); auto.
      intros i j _ _ _. unfold marginal, bit. rewrite !Sure, !nth_repeat. lra.
  - intros own rival (P & z & other & _ & _ & Z & Sorted & Other & -> & ->).
    destruct (rank_regret n P z other Z Sorted Other) as [[_ Least] _].
    specialize (Least other Other). lra.
Qed.
