"""The parts of the argument for all n, each against brute force on explicit labellings."""

import random
from collections import Counter
from contextlib import nullcontext
from fractions import Fraction as F
from itertools import combinations, permutations, product
from math import prod

import pytest
import textbook
from all_n_certificates import atom, group, trivial_upper, up_to

from proofcheck import kernel
from proofcheck.kernel import algebra
from proofcheck.kernel.algebra import EPSILON, SYMBOLIC, Ratio
from proofcheck.kernel.all_n import certificate, lower, splits
from proofcheck.kernel.all_n.definitions import Group, Subject
from proofcheck.kernel.all_n.lower import check_family
from proofcheck.kernel.all_n.mode import ModeArgument
from proofcheck.kernel.all_n.upper import COUNTS, Argument
from proofcheck.kernel.expression import EXACT, evaluate, parse

TINY = F(1, 10**9)
COLUMNS = {"b": (1, 1), "e": (1, 0), "m": (0, 1), "z": (0, 0)}
GIVEN = ["marginal <= 2/3", "marginal >= 1/4", "cardinality <= 2", "size >= 1", "size <= 3"]


def value(ratio, point):
    def of(polynomial):
        return sum(c * prod(point[x] for x in monomial) for monomial, c in polynomial)

    return ratio.scale * prod(F(of(f)) ** power for f, power in ratio.factors.items())


# Ratios of polynomials


def random_formula(rng, depth):
    if not depth or rng.random() < 0.1:
        return rng.choice(["x", "y", "x", "(x + 1)", "(y + 2)", "0", "1", "2", "(1/2)", "(0 - 1)"])
    a, b = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    shapes = [f"({a} {sign} {b})" for sign in "++--**//"]
    shapes += [f"{a}^2" if "^" not in a else a, f"({a})^-1", f"(-1)^({a})", f"({a})^0", f"({a})^3"]
    shapes += [f"floor({a})", f"ceil({a})", f"abs({a})", f"min({a}, {b})", f"max({a}, {b})"]
    return rng.choice(shapes)


def test_a_ratio_has_the_values_and_signs_of_its_formula():
    rng, computed = random.Random(0), 0
    variables = {name: Ratio.variable(name) for name in "xy"}
    for _ in range(1500):
        formula = parse(random_formula(rng, 3), "xy")
        try:
            ratio = Ratio.of(evaluate(formula, variables, SYMBOLIC))
        except kernel.Rejected:
            continue
        computed += 1
        for point in ({"x": x, "y": y} for x, y in [(0, 0), (0, 3), (1, 0), (2, 1), (50, 7)]):
            try:
                exact = evaluate(formula, point)
            except kernel.Rejected:  # 0 over something that has no value
                continue
            assert value(ratio, point) == exact
            assert (exact > 0) - (exact < 0) in ratio.signs()
            assert value(ratio.positive_terms(), point) >= max(exact, 0)
            assert exact.denominator == 1 or not ratio.is_whole()
    assert computed > 600


def symbolic(text):
    variables = {"x": Ratio.variable("x"), "y": Ratio.variable("y"), "e": Ratio.variable(EPSILON)}
    return Ratio.of(evaluate(parse(text, variables), variables, SYMBOLIC))


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        *(("x + 1", {1}), ("x", {0, 1}), ("x - y", {-1, 0, 1}), ("(x - y)^2", {0, 1}), ("0", {0})),
        *(("e", {1}), ("e - e^2*x", {1}), ("x - e", {-1, 0, 1}), ("x + e", {1}), ("x*e", {0, 1})),
        *(("1/(-1 - x)", {-1}), ("x/(x + 1) - 1", {-1}), ("1 - e", {1}), ("-x - e", {-1})),
    ],
)
def test_the_signs_that_coefficients_show(text, signs):
    assert symbolic(text).signs() == signs


