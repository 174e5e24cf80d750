from fractions import Fraction as F

import pytest
import textbook

import proofcheck
from counterexamples import SearchError, maximise, shrink
from proofcheck import guess_formula, predict, regret, risk, search, worst_case
from proofcheck.model.arithmetic import bound_at
from proofcheck.worstcase import solver, supremum


@pytest.mark.parametrize(
    ("rule", "loss", "n", "given"),
    [
        ("clr", "hamming", 5, ["marginal <= 1/2"]),
        ("clr", "f1", 4, []),
        ("cc", "f1", 4, []),
        ("mode", "jaccard", 4, ["cardinality == 3/2"]),
        ("marginals", "coverage", 4, []),
    ],
)
@pytest.mark.slow
def test_search_reaches_the_certified_value_without_the_solver(rule, loss, n, given, monkeypatch):
    exact = worst_case(rule, loss, n, given=given).upper
    for module in solver, supremum:
        monkeypatch.delattr(module, "solve")
    found = search(rule, loss, n, given=given, examples=3000)
    assert F(99, 100) * exact <= found.lower <= exact
    P, witness = found.witness.distribution, found.witness
    assert risk(loss, P, witness.prediction) - risk(loss, P, witness.best) == witness.regret
    assert (found.upper, abs(found.lower - witness.regret) < F(1, 1000)) == (None, True)


def test_a_black_box_is_searched_repeatably():
    def rule(P):
        return [P.marginal(i) ** 2 > 0.25 for i in range(P.n)]

    first, again = (search(rule, "f1", 4, examples=2000, seed=5) for _ in range(2))
    assert first == again
    assert regret(rule, "f1", first.witness.distribution) == first.lower > F(85, 100) * F(2, 3)


def test_independent_labels_can_be_assumed(cli):
    assert search("br", "subset", 3, given="independent", examples=200).lower == 0
    outcome = cli(
        *["search", "br", "f1", "--n", "3", "--given", "independent", "--examples", "500", "--json"]
    )
    (result,) = outcome.json["results"]
    P = proofcheck.Distribution(result["witness"]["distribution"])
    assert P.prob("111") == P.marginal(0) * P.marginal(1) * P.marginal(2)
    assert (result["upper"], F(result["lower"]) > F(1, 3)) == (None, True)


@pytest.mark.parametrize(
    ("bound", "status", "verdict"), [("1/2", 1, "refuted"), (1, 0, "supported")]
)
def test_a_search_refutes_or_supports_but_never_verifies(cli, bound, status, verdict):
    outcome = cli("search", "br", "f1", "--n", 3, "--examples", 300, "--bound", bound, "--json")
    assert (outcome.status, outcome.json["results"][0]["verdict"]) == (status, verdict)


def test_a_refuted_bound_has_a_small_counterexample():
    worst = worst_case("br", "f1", 3, bound="1/2")
    for witness in worst.witness, worst.counterexample:
        assert len(witness.distribution.masses) <= 3
        assert regret("br", "f1", witness.distribution) > F(1, 2)
        assert not predict("br", witness.distribution).tied
    assert max(mass.denominator for mass in worst.counterexample.distribution.masses.values()) < 20


def test_any_objective_can_be_maximised():
    def covariance(table):
        first, second = (sum(m for y, m in table.items() if y[i]) for i in (0, 1))
        return table.get((1, 1), 0) - first * second

    found = maximise(covariance, 2, examples=1000)
    assert F(249, 1000) < found.value == covariance(found.table) <= F(1, 4)
    assert shrink(found.table, lambda t: covariance(t) > 0) == {(0, 0): F(1, 2), (1, 1): F(1, 2)}


def test_a_search_that_meets_nothing_fails():
    with pytest.raises(SearchError, match="accepted none"):
        maximise(lambda table: None, 2, examples=10)
    with pytest.raises(SearchError, match="to begin with"):
        shrink({"a": F(1)}, lambda table: False)


