(* Showing that a goal holds for all values of some natural numbers. A split rewrites a variable
   in two ways that between them give every number, and at each leaf the coefficients decide. *)
From Proofcheck Require Export Certificates.Formulas.

Inductive goal :=
  | Sign (strict : bool) (f : formula)
  | Always | Never | Both (a b : goal) | Either (a b : goal)
  | Outweighs (f : formula) (terms : list (formula * formula)).

Definition lacking env (terms : list (formula * formula)) : R :=
  sum terms (fun t => value env (fst t) * Rmax 0 (value env (snd t))).

Fixpoint holds env g : Prop :=
  match g with
  | Sign strict f => at_least_0 strict (value env f)
  | Always => True
  | Never => False
  | Both a b => holds env a /\ holds env b
  | Either a b => holds env a \/ holds env b
  | Outweighs f terms => (forall t, In t terms -> 0 <= value env (fst t)) -> lacking env terms
    <= value env f
  end.

Notation Nonneg := (Sign false).
Notation Positive := (Sign true).
Definition Equal a b := Both (Nonneg (a - b)) (Nonneg (b - a)).
Definition Each {A} (xs : list A) f := fold_right (fun x => Both (f x)) Always xs.
(* The goal is waived where one of the obstacles is positive. *)
Definition Unless (obstacles : list formula) g :=
  fold_right (fun f => Either (Positive f)) g obstacles.

Lemma holds_Equal env a b : holds env (Equal a b) -> value env a = value env b.
Proof. simpl. lra. Qed.

Lemma holds_Each {A env} {xs : list A} {f} : holds env (Each xs f) -> forall x, In x xs ->
  holds env (f x).
Proof. induction xs; simpl; [easy|]. intros [] x [<-|]; auto. Qed.

Lemma holds_Unless {env obstacles g} : holds env (Unless obstacles g) ->
  (forall f, In f obstacles -> value env f <= 0) -> holds env g.
Proof.
  induction obstacles as [|f rest IH]; simpl; [easy|]. intros [H|H] Clear; [|auto].
  specialize (Clear f (or_introl eq_refl)). lra.
Qed.

(** At one leaf *)

Fixpoint most_lacking known (terms : list (formula * formula)) : option ratio :=
  match terms with
  | [] => Some (constant 0)
  | (ways, f) :: rest =>
    let* total := most_lacking known rest in
    let* w := normal known ways in
    if is_zero w then Some total else
    let* r := normal known f in Some (ratio_add (ratio_mul w (positive_terms r)) total)
  end.

Fixpoint shown known g : bool :=
  match g with
  | Sign strict f => match normal known f with Some r => shows strict r | None => false end
  | Always => true
  | Never => false
  | Both a b => if shown known a then shown known b else false
  | Either a b => if shown known a then true else shown known b
  | Outweighs f terms =>
    match normal known f, most_lacking known terms with
    | Some r, Some s => shows false (ratio_sub r s)
    | _, _ => false
    end
  end.

Section AtALeaf.
Context (v : assignment) (known : list ratio) (env : R -> list R).
Hypothesis Known : forall i, stands_for v (nth i known (constant 0)) (fun e => nth i (env e) 0).

Lemma most_lacking_sound terms r : most_lacking known terms = Some r -> small (fun e =>
  exists most, represents (point e v) r most /\
    ((forall t, In t terms -> 0 <= value (env e) (fst t)) -> lacking (env e) terms <= most)).