@pytest.mark.parametrize(
    ("text", "equal"),
    [
        *(("floor((4*x + 3)/2)", "2*x + 1"), ("ceil(x + 1/3)", "x + 1"), ("(-1)^(2*x + 1)", "-1")),
        *(("floor(1/(x + 2) - 2)", "-2"), ("floor(1/(x + 2) + 2)", "2"), ("max(x, 0)", "x")),
        *(("max(0, x)", "x"), ("min(x, x + 1)", "x"), ("abs(-x)", "x"), ("0/(x - y)", "0")),
        *(("1/(1/(x + 1))", "x + 1"), ("1/(-1 - x)^2", "(x + 1)^-2"), ("(x/2 + 1/2)*2", "x + 1")),
    ],
)
def test_formulas_that_the_kernel_can_compute(text, equal):
    assert (symbolic(text) - symbolic(equal)).is_zero()


@pytest.mark.parametrize(
    "text", ["floor(1/(x + 2) - 3)", "floor(1/(x + 2) + 3)", "(-1)^(1/2)", "(-1)^(x/2)"]
)
def test_formulas_that_it_cannot_are_rejected(text):
    with pytest.raises(kernel.Rejected):
        symbolic(text)


def test_factors_that_cancel_leave_a_constant():
    assert [symbolic(text).constant() for text in ("(x + 1)/(x + 1)", "0*x")] == [1, 0]


@pytest.mark.parametrize(
    ("allowed", "refused", "cause"),
    [
        ("((x + 1)^8*(y + 1))^8", "((x + 1)^9*(y + 1))^8", "an exponent"),
        ("2^64", "2^65", "an exponent"),
        ("(2^32)^63", "(2^32)^64", "size of a coefficient"),
    ],
)
def test_powers_are_capped(allowed, refused, cause):
    assert symbolic(allowed).signs() == {1}
    with pytest.raises(kernel.Rejected, match=cause):
        symbolic(refused)


def test_a_long_coefficient_counts_as_several_terms_of_a_product(monkeypatch):
    monkeypatch.setattr(algebra, "MAX_PRODUCTS", 1)
    short, long = (frozenset([(("x",), 2**bits - 1)]) for bits in (255, 256))
    assert algebra._product(short, short) == {(("x", "x"), (2**255 - 1) ** 2)}
    with pytest.raises(kernel.Rejected, match="size of a product"):
        algebra._product(short, long)


def test_a_sum_has_the_least_common_denominator():
    total = symbolic("1/(x + 1)^2 + 1/(x + 1) + 1/(2*x + 2)")
    assert sorted(total.factors.values()) == [-2, 1]
    assert value(total.at("x", symbolic("y + 1")), {"y": 0}) == F(1, 4) + F(1, 2) + F(1, 4)


def test_only_negative_terms_are_dropped():
    assert (symbolic("(x - y + 1)/(2*x + 2)").positive_terms() - F(1, 2)).signs() == {0}
    assert symbolic("-(x - y)^2").positive_terms().is_zero()


# Splits


def test_the_leaves_hold_every_point():
    tree = ["u v", ["u", None, ["v u", None, None]], ["v", ["u", None, None], None]]
    reached = set()
    for leaf in splits._leaves(splits.root("uv"), certificate.splits(tree)):
        numbers = splits.numbers(leaf)
        points = ({"u": u, "v": v} for u, v in product(range(6), repeat=2))
        in_leaf = {(value(numbers["u"], point), value(numbers["v"], point)) for point in points}
        assert not in_leaf & reached
        reached |= in_leaf
    assert reached >= set(product(range(5), repeat=2))


# The upper bound


def laid_out(sizes):
    """Each label's group, then the prediction and the rival."""
    names = [name for name in COLUMNS for _ in range(sizes[name])]
    return names, *zip(*(COLUMNS[name] for name in names))


