"""Errors, ratios, choices, tables, paths, independent labels and transfers, against brute force."""

import json
import math
import random
from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations, permutations, product

import pytest
import textbook
from question_certificates import NAMES, changed, stored, table_of

from proofcheck import kernel
from proofcheck.kernel.one_n import cells, independent, upper
from proofcheck.kernel.one_n import outputs as kinds
from proofcheck.kernel.one_n.cells import Cells
from proofcheck.kernel.one_n.certificate import (
    Case,
    ClaimAtOneN,
    Discharge,
    IndependentWitness,
    Leaf,
    Pick,
    Witness,
    cases,
    claim_at_one_n,
)
from proofcheck.kernel.one_n.certificate import Test as Fork
from proofcheck.kernel.one_n.forms import MOVED, Estimated, Event, Form
from proofcheck.kernel.one_n.independent import Independent
from proofcheck.kernel.one_n.losses import loss_named
from proofcheck.kernel.one_n.lower import check_witness
from proofcheck.kernel.one_n.problem import Problem
from proofcheck.kernel.one_n.trees import is_total, sees_only_marginals, terms_to_build, walk

TINY = F(1, 10**12)
SETS, RANKINGS, SINGLES = textbook.labellings(3), textbook.rankings(3), ((0,), (1,), (2,))


def rejected(text, reason=None):
    with pytest.raises(kernel.Rejected, match=reason):
        kernel.verify(text)
    return True


def problem_of(rule, loss, *given, n=3, **fields):
    asked = {"rule": rule, "loss": loss, "n": n, "given": list(given), "lower": "0", "upper": None}
    return Problem(claim_at_one_n(asked | fields))


def tenths(rng):
    """Coarse masses, so that ties and tight assumptions are common."""
    draws = rng.choices(rng.sample(SETS, rng.choice([2, 3, 8])), k=10)
    return {y: F(draws.count(y), 10) for y in draws}


def checked(problem, case, P, Q=None):
    masses, estimate = ({y: [mass] for y, mass in R.items()} if R else None for R in (P, Q))
    try:
        return check_witness(problem, Witness(case, SINGLES, masses, estimate))
    except kernel.Rejected:
        return None


# The stored certificates


@pytest.mark.parametrize("name", [name for name in NAMES if name != "transfer"])
def test_a_stored_supremum_is_accepted_and_nothing_beyond_it(name):
    claim, listed = stored(name)["claim"], stored(name)["cases"]
    assert f" is {claim['lower']}" in str(kernel.verify(changed(name))).replace("exactly ", "")
    if claim["lower"] != "unbounded":
        assert rejected(changed(name, claim={"upper": str(F(claim["upper"]) - TINY)}))
        assert rejected(changed(name, claim={"lower": str(F(claim["lower"]) + TINY)}))
    for k in range(0, len(listed), 5):
        assert rejected(changed(name, cases=listed[:k] + listed[k + 1 :]), "is missing")


