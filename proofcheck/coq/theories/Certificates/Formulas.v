(* Formulas, their real values, and their normal forms as ratios of polynomials. *)
From Proofcheck Require Export Certificates.Ratios.

(* A parameter has a place in a list, and a value that no computation looks at. *)
Inductive formula :=
  | Var (i : nat) | Num (c : Z) | Par (place : nat) (x : R)
  | Add (a b : formula) | Sub (a b : formula) | Mul (a b : formula) | Div (a b : formula)
  | Max (a b : formula) | Min (a b : formula) | Pow (a : formula) (k : nat) | Floor (a : formula)
  | IfNonneg (condition a b : formula).

Declare Scope formula_scope.
Delimit Scope formula_scope with fm.
Bind Scope formula_scope with formula.
Infix "+" := Add : formula_scope.
Infix "-" := Sub : formula_scope.
Infix "*" := Mul : formula_scope.
Infix "/" := Div : formula_scope.

Fixpoint value (env : list R) (f : formula) : R :=
  match f with
  | Var i => nth i env 0
  | Num c => IZR c
  | Par _ x => x
  | Add a b => value env a + value env b
  | Sub a b => value env a - value env b
  | Mul a b => value env a * value env b
  | Div a b => value env a / value env b
  | Max a b => Rmax (value env a) (value env b)
  | Min a b => Rmin (value env a) (value env b)
  | Pow a k => value env a ^ k
  | Floor a => floor (value env a)
  | IfNonneg c a b => if Rle_dec 0 (value env c) then value env a else value env b
  end.

(** Building formulas *)

Fixpoint apply_to (args : list formula) (f : formula) : formula :=
  let go := apply_to args in
  match f with
  | Var i => nth i args (Num 0)
  | Num _ | Par _ _ => f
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

Definition Nat (k : nat) := Num (Z.of_nat k).
Definition Total {A} (xs : list A) (f : A -> formula) := fold_right (fun x => Add (f x)) (Num 0) xs.
Definition Signed (b : bool) f : formula := if b then f else Num 0 - f.
Definition When (b : bool) f : formula := if b then f else Num 0.

Lemma value_apply env args f : value env (apply_to args f) = value (map (value env) args) f.
Proof.
  induction f; simpl; try congruence; [symmetry; apply (map_nth (value env) args (Num 0))|].
  now rewrite IHf1, IHf2, IHf3.
Qed.

Lemma value_Nat env k : value env (Nat k) = INR k.
Proof. symmetry. apply INR_IZR_INZ. Qed.

Lemma value_Total {A} env (xs : list A) f :
  value env (Total xs f) = sum xs (fun x => value env (f x)).
Proof. induction xs; simpl; congruence. Qed.

Lemma value_Signed env b f : value env (Signed b f) = sign_of b * value env f.
Proof. destruct b; simpl; ring. Qed.

Lemma value_When env b f : value env (When b f) = ind b * value env f.
Proof. destruct b; simpl; ring. Qed.

#[export] Hint Rewrite value_apply value_Nat @value_Total value_Signed value_When : value.
Ltac evaluate := repeat progress (cbn [value map]; autorewrite with value).

Lemma floor_eq x k : IZR k <= x < IZR k + 1 -> floor x = IZR k.
Proof.
  intros H. unfold floor, Int_part. rewrite <- (tech_up x (k + 1)); rewrite ?plus_IZR; try lra.
  f_equal. lia.
Qed.

(** Normal forms. There is none if the coefficients leave open a sign that it depends on. *)

Definition shows strict r := shows_sign strict (sign_part strict r).
Definition whole (p : poly) := of_poly (later (S real_variables) p).
Definition is_floor r p :=
  shows false (ratio_sub r (whole p)) && shows true (ratio_sub (whole (shifted 1 p)) r).
Definition ratio_floor r :=
  option_map whole (find (is_floor r) (map (fun c => shifted c (whole_part r)) [0; -1; 1; -2;
    2]%Z)).
