(* Lemma 3.2. If the last vertex of C is adjacent to all of B, it just passes the padding behind
   it. Otherwise some set is heavier than every gap, and nearly all the padding goes before it. *)
From Coq Require Import Classical_Prop.
From Proofcheck Require Export Claims.PaddedObjective.

Section Graph.
Context (n : nat) (edge : graph) (z : nat -> nat) (N : (2 <= n)%nat) (Z : ranking 0 (padded n) z).
Notation A := (before_padding n z).
Notation B := (after_padding n z).
Notation weight_of := (weight_in n edge).
Let with_B v u := B u || (u =? v).

Definition joins v new := ranking 0 (padded n) new /\
  graph_objective n edge z <= graph_objective n edge new /\
  forall u, (u < n)%nat -> before_padding n new u = A u /\ after_padding n new u = B u || (u =? v).

Lemma much_padding : (n + 2 <= padded n)%nat.
Proof using N Z. unfold padded. pose proof (Nat.pow_nonzero n 4). lia. Qed.

Lemma before_iff r u : before_padding n r u = true <-> forall p,
  (n <= p < padded n -> r u < r p)%nat.
Proof.
  unfold before_padding. rewrite forallb_forall. setoid_rewrite in_seq.
  now setoid_rewrite Nat.ltb_lt.
Qed.

Lemma after_iff r u : after_padding n r u = true <-> forall p, (n <= p < padded n -> r p < r u)%nat.
Proof.
  unfold after_padding. rewrite forallb_forall. setoid_rewrite in_seq.
  now setoid_rewrite Nat.ltb_lt.
Qed.

Lemma amid_iff u : amid_padding n z u = true <-> A u = false /\ B u = false.
Proof. unfold amid_padding. now rewrite andb_true_iff, !negb_true_iff. Qed.

Lemma behind_is_not_A p u : (n <= p < padded n)%nat -> (z p < z u)%nat -> A u = false.
Proof.
  intros Hp H. apply not_true_is_false. rewrite before_iff. intros G. specialize (G p Hp). lia.
Qed.

Lemma B_is_not_A u : B u = true -> A u = false.
Proof using N Z.
  rewrite after_iff. intros H. pose proof much_padding. apply (behind_is_not_A n), H; lia.
Qed.

Lemma joining_gains v : may_join n edge z v -> weight_of (with_B v) = weight_of B + count n B.
Proof.
  intros (Hv & [_ NotB]%amid_iff & Joined).
  assert (Rest : forall u, without (with_B v) v u = B u).
  { intros u. unfold without, with_B.
    compare_nats; [subst; now rewrite NotB | now destruct (B u)]. }
  rewrite (weight_without n edge _ v Hv) by (unfold with_B; now rewrite Nat.eqb_refl, orb_true_r).
  f_equal; [now apply weight_in_ext|]. termwise u Hu. rewrite Rest. specialize (Joined u Hu).
  unfold joined.
  destruct (B u); rewrite ?Joined by easy; simpl; ring.
Qed.

Lemma stranger v : (v < n)%nat -> amid_padding n z v = true -> ~ may_join n edge z v ->
  exists u, (u < n)%nat /\ B u = true /\ joined edge u v = false.
Proof.
  intros Hv Amid No. apply NNPP. contradict No. do 2 (split; [easy|]). intros u Hu Bu.
  apply not_false_is_true. intros Gap. eauto.
Qed.

(* A set that holds B and nothing of A. *)
Definition between (U : nat -> bool) :=
  forall u, (u < n)%nat -> (B u = true -> U u = true) /\ (U u = true -> A u = false).
Definition reachable (target : R) :=
  exists v T, may_join n edge z v /\ T v = true /\ between T /\ target <= weight_of T.

Lemma reach_from_B v U : may_join n edge z v -> (forall u, (u < n)%nat -> U u = B u) ->
  reachable (weight_of U + count n B).
Proof using N Z.
  intros V Same. exists v, (with_B v). rewrite joining_gains, (weight_in_ext _ _ _ _ Same) by easy.
  split; [easy|]. unfold with_B. rewrite Nat.eqb_refl, orb_true_r. split; [easy|]. split; [|lra].
  intros u Hu. split; [now intros -> | intros [H| ->%Nat.eqb_eq]%orb_prop;
    [now apply B_is_not_A | apply amid_iff, V]].
