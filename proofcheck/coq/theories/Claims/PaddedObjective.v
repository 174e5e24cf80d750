(* The instance of Theorem 3.1. Its objective adds up, for each label, the weight among the
   vertices that are ranked behind it. *)
From Proofcheck Require Export Basics.Cliques Basics.Rankings.

Section Graph.
Context (n : nat) (edge : graph).

Definition weight_below m U := sum_pairs m (within U (fun u v => if edge u v then 1 else - INR n)).
Definition weight_in U := weight_below n U.
Definition behind (z : nat -> nat) p v := z p <? z v.
Definition padding := seq n (2 * n ^ 4).
Definition vertex_part z := sum (labels n) (fun p => weight_in (behind z p)).
Definition padding_part z := sum padding (fun p => weight_in (behind z p)).

Lemma in_padding p : In p padding <-> (n <= p < padded n)%nat.
Proof. apply in_seq. Qed.

Lemma sum_padding_const c : sum padding (fun _ => c) = 2 * INR n ^ 4 * c.
Proof. unfold padding. rewrite sum_const, seq_length, mult_INR, pow_INR. simpl. ring. Qed.

Lemma weight_in_ext U V : (forall v, (v < n)%nat -> U v = V v) -> weight_in U = weight_in V.
Proof. intros H. apply pairs_ext. intros u v Huv. unfold within. now rewrite !H by lia. Qed.

(* The objective splits into a part for the vertices and a part for the padding. *)
Lemma objective_parts z :
  ranking 0 (padded n) z -> graph_objective n edge z = vertex_part z + padding_part z.
Proof.
  intros Z. unfold vertex_part, padding_part, padding, labels. rewrite <- sum_app, <- seq_app.
  fold (padded n) (labels (padded n)). unfold weight_in, weight_below. rewrite pairs_swap.
  transitivity (objective n (graph_weight n edge) z).
  - unfold graph_objective, objective, sum_pairs, padded, labels. rewrite seq_app, sum_app.
    rewrite (sum_zero (seq (0 + n) _)); [ring|]. intros v Hv%in_seq. termwise u Hu.
    unfold graph_weight. compare_nats; simpl; ring.
  - apply pairs_ext. intros u v H. unfold within, graph_weight, behind. rewrite sum_scale_r.
    rewrite (sum_ext _ _ (fun p => ind (z p <? Nat.min (z u) (z v))))
      by (intros; compare_nats; simpl; ring).
    pose proof (proj1 Z u ltac:(unfold padded; lia)).
    fold (count (padded n) (fun p => z p <? Nat.min (z u) (z v))). rewrite (count_ahead Z) by lia.
    compare_nats. simpl. ring.
Qed.

Lemma weight_in_range U : - INR n * choose2 (INR n) <= weight_in U <= 1 * choose2 (INR n).
Proof.
  rewrite <- !pairs_const. pose proof (pos_INR n).
  split; apply pairs_le; intros u v _; unfold within; destruct (U u), (U v), (edge u v); simpl; lra.
Qed.

Lemma vertex_part_range z :
  INR n * (- INR n * choose2 (INR n)) <= vertex_part z <= INR n * (1 * choose2 (INR n)).
Proof. rewrite <- !sum_labels_const. split; termwise p Hp; apply weight_in_range. Qed.

Lemma weight_in_clique K : clique n edge K -> weight_in K = choose2 (count n K).
Proof.
  intros C. rewrite <- (Rmult_1_l (choose2 _)), <- pairs_within. apply pairs_ext. intros u v H.
  specialize (C u v H). unfold within. destruct (K u), (K v); rewrite ?C by easy; simpl; ring.
Qed.

Definition joined u v := edge (Nat.min u v) (Nat.max u v).
Definition pull U v := sum (labels n) (fun u => ind (without U v u) * if joined u v then 1
  else - INR n).

Lemma weight_without U v : (v < n)%nat -> U v = true -> weight_in U
  = weight_in (without U v) + pull U v.
Proof.
  intros Hv Uv. pose (f a u :=
    ind (a =? v) * (ind (without U v u) * if joined u v then 1 else - INR n)).
  replace (pull U v) with (sum_square n f).
  - rewrite square_by_pairs, (sum_zero _ (fun i => f i i)), Rplus_0_r.
    + unfold weight_in, weight_below. rewrite <- pairs_add. apply pairs_ext. intros a b H.
      unfold f, within, without, joined.
      rewrite (Nat.min_comm b), (Nat.max_comm b).
      compare_nats; subst; rewrite ?Uv, ?andb_true_r, ?andb_false_r, ?Nat.min_l, ?Nat.max_r by lia;
        simpl; ring.
    + intros a _. unfold f, without. destruct (a =? v), (U a); simpl; ring.
  - unfold sum_square, f. rewrite sum_swap. termwise u Hu. now rewrite (sum_at n (fun _ => _)).