Definition ratio_div r s :=
  if is_zero s then Some (constant 0)
  else if forallb (shows_sign true) (above s) then Some (ratio_mul r (inverse s)) else None.
Definition if_at_most r s (yes no : ratio) :=
  if shows false (ratio_sub s r) then Some yes else if shows false (ratio_sub r s) then Some no
    else None.

Notation "'let*' r := a 'in' b" := (match a with Some r => b | None => None end)
  (at level 200, r name, right associativity).

Fixpoint normal (known : list ratio) (f : formula) : option ratio :=
  let go := normal known in
  match f with
  | Var i => Some (nth i known (constant 0))
  | Num c => Some (constant c)
  | Par _ _ => None
  | Add a b => let* r := go a in let* s := go b in Some (ratio_add r s)
  | Sub a b => let* r := go a in let* s := go b in Some (ratio_sub r s)
  | Mul a b => let* r := go a in if is_zero r then Some r else let* s :=
    go b in Some (ratio_mul r s)
  | Div a b => let* r := go a in if is_zero r then Some r else let* s := go b in ratio_div r s
  | Max a b => let* r := go a in let* s := go b in if_at_most r s s r
  | Min a b => let* r := go a in let* s := go b in if_at_most r s r s
  | Pow a k => let* r := go a in Some (Nat.iter k (ratio_mul r) (constant 1))
  | Floor a => let* r := go a in ratio_floor r
  | IfNonneg c a b =>
    let* r := go c in if shows false r then go a else if shows true (negated r) then go b else None
  end.

Section Soundness.
Context (v : assignment).

Definition stands_for r (f : R -> R) := small (fun e => represents (point e v) r (f e)).

Lemma shows_sound {strict r f} :
  stands_for r f -> shows strict r = true -> small (fun e => at_least_0 strict (f e)).
Proof. intros F H%(shows_sign_sound _ _ v). apply (small_both F H). intros e. apply sign_sound. Qed.

Lemma difference_sound {r s f g} :
  stands_for r f -> stands_for s g -> stands_for (ratio_sub r s) (fun e => f e - g e).
Proof. intros F G. apply (small_both F G). intros e. apply sub_sound. Qed.

Lemma whole_sound p : stands_for (whole p) (fun _ => eval (fun i => INR (naturals v i)) p).
Proof.
  apply small_always. intros e _. eapply represents_eq; [apply of_poly_sound|].
  apply eval_natural.
Qed.

Lemma floor_sound r s f : stands_for r f -> ratio_floor r = Some s ->
  stands_for s (fun e => floor (f e)).
Proof.
  intros F. unfold ratio_floor. destruct find as [p|] eqn:E; [intros [= <-]|easy].
  apply find_some, proj2, andb_prop in E as [Low High].
  apply (shows_sound (difference_sound F (whole_sound _))) in Low.
  apply (shows_sound (difference_sound (whole_sound _) F)) in High.
  apply (small_both (small_both Low High (fun _ => @conj _ _)) (whole_sound p)). intros e.
  rewrite eval_shifted. destruct (eval_whole p (naturals v)) as [k ->]. simpl. intros H.
  now rewrite (floor_eq _ k) by lra.
Qed.

Lemma div_sound r s t f g : stands_for r f -> stands_for s g -> ratio_div r s = Some t ->
  stands_for t (fun e => f e / g e).
Proof.
  intros F G. unfold ratio_div. destruct (is_zero s) eqn:Z; [|destruct forallb eqn:Pos; [|easy]];
    intros [= <-].
  - apply (small_weaken G). intros e _ ->%is_zero_sound; [|easy]. unfold Rdiv.
    rewrite Rinv_0, Rmult_0_r. apply constant_sound.
  - rewrite forallb_forall in Pos.
    pose proof (small_each _ _ (fun p Hp => shows_sign_sound true p v (Pos p Hp))) as All.
    apply (small_both (small_both F G (fun _ => @conj _ _)) All). intros e [] ?.
    apply mul_sound; auto using inverse_sound.