def summed_margins(rule, given, names, h, y):
    """By the textbook, label by label. Each vote is at its most favourable."""
    n, of = len(y), {g: [i for i, name in enumerate(names) if name == g] for g in COLUMNS}
    margins = {}
    for g, labels in of.items():
        sign = 1 if COLUMNS[g][0] else -1
        if rule == "threshold:1/3":
            margins[g] = sum(sign * (y[i] - F(1, 3)) for i in labels)
        if rule == "clr":
            votes = (
                F(1, 2) if j in labels else 1 - (y[i] < y[j]) if sign > 0 else y[i] > y[j]
                for i in labels
                for j in range(n)
                if j != i
            )
            margins[g] = sign * (sum(votes) + sum(y[i] - (n - sum(y)) for i in labels))
        for side, level in (text.split()[1:] for text in given if "marginal" in text):
            lead = sum(y[i] - F(level) for i in labels)
            margins[f"marginal {g} {side} {level}"] = lead if side == ">=" else -lead
    if rule == "top:2":
        for a, b in product("be", "mz"):
            margins[f"{a} over {b}"] = sum(y[i] - y[j] for i in of[a] for j in of[b])
    loss = rule.removeprefix("optimal:")
    for union in (c for k in range(5) for c in combinations(COLUMNS, k) if loss != rule):
        u = [int(name in union) for name in names]
        spelt, own = "+".join(union) or "none", textbook.loss(loss, y, h)
        margins[f"beats {spelt}"] = textbook.loss(loss, y, u) - own
        for g, labels in of.items():
            flips = ([bit ^ (j == i) for j, bit in enumerate(u)] for i in labels)
            margins[f"beats {spelt} flip {g}"] = sum(textbook.loss(loss, y, f) - own for f in flips)
    if "cardinality <= 2" in given:
        margins["cardinality <= 2"] = 2 - sum(y)
    return margins


def argument(rule, loss, given, weights, strict=False, bound="n/7", **fields):
    proof = {"bound": bound, "from": 3, "period": 1, "steady": 3, "splits": None} | fields
    upper = certificate.upper_bound(proof | {"weights": weights})
    kind = ModeArgument if rule == "mode" else Argument
    return kind(Subject(rule, loss, tuple(given)), upper, strict)


def may_occur(given, y):
    return all(textbook.meets(text, {y: 1}) for text in given if "size" in text)


@pytest.mark.parametrize("rule", ["threshold:1/3", "clr", "top:2", "optimal:f1", "optimal:hamming"])
def test_the_slack_on_a_labelling_is_the_textbooks(rule):
    rng, compared = random.Random(rule), 0
    for _ in range(150):
        sizes = {name: rng.choice([0, 0, 1, 1, 2, 3]) for name in COLUMNS}
        if not any(sizes.values()):
            continue
        (names, h, g), given = laid_out(sizes), rng.sample(GIVEN, rng.choice([0, 1, 2]))
        y = tuple(rng.randint(0, 1) for _ in names)
        margins = summed_margins(rule, given, names, h, y)
        chosen = rng.sample(sorted(margins), 3)
        weights = {name: f"{k + 1}/(e + 1) + n" for k, name in enumerate(chosen)}
        choice = {"if": "m - e", "then": weights, "else": {}}
        is_strict = rule in ("threshold:1/3", "clr") and rng.random() < 0.5
        counts = Counter(f"{name}{bit}" for name, bit in zip(names, y))
        goals = argument(rule, "jaccard", given, choice, is_strict).on_labellings(
            {name: Ratio(counts[name]) for name in COUNTS}
        )
        found = [(goal.value.constant(), goal.strict) for goal in goals]
        if len(y) < 3 or not may_occur(given, y) or (rule == "top:2" and sum(h) != 2):
            assert found == []
            continue
        values = {name: F(k + 1, sizes["e"] + 1) + len(y) for k, name in enumerate(chosen)}
        values = values if sizes["m"] >= sizes["e"] else {}
        slack = F(len(y), 7) - textbook.loss("jaccard", y, h) + textbook.loss("jaccard", y, g)
        slack -= sum(weight * margins[name] for name, weight in values.items())
        expected = [(x, False) for x in (*values.values(), slack)]
        room = sum(values.get(name, 0) * size for name, size in sizes.items())
        assert found == ([*expected, (slack + room, True)] if is_strict else expected)
        compared += 1
    assert compared > 15