@pytest.mark.parametrize(
    ("name", "claim", "words"),
    [
        ("tv-error", {}, "regret of cc, with the error tv:1/20, under subset loss is exactly 7/20"),
        ("ratio", {}, "ratio to the least risk of mode under hamming loss is exactly 5/3"),
        ("independent-ratio", {"upper": "unbounded"}, "loss is at least 16/13"),
        ("table", {}, "under own.py:weighted loss is exactly 1, by the table that is given"),
        (
            "independent",
            {"rule": "threshold:3/(2*n)"},
            "threshold:3/(2*n) under f1 loss is exactly 39/80",
        ),
        (
            "transfer",
            {},
            "for n = 3, given marginal <= 1/3, the largest regret under subset loss, as a function "
            "of the regret allowed under hamming loss, runs from (0, 1/3) to (1/9, 1/3), from "
            "(1/9, 2/3) to (1/3, 1), from (1/3, 1) to (1, 1); "
            "where it jumps, it has the later value",
        ),
    ],
)
def test_the_kernel_says_what_it_has_checked(name, claim, words):
    assert str(kernel.verify(changed(name, claim=claim))).endswith(words)


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("marginal-error", {"error": "marginal:1/9"}),
        ("marginal-error", {"error": "marginal:1/11"}),
        ("marginal-error", {"error": "tv:1/10"}),
        ("marginal-error", {"error": "regret:1/10"}),
        ("tv-error", {"error": "tv:1/19"}),
        ("tv-error", {"error": "tv:1/21"}),
        ("tv-error", {"error": "marginal:1/20"}),
        ("ratio", {"ratio": False}),
        ("ratio", {"lower": "unbounded", "upper": "9"}),
        ("unbounded-ratio", {"ratio": False}),
        ("unbounded-ratio", {"upper": "1000"}),
        ("cutoff", {"loss": "precision@1"}),
        ("cutoff", {"loss": "recall@2"}),
        ("cutoff", {"rule": "pick-one-label"}),
        ("gap", {"given": ["gap >= 1/11"]}),
        ("gap", {"given": ["gap >= 1/9"]}),
        ("heavy-mode", {"given": ["mode >= 1/2"]}),
        ("independent", {"given": []}),
        ("independent", {"given": ["independent", "size >= 0"]}),
        ("independent", {"rule": "top:1"}),
        ("independent", {"error": "tv:0"}),
        ("independent", {"error": "marginal:1/100"}),
        ("beam", {"rule": "beam:2"}),
        ("best-top", {"rule": "best-top:jaccard"}),
        ("transfer", {"loss": "jaccard"}),
        ("transfer", {"rule": "br"}),
        ("transfer", {"given": []}),
        ("transfer", {"ratio": True}),
    ],
    ids=str,
)
def test_a_certificate_does_not_serve_another_question(name, claim):
    assert rejected(changed(name, claim=claim))


# What a rule may output


def within(error, scores, z):
    """Whether scores that are each off by the error at most can fall in the order of z."""
    ceiling = math.inf
    for label in sorted(range(3), key=z.__getitem__):
        if (ceiling := min(ceiling, scores[label] + error)) < scores[label] - error:
            return False
    return True


def top(count, z):
    return tuple(int(rank <= count) for rank in z)


def allowed(rule, loss, error, P):
    p, (kind, _, level) = textbook.ASSUMPTIONS["marginal"](P), error.partition(":")
    if kind == "regret":
        outputs = RANKINGS if loss in textbook.RANKING_LOSSES else SETS
        return {h for h in outputs if textbook.regret(rule[8:], P, h) <= F(level)}
    if rule == "threshold:3/10":
        sides = [[b for b in (0, 1) if (2 * b - 1) * (m - F(3, 10)) >= -F(level)] for m in p]
        return set(product(*sides))
    scores = textbook.shares(P) if rule == "pick-one-label" else p
    orders = {z for z in RANKINGS if within(F(level), scores, z)}
    return orders if loss == "coverage" else {top(2, z) for z in orders}


@pytest.mark.parametrize(
    ("rule", "loss", "error"),
    [
        ("threshold:3/10", "f1", "marginal:1/10"),
        ("top:2", "f1", "marginal:1/10"),
        ("marginals", "coverage", "marginal:1/10"),
        ("marginals", "precision@2", "marginal:1/20"),
        ("pick-one-label", "coverage", "marginal:1/10"),
        ("pick-one-label", "recall@2", "marginal:0"),
        ("optimal:subset", "f1", "regret:1/10"),
        ("optimal:rank", "coverage", "regret:1/5"),
    ],
)
def test_under_an_error_the_margins_allow_what_some_estimate_does(rule, loss, error):
    rng, problem = random.Random(rule), problem_of(rule, loss, error=error)
    outputs = RANKINGS if problem.rule.outputs.name == "ranking" else SETS
    for P in (tenths(rng) for _ in range(25)):
        found = {h: x for h in outputs if (x := checked(problem, Case(h, outputs[3]), P))}
        assert set(found) == allowed(rule, loss, error, P)
        assert "marginal" in error or not any(tie_free for *_, tie_free in found.values())
        for z in RANKINGS if problem.cutoff else ():
            assert found.get(top(2, z), [None])[0] in (None, textbook.risk(loss, P, z))


