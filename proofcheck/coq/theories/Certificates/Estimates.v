(* What the name of a rule means in Definitions.v, and why its margins say the same. An error
   loosens them just so far that they hold when some estimate leads to the output. *)
From Proofcheck Require Export Basics.TopSets Certificates.Subjects.

Definition run_on {A} score (error : option formula) (decide : decision A) :=
  match error with
  | Some d => on_estimated (score_of score) (value [] d) decide
  | None => on_true (score_of score) decide
  end.

Definition rule_of (untied : bool) (r : rule_name) : rule :=
  match r with
  | Threshold t e => run_on Marginals e (gives untied (exceeding (value [] t)))
  | Top score k e => run_on score e (gives untied (largest (value [] k)))
  | Clr => gives untied clr
  | Optimal f => gives untied (optimal (loss_of f))
  | Mode => gives untied mode
  | Nearly f d => nearly_optimal (value [] d) (loss_of f)
  end.

Lemma by_sign_gives untied n lead h : length h = n -> gives untied by_sign n lead h <->
  forall i, (i < n)%nat -> at_least_0 untied (sign_of (bit h i) * lead i).
Proof.
  intros Hh. destruct untied; [|apply by_sign_iff]. split.
  - intros [Rule Only]. exact (proj1 (no_tie_iff n lead h Hh Rule) Only).
  - intros Leads. assert (Rule : by_sign n lead h) by (apply by_sign_iff; left; now apply Leads).
    split; [easy | exact (proj2 (no_tie_iff n lead h Hh Rule) Leads)].
Qed.

(* [gives] commutes with a change of what the rule sees. *)
Lemma gives_through {A B} untied r (see : nat -> A -> B) n seen h :
  gives untied (fun n x => r n (see n x)) n seen h = gives untied r n (see n seen) h.
Proof. now destruct untied. Qed.

(** From an estimate to the margins *)

Lemma run_on_is_near {A} score e decide n P (output : A) : run_on score e decide n P output ->
  exists seen, decide n seen output /\
    forall i, (i < n)%nat -> - leeway e <= seen i - score_of score n P i <= leeway e.
Proof.
  destruct e; simpl.
  - intros (seen & Near & Output). exists seen. split; [easy|]. intros i [_ Close]%Near.
    revert Close. unfold Rabs. destruct Rcase_abs; lra.
  - intros Output. eexists. split; [exact Output | intros; lra].
Qed.

Definition has_strict_margins r := match r with Top _ _ _ => false | _ => true end.

Theorem rule_is_allowed untied r n P h : implb untied (has_strict_margins r) = true ->
  length h = n -> rule_of untied r n P h -> allows untied r n P h.
Proof.
  intros Strict Hh. destruct r as [t e|score k e| | | |]; try easy; cbn [rule_of allows].
  - intros (seen & Output & Near)%run_on_is_near i Hi. unfold exceeding in Output.
    rewrite (gives_through _ by_sign), by_sign_gives in Output by easy.
    generalize (Output i Hi), (Near i Hi). unfold own_margin.
    change (score_of Marginals) with marginal. destruct untied, (bit h i); simpl; lra.
  - destruct untied; [easy|]. intros (seen & [Count Sorted] & Near)%run_on_is_near.
    split; [easy|]. intros i j Hi Hj A B.
    generalize (Sorted i j Hi Hj A B), (Near i Hi), (Near j Hj). simpl. lra.
  - unfold clr. rewrite (gives_through _ by_sign), by_sign_gives by easy. intros Leads i Hi.
    unfold own_margin. simpl. rewrite Rplus_0_r. auto.
Qed.

(** From the margins to an estimate: the one that favours h most *)

Definition favouring (error : option formula) (score : nat -> R) h i : R :=
  match error with
  | Some d => if bit h i then Rmin 1 (score i + value [] d) else Rmax 0 (score i - value [] d)
  | None => score i
  end.

Lemma score_range score n P i : distribution n P -> (i < n)%nat -> 0 <= score_of score n P i <= 1.
Proof.
  intros D Hi. assert (Points : forall y, 0 <= points score n y i <= 1).
  { intros y. destruct score; [apply ind_range|]. pose proof (count_member n (bit y) i Hi) as One.
    simpl. destruct (bit y i); simpl; [specialize (One eq_refl) | lra].
    assert (1 / count n (bit y) * count n (bit y) = 1) by (field; lra). split; nra. }
  split; [apply (expect_nonneg D) | rewrite <- (expect_const D 1); apply (expect_le D)];
    intros; apply Points.
Qed.

Lemma run_on_favouring {A} score e (decide : decision A) n P h output :
  distribution n P -> 0 <= leeway e ->
  decide n (favouring e (score_of score n P) h) output -> run_on score e decide n P output.
Proof.
  intros D Error Output. destruct e; [|exact Output]. eexists. split; [|exact Output].
  intros i Hi. pose proof (score_range score n P i D Hi). simpl in *. unfold Rmin, Rmax.
  destruct (bit h i), Rle_dec; (split; [|apply Rabs_le]); lra.
Qed.

Lemma favoured_are_largest untied score k e n P h : distribution n P -> 0 <= leeway e ->
  length h = n -> allows untied (Top score k e) n P h ->
  gives untied (largest (value [] k)) n (favouring e (score_of score n P) h) h.
Proof.
  intros D Error Hh [Count Ahead].
  assert (Gaps : ahead untied n (favouring e (score_of score n P) h) 0 h).
  { intros i j Hi Hj A B.
    generalize (Ahead i j Hi Hj A B), (score_range score n P i D Hi),
      (score_range score n P j D Hj).
    unfold favouring, Rmin, Rmax. rewrite A, B.
    destruct e, untied; simpl in *; repeat destruct Rle_dec; lra. }
  apply gives_iff. split; [split; [easy|] | intros ->; apply largest_is_unique; auto];
    intros i j Hi Hj A B; specialize (Gaps i j Hi Hj A B);
    [apply at_least_0_weak in Gaps | simpl in Gaps]; lra.
Qed.

(* No estimate lies beyond a threshold of 0 or 1. *)
Definition error_goal r : goal := Both (Nonneg (Leeway (error_of r)))
  match r with
  | Threshold t (Some _) => Both (Positive t) (Positive (Num 1 - t))
  | _ => Always
  end.

Lemma error_is_nonneg r : holds [] (error_goal r) -> 0 <= leeway (error_of r).
Proof. intros [Error _]. now rewrite <- (value_Leeway []). Qed.

Theorem allowed_is_rule untied r n P h : holds [] (error_goal r) -> distribution n P ->
  length h = n -> allows untied r n P h -> rule_of untied r n P h.
Proof.
  intros Goal D Hh Margins. pose proof (error_is_nonneg r Goal) as Error.
  destruct r as [t e|score k e| | | |]; try easy; cbn [rule_of].
  - apply (run_on_favouring _ _ _ _ _ h); auto. unfold exceeding.
    rewrite (gives_through _ by_sign), by_sign_gives by easy. intros i Hi.
    generalize (Margins i Hi), (proj2 Goal). unfold own_margin, favouring, Rmin, Rmax.
    change (score_of Marginals) with marginal.
    destruct e, untied, (bit h i); simpl; repeat destruct Rle_dec; lra.
  - now apply (run_on_favouring _ _ _ _ _ h), favoured_are_largest.
  - unfold clr. rewrite (gives_through _ by_sign), by_sign_gives by easy. intros i Hi.
    rewrite <- Rplus_0_r. exact (Margins i Hi).
Qed.
