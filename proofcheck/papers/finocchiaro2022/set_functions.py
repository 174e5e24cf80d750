"""The lemmas that hold for every submodular function."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product

from proofcheck.checking import (
    Finding,
    Implication,
    Quantity,
    Run,
    Unknowns,
    all_labellings,
    all_of,
    claim,
    dot,
    for_all_numbers,
    implies,
    largest,
    subsets,
)

SetFunction = Mapping[frozenset[int], Quantity]

EVERY = "every submodular function that is 0 on the empty set"
ABSTAINING = (
    "A report has -1, 0 or 1 for each label, and abstains with 0. Its loss is f(the wrong labels) "
    "+ f(the wrong labels and those on which it abstains)."
)


def _shortfalls(f: SetFunction) -> list[Quantity]:
    return [f[A] + f[B] - f[A | B] - f[A & B] for A, B in combinations(f, 2)]


def _submodular(x: Unknowns, *, increasing: bool = True) -> SetFunction:
    f = dict(zip(map(frozenset, subsets(range(x.n))), x.reals("f", 2**x.n)))
    x.assumed += [f[frozenset()] == 0, *(shortfall >= 0 for shortfall in _shortfalls(f))]
    x.assumed += [f[A] <= f[B] for A, B in product(f, f) if increasing and A < B]
    return f


def abstaining_loss(f: SetFunction, report: Sequence[int], y: Sequence[int]) -> Quantity:
    """Return the structured abstain loss, by Equation 14."""
    margins = [v * (2 * bit - 1) for v, bit in zip(report, y)]
    return sum(f[frozenset(i for i, x in enumerate(margins) if x < bar)] for bar in (0, 1))


def lovasz_hinge(f: SetFunction, scores: Sequence[Quantity], y: Sequence[int]) -> Quantity:
    """Return the Lovász hinge, by Equations 2 and 4."""
    slacks = [largest([0 * u, 1 - u * (2 * bit - 1)]) for u, bit in zip(scores, y)]

    def along(order: Sequence[int]) -> Quantity:
        gains = (f[frozenset(order[: k + 1])] - f[frozenset(order[:k])] for k in range(len(y)))
        return dot([slacks[i] for i in order], gains)

    return largest(map(along, permutations(range(len(y)))))


@claim("lemma-7", "Clipping the scores never raises the Lovász hinge", sizes=[2], max_n=2)
def lemma_7(run: Run, cap: Fraction = Fraction(1)) -> Finding:
    """For an increasing submodular f, the Lovász hinge does not rise if each score is clipped to
    the range from -1 to 1.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        f, scores, y = _submodular(x), x.reals("u", x.n), (1,) * x.n  # signs can be flipped
        clipped = [largest([-cap + 0 * u, -largest([-cap + 0 * u, -u])]) for u in scores]
        holds = lovasz_hinge(f, clipped, y) <= lovasz_hinge(f, scores, y)
        yield Implication(True, holds, "The hinge rises.")

    return for_all_numbers(run, f"{EVERY} and all scores", parts)


@claim(
    "theorem-11",
    "The loss that the Lovász hinge embeds",
    formula=r"L^f(v, y) = f(\{v y < 0\}) + f(\{v y \leq 0\})",
    conventions=[ABSTAINING, "That these reports are representative is Proposition 10."],
    sizes=[2, 3],
    max_n=4,
)
def theorem_11(run: Run, factor: int = 1) -> Finding:
    """At scores of -1, 0 and 1, the Lovász hinge is the structured abstain loss."""

    def parts(x: Unknowns) -> Iterator[Implication]:
        f, y = _submodular(x), (1,) * x.n
        for report in product((-1, 0, 1), repeat=x.n):
            agree = lovasz_hinge(f, report, y) == factor * abstaining_loss(f, report, y)
            yield Implication(True, agree, f"They differ at the scores {report}.")

    return for_all_numbers(run, EVERY, parts)


@claim(
    "lemma-12",
    "Under the uniform distribution it is best to abstain",
    conventions=[ABSTAINING],
    sizes=[2, 3],
    max_n=4,
)
def lemma_12(run: Run, factor: int = 2) -> Finding:
    """Let f be submodular, and 0 on the empty set. Under the uniform distribution no report risks
    less than f(all labels). One that never abstains risks twice the average of f.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        f = _submodular(x)
        for report in product((-1, 0, 1), repeat=x.n):
            total = sum(abstaining_loss(f, report, y) for y in all_labellings(x.n))
            holds = [total >= 2**x.n * f[frozenset(range(x.n))]]
            holds += [total == factor * sum(f.values())] if all(report) else []
            yield Implication(True, all_of(holds), f"It fails for the report {report}.")

    return for_all_numbers(run, EVERY, parts)


@claim(
    "lemma-13",
    "The average of a submodular function",
    formula=r"\bar{f} \geq f([n])/2",
    sizes=range(2, 5),
    max_n=5,
)
def lemma_13(run: Run, share: Fraction = Fraction(1, 2)) -> Finding:
    """If f is submodular and 0 on the empty set, its average is at least half of f(all labels).
    The two are equal exactly if f is modular.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        f = _submodular(x, increasing=False)
        room = sum(f.values()) - 2**x.n * share * f[frozenset(range(x.n))]
        is_modular = all_of(shortfall == 0 for shortfall in _shortfalls(f))
        holds = [room >= 0, implies(room == 0, is_modular), implies(is_modular, room == 0)]
        yield Implication(True, all_of(holds), "The average is not as stated.")

    return for_all_numbers(run, EVERY, parts)