def test_margins_may_be_tried_on_plain_numbers():
    groups = {"b": Group(F(1), F(1), True), "z": Group(F(2), F(0), False)}
    margins = Subject("optimal:hamming", "f1", (), operations=EXACT).rule.margins(groups, None)
    assert margins["beats b flip z"]() == F(-1, 2)


@pytest.mark.parametrize("rule", ["threshold:1/3", "top:2", "marginals", "pick-one-label"])
def test_the_slack_of_a_ratio_under_an_error_is_the_textbooks(rule):
    rng, compared, at_k = random.Random(rule), 0, ":" not in rule
    subject = Subject(rule, "recall@2" if at_k else "f1", (), "marginal:1/10", ratio=True)
    for _ in range(100):
        sizes = {name: rng.choice([0, 1, 1, 2]) for name in "bem"} | {"z": 3}
        names, h, g = laid_out(sizes)
        y = tuple(rng.randint(0, 1) for _ in names)
        scores = [F(bit, sum(y) or 1) for bit in y] if rule == "pick-one-label" else y
        extra, missed = ([x for x, name in zip(scores, names) if name == side] for side in "em")
        weights, margin = {"e over m": "1"}, sum(a - b + F(1, 5) for a in extra for b in missed)
        if rule == "threshold:1/3":
            weights, leads = {"e": "1", "m": "1"}, [x - F(1, 3) for x in extra]
            margin = sum(x + F(1, 10) for x in [*leads, *(F(1, 3) - x for x in missed)])
        proof = argument("br", "f1", [], weights, bound="3").proof
        counts = Counter(f"{name}{bit}" for name, bit in zip(names, y))
        goals = Argument(subject, proof, False).on_labellings({x: Ratio(counts[x]) for x in COUNTS})
        found = [goal.value.constant() for goal in goals]
        if (rule != "threshold:1/3" and sum(h) != 2) or (at_k and sum(g) != 2):
            assert found == []
            continue
        own, rivals = (
            F(sum(a > b for a, b in zip(y, x)), sum(y) or 1) if at_k else textbook.loss("f1", y, x)
            for x in (h, g)
        )
        assert found[-1] == 3 * rivals - own - margin
        compared += 1
    assert compared > 8


@pytest.mark.parametrize("distance", [0, 1, 2])
def test_the_mode_pays_for_exactly_the_labellings_near_the_rival(distance):
    rng = random.Random(distance)
    for _ in range(40):
        sizes = {name: rng.choice([0, 1, 1, 2]) for name in COLUMNS}
        if not any(sizes.values()):
            continue
        (names, h, g), given = laid_out(sizes), ["cardinality <= 2", rng.choice(GIVEN[3:])]
        weights, strict = {"cardinality <= 2": "1/100"}, rng.random() < 0.5
        proof = argument("mode", "f1", given, weights, strict, "1/n", distance=distance)
        slacks, near = {}, []
        for y in (y for y in textbook.labellings(len(h)) if may_occur(given, y)):
            excess = textbook.loss("f1", y, h) - textbook.loss("f1", y, g)
            slacks[y] = F(1, len(y)) - excess - F(2 - sum(y), 100)
            near += [y] if sum(a != b for a, b in zip(y, g)) <= distance else []
            counts = Counter(f"{name}{bit}" for name, bit in zip(names, y))
            goals = list(proof.on_labellings({name: Ratio(counts[name]) for name in COUNTS}))
            assert len(goals) == (0 if y in near or len(y) < 3 else 2)
        goals = proof.near_rival({name: Ratio(size) for name, size in sizes.items()})
        found = [(goal.value.constant(), goal.strict) for goal in goals]
        if h not in slacks or len(h) < 3:
            assert found == []
            continue
        left = slacks[h] + sum(min(slacks[y], 0) for y in near)
        assert found == [(F(1, 100), False), (slacks[h], strict), (left, False)]


