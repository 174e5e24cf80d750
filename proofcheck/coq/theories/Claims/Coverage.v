(* Coverage: by search length, by the suffixes of a ranking, and under independence. *)
From Proofcheck Require Export Basics.Rankings.

Definition reversed n (z : nat -> nat) i : nat := n - 1 - z i.

Lemma reversed_ranking n z : ranking 0 n z -> ranking 0 n (reversed n z).
Proof.
  intros [Range Distinct]. unfold reversed. split; [lia|]. intros i j Hi Hj.
  generalize (Range i Hi), (Range j Hj), (Distinct i j Hi Hj). lia.
Qed.

Lemma max_and_min last (a b : nat -> nat) i rest :
  (forall j, In j (i :: rest) -> a j + b j = last)%nat ->
  (list_max (map a (i :: rest)) + fold_right Nat.min (b i) (map b rest) = last)%nat.
Proof.
  induction rest as [|j rest IH]; simpl in *; intros H.
  - specialize (H i). lia.
  - specialize (IH ltac:(intros; apply H; tauto)). specialize (H j). lia.
Qed.

Lemma mirrored_risks n P a b : distribution n P -> P (repeat false n) = 0 ->
  (forall i, i < n -> a i + b i + 1 = n)%nat ->
  expect n P (coverage n a) = INR n - 1 - expect n P (search_length n b).
Proof.
  intros D Empty Mirror. rewrite <- (expect_const D (INR n - 1)), <- expect_sub.
  termwise y Hy. apply in_labellings in Hy. unfold coverage, search_length, relevant_ranks.
  pose proof (fun i => filter_In (bit y) i (labels n)) as Listed.
  destruct (filter (bit y) (labels n)) as [|i rest].
  - replace y with (repeat false n); [rewrite Empty; ring|].
    apply (same_bits n); auto using repeat_length. intros i Hi%in_labels.
    unfold bit at 1. rewrite nth_repeat. destruct (bit y i) eqn:E; [|easy].
    now destruct (proj2 (Listed i)).
  - assert (Each : forall j, In j (i :: rest) -> (a j + b j + 1 = n)%nat).
    { intros j [Hj%in_labels _]%Listed. auto. }
    assert (E : (list_max (map a (i :: rest)) + fold_right Nat.min (b i) (map b rest) + 1 = n)%nat).
    { rewrite (max_and_min (n - 1)); [specialize (Each i (in_eq _ _)) | intros j Hj%Each]; lia. }
    apply (f_equal INR) in E. rewrite !plus_INR in E. cbn [map INR] in *. f_equal. lra.
Qed.