Qed.

Lemma reach_less a b : reachable a -> b <= a -> reachable b.
Proof. intros (v & T & ? & ? & ? & ?) ?. exists v, T. do 3 (split; [easy|]). lra. Qed.

Lemma dropping_stranger U c : between U -> (c < n)%nat -> U c = true -> B c = false ->
  ~ may_join n edge z c ->
  between (without U c) /\ weight_of U + 1 <= weight_of (without U c).
Proof.
  intros Between Hc Uc Bc No. split.
  - intros u Hu. destruct (Between u Hu). unfold without.
    compare_nats; rewrite ?andb_true_r, ?andb_false_r; [|easy].
    subst. now rewrite Bc.
  - destruct (stranger c Hc) as (u & Hu & Bu & Gap);
      [apply amid_iff; split; [now apply Between | easy] | easy|].
    apply (removal_gains n edge U u c); auto; [congruence | now apply Between].
Qed.

Lemma reach_any v U : may_join n edge z v -> between U -> reachable (weight_of U).
Proof using N Z.
  intros V. induction U as [U IH] using (by_removal n). intros Between.
  destruct (classic (exists c, (c < n)%nat /\ U c = true /\ B c = false))
    as [(c & Hc & Uc & Bc)|None].
  - destruct (classic (may_join n edge z c)) as [C|No]; [exists c, U; auto using Rle_refl|].
    destruct (dropping_stranger U c Between Hc Uc Bc No) as [Smaller Gain].
    apply (reach_less _ _ (IH c Hc Uc Smaller)). lra.
  - apply (reach_less (weight_of U + count n B)); [|pose proof (count_range n B); lra].
    apply (reach_from_B v); [easy|]. intros u Hu. destruct (B u) eqn:Bu; [now apply Between|].
    apply not_true_is_false. eauto 6.
Qed.

(* One label of padding stands at each end of C, and all the others before T. *)
Lemma regrouped p : padding_part n edge z <= 2 * INR n ^ 4 * weight_of (behind z p) ->
  reachable (weight_of (behind z p) + 1) -> exists v new, may_join n edge z v /\ joins v new.