@pytest.mark.parametrize(
    ("n", "expected"),
    [
        *(("2", []), ("3", ["1"]), ("4", ["2"]), ("2*x + 3", ["x + 1"]), ("2*x", ["x"])),
        ("x + 4", ["(x + 3)/2", "(x + 4)/2"]),
        ("2*x + y", ["x + (y - 1)/2", "x + y/2"]),
    ],
)
def test_a_leaf_proves_the_bound_of_each_parity_that_it_can_have(n, expected):
    bounds = argument("br", "f1", [], {}, bound="floor(n/2)", period=2)._bounds_at(
        {"b": symbolic(n)}
    )
    assert [(a - symbolic(b)).is_zero() for a, b in zip(bounds, expected, strict=True)] == [
        True
    ] * len(expected)


def test_a_leaf_finds_its_remainder_by_three():
    proof = argument("br", "f1", [], {}, bound="floor(n/3)", period=3)
    (bound,) = proof._bounds_at({"b": symbolic("3*x + 4")})
    assert (bound - symbolic("x + 1")).is_zero()


@pytest.mark.parametrize(("top", "holds"), [("1", True), ("-1", False), ("7 - n", False)])
def test_a_pole_below_the_start_does_not_turn_a_sign(top, holds):
    """The one leaf holds every n from 0 on, and the denominator is negative up to n = 4."""
    bound = f"({top})/(2*n - 9)"
    text = trivial_upper(upper={"bound": bound, "from": 5, "steady": 5}, **{"from": 5})
    text = text.replace('"upper": "0"', f'"upper": "{bound}"')
    with nullcontext() if holds else pytest.raises(kernel.Rejected):
        kernel.verify(text)


# The lower bound


@pytest.mark.parametrize("other", ["0", "n - 3"])
def test_a_vote_between_labels_that_differ_only_at_some_n_is_rejected(other):
    """At n = 3 the vote is 1/2, and from then on it is 0 or 1, so no one formula gives it."""
    rest = f"1 - (n - 3)/(2*n) - ({other})/(2*n)"
    atoms = [atom([1, 0], "(n - 3)/(2*n)"), atom([0, "n - 1"], f"({other})/(2*n)")]
    family = {"from": 3, "step": 1, "groups": [group(1), group("n - 1")]}
    family = certificate.family(family | {"atoms": [*atoms, atom([0, 0], rest)]})
    P = lower.Mixture(family, symbolic("x + 3"))
    for a, b in permutations(P.sizes):
        with pytest.raises(algebra.Unsettled):
            P._vote(a, b)


@pytest.mark.parametrize("relevant", ["2", "x + y - 2"])
def test_the_hits_in_a_growing_group_are_hypergeometric(relevant):
    size, chosen = symbolic("x + y + 5"), symbolic("x + 2")
    count = symbolic(relevant.replace("y", "y + 5"))
    point, labels = {"x": 1, "y": 0}, range(6)
    found = {
        value(t, point): value(c, point)
        for c, t in lower._hits(Group(count, size - count, True), chosen)
    }
    draws = list(combinations(labels, int(value(count, point))))
    hits = Counter(sum(label < 3 for label in draw) for draw in draws)
    assert found == {t: F(ways, len(draws)) for t, ways in hits.items()}


@pytest.mark.parametrize("predicted", list(product((False, True), repeat=2)))
def test_labels_that_never_differ_share_their_vote(predicted):
    """Each is relevant with the chance 1/2, so every prediction of clr is a tie."""
    atoms = [atom([0, 0], "1/2"), atom([1, 2], "1/2")]
    family = {"from": 3, "step": 0, "groups": list(map(group, [1, 2], predicted)), "atoms": atoms}
    assert check_family(Subject("clr", "f1", ()), certificate.family(family), tie_free=False)


