from collections.abc import Iterator
from itertools import permutations

from proofcheck.checking import (
    MARGINALS,
    Counterexample,
    Decision,
    Distribution,
    ExactStatistics,
    Finding,
    Implication,
    Ranking,
    RankingLoss,
    Regret,
    Related,
    Run,
    Statistics,
    all_of,
    claim,
    for_every_distribution,
    marginals_line,
    ranking_of,
    risk_line,
)


def _least_likely_first(P: Distribution, loss: RankingLoss) -> Ranking:
    return ranking_of(sorted(range(P.n), key=P.marginal))


def as_printed(n: int) -> RankingLoss:
    """Return the loss that charges a relevant label for irrelevant ones of a larger rank number."""
    return RankingLoss(
        f"printed {n}-label rank",
        lambda rank, above, s: n - s - (rank - 1 - above),
        _least_likely_first,
    )


@claim(
    "rank-loss-definition",
    "Rank loss as printed",
    formula=r"L_r(\mathbf{y}, \mathbf{z}) = \sum_{y_i > y_j} [z_i < z_j]",
    conventions=["Rank 1 is best, as in sections 2.2 and 2.3."],
    sizes=range(2, 5),
    max_n=5,
)
def rank_loss_definition(run: Run, sign: int = 1) -> Finding:
    """Rank loss counts the pairs of a relevant label i and an irrelevant label j with z_i < z_j
    (section 2.2), and sorting by marginal minimises its risk (section 2.3).
    """
    return (
        sorting_minimises(run, sign)
        .if_refuted(
            "misprint",
            "Count the pairs with z_i > z_j. Sorting by marginal minimises that.",
            lambda: Regret("marginals", "rank", "==", "0").at_sizes(run),
        )
        .with_remarks(
            extensions=[
                Related("As printed, sorting by marginal maximises it.", sorting_minimises(run, -1))
            ]
        )
    )


def sorting_minimises(run: Run, sign: int) -> Finding:
    def parts(P: Statistics) -> Iterator[Implication]:
        risks = {z: sign * P.risk(as_printed(P.n), z) for z in permutations(range(1, P.n + 1))}
        for z, risk in risks.items():
            sorts = all_of(margin.value > 0 for margin in MARGINALS.margins(P, Decision(z)))
            yield Implication(sorts, all_of(risk <= other for other in risks.values()), z)

    def explain(P: Distribution, z: Ranking) -> Counterexample:
        loss, exact = as_printed(P.n), ExactStatistics(P)
        best = min(permutations(z), key=lambda other: sign * exact.risk(loss, other))
        return Counterexample(
            f"Sorting gives {z}, which risks {exact.risk(loss, z)}; "
            f"{best} risks {exact.risk(loss, best)}.",
            P,
            {"prediction": list(z), "best": list(best)},
            (marginals_line(P), risk_line(loss, P, z), risk_line(loss, P, best)),
        )

    return for_every_distribution(run, parts, explain)
