"""`evaluate` and `compare`: rules and trained models on a user's data."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from .invocation import invocation
from .options import Jobs, Json
from .text import bullets, heading, indented, plain, table

if TYPE_CHECKING:
    from proofcheck.empirical.results import Evaluation, Outcome

File = Annotated[Path, typer.Argument(metavar="FILE", help="ARFF, CSV, LIBSVM or JSON.")]
Labels = Annotated[
    str | None,
    typer.Option(metavar="SPEC", help="Names with commas, first:K, last:K or FILE.xml."),
]
MAX_NAMES = 12  # in one list on the terminal


def evaluate(
    file: File,
    labels: Labels = None,
    normalize: Annotated[bool, typer.Option("--normalize", help="Rescale the masses.")] = False,
    rules: Annotated[
        list[str] | None,
        typer.Option("--rule", help="In place of the usual ones. May be repeated."),
    ] = None,
    losses: Annotated[list[str] | None, typer.Option("--loss", help="Likewise.")] = None,
    as_json: Json = False,
) -> None:
    """Each rule's exact regret on a distribution or a label matrix."""
    with invocation(as_json) as run:
        from proofcheck.empirical import evaluation

        found = evaluation.evaluate(
            file,
            labels,
            normalize=normalize,
            rules=rules or evaluation.RULES,
            losses=losses or evaluation.LOSSES,
            progress=run.progress,
        )
        run.document |= found.to_json()
        run.show(*_view(found))


def compare(
    file: File,
    labels: Labels = None,
    learners: Annotated[
        list[str] | None,
        typer.Option("--learner", help="br, cc, pcc, dbr, lp, lp:hamming, rakel:3 or clr."),
    ] = None,
    folds: int = 5,
    seed: int = 0,
    jobs: Jobs = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the results and their plot here.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Cross-validate multi-label learners on a data set."""
    with invocation(as_json) as run:
        from proofcheck.learners.comparison import compare_file

        found = compare_file(file, labels, learners, folds, seed, jobs, out, run.progress)
        run.document |= found.to_json()
        sizes = f"{found.rows:,} rows, {found.features:,} features, {len(found.labels)} labels"
        rows = (
            [
                name,
                *(f"{x:.4f} ±{found.standard_errors[name][loss]:.4f}" for loss, x in row.items()),
            ]
            for name, row in found.losses.items()
        )
        run.show(
            plain(sizes, "bold"),
            heading(f"Mean loss over {folds} folds, with its standard error"),
            table(rows, ["learner", *next(iter(found.losses.values()))]),
            plain("Every learner is built on logistic regression, and none is tuned."),
        )
        if out:
            run.line(f"Results and the plot are in {out}")


def _view(found: "Evaluation") -> Iterator[RenderableType]:
    rows = "" if found.rows is None else f"{found.rows:,} rows, "
    sizes = f"{len(found.labels)} labels, {found.labelsets:,} labelsets"
    yield plain(f"{rows}{sizes}, cardinality {float(found.cardinality):.4f}", "bold")
    marginals = (
        f"{name} ({float(found.distribution.marginal(i)):.2f})"
        for i, name in enumerate(found.labels)
    )
    yield indented(_listed(list(marginals)))
    if found.dependencies:
        yield heading("Strongest dependencies, by correlation")
        yield indented(table([*d.labels, f"{d.correlation:+.2f}"] for d in found.dependencies))
    yield heading("Predictions")
    yield indented(table([name, _predicted(found, o)] for name, o in found.rules.items()))
    for losses in dict.fromkeys(tuple(outcome.regret) for outcome in found.rules.values()):
        alike = {n: o for n, o in found.rules.items() if tuple(o.regret) == losses and o.prediction}
        has_worst = any(outcome.worst_case for outcome in alike.values())
        risks = ([n, *(f"{float(o.risk[x] or 0):.4f}" for x in losses)] for n, o in alike.items())
        regrets = ([n, *(_regret(o, loss) for loss in losses)] for n, o in alike.items())
        yield from (heading("Risk"), indented(table(risks, ["rule", *losses])))
        yield heading("Regret" + f", and its worst case on {len(found.labels)} labels" * has_worst)
        yield indented(table(regrets, ["rule", *losses]))
    yield heading("Notes")
    yield bullets([*found.notes, "--json gives the exact fractions."])


def _listed(names: list[str]) -> str:
    more = f", and {len(names) - MAX_NAMES} more" * (len(names) > MAX_NAMES)
    return ", ".join(names[:MAX_NAMES]) + more


def _predicted(found: "Evaluation", outcome: "Outcome") -> str:
    if (h := outcome.prediction) is None:
        return f"left out: {outcome.note}"
    if max(h) > 1:
        text = "in order: " + _listed([name for _, name in sorted(zip(h, found.labels))])
    else:
        bits = f"{''.join(map(str, h))}: " * (len(h) <= MAX_NAMES)
        text = bits + (_listed([name for bit, name in zip(h, found.labels) if bit]) or "no label")
    return text + " (a tie)" * bool(outcome.tied)


def _regret(outcome: "Outcome", loss: str) -> str:
    worst = outcome.worst_case.get(loss)
    return outcome.shown(loss) + (f" ({float(worst):.2f})" if worst else "")
