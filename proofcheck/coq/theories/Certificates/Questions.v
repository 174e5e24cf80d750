(* What a certificate asks, as risks in the terms of Definitions.v. They are the risks that its
   subject allows, where a ranking is known by its top set. *)
From Proofcheck Require Export Certificates.Estimates.

Inductive measure_at_k := Precision | Recall.
Inductive task :=
  | Sets (r : rule_name) (loss : formula)
  | Rankings (score : score_name) (error : option formula) (measure : measure_at_k)
      (k : nat) (K : formula (* whose value is k *)).
Record question := Question { its_task : task; its_conditions : list condition; asks_ratio : bool }.

Definition loss_at measure :=
  match measure with Precision => precision_loss_at | Recall => recall_loss_at end.
Definition sorting (untied : bool) k := if untied then sorts_without_tie_at k else sorts.

Definition risks_of untied q n : risk_pairs :=
  let given := map assumption_of (its_conditions q) in
  match its_task q with
  | Sets r f => set_risks (rule_of untied r) (loss_of f) given n
  | Rankings score e m k _ =>
    ranking_risks (run_on score e (sorting untied k)) (loss_at m k) given n
  end.

Definition OnTopSet measure K : formula :=
  match measure with Precision => Var 1 / apply_to [] K | Recall => Var 2 / (Var 0 + Var 2) end.

Definition subject_of q : subject :=
  match its_task q with
  | Sets r f => Subject r f (its_conditions q) (asks_ratio q) false
  | Rankings score e m _ K =>
    Subject (Top score K e) (OnTopSet m K) (its_conditions q) (asks_ratio q) true
  end.

Lemma ratio_of_subject q : is_ratio (subject_of q) = asks_ratio q.
Proof. unfold subject_of. now destruct its_task. Qed.

Lemma risk_of_top_set m k K n P z : ranking 1 n z -> (1 <= k <= n)%nat -> value [] K = INR k ->
  expect n P (loss_at m k n z) = risk n P (loss_of (OnTopSet m K)) (top_set k n z).
Proof.
  intros Z Fits IsK. apply expect_ext. intros y _. destruct m; [|apply recall_of_top_set].
  cbn [loss_at]. rewrite precision_of_top_set by easy. unfold loss_on, loss_of, OnTopSet.
  cbn [value]. rewrite value_apply. cbn [map]. now rewrite IsK.
Qed.

