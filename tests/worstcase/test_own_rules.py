import copy
import itertools
import json
import math
import pickle
import random
import re
import runpy
import statistics
import time
from decimal import Decimal
from fractions import Fraction as F
from functools import cache
from numbers import Real
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from counterexamples import distributions
from proofcheck import Distribution, InputError, kernel, predict, regret, worst_case
from proofcheck.model.own.number import exact_number
from proofcheck.model.question import pose
from proofcheck.model.rules import as_rule
from proofcheck.progress import Clock
from proofcheck.worstcase import supremum
from proofcheck.worstcase.tracing.tracer import trace

EXAMPLES = Path(__file__).parents[2] / "examples"
RULES = EXAMPLES / "rules.py"


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(supremum, "FALLBACK_EXAMPLES", 300)


def marginals(P):
    return [P.marginal(i) for i in range(P.n)]


@pytest.mark.parametrize("loss", ["hamming", "subset", "f1", "jaccard"])
@pytest.mark.parametrize(
    ("own", "built_in", "sizes"),
    [("relevance", "br", [2, 3, 4]), ("chain", "cc", [2, 3, 4]), ("likeliest", "mode", [2, 3])],
)
@pytest.mark.slow
def test_a_built_in_rule_rewritten_has_the_same_worst_case(own, built_in, sizes, loss):
    for n in sizes:
        ours, theirs = worst_case(f"{RULES}:{own}", loss, n), worst_case(built_in, loss, n)
        assert (ours.lower, ours.upper, ours.certified) == (theirs.lower, theirs.upper, True)
        assert regret(f"{RULES}:{own}", loss, ours.witness.distribution) == ours.witness.regret


def conditional(P):
    given_first = P.chance({0: 1, 1: 1}) / P.marginal(0) if P.marginal(0) else 0
    return [given_first * P.marginal(0) > 0.25, 1 - given_first >= given_first, 1]


def best_of(P):
    best, least = None, math.inf
    for h in [(0, 0, 0), (1, 1, 0), (1, 1, 1)]:
        if P.risk("jaccard", h) < least:
            best, least = h, P.risk("jaccard", h)
    return best


TRACEABLE = [
    conditional,
    best_of,
    lambda P: [p == 1 / 3 for p in marginals(P)],
    lambda P: [round(p) for p in marginals(P)],
    lambda P: [i < int(sum(marginals(P))) for i in range(P.n)],
    lambda P: [i in sorted(range(P.n), key=P.marginal)[1:] for i in range(P.n)],
    lambda P: [abs(p - 0.5) < 0.1 for p in marginals(P)],
    lambda P: np.array(marginals(P)) >= np.mean(marginals(P)),
    lambda P: (p != max(marginals(P)) for p in marginals(P)),
]


@pytest.mark.parametrize("function", TRACEABLE)
def test_the_tree_equals_the_function(function):
    rule, upper = as_rule(function), worst_case(function, "f1", 3).upper
    tree = trace(pose(rule, "f1", 3), Clock())

    @given(distributions(3))
    def agree(masses):
        P = Distribution(masses)
        assert predict(tree, P) == predict(function, P)
        assert regret(function, "f1", P) <= upper

    agree()


def test_a_path_that_no_distribution_takes_does_not_count():
    def with_dead_branch(P):
        is_impossible = P.marginal(0) > 0.5 and P.marginal(0) <= 0.5
        return [(p > 0.5) != is_impossible for p in marginals(P)]

    assert worst_case(with_dead_branch, "hamming", 2).upper == 0


def test_a_single_point_counts_and_floats_are_simple_fractions():
    def wrong_at_one_point(P):
        return [(p > 0.5) != (P.prob("00") == 0.7 + 0.2 - 0.2) for p in marginals(P)]

    def wrong_at_a_tenth(P):
        return [p > 0.5 or p == 0.1 for p in marginals(P)]

    assert worst_case(wrong_at_one_point, "hamming", 2).upper > F(1, 2)
    assert worst_case(wrong_at_a_tenth, "hamming", 2).witness.regret == F(4, 5)