@pytest.mark.parametrize(("predicted", "holds"), [(False, True), (True, False)])
def test_a_witness_for_one_n_keeps_that_n_against_its_rivals(predicted, holds):
    groups, rule = [group("n", predicted)], "optimal:fp + fn + max(0, tn - 2)*9"
    family = {"from": 2, "step": 0, "groups": groups, "atoms": [atom([0], 1)]}
    try:
        check_family(Subject(rule, "f1", ()), certificate.family(family), tie_free=True)
    except kernel.Rejected:
        assert not holds
    else:
        assert holds


def listed(sizes, atoms, masses):
    P = Counter()
    for counts, mass in zip(atoms, masses):
        parts = [[y for y in textbook.labellings(s) if sum(y) == k] for s, k in zip(sizes, counts)]
        members = [sum(choice, ()) for choice in product(*parts)]
        for y in members:
            P[y] += mass / len(members)
    return P


@pytest.mark.parametrize(
    "rule", ["br", "threshold:1/3", "clr", "top:2", "gfm", "mode", "optimal:hamming"]
)
def test_a_witness_at_one_n_is_accepted_exactly_when_the_textbook_agrees(rule):
    rng, accepted = random.Random(rule), 0
    for _ in range(60):
        sizes = rng.choice([[4], [2, 2], [1, 3], [2, 1, 1], [2, 1]])
        atoms = [[rng.randint(0, size) for size in sizes] for _ in range(rng.randint(1, 4))]
        limit, nudge = ([rng.randint(0, 2) + (k == 0) for k in range(len(atoms))] for _ in "ab")
        limit, nudge = ([F(x, sum(part)) for x in part] for part in (limit, nudge))
        P = listed(sizes, atoms, [a + TINY * (b - a) for a, b in zip(limit, nudge)])
        outputs, given = textbook.admissible(rule, P), rng.sample(GIVEN, rng.choice([0, 0, 1]))
        choices = {
            bits: tuple(bit for bit, size in zip(bits, sizes) for _ in range(size))
            for bits in product((False, True), repeat=len(sizes))
        }
        made = [bits for bits in choices if choices[bits] in outputs and rng.random() < 0.7]
        predicted, rival = rng.choice(made or list(choices)), rng.choice(list(choices))
        family = {
            "from": sum(sizes),
            "step": 0,
            "groups": list(map(group, sizes, predicted, rival)),
            "atoms": [atom(counts, a, b - a) for counts, a, b in zip(atoms, limit, nudge)],
        }
        has_sizes = all(may_occur(given, (1,) * sum(counts)) for counts in atoms if sum(counts))
        has_sizes &= "size >= 1" not in given or all(map(sum, atoms))
        is_valid = choices[predicted] in outputs and has_sizes
        is_valid &= all(textbook.meets(text, P) for text in given)
        at_limit = listed(sizes, atoms, limit)
        risks = [textbook.risk("f1", at_limit, choices[bits]) for bits in (predicted, rival)]
        for tie_free in False, True:
            try:
                subject = Subject(rule, "f1", tuple(given))
                limits = check_family(subject, certificate.family(family), tie_free)
                reached = [limit.constant() for limit in limits]
            except kernel.Rejected:
                reached = None
            holds = is_valid and (len(outputs) == 1 or not tie_free)
            assert reached == (risks if holds else None)
        accepted += is_valid
    assert accepted > 7


@pytest.mark.parametrize(("start", "holds"), [(3, True), (2, False)])
def test_a_growing_group_is_checked_from_its_start(start, holds):
    """Each single label has the mass 3/(4n), which outweighs the empty labelling below n = 3."""
    atoms = [atom([0], "1/4"), atom([1], "3/4")]
    tree = ["in", up_to(3, ["out"]), ["in", up_to(3, ["out"]), up_to(3, ["in", "out"])]]
    family = {"from": start, "step": 1, "groups": [group("n")], "atoms": atoms, "splits": tree}
    try:
        check_family(Subject("mode", "f1", ()), certificate.family(family), tie_free=False)
    except kernel.Rejected:
        assert not holds
    else:
        assert holds
