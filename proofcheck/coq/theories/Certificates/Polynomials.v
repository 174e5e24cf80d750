(* Polynomials with whole coefficients, and the signs that their coefficients show.
   Variable 0 is epsilon, which stands for every small enough positive number. *)
From Proofcheck Require Export Basics.Sums.

(* [Node a b] is a + x·b, where x is the first variable and a is in the later ones. *)
Inductive poly := Const (c : Z) | Node (a b : poly).

Fixpoint eval (x : nat -> R) (p : poly) : R :=
  match p with
  | Const c => IZR c
  | Node a b => eval (fun i => x (S i)) a + x O * eval x b
  end.

Definition node a b := match a, b with Const _, Const Z0 => a | _, _ => Node a b end.

Fixpoint variable (i : nat) : poly :=
  match i with O => Node (Const 0) (Const 1) | S j => Node (variable j) (Const 0) end.

Fixpoint map_coefficients (f : Z -> Z) p :=
  match p with
  | Const c => Const (f c)
  | Node a b => node (map_coefficients f a) (map_coefficients f b)
  end.

Definition scaled (c : Z) p :=
  match c with Z0 => Const 0 | 1%Z => p | _ => map_coefficients (Z.mul c) p end.

Fixpoint shifted c p :=
  match p with Const d => Const (c + d) | Node a b => Node (shifted c a) b end.

Fixpoint poly_add p q :=
  match p, q with
  | Const c, _ => shifted c q
  | _, Const c => shifted c p
  | Node a b, Node a' b' => node (poly_add a a') (poly_add b b')
  end.

Fixpoint poly_mul p q :=
  match p with
  | Const c => scaled c q
  | Node a b =>
    let fix times_a q :=
      match q with
      | Const c => node (scaled c a) (Const 0)
      | Node a' b' => node (poly_mul a a') (times_a b')
      end in
    poly_add (times_a q) (node (Const 0) (poly_mul b q))
  end.

Fixpoint same p q : bool :=
  match p, q with
  | Const c, Const d => (c =? d)%Z
  | Node a b, Node a' b' => if same a a' then same b b' else false
  | _, _ => false
  end.

Lemma eval_node x a b : eval x (node a b) = eval (fun i => x (S i)) a + x O * eval x b.
Proof. destruct a, b as [[]|]; simpl; ring. Qed.

Lemma eval_variable i x : eval x (variable i) = x i.
Proof. revert x. induction i; intros; simpl; rewrite ?IHi; ring. Qed.

Lemma eval_scaled c p x : eval x (scaled c p) = IZR c * eval x p.
Proof.
  assert (G : forall x, eval x (map_coefficients (Z.mul c) p) = IZR c * eval x p).
  { induction p; intros; simpl; [apply mult_IZR | rewrite eval_node, IHp1, IHp2; ring]. }
  destruct c as [|[]|]; try apply G; simpl; ring.
Qed.

Lemma eval_shifted c p x : eval x (shifted c p) = IZR c + eval x p.
Proof. revert x. induction p; intros; simpl; [apply plus_IZR | rewrite IHp1; ring]. Qed.

Lemma eval_add p q x : eval x (poly_add p q) = eval x p + eval x q.
Proof.
  revert q x. induction p; intros q x; [apply eval_shifted|].
  destruct q; simpl; rewrite ?eval_shifted, ?eval_node, ?IHp1, ?IHp2; ring.
Qed.

Lemma eval_mul p q x : eval x (poly_mul p q) = eval x p * eval x q.
Proof.
  revert q x. induction p as [|a IHa b IHb]; intros q x; [apply eval_scaled|].
  cbn [poly_mul]. rewrite eval_add, eval_node, IHb.
  match goal with |- eval x (?f q) + _ = _ => set (times_a := f) end.
  assert (E : eval x (times_a q) = eval (fun i => x (S i)) a * eval x q); [|rewrite E; simpl; ring].
  induction q as [|a' _ b' IH]; simpl; rewrite eval_node, ?eval_scaled, ?IHa, ?IH; simpl; ring.
