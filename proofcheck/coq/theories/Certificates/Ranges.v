(* Showing that a goal holds for every value of some parameters: n, whole numbers and reals.
   A real parameter is never split. It lies at a cut or on a stretch beside one, whatever the cuts
   are, and a positive variable says where. *)
From Proofcheck Require Export Certificates.Splits.

Fixpoint map_goal (f : formula -> formula) g : goal :=
  match g with
  | Sign strict x => Sign strict (f x)
  | Always | Never => g
  | Both a b => Both (map_goal f a) (map_goal f b)
  | Either a b => Either (map_goal f a) (map_goal f b)
  | Outweighs x terms => Outweighs (f x) (map (fun t => (f (fst t), f (snd t))) terms)
  end.
Notation goal_at args := (map_goal (apply_to args)).

Lemma holds_at env args g : holds env (goal_at args g) <-> holds (map (value env) args) g.
Proof.
  induction g as [| | | | |x terms]; cbn [holds map_goal]; rewrite ?value_apply; try tauto.
  unfold lacking. rewrite sum_map, <- !Forall_forall, Forall_map. cbn [fst snd].
  rewrite (sum_ext _ _ (fun t => value (map (value env) args) (fst t)
    * Rmax 0 (value (map (value env) args) (snd t)))) by (intros; now rewrite 2 value_apply).
  split; intros H All; apply H; revert All; apply Forall_impl; intros t; now rewrite value_apply.
Qed.

Definition Vars first m := map Var (seq first m).

Lemma value_Vars before xs after first m : length before = first -> length xs = m ->
  map (value (before ++ xs ++ after)) (Vars first m) = xs.
Proof.
  intros <- <-. revert before. induction xs as [|x xs IH]; intros before; [easy|].
  cbn [Vars length seq map value app]. f_equal; [apply nth_middle|].
  specialize (IH (before ++ [x])). now rewrite <- app_assoc, app_length, Nat.add_1_r in IH.
Qed.

(** Stretches *)

Definition cuts : Type := formula * list formula.

Fixpoint from_cut (c : formula) rest (tau : formula) : list formula :=
  match rest with
  | [] => [c; c + tau]
  | next :: others => c :: (c + next * tau) / (Num 1 + tau) :: from_cut next others tau
  end%fm.

(* The cuts are formulas in the parameters so far. The first variable says where on a stretch. *)
Definition stretches p (c : cuts) :=
  let moved := apply_to (Vars 1 p) in
  (moved (fst c) - Var 0)%fm :: from_cut (moved (fst c)) (map moved (snd c)) (Var 0).

Lemma on_a_stretch known c x :
  exists (tau : posreal) f, In f (stretches (length known) c) /\ value (pos tau :: known) f = x.
Proof.
  destruct c as [c rest]. unfold stretches. cbn [fst snd]. set (moved := apply_to _).
  assert (Moved : forall tau f, value (tau :: known) (moved f) = value known f).
  { intros. unfold moved. rewrite value_apply. f_equal. rewrite <- (app_nil_r known) at 1.
    now apply (value_Vars [tau]). }
  assert (By : forall tau (fs : list formula) f, 0 < tau -> In f fs -> value (tau :: known) f = x ->
    exists (tau : posreal) f, In f fs /\ value (pos tau :: known) f = x).
  { intros tau fs f T ? ?. now exists (mkposreal tau T), f. }
  destruct (Rlt_le_dec x (value known c)) as [Below|From].
  { eapply (By (value known c - x)); [lra | now left | cbn [value nth]; rewrite Moved; lra]. }
  enough (exists (tau : posreal) f, In f (from_cut (moved c) (map moved rest) (Var 0)) /\
    value (pos tau :: known) f = x) as (tau & f & ? & ?) by (exists tau, f; simpl; auto).
  revert c From. induction rest as [|next rest IH]; intros c [Above|Equal]; cbn [map from_cut];
    try (eapply (By 1); [lra | now left | now rewrite Moved]).
  - eapply (By (x - value known c)); [lra | right; now left | cbn [value nth]; rewrite Moved; lra].
  - destruct (Rlt_le_dec x (value known next)) as [Before|(tau & f & ? & ?)%IH];
      [|exists tau, f; simpl; auto].
    eapply (By ((x - value known c) / (value known next - x)));
      [apply Rdiv_lt_0_compat; lra | right; now left|].
    cbn [value nth]. rewrite !Moved. field. lra.