def test_assumptions_can_rule_out_a_division_by_zero():
    def divides(P):
        return [P.prob("11") / P.marginal(0) > 0.5, 0]

    with pytest.raises(InputError, match=r"test_own_rules.py, line \d+: division by zero"):
        worst_case(divides, "f1", 2)
    assert worst_case(divides, "f1", 2, given="marginal >= 1/10").certified


def test_a_function_is_refused_as_the_loss_of_a_risk():
    def rule(P):
        return [P.risk(lambda y, h: 0, (0, 0)) > 0, 0]

    with pytest.raises(InputError, match="needs the name or the formula of a loss"):
        worst_case(rule, "f1", 2)


def counting():
    calls = []

    def rule(P):
        calls.append(None)
        return [(p > 0.5) != (len(calls) == 10**6) for p in marginals(P)]

    return rule


class Adaptive:
    """It keeps the probabilities of its last call."""

    last = 0

    def __call__(self, P):
        chosen, self.last = P.marginal(0) > self.last, P.marginal(0) / 2 + self.last / 4 + 0.01
        return chosen, 0


GENERATOR = np.random.default_rng(1)


def guarded(P):
    ps = marginals(P)
    try:
        if 0 < statistics.pvariance(ps) < 0.0001 and min(ps) > 0.8:
            return [p == max(ps) for p in ps]
    except Exception:
        pass
    return [p > 0.5 for p in ps]


def rarely(draw):
    return lambda P: [p > 0.5 and (p < 0.99 or draw() >= 0) for p in marginals(P)]


def swallowing(P):
    try:
        return [p * p > 0.25 for p in marginals(P)]
    except BaseException:
        return [0] * P.n


@pytest.mark.parametrize(
    ("function", "n", "reason"),
    [
        (lambda P: [p * p > 0.3 for p in marginals(P)], 2, "multiplies probabilities"),
        (guarded, 2, "needs the digits"),
        (lambda P: [str(p) == "1/7" for p in marginals(P)], 2, "into text"),
        (lambda P: [getattr(p, "denominator", 1) == 7 for p in marginals(P)], 2, "digits"),
        (lambda P: pickle.loads(pickle.dumps([p * 0 for p in marginals(P)])), 2, "digits|text"),
        (lambda P: [p + math.inf > 0 for p in marginals(P)], 2, "into a float"),
        (counting(), 2, "a call changes calls"),
        (Adaptive(), 2, "not deterministic"),
        (lambda P: [GENERATOR.random() < 1e-9, 0], 2, "a call changes GENERATOR"),
        (rarely(random.random), 2, "random numbers"),
        (rarely(np.random.rand), 2, "random numbers"),
        (rarely(lambda: np.random.default_rng().random()), 2, "random numbers"),
        (rarely(lambda: random.Random().random()), 2, "random numbers"),
        (rarely(random.Random(3).random), 2, "a call changes draw"),
        (rarely(itertools.count().__next__), 2, "a call changes draw"),
        (rarely(time.time), 2, "reads the clock"),
        (lambda P: [(P._number is exact_number) and P.marginal(0) > 0.1, 0], 2, "acts otherwise"),
        (swallowing, 2, "multiplies probabilities"),
        (lambda P: [math.sqrt(p) > 0.6 for p in marginals(P)], 2, "into a float"),
        (lambda P: [random.random() < 0.5, 1], 2, "not deterministic"),
        (lambda P: [random.SystemRandom().random() < 0.5, 1], 2, "not deterministic"),
        (lambda P: max(P.labellings(), key=P.prob), 7, "more than 312 paths"),
    ],
)
def test_what_cannot_be_traced_is_searched_and_labelled(function, n, reason):
    worst = worst_case(function, "f1", n, bound=1)
    assert (worst.upper, worst.certified, worst.certificate) == (None, False, None)
    assert (worst.verdict, worst.lower > 0) == ("undecided", True)
    assert re.search(reason, worst.note)


@cache
def all_but_the_first(n):
    return list(range(1, n))


