"""`compare`: trained models on a user's data."""

from pathlib import Path
from typing import Annotated

import typer

from .file_options import BlankIsZero, By, Encoding, File, Header, Ignore, Labels, ignored
from .invocation import invocation
from .options import Jobs, Json


def compare(
    file: File,
    labels: Labels = None,
    by: By = None,
    header: Header = None,
    blank_is_zero: BlankIsZero = False,
    ignore: Ignore = None,
    encoding: Encoding = None,
    learners: Annotated[
        list[str] | None,
        typer.Option("--learner", help="cc, dbr, clr, rakel:K; or br, lp or pcc, with any :LOSS."),
    ] = None,
    base: Annotated[
        str, typer.Option(metavar="MODEL", help="logistic, forest, tree or boosting.")
    ] = "logistic",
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
        from proofcheck.learners import compare_file
        from proofcheck.views.pages.comparisons import comparison_page

        found = compare_file(
            file,
            labels,
            learners,
            base=base,
            by=by,
            header=header,
            blank_is_zero=blank_is_zero,
            ignore=ignored(ignore),
            encoding=encoding,
            folds=folds,
            seed=seed,
            jobs=jobs,
            out=out,
            progress=run.progress,
        )
        run.document |= found.to_json()
        run.show(comparison_page(found))
        if out:
            run.line(f"Results and the plot are in {out}")
