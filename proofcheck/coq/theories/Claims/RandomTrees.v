(* The trees of Algorithm 3: Theorem C.1, Equations 5.6 and 5.9, and Equation 5.10 repaired. *)
From Proofcheck Require Export Basics.Expectations.

(* The hypothesis on the draws can be met: draw 1, 0 or m. *)
Example three_points : has_moments (fun m t f => m * t * f 1 + (1 - m) * t * f 0 + (1 - t) * f m).
Proof. intros m t f a b c M T H. rewrite !H by lra. ring. Qed.

Lemma update_same {A} (f : nat -> A) k a : update f k a k = a.
Proof. unfold update. now rewrite Nat.eqb_refl. Qed.

Lemma update_below {A} (f : nat -> A) k a i : (i < k)%nat -> update f k a i = f i.
Proof. intros. unfold update. now compare_nats. Qed.

Definition gamma_squared s := 2 * mu_hat s * (1 - mu_hat s) * (1 - theta_hat s) * mu_bar s.
Definition phi_squared s := mu_hat s * (1 - mu_hat s) * (1 - theta_hat s) * (1 - mu_bar s).

(* Each of the three statistics is of this form in the nodes of one level. *)
Definition form k c d (a b B : nat -> R) :=
  c + d * sum_pairs k (fun i j => (B i - B j) ^ 2) + sum (labels k) (fun j =>
    a j * B j + b j * B j ^ 2).

Section Draws.
Context (E : random) (s : setting) (Moments : has_moments E) (Range : in_range s).

Lemma mean_over_nodes m t d k : 0 <= m <= 1 -> 0 <= t <= 1 -> forall f c a b,
  (forall B, f B = form k c d a b B) -> over_nodes E m t k f =
  c + d * choose2 (INR k) * (2 * m * (1 - m) * t)
  + sum (labels k) a * m + sum (labels k) b * (m ^ 2 + m * (1 - m) * t).
Proof using Moments.
  intros M T. induction k; intros f c a b F; cbn [over_nodes].
  - rewrite F. unfold form, choose2. cbn. lra.
  - pose (square := m ^ 2 + m * (1 - m) * t).
    rewrite (IHk _ (c + a k * m + (b k + d * INR k) * square) (fun j => a j - 2 * d * m) (fun j =>
      b j + d)).
    { rewrite !sum_last, sum_sub, sum_add, !sum_labels_const, S_INR. unfold choose2, square.
      field. }
    intros B. pose (s1 := sum (labels k) B). pose (s2 := sum (labels k) (fun j => B j ^ 2)).
    rewrite (Moments m t _ (form k c d a b B + d * s2) (a k - 2 * d * s1) (b k + d * INR k) M T).
    + unfold form. rewrite (sum_ext _ (fun j => (a j - _) * _ + _)
        (fun j => a j * B j + b j * B j ^ 2 + (d * B j ^ 2 - 2 * d * m * B j))) by (intros; ring).
      rewrite (sum_add _ (fun j => a j * B j + _)), sum_sub, !sum_scale. fold s1 s2 square. ring.
    + intros x _. rewrite F. unfold form. rewrite pairs_last, sum_last, update_same.
      rewrite (pairs_ext k _ (fun i j => (B i - B j) ^ 2)) by (intros; now rewrite !update_below
        by lia).
      rewrite (sum_ext _ (fun i => (_ - x) ^ 2) (fun i => B i ^ 2 - 2 * x * B i + x ^ 2))
        by (intros i Hi%in_labels; rewrite update_below by easy; ring).
      rewrite (sum_ext _ (fun j => a j * _ + _) (fun j => a j * B j + b j * B j ^ 2))
        by (intros i Hi%in_labels; now rewrite update_below).
      rewrite (sum_add _ (fun i => _ - _)), sum_sub, sum_scale, sum_labels_const. fold s1 s2. ring.
Qed.

Lemma mean_over_level k f c d a b : (forall B, f B = form k c d a b B) ->
  over_level E s k f = c + d * choose2 (INR k) * gamma_squared s
    + sum (labels k) a * mu_hat s + sum (labels k) b * (mu_hat s - phi_squared s).
Proof using Moments Range.
  intros F. destruct Range as (A & B & C & D). unfold over_level.
  set (sa := sum (labels k) a). set (sb := sum (labels k) b).
  pose (g := 2 * d * choose2 (INR k) + sb).
  rewrite (Moments _ _ _ c (sa + g * mu_bar s) (sb - g * mu_bar s) A B).
  { unfold g, gamma_squared, phi_squared. ring. }
  intros m M. rewrite (Moments _ _ _ (c + sa * m + sb * m ^ 2) (g * m * (1 - m)) 0 C D); [ring|].
  intros t T. rewrite (mean_over_nodes m t d k M T f c a b F). fold sa sb. unfold g. ring.