Proof using N Z.
  intros Heaviest (v & T & V & Tv & Between & Gain). pose proof much_padding as Room.
  pose (key u := (if u <? n then if with_B v u then 6 else if T u then 4 else if A u then 0 else 2
                  else if u =? n then 1 else if u =? S n then 5 else 3)%nat).
  destruct (ranking_by 0 _ key z Z) as (new & New & Order).
  assert (Places : forall q u, (n <= q < padded n)%nat -> (u < n)%nat ->
    (new u <? new q) = negb (behind new q u) /\
    behind new q u = if q =? n then negb (A u) else if q =? S n then with_B v u else T u).
  { intros q u Hq Hu. destruct (Between u Hu) as [InT NotA].
    assert (Top : with_B v u = true -> T u = true) by (intros [| ->%Nat.eqb_eq]%orb_prop; auto).
    generalize (Order q u ltac:(lia) ltac:(lia)), (Order u q ltac:(lia) ltac:(lia)).
    unfold key, behind.
    rewrite (proj2 (Nat.ltb_lt u n) Hu), (proj2 (Nat.ltb_ge q n) (proj1 Hq)). clear - Top NotA.
    destruct (with_B v u), (T u), (A u); try (discriminate Top || discriminate NotA; reflexivity);
      destruct (q =? n), (q =? S n); compare_nats; easy. }
  exists v, new. do 2 (split; [easy|]). split.
  - rewrite !objective_parts by easy. pose (low := - INR n * choose2 (INR n)).
    assert (Padding : 2 * low + (2 * INR n ^ 4 - 2) * weight_of T <= padding_part n edge new).
    { rewrite Rmult_minus_distr_r, <- sum_padding_const. unfold padding_part, padding, padded in *.
      destruct (2 * n ^ 4)%nat as [|[|k]]; try lia. cbn [seq]. rewrite !sum_cons.
      rewrite (sum_ext _ (fun p => weight_of (behind new p)) (fun _ => weight_of T)).
      - generalize (weight_in_range n edge (behind new n)),
          (weight_in_range n edge (behind new (S n))). fold low. lra.
      - intros q Hq%in_seq. apply weight_in_ext. intros u Hu.
        rewrite (proj2 (Places q u ltac:(lia) Hu)). now compare_nats. }
    generalize (vertex_part_range n edge z), (vertex_part_range n edge new),
      (weight_in_range n edge T).
    pose proof (two_le_INR n N). assert (0 < INR n ^ 4) by (apply pow_lt; lra).
    assert (0 <= INR n ^ 2 * (INR n - 2) /\ 0 <= INR n ^ 3 * (INR n - 2))
      by (split; apply Rmult_le_pos; try apply pow_le; lra).
    apply (Rmult_le_compat_l (INR n ^ 4)) in Gain; [|lra]. unfold low, choose2 in *. nra.
  - intros u Hu. destruct (Between u Hu) as [InT NotA]. fold (with_B v u).
    assert (Top : with_B v u = true -> T u = true) by (intros [| ->%Nat.eqb_eq]%orb_prop; auto).
    split; apply eq_true_iff_eq; [rewrite (before_iff new) | rewrite after_iff]; split.
    + intros H. specialize (H n ltac:(lia)). apply Nat.ltb_lt in H.
      destruct (Places n u ltac:(lia) Hu) as [E F].
      now rewrite E, F, Nat.eqb_refl, negb_involutive in H.
    + intros H q Hq. apply Nat.ltb_lt. destruct (Places q u Hq Hu) as [-> ->]. rewrite H in *.
      destruct (q =? n), (q =? S n), (with_B v u), (T u); simpl; auto; symmetry; auto.
    + intros H. specialize (H (S n) ltac:(lia)). apply Nat.ltb_lt in H.
      destruct (Places (S n) u ltac:(lia) Hu) as [_ F].
      revert F. unfold behind. rewrite H. now compare_nats.
    + intros H q Hq. apply Nat.ltb_lt. fold (behind new q u). destruct (Places q u Hq Hu) as [_ ->].
      rewrite H, NotA, Top by auto. now destruct (q =? n), (q =? S n).
Qed.

Definition is_last c := forall u, (u < n)%nat -> (z c < z u)%nat -> B u = true.

Lemma apart u q : (u < padded n)%nat -> (q < padded n)%nat -> u <> q -> z u <> z q.
Proof using N Z. intros Hu Hq. pose proof (proj2 Z u q Hu Hq). lia. Qed.

Lemma behind_last c p u : is_last c -> (c < n)%nat -> (n <= p < padded n)%nat -> (z c < z p)%nat ->
  (u < n)%nat ->
  behind z p u = B u.
Proof.
  intros Last Hc Hp Ahead Hu. apply eq_true_iff_eq. unfold behind. rewrite Nat.ltb_lt.
  split; [intros; apply Last; lia | rewrite after_iff; auto].
Qed.