@pytest.mark.parametrize(
    ("value", "sizes", "spelling"),
    [
        (lambda n: F(n, n + 1), range(2, 6), "n/(n + 1)"),
        (lambda n: F(1, 2) - F(1, 2**n), range(2, 6), "1/2 - 2^-n"),
        (lambda n: F(2, 3), range(2, 5), "2/3"),
        (lambda n: F(n * n // 4, n * (n + 1)), range(2, 11), None),
        (lambda n: F(n * (2 * n * n - n - 2), (2 * n - 1) * (n * n + n + 4)), range(3, 12), None),
        (lambda n: F(3 - n, 7 * n) - F(5, 2**n), range(2, 12), None),
    ],
)
def test_a_guessed_formula_holds_far_beyond_its_values(value, sizes, spelling):
    formula = guess_formula({n: value(n) for n in sizes})
    assert spelling in (None, formula)
    assert [bound_at(formula, n) for n in (40, 41)] == [value(40), value(41)]


@pytest.mark.parametrize(
    "values",
    [
        ["5/12", "51/80", "1277/1680", "1675/2016", "32281/36960"],  # cc f1
        ["1/6"] * 3 + ["6/35"] * 7 + ["35/204"] * 3,  # gfm jaccard
        ["2/3", "3/4", "4/5"],  # nothing is left to test on
        [],
    ],
)
def test_nothing_is_offered_without_a_formula_that_survives_a_test(values):
    assert guess_formula(dict(enumerate(values, start=2))) is None


@pytest.mark.slow
def test_the_guess_is_a_bound_that_regret_accepts(cli):
    question = "regret", "clr", "hamming", "--given", "marginal <= 1/2", "--json"
    formula = cli(*question, "--n", "2..9").json["formula"]
    results = cli(*question, "--n", "10,11", "--bound", formula).json["results"]
    assert [result["bound"] for result in results] == [result["upper"] for result in results]


def test_results_show_themselves_in_a_notebook():
    def rule(P):
        return [0] * P.n

    rule.__name__ = "<script>"
    html = worst_case(rule, "f1", 2, bound=0)._repr_html_()
    assert ("&lt;script&gt;" in html, "<script>" in html, "refuted" in html) == (True, False, True)
    assert "<td>2/3</td>" in proofcheck.check("theorem-4.2", 2)._repr_html_()


@pytest.mark.slow
def test_groups_of_like_labels_beat_theorem_4_1s_bound_at_13():
    worst = worst_case("clr", "hamming", 13, bound="floor(n^2/4)/(n*(n+1))")
    assert worst.verdict == "refuted"
    assert worst.lower > F(751247, 3250000)
    assert worst.upper - worst.lower < F(1, 100)


@pytest.mark.parametrize("n", [9, *(pytest.param(n, marks=pytest.mark.slow) for n in (10, 11, 12))])
def test_theorem_4_1_does_not_need_its_assumption_below_13(n):
    worst = worst_case("clr", "hamming", n)
    assert worst.lower == worst.upper == F(n * n // 4, n * (n + 1))


@pytest.mark.parametrize(
    ("loss", "n", "value"), [("f1", 12, "154/169"), ("fbeta:2", 7, "99/116")], ids=str
)
def test_splits_of_whole_groups_close_the_f_losses(loss, n, value):
    worst = worst_case("clr", loss, n)
    assert worst.lower == worst.upper == F(value)
    assert worst.certified


@pytest.mark.parametrize(
    ("rule", "loss", "n", "given", "least"),
    [
        ("rpc", "rank-normalized", 8, [], "5/21"),
        ("clr", "jaccard", 14, ["cardinality <= 3"], "13/14"),
        pytest.param("clr", "hamming", 100, [], "6305977/25000000", marks=pytest.mark.slow),
    ],
    ids=str,
)
@pytest.mark.slow
def test_a_search_over_groups_goes_past_the_limit_of_single_labels(rule, loss, n, given, least):
    worst = proofcheck.search(rule, loss, n, given=given)
    P, h = worst.witness.distribution, worst.witness.prediction
    assert worst.lower >= F(least)
    assert 0 <= worst.lower - risk(loss, P, h) + risk(loss, P, worst.witness.best) <= F(1, 1000)
    assert all(textbook.meets(text, P.masses) for text in given)


@pytest.mark.parametrize(
    ("rule", "loss", "n", "given"),
    [("clr", "hamming", 40, []), ("rpc", "rank", 9, []), ("clr", "f1", 14, ["cardinality <= 3"])],
)
def test_a_search_over_groups_that_has_no_time_stops_at_its_first_witness(rule, loss, n, given):
    steps = []
    worst = proofcheck.search(
        rule, loss, n, given=given, seconds=0, progress=lambda *x: steps.append(x)
    )
    assert steps == []
    assert worst.lower >= 0