Qed.

Lemma same_eq p q : same p q = true -> p = q.
Proof.
  revert q. induction p; intros []; simpl; try easy.
  - now intros ->%Z.eqb_eq.
  - intros [A B]%andb_prop. f_equal; auto.
Qed.

(** For all small enough positive numbers *)

Definition small (Q : R -> Prop) : Prop := exists d, 0 < d /\ forall e, 0 < e < d -> Q e.

Lemma small_always (Q : R -> Prop) : (forall e, 0 < e -> Q e) -> small Q.
Proof. exists 1. split; [lra|]. intros e []. auto. Qed.

Lemma small_both {A B C : R -> Prop} :
  small A -> small B -> (forall e, A e -> B e -> C e) -> small C.
Proof.
  intros (a & ? & HA) (b & ? & HB) G. exists (Rmin a b). split; [now apply Rmin_pos|].
  pose proof (Rmin_l a b). pose proof (Rmin_r a b). intros. apply G; [apply HA | apply HB]; lra.
Qed.

Lemma small_weaken {A B : R -> Prop} : small A -> (forall e, 0 < e -> A e -> B e) -> small B.
Proof. intros H G. apply (small_both H (small_always _ G)). auto. Qed.

Lemma small_witness {Q} : small Q -> exists e, Q e.
Proof. intros (d & ? & G). exists (d / 2). apply G. lra. Qed.

Lemma small_each {A} (xs : list A) (Q : A -> R -> Prop) :
  (forall x, In x xs -> small (Q x)) -> small (fun e => forall x, In x xs -> Q x e).
Proof.
  induction xs as [|a xs IH]; intros H; [now apply small_always|].
  apply (small_both (H a (in_eq _ _)) (IH (fun x Hx => H x (in_cons _ _ _ Hx)))).
  intros e ? ? x [<-|]; auto.
Qed.

(** Signs *)

(* After epsilon come so many positive real variables, and then the natural ones. *)
Definition real_variables := 6%nat.
Record assignment := Assignment { reals : nat -> posreal; naturals : nat -> nat }.
Definition numbers v i : R :=
  if i <? real_variables then reals v i else INR (naturals v (i - real_variables)).
Definition point (e : R) v (i : nat) : R := match i with O => e | S j => numbers v j end.

Lemma numbers_nonneg v i : 0 <= numbers v i.
Proof. unfold numbers. destruct (_ <? _); [left; apply cond_pos | apply pos_INR]. Qed.

Fixpoint no_negative p : bool :=
  match p with Const c => (0 <=? c)%Z | Node a b => if no_negative a then no_negative b
    else false end.

(* Some term in the first r variables alone has a positive coefficient. *)
Fixpoint has_positive_term r p : bool :=
  match p, r with
  | Const c, _ => (0 <? c)%Z
  | Node a _, O => has_positive_term O a
  | Node a b, S fewer => if has_positive_term fewer a then true else has_positive_term r b
  end.

(* The lowest power of epsilon that is not 0 decides. *)
Fixpoint shows_sign (strict : bool) p : bool :=
  match p with
  | Const c => if strict then (0 <? c)%Z else (0 <=? c)%Z
  | Node a b => no_negative a && (has_positive_term real_variables a || shows_sign strict b)
  end.

Definition at_least_0 (strict : bool) (x : R) : Prop := if strict then 0 < x else 0 <= x.

Lemma no_negative_sound p : forall r x, (forall i, at_least_0 (i <? r) (x i)) ->
  no_negative p = true -> at_least_0 (has_positive_term r p) (eval x p).