@pytest.mark.parametrize(
    ("rule", "error"), [("cc", "tv"), ("br", "tv"), ("own.py:first", "marginal")]
)
def test_an_estimate_is_accepted_exactly_when_it_is_near_and_gives_the_prediction(rule, error):
    first = {"positive": {"1..": "1", "...": "-1/2"}, "yes": "100", "no": "000"}
    tree = {"tree": first} if "own" in rule else {}
    rng, problem, near = (
        random.Random(rule),
        problem_of(rule, "f1", error=f"{error}:2/5", **tree),
        0,
    )
    for P, Q in ((tenths(rng), tenths(rng)) for _ in range(40)):
        p, q = map(textbook.ASSUMPTIONS["marginal"], (P, Q))
        distance = sum(max(mass - Q.get(y, 0), 0) for y, mass in P.items())
        distance = max(abs(a - b) for a, b in zip(p, q)) if tree else distance
        outputs = {(int(q[0] > F(1, 2)), 0, 0)} if tree else textbook.admissible(rule, Q)
        for h, path in product(SETS, problem.paths or [""]):
            found = checked(problem, Case(h, SETS[3], (), path), P, Q)
            is_made = h in outputs and (not tree or path == "ny"[h[0]])
            assert bool(found) == (is_made and distance <= F(2, 5))
            assert not found or found[:2] == tuple(textbook.risk("f1", P, x) for x in (h, SETS[3]))
            near += bool(found)
    assert near > 4


def test_a_bound_with_an_estimate_is_the_largest_over_pairs_of_labellings():
    rng = random.Random(0)
    for _ in range(60):
        truth, seen = ({y: rng.randint(-3, 3) for y in SETS} for _ in range(2))
        seen, moved = seen if rng.random() < 0.8 else {}, rng.choice([0, -1, -3])
        terms = {Event("".join(map(str, y))): c for y, c in truth.items()}
        terms |= {Estimated(Event("".join(map(str, y)))): c for y, c in seen.items()}
        pairs = (truth[y] + seen.get(x, 0) + moved * (x != y) for y, x in product(SETS, SETS))
        assert upper._maximum(Cells(SINGLES), Form(terms | {MOVED: moved})) == max(pairs)


def weighted(y, h):
    return sum((i + 1) * (a != b) for i, (a, b) in enumerate(zip(y, h)))


@pytest.mark.parametrize("rule", ["beam:1", "beam:2", "beam:3", "best-top:f1"])
def test_the_paths_of_a_rule_lead_to_the_textbooks_outputs(rule):
    rng, lopsided = random.Random(rule), {"own.py:w": table_of(weighted, SETS)}
    problem = problem_of(rule, "own.py:w", tables=lopsided)
    for P in (tenths(rng) for _ in range(10)):
        tried = (Case(path.output, SETS[1], (), name) for name, path in problem.paths.items())
        found = {case.prediction: x for case in tried if (x := checked(problem, case, P))}
        assert set(found) == textbook.admissible(rule, P)
        assert all(found[h][0] == textbook.risk(weighted, P, h) for h in found)


def test_each_distribution_follows_one_branch_of_a_pick():
    options = [{"1..": F(1)}, {".1.": F(1)}, {"..1": F(1)}]
    branches = {pair: tuple(int(i in pair) for i in range(3)) for pair in combinations(range(3), 2)}
    tree, rng = Pick(options, branches), random.Random(0)
    problem = Problem(ClaimAtOneN("own.py:rule", "f1", 3, (), F(0), None, tree))
    for P in (tenths(rng) for _ in range(30)):
        tried = (Case(path.output, SETS[0], (), name) for name, path in walk(tree, 3))
        (made,) = (case.prediction for case in tried if checked(problem, case, P))
        assert made == max(textbook.admissible("top:2", P))


@pytest.mark.parametrize(("pattern", "only"), [(".1.", True), ("0..", True), ("1.0", False)])
def test_a_tree_sees_only_marginals_if_no_pattern_names_two_labels(pattern, only):
    def test(weights, yes="000", no="000"):
        return {"positive": weights, "yes": yes, "no": no}

    def pick(weights, then="000"):
        return {"largest": 1, "of": [{"...": "1"}, weights], "then": {"1": "000", "2": then}}

    inner = test({"...": "1", pattern: "1"})
    for tree in (
        inner,
        test({}, yes=inner),
        test({}, no=inner),
        pick({pattern: "1"}),
        pick({}, inner),
    ):
        assert sees_only_marginals(problem_of("own.py:f", "f1", tree=tree).claim.tree) == only


