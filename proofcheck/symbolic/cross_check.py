"""Comparing derived formulas with the plain definitions, at small n."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, chain, product

from proofcheck.errors import InternalError
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.loss import SetLoss
from proofcheck.model.outputs import Labelling, Output, Ranking, order_of, ranking_of

from .grouped import Grouped
from .terms import Condition, Term, Values, is_true, number, substituted, written_values

SIZES = range(2, 9)
SAMPLES = 12  # for each construction


def labelling_of(counts: Sequence[int], sizes: Sequence[int]) -> Labelling:
    return tuple(int(i < count) for count, size in zip(counts, sizes) for i in range(size))


def ranking_by_groups(ranks: Output, sizes: Sequence[int]) -> Ranking:
    ends = list(accumulate(sizes))
    return ranking_of([i for g in order_of(ranks) for i in range(ends[g] - sizes[g], ends[g])])


def cross_check(P: Grouped) -> None:
    """Raise unless every formula that `P` has handed out agrees with exact evaluation."""
    samples = list(chain(*map(P.construction.samples, SIZES)))
    if not samples:
        raise InternalError(f"{P.construction.name} has no small instance to check against")
    stride = -(-len(samples) // SAMPLES) | 1  # odd, so that ε visits both ends
    for sample in samples[::stride]:
        powers = {q: substituted(power, sample).doit() for power, q in P.powers.items()}
        for what, term, values, exact in _quantities(P, sample | powers):
            low, high = (number(term, values | dict.fromkeys(P.averages, end)) for end in (0, 1))
            if not low <= exact <= high:
                raise InternalError(
                    f"on {P.construction.name} at {written_values(values)}, {what} is {exact}, "
                    f"but was derived as {term}"
                )


def _quantities(
    P: Grouped, values: dict[Term, Fraction]
) -> Iterator[tuple[str, Term, dict[Term, Fraction], Fraction]]:
    exact = ExactStatistics(P.construction.distribution(values))
    sizes = [int(number(size, values)) for size in P.sizes]
    first = [0, *accumulate(sizes)]
    for event, term in P.chances.items():
        yield f"P{event}", term, values, exact.chance({first[g]: bit for g, bit in event})
    for (i, j), term in P.votes.items():
        if i != j or sizes[i] > 1:
            yield f"vote {i, j}", term, values, exact.vote(first[i], first[j + 1] - 1)
    for (loss, output, where), term in P.risks.items():
        what = f"the {loss.name} risk of {output}"
        if not isinstance(loss, SetLoss):
            yield what, term, values, exact.risk(loss, ranking_by_groups(output, sizes))
            continue
        for extended in _extensions(values, where, sum(sizes)):
            counts = [int(number(count, extended)) for count in output]
            yield what, term, extended, exact.risk(loss, labelling_of(counts, sizes))


def _extensions(values: Values, where: Condition, labels: int) -> Iterator[dict[Term, Fraction]]:
    """Extend the values in every valid way to the symbols in a rival's counts."""
    free = sorted(substituted(where, values).free_symbols, key=str)
    for choice in product(map(Fraction, range(labels + 1)), repeat=len(free)):
        if is_true(where, extended := {**values, **dict(zip(free, choice))}):
            yield extended
