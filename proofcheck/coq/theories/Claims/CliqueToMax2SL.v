(* Theorem 3.1 and Lemma 3.4. No set of vertices weighs more than a largest clique. *)
From Coq Require Import Classical_Prop.
From Proofcheck Require Export Claims.Objective Claims.PaddedObjective.

Lemma no_clique_is_light n edge k U : ~ has_clique n edge (S k) ->
  weight_in n edge U <= choose2 (INR (Nat.min k n)).
Proof.
  intros No. assert (Light : forall K, clique n edge K -> weight_in n edge K
    <= choose2 (INR (Nat.min k n))).
  { intros K C. rewrite weight_in_clique, <- size_count by easy. apply choose2_le.
    pose proof (clique_below n edge K _ C No) as Below. rewrite S_INR in Below.
    apply Nat.min_glb; apply INR_le; rewrite size_count; [lra | apply count_range]. }
  destruct (heavier_clique n edge U) as [|(K & C%Light & ?)]; [auto | lra].
Qed.

(* A graph has a k-clique exactly if some ranking of its instance reaches the threshold. *)
Theorem clique_reduces_to_max2sl n edge k : (2 <= n)%nat -> (2 <= k)%nat ->
  has_clique n edge k <->
  exists z, ranking 0 (padded n) z /\ clique_value n k <= graph_objective n edge z.
Proof.
  intros N Hk. pose proof (two_le_INR n N) as N'. unfold clique_value. split.
  - intros (K & C & Size). destruct (gathered n _ K (in_order 0 _)) as (z & Z & Split & _).
    exists z. split; [easy|].
    rewrite objective_parts, (gathered_padding _ _ _ _ Split), weight_in_clique, Size by easy.
    pose proof (proj1 (vertex_part_range n edge z)). unfold choose2 in *.
    assert (0 < INR n ^ 3 /\ 0 < INR n ^ 4) by (split; apply pow_lt; lra). lra.
  - intros (z & Z & High). apply NNPP. intros No. destruct k as [|k]; [lia|].
    pose proof (fun U => no_clique_is_light n edge k U No) as Light.
    assert (Low : graph_objective n edge z
      <= (INR n + 2 * INR n ^ 4) * choose2 (INR (Nat.min k n))).
    { rewrite objective_parts, Rmult_plus_distr_r, <- sum_padding_const, <- sum_labels_const
        by easy.
      apply Rplus_le_compat; apply sum_le; auto. }
    pose proof (choose2_le _ _ (Nat.le_min_l k n)) as ByK.
    pose proof (choose2_le _ _ (Nat.le_min_r k n)) as ByN.
    assert (1 <= INR k) by (apply (le_INR 1); lia). rewrite S_INR in High.
    set (c := choose2 (INR (Nat.min k n))) in *. unfold choose2 in ByK, ByN.
    assert (0 < INR n ^ 3) by (apply pow_lt; lra). assert (INR n * c < INR n ^ 4) by nra.
    set (big := INR n ^ 4) in *. assert (0 < big) by (apply pow_lt; lra). nra.
Qed.

Lemma all_padding n test b : (2 <= n)%nat ->
  (forall p, In p (padding n) -> test p = b) -> forallb test (seq n (2 * n ^ 4)) = b.
Proof.
  intros N H. destruct b; [now apply forallb_forall|]. apply not_true_is_false.
  rewrite forallb_forall. intros G. assert (I : In n (padding n)).
  { apply in_seq. pose proof (Nat.pow_nonzero n 4). lia. }
  specialize (G n I). now rewrite H in G.
Qed.

(* Any ranking is matched by one with no vertex amid the padding and a clique after it. *)
Theorem clique_behind_padding n edge z : (2 <= n)%nat -> ranking 0 (padded n) z ->
  exists new, ranking 0 (padded n) new /\ graph_objective n edge z <= graph_objective n edge new /\
    (forall v, (v < n)%nat -> amid_padding n new v = false) /\ clique n edge (after_padding n new).
Proof.
  intros N Z. destruct (heaviest_gap n edge z N) as (p & Hp & Heaviest).
  assert (exists K new, clique n edge K /\ ranking 0 (padded n) new /\
    (forall p v, In p (padding n) -> (v < n)%nat -> behind new p v = K v /\ behind new v p
      = negb (K v)) /\
    graph_objective n edge z <= graph_objective n edge new) as (K & new & C & New & Split & Better).
  { destruct (heavier_clique n edge (behind z p)) as [C|(K & C & Gain)].
    - (* The vertices keep their order, and all the padding moves to the heaviest gap. *)
      destruct (gathered n z (behind z p) Z) as (new & New & Split & Order).
      exists (behind z p), new. do 3 (split; [easy|]).
      rewrite !objective_parts, (gathered_padding _ _ _ _ Split) by easy.
      apply Rplus_le_compat; [|easy]. termwise u Hu. apply Req_le, weight_in_ext. intros v Hv.
      rewrite Order by easy. unfold behind. now compare_nats.
    - (* A gain of 1 for each label of padding outweighs any change of order. *)
      destruct (gathered n z K Z) as (new & New & Split & _). exists K, new. do 3 (split; [easy|]).
      rewrite !objective_parts, (gathered_padding _ _ _ _ Split) by easy. apply two_le_INR in N.
      pose proof (vertex_part_range n edge z). pose proof (vertex_part_range n edge new).
      assert (0 < INR n ^ 2 /\ 0 < INR n ^ 4) by (split; apply pow_lt; lra). unfold choose2 in *.
      apply (Rmult_le_compat_l (INR n ^ 4)) in Gain; lra. }
  assert (After : forall v, (v < n)%nat -> after_padding n new v = K v).
  { intros v Hv. apply all_padding; [easy|]. intros. now apply Split. }
  exists new. do 2 (split; [easy|]). split.
  - intros v Hv. unfold amid_padding, before_padding. rewrite After, (all_padding _ _ (negb (K v)));
      auto.
    + now destruct (K v).
    + intros. now apply Split.
  - intros u v H. rewrite !After by lia. now apply C.
Qed.

(* Theorem 3.1, with the expected search length itself in place of the objective. *)
Theorem clique_reduces_to_search_length n edge k : (2 <= n)%nat -> (2 <= k)%nat ->
  has_clique n edge k <->
  exists z, ranking 0 (padded n) z /\ clique_value n k <=
    expect (padded n) (on_pairs (padded n) (graph_weight n edge)) (search_length (padded n) z).
Proof.
  intros N K. setoid_rewrite objective_is_search_length. now apply clique_reduces_to_max2sl.
Qed.