Qed.

Lemma over_trees_ext n f g : (forall T, f T = g T) -> over_trees E s n f = over_trees E s n g.
Proof. intros H. f_equal. now apply functional_extensionality. Qed.

Lemma level_const k f c : (forall B, f B = c) -> over_level E s k f = c.
Proof using Moments Range.
  intros F. rewrite (mean_over_level k f c 0 (fun _ => 0) (fun _ => 0)), sum_labels_const; [ring|].
  intros B. unfold form. rewrite F, sum_zero; intros; ring.
Qed.

Lemma trees_const n c : over_trees E s n (fun _ => c) = c.
Proof using Moments Range.
  induction n; [easy|]. cbn [over_trees]. now rewrite (level_const _ _ c).
Qed.

Lemma width_positive i : 1 <= INR (2 ^ i).
Proof. apply (le_INR 1). pose proof (Nat.pow_nonzero 2 i). lia. Qed.

(* The mean difficulty of a random tree is phi_squared to the power n. *)
Theorem expected_difficulty n : over_trees E s n (difficulty n) = phi_squared s ^ n.
Proof using Moments Range.
  enough (G : forall c, over_trees E s n (fun T => c * difficulty n T) = c * phi_squared s ^ n).
  { rewrite <- (Rmult_1_l (_ ^ _)), <- G. apply over_trees_ext. intros. ring. }
  induction n; intros c; [easy|]. cbn [over_trees pow]. rewrite <- Rmult_assoc, <- IHn.
  apply over_trees_ext. intros T. pose proof (width_positive n).
  pose (w := c * difficulty n T / INR (2 ^ n)).
  rewrite (mean_over_level _ _ 0 0 (fun _ => w) (fun _ => - w)), !sum_labels_const;
    [unfold w; field; lra|].
  intros B. unfold difficulty, form. rewrite product_last, update_same.
  rewrite (product_ext _ _ (fun i =>
    sum (labels (2 ^ i)) (fun j => T i j * (1 - T i j)) / INR (2 ^ i)))
    by (intros i Hi%in_labels; now rewrite update_below).
  rewrite (sum_ext _ (fun j => w * _ + _) (fun j => w * (B j * (1 - B j)))), sum_scale
    by (intros; ring).
  unfold w, difficulty. field. lra.
Qed.

(* The mean dependence of a random tree is gamma_squared. *)
Theorem expected_dependence n : (2 <= n)%nat -> over_trees E s n (dependence n) = gamma_squared s.
Proof using Moments Range.
  pose (level (T : tree) i :=
    sum_pairs (2 ^ i) (fun j k => (T i j - T i k) ^ 2) / choose2 (INR (2 ^ i))).
  assert (G : forall m c d, over_trees E s (S m) (fun T => c + d * sum (seq 1 m) (level T))
    = c + d * INR m * gamma_squared s).
  { induction m; intros c d; [cbn [seq sum fold_right]; rewrite trees_const; simpl; ring|].
    transitivity (c + d * gamma_squared s + d * INR m * gamma_squared s); [|rewrite S_INR; ring].
    rewrite <- IHm. apply (over_trees_ext (S m)). intros T.
    assert (Pairs : 0 < choose2 (INR (2 ^ S m))).
    { pose proof (width_positive m). rewrite Nat.pow_succ_r', mult_INR. unfold choose2.
      simpl (INR 2). nra. }
    rewrite (mean_over_level _ _ (c + d * sum (seq 1 m) (level T)) (d / choose2 (INR (2 ^ S m)))
      (fun _ => 0) (fun _ => 0)).
    { rewrite sum_labels_const. field. lra. }
    intros B. unfold form. rewrite seq_S, sum_app, (sum_zero (labels _)) by (intros; ring).
    rewrite (sum_ext _ _ (level T)) by (intros i Hi%in_seq; unfold level; now rewrite update_below
      by lia).
    rewrite sum_cons. change (1 + m)%nat with (S m). change (sum [] _) with 0. unfold level at 2.
    rewrite update_same. field. lra. }
  intros N. destruct n as [|m]; [lia|]. assert (0 < INR m) by (apply lt_0_INR; lia).
  transitivity (0 + / INR m * INR m * gamma_squared s); [|field; lra].
  rewrite <- G. apply over_trees_ext. intros T. unfold dependence, level.
  replace (S m - 1)%nat with m by lia. field. lra.
Qed.

(** Marginals *)

Lemma node_range y i : (node y i < 2 ^ i)%nat.
Proof. induction i; simpl; [|destruct (bit y i); simpl]; lia. Qed.

Lemma node_prefix y rest i : (i <= length y)%nat -> node (y ++ rest) i = node y i.
Proof. induction i; intros H; simpl; [easy|]. unfold bit. now rewrite IHi, app_nth1 by lia. Qed.

