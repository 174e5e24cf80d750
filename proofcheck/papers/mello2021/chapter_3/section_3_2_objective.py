"""Section 3.2: the objective of Max 2-SL."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from math import comb

from sympy import Eq, binomial, expand_func, summation

from proofcheck.checking import (
    Counterexample,
    Finding,
    Run,
    Term,
    claim,
    exhaustively,
    n,
    real,
    step,
    whole,
)
from reductions import Max2SL

from .on_graphs import FROM_ZERO

Ranks = tuple[int, ...]


def weighted(size: int, weight: Callable[[tuple[int, int]], int]) -> Max2SL:
    rows = (
        (weight((min(u, v), max(u, v))) if u != v else 0 for v in range(size)) for u in range(size)
    )
    return Max2SL(tuple(map(tuple, rows)))


def all_weighted(size: int, levels: Sequence[int]) -> Iterator[Max2SL]:
    pairs = list(combinations(range(size), 2))
    for weights in product(levels, repeat=len(pairs)):
        yield weighted(size, dict(zip(pairs, weights)).__getitem__)


def smaller_ranks_from(start: Term) -> Term:
    """Return the sum of the smaller rank over the pairs of labels ranked from `start` on."""
    i = whole("i")
    return summation(i * (n - 1 - i), (i, start, n - 1))


def choose(top: Term, bottom: int) -> Term:
    return expand_func(binomial(top, bottom))


@claim(
    "proposition-3.3",
    "Any weights reduce to a distribution",
    conventions=[
        FROM_ZERO,
        "The weights are shifted by their minimum b and divided by their sum a.",
    ],
    sizes=[2, 3, 4],
    max_n=4,
)
def proposition_3_3(run: Run, order: int = 3) -> Finding:
    """An algorithm for Max 2-SL on weights that form a distribution solves it on any weights."""
    a, b, f = real("a b f")

    def flaw(instance: Max2SL) -> Counterexample | None:
        P = instance.normalised()
        for ranks in permutations(range(instance.n)):
            value = P.scale * P.expected_search_length(ranks) + P.shift * comb(instance.n, order)
            if value != instance.value(ranks) or sum(P.masses.values()) != 1:
                return Counterexample(
                    f"The weights {instance.weights} differ at the ranks {ranks}."
                )
        return None

    checked = exhaustively(
        run, "all weights from -1, 0 and 2", lambda size: all_weighted(size, (-1, 0, 2)), flaw
    )
    # With the printed weights a·(w - b), the objective is a·f less a·b times the smaller ranks.
    scaled, divided = (scale * (f - b * smaller_ranks_from(0)) for scale in (a, 1 / a))
    steps = [
        step(
            run,
            "Section 3.2",
            "With a the sum of the w - b, the weights a·(w - b) meet (3.1), and so sum to 1.",
            Eq(a * a, 1),
            [a >= 2],
            instead=(
                "The scale must divide, and a = 0 is then a case of its own.",
                Eq(a * (1 / a), 1),
            ),
        ),
        step(
            run,
            "Section 3.2",
            "The new objective is a·f - b·C(n, 2).",
            Eq(scaled, a * f - b * choose(n, 2)),
            [n >= 2, a >= 1, b >= 1, f >= 0],
            instead=(
                "Once the scale divides, it is f/a - b·C(n, 3)/a.",
                Eq(divided, f / a - b * choose(n, 3) / a),
            ),
        ),
    ]
    return checked.with_remarks(steps=steps)


@claim(
    "equation-3.3",
    "The objective, label by label",
    formula=r"f_\phi = \sum_v \phi(v) W_\phi(v)",
    conventions=[FROM_ZERO],
    sizes=range(2, 6),
    max_n=7,
)
def equation_3_3(run: Run, direction: int = 1) -> Finding:
    """The Max 2-SL objective is the sum over the labels of their rank times their weight to the
    labels ranked after them.
    """

    def flaw(instance: tuple[tuple[int, ...], Ranks]) -> Counterexample | None:
        pair, ranks = instance
        unit, labels = weighted(len(ranks), lambda other: int(other == pair)), range(len(ranks))
        after = (
            (v, u) for v, u in product(labels, repeat=2) if direction * (ranks[u] - ranks[v]) >= 0
        )
        stated = sum(ranks[v] * unit.weights[u][v] for v, u in after)
        summary = f"A weight of 1 on {pair} at the ranks {ranks} gives {unit.value(ranks)}."
        return None if stated == unit.value(ranks) else Counterexample(summary)

    return exhaustively(
        run,
        "every pair and ranking",
        lambda size: product(combinations(range(size), 2), permutations(range(size))),
        flaw,
    )


@claim(
    "lemma-3.1",
    "The objective on equal weights",
    formula=r"f_\phi(R_\phi(x)) = c \binom{m}{3} + c x \binom{m-1}{2}",
    conventions=[FROM_ZERO],
    sizes=range(2, 9),
    max_n=40,
)
def lemma_3_1(run: Run, offset: int = 1) -> Finding:
    """If the m labels ranked from x on all have the weight c to each other, their part of the
    objective is c·C(m, 3) + c·x·C(m - 1, 2).
    """

    def checked(offset: int) -> Finding:
        def flaw(instance: tuple[int, int]) -> Counterexample | None:
            size, x = instance
            value = weighted(size, lambda pair: int(pair[0] >= x)).value(range(size))
            stated = comb(size - x, 3) + x * comb(size - x - offset, 2)
            summary = f"At n = {size}, x = {x} and c = 1 the part is {value}, and not {stated}."
            terms = " + ".join(f"min({u}, {v})" for u, v in combinations(range(x, size), 2))
            working = (
                f"{terms} = {value}",
                f"C({size - x}, 3) + {x}·C({size - x - offset}, 2) = {stated}",
            )
            return None if value == stated else Counterexample(summary, working=working)

        return exhaustively(run, "every x", lambda size: product([size], range(size)), flaw)

    return checked(offset).if_refuted(
        "misprint", "C(m, 2) in place of C(m - 1, 2), as in A.1.", lambda: checked(0)
    )


@claim(
    "equation-3.5",
    "Bounds on the objective",
    formula=r"\frac{a n^3}{6} \leq f_\phi(U, w) \leq \frac{b n^3}{6}",
    conventions=[FROM_ZERO],
    sizes=[2, 3, 4],
    max_n=5,
)
def equation_3_5(run: Run, divisor: int = 6) -> Finding:
    """If the weights lie between a < 0 and b > 0, the part of the objective within any set of
    labels lies between a·n³/6 and b·n³/6.
    """

    def flaw(instance: Max2SL) -> Counterexample | None:
        value, bound = instance.value(range(instance.n)), Fraction(instance.n**3, divisor)
        summary = f"The weights {instance.weights} give {value}."
        return None if abs(value) <= bound else Counterexample(summary)

    return exhaustively(
        run, "all weights from -1, 0 and 1", lambda size: all_weighted(size, (-1, 0, 1)), flaw
    )
