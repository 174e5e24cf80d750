"""What the names in a claim about a surrogate mean.

Scores u have an entry for each label. sᵢ is 1 if label i is relevant and else -1, and its slack is
max(0, 1 - sᵢuᵢ). A pair is a relevant label i with an irrelevant label j.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product

from ..errors import Rejected, quoted
from ..expression import evaluate, parse
from ..names import COUNTS, Bound, set_loss_formula
from ..one_n.losses import RankingLoss, loss_named
from ..one_n.outputs import RANKINGS, SETS, Output, digits
from .certificate import Affine, Region, Term, Vector

ONE = Fraction(1)
FOR_ONE_LABEL = ("crammer-singer", "weston-watkins")  # exactly one label is relevant
OPEN = "?"  # in an output, a label on which it abstains


def affine(
    count: int, slopes: Iterable[tuple[int, int]] = (), constant: Fraction | int = 0
) -> Affine:
    """Return the function of `count` scores that has these slopes, by their places."""
    listed = list(slopes)
    return *(ONE * sum(x for i, x in listed if i == k) for k in range(count)), ONE * constant


def number_in(text: str) -> Fraction:
    return Fraction(evaluate(parse(text), {}))


def set_loss(name: str, y: Output, h: Sequence[int]) -> Fraction:
    tp, relevant, predicted = sum(a * b for a, b in zip(y, h)), sum(y), sum(h)
    counts = tp, predicted - tp, relevant - tp, len(y) - predicted - relevant + tp, len(y)
    return Fraction(evaluate(set_loss_formula(name), dict(zip(COUNTS, counts))))


# Surrogates


def terms_of(name: str, y: Output) -> list[Term]:
    """Return a built-in surrogate on one labelling."""
    (family, _, argument), n = name.partition(":"), len(y)
    zero, signs = affine(n), [(i, 1 - 2 * bit) for i, bit in enumerate(y)]
    wrong = [affine(n, [x]) for x in signs]  # -sᵢuᵢ
    slacks = [affine(n, [x], 1) for x in signs]
    pairs = [[(i, -1), (j, 1)] for i, j in permutations(range(n), 2) if y[i] > y[j]]
    reversed_pairs, pair_slacks = ([affine(n, x, constant) for x in pairs] for constant in (0, 1))
    match family, bool(argument):
        case "hinge", False:
            return [Term("max", ONE / n, (zero, x)) for x in slacks]
        case "max-hinge", False:
            return [Term("max", ONE, (zero, *slacks))]
        case "lovasz", True:
            parts = _lovasz_weights(argument, y).items()
            return [Term("max", x, (zero, *(slacks[i] for i in S))) for S, x in parts if x]
        case "pairwise-hinge" | "weston-watkins", False:
            return [Term("max", ONE, (zero, x)) for x in pair_slacks]
        case "crammer-singer", False:
            return [Term("max", ONE, (zero, *pair_slacks))]
        case "structured-hinge", True:
            every = list(enumerate(SETS.every(n)))
            truth, margins = (int(digits(y), 2), -1), [set_loss(argument, y, g) for _, g in every]
            return [
                Term("max", ONE, tuple(affine(2**n, [(k, 1), truth], margins[k]) for k, _ in every))
            ]
        case "logistic", _ if (weight := number_in(argument or "1")) > 0:
            return [Term("log-sum-exp", weight**bit / n, (zero, x)) for bit, x in zip(y, wrong)]
        case "exponential", False:
            return [Term("exp", ONE / n, tuple(wrong))]
        case "squared", False:
            return [Term("square", ONE / n, (x,)) for x in slacks]
        case "softmax" | "normalized-softmax", False:
            share = ONE if family == "softmax" else ONE / max(sum(y), 1)
            leads = ([affine(n, [(j, 1), (i, -1)]) for j in range(n)] for i in range(n) if y[i])
            return [Term("log-sum-exp", share, tuple(x)) for x in leads]
        case "pairwise-logistic", False:
            return [Term("log-sum-exp", ONE, (zero, x)) for x in reversed_pairs]
        case "pairwise-exponential", False:
            return [Term("exp", ONE, (x,)) for x in reversed_pairs]
        case "lsep", False:
            return [Term("log-sum-exp", ONE, (zero, *reversed_pairs))]
        case "zlpr", False:
            sides = ([x for x, bit in zip(wrong, y) if bit == side] for side in (0, 1))
            return [Term("log-sum-exp", ONE, (zero, *side)) for side in sides]
    raise Rejected(f"unknown surrogate {quoted(name)}")


def subsets(labels: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return (S for size in range(len(labels) + 1) for S in combinations(labels, size))


def loss_of_errors(name: str, y: Output, wrong: Sequence[int]) -> Fraction:
    return set_loss(name, y, [bit ^ (i in wrong) for i, bit in enumerate(y)])


def _lovasz_weights(loss: str, y: Output) -> dict[tuple[int, ...], Fraction]:
    """Return the c for which the loss of some errors sums c(S) over the sets S that meet them.

    The Lovász extension is then the sum of c(S) times the largest slack in S.
    """
    labels = range(len(y))
    but = {B: loss_of_errors(loss, y, [i for i in labels if i not in B]) for B in subsets(labels)}
    return {
        S: Fraction(sum(-but[B] * (-1) ** (len(S) - len(B)) for B in subsets(S)))
        for S in subsets(labels)
        if S
    }


# Links


def regions_of(link: str, n: int, singles: Sequence[str], count: int) -> list[Region]:
    """Return a built-in link on `count` scores. `singles` has the output that each score is for."""
    family, _, argument = link.partition(":")
    level = number_in(argument or "0")
    sides = {"0": [(-1, level)], "1": [(1, -level)]}  # a slope and a constant for each margin
    match family, bool(argument), count == n:
        case "argmax", False, _:
            return [
                Region(
                    output, tuple(affine(count, [(i, 1), (j, -1)]) for j in range(count) if j != i)
                )
                for i, output in enumerate(singles)
            ]
        case "sort", False, True:
            orders = {digits(z): sorted(range(n), key=z.__getitem__) for z in RANKINGS.every(n)}
            return [
                Region(output, tuple(affine(n, [(i, 1), (j, -1)]) for i, j in pairwise(order)))
                for output, order in orders.items()
            ]
        case "band", True, True if level >= 0:
            sides = {"0": [(-1, -level)], "1": [(1, -level)], OPEN: [(1, level), (-1, level)]}
        case ("sign", False, True) | ("threshold", True, True):
            pass
        case _:
            raise Rejected(f"the link {quoted(link)} is unknown, or does not fit these scores")
    return [
        Region(
            "".join(output),
            tuple(affine(n, [(i, x)], c) for i, mark in enumerate(output) for x, c in sides[mark]),
        )
        for output in product(sides, repeat=n)
    ]


# Losses and assumptions


def rows_of(loss: str, labellings: Sequence[Output]) -> Mapping[str, Vector]:
    """Return each output's values under a built-in loss. A ranking is spelt by its ranks."""
    n = len(labellings[0])
    if cost := re.fullmatch("abstain:(.+)", loss):
        price = {OPEN: [number_in(cost[1])] * 2, "0": [0 * ONE, ONE], "1": [ONE, 0 * ONE]}
        return {
            "".join(h): tuple(
                ONE * sum(price[x][bit] for x, bit in zip(h, y)) / n for y in labellings
            )
            for h in product(price, repeat=n)
        }
    if isinstance(named := loss_named(loss, n, {}), RankingLoss):
        return {
            digits(z): tuple(ONE * named.of(y, z) for y in labellings) for z in RANKINGS.every(n)
        }
    return {digits(h): tuple(set_loss(loss, y, h) for y in labellings) for h in SETS.every(n)}


def ways_to_meet(bound: Bound, labellings: Sequence[Output]) -> list[list[Vector]]:
    """Return lists of vectors. The assumption holds if some list has no negative mean."""
    quantity, _, sign, level = bound
    labels = range(len(labellings[0]))

    def room(values: Iterable[Fraction | int]) -> Vector:
        return tuple(sign * (x - level) for x in values)

    if quantity == "marginal":
        return [[room(y[i] for y in labellings) for i in labels]]
    if quantity == "cardinality":
        return [[room(map(sum, labellings))]]
    if quantity == "mode":
        return [[room(y == mode for y in labellings)] for mode in labellings]
    if quantity == "gap":
        return [
            [room(side * (y[i] - ONE / 2) for y in labellings) for i, side in enumerate(sides)]
            for sides in product((1, -1), repeat=len(labels))
        ]
    return [[]]  # a bound on the size removes labellings instead