Lemma passing c : is_last c -> may_join n edge z c -> exists new, joins c new.
Proof using N Z.
  intros Last C. pose proof C as (Hc & [Ac Bc]%amid_iff & _). pose proof much_padding as Room.
  destruct (ranking_by 0 _ (fun u => Nat.b2n ((u <? n) && with_B c u)) z Z) as (new & New & Order).
  assert (InB : forall u q, B u = true -> (n <= q < padded n -> z q < z u)%nat)
    by (intros u q H; now apply after_iff).
  destruct (forallb_false _ _ Bc) as (l & Hl%in_seq & Late%Nat.ltb_ge). fold (padded n) in Hl.
  assert (Suffix : forall u, (u < n)%nat -> with_B c u = (z c <=? z u)).
  { intros u Hu. generalize (Last u Hu), (fun H => InB u l H Hl), (apart u c ltac:(lia) ltac:(lia)).
    unfold with_B. destruct (B u); compare_nats; subst; simpl; lia. }
  assert (Places : forall q u, (n <= q < padded n)%nat -> (u < n)%nat ->
    ((new q < new u <-> z q < z u \/ z c <= z u) /\
      (new u < new q <-> z u < z q /\ z u < z c))%nat).
  { intros q u Hq Hu. rewrite !Order, (Suffix u) by lia. clear - Hq Hu. compare_nats; simpl; lia. }
  exists new. split; [easy|]. split.
  - rewrite !objective_parts by easy. apply Rplus_le_compat.
    + termwise u Hu. apply Req_le, weight_in_ext. intros v Hv. apply eq_true_iff_eq. unfold behind.
      rewrite !Nat.ltb_lt, Order, !Suffix by lia. clear - Hu Hv. compare_nats; simpl; lia.
    + termwise q Hq. apply in_padding in Hq. destruct (lt_dec (z c) (z q)) as [Ahead|].
      * rewrite (weight_in_ext _ _ _ _ (fun u => behind_last c q u Last Hc Hq Ahead)).
        rewrite (weight_in_ext _ _ (behind new q) (with_B c)), joining_gains;
          [pose proof (count_range n B); lra | easy|].
        intros u Hu. rewrite Suffix by easy. generalize (Places q u Hq Hu). unfold behind.
        now compare_nats.
      * apply Req_le, weight_in_ext. intros u Hu. generalize (Places q u Hq Hu), (apart c q).
        unfold behind. now compare_nats.
  - intros u Hu. fold (with_B c u). split; apply eq_true_iff_eq.
    + destruct (forallb_false _ _ Ac) as (f & Hf%in_seq & Early%Nat.ltb_ge). rewrite !before_iff.
      split; intros H q Hq; generalize (H q Hq), (H f Hf), (Places q u Hq Hu); lia.
    + rewrite after_iff, Suffix, Nat.leb_le by easy.
      split; [intros H; generalize (H l Hl), (Places l u Hl Hu) | intros H q Hq;
        generalize (Places q u Hq Hu)]; lia.
Qed.

(* If any vertex meets the conditions for joining B, then some such vertex can join it. *)
Theorem some_vertex_joins : (exists v, may_join n edge z v) -> exists v new, may_join n edge z v /\
  joins v new.
Proof using N Z.
  intros [v V]. assert (exists c, (c < n)%nat /\ amid_padding n z c = true /\ is_last c)
    as (c & Hc & Amid & Last).
  { destruct (largest_term (filter (amid_padding n z) (labels n)) (fun u => INR (z u)))
      as (c & [Hc%in_labels Amid]%filter_In & Most).
    { intros E. apply (in_nil (a := v)). rewrite <- E, filter_In, in_labels. split; apply V. }
    exists c. do 2 (split; [easy|]). intros u Hu Later. apply not_false_is_true. intros Bu.
    apply amid_iff, proj1, forallb_false in Amid as (f & Hf%in_seq & Early%Nat.ltb_ge).
    enough (z u <= z c)%nat by lia. apply INR_le, Most. rewrite filter_In, in_labels, amid_iff.
    repeat split; auto. apply (behind_is_not_A f); [easy | lia]. }
  destruct (classic (may_join n edge z c)) as [C|No]; [destruct (passing c Last C); eauto|].
  destruct (heaviest_gap n edge z N) as (p & Hp%in_padding & Heaviest).
  apply (regrouped p Heaviest).
  destruct (lt_dec (z c) (z p)) as [Ahead|].
  - destruct (stranger c Hc Amid No) as (u & Hu & Bu & _). pose proof (count_member n B u Hu Bu).
    apply (reach_less _ _ (reach_from_B v _ V (fun u => behind_last c p u Last Hc Hp Ahead))). lra.
  - destruct (dropping_stranger (behind z p) c) as [Between Gain]; auto.
    + intros u Hu. unfold behind. rewrite Nat.ltb_lt, after_iff. eauto using behind_is_not_A.
    + pose proof (apart c p). apply Nat.ltb_lt. lia.
    + now apply amid_iff.
    + now apply (reach_less _ _ (reach_any v _ V Between)).
Qed.
End Graph.
