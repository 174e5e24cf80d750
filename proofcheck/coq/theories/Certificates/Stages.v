(* A level is a formula in n and a stage. Witnesses that exceed it at every stage give a lower
   bound. *)
From Proofcheck Require Export Certificates.Lower Certificates.Questions.

Definition exceeds_each_stage q tie_free n level : Prop := forall stage,
  exists own rival, risks_of tie_free q n own rival /\
    let x := value [INR n; INR stage] level in
    if asks_ratio q then 0 < own /\ 0 <= rival /\ x * rival < own else x < own - rival.

Lemma each_stage_occurs q tie_free n level : cutoff_fits q n ->
  holds [] (error_goal (its_rule (subject_of q))) ->
  (forall own rival, allowed tie_free (subject_of q) n own rival ->
    0 <= yardstick (subject_of q) rival) ->
  (forall stage, exceeded (subject_of q) tie_free n (value [INR n; INR stage] level)) ->
  exceeds_each_stage q tie_free n level.
Proof.
  intros Cutoff Error Yardstick Exceeded stage.
  destruct (Exceeded stage) as (own & rival & Occur & Risky & Exceeds).
  exists own, rival. split; [now apply allowed_risks_occur|]. apply Yardstick in Occur.
  unfold yardstick, excess in *. rewrite ratio_of_subject in *.
  destruct (asks_ratio q); simpl; [auto | lra].
Qed.

Definition JustBelow bound : formula := apply_to [Var 0] bound - Num 1 / (Num 1 + Var 1).

Lemma stages_approach {q tie_free n bound} : exceeds_each_stage q tie_free n (JustBelow bound) ->
  (if asks_ratio q then ratio_approaches else excess_approaches)
    (risks_of tie_free q n) (value [INR n] bound).
Proof.
  intros Exceeded. unfold exceeds_each_stage in Exceeded.
  assert (Stage : forall gap, 0 < gap -> exists stage,
    value [INR n] bound - gap < value [INR n; INR stage] (JustBelow bound)).
  { intros gap (c & Close & C%lt_0_INR)%archimed_cor1. exists c. unfold JustBelow. evaluate.
    cbn [nth]. assert (/ (1 + INR c) <= / INR c) by (apply Rinv_le_contravar; lra). lra. }
  destruct (asks_ratio q); intros gap [stage Close]%Stage;
    destruct (Exceeded stage) as (own & rival & Occur & Exceeds); cbv zeta in Exceeds;
    exists own, rival; (split; [easy | nra]).
Qed.

Lemma stages_grow {q tie_free n} : asks_ratio q = true ->
  exceeds_each_stage q tie_free n (Var 1) -> ratio_unbounded (risks_of tie_free q n).
Proof.
  intros Ratio Exceeded bound gap Gap.
  destruct (archimed bound) as [Large _]. pose (stage := Z.to_nat (up bound)).
  assert (IZR (up bound) <= INR stage) by (rewrite INR_IZR_INZ; apply IZR_le; lia).
  destruct (Exceeded stage) as (own & rival & Occur & Exceeds).
  rewrite Ratio in Exceeds. simpl in Exceeds. exists own, rival. split; [easy | nra].
Qed.