def test_a_pick_that_lacks_a_branch_is_named_in_the_statement():
    document = stored("pick")
    assert str(kernel.verify(json.dumps(document))).endswith("is exactly 1/6")
    del document["claim"]["tree"]["then"]["4"]
    document["cases"] = [case for case in document["cases"] if case["path"] != "(4)"]
    assert str(kernel.verify(json.dumps(document))).endswith("wherever the tree gives an output")


@pytest.mark.parametrize(
    ("path", "weights", "is_empty"),
    [("y", {"yes 1": 1}, True), ("y", {"yes 1": 0}, False), ("n", {"no 1": 1}, False)],
)
def test_a_ray_may_reach_zero_only_with_weight_on_a_strict_margin(path, weights, is_empty):
    problem = problem_of("own.py:f", "f1", tree={"positive": {}, "yes": "000", "no": "000"})
    discharge = Discharge(Case(SETS[0], SETS[0], (), path), "none", Leaf(weights, is_ray=True))
    try:
        assert list(upper.bounds(problem, discharge, F(1))) == []
    except kernel.Rejected:
        assert not is_empty
    else:
        assert is_empty


def test_a_ray_that_is_slightly_positive_is_rejected():
    leaf = Leaf({"label 1": F(1, 100)}, is_ray=True)
    with pytest.raises(kernel.Rejected, match="reaches 1/200"):
        list(
            upper.bounds(problem_of("br", "f1"), Discharge(Case(SETS[0], SETS[0]), "none", leaf), 1)
        )


def test_picks_are_found_and_measured_at_any_depth():
    options, leaf = [{"1..": F(1)}, {".1.": F(1), "..1": F(1)}, {}], (0, 0, 0)
    inner = Pick(options, {(0,): leaf, (2,): Fork({}, leaf, leaf)})
    assert terms_to_build(inner) == (2 * 2 + 3 + 1) + (2 + 3 + 2 * 1) * 2
    outer = Pick(options[:2], {(0,): inner, (1,): Pick([], {})})
    assert terms_to_build(outer) == terms_to_build(inner) + (2 + 3) * 3 + (2 + 3)
    whole = Pick(options[:2], {(0,): leaf, (1,): leaf})
    trees = whole, Fork({}, whole, leaf), Fork({}, inner, leaf), Fork({}, leaf, inner), outer
    assert list(map(is_total, (*trees, Pick([], {})))) == [True, True, False, False, False, False]


# Assumptions with a choice, and the cases


@pytest.mark.parametrize(
    "given", [["gap >= 1/5"], ["mode >= 2/5"], ["mode >= 3/10", "gap >= 1/10"]]
)
def test_an_assumption_holds_exactly_when_it_does_for_some_choice(given):
    rng, problem, met = random.Random(0), problem_of("br", "f1", *given), set()
    for P in (tenths(rng) for _ in range(16)):
        h, choices = min(textbook.admissible("br", P)), product(SETS, repeat=len(given))
        holds = any(checked(problem, Case(h, h, (), "", chosen), P) for chosen in choices)
        assert holds == all(textbook.meets(text, P) for text in given)
        met.add(holds)
    assert met == {False, True}


@pytest.mark.parametrize(
    ("rule", "loss", "given"),
    [
        ("dbr", "f1", ["gap >= 0"]),
        ("cc", "f1", ["mode >= 0"]),
        ("br", "f1", ["gap >= 0", "mode >= 0"]),
        ("marginals", "coverage", ["mode >= 0"]),
        ("marginals", "recall@2", []),
        ("rpc", "recall@2", []),
        ("br", "own.py:w", []),
        ("optimal:own.py:w", "f1", []),
        ("marginals", "own.py:first", []),
    ],
    ids=str,
)
def test_the_required_cases_are_all_cases_up_to_a_valid_symmetry(rule, loss, given):
    tables = {"own.py:w": table_of(weighted, SETS)}
    tables["own.py:first"] = table_of(lambda y, z: y[0] * z[0], RANKINGS)
    problem = problem_of(rule, loss, *given, tables=tables)
    assert problem.symmetric == (rule != "cc" and "own" not in rule + loss)
    orders = list(permutations(range(3))) if problem.symmetric else [range(3)]
    covered = {
        tuple(tuple(row[i] for i in order) for row in (*case[:3], *case.choices) if row)
        for case in problem.required_cases()
        for order in orders
    }
    outputs = RANKINGS if problem.rule.outputs.name == "ranking" else SETS
    outputs = [h for h in SETS if sum(h) == 2] if problem.cutoff else outputs
    assert covered == set(product(outputs, outputs, *[SETS] * (len(given) + (rule == "dbr"))))


