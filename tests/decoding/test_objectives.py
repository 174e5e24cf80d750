"""Each objective's predictions are the best of all, and their risks are right."""

import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

from proofcheck import InputError, LimitError, ProofcheckError, decode
from proofcheck.decoding import independent
from proofcheck.decoding.integrals import nodes_for

pytestmark = pytest.mark.filterwarnings("ignore:.*(only 0 and 1|sums to 1|meets 0/0)")

CHANCE = st.sampled_from([0, 0, 1, 0.5]) | st.integers(1, 19).map(lambda k: k / 20)


def ratio(top, bottom):
    return np.where(bottom == 0, 1, top / np.maximum(bottom, 1e-9))


def f1(Y, H, axis):
    return ratio(2 * (Y & H).sum(axis), Y.sum(axis) + H.sum(axis))


# Each takes a stack of true matrices and one predicted matrix, and gives a gain for each truth.
GAINS = {
    "f1": lambda Y, H: f1(Y, H, -1).mean(-1),
    "dice": lambda Y, H: f1(Y, H, -1).mean(-1),
    "macro-f1": lambda Y, H: f1(Y, H, -2).mean(-1),
    "micro-f1": lambda Y, H: f1(Y, H, (-1, -2)),
    "fbeta:1/3": lambda Y, H: ratio(10 * (Y & H).sum(-1), Y.sum(-1) + 9 * H.sum(-1)).mean(-1),
    "iou": lambda Y, H: ratio((Y & H).sum(-1), (Y | H).sum(-1)).mean(-1),
    "hamming": lambda Y, H: (Y == H).mean((-1, -2)),
    "subset": lambda Y, H: (Y == H).all(-1).mean(-1),
    "precision@2": lambda Y, H: (Y & H).sum(-1).mean(-1) / 2,
    "recall@2": lambda Y, H: ratio((Y & H).sum(-1), Y.sum(-1)).mean(-1),
    "fn + abs(tp + fp - 2)": lambda Y, H: 1 - ((Y > H).sum(-1) + abs(H.sum(-1) - 2)).mean(-1),
}


@pytest.mark.parametrize("loss", GAINS)
@settings(max_examples=30)
@given(data=st.data(), shape=st.sampled_from([(1, 2), (1, 6), (2, 3), (2, 4), (3, 2)]))
def test_the_predictions_equal_brute_force(loss, data, shape):
    cells, n = shape[0] * shape[1], shape[1]
    chances = np.reshape(data.draw(st.lists(CHANCE, min_size=cells, max_size=cells)), shape)
    least, most = (2, 2) if "@" in loss else (0, n)
    if "@" not in loss and loss != "macro-f1" and data.draw(st.booleans()):
        least, most = sorted(data.draw(st.tuples(st.integers(0, n), st.integers(0, n))))
    every = np.reshape(list(product((0, 1), repeat=cells)), (-1, *shape))
    masses = np.where(every, chances, 1 - chances).prod((1, 2))
    allowed = [H for H in every if least <= H.sum(1).min() and H.sum(1).max() <= most]
    best = max(masses @ GAINS[loss](every, H) for H in allowed)
    for source in chances, sparse.coo_array(chances):
        found = decode(source, loss, min_labels=least, max_labels=most)
        assert any((found.predictions == H).all() for H in allowed)
        assert masses @ GAINS[loss](every, found.predictions) == pytest.approx(best, abs=1e-13)
        assert found.risk.mean() == pytest.approx(1 - best, abs=1e-13)


@pytest.mark.parametrize("largest", [1, 100, 10**6])
def test_the_nodes_give_every_inverse(largest):
    t, weights = np.transpose(nodes_for(largest))
    a = np.geomspace(1, largest, 500)
    assert np.exp(-np.outer(a, t)) @ weights * a == pytest.approx(1, abs=5e-15)


@pytest.mark.parametrize(
    ("name", "formula"),
    [("f1", "(fp + fn) / (2*tp + fp + fn)"), ("jaccard", "(fp + fn) / (tp + fp + fn)")],
)
def test_the_integrals_agree_with_the_distributions_of_the_counts(name, formula, monkeypatch):
    monkeypatch.setattr(independent, "_BATCH", 400)
    rng = np.random.default_rng(0)
    chances = rng.beta(0.3, 1, (12, 150)) * (rng.random((12, 150)) < rng.random((12, 1)))
    by_integral, by_counts = decode(chances, name), decode(chances, formula)
    assert (by_integral.predictions == by_counts.predictions).all()
    assert by_integral.risk == pytest.approx(by_counts.risk, abs=1e-13)


