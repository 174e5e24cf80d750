import json
import math
import random
import runpy
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from counterexamples import distributions
from proofcheck import Distribution, InputError, kernel, predict, regret, worst_case
from proofcheck.model.rules import as_rule
from proofcheck.progress import Clock
from proofcheck.worstcase import supremum
from proofcheck.worstcase.problem import pose
from proofcheck.worstcase.tracing import trace

EXAMPLES = Path(__file__).parent.parent / "examples"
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
    tree = trace(rule.function, pose(rule, "f1", 3), Clock())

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


def unseen_comparison(P):
    try:
        return [P.marginal(0) % 1 > 0, 0]
    except TypeError:
        return [0, 0]


def swallowing(P):
    try:
        return [p * p > 0.25 for p in marginals(P)]
    except BaseException:
        return [0] * P.n


@pytest.mark.parametrize(
    ("function", "n", "reason"),
    [
        (lambda P: [p * p > 0.3 for p in marginals(P)], 2, "multiplies probabilities"),
        (unseen_comparison, 2, "acts otherwise"),
        (swallowing, 2, "multiplies probabilities"),
        (lambda P: [math.sqrt(p) > 0.6 for p in marginals(P)], 2, "into a float"),
        (lambda P: [random.random() < 0.5, 1], 2, "not deterministic"),
        (lambda P: [random.SystemRandom().random() < 0.5, 1], 2, "not deterministic"),
        (lambda P: [isinstance(P.marginal(0), F), 1], 2, "acts otherwise"),
        (lambda P: max(P.labellings(), key=P.prob), 7, "more than 156 paths"),
    ],
)
def test_what_cannot_be_traced_is_searched_and_labelled(function, n, reason):
    worst = worst_case(function, "f1", n, bound=1)
    assert (worst.upper, worst.certified, worst.certificate) == (None, False, None)
    assert (worst.verdict, worst.lower > 0) == ("undecided", True)
    assert reason in worst.note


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
    assert (result["upper"], result["smt"]["agrees"]) == ("1/2", True)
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
