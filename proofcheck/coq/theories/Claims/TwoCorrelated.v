(* The two-correlated distribution: Equations 3.8, 3.9 and 3.10. *)
From Proofcheck Require Export Basics.Expectations.

Definition either_of (i j l : nat) : bool := (l =? i) || (l =? j).

(* Two factors of a product are replaced. *)
Lemma product_replacing n f g i j : (i < j < n)%nat -> f i <> 0 -> f j <> 0 ->
  product (labels n) (fun l => if either_of i j l then g l else f l)
  = product (labels n) f * (g i / f i) * (g j / f j).
Proof.
  intros H Fi Fj.
  rewrite <- (product_at n (fun l => g l / f l) i), <- (product_at n (fun l => g l / f l) j) by lia.
  rewrite <- !product_mul. termwise l Hl. unfold either_of. compare_nats; subst; simpl; now field.
Qed.

Section TwoCorrelated.
Context (n : nat) (p : nat -> R) (delta : nat -> nat -> R).
Hypothesis Open : forall i, (i < n)%nat -> 0 < p i < 1.
Let P := two_correlated n p delta.

(* Every term of a mass is a product over the labels, so a product's mean is a sum of products. *)
Lemma mean_of_product (f : nat -> bool -> R) :
  let mean l := (1 - p l) * f l false + p l * f l true in
  expect n P (fun y => product (labels n) (fun l => f l (bit y l))) =
  product (labels n) mean + sum_pairs n (fun i j => delta i j *
    product (labels n) (fun l => if either_of i j l then f l true - f l false else mean l)).
Proof using Open.
  intros mean. pose (plain l b := chance_of (p l) b * f l b).
  pose (paired i j l b := (if either_of i j l then sign_of b else chance_of (p l) b) * f l b).
  transitivity (sum (labellings n) (fun y => product (labels n) (fun l => plain l (bit y l))
    + sum_pairs n (fun i j => delta i j * product (labels n) (fun l => paired i j l (bit y l))))).
  - termwise y Hy. unfold P, two_correlated, plain. rewrite product_mul.
    set (M := product _ (fun i => chance_of _ _)). set (F := product _ (fun l => f l _)).
    match goal with |- M * (1 + ?s) * F = _ => transitivity (M * F + M * F * s); [ring|] end.
    f_equal. rewrite <- pairs_scale. apply pairs_ext. intros i j H. unfold paired.
    assert (Nonzero : forall l, (l < n)%nat -> chance_of (p l) (bit y l) <> 0).
    { intros l Hl%Open. destruct (bit y l); simpl; lra. }
    rewrite product_mul, product_replacing by (auto; apply Nonzero; lia). fold M F.
    field. split; apply Nonzero; lia.
  - rewrite sum_add, pairs_swap, sum_of_products. f_equal. apply pairs_ext. intros i j H.
    rewrite sum_scale, sum_of_products. f_equal. termwise l Hl. unfold paired, mean.
    destruct (either_of i j l); simpl; ring.
Qed.

Lemma none_relevant_eq A : none_relevant n P A = product_over n A (fun i => 1 - p i) *
  (1 + sum_pairs n (within A (fun i j => delta i j / ((1 - p i) * (1 - p j))))).
Proof using Open.
  unfold none_relevant. etransitivity; [apply expect_ext; intros; symmetry; apply product_ind|].
  etransitivity; [apply (mean_of_product (fun l b => ind (negb (A l && b))))|]. cbv beta zeta.
  assert (E : product (labels n) (fun l =>
    (1 - p l) * ind (negb (A l && false)) + p l * ind (negb (A l && true)))
    = product_over n A (fun i => 1 - p i)) by (termwise l Hl; destruct (A l); simpl; ring).
  rewrite E, Rmult_plus_distr_l, Rmult_1_r, <- pairs_scale. f_equal. apply pairs_ext. intros i j H.
  pose proof (Open i ltac:(lia)). pose proof (Open j ltac:(lia)). unfold within.
  rewrite product_replacing, E; [|easy|..]; destruct (A i), (A j); simpl; try field; lra.
Qed.

Lemma total_mass : sum (labellings n) P = 1.
Proof using Open.
  transitivity (none_relevant n P (fun _ => false)).
  - termwise y Hy. rewrite (proj2 (forallb_labels _ _)) by easy. simpl. ring.
  - rewrite none_relevant_eq, (pairs_ext _ _ (fun _ _ => 0)), pairs_const
      by (intros; unfold within; simpl; ring).
    unfold product_over. rewrite product_one by easy. ring.
Qed.

Lemma marginal_eq k : (k < n)%nat -> marginal n P k = p k.
Proof using Open.
  intros Hk. transitivity (sum (labellings n) P - none_relevant n P (fun i => i =? k)).
  - unfold none_relevant, expect. rewrite <- sum_sub. termwise y Hy. rewrite <- product_ind.
    rewrite (product_ext _ _ (fun i => if i =? k then 1 - ind (bit y i) else 1)), product_at;
      [ring | easy | intros i _; destruct (i =? k), (bit y i); simpl; ring].
  - rewrite total_mass, none_relevant_eq, (pairs_ext _ _ (fun _ _ => 0)), pairs_const.
    + unfold product_over. rewrite product_at by easy. ring.
    + intros. unfold within. compare_nats; simpl; ring.
Qed.

(* A pair adds its covariance to the moment of exactly that pair. *)
Lemma central_moment_eq A : central_moment n P A =
  ind (forallb (fun l => negb (A l)) (labels n)) +
  sum_pairs n (fun i j =>
    delta i j * ind (forallb (fun l => eqb (A l) (either_of i j l)) (labels n))).
Proof using Open.
  unfold central_moment, product_over.
  rewrite (mean_of_product (fun l b => if A l then ind b - marginal n P l else 1)). cbv zeta.
  f_equal; [|apply pairs_ext; intros i j H; f_equal]; rewrite <- product_ind; termwise l Hl;
    rewrite marginal_eq by easy; [|destruct (either_of i j l)]; destruct (A l); simpl; ring.
Qed.

Lemma covariance_eq u v : (u < v < n)%nat -> central_moment n P (either_of u v) = delta u v.
Proof using Open.
  intros H. rewrite central_moment_eq, <- product_ind.
  assert (Other : forall i j, (i < j < n)%nat -> (i <> u \/ j <> v) ->
    forallb (fun l => eqb (either_of u v l) (either_of i j l)) (labels n) = false).
  { intros i j Hij N. apply not_true_is_false. rewrite forallb_labels. intros G.
    generalize (G i ltac:(lia)), (G j ltac:(lia)). unfold either_of. compare_nats; easy. }
  rewrite (product_zero _ _ u); [|apply in_labels; lia | unfold either_of;
    now rewrite Nat.eqb_refl].
  unfold sum_pairs. rewrite (sum_one_label _ _ v), (sum_one_label _ _ u); try lia.
  - rewrite (proj2 (forallb_labels _ _)) by auto using eqb_reflx. simpl. ring.
  - intros. rewrite Other by lia. simpl. ring.
  - intros j Hj N. termwise i Hi. rewrite Other by lia. simpl. ring.
Qed.

Lemma higher_moment_eq A : 3 <= count n A -> central_moment n P A = 0.
Proof using Open.
  intros Large. rewrite central_moment_eq, (pairs_ext _ _ (fun _ _ => 0)), pairs_const.
  - destruct forallb eqn:E; [|simpl; ring]. rewrite forallb_labels in E.
    rewrite count_none in Large; [lra|]. intros i Hi. now apply negb_true_iff, E.
  - intros i j H. destruct forallb eqn:E; [|simpl; ring]. rewrite forallb_labels in E.
    enough (count n A = 1 + 1) by lra.
    rewrite <- (sum_at n (fun _ => 1) i) at 1 by lia. rewrite <- (sum_at n (fun _ => 1) j) at 1
      by lia.
    rewrite <- sum_add. termwise l Hl. rewrite (eqb_prop _ _ (E l Hl)). unfold either_of.
    compare_nats; simpl; ring.
Qed.

(* The masses sum to 1, have the given marginals and covariances, and no higher moments. *)
Theorem two_correlated_moments :
  sum (labellings n) P = 1 /\ (forall i, (i < n)%nat -> marginal n P i = p i) /\
  (forall i j, (i < j < n)%nat -> central_moment n P (fun l => (l =? i) || (l =? j)) = delta i j) /\
  (forall A, 3 <= count n A -> central_moment n P A = 0).
Proof using Open.
  exact (conj total_mass (conj marginal_eq (conj covariance_eq higher_moment_eq))).
Qed.
End TwoCorrelated.

(* With equal marginals, this is the chance that none of k given labels is relevant. *)
Theorem none_relevant_alike n q delta A k : 0 < q < 1 -> count n A = INR k ->
  none_relevant n (two_correlated n (fun _ => 1 - q) delta) A
  = q ^ k + q ^ k / q ^ 2 * sum_pairs n (within A delta).
Proof.
  intros Q Size. rewrite none_relevant_eq by (intros; lra). replace (1 - (1 - q)) with q by ring.
  rewrite <- size_count in Size. apply INR_eq in Size. rewrite product_over_const, Size.
  rewrite (pairs_ext _ _ (fun i j => / q ^ 2 * within A delta i j)), pairs_scale;
    intros; unfold within; field; lra.
Qed.
