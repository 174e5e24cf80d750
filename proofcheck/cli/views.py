"""Worst cases and their witnesses, for a terminal."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rich.console import RenderableType
from rich.text import Text

from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import spelt
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.result import WorstCase, interval
from proofcheck.worstcase.witness import Witness

from .text import heading, indented, table, verdict_text

MAX_LABELLINGS = 24


def decimal(lower: Fraction, upper: Fraction | None) -> str:
    if lower == upper:
        return f"{float(lower):.4f}"
    return f"{float(lower):.5f} to {'?' if upper is None else f'{float(upper):.5f}'}"


def worst_case_table(results: Sequence[WorstCase]) -> RenderableType:
    judged = results[0].bound is not None
    rows: list[list[str | Text]] = []
    for worst in results:
        ties = {True: "yes", False: "no", None: "not known"}[worst.tie_free]
        bounds = worst.lower, worst.upper
        rows.append([str(worst.n), interval(*bounds), decimal(*bounds), ties])
        if worst.verdict:
            rows[-1] += [str(worst.bound), verdict_text(worst.verdict)]
    header = ["n", "supremum", "", "tie-free", *(["bound", "verdict"] if judged else [])]
    return indented(table(rows, header))


def worst_witness(results: Sequence[WorstCase]) -> Iterator[RenderableType]:
    """The first counterexample if there is one, and else the witness for the largest n."""
    refuted = next((worst for worst in results if worst.verdict == Verdict.REFUTED), None)
    worst = refuted or results[-1]
    yield heading(f"{'Counterexample' if refuted else 'Worst distribution found'}, n = {worst.n}")
    yield from witness_view(worst.rule, worst.counterexample or worst.witness)


def witness_view(rule: str, witness: Witness) -> Iterator[RenderableType]:
    yield distribution_view(witness.limit, witness.nudge)
    at = f"At ε = {witness.epsilon}, " if witness.nudge else "Here "
    verb = "has a tie and may predict" if witness.tied else "predicts"
    yield indented(
        f"{at}{rule} {verb} {spelt(witness.prediction)} where {spelt(witness.best)} is best. "
        f"Its regret is {witness.regret} (about {float(witness.regret):.4f})."
    )


def distribution_view(limit: Distribution, nudge: Distribution | None = None) -> RenderableType:
    """The masses of (1 - ε)·limit + ε·nudge, heaviest first."""
    rows = []
    support = {*limit.masses, *(nudge.masses if nudge else ())}
    for y in sorted(support, key=lambda y: (-limit.prob(y), y)):
        parts = [(limit.prob(y), "(1-ε)"), (nudge.prob(y), "ε")] if nudge else []
        terms = [unit if mass == 1 else f"{mass}·{unit}" for mass, unit in parts if mass]
        rows.append([spelt(y), " + ".join(terms) or str(limit.prob(y))])
    if len(rows) > MAX_LABELLINGS:
        more = len(rows) - MAX_LABELLINGS + 1
        rows[MAX_LABELLINGS - 1 :] = [["...", f"{more} more; --json lists them all"]]
    return indented(table(rows, ["labelling", "probability"]))