Lemma run_on_weaken {A B} score e (decide : decision A) (decide' : decision B) n P output output' :
  (forall seen, decide n seen output -> decide' n seen output') ->
  run_on score e decide n P output -> run_on score e decide' n P output'.
Proof. intros H. destruct e; [intros (seen & Near & Output); exists seen; auto | apply H]. Qed.

Definition cutoff_fits q n : Prop :=
  match its_task q with
  | Rankings _ _ _ k K => (1 <= k <= n)%nat /\ value [] K = INR k
  | Sets _ _ => True
  end.

Theorem risks_are_allowed untied q n own rival : cutoff_fits q n ->
  implb untied (has_strict_margins (its_rule (subject_of q))) = true ->
  risks_of untied q n own rival -> allowed untied (subject_of q) n own rival.
Proof.
  unfold cutoff_fits, risks_of, subject_of.
  destruct (its_task q) as [r f|score e m k Cutoff]; intros K Strict.
  - intros (P & h & g & (D & Given & Hh & Rule) & Hg & Risks). exists P, h, g.
    apply rule_is_allowed in Rule; easy.
  - destruct untied; [easy|]. intros (P & z & other & D & Given & Z & Rule & Other & -> & ->).
    exists P, (top_set k n z), (top_set k n other). rewrite !(risk_of_top_set m k Cutoff) by easy.
    split; [split; [|split; [|split]] | repeat split]; try easy; try apply tabulate_length.
    + apply rule_is_allowed; [easy | apply tabulate_length|]. revert Rule. apply run_on_weaken.
      intros seen. rewrite (proj2 K). now apply top_set_is_largest.
    + intros _. now rewrite !top_set_count.
Qed.

Theorem allowed_risks_occur untied q n own rival : cutoff_fits q n ->
  holds [] (error_goal (its_rule (subject_of q))) ->
  allowed untied (subject_of q) n own rival -> risks_of untied q n own rival.
Proof.
  unfold cutoff_fits, risks_of, subject_of.
  destruct (its_task q) as [r f|score e m k Cutoff];
    intros K Error (P & h & g & (D & Given & Hh & Rule) & Hg & Rival & -> & ->).
  - exists P, h, g. apply allowed_is_rule in Rule; easy.
  - apply error_is_nonneg in Error.
    apply favoured_are_largest, gives_iff in Rule as [Largest Only]; auto.
    rewrite (proj2 K) in Largest, Only.
    destruct (any_top_set k n g Hg) as (other & Other & <-); [now rewrite Rival, (proj1 Largest)|].
    destruct (largest_is_a_top_set k n _ h Hh Largest) as (z & Z & Sorted & Top).
    exists P, z, other. rewrite !(risk_of_top_set m k Cutoff), Top by easy. do 3 (split; [easy|]).
    split; [|easy]. apply (run_on_favouring _ _ _ _ _ h); auto. destruct untied; [|easy].
    apply top_set_without_tie; [easy.. | rewrite Top; auto].
Qed.

(** A question makes sense if k is at most n, the error does, and a ratio's loss is not negative. *)

Definition zero_or_not := fold_right (fun v rest => ZeroOrMore v rest rest) Leaf (labels 4).
Definition AtCounts f := Loss f (Var 0) (Var 1) (Var 2) (Var 3).
Definition outcomes n y h : list nat := map (size n)
  [fun i => bit h i && bit y i; fun i => bit h i && negb (bit y i);
   fun i => negb (bit h i) && bit y i; fun i => negb (bit h i) && negb (bit y i)].

Lemma value_AtCounts n y h f :
  value (map INR (outcomes n y h)) (AtCounts f) = loss_on n (loss_of f) y h.
Proof.
  unfold AtCounts, outcomes. rewrite value_Loss. cbn [map value nth]. now rewrite !size_count.
Qed.

Lemma on_outcomes {n G} y h : for_sums n 4 G -> holds (map INR (outcomes n y h)) G.
Proof.
  intros H. apply H; [easy|]. cbn -[size]. rewrite !size_count, <- (outcomes_total n (bit h) (bit y)).
  ring.
Qed.

Lemma yardstick_nonneg {s n untied own rival} :
  (is_ratio s = true -> for_sums n 4 (Nonneg (AtCounts (its_loss s)))) ->
  allowed untied s n own rival -> 0 <= yardstick s rival.
Proof.
  intros Loss (P & h & g & [D _] & _ & _ & _ & ->). unfold yardstick.
  destruct (is_ratio s); [|lra]. apply (expect_nonneg D). intros y _ _.
  rewrite <- value_AtCounts. exact (on_outcomes y g (Loss eq_refl)).
Qed.

Definition check_question q start : bool :=
  match its_task q with
  | Rankings _ _ _ k (Num c) => (1 <=? k) && (k <=? start) && (c =? Z.of_nat k)%Z
  | Rankings _ _ _ _ _ => false
  | Sets _ _ => true
  end &&
  everywhere false 0 Leaf (error_goal (its_rule (subject_of q))) &&
  implb (asks_ratio q)
    (everywhere false 4 zero_or_not (Nonneg (AtCounts (its_loss (subject_of q))))).

Lemma question_sound {q start n} : check_question q start = true -> (start <= n)%nat ->
  cutoff_fits q n /\ holds [] (error_goal (its_rule (subject_of q))) /\
  forall untied own rival, allowed untied (subject_of q) n own rival ->
    0 <= yardstick (subject_of q) rival.
Proof.
  intros [[Cutoff Error]%andb_prop Loss]%andb_prop N. split; [|split].
  - unfold cutoff_fits. destruct (its_task q) as [|? ? ? k []]; try easy.
    apply andb_prop in Cutoff as [[?%Nat.leb_le ?%Nat.leb_le]%andb_prop ->%Z.eqb_eq].
    split; [lia | apply value_Nat].
  - exact (everywhere_holds Error [] eq_refl).
  - intros untied own rival. apply yardstick_nonneg. rewrite ratio_of_subject. intros Ratio.
    rewrite Ratio in Loss. exact (everywhere_for_sums n Loss).
Qed.