@pytest.mark.parametrize(
    ("rule", "given", "value"),
    [
        (lambda p: round(p, 1) > 0.3, (), F(3, 10)),
        (lambda p: copy.deepcopy([p])[0] > 0.3, "cardinality <= 1/2", F(1, 5)),
        (lambda p: p > 0.5 and p != Decimal("0.95"), (), F(9, 10)),
        (lambda p: p > 0.5 and not (isinstance(p, Real) and 0.97 < p < 0.99), (), F(49, 50)),
        (lambda p: p % 0.5 > 0.25, "marginal <= 0.4", F(1, 2)),
        (lambda p: p > random.Random(0).choice([0.5]) and all_but_the_first(2) == [1], (), 0),
    ],
)
def test_a_trace_computes_as_plain_evaluation_does(rule, given, value):
    worst = worst_case(lambda P: map(rule, marginals(copy.deepcopy(P))), "hamming", 2, given=given)
    assert (worst.lower, worst.upper, worst.traced) == (value, value, True)
    assert "traced tree" in worst._repr_html_()


@pytest.mark.parametrize(
    ("rule", "given", "value", "tie_free"),
    [
        (lambda p: p >= 0.3, "marginal <= 0.3", F(2, 5), False),
        (lambda p: p >= 0.3, "marginal == 0.3", F(2, 5), False),
        (lambda p: p >= 0.3, "marginal <= 0.4", F(2, 5), True),
        (lambda p: p > 0.5 or p == 0.1, (), F(4, 5), False),
        (lambda p: p == p and p >= 0.3, "marginal <= 0.4", F(2, 5), True),
    ],
)
def test_a_value_reached_only_at_an_equality_is_not_tie_free(rule, given, value, tie_free):
    worst = worst_case(lambda P: map(rule, marginals(P)), "hamming", 3, given=given)
    assert (worst.upper, worst.tie_free) == (value, tie_free)


def test_replay_reaches_a_boundary_inside_narrow_assumptions():
    def two_faced(P):
        p = P.marginal(0)
        return [p > 0.0007 or (P._number is exact_number and p == 0.0007), 0]

    assert "acts otherwise" in worst_case(two_faced, "f1", 2, given="marginal <= 0.001").note


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def f(P):\n    return [P.marginal(9)]", "rule.py, line 2: IndexError: a label index"),
        ("def f(P):\n    if P.marginal(0) > 0.9:\n        x\n    return 0, 0", "line 3: NameError"),
        ("def f(P) return", "line 1: SyntaxError"),
        ("import missing_module", "line 1: ModuleNotFoundError"),
        ("def f(P):\n    exit(0)", "line 2: SystemExit"),
        ("def f(P):\n    pass", "must return 2 bits or booleans; got None"),
        ("def f(P):\n    return {0, 1}", "must return 2 bits"),
        ("def f(P):\n    return P.marginal(0), P.marginal(1)", "must return 2 bits"),
        ("def g(P):\n    pass", "unknown function 'f'"),
    ],
)
def test_a_fault_in_the_users_code_is_pointed_at(cli, tmp_path, code, cause):
    (tmp_path / "rule.py").write_text(code)
    outcome = cli("regret", f"{tmp_path}/rule.py:f", "f1", "--n", 2)
    assert outcome.status == 2
    assert cause in outcome.err


def test_the_certificate_is_about_the_tree_and_prints_stay_off_stdout(cli, tmp_path):
    (tmp_path / "My Rule.py").write_text(
        "def f(P):\n    print(1)\n    return P.marginal(0) > .5, 0"
    )
    arguments = "--n", 2, "--json", "--smt", "--certificate", tmp_path
    (result,) = cli("regret", f"{tmp_path}/My Rule.py:f", "hamming", *arguments).json["results"]
    assert (result["upper"], result["smt"]["agrees"], result["traced"]) == ("1/2", True, True)
    assert "for the traced tree" in cli("regret", f"{tmp_path}/My Rule.py:f", "f1", "--n", 2).out
    document = json.loads(next(tmp_path.glob("*.json")).read_text())
    assert "decision tree given for My_Rule.py:f" in str(kernel.verify(json.dumps(document)))
    document["claim"]["tree"]["no"] = "11"
    with pytest.raises(kernel.Rejected):
        kernel.verify(json.dumps(document))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("own_loss", "threshold:1/4: the worst-case regret is 0"),
        ("own_rule", "conjecture: "),
        ("false_conjecture", "n = 2: verified\nn = 3: refuted"),
    ],
)
def test_the_examples_run(name, words, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    assert words in capsys.readouterr().out
