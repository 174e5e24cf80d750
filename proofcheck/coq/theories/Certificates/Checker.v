(* The checks of a certificate for all n, and what each of them proves. A translated certificate
   runs them with vm_compute, and uses nothing else. *)
From Proofcheck Require Export Certificates.Stages Certificates.Upper.

Definition from_start (claim : risk_pairs -> R -> Prop) untied q start bound :=
  forall n, (start <= n)%nat -> claim (risks_of untied q n) (value [INR n] bound).

(** Lower bounds *)

Definition check_level q tie_free start level (families : list witness_family) : bool :=
  check_question q start && covers start (map family_on families) &&
  forallb (check_family (subject_of q) tie_free level) families.

Lemma level_exceeded {q tie_free start level families n} :
  check_level q tie_free start level families = true -> (start <= n)%nat ->
  exceeds_each_stage q tie_free n level.
Proof.
  intros [[Sense Cover]%andb_prop Families]%andb_prop N. rewrite forallb_forall in Families.
  destruct (question_sound Sense N) as (Cutoff & Error & Yardstick).
  destruct (covers_sound Cover n N) as (? & (w & <- & Check%Families)%in_map_iff & On).
  apply each_stage_occurs; eauto. intros stage.
  exact (family_sound _ _ _ _ n stage Check On (error_is_nonneg _ Error)).
Qed.

Theorem lower_bound q tie_free start bound families :
  check_level q tie_free start (JustBelow bound) families = true ->
  from_start (if asks_ratio q then ratio_approaches else excess_approaches) tie_free q start bound.
Proof. intros Check n N. exact (stages_approach (level_exceeded Check N)). Qed.

Theorem no_upper_bound q tie_free start families :
  asks_ratio q && check_level q tie_free start (Var 1) families = true ->
  forall n, (start <= n)%nat -> ratio_unbounded (risks_of tie_free q n).
Proof. intros [Ratio Check]%andb_prop n N. exact (stages_grow Ratio (level_exceeded Check N)). Qed.

(** Upper bounds *)

Definition check_bound q strict start bound proof : bool :=
  check_question q start && implb strict (has_strict_margins (its_rule (subject_of q))) &&
  check_upper (subject_of q) strict start bound proof.

Lemma bound_holds {q strict start bound proof n untied own rival} :
  check_bound q strict start bound proof = true -> (start <= n)%nat ->
  risks_of untied q n own rival -> implb untied strict = true ->
  let x := value [INR n] bound in
  at_least_0 untied (if asks_ratio q then x * rival - own else x * 1 - (own - rival)).
Proof.
  intros [[Sense Strict]%andb_prop Check]%andb_prop N Occur Untied.
  destruct (question_sound Sense N) as (Cutoff & _ & Yardstick).
  apply risks_are_allowed in Occur; [|easy | now destruct untied, strict].
  generalize (upper_sound _ _ _ _ _ _ _ _ _ Check N Untied Occur (Yardstick _ _ _ Occur)).
  unfold yardstick, excess. rewrite ratio_of_subject. now destruct (asks_ratio q).
Qed.

Theorem upper_bound q start bound proof : check_bound q false start bound proof = true ->
  from_start (if asks_ratio q then ratio_at_most else excess_at_most) false q start bound.
Proof.
  intros Check n N. destruct (asks_ratio q) eqn:Ratio; intros own rival Occur;
    generalize (bound_holds Check N Occur eq_refl); rewrite Ratio; simpl; lra.
Qed.

Theorem strict_upper_bound q start bound proof :
  negb (asks_ratio q) && check_bound q true start bound proof = true ->
  from_start excess_at_most false q start bound /\ from_start excess_below true q start bound.
Proof.
  intros [Regret%negb_true_iff Check]%andb_prop.
  split; intros n N own rival Occur; generalize (bound_holds Check N Occur eq_refl);
    rewrite Regret; simpl; lra.
Qed.

(** An inequality between two losses *)

Definition check_inequality start smaller larger s : bool :=
  everywhere false 4 s (Unless [Nat start - (Var 0 + Var 1 + Var 2 + Var 3)]%fm
    (Nonneg (AtCounts larger - AtCounts smaller))).

Theorem loss_inequality start smaller larger s : check_inequality start smaller larger s = true ->
  forall n, (start <= n)%nat -> forall y h, length y = n -> length h = n ->
    loss_on n (loss_of smaller) y h <= loss_on n (loss_of larger) y h.
Proof.
  intros Check n N%le_INR y h _ _.
  pose proof (everywhere_holds Check (outcomes n y h) eq_refl) as G. apply holds_Unless in G.
  - cbn [holds at_least_0 value] in G. rewrite !value_AtCounts in G. lra.
  - intros f [<-|[]]. cbn [outcomes map value nth].
    rewrite value_Nat, !size_count, outcomes_total. lra.
Qed.