(* If some label is always relevant, coverage mirrors the reversed ranking's search length. *)
Theorem coverage_by_search_length n P z :
  distribution n P -> P (repeat false n) = 0 -> ranking 0 n z ->
  expect n P (coverage n z) = INR n - 1 - expect n P (search_length n (fun i => n - 1 - z i)%nat).
Proof. intros D Empty [Range _]. apply mirrored_risks; auto. intros i Hi%Range. lia. Qed.

(* If some label is always relevant, the least coverage is n - 1 less the most search length. *)
Theorem least_coverage n P v : distribution n P -> P (repeat false n) = 0 ->
  is_least (ranking 0 n) (fun z => expect n P (coverage n z)) (INR n - 1 - v) <->
  is_largest (ranking 0 n) (fun z => expect n P (search_length n z)) v.
Proof.
  intros D Empty. pose proof (fun z => coverage_by_search_length n P z D Empty) as Forth.
  assert (Back : forall z, ranking 0 n z ->
    expect n P (coverage n (reversed n z)) = INR n - 1 - expect n P (search_length n z)).
  { intros z [Range _]. apply mirrored_risks; auto. intros i Hi%Range. unfold reversed. lia. }
  split; intros [(z & Z & E) Best]; (split; [exists (reversed n z)|intros r Hr]).
  - split; [now apply reversed_ranking|]. specialize (Forth z Z). unfold reversed. lra.
  - generalize (Best _ (reversed_ranking n r Hr)), (Back r Hr). lra.
  - split; [now apply reversed_ranking|]. specialize (Back z Z). lra.
  - generalize (Best _ (reversed_ranking n r Hr)), (Forth r Hr). unfold reversed. lra.
Qed.

(* If all outputs have the same total loss, minimising under P is maximising under 1 - P. *)
Theorem least_risk_as_largest (output : Type) (allowed : output -> Prop) n P L c v :
  (forall z, allowed z -> sum (labellings n) (L z) = c) ->
  is_least allowed (fun z => expect n P (L z)) (c - v) <->
  is_largest allowed (fun z => sum (labellings n) (fun y => L z y * (1 - P y))) v.
Proof.
  intros Total.
  assert (E : forall z, allowed z -> sum (labellings n) (fun y => L z y * (1 - P y))
    = c - expect n P (L z)).
  { intros z Hz. rewrite <- (Total z Hz). unfold expect. rewrite <- sum_sub. termwise y Hy. ring. }
  split; intros [(z & Hz & Value) Best];
    (split; [exists z; split; [easy|]; specialize (E z Hz) | intros r Hr;
      generalize (Best r Hr), (E r Hr)]);
    lra.
Qed.

Lemma coverage_on_labelling n z y : ranking 1 n z -> coverage n z y = INR n -
  sum (seq 1 n) (fun k =>
    ind (forallb (fun i => negb (last_labels n z k i && bit y i)) (labels n))).
Proof.
  intros [Range _]. unfold coverage. set (c := list_max _).
  assert (Bound : forall t, (c <= t <-> forall i, i < n -> bit y i = true -> z i <= t)%nat).
  { intros t. unfold c. rewrite list_max_le, Forall_forall. setoid_rewrite in_relevant_ranks.
    split; [eauto | intros H r (i & Hi & Hb & <-); auto]. }
  assert (c <= n)%nat by (apply Bound; intros i Hi%Range; lia).
  rewrite sum_from, (sum_ext _ _ (fun k => ind (k <? n - c))).
  - fold (count n (fun k => k <? n - c)). rewrite count_below, Nat.min_l, minus_INR by lia. ring.
  - intros k Hk%in_labels. f_equal. apply eq_true_iff_eq. rewrite forallb_labels, Nat.ltb_lt.
    transitivity (c <= n - 1 - k)%nat; [rewrite Bound | lia]. unfold last_labels.
    split; intros G i Hi; generalize (G i Hi); destruct (bit y i); compare_nats; simpl; lia.
Qed.

(* Each suffix of the ranking saves the chance that none of its labels is relevant. *)
Theorem coverage_by_suffixes n P z : distribution n P -> ranking 1 n z ->
  expect n P (coverage n z) = INR n - sum (seq 1 n) (fun k =>
    none_relevant n P (last_labels n z k)).
Proof.
  intros D Z. rewrite (expect_ext _ _ _ _ (fun y _ => coverage_on_labelling n z y Z)).
  now rewrite expect_sub, (expect_const D), expect_sum.
Qed.

(** Independent labels *)

Lemma independent_none n P A :
  independent n P -> none_relevant n P A = product_over n A (fun i => 1 - marginal n P i).
Proof.
  intros I. pose (f i b := chance_of (marginal n P i) b * ind (negb (A i && b))).
  transitivity (product (labels n) (fun i => f i false + f i true)).
  - rewrite <- sum_of_products. termwise y Hy. apply in_labellings in Hy.
    now rewrite (I y Hy), <- product_ind, <- product_mul.
  - termwise i Hi. unfold f. destruct (A i); simpl; ring.
Qed.

(* Of two sets of one size, that of the largest factors has the larger product. *)
Lemma largest_factors n A B q c : 0 < c -> count n A = count n B ->
  (forall i, (i < n)%nat -> 0 <= q i /\ if B i then c <= q i else q i <= c) ->
  product_over n A q <= product_over n B q.
Proof.
  intros Pos Same Pivot. rewrite <- !size_count in Same. apply INR_eq in Same.
  apply (Rmult_le_reg_r (c ^ size n B)); [now apply pow_lt|]. rewrite <- Same at 2.
  rewrite <- !product_over_const. unfold product_over. rewrite <- !product_mul. termwise i Hi.
  specialize (Pivot i Hi). destruct (A i), (B i); nra.
Qed.

(* On independent labels, sorting by the marginals minimises the expected coverage. *)
Theorem independent_coverage n P z other : distribution n P -> independent n P ->
  ranking 1 n z -> sorts n (marginal n P) z -> ranking 1 n other ->
  expect n P (coverage n z) <= expect n P (coverage n other).
Proof.
  intros D I Z Sorted O. rewrite !coverage_by_suffixes by easy.
  apply Rplus_le_compat_l, Ropp_le_contravar, sum_le. intros k Hk%in_seq.
  rewrite !independent_none by easy. pose proof (marginal_range D) as Range.
  destruct (label_of_rank Z (n + 1 - k)) as (first & Hf & Rank); [lia|].
  assert (Order : forall i, (i < n)%nat ->
    ((z i <= z first)%nat -> marginal n P first <= marginal n P i) /\
    ((z first <= z i)%nat -> marginal n P i <= marginal n P first)).
  { intros i Hi. destruct (Nat.eq_dec i first) as [->|]; [lra|].
    pose proof (proj2 Z i first Hi Hf). split; intros; apply Sorted; lia. }
  destruct (Rlt_dec (marginal n P first) 1) as [Open|Sure].
  - apply (largest_factors _ _ _ _ (1 - marginal n P first)); [lra|..].
    + rewrite !count_last_labels by (easy || lia). easy.
    + intros i Hi. destruct (Order i Hi) as [Before After], (Range i). unfold last_labels.
      compare_nats; [specialize (After ltac:(lia)) | specialize (Before ltac:(lia))]; lra.
  - (* The other suffix is too large to avoid the labels that are always relevant. *)
    destruct (forallb (fun i =>
      implb (last_labels n other k i) (last_labels n z (k - 1) i)) (labels n)) eqn:E.
    + assert (L : count n (last_labels n other k) <= count n (last_labels n z (k - 1))).
      { apply count_le. intros i Hi Hi'. rewrite forallb_labels in E. generalize (E i Hi).
        now rewrite Hi'. }
      rewrite !count_last_labels in L by (easy || lia). apply INR_le in L. lia.
    + apply forallb_false in E as (i & Hi & E). unfold product_over.
      rewrite (product_zero _ _ i Hi).
      * termwise j Hj. destruct (Range j), (last_labels n z k j); lra.
      * apply in_labels in Hi. destruct (last_labels n other k i); [|easy]. apply Nat.ltb_ge in E.
        pose proof (proj1 (Order i Hi) ltac:(lia)). destruct (Range i). lra.
Qed.
