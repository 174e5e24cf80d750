(* What several proofs need to know about the rules. *)
From Proofcheck Require Export Basics.Expectations.

Lemma by_sign_iff n lead h :
  by_sign n lead h <-> forall i, (i < n)%nat -> 0 <= sign_of (bit h i) * lead i.
Proof. split; intros H i Hi; specialize (H i Hi); destruct (bit h i); simpl in *; lra. Qed.

Lemma errors_count n y h :
  count n (fun i => bit h i && negb (bit y i)) + count n (fun i => negb (bit h i) && bit y i)
  = count n (fun i => negb (eqb (bit y i) (bit h i))).
Proof.
  unfold count. rewrite <- sum_add. termwise i Hi. destruct (bit y i), (bit h i); simpl; lra.
Qed.

(* The four counts tp, fp, fn and tn add up to n. *)
Lemma outcomes_total n (U V : nat -> bool) :
  count n (fun i => U i && V i) + count n (fun i => U i && negb (V i))
  + count n (fun i => negb (U i) && V i) + count n (fun i => negb (U i) && negb (V i)) = INR n.
Proof.
  pose proof (count_split n U V). pose proof (count_split n (fun i => negb (U i)) V).
  pose proof (count_not n U). lra.
Qed.

Lemma subset_loss n y h : loss_on n subset y h = 1 - ind (agree n y h).
Proof.
  unfold loss_on, subset. rewrite errors_count. destruct (agree n y h) eqn:E; simpl.
  - rewrite count_none; [lra|]. intros i Hi. now rewrite (proj1 (forallb_labels _ _) E).
  - apply forallb_false in E as (i & Hi%in_labels & E).
    assert (1 <= count n (fun i => negb (eqb (bit y i) (bit h i)))); [|field; lra].
    apply (count_member _ _ i); [|rewrite E]; easy.
Qed.

Lemma subset_risk n P h : distribution n P -> length h = n -> risk n P subset h = 1 - P h.
Proof.
  intros D Hh. unfold risk. rewrite (expect_ext _ _ _ _ (fun y _ => subset_loss n y h)).
  rewrite expect_sub, (expect_const D). unfold expect. now rewrite sum_agreeing.
Qed.

(* The modes are exactly the predictions of least risk under subset loss. *)
Theorem mode_minimises_subset n P h :
  distribution n P -> length h = n -> mode n P h <-> optimal subset n P h.
Proof.
  intros D Hh. split; intros H g Hg; specialize (H g Hg); rewrite !subset_risk in * by easy; lra.
Qed.

(** Votes *)

Lemma votes_add_up n P i j : vote n P i j + vote n P j i = 1.
Proof.
  unfold vote. rewrite (Rplus_comm (wins n P j i)). destruct Req_EM_T; [lra | now field].
Qed.

Lemma even_vote n P i j : marginal n P i = marginal n P j -> vote n P i j = 1 / 2.
Proof.
  intros H. assert (E : wins n P j i = wins n P i j) by (pose proof (wins_difference n P i j); lra).
  unfold vote. rewrite E. destruct Req_EM_T; [easy | field; lra].
Qed.

Lemma wins_le_vote n P i j : distribution n P -> wins n P i j <= vote n P i j.
Proof.
  intros D. assert (N : forall a b, 0 <= wins n P a b).
  { intros. apply (expect_nonneg D). intros. apply Rmult_le_pos; apply ind_range. }
  assert (wins n P i j + wins n P j i <= 1).
  { unfold wins. rewrite <- expect_add, <- (expect_const D 1). apply (expect_le D).
    intros y _ _. destruct (bit y i), (bit y j); simpl; lra. }
  pose proof (N i j). pose proof (N j i). unfold vote. destruct Req_EM_T; [lra|].
  apply (Rmult_le_reg_r (wins n P i j + wins n P j i)); [lra|]. field_simplify; nra.
Qed.

(* A label's vote against itself is 1/2, so the sum may run over all labels. *)
Lemma clr_lead_eq n P i : (i < n)%nat -> clr_lead n P i =
  sum (labels n) (vote n P i) - 1 / 2 + marginal n P i - (INR n - sum (labels n) (marginal n P)).
Proof.
  intros Hi. unfold clr_lead. rewrite sum_sub, sum_labels_const, Rmult_1_r. do 2 f_equal.
  rewrite <- (even_vote n P i i), <- (sum_at n (vote n P i) i), <- sum_sub by easy.
  termwise j Hj. destruct (j =? i); simpl; ring.
Qed.

(** Ties of the rules that decide label by label *)

Lemma no_tie_iff n lead h : length h = n -> by_sign n lead h ->
  (forall g, length g = n -> by_sign n lead g -> g = h) <->
  forall i, (i < n)%nat -> 0 < sign_of (bit h i) * lead i.
Proof.
  intros Hh H. split.
  - intros Only i Hi. destruct (proj1 (by_sign_iff _ _ _) H i Hi) as [|Zero]; [easy|].
    assert (E : tabulate n (update (bit h) i (negb (bit h i))) = h).
    { apply Only; [apply tabulate_length|]. intros j Hj. rewrite bit_tabulate by easy.
      unfold update. compare_nats; [subst j; destruct (bit h i); simpl in *; lra | now apply H]. }
    apply (f_equal (fun y => bit y i)) in E. rewrite bit_tabulate in E by easy.
    unfold update in E. rewrite Nat.eqb_refl in E. now destruct (bit h i).
  - intros Strict g Hg G. apply (same_bits n); auto. intros i Hi.
    specialize (Strict i Hi). specialize (G i Hi).
    destruct (bit g i), (bit h i); simpl in *; auto; lra.
Qed.