def test_neither_a_beam_nor_a_tree_is_symmetric():
    assert not problem_of("beam:2", "f1").symmetric
    assert not problem_of("own.py:rule", "f1", tree="000").symmetric


def test_a_witness_under_an_error_may_be_free_of_ties():
    assert kernel.verify(changed("marginal-error")).witness_is_tie_free


def test_a_case_is_named_by_all_its_parts():
    assert Case((0, 1), (1, 1)).in_words(kinds.SETS) == "01 against 11"
    case = Case((2, 1), (1, 2), (0, 1), "yn", ((1, 1),))
    assert case.in_words(kinds.RANKINGS) == "(2, 1) by way of 01 at 'yn' against (1, 2) with 11"


def test_a_claim_is_about_the_regret_by_default_and_can_be_hashed():
    assert not ClaimAtOneN("br", "f1", 2, (), F(0), None).ratio
    assert len({kernel.verify(changed("table")).claim for _ in range(2)}) == 1


def test_the_memory_for_one_case_counts_each_slot_and_each_bit(monkeypatch):
    monkeypatch.setattr(cells, "MAX_STORED_BITS", 2 * 64 + 1)
    assert Cells(((0,),)).means(Form({Event("1"): 1})).numerators == [0, 1]
    with pytest.raises(kernel.Rejected, match="memory for one case"):
        Cells(((0,),)).means(Form({Event("."): 1}))


# Tables


def test_a_table_is_symmetric_only_if_no_entry_tells_labels_apart():
    def loss_of(function):
        claim = problem_of("br", "f1", tables={"own.py:f": table_of(function, SETS)}).claim
        return loss_named("own.py:f", 3, claim.tables)

    plain = loss_of(lambda y, h: textbook.loss("f1", y, h))
    assert (plain.symmetric, plain.is_ever_negative) == (True, False)
    for odd in (1, 0, 0), (0, 0, 1), (0, 1, 1):
        assert not loss_of(lambda y, h, odd=odd: int(y == odd and not any(h))).symmetric
        assert not loss_of(lambda y, h, odd=odd: int(h == odd and not any(y))).symmetric
    assert loss_of(lambda y, h: -F(y == h, 2)).is_ever_negative
    assert not loss_named("coverage", 3, {}).is_ever_negative


def test_a_table_that_is_symmetric_is_still_not_averaged():
    tables = {"own.py:f": table_of(lambda y, h: textbook.loss("f1", y, h), SETS)}
    for rule, loss in ("br", "own.py:f"), ("optimal:own.py:f", "f1"), ("best-top:f1", "f1"):
        problem = problem_of(rule, loss, tables=tables)
        assert (problem.symmetric, problem.can_group) == (True, False)


# Independent labels