Qed.

Fixpoint over_stretches (all : list cuts) (taus known : list formula) (G : list formula -> goal) :=
  match all, taus with
  | [], _ => G known
  | c :: rest, tau :: others => Each (stretches (length known) c) (fun f =>
      over_stretches rest others (known ++ [apply_to (tau :: known) f]) G)
  | _, [] => Never
  end.

Lemma stretches_cover all : forall known xs, length xs = length all ->
  exists taus : list posreal, length taus = length all /\ forall env Taus Known G,
    map (value env) Taus = map pos taus -> map (value env) Known = known ->
    holds env (over_stretches all Taus Known G) ->
    exists All, map (value env) All = known ++ xs /\ holds env (G All).
Proof.
  induction all as [|c all IH]; intros known [|x xs] L; try easy.
  - exists []. split; [easy|]. intros env ? Known G _ <- ?. exists Known. now rewrite app_nil_r.
  - destruct (on_a_stretch known c x) as (tau & f & Stretch & Value).
    destruct (IH (known ++ [x]) xs (eq_add_S _ _ L)) as (taus & Length & Rest). exists (tau :: taus).
    split; [simpl; congruence|]. intros env [|Tau Taus] Known G; [easy|].
    intros [= First Later] <- H.
    rewrite map_length in Stretch. cbn [over_stretches] in H.
    apply (fun H => holds_Each H f Stretch), Rest in H; [now rewrite <- app_assoc in H | easy|].
    rewrite map_app. cbn [map]. rewrite value_apply. cbn [map]. now rewrite First, Value.
Qed.

(** Ranges. Their formulas are in n, then the whole parameters, and then the real ones. *)

Record comparison := Comparison { is_strict : bool; smaller_side : formula; larger_side : formula }.
Record range := Range {
  least_n : nat; wholes : nat; its_cuts : list cuts; comparisons : list comparison }.

Definition parameters n ks xs : list R := (INR n :: map INR ks) ++ xs.
Definition compares env c : Prop :=
  (if is_strict c then Rlt else Rle) (value env (smaller_side c)) (value env (larger_side c)).
Definition within r n ks xs : Prop :=
  (least_n r <= n)%nat /\ length ks = wholes r /\ length xs = length (its_cuts r) /\
  Forall (le 1) ks /\ Forall (compares (parameters n ks xs)) (comparisons r).

Definition Outside_of r : goal := fold_right
  (fun c => Either (Sign (negb (is_strict c)) (smaller_side c - larger_side c)))
  (Positive (Nat (least_n r) - Var 0)) (comparisons r).

Lemma not_outside {r n ks xs} : within r n ks xs -> ~ holds (parameters n ks xs) (Outside_of r).
Proof.
  intros (N%le_INR & _ & _ & _ & All). unfold Outside_of. induction All as [|c rest C _ IH].
  - cbn [fold_right holds at_least_0 value]. rewrite value_Nat. simpl. lra.
  - intros [H|H]; [|easy]. unfold compares in C. destruct (is_strict c); simpl in H; lra.
Qed.

(** Goals that have parameters in them *)

(* It puts the parameters among the variables, before the others. [fits] checks its work. *)
Fixpoint opened p (f : formula) : formula :=
  let go := opened p in
  match f with
  | Var i => Var (p + i)
  | Par i _ => Var i
  | Num _ => f
  | Add a b => go a + go b
  | Sub a b => go a - go b
  | Mul a b => go a * go b
  | Div a b => go a / go b
  | Max a b => Max (go a) (go b)
  | Min a b => Min (go a) (go b)
  | Pow a k => Pow (go a) k
  | Floor a => Floor (go a)
  | IfNonneg c a b => IfNonneg (go c) (go a) (go b)
  end.

Definition Pars (values : list R) := map (fun i => Par i (nth i values 0)) (labels (length values)).