Qed.

Lemma if_at_most_sound {r s yes no t f g} : stands_for r f -> stands_for s g ->
  if_at_most r s yes no = Some t ->
  small (fun e => represents (point e v) r (f e) /\ represents (point e v) s (g e) /\
    (t = yes /\ f e <= g e \/ t = no /\ g e <= f e)).
Proof.
  intros F G. pose proof (small_both F G (fun _ => @conj _ _)) as Both. unfold if_at_most.
  destruct (shows false (ratio_sub s r)) eqn:A; [|destruct (shows false (ratio_sub r s)) eqn:B;
    [|easy]];
    intros [= <-].
  - apply (small_both Both (shows_sound (difference_sound G F) A)). simpl. intros e [] ?.
    do 2 (split; [easy|]). left. split; [easy | lra].
  - apply (small_both Both (shows_sound (difference_sound F G) B)). simpl. intros e [] ?.
    do 2 (split; [easy|]). right. split; [easy | lra].
Qed.

Context (known : list ratio) (env : R -> list R).
Hypothesis Known : forall i, stands_for (nth i known (constant 0)) (fun e => nth i (env e) 0).

Theorem normal_sound f r : normal known f = Some r -> stands_for r (fun e => value (env e) f).
Proof using Known.
  revert r.
  induction f as [i|c| |a A b B|a A b B|a A b B|a A b B|a A b B|a A b B|a A k|a A|a A b B c C];
    intros t; cbn [normal value];
    try (destruct (normal known a) as [r|]; [specialize (A r eq_refl) | easy]).
  - now intros [= <-].
  - intros [= <-]. apply small_always. auto using constant_sound.
  - easy.
  - destruct (normal known b); intros [= <-]. apply (small_both A (B _ eq_refl)).
    auto using add_sound.
  - destruct (normal known b); intros [= <-]. auto using difference_sound.
  - destruct (is_zero r) eqn:Z; [|destruct (normal known b)]; intros [= <-].
    + apply (small_weaken A). intros e _ H. apply (represents_eq _ _ _ _ H).
      rewrite (is_zero_sound _ _ _ Z H). lra.
    + apply (small_both A (B _ eq_refl)). auto using mul_sound.
  - destruct (is_zero r) eqn:Z; [intros [= <-] | destruct (normal known b); [|easy]].
    + apply (small_weaken A). intros e _ H. apply (represents_eq _ _ _ _ H).
      rewrite (is_zero_sound _ _ _ Z H). lra.
    + apply div_sound; auto.
  - destruct (normal known b); [|easy]. intros H%(if_at_most_sound A (B _ eq_refl)).
    apply (small_weaken H). intros e _ (? & ? & [[-> ?]|[-> ?]]);
      [rewrite Rmax_right | rewrite Rmax_left]; easy.
  - destruct (normal known b); [|easy]. intros H%(if_at_most_sound A (B _ eq_refl)).
    apply (small_weaken H). intros e _ (? & ? & [[-> ?]|[-> ?]]);
      [rewrite Rmin_left | rewrite Rmin_right]; easy.
  - intros [= <-]. apply (small_weaken A). intros e _ H.
    induction k; [apply constant_sound | now apply mul_sound].
  - now apply floor_sound.
  - destruct (shows false r) eqn:Yes; [|destruct (shows true (negated r)) eqn:No; [|easy]].
    + intros H%B. apply (small_both (shows_sound A Yes) H). simpl. intros. now destruct Rle_dec.
    + intros H%C. pose proof (small_weaken A (fun e _ => negated_sound _ _ _)) as Neg.
      apply (small_both (shows_sound Neg No) H). simpl. intros. destruct Rle_dec; [lra | easy].
Qed.
End Soundness.