Qed.

(* One non-edge outweighs all the edges at a vertex. *)
Lemma removal_gains U u v : (u < n)%nat -> (v < n)%nat -> u <> v -> U u = true -> U v = true ->
  joined u v = false -> weight_in U + 1 <= weight_in (without U v).
Proof.
  intros Hu Hv Other Uu Uv Gap. rewrite (weight_without U v Hv Uv). pose proof (pos_INR n).
  assert (G := sum_gap (labels n) (fun u => ind (without U v u) * if joined u v then 1
    else - INR n) (fun _ => 1) u).
  fold (pull U v) in G. rewrite sum_labels_const, in_labels in G. cbv beta in G.
  replace (without U v u) with true in G by (unfold without; rewrite Uu; now compare_nats).
  rewrite Gap in G. lapply G; [intros G'; specialize (G' Hu); simpl in G'; lra|].
  intros x _. destruct (without U v x), (joined x v); simpl; lra.
Qed.

(* An induction that removes one member of a set at a time. *)
Lemma by_removal (Q : (nat -> bool) -> Prop) :
  (forall U, (forall v, (v < n)%nat -> U v = true -> Q (without U v)) -> Q U) -> forall U, Q U.
Proof.
  intros Step U. induction U as [U IH] using (induction_ltof1 _ (size n)). apply Step.
  intros v Hv Uv. apply IH, INR_lt. rewrite !size_count.
  enough (count n (without U v) + 1 <= count n U) by lra. apply (count_lt _ _ _ v); auto;
    unfold without.
  - now intros i _ [H _]%andb_prop.
  - now rewrite Nat.eqb_refl, andb_false_r.
Qed.

(* A set of vertices is a clique, or else some clique is heavier by at least 1. *)
Lemma heavier_clique U : clique n edge U \/ exists K, clique n edge K /\ weight_in U + 1
  <= weight_in K.
Proof.
  induction U as [U IH] using by_removal.
  destruct (clique_or_gap n edge U) as [|(u & v & H & Hu & Hv & Gap)]; [now left | right].
  assert (weight_in U + 1 <= weight_in (without U v)).
  { apply (removal_gains U u v); auto; try lia. unfold joined. now rewrite Nat.min_l, Nat.max_r
      by lia. }
  destruct (IH v (proj2 H) Hv) as [|(K & ? & ?)]; [eauto | exists K; split; [easy | lra]].
Qed.

(* The padding's part is bounded through the heaviest set behind one padding label. *)
Lemma heaviest_gap z : (2 <= n)%nat ->
  exists p, In p padding /\ padding_part z <= 2 * INR n ^ 4 * weight_in (behind z p).
Proof.
  intros N. destruct (largest_term padding (fun p => weight_in (behind z p))) as (p & Hp & Most).
  - intros E. apply (in_nil (a := n)). rewrite <- E. apply in_seq. pose proof (Nat.pow_nonzero n 4).
    lia.
  - exists p. split; [easy|]. rewrite <- sum_padding_const. now apply sum_le.
Qed.

(* The set K goes behind all the padding and the rest before it, each in the order of z. *)
Lemma gathered z (K : nat -> bool) : ranking 0 (padded n) z -> exists new,
  ranking 0 (padded n) new /\
  (forall p v, In p padding -> (v < n)%nat -> behind new p v = K v /\ behind new v p
    = negb (K v)) /\
  (forall u v, (u < n)%nat -> (v < n)%nat -> behind new u v = if eqb (K u) (K v) then behind z u v
    else K v).
Proof.
  intros Z. destruct (ranking_by 0 _ (fun v => if v <? n then if K v then 2 else 0 else 1)%nat z Z)
    as (new & New & Order).
  exists new. split; [easy|]. unfold behind, padded in *. split.
  - intros p v Hp%in_seq Hv.
    generalize (Order p v ltac:(lia) ltac:(lia)), (Order v p ltac:(lia) ltac:(lia)).
    destruct (K v); compare_nats; simpl; lia.
  - intros u v Hu Hv. generalize (Order u v ltac:(lia) ltac:(lia)).
    destruct (K u), (K v); simpl eqb; cbv iota; compare_nats.
Qed.

(* If exactly K lies behind all the padding, the padding's part is 2 n^4 times its weight. *)
Lemma gathered_padding new K :
  (forall p v, In p padding -> (v < n)%nat -> behind new p v = K v /\ behind new v p
    = negb (K v)) ->
  padding_part new = 2 * INR n ^ 4 * weight_in K.
Proof.
  intros H. rewrite <- sum_padding_const. termwise p Hp. apply weight_in_ext. intros. now apply H.
Qed.
End Graph.