(* The goal's own variables are epsilon, if it is asked for, and natural numbers that give n. *)
Record duty := Duty {
  has_epsilon : bool; naturals_in : nat; its_n : formula; its_splits : splits; its_goal : goal }.
Definition before_naturals d := Nat.b2n (has_epsilon d).
Definition own_variables d := Vars 0 (before_naturals d + naturals_in d).
Definition open_goal p d := map_goal (opened p) (its_goal d).
Definition closed_again values d :=
  goal_at (Pars values ++ own_variables d) (open_goal (length values) d).

Definition check_duty r d : bool :=
  let (first, m) := (before_naturals d, naturals_in d) in
  let (w, reals) := (wholes r, length (its_cuts r)) in
  let G := open_goal (S w + reals) d in
  with_reals reals (has_epsilon d) (m + w) (its_splits d)
    (over_stretches (its_cuts r) (Vars (first + m + w) reals)
      (apply_to (Vars first m) (its_n d) :: map (Add (Num 1)) (Vars (first + m) w))
      (fun known => Either (goal_at known (Outside_of r)) (goal_at (known ++ own_variables d) G))).

Definition done n d : Prop :=
  forall ns, length ns = naturals_in d -> value (map INR ns) (its_n d) = INR n ->
    small (fun e => holds ((if has_epsilon d then [e] else []) ++ map INR ns) (its_goal d)).

Theorem duty_sound r n ks xs d : within r n ks xs -> check_duty r d = true ->
  closed_again (parameters n ks xs) d = its_goal d -> done n d.
Proof.
  intros Within Check Fits ns Ns IsN. pose proof Within as (_ & Ks & Xs & Whole & _).
  destruct (stretches_cover _ (INR n :: map INR ks) xs Xs) as (taus & Taus & Cover).
  unshelve epose proof (with_reals_sound Check (ns ++ map pred ks) taus _ Taus) as Small.
  { rewrite app_length, map_length. congruence. }
  apply (small_weaken Small). intros e _. set (first := if has_epsilon d then [e] else []).
  assert (First : length first = before_naturals d)
    by (unfold first, before_naturals; now destruct has_epsilon).
  assert (Own : forall more,
    map (value ((first ++ map INR ns) ++ more)) (own_variables d) = first ++ map INR ns).
  { intros. apply (value_Vars []); rewrite ?app_length, ?map_length; simpl; congruence. }
  rewrite map_app, <- app_assoc. intros (All & Values & [Out|G])%Cover.
  - apply holds_at in Out. rewrite Values in Out. now apply not_outside in Within.
  - rewrite <- Fits. apply holds_at. apply holds_at in G.
    rewrite map_app, Values, (app_assoc first), Own in G.
    rewrite map_app, <- (app_nil_r (first ++ _)), Own. unfold Pars. rewrite map_map. cbn [value].
    rewrite map_nth_labels. unfold parameters at 2. rewrite app_length. cbn [length].
    now rewrite map_length, Ks, Xs.
  - rewrite <- (app_nil_r (map pos taus)) at 1. rewrite 2 app_assoc.
    apply value_Vars; rewrite ?app_length, ?map_length; congruence.
  - cbn [map]. f_equal; [now rewrite value_apply, value_Vars by (rewrite ?map_length; easy)|].
    rewrite map_map. cbn [value]. rewrite <- (map_map _ (Rplus 1)), app_assoc, value_Vars
      by (rewrite ?app_length, ?map_length; congruence).
    rewrite !map_map. apply map_ext_Forall. revert Whole. apply Forall_impl. intros [|k] K; [lia|].
    rewrite S_INR. simpl. ring.
Qed.

(* One computation settles this, with the values of the parameters left open. *)
Definition all_checked r values ds : Prop :=
  (forallb (check_duty r) ds, map (closed_again values) ds) = (true, map its_goal ds).

Lemma all_done {r n ks xs ds} : within r n ks xs -> all_checked r (parameters n ks xs) ds ->
  forall d, In d ds -> done n d.
Proof.
  intros Within [= Checks Fits] d I. rewrite forallb_forall in Checks.
  apply (duty_sound r n ks xs); auto. exact (ext_in_map Fits d I).
Qed.

Definition on_sums m cases g := Duty false m (SumOf m) cases g.

Lemma done_for_sums {n m cases g} : done n (on_sums m cases g) -> for_sums n m g.
Proof. intros H ns L Sum. now destruct (small_witness (H ns L Sum)). Qed.
