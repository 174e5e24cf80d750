(* The checks of a certificate with parameters, and what each of them proves. The question and the
   evidence have the values of n and the parameters in them, as [Par]. *)
From Proofcheck Require Export Certificates.Checker Certificates.Ranges.

Section AtSomeValues.
Context (r : range) (n : nat) (ks : list nat) (xs : list R) (q : question).
Notation s := (subject_of q).
Notation checked := (all_checked r (parameters n ks xs)).

Definition never_negative :=
  on_sums 4 zero_or_not (if is_ratio s then Nonneg (AtCounts (its_loss s)) else Always).

Lemma its_yardstick {untied own rival} : done n never_negative ->
  allowed untied s n own rival -> 0 <= yardstick s rival.
Proof. intros H%done_for_sums. apply yardstick_nonneg. intros Ratio. now rewrite Ratio in H. Qed.

(** Lower bounds. On each progression, and at each leaf and stretch, one of some families serves. *)

Record choice := Choice { choice_on : progression; on_wholes : splits; options : list witness_family }.
Definition along c w := Family (choice_on c) (its_groups w) (its_atoms w) (on_outputs w).

Definition choice_duty tie_free level c := Duty true 2 (Along (choice_on c) (Var 0)) (on_wholes c)
  (Both (goal_at [] (error_goal (its_rule s))) (fold_right
    (fun w => Either (on_its_progression s tie_free level (along c w))) Never (options c))).
Definition outputs_duty tie_free w := let m := (width w + width w)%nat in
  Duty true m (SumOf m) (on_outputs w) (on_its_outputs s tie_free w).

Definition lower_duties tie_free level choices := never_negative ::
  flat_map (fun c =>
    choice_duty tie_free level c :: map (fun w => outputs_duty tie_free (along c w)) (options c))
  choices.

Lemma done_outputs {tie_free w} :
  done n (outputs_duty tie_free w) -> small (beats_the_others s tie_free w n).
Proof.
  intros Done. apply (small_for_lists n). intros ns L.
  destruct (Req_dec (value (map INR ns) (SumOf (width w + width w))) (INR n)) as [Sum|];
    [apply (small_weaken (Done ns L Sum)); auto | now apply small_always].
Qed.

Lemma exceeded_within {tie_free level choices} : within r n ks xs -> cutoff_fits q n ->
  covers (least_n r) (map choice_on choices) = true ->
  checked (lower_duties tie_free level choices) -> exceeds_each_stage q tie_free n level.
Proof.
  intros Within Cutoff Cover Check. pose proof (all_done Within Check) as Done.
  destruct (covers_sound Cover n (proj1 Within)) as (? & (c & <- & C)%in_map_iff & k & On).
  assert (OfChoice : forall d, In d (choice_duty tie_free level c
    :: map (fun w => outputs_duty tie_free (along c w)) (options c)) -> done n d).
  { intros d I. apply Done. right. apply in_flat_map. eauto. }
  assert (Goals := fun stage => OfChoice _ (in_eq _ _) [k; stage] eq_refl
    ltac:(rewrite On; now apply value_Along)).
  assert (Error : holds [] (error_goal (its_rule s))).
  { destruct (small_witness (Goals O)) as (e & H%holds_at & _). exact H. }
  apply each_stage_occurs; auto; [intros ? ?; apply its_yardstick, Done, in_eq|]. intros stage.
  pose proof (small_each (options c) _ (fun w I =>
    done_outputs (OfChoice _ (in_cons _ _ _ (in_map _ _ w I))))) as Outputs.
  destruct (small_witness (small_both (Goals stage) Outputs (fun _ => @conj _ _)))
    as (e & [_ Any] & Others).
  clear - Any Others On Error. induction (options c) as [|w rest IH]; [easy|].
  destruct Any as [G|Any]; [|auto with datatypes].
  exact (witness_sound _ _ _ (along c w) n k stage e On (error_is_nonneg _ Error) G
    (Others w (in_eq _ _))).
Qed.

Theorem lower_bound_within tie_free bound choices : within r n ks xs -> cutoff_fits q n ->
  covers (least_n r) (map choice_on choices) = true ->
  checked (lower_duties tie_free (JustBelow bound) choices) ->
  (if asks_ratio q then ratio_approaches else excess_approaches)
    (risks_of tie_free q n) (value [INR n] bound).
Proof. intros. eapply stages_approach, exceeded_within; eauto. Qed.

Theorem no_upper_bound_within tie_free choices : within r n ks xs -> cutoff_fits q n ->
  covers (least_n r) (map choice_on choices) = true -> asks_ratio q = true ->
  checked (lower_duties tie_free (Var 1) choices) -> ratio_unbounded (risks_of tie_free q n).
Proof. intros. eapply stages_grow, exceeded_within; eauto. Qed.

(** Upper bounds by weights *)

