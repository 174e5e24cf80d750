import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import proofcheck
from proofcheck import InputError, learners

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 3))
Y = (X + X[:, ::-1] / 2 + RNG.normal(size=X.shape) > [-0.4, 0, 0.6]).astype(int)


@pytest.mark.parametrize(
    ("model", "labels"),
    [
        (OneVsRestClassifier(LogisticRegression()), Y),
        (MultiOutputClassifier(LogisticRegression()), 2 * Y - 1),
        (make_pipeline(StandardScaler(), learners.BinaryRelevance()), Y),
    ],
)
def test_marginals_alone_are_decoded_as_independent(model, labels):
    chances = model.fit(X, labels).predict_proba(X)
    chances = np.array(chances)[:, :, 1].T if isinstance(chances, list) else chances
    found, expected = (
        learners.decode(model, X, "f1", truth=labels),
        proofcheck.decode(chances, "f1", truth=Y),
    )
    assert (found.predictions == expected.predictions).all()
    assert (found.scores, found.notes) == (expected.scores, expected.notes)
    assert found.regret.max() > 0


def test_a_forest_may_have_constant_labels():
    labels = np.column_stack([np.ones(90), Y[:, 0], np.zeros(90)])
    forest = RandomForestClassifier(5, random_state=0).fit(X, labels)
    assert (learners.decode(forest, X, "hamming").predictions == forest.predict(X)).all()


def test_a_chain_keeps_its_joint_inside_a_pipeline_inside_a_search():
    pipeline = make_pipeline(StandardScaler(), ClassifierChain(LogisticRegression()))
    search = GridSearchCV(pipeline, {"standardscaler__with_std": [True]}, cv=2).fit(9 * X, Y)
    scaled = StandardScaler().fit_transform(X)
    alone = learners.decode(ClassifierChain(LogisticRegression()).fit(scaled, Y), scaled, "f1")
    found = learners.decode(search, 9 * X, "f1")
    assert (found.risk, found.notes) == (pytest.approx(alone.risk), ())


def test_a_chain_fitted_on_signs_has_the_same_joint():
    bits, signs = (
        ClassifierChain(LogisticRegression(C=1e9, tol=1e-9), order=[1, 2, 0]).fit(X, labels)
        for labels in (Y, 2 * Y - 1)
    )
    assert learners.joint(signs, X).probabilities == pytest.approx(
        learners.joint(bits, X).probabilities, abs=1e-4
    )
    assert learners.decode(signs, X, "f1").regret == pytest.approx(
        learners.decode(bits, X, "f1").regret, abs=1e-4
    )


def test_reordered_columns_are_refused():
    frame = pd.DataFrame(X, columns=list("abc"))
    chain = ClassifierChain(LogisticRegression()).fit(frame, Y)
    with pytest.raises(ValueError, match="feature names should match"):
        learners.joint(chain, frame[list("cba")])


@pytest.mark.parametrize(
    ("model", "labels", "cause"),
    [
        (OneVsRestClassifier(LinearSVC()), Y, "needs predict_proba"),
        (LogisticRegression(), Y.sum(axis=1), "matrix of 0s and 1s"),
        (ClassifierChain(LogisticRegression()), Y + 1, r"fitted on \[1"),
    ],
)
def test_a_model_without_probabilities_of_labels_is_refused(model, labels, cause):
    with pytest.raises(InputError, match=cause):
        learners.decode(model.fit(X, labels), X, "f1")


def test_scores_ranks_and_masked_cells_are_not_taken_for_bits():
    for model in Ridge(), learners.PairwiseRanking():
        with pytest.raises(InputError, match="what 'mine' predicts must be"):
            learners.compare(X, Y, {"mine": model}, jobs=1)
    with pytest.raises(InputError, match="predictions must be"):
        learners.joint(learners.LabelPowerset().fit(X, Y), X).risks("f1", Y * 0.9)
    with pytest.raises(InputError, match="masked"):
        learners.BinaryRelevance().fit(X, np.ma.masked_equal(Y, 0))


def test_compare_warns_of_ids_and_text_and_can_ignore_them(tmp_path):
    frame = pd.DataFrame(np.hstack([X, Y]), columns=list("pqrabc"))
    frame.insert(0, "number", range(90))
    frame.insert(1, "story", [f"a tale of {i}" for i in range(90)])
    frame.to_csv(file := tmp_path / "d.csv", index=False)
    names, options = ["lp:f1", "pcc:f1"], {"base": "tree", "folds": 2, "jobs": 1}
    with pytest.warns(UserWarning, match="leave it out with --ignore") as caught:
        learners.compare_file(file, "last:3", ["br"], **options)
    assert ["'number' looks like an id" in str(w.message) for w in caught] == [True, False]
    assert "'story' looks like free text" in str(caught[1].message)
    found = learners.compare_file(file, "last:3", names, ignore="number,story", **options)
    assert (
        found.losses
        == learners.compare(
            frame.iloc[:, :5], Y, names, ignore=["number", "story"], **options
        ).losses
    )
    assert found.losses != learners.compare(X, Y, names, folds=2, jobs=1).losses
    assert (found.features, found.base) == (3, "tree")


def test_a_folder_is_not_resumed_with_another_base_model(cli, tmp_path):
    np.savetxt(file := tmp_path / "d.txt", np.hstack([X, Y]))
    arguments = (
        "compare",
        file,
        "--labels=last:3",
        "--learner=br",
        "--jobs=1",
        "--out",
        tmp_path / "out",
    )
    assert cli(*arguments).status == 0
    assert "was made with base" in cli(*arguments, "--base=tree").err


@pytest.mark.parametrize("loss", ["f1", "iou", "micro-f1", "macro-f1", "recall@2"])
def test_binary_relevance_predicts_for_its_loss(loss):
    plain, decoding = (learners.BinaryRelevance(**kw).fit(X, Y) for kw in ({}, {"loss": loss}))
    expected = proofcheck.decode(plain.predict_proba(X), loss).predictions
    assert (decoding.predict(X) == expected).all()
    assert (plain.predict(X) != expected).any()
    assert (learners.decode(plain, X, loss).predictions == expected).all()
    assert learners.decode(decoding, X, loss).regret == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("n", [3, 16])
def test_a_joint_breaks_ties_for_f1_as_the_exact_optimum_does(n):
    rng = np.random.default_rng(n)
    labellings = np.unique(rng.random((6, n)) < 2 / n, axis=0).astype(int)
    P = learners.Joint(
        labellings, rng.multinomial(4, [1 / len(labellings)] * len(labellings), 60) / 4
    )
    exact = [proofcheck.bayes_optimum("f1", P.distribution(row)) for row in range(60)]
    assert list(map(tuple, P.best("f1").tolist())) == exact
