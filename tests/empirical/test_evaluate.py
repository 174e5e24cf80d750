from fractions import Fraction as F

import numpy as np
import pytest
import textbook
from hypothesis import given, settings

from counterexamples import distributions
from proofcheck import evaluate
from proofcheck.empirical import evaluation
from proofcheck.model import best_ranking, optimum
from proofcheck.model.named_losses import HAMMING
from proofcheck.model.rules import BR


@pytest.fixture
def no_worst_cases(monkeypatch):
    monkeypatch.setattr(evaluation, "_cheap_up_to", lambda rule, loss: 0)


def test_every_figure_is_the_textbooks(no_worst_cases):
    @settings(max_examples=15)
    @given(distributions([2, 3, 4]))
    def check(table):
        for rule, outcome in evaluate(table).rules.items():
            admissible = textbook.admissible(rule, table)
            assert (outcome.prediction in admissible, outcome.tied) == (True, len(admissible) > 1)
            for loss, regret in outcome.regret.items():
                assert regret == textbook.regret(loss, table, outcome.prediction)

    check()


def test_past_the_limit_an_interval_holds_the_true_regret(no_worst_cases, monkeypatch):
    rows = np.random.default_rng(0).random((60, 7)) < np.linspace(0.2, 0.6, 7)
    exact = evaluate(rows)
    monkeypatch.setattr(optimum, "MAX_STEPS", 10)
    monkeypatch.setattr(best_ranking, "MAX_N_PREFIXES", 5)
    limited = evaluate(rows)
    assert limited.rules["optimal:jaccard"].prediction is None
    for rule, loss in ("br", "jaccard"), ("rpc", "coverage"), ("marginals", "search-length"):
        low, high = limited.rules[rule].regret_bounds[loss]
        assert limited.rules[rule].regret[loss] is None
        assert low <= exact.rules[rule].regret[loss] <= high
        assert any(loss in note for note in limited.notes)


def test_names_stay_text_and_pooling_is_said(cli, tmp_path):
    (tmp_path / "y.csv").write_text("<script>,[red]=1+1,a_b%\x1b\n1,1,0\n0,0,1\n1,1,1\n")
    out = cli("evaluate", tmp_path / "y.csv").out
    assert all(
        words in out for words in ("<script>", "[red]=1+1", r"a_b%\x1b", "ignores the features")
    )
    found = evaluate(tmp_path / "y.csv", rules="br", losses="f1")
    assert "<script>" not in found._repr_html_()
    assert (found.dependencies[0].covariance, found.dependencies[0].correlation) == (F(2, 9), 1)
    assert found.rules["br"].worst_case == {"f1": F(2, 3)}


def test_emotions(cli, public_data):
    found = cli("evaluate", public_data / "mulan/emotions.arff", "--json").json
    assert (found["rows"], found["labelsets"], found["cardinality"]) == (593, 27, "1108/593")
    br = found["rules"]["br"]
    assert (br["prediction"], br["regret"]["f1"]) == ("000000", "11551/24906")


def test_174_labels(public_data):
    found = evaluate(
        public_data / "mulan/cal500.arff", rules=["mode", "gfm"], losses=["f1", "jaccard"]
    )
    assert found.rules["mode"].tied
    assert found.rules["gfm"].regret == {"f1": 0, "jaccard": None}


def test_many_labels_give_the_figures_of_the_definitions():
    Y = (np.random.default_rng(0).random((50, 40)) < np.linspace(0.02, 0.6, 40)).astype(int)
    found = evaluate(Y, rules=["gfm", "rpc"], losses=["f1", "rank"])

    def f1_risk(h):
        return sum(F(int((y != h).sum()), int(y.sum() + h.sum())) for y in Y) / 50

    gains = [(Y.T / (Y.sum(axis=1) + k)).sum(axis=1) for k in range(41)]
    tops = (np.argsort(np.argsort(-gain)) < k for k, gain in enumerate(gains))
    assert found.rules["gfm"].risk["f1"] == min(map(f1_risk, tops))
    wins = Y.T @ (1 - Y)
    votes = np.divide(wins, wins + wins.T, out=np.full((40, 40), 0.5), where=wins + wins.T > 0)
    assert (np.diff(votes.sum(axis=1)[np.argsort(found.rules["rpc"].prediction)]) < 1e-9).all()
    correlations = np.abs(np.corrcoef(Y[:, Y.any(axis=0)].T))
    assert abs(found.dependencies[0].correlation) == pytest.approx(np.triu(correlations, 1).max())


def test_a_timeout_leaves_rules_out_and_says_so(cli, tmp_path):
    (tmp_path / "y.csv").write_text("a,b\n1,0\n1,1\n")
    outcome = cli("evaluate", tmp_path / "y.csv", "--timeout=0", "--json")
    assert (outcome.status, outcome.json["timed_out"], outcome.json["rows"]) == (3, True, 2)
    assert outcome.json["rules"]["br"]["note"] == "the time was up"
    assert "Stopped after 0 s" in cli("evaluate", tmp_path / "y.csv", "--timeout=0").out


def test_one_rule_or_loss_needs_no_list(no_worst_cases):
    found = evaluate({"01": "3/5", "10": "2/5"}, rules=BR, losses=HAMMING)
    assert found.rules["br"].risk == {"hamming": F(2, 5)}
