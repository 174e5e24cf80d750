from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from proofcheck.checking import (
    OUT_OF_TIME,
    Finding,
    Related,
    Run,
    Step,
    Tabulation,
    Verdict,
    claim,
    sampled,
)

if TYPE_CHECKING:
    from proofcheck.simulation.results import Simulation

LOSSES = ("hamming", "subset", "f1", "jaccard")
PRINTED = {
    "br": (1.00, 4.16, 3.12, 3.06),
    "dbr": (6.55, 3.82, 6.99, 6.99),
    "cc": (4.72, 2.07, 5.50, 5.50),
    "mode": (4.54, 1.00, 5.40, 5.12),
    "optimal:jaccard": (3.90, 4.40, 2.00, 1.00),
    "gfm": (4.95, 6.48, 1.00, 2.00),
    "clr": (2.31, 6.04, 3.87, 4.31),
}
TREES, TOLERANCE = 200, 0.45  # with so few trees, close rules often swap their ranks
Ranks = Mapping[str, Sequence[float]]


class _TimeIsUp(Exception):
    pass


@claim(
    "table-1",
    "The mean ranks of seven rules",
    conventions=[
        "The thesis states none of the next three. They are inferred from the fit.",
        "θ̄ is 1/2.",
        "The chain takes the labels in the order of the tree.",
        "Each Beta is rescaled, keeping its mean, until its smaller shape is at least 0.1.",
    ],
    sizes=[12],
    min_n=12,
    max_n=12,
)
def table_1(run: Run, printed: Ranks = PRINTED, trees: int = TREES) -> Finding:
    """Over 108 pairs of dependence and difficulty, on trees of 12 labels, the seven rules have the
    mean ranks that Table 1 prints.
    """
    from proofcheck.simulation.run import simulate  # the compiler is slow to import

    def progress(task: str, done: int, total: int) -> None:
        if run.clock.is_up:
            raise _TimeIsUp
        run.clock.report(task, done, total)

    try:
        progress("simulating", 0, 0)
        floored, plain = (
            simulate(grid=True, trees=trees, min_shape=floor, jobs=1, progress=progress)
            for floor in (0.1, 0)
        )
    except _TimeIsUp:
        return OUT_OF_TIME
    return reproduces(floored, printed).with_remarks(
        readings=[
            Related("With Algorithm 3 as printed, without the floor", reproduces(plain, printed))
        ],
        steps=[column_sum(loss, column) for loss, column in zip(LOSSES, zip(*printed.values()))],
        tables=[side_by_side(floored, printed), prose(floored)],
    )


def reproduces(simulation: "Simulation", printed: Ranks) -> Finding:
    ranks = simulation.ranks
    misses = {
        (rule, loss): abs(ranks[rule][loss] - stated)
        for rule, row in printed.items()
        for loss, stated in zip(LOSSES, row)
    }
    rule, loss = worst = max(misses, key=misses.__getitem__)
    found = (
        f"off by at most {misses[worst]:.2f} ({rule}, {loss}), where "
        f"{simulation.parameters['trees']} trees for each configuration allow {TOLERANCE}"
    )
    interval = [ranks[rule][loss] - TOLERANCE, ranks[rule][loss] + TOLERANCE]
    return sampled(misses[worst] <= TOLERANCE, found, (12,), {"interval": interval})


def column_sum(loss: str, column: Sequence[float]) -> Step:
    """Check that a column's seven ranks, each rounded to two places, can sum to 28."""
    excess = sum((Fraction(str(figure)) for figure in column), Fraction(-28))
    verdict = Verdict.VERIFIED if abs(excess) <= 7 * Fraction(1, 200) else Verdict.REFUTED
    return Step(
        "Table 1", f"The {loss} ranks sum to 28.", verdict, f"They sum to {sum(column):.2f}."
    )


def side_by_side(simulation: "Simulation", printed: Ranks) -> Tabulation:
    ranks = simulation.ranks
    rows = (
        (rule, *(f"{ranks[rule][loss]:.2f} ({stated:.2f})" for loss, stated in zip(LOSSES, row)))
        for rule, row in printed.items()
    )
    return Tabulation(
        "Mean ranks, with the printed ones in brackets", ("rule", *LOSSES), tuple(rows)
    )


def prose(simulation: "Simulation") -> Tabulation:
    estimates = simulation.estimates
    counts = {
        **{
            f"CLR risks more than BR under {loss} loss": [
                e.risks["clr"][loss] > e.risks["br"][loss] for e in estimates
            ]
            for loss in LOSSES
        },
        "The F optimiser is worst under subset loss": [
            e.rank("gfm", "subset") == 7 for e in estimates
        ],
        "CC is second under subset loss": [e.rank("cc", "subset") == 2 for e in estimates],
    }
    rows = ((said, f"{sum(holds)} of {len(holds)}") for said, holds in counts.items())
    return Tabulation("What section 5.3 says", ("statement", "configurations"), tuple(rows))