def product_of(marginals):
    labellings = textbook.labellings(len(marginals))
    return {y: math.prod(p if b else 1 - p for p, b in zip(marginals, y)) for y in labellings}


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ([], "0"),
        (["gap >= 1/5"], "1/10"),
        (["marginal <= 7/10", "marginal >= 1/5"], "1/10"),
        (["gap >= 3/10"], "0"),
    ],
    ids=str,
)
@pytest.mark.parametrize("loss", ["f1", "hamming"])
def test_independent_labels_are_bounded_by_a_grid_that_holds_the_corners(loss, given, error):
    fields = {"error": f"marginal:{error}"} if F(error) else {}
    checker = Independent(problem_of("threshold:2/5", loss, "independent", *given, n=2, **fields))
    outputs, risks = textbook.labellings(2), []
    for ps in combinations([F(k // 2, 10) for k in range(-2, 24)], 2):
        P = product_of(ps)
        is_allowed = min(P.values()) >= 0 and all(textbook.meets(text, P) for text in given)
        for h in outputs:
            leads = [(2 * bit - 1) * (p - F(2, 5)) + F(error) for p, bit in zip(ps, h)]
            witness = IndependentWitness(Case(h, (0, 1)), [[p] for p in ps])
            if not is_allowed or min(leads) < 0:
                with pytest.raises(kernel.Rejected):
                    checker.check_witness(witness)
                continue
            own, rivals = (textbook.risk(loss, P, output) for output in (h, (0, 1)))
            assert checker.check_witness(witness) == (own, rivals, min(leads) > 0)
            risks.append((own, min(textbook.risk(loss, P, g) for g in outputs)))
    for rate in 1, 3:
        assert checker.largest_excess(F(rate)) == max(own - rate * least for own, least in risks)


@pytest.mark.parametrize(
    ("rule", "loss", "given", "error", "excess"),
    [
        ("threshold:0", "fp", [], None, 2),
        ("threshold:1", "fn", [], None, 2),
        ("br", "fp + fn", [], "marginal:1/10", F(2, 5)),
        ("br", "3*fp + fn", [], "marginal:1/10", F(14, 5)),
        ("br", "3*fp + fn", ["gap >= 1/10"], None, F(6, 5)),
        ("br", "fp + 3*fn", ["gap >= 1/10"], None, F(6, 5)),
        ("br", "2*tp", [], None, 4),
    ],
    ids=str,
)
def test_each_end_of_an_interval_is_tried(rule, loss, given, error, excess):
    problem = problem_of(
        rule, loss, "independent", *given, n=2, **{"error": error} if error else {}
    )
    assert Independent(problem).largest_excess(F(1)) == excess


def test_the_corners_are_counted_before_they_are_tried(monkeypatch):
    checker = Independent(problem_of("br", "f1", "independent", n=2))
    monkeypatch.setattr(independent, "MAX_CORNERS", 36)  # two of eight kinds of label
    assert checker.largest_excess(F(1)) == F(1, 3)
    monkeypatch.setattr(independent, "MAX_CORNERS", 35)
    with pytest.raises(kernel.Rejected, match="number of corners"):
        checker.largest_excess(F(1))


@pytest.mark.parametrize(("bits", "work"), [(63, 36), (64, 4 * 36), (128, 9 * 36)])
def test_a_long_level_counts_for_more(monkeypatch, bits, work):
    checker = Independent(problem_of(f"threshold:1/2^{bits - 1}", "f1", "independent", n=2))
    monkeypatch.setattr(independent, "MAX_CORNERS", work)
    assert checker.largest_excess(F(1)) > 0
    monkeypatch.setattr(independent, "MAX_CORNERS", work - 1)
    with pytest.raises(kernel.Rejected, match="number of corners"):
        checker.largest_excess(F(1))


# Transfers


def with_segments(*changes):
    document = stored("transfer")
    for segment, place, change in changes:
        ends = document["claim"]["segments"][segment]
        ends[place] = str(F(ends[place]) + change)
    return json.dumps(document)


@pytest.mark.parametrize(("segment", "place"), list(product(range(3), (1, 3))))
def test_no_value_of_a_transfer_can_be_moved(segment, place):
    assert rejected(with_segments((segment, place, TINY)), "does not reach")
    assert rejected(with_segments((segment, place, -TINY)), "only bounded by")


def test_a_segment_ends_before_a_jump():
    for shift in TINY, -TINY:
        assert rejected(with_segments((0, 2, shift), (1, 0, shift)))
    document = stored("transfer")
    document["claim"]["segments"], document["proofs"] = (
        part[:1] for part in (document["claim"]["segments"], document["proofs"])
    )
    assert rejected(json.dumps(document), "a ray must be negative")


def test_a_ray_has_to_be_negative_where_its_segment_starts():
    document = stored("transfer")
    first = document["proofs"][0]
    first["cases"] = [case | {"proof": {"ray": {}}} for case in first["cases"]]
    assert rejected(json.dumps(document), "a ray must be negative")
    with pytest.raises(kernel.Rejected, match="a ray must be negative"):
        list(upper.bounds(problem_of("br", "f1"), cases(first["cases"])[0], F(1)))


def test_a_transfer_without_assumptions_names_none():
    verified = kernel.verify(changed("transfer"))
    plain = replace(verified, claim=replace(verified.claim, given=()))
    assert str(plain).startswith("for n = 3 the largest regret")
    tabled = replace(verified, claim=replace(verified.claim, tables={"own.py:loss": {}}))
    assert str(tabled).endswith("by the table that is given")
