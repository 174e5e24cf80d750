import pickle
from fractions import Fraction as F
from itertools import product

import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st
from textbook import RANKING_LOSSES, RANKING_RULES, SET_LOSSES, SET_RULES

from counterexamples import distributions
from proofcheck import Distribution, InputError, LimitError, bayes_optimum, predict, regret, risk
from proofcheck.model.arithmetic import Formula, exact
from proofcheck.model.assumptions import BOUNDS, as_assumption
from proofcheck.model.evaluation import satisfies
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.losses import as_loss
from proofcheck.model.outputs import RANKINGS, order_of
from proofcheck.model.rules import as_rule

STAGED = ["dbr", "beam:2", "best-top:f1", "optimal:coverage"]  # these break ties their own way


@pytest.mark.parametrize("name", SET_RULES + RANKING_RULES)
@given(table=distributions([2, 3, 4]))
def test_margins_and_decisions_both_give_the_textbook_outputs(name, table):
    rule, P = as_rule(name), Distribution(table)
    expected = textbook.admissible(name, table)
    decisions = rule.all_decisions(P.n)
    assert {
        decision.output for decision in decisions if rule.admits(ExactStatistics(P), decision)
    } == expected
    assert {decision.output for decision in rule.decisions(ExactStatistics(P))} == expected
    assert predict(rule, P).tied == (len(expected) > 1)


@pytest.mark.parametrize("name", [name for name in SET_RULES + RANKING_RULES if name not in STAGED])
@given(table=distributions([2, 3, 4]))
def test_ties_go_to_zero_and_to_the_lower_index(name, table):
    outputs = textbook.admissible(name, table)
    if name in RANKING_RULES:
        expected = min(outputs, key=order_of)
    else:
        expected = max(outputs) if name.startswith("top") else min(outputs)
    assert predict(name, Distribution(table)).output == expected


@pytest.mark.parametrize("word", BOUNDS)
@given(
    table=distributions([2, 3]),
    relation=st.sampled_from(["<=", ">=", "=="]),
    level=st.sampled_from(["0", "1/3", "1/2", "1", "2"]),
)
def test_a_bound_holds_exactly_where_the_textbook_says(word, table, relation, level):
    text = f"{word} {relation if relation in BOUNDS[word].relations else '>='} {level}"
    assert satisfies(Distribution(table), [as_assumption(text)]) == textbook.meets(text, table)


def test_dbr_breaks_ties_to_zero_at_each_stage():
    prediction = predict("dbr", Distribution({"01": "1/2", "10": "1/2"}))
    assert (prediction.output, prediction.tied) == ((1, 1), True)


@pytest.mark.parametrize("name", SET_LOSSES + RANKING_LOSSES)
def test_losses_match_their_textbook_formulas(name):
    outputs = textbook.rankings(4) if name in RANKING_LOSSES else textbook.labellings(4)
    for y, output in product(textbook.labellings(4), outputs):
        assert as_loss(name)(y, output) == textbook.loss(name, y, output)


@pytest.mark.parametrize("name", SET_LOSSES)
@given(table=distributions((2, 3, 4, 5, 6)))
def test_all_best_labellings_come_in_lexicographic_order(name, table):
    found = list(as_loss(name).optima(Distribution(table)))
    assert found == sorted(textbook.optima(name, table))


@pytest.mark.parametrize("name", RANKING_LOSSES)
@given(table=distributions([2, 3, 4]))
def test_the_best_ranking_is_the_first_of_the_optimal_ones(name, table):
    expected = min(textbook.optima(name, table), key=order_of)
    assert bayes_optimum(name, Distribution(table)) == expected


def permuted(values, order):
    return tuple(values[i] for i in order)


@pytest.mark.parametrize("name", SET_RULES + RANKING_RULES)
@given(table=distributions([4]), order=st.permutations(range(4)))
def test_permuting_labels_permutes_the_outputs_of_symmetric_rules(name, table, order):
    rule, P = as_rule(name), Distribution(table)
    Q = Distribution({permuted(y, order): mass for y, mass in table.items()})
    outputs = [{d.output for d in rule.decisions(ExactStatistics(R))} for R in (P, Q)]
    for loss, output in product(
        RANKING_LOSSES if rule.outputs == RANKINGS else SET_LOSSES, outputs[0]
    ):
        assert risk(loss, P, output) == risk(loss, Q, permuted(output, order))
    assert not rule.symmetric or {permuted(h, order) for h in outputs[0]} == outputs[1]