Proof using Known.
  revert r. unfold lacking. induction terms as [|[ways f] rest IH]; intros r; cbn [most_lacking].
  { intros [= <-]. apply small_always. exists 0. split; [apply constant_sound | simpl; lra]. }
  destruct (most_lacking known rest) as [total|], (normal known ways) as [w|] eqn:W; try easy.
  apply (normal_sound v known env Known) in W.
  pose proof (small_both (IH _ eq_refl) W (fun _ => @conj _ _)) as Rest.
  destruct (is_zero w) eqn:Z; [|destruct (normal known f) as [s|] eqn:F]; intros [= <-].
  - apply (small_weaken Rest). intros e _ [(most & M & L) Ways%is_zero_sound]; [|easy].
    exists most. split; [easy|]. intros N. simpl. rewrite Ways.
    specialize (L (fun t Ht => N t (or_intror Ht))). lra.
  - apply (normal_sound v known env Known) in F.
    apply (small_weaken (small_both Rest F (fun _ => @conj _ _))).
    intros e E [[(most & M & L) Ways] S].
    apply positive_terms_sound in S as (part & S & Above); [|intros []; simpl; auto using numbers_nonneg;
      lra].
    eexists. split; [apply add_sound; [apply mul_sound|]; eassumption|]. intros N.
    specialize (L (fun t Ht => N t (or_intror Ht))). specialize (N _ (or_introl eq_refl)).
    simpl in *. nra.
Qed.

Lemma shown_sound g : shown known g = true -> small (fun e => holds (env e) g).
Proof using Known.
  induction g as [strict f| | |a A b B|a A b B|f terms]; cbn [shown holds].
  - destruct (normal known f) eqn:F; [|easy]. eapply shows_sound, normal_sound; eauto.
  - intros _. now apply small_always.
  - easy.
  - intros [HA%A HB%B]%andb_prop. now apply (small_both HA HB).
  - intros [H%A|H%B]%orb_prop; apply (small_weaken H); auto.
  - destruct (normal known f) as [r|] eqn:F, (most_lacking known terms) as [s|] eqn:M; try easy.
    intros H%(shows_sign_sound _ _ v). apply (normal_sound v known env Known) in F.
    apply (small_both (small_both F H (fun _ => @conj _ _)) (most_lacking_sound _ _ M)).
    intros e [Value Pos] (most & Most & L) N%L.
    apply (sign_sound _ _ _ _ (sub_sound _ _ _ _ _ Value Most)) in Pos. simpl in Pos. lra.
Qed.
End AtALeaf.

(** Splits *)

Inductive splits :=
  | Leaf
  | ZeroOrMore (v : nat) (zero more : splits)
  | Larger (u v : nat) (u_at_least v_above : splits).

Inductive rewriting := ToZero (v : nat) | PlusOne (v : nat) | Plus (u v : nat).

Definition rewritten {A} (zero one : A) (add : A -> A -> A) (x : nat -> A) (r : rewriting) :=
  match r with
  | ToZero v => update x v zero
  | PlusOne v => update x v (add one (x v))
  | Plus u v => update x u (add (x v) (x u))
  end.

(* A path lists the rewritings on the way to a leaf, the latest first. *)
Definition numbers_at := fold_left (rewritten O 1%nat Nat.add).
Definition polys_at := fold_left (rewritten (Const 0) (Const 1) poly_add).

Fixpoint at_leaves (test : list rewriting -> bool) path s : bool :=
  match s with
  | Leaf => test path
  | ZeroOrMore v a b => at_leaves test (ToZero v :: path) a && at_leaves test (PlusOne v :: path) b
  | Larger u v a b => negb (u =? v) &&
    (at_leaves test (Plus u v :: path) a && at_leaves test (PlusOne v :: Plus v u :: path) b)
  end.

Lemma leaves_cover test s : forall path, at_leaves test path s = true ->
  forall x, exists leaf y, test leaf = true /\ numbers_at path x = numbers_at leaf y.
Proof.
  induction s as [|v a A b B|u v a A b B]; cbn [at_leaves]; intros path H x; [eauto|..].
  - apply andb_prop in H as [Ha Hb]. destruct (x v) as [|k] eqn:E;
      [destruct (A _ Ha x) as (leaf & y & T & Same) | destruct (B _ Hb (update x v k))
        as (leaf & y & T & Same)];
      exists leaf, y; (split; [easy|]); rewrite <- Same; apply (f_equal (numbers_at path));
      extensionality i; unfold rewritten, update; compare_nats; now subst.
  - apply andb_prop in H as [N%negb_true_iff%Nat.eqb_neq [Ha Hb]%andb_prop].
    destruct (le_dec (x v) (x u));
      [destruct (A _ Ha (update x u (x u - x v)%nat)) as (leaf & y & T & Same)
      |destruct (B _ Hb (update x v (x v - x u - 1)%nat)) as (leaf & y & T & Same)];
      exists leaf, y; (split; [easy|]); rewrite <- Same; apply (f_equal (numbers_at path));
      extensionality i; unfold rewritten, update; compare_nats; subst; lia.