Lemma tree_masses_last n T y b :
  length y = n -> tree_masses (S n) T (y ++ [b]) = tree_masses n T y * chance_of (T n (node y n)) b.
Proof.
  intros <-. unfold tree_masses, bit. rewrite product_last, nth_middle, node_prefix by easy.
  f_equal. termwise i Hi. now rewrite node_prefix, app_nth1 by lia.
Qed.

Lemma tree_masses_total n T : sum (labellings n) (tree_masses n T) = 1.
Proof.
  induction n; [cbn; ring|]. rewrite sum_labellings_last, <- IHn. termwise y Hy.
  rewrite !tree_masses_last by now apply in_labellings. simpl. ring.
Qed.

Lemma marginal_of_longer_tree n T B i : (i <= n)%nat ->
  marginal (S n) (tree_masses (S n) (update T n B)) i =
  if i =? n then expect n (tree_masses n T) (fun y => B (node y n))
    else marginal n (tree_masses n T) i.
Proof.
  intros Hi. assert (Same : forall y, tree_masses n (update T n B) y = tree_masses n T y).
  { intros y. termwise j Hj. now rewrite update_below. }
  unfold marginal, expect. rewrite sum_labellings_last.
  compare_nats; termwise y Hy; apply in_labellings in Hy;
    rewrite !tree_masses_last, Same, update_same by easy; unfold bit.
  - subst. rewrite !nth_middle. simpl. ring.
  - rewrite !app_nth1 by lia. simpl. ring.
Qed.

(* The mean of each marginal of a random tree is mu_hat. *)
Theorem expected_marginal n i :
  (i < n)%nat -> over_trees E s n (fun T => marginal n (tree_masses n T) i) = mu_hat s.
Proof using Moments Range.
  induction n; [lia|]. intros Hi. cbn [over_trees]. destruct (Nat.eq_dec i n) as [->|].
  - rewrite <- (trees_const n (mu_hat s)). apply over_trees_ext. intros T.
    pose (reach j := expect n (tree_masses n T) (fun y => ind (j =? node y n))).
    assert (ByNodes : forall B, sum (labels (2 ^ n)) (fun j => reach j * B j)
      = expect n (tree_masses n T) (fun y => B (node y n))).
    { intros B. rewrite <- (expect_ext _ _ _ _ (fun y _ => sum_at _ B _ (node_range y n))),
        expect_sum.
      termwise j Hj. unfold reach. rewrite Rmult_comm, <- expect_scale. apply expect_ext. intros.
      ring. }
    rewrite (mean_over_level _ _ 0 0 reach (fun _ => 0)).
    + rewrite <- sum_scale_r, ByNodes, sum_labels_const. unfold expect.
      rewrite sum_scale_r, tree_masses_total. ring.
    + intros B. rewrite marginal_of_longer_tree, Nat.eqb_refl, <- ByNodes by easy. unfold form.
      rewrite Rmult_0_l, !Rplus_0_l. termwise j Hj. ring.
  - rewrite <- IHn by lia. apply over_trees_ext. intros T. apply level_const. intros B.
    rewrite marginal_of_longer_tree by lia. now compare_nats.
Qed.
End Draws.

(* These parameters give random trees the dependence and the difficulty that were asked for. *)
Theorem repaired_parameters E n mu theta gamma phi :
  has_moments E -> (2 <= n)%nat -> 0 <= mu <= 1 -> 0 <= theta <= 1 ->
  let spread := gamma ^ 2 / 2 + phi ^ 2 in 0 < spread < mu * (1 - mu) ->
  let s := {| mu_hat := mu; theta_hat := 1 - spread / (mu * (1 - mu));
              mu_bar := gamma ^ 2 / 2 / spread; theta_bar := theta |} in
  over_trees E s n (dependence n) = gamma ^ 2 /\ over_trees E s n (difficulty n) = (phi ^ 2) ^ n.
Proof.
  intros Moments N Mu Theta spread Room s.
  assert (Share : forall a b, 0 <= a <= b -> 0 < b -> 0 <= a / b <= 1).
  { intros a b A B. assert (a / b * b = a) by (field; lra). nra. }
  assert (Range : in_range s).
  { pose proof (Share spread (mu * (1 - mu)) ltac:(lra) ltac:(lra)).
    pose proof (Share (gamma ^ 2 / 2) spread ltac:(unfold spread; nra) ltac:(lra)).
    unfold in_range, s. cbn [mu_hat theta_hat mu_bar theta_bar]. lra. }
  rewrite expected_dependence, expected_difficulty by easy.
  unfold gamma_squared, phi_squared, s. cbn [mu_hat theta_hat mu_bar theta_bar].
  split; [|f_equal]; unfold spread in *; field; repeat split; nra.
Qed.