@pytest.mark.parametrize(
    ("name", "masses"),
    [("cc", {"00": 4, "10": 3, "11": 2, "01": 0}), ("rakel:2", {"001": 4, "101": 3, "110": 3})],
)
def test_order_matters_to_the_rules_that_are_not_called_symmetric(name, masses):
    P = Distribution(masses, normalize=True)
    mirrored = Distribution({y[::-1]: mass for y, mass in masses.items()}, normalize=True)
    assert not as_rule(name).symmetric
    assert predict(name, P).output != predict(name, mirrored).output[::-1]


def test_regret_of_a_small_example():
    P = Distribution({"00": "2/5", "01": "3/10", "11": 0.3})
    assert predict("br", P).output == (0, 1)
    assert regret("br", "subset", P) == F(1, 10)
    assert regret("mode", "hamming", P) == F(1, 10)


def test_many_labels_are_fine_where_the_optimum_is_cheap():
    n = 120
    P = Distribution({tuple(int(i % step == 0) for i in range(n)): "1/3" for step in (2, 3, 5)})
    assert regret("br", "hamming", P) == regret("gfm", "f1", P) == 0
    assert regret("mode", "hamming", P) > 0
    assert predict("mode", P).tied


def test_an_exponential_optimum_is_refused_with_its_limit():
    P = Distribution({(1,) * k + (0,) * (40 - k): 1 for k in range(41)}, normalize=True)
    for loss in ("jaccard", "coverage"):
        with pytest.raises(LimitError, match="limit"):
            bayes_optimum(loss, P)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("marginal <= 3/4", True),
        ("marginal <= 0.7", False),
        ("Marginal ≥ 25%", True),
        ("cardinality == 5/4", True),
        ("cardinality >= 1,5", False),
        ("size <= 2", True),
        ("size <= 3/2", False),
        ("size >= 1", True),
        ("size = 1", False),
    ],
)
def test_assumptions(text, holds):
    P = Distribution({"100": "1/2", "110": "1/4", "001": "1/4"})
    assert satisfies(P, [as_assumption(text)]) == holds


@pytest.mark.parametrize("text", ["1/4", "0.25", "0,25", "25%", "2.5e-1", "2.5E-1", " .25 ", 0.25])
def test_numbers_are_exact_as_written(text):
    assert exact(text) == F(1, 4)


def test_decimals_that_floats_would_miss_make_a_tie():
    P = Distribution({"100": 0.17, "110": 0.28, "101": 0.05, "000": 0.5})
    assert predict("br", P).tied


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 - 2 - 3", -4),
        ("12 / 2 / 3", 2),
        ("-n^2", -9),
        ("2^-n", F(1, 8)),
        ("2 ** 2 ^ n", 256),
        ("floor(n/2) + ceil(n/2)", 3),
        ("max(1, n, 2) * min(n, 1/2) + abs(-1)", F(5, 2)),
        ("0/0", 0),
    ],
)
def test_formulas_follow_the_usual_precedence(text, value):
    assert Formula.parse(text, ["n"]).evaluate({"n": 3}) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9**9**9", "exponent may be"),
        ("(9^100)^100", "more than 512 bits"),
        ("1e999", "more than 512 bits"),
        ("(" * 99 + "1" + ")" * 99, "nested"),
        ("-" * 99 + "1", "nested"),
        ("1+" * 200 + "1", "characters"),
        ("__import__('os')", "found '__import__'"),
        ("2n", "expected the end"),
        ("(1", "expected '\\)'"),
        ("", "found the end"),
        ("2^(1/2)", "must be an integer"),
        ("1/(n-3)", "at n = 3: division by zero"),
        ("min(1)", "cannot take 1"),
    ],
)
def test_bad_formulas_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Formula.parse(text, ["n"]).evaluate({"n": 3})


@pytest.mark.parametrize(
    ("masses", "cause"),
    [
        ({"01": "1/2", "10": "1/3"}, "sum to 5/6"),
        ({"01": 2, "10": -1}, "negative"),
        ({"01": "1/2", "100": "1/2"}, "lengths"),
        ({"01": "1/2", (0, 1): "1/2"}, "twice"),
        ({"02": 1}, "0s and 1s"),
        ({"1": 1}, "at least 2 labels"),
        ({"01": float("nan")}, "finite"),
        ({"01": "0/0"}, "division by zero"),
        ({}, "sum to 0"),
    ],
)
def test_bad_distributions_are_refused_with_the_cause(masses, cause):
    with pytest.raises(InputError, match=cause):
        Distribution(masses)


def test_a_distribution_is_a_value():
    P = Distribution({"01": 1, "10": 3, "11": 0}, normalize=True)
    assert P == Distribution(P.to_json()) == pickle.loads(pickle.dumps(P))
    assert (P.n, P.marginal(0), P.prob((True, False)), P.prob("11")) == (2, F(3, 4), F(3, 4), 0)
