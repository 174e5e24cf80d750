"""The truth is lined up with the right rows and labels, and scored as scikit-learn scores it."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics

from proofcheck import InputError, decode

NAMES = ["oak", "elm", "fir"]
P = pd.DataFrame([[0.9, 0.8, 0.1], [0.1, 0.2, 0.8], [0.7, 0.1, 0.9], [0.1, 0.9, 0]], columns=NAMES)
Y = (P > 0.5).astype(int)
TAGS = [["oak", "elm"], ["fir"], ["oak", "fir"], ["elm"]]
SHUFFLED = [2, 0, 3, 1]
IDS = [104, 101, 107, 102]


@pytest.fixture
def loss_of(tmp_path):
    """Decode two tables, of which those given as text are saved first."""

    def run(chances, truth, **options):
        sources = {"p": chances, "y": truth}
        for name, source in sources.items():
            if isinstance(source, str):
                sources[name] = tmp_path / name
                sources[name].write_text(source)
        return decode(sources["p"], "f1", truth=sources["y"], **options).scores["decoded"].loss

    return run


def keyed(frame, name, keys=IDS):
    return frame.assign(**{name: keys})[[name, *frame]]


@pytest.mark.parametrize(
    ("chances", "truth", "options"),
    [
        (keyed(P, "pmid"), keyed(Y, "PMID"), {"ignore": "pmid"}),
        (keyed(P, "pmid"), keyed(Y, "pmid"), {"labels": "last:3"}),
        (keyed(P, "pmid"), keyed(Y, "paper"), {"ignore": "pmid"}),
        (keyed(P, "pmid"), Y.assign(x=0.5, pmid=np.array(IDS, float)), {"key": "pmid"}),
        (keyed(P, "id", ["007", "-1", "3", "4"]), keyed(Y, "doc_id", [7, -1, 3, 4]), {}),
        (keyed(P, "id", range(4)), keyed(Y, "id", range(4)), {}),
        (P.set_axis(list("wxyz")), Y.set_axis(list("wxyz")), {}),
        (P.set_axis(IDS), Y.set_axis(IDS), {}),
        (P.set_axis(IDS), keyed(Y, "pmid"), {}),
        (P, Y, {"key": "index"}),
    ],
)
def test_rows_are_paired_by_a_key_that_is_named_or_certain(loss_of, chances, truth, options):
    truth = truth.iloc[SHUFFLED]
    assert loss_of(chances, truth, **options) == 0
    assert loss_of(chances.to_csv(), truth.to_csv(), **options) == 0


def test_a_series_of_true_rows_keeps_its_index(loss_of):
    for rows in TAGS, Y.to_numpy().tolist():
        assert loss_of(P.set_axis(IDS), pd.Series(rows, IDS).iloc[SHUFFLED]) == 0


def test_a_label_that_is_left_out_is_not_a_key(loss_of):
    assert loss_of(P, Y, labels="elm,fir") == loss_of(P.to_csv(), Y.to_csv(), ignore="oak") == 0


def test_an_index_that_only_counts_the_rows_pairs_nothing(loss_of):
    fresh, kept = P.iloc[SHUFFLED].reset_index(drop=True), Y.iloc[SHUFFLED]
    for sources in (fresh, kept), (fresh.to_csv(), kept.to_csv()):
        with pytest.warns(UserWarning, match="by their order.*give --key index"):
            assert loss_of(*sources) == 0
    assert loss_of(P, Y.set_axis(list("wxyz")).to_numpy()) == 0
    assert "rows matched by their order" in decode(P, "f1", truth=Y).truth_reading.notes


def test_an_archive_gives_its_scores_its_labels_and_its_ids(loss_of, tmp_path):
    np.savez(file := tmp_path / "dump.npz", y_true=Y, probs=P, ids=IDS)
    assert loss_of(file, file) == loss_of(file, keyed(Y, "id").iloc[SHUFFLED]) == 0


@pytest.mark.parametrize("ids", [["-1", "-2", "+3", "4"], ["=a", "@b", "-c", "d"]])
def test_saved_predictions_read_back_as_the_truth(cli, tmp_path, ids):
    keyed(P.rename(columns={"oak": "=oak"}), "id", ids).to_csv(file := tmp_path / "p", index=False)
    cli("decode", file, "--loss=f1", "--out", out := tmp_path / "h.csv")
    header, *rows = out.read_text().splitlines()
    assert (header, rows[0]) == ("id,'=oak,elm,fir", "-1,1,1,0" if "-1" in ids else "'=a,1,1,0")
    out.write_text("\n".join([header, *rows[::-1]]))
    assert decode(file, "f1", truth=out).scores["decoded"].loss == 0


@pytest.mark.parametrize(
    "truth",
    [
        TAGS,
        list(map(set, TAGS)),
        pd.Series(TAGS),
        pd.Series(map("|".join, TAGS)),
        pd.DataFrame({"text": "t", "tags": TAGS}),
        [[0, 1], [2], [0, 2], [1]],
        Y.to_numpy().tolist(),
        sparse.csr_array(Y),
        Y.add_prefix("true_")[["true_fir", "true_oak", "true_elm"]],
        "4 3\n0:1 1:1\n2:1\n0:1 2:1\n1:1\n",
        "0,1 5:1\n2 5:1\n0,2\n1\n",
        '["oak", "elm"]\n["fir"]\n["oak", "fir"]\n["elm"]\n',
    ],
)
def test_the_truth_in_every_form(loss_of, truth):
    assert loss_of(P, truth) == 0


def test_the_truth_of_one_row_may_be_its_tags(loss_of):
    assert loss_of(P.iloc[0], ["oak", "elm"]) == loss_of(P.iloc[1], {"fir"}) == 0


@pytest.mark.parametrize("rename", ["pred_{}", "{}.prob", "P({})"])
def test_one_table_may_hold_the_truth_and_the_scores(loss_of, rename):
    both = pd.concat([Y[NAMES[::-1]], P.rename(columns=rename.format)], axis=1).to_csv(index=False)
    assert loss_of(both, both, labels="last:3") == 0
    assert loss_of(both, both, labels="last:3", truth_labels="first:3") == 0


@pytest.mark.parametrize(
    ("chances", "truth"),
    [
        (P, [*TAGS[:3], ["elm", "yew"]]),
        (P, [[0, 1], [2], [0, 2], [1, 5]]),
        ("0:0.9 1:0.8\n2:0.8\n0:0.7 2:0.9\n1:0.9\n", [[0, 1], [2], [0, 2], [1, 5]]),
        ("oak:0.9 elm:0.8\nfir:0.8\noak:0.7 fir:0.9\nelm:0.9\n", Y.assign(yew=[0, 0, 0, 1])),
    ],
)
def test_a_label_without_probabilities_counts_as_missed(loss_of, chances, truth):
    with pytest.warns(UserWarning, match="no probabilities for (yew|5), so each counts as missed"):
        assert loss_of(chances, truth) == pytest.approx(1 / 3 / 4)


@pytest.mark.parametrize(
    ("chances", "truth", "options", "cause"),
    [
        (keyed(P, "k"), Y.to_numpy(), {"key": "k"}, "it has no column 'k'"),
        (keyed(P, "k"), keyed(Y, "k", [1, 2, 2, 3]), {"key": "k"}, "'2' occurs 2 times"),
        (keyed(P, "k"), keyed(Y, "k", [*IDS[:3], 9]), {"key": "k"}, "no row whose 'k' is 102"),
        (keyed(P, "id"), keyed(Y, "id", [101, 104, 107, 9]), {}, "in another order.* is 102"),
        (keyed(P, "id"), Y, {"key": "di"}, "unknown key 'di'"),
        (
            keyed(P, "id").set_axis(list("wxyz")),
            keyed(Y, "id").set_axis(list("zyxw")),
            {},
            "pair the rows in different ways; choose with --key",
        ),
        (P, [["ash"], ["yew"], [], []], {}, "no probabilities for ash, yew"),
        (
            P.to_numpy(),
            "x,a,b,c\n" + "0.5,1,0,0\n" * 4,
            {},
            "choose the labels with --truth-labels",
        ),
        (P, sparse.csr_array(2 * Y), {}, "row 0: .* is '2', and not 0 or 1"),
    ],
)
def test_what_cannot_be_lined_up_is_refused(loss_of, chances, truth, options, cause):
    with pytest.raises(InputError, match=cause):
        loss_of(chances, truth, **options)


def test_keys_that_do_not_match_get_a_warning(loss_of):
    with pytest.warns(UserWarning, match="by their order, since the values of 'id' are not"):
        assert loss_of(keyed(P, "id"), keyed(Y, "id", [*IDS[:3], 9])) == 0
    with pytest.warns(UserWarning, match="1 of its ids have no probabilities"):
        assert loss_of(keyed(P, "id")[1:], keyed(Y, "id"), key="id") == 0


def sampled(rows, seed=0, n=6):
    rng = np.random.default_rng(seed)
    chances = rng.beta(0.5, 2, (rows, n)) * np.linspace(0.001, 1, n)
    return chances, rng.random(chances.shape) < chances


def f1_loss(loss, truth, predictions):
    average = loss.partition("-")[0] if "-" in loss else "samples"
    return 1 - metrics.f1_score(truth, predictions, average=average, zero_division=1)


def test_the_measures_are_scikit_learns():
    chances, truth = sampled(80)
    found, one = decode(chances, "f1", truth=truth), {"zero_division": 1}
    for method, H in ("decoded", found.predictions), ("threshold 1/2", chances > 0.5):
        assert found.measures[method] == pytest.approx(
            {
                "hamming_loss": metrics.hamming_loss(truth, H),
                "subset_accuracy": metrics.accuracy_score(truth, H),
                "samples_f1": metrics.f1_score(truth, H, average="samples", **one),
                "samples_jaccard": metrics.jaccard_score(truth, H, average="samples", **one),
                "micro_precision": metrics.precision_score(truth, H, average="micro", **one),
                "micro_recall": metrics.recall_score(truth, H, average="micro", **one),
                "micro_f1": metrics.f1_score(truth, H, average="micro", **one),
                "macro_f1": metrics.f1_score(truth, H, average="macro", **one),
            }
        )
    default = metrics.f1_score(truth, found.predictions, average="macro", zero_division=0)
    assert f"macro_f1 would be {default:.4f}" in found.notes[-1]


@pytest.mark.parametrize("loss", ["f1", "micro-f1", "macro-f1"])
def test_a_score_has_the_jackknifes_error_and_the_best_threshold(loss):
    chances, truth = sampled(25)
    found = decode(chances, loss, truth=truth)
    H, decoded = found.predictions, found.scores["decoded"]
    left_out = [f1_loss(loss, np.delete(truth, i, 0), np.delete(H, i, 0)) for i in range(25)]
    assert decoded.loss == pytest.approx(f1_loss(loss, truth, H))
    assert decoded.standard_error == pytest.approx(np.std(left_out) * 24**0.5)
    by_threshold = {k / 100: f1_loss(loss, truth, chances > k / 100) for k in range(1, 100)}
    threshold = found.to_json()["scores"]["tuned threshold"]["threshold"]
    assert by_threshold[threshold] == pytest.approx(min(by_threshold.values()))


def test_the_losses_at_k_are_scikit_learns_precision_and_recall():
    chances, truth = sampled(25)
    for loss, measure in (
        ("precision@2", metrics.precision_score),
        ("recall@2", metrics.recall_score),
    ):
        found = decode(chances, loss, truth=truth)
        expected = measure(truth, found.predictions, average="samples", zero_division=1)
        assert found.scores["decoded"].loss == pytest.approx(1 - expected)
        assert found.scores["threshold 1/2"].excess > 0


@pytest.mark.parametrize("loss", ["f1", "hamming", "micro-f1", "macro-f1", "precision@1"])
def test_only_miscalibrated_probabilities_get_a_warning(loss):
    for seed in range(5):
        chances, truth = sampled(600, seed)
        with warnings.catch_warnings(action="error"):
            decode(chances, loss, truth=truth)
    reweighted = 9 * chances / (1 + 8 * chances)
    with pytest.warns(UserWarning, match="more than chance.*CalibratedClassifierCV") as caught:
        found = decode(reweighted, loss, truth=truth)
    assert str(caught[0].message) in found.notes
