"""Section 3.3: coverage by the suffixes of a ranking."""

from collections.abc import Iterator
from itertools import permutations

from proofcheck.checking import (
    COVERAGE,
    FROM_ONE,
    LINEARITY,
    MARGINALS,
    RENAMING,
    Counterexample,
    Distribution,
    Finding,
    Implication,
    Labelling,
    Ranking,
    Run,
    Statistics,
    claim,
    exhaustively,
    for_every_distribution,
    labellings_and_rankings,
    marginals_line,
    may_output,
    risk_line,
)


@claim(
    "proposition-3.4",
    "Expected coverage from the suffixes",
    formula=r"E[L_c] = n - \sum_{i=1}^{n} P(\mathbf{Y}_{\{i, \ldots, n\}} = 0)",
    conventions=[FROM_ONE],
    sizes=range(2, 6),
    max_n=7,
)
def proposition_3_4(run: Run, start: int = 1) -> Finding:
    """The expected coverage of a ranking is n minus the sum, over its n suffixes, of the chance
    that the suffix holds no relevant label.
    """

    def flaw(instance: tuple[Labelling, Ranking]) -> Counterexample | None:
        y, z = instance
        starts = range(start, len(y) + start)
        stated = len(y) - sum(not any(b for b, rank in zip(y, z) if rank >= s) for s in starts)
        summary = f"{z} has coverage {COVERAGE(y, z)}, and not {stated}."
        return None if COVERAGE(y, z) == stated else Counterexample(summary, Distribution({y: 1}))

    checked = exhaustively(run, "every labelling and ranking", labellings_and_rankings, flaw)
    return checked.with_remarks(trusts=[LINEARITY])


@claim(
    "independent-coverage",
    "Independent labels: sorting minimises coverage",
    conventions=[FROM_ONE],
    sizes=[2, 3, 4],
    max_n=5,
)
def independent_coverage(run: Run, independent: bool = True) -> Finding:
    """If the labels are independent, sorting them by marginal minimises the expected coverage
    (section 3.3).
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        first, *rivals = permutations(range(1, P.n + 1))
        for rival in rivals:
            is_as_good = P.risk(COVERAGE, first) <= P.risk(COVERAGE, rival)
            yield Implication(may_output(MARGINALS, P, first), is_as_good, (first, rival))

    def explain(P: Distribution, rankings: tuple[Ranking, Ranking]) -> Counterexample:
        working = marginals_line(P), *(risk_line(COVERAGE, P, z) for z in rankings)
        return Counterexample(f"{rankings[1]} is better than sorting.", P, working=working)

    return for_every_distribution(run, parts, explain, independent=independent).with_remarks(
        trusts=[RENAMING]
    )