Definition upper_duties strict bound a := never_negative ::
  map (fun '(m, cases, G) => on_sums m cases G)
    (piece_goals s strict a (Piece (0, 1)%nat bound (Num 1))).

Lemma bounded_within {strict bound a untied own rival} : within r n ks xs -> cutoff_fits q n ->
  implb untied (strict && has_strict_margins (its_rule s)) = true ->
  checked (upper_duties strict bound a) -> risks_of untied q n own rival ->
  let x := value [INR n] bound in
  at_least_0 untied (if asks_ratio q then x * rival - own else x - (own - rival)).
Proof.
  intros Within Cutoff Untied Check Occur. pose proof (all_done Within Check) as Done.
  apply risks_are_allowed in Occur; [|easy | now destruct untied, strict].
  apply (piece_bounds s strict a (Piece (0, 1)%nat bound (Num 1))) in Occur.
  - revert Occur. unfold yardstick, excess. rewrite ratio_of_subject.
    destruct (asks_ratio q), untied; simpl; lra.
  - exists n. simpl. lia.
  - simpl. lra.
  - intros m cases G I. apply (@done_for_sums _ _ cases), Done. right.
    apply in_map_iff. now exists (m, cases, G).
  - now destruct untied, strict.
Qed.

Theorem upper_bound_within strict bound a : within r n ks xs -> cutoff_fits q n ->
  checked (upper_duties strict bound a) ->
  (if asks_ratio q then ratio_at_most else excess_at_most)
    (risks_of false q n) (value [INR n] bound).
Proof.
  intros Within Cutoff Check. destruct (asks_ratio q) eqn:Ratio; intros own rival Occur;
    generalize (bounded_within (untied := false) Within Cutoff eq_refl Check Occur); rewrite Ratio;
    simpl; lra.
Qed.

Theorem below_bound_within bound a : within r n ks xs -> cutoff_fits q n ->
  has_strict_margins (its_rule s) && negb (asks_ratio q) = true ->
  checked (upper_duties true bound a) -> excess_below (risks_of true q n) (value [INR n] bound).
Proof.
  intros Within Cutoff [Margins Regret%negb_true_iff]%andb_prop Check own rival Occur.
  generalize (bounded_within (untied := true) (strict := true) Within Cutoff Margins Check Occur).
  rewrite Regret. simpl. lra.
Qed.

(** Upper bounds by a sandwich: the loss, less [rate] times the rule's own, has a narrow range. *)

Definition sandwich_duty (bound rate low : formula) cases := on_sums 4 cases
  match minimises (its_rule s), asks_ratio q with
  | Some f, false =>
    let (rate, bound) := (apply_to [] rate, apply_to [] bound) in
    let rise := (AtCounts (its_loss s) - rate * AtCounts f - apply_to [] low)%fm in
    Both (Nonneg rate) (Both (Nonneg rise)
      (Nonneg (bound - rate * Leeway (error_of (its_rule s)) - rise)))
  | _, _ => Never
  end.

Theorem sandwich_within bound rate low cases : within r n ks xs -> cutoff_fits q n ->
  checked [sandwich_duty bound rate low cases] ->
  excess_at_most (risks_of false q n) (value [] bound).
Proof.
  intros Within Cutoff Check own rival Occur. apply risks_are_allowed in Occur; [|easy..].
  destruct Occur as (P & h & g & Possible & Hg & _ & -> & ->).
  pose proof (fun y u => on_outcomes y u (done_for_sums (all_done Within Check _ (in_eq _ _)))) as G.
  destruct (minimises _) as [f|] eqn:Min; [|destruct (G h h)].
  destruct (asks_ratio q); [destruct (G h h)|]. cbn [holds at_least_0 value] in G.
  setoid_rewrite value_AtCounts in G. setoid_rewrite value_apply in G.
  setoid_rewrite value_Leeway in G. cbn [map] in G. pose proof (proj1 Possible) as D.
  set (slack := leeway _) in *. pose (c := value [] rate).
  assert (Means : forall u, value [] low <= risk n P (loss_of (its_loss s)) u
    - c * risk n P (loss_of f) u <= value [] low + value [] bound - c * slack).
  { intros u. unfold risk. rewrite <- expect_scale, <- expect_sub.
    split; [rewrite <- (expect_const D (value [] low)) | rewrite <- (expect_const D (_ - _))];
      apply (expect_le D); intros y _ _; specialize (G y u); unfold c; lra. }
  generalize (Means h), (Means g), (nearly_least Possible Min g Hg), (proj1 (G h h)).
  fold slack c. nra.
Qed.
End AtSomeValues.

Ltac by_computation :=
  lazymatch goal with
  | |- within _ _ _ _ => repeat (assumption || split || apply Forall_cons || apply Forall_nil)
  | |- cutoff_fits _ _ => exact I || (split; [lia | reflexivity || exact (value_Nat [] _)])
  | |- all_checked _ _ ?duties => vm_cast_no_check (eq_refl (true, map its_goal duties))
  | |- _ = true => vm_cast_no_check (eq_refl true)
  end.