Qed.

Lemma polys_at_sound at_ path : forall ps x, (forall i, eval at_ (ps i) = INR (x i)) ->
  forall i, eval at_ (polys_at path ps i) = INR (numbers_at path x i).
Proof.
  induction path as [|r path IH]; intros ps x H; [easy|]. apply IH. intros i.
  destruct r; unfold rewritten, update; destruct (i =? _); now rewrite ?eval_add, ?plus_INR, ?H.
Qed.

Lemma map_nth_labels {A} (xs : list A) d : map (fun i => nth i xs d) (labels (length xs)) = xs.
Proof.
  induction xs; [easy|]. cbn [length]. rewrite labels_first. simpl. now rewrite map_map, IHxs.
Qed.

(* The goal's variables are epsilon, if it is asked for, m natural numbers and r positive reals. *)
Definition with_reals r (with_epsilon : bool) m s g : bool :=
  (r <=? real_variables) && at_leaves (fun path =>
    let ps := polys_at path (fun i => later (S real_variables) (variable i)) in
    shown (map of_poly ((if with_epsilon then [variable 0] else []) ++ map ps (labels m)
      ++ map (fun i => variable (S i)) (labels r))) g) [] s.
Definition everywhere := with_reals 0.

Theorem with_reals_sound {r with_epsilon m s g} : with_reals r with_epsilon m s g = true ->
  forall ns (xs : list posreal), length ns = m -> length xs = r ->
    small (fun e => holds ((if with_epsilon then [e] else []) ++ map INR ns ++ map pos xs) g).
Proof.
  intros [Few%Nat.leb_le H]%andb_prop ns xs <- <-.
  destruct (leaves_cover _ _ _ H (fun i => nth i ns O)) as (leaf & v & T & Same).
  revert T. apply (shown_sound (Assignment (fun i => nth i xs (mkposreal 1 Rlt_0_1)) v)).
  intros i. apply small_always. intros e _.
  change (constant 0) with (of_poly (Const 0)). rewrite map_nth.
  eapply represents_eq; [apply of_poly_sound|]. rewrite <- (map_nth (eval _)), !map_app, !map_map.
  do 2 f_equal; [destruct with_epsilon; simpl; f_equal; ring | f_equal].
  - rewrite <- (map_nth_labels ns O) at 2. rewrite map_map. apply map_ext. intros j.
    rewrite (polys_at_sound _ _ _ v), <- Same; [easy|]. intros.
    now rewrite eval_natural, eval_variable.
  - etransitivity; [|apply f_equal, (map_nth_labels xs (mkposreal 1 Rlt_0_1))]. rewrite map_map.
    apply map_ext_in. intros j Hj%in_labels. rewrite eval_variable. unfold point, numbers.
    now rewrite (proj2 (Nat.ltb_lt _ _)) by lia.
Qed.

Corollary everywhere_sound {with_epsilon m s g} : everywhere with_epsilon m s g = true ->
  forall ns, length ns = m ->
    small (fun e => holds ((if with_epsilon then [e] else []) ++ map INR ns) g).
Proof. intros H ns L. rewrite <- (app_nil_r (map INR ns)). exact (with_reals_sound H ns [] L eq_refl). Qed.

Corollary everywhere_holds {m s g} :
  everywhere false m s g = true -> forall ns, length ns = m -> holds (map INR ns) g.
Proof. intros H ns L. now destruct (small_witness (everywhere_sound H ns L)). Qed.

(* A goal holds for all m natural numbers whose sum is n. *)
Definition SumOf m := Total (labels m) Var.
Definition for_sums n m g : Prop :=
  forall ns, length ns = m -> value (map INR ns) (SumOf m) = INR n -> holds (map INR ns) g.

Lemma everywhere_for_sums n {m s g} : everywhere false m s g = true -> for_sums n m g.
Proof. intros H ns L _. exact (everywhere_holds H ns L). Qed.