Proof.
  induction p as [c|a A b B]; intros r x X; cbn [no_negative eval has_positive_term].
  - intros H%Z.leb_le. destruct (0 <? c)%Z eqn:E; [apply IZR_lt | apply IZR_le]; lia.
  - intros [Ha Hb]%andb_prop. specialize (B r x X Hb). pose proof (X O) as First.
    assert (Later : forall i, at_least_0 (i <? pred r) (x (S i)))
      by (intros i; generalize (X (S i)); now destruct r).
    specialize (A _ _ Later Ha). destruct r; cbn [pred] in A;
      destruct (has_positive_term _ a), (has_positive_term _ b); simpl in *; nra.
Qed.

Lemma bounded_below p v : exists m, 0 < m /\ forall e, 0 < e < 1 -> - m <= eval (point e v) p.
Proof.
  assert (G : forall r, - Rabs r <= r /\ 0 <= Rabs r) by (intros; unfold Rabs; destruct Rcase_abs;
    lra).
  induction p as [c|a _ b (m & M & IH)].
  - exists (Rabs (IZR c) + 1). destruct (G (IZR c)). simpl. split; intros; lra.
  - pose (r := eval (fun i => numbers v i) a). exists (Rabs r + m). destruct (G r). split; [lra|].
    intros e E. specialize (IH e E). simpl. fold r. nra.
Qed.

Lemma shows_sign_sound strict p v :
  shows_sign strict p = true -> small (fun e => at_least_0 strict (eval (point e v) p)).
Proof.
  induction p as [c|a _ b IH]; cbn [shows_sign eval point].
  - intros H. apply small_always. intros. destruct strict; [apply IZR_lt | apply IZR_le]; lia.
  - intros [A H]%andb_prop. apply (no_negative_sound a real_variables (fun i => numbers v i)) in A.
    2: { intros i. unfold numbers. destruct (_ <? _); [apply cond_pos | apply pos_INR]. }
    set (first := eval _ a) in *. destruct has_positive_term; simpl in A.
    + destruct (bounded_below b v) as (m & M & Bound). exists (first / (m + first)).
      assert (first / (m + first) * (m + first) = first) by (field; lra). split; [nra|].
      intros e E. specialize (Bound e ltac:(nra)). destruct strict; simpl; nra.
    + apply (small_weaken (IH H)). destruct strict; simpl; intros; nra.
Qed.

Lemma positive_terms_above p x :
  (forall i, 0 <= x i) -> Rmax 0 (eval x p) <= eval x (map_coefficients (Z.max 0) p).
Proof.
  intros X. enough (0 <= eval x (map_coefficients (Z.max 0) p) /\ eval x p
    <= eval x (map_coefficients (Z.max 0) p))
    by now apply Rmax_lub.
  revert x X. induction p; intros x X; cbn [map_coefficients].
  - split; apply IZR_le; lia.
  - rewrite eval_node. specialize (IHp1 _ (fun i => X (S i))). specialize (IHp2 x X).
    specialize (X O). simpl. nra.
Qed.

Lemma eval_whole p (v : nat -> nat) : exists k, eval (fun i => INR (v i)) p = IZR k.
Proof.
  revert v. induction p; intros v; simpl; [eauto|].
  destruct (IHp1 (fun i => v (S i))) as [a ->], (IHp2 v) as [b ->].
  exists (a + Z.of_nat (v O) * b)%Z. now rewrite plus_IZR, mult_IZR, INR_IZR_INZ.
Qed.

(* The same polynomial in later variables, and the part of one that is free of the first. *)
Fixpoint later r p := match r with O => p | S k => node (later k p) (Const 0) end.
Fixpoint without r p := match r, p with S k, Node a _ => without k a | _, _ => p end.

Lemma eval_later r p : forall x, eval x (later r p) = eval (fun i => x (r + i)%nat) p.
Proof. induction r; intros; [easy|]. cbn [later]. rewrite eval_node, IHr. simpl. ring. Qed.

Lemma eval_natural e v p :
  eval (point e v) (later (S real_variables) p) = eval (fun i => INR (naturals v i)) p.
Proof.
  rewrite eval_later. f_equal. extensionality i. unfold point, numbers. simpl.
  now rewrite Nat.sub_0_r.
Qed.
