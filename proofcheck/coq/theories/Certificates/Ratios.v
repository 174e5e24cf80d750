(* Ratios of polynomials. Factors are kept apart, so that a sum has the least denominator. *)
From Coq Require Import QArith Qreals.
From Proofcheck Require Export Certificates.Polynomials.
Open Scope R_scope.

Record ratio := Ratio { scale : Q; above : list poly; below : list poly }.

Definition all_positive x (ps : list poly) := forall p, In p ps -> 0 < eval x p.
Definition represents x r (v : R) : Prop :=
  all_positive x (below r) /\ v * product (below r) (eval x)
    = Q2R (scale r) * product (above r) (eval x).

Definition constant (c : Z) := Ratio (c # 1) [] [].
Definition is_zero r : bool := (Qnum (scale r) =? 0)%Z.

Fixpoint take_out p qs : option (list poly) :=
  match qs with
  | [] => None
  | q :: rest => if same p q then Some rest else option_map (cons q) (take_out p rest)
  end.

Fixpoint cancel ps qs : list poly * list poly :=
  match ps with
  | [] => ([], qs)
  | p :: rest =>
    match take_out p qs with
    | Some others => cancel rest others
    | None => let (a, b) := cancel rest qs in (p :: a, b)
    end
  end.

Definition ratio_mul r s :=
  if is_zero r then constant 0 else if is_zero s then constant 0 else
  let (a, b) := cancel (above r ++ above s) (below r ++ below s) in
  Ratio (Qred (scale r * scale s)) a b.

(* The common divisor of the coefficients, with the sign of the first. It is only a guess. *)
Fixpoint content p (g : Z) : Z :=
  match g, p with
  | 1%Z, _ | (-1)%Z, _ => g
  | Z0, Const c => c
  | _, Const c => Z.sgn g * Z.gcd g c
  | _, Node a b => content b (content a g)
  end.

Definition of_poly p :=
  match p with
  | Const c => constant c
  | _ => let g := content p 0 in
         let q := if (g =? 1)%Z then p else map_coefficients (fun c => c / g)%Z p in
         if same (scaled g q) p then Ratio (g # 1) [q] [] else Ratio 1 [p] []
  end.

Definition expanded (c : Z) ps := scaled c (fold_right poly_mul (Const 1) ps).
Definition numerator r := expanded (Qnum (scale r)) (above r).
Definition over (d : positive) ps p := ratio_mul (of_poly p) (Ratio (1 # d) [] ps).

Definition ratio_add r s :=
  if is_zero r then s else if is_zero s then r else
  let (only_r, only_s) := cancel (below r) (below s) in
  over (Qden (scale r) * Qden (scale s)) (below r ++ only_s) (poly_add
    (expanded (Qnum (scale r) * Zpos (Qden (scale s))) (only_s ++ above r))
    (expanded (Qnum (scale s) * Zpos (Qden (scale r))) (only_r ++ above s))).

Definition negated r := Ratio (- scale r) (above r) (below r).
Definition ratio_sub r s := ratio_add r (negated s).
Definition inverse r := Ratio (/ scale r) (below r) (above r).
Definition positive_terms r :=
  over (Qden (scale r)) (below r) (map_coefficients (Z.max 0) (numerator r)).

(* The same without pairs of equal factors, which cannot make it negative. *)
Fixpoint unpaired ps : list poly :=
  match ps with
  | [] => []
  | p :: rest =>
    let others := unpaired rest in
    match take_out p others with Some fewer => fewer | None => p :: others end
  end.
Definition sign_part (strict : bool) r :=
  expanded (Qnum (scale r)) (if strict then above r else unpaired (above r)).

Section AtAPoint.
Context (x : nat -> R).
Notation all ps := (product ps (eval x)).

Lemma constant_sound c : represents x (constant c) (IZR c).
Proof. split; [easy|]. unfold Q2R. simpl. field. Qed.

Lemma represents_eq r v w : represents x r v -> v = w -> represents x r w.
Proof. congruence. Qed.

Lemma is_zero_sound r v : is_zero r = true -> represents x r v -> v = 0.
Proof. intros Z%Z.eqb_eq [Pos%product_pos E]. unfold Q2R in E. rewrite Z in E. nra. Qed.

Lemma take_out_sound p qs rest :
  take_out p qs = Some rest -> all qs = eval x p * all rest /\ incl rest qs.
Proof.
  revert rest. induction qs as [|q qs IH]; simpl; [easy|]. intros rest.
  destruct (same p q) eqn:E; [apply same_eq in E; intros [= <-]; subst; auto with datatypes|].
  destruct (take_out p qs) as [l|]; [|easy]. intros [= <-]. destruct (IH l eq_refl) as [-> ?].
  split; [simpl; ring | auto with datatypes].
Qed.

Lemma cancel_sound ps qs a b : cancel ps qs = (a, b) -> all ps * all b = all qs * all a /\
  incl b qs.
Proof.
  revert qs a b. induction ps as [|p ps IH]; simpl; intros qs a b.
  - intros [= <- <-]. split; [simpl; ring | apply incl_refl].
  - destruct (take_out p qs) eqn:T.
    + intros [E I]%IH. apply take_out_sound in T as [-> J].
      split; [now rewrite !Rmult_assoc, E | eapply incl_tran; eauto].
    + destruct (cancel ps qs) eqn:C. intros [= <- <-]. apply IH in C as [E I].
      split; [|easy]. simpl. rewrite Rmult_assoc, E. ring.
Qed.

Lemma positive_app ps qs : all_positive x ps -> all_positive x qs -> all_positive x (ps ++ qs).
Proof. intros A B p []%in_app_or; auto. Qed.

Lemma mul_sound r s v w : represents x r v -> represents x s w ->
  represents x (ratio_mul r s) (v * w).
Proof.
  intros V W. unfold ratio_mul.
  destruct (is_zero r) eqn:Zr; [rewrite (is_zero_sound r v), Rmult_0_l; auto using constant_sound|].
  destruct (is_zero s) eqn:Zs; [rewrite (is_zero_sound s w), Rmult_0_r; auto using constant_sound|].
  destruct cancel as [a b] eqn:C, V as [Pr V], W as [Ps W]. apply cancel_sound in C as [E I].
  pose proof (positive_app _ _ Pr Ps) as Pos. split; cbn [below above scale]; [intros p Hp; auto|].
  apply (Rmult_eq_reg_r (all (below r ++ below s))); [|apply Rgt_not_eq, product_pos, Pos].
  rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_mult, (Rmult_assoc _ (all a)), (Rmult_comm (all a)),
    <- E.
  rewrite !product_app. transitivity (v * all (below r) * (w * all (below s)) * all b);
    [|rewrite V, W]; ring.
Qed.

Lemma of_poly_sound p : represents x (of_poly p) (eval x p).
Proof.
  destruct p as [c|a b]; [apply constant_sound|]. unfold of_poly. generalize (Node a b). intros p.
  cbv zeta. destruct same eqn:E; (split; [easy|]); unfold Q2R; cbn [below above scale Qnum Qden].
  - apply same_eq in E. rewrite <- E at 1. rewrite eval_scaled. simpl. field.
  - simpl. field.
Qed.

Lemma eval_expanded c ps : eval x (expanded c ps) = IZR c * all ps.
Proof.
  unfold expanded. rewrite eval_scaled. f_equal. induction ps; simpl; now rewrite ?eval_mul, ?IHps.
Qed.

Lemma denominator_positive d : 0 < IZR (Zpos d).
Proof. now apply IZR_lt. Qed.

Lemma over_sound d ps p :
  all_positive x ps -> represents x (over d ps p) (eval x p * / (IZR (Zpos d) * all ps)).
Proof.
  intros Pos. apply mul_sound; [apply of_poly_sound|]. split; [easy|]. apply product_pos in Pos.
  pose proof (denominator_positive d). unfold Q2R. simpl. field. lra.
Qed.

Lemma as_fraction r v : represents x r v ->
  let d := IZR (Zpos (Qden (scale r))) * all (below r) in 0 < d /\ v = eval x (numerator r) * / d.
Proof.
  intros [Pos%product_pos E] d. pose proof (denominator_positive (Qden (scale r))). subst d.
  split; [nra|]. unfold numerator. rewrite eval_expanded.
  apply (Rmult_eq_reg_r (all (below r))); [rewrite E; unfold Q2R; field|]; lra.
Qed.

Lemma add_sound r s v w : represents x r v -> represents x s w ->
  represents x (ratio_add r s) (v + w).
Proof.
  intros V W. unfold ratio_add.
  destruct (is_zero r) eqn:Zr; [rewrite (is_zero_sound r v), Rplus_0_l; auto|].
  destruct (is_zero s) eqn:Zs; [rewrite (is_zero_sound s w), Rplus_0_r; auto|].
  destruct cancel as [a b] eqn:C. apply cancel_sound in C as [E I].
  assert (Pb : all_positive x b) by (intros p Hp; apply W; auto).
  eapply represents_eq; [apply over_sound, positive_app; [apply V | easy]|].
  rewrite (proj2 (as_fraction r v V)), (proj2 (as_fraction s w W)). unfold numerator.
  rewrite eval_add, !eval_expanded, !product_app, Pos2Z.inj_mul, !mult_IZR.
  destruct V as [Pr%product_pos _], W as [Ps%product_pos _]. apply product_pos in Pb.
  pose proof (denominator_positive (Qden (scale r))).
  pose proof (denominator_positive (Qden (scale s))).
  replace (all a) with (all (below r) * all b / all (below s)) by (rewrite E; field; lra). field.
  lra.
Qed.

Lemma negated_sound r v : represents x r v -> represents x (negated r) (- v).
Proof. intros [Pos E]. split; [easy|]. simpl. rewrite Q2R_opp. lra. Qed.

Lemma sub_sound r s v w : represents x r v -> represents x s w ->
  represents x (ratio_sub r s) (v - w).
Proof. intros. apply add_sound; auto using negated_sound. Qed.

Lemma inverse_sound r v :
  is_zero r = false -> all_positive x (above r) -> represents x r v ->
    represents x (inverse r) (/ v).
Proof.
  intros Z%Z.eqb_neq Pa [Pb%product_pos E]. split; [easy|]. apply product_pos in Pa.
  assert (N : ~ scale r == 0) by (unfold Qeq; simpl; lia).
  assert (Q2R (scale r) <> 0) by (contradict N; apply eqR_Qeq; rewrite N; unfold Q2R; simpl; lra).
  cbn [inverse below above scale]. rewrite Q2R_inv by easy.
  replace v with (Q2R (scale r) * all (above r) / all (below r)) by (rewrite <- E; field; lra).
  field. repeat split; lra.
Qed.

Lemma unpaired_sound ps : exists square, 0 <= square /\ all ps = square * all (unpaired ps).
Proof.
  induction ps as [|p ps (square & Pos & E)]; simpl; [exists 1; lra|]. rewrite E.
  destruct take_out eqn:T; [apply take_out_sound in T as [-> _] | exists square; simpl; lra].
  exists (square * (eval x p * eval x p)). split; [apply Rmult_le_pos; nra | ring].
Qed.

Lemma sign_sound strict r v :
  represents x r v -> at_least_0 strict (eval x (sign_part strict r)) -> at_least_0 strict v.
Proof.
  intros [D%Rinv_0_lt_compat ->]%as_fraction. unfold sign_part, numerator. rewrite !eval_expanded.
  destruct strict; simpl; intros H; [nra|]. destruct (unpaired_sound (above r)) as (? & ? & ->).
  apply Rmult_le_pos; nra.
Qed.

Lemma positive_terms_sound r v : (forall i, 0 <= x i) -> represents x r v ->
  exists w, represents x (positive_terms r) w /\ Rmax 0 v <= w.
Proof.
  intros X V. eexists. split; [apply over_sound, V|].
  apply as_fraction in V as [D%Rinv_0_lt_compat ->].
  pose proof (positive_terms_above (numerator r) x X).
  pose proof (Rmax_l 0 (eval x (numerator r))). pose proof (Rmax_r 0 (eval x (numerator r))).
  apply Rmax_lub; nra.
Qed.
End AtAPoint.

(* A guess at the whole part: each coefficient rounded down, in the natural variables. *)
Definition whole_part r : poly :=
  match below r with
  | [] => without (S real_variables)
    (map_coefficients (fun c => c / Zpos (Qden (scale r)))%Z (numerator r))
  | _ => Const 0
  end.