@pytest.mark.parametrize("loss", ["dice", "iou"])
def test_a_mask_of_two_levels_has_the_risk_of_two_binomials(loss):
    mask = np.full((256, 256), 0.001)
    mask[:32, :32] = 0.8
    found = decode(mask.ravel(), loss)
    assert (found.predictions.reshape(mask.shape) == (mask > 0.5)).all()
    hits, misses = np.ogrid[:1025, :400]
    masses = stats.binom.pmf(hits, 1024, 0.8) * stats.binom.pmf(misses, 65536 - 1024, 0.001)
    gains = 2 * hits / (1024 + hits + misses) if loss == "dice" else hits / (1024 + misses)
    assert found.risk[0] == pytest.approx(1 - (masses * gains).sum(), abs=1e-11)


def test_a_tie_goes_to_the_smaller_set_and_the_earlier_label():
    assert decode([[0.5, 0], [0, 1]], "f1").predictions.tolist() == [[0, 0], [0, 1]]
    assert decode([0.2, 0.7, 0.7], "precision@1").predictions.tolist() == [[0, 1, 0]]
    assert decode([0, 0, 0.1], "f1", min_labels=2).predictions.tolist() == [[1, 0, 1]]


def test_sparse_rows_among_a_million_labels_stay_sparse():
    scores = sparse.csr_array(([0.9, 0.6, 0.1], [3, 999_999, 7], [0, 2, 3, 3]), (3, 10**6))
    found = decode(scores, "f1")
    assert found.predictions.tolil().rows.tolist() == [[3, 999_999], [], []]
    assert found.risk == pytest.approx([0.18, 0.1, 0])
    with pytest.raises(LimitError, match="past the limit of 1,000,000"):
        decode(sparse.csr_array((3, 10**6 + 1)), "f1")


@pytest.mark.parametrize(
    ("loss", "words"),
    [
        ("F1_micro", "F1 of all these rows' cells together.*independent"),
        ("macro-f1", "mean of the labels' F1.*different rows are assumed to be independent"),
        ("precision@2", "whether or not its labels are independent"),
        ("recall@2", "2 likeliest labels.*assumed to be independent"),
    ],
)
def test_a_note_says_what_is_maximised_and_assumed(loss, words):
    assert re.search(words, decode([0.2, 0.7, 0.4], loss).notes[0])


@pytest.mark.parametrize(
    ("loss", "n", "options", "cause"),
    [
        ("mirco-f1", 3, {}, "did you mean 'micro-f1'"),
        ("precision@4", 3, {}, "needs 4 labels, and the probabilities have 3"),
        ("recall@2", 3, {"max_labels": 1}, "predicts exactly 2 labels"),
        ("f1", 3, {"min_labels": 4}, "--min-labels 4 needs 4 labels"),
        ("f1", 3, {"min_labels": 2, "max_labels": 1}, "is above --max-labels"),
        ("f1", 3, {"max_labels": 1.5}, "must be a whole number"),
        ("macro-f1", 3, {"min_labels": 1}, "cannot bound the labels of a row"),
        ("fp + fn", 501, {}, "up to 500 labels"),
        ("ceil(fn/3) + fp/n", 500, {}, "with floor or ceil is decoded for up to 242 labels"),
    ],
)
def test_an_impossible_request_is_refused(loss, n, options, cause):
    with pytest.raises(InputError, match=cause):
        decode([0.2] * n, loss, **options)


@pytest.mark.parametrize("loss", GAINS)
def test_every_stage_reports_progress_and_stops_when_the_time_is_up(loss, monkeypatch):
    chances = np.random.default_rng(0).random((8, 3))
    tasks = []
    decode(chances, loss, truth=chances > 0.3, progress=lambda task, *_: tasks.append(task))
    assert {"reading the truth", "decoding", "tuning a threshold", "scoring"} <= set(tasks)
    for stage in {task for task in tasks if tasks.count(task) > 1}:
        now = [0]
        monkeypatch.setattr("proofcheck.progress.time.monotonic", lambda now=now: now[0])

        def pass_the_deadline(task, *_, now=now, stage=stage):
            now[0] += 99 * (task == stage)

        with pytest.raises(ProofcheckError, match=rf"time ran out \({stage}"):
            decode(chances, loss, truth=chances > 0.3, timeout=9, progress=pass_the_deadline)


def test_the_command_writes_nothing_after_its_timeout(cli, tmp_path):
    (file := tmp_path / "p.csv").write_text("a,b\n0.2,0.7\n")
    outcome = cli("decode", file, "--loss=f1", "--timeout=0", "--out", tmp_path / "h.csv")
    assert (outcome.status, list(tmp_path.iterdir())) == (3, [file])
    assert "time ran out (reading p.csv)" in outcome.err
