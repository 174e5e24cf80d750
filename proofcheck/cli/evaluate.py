"""`evaluate`: the rules on a user's labels."""

from typing import Annotated

import typer

from .file_options import BlankIsZero, By, Encoding, File, Header, Ignore, Labels, ignored
from .invocation import Status, invocation
from .options import Json, OnlyLosses, OnlyRules, Timeout


def evaluate(
    file: File,
    labels: Labels = None,
    by: By = None,
    header: Header = None,
    blank_is_zero: BlankIsZero = False,
    ignore: Ignore = None,
    encoding: Encoding = None,
    normalize: Annotated[bool, typer.Option("--normalize", help="Rescale the masses.")] = False,
    rules: OnlyRules = None,
    losses: OnlyLosses = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Find each rule's exact regret on a distribution or a label matrix."""
    with invocation(as_json, timeout) as run:
        from proofcheck.empirical import evaluation
        from proofcheck.views.pages.evaluations import evaluation_page

        found = evaluation.evaluate(
            file,
            labels,
            normalize=normalize,
            by=by,
            header=header,
            blank_is_zero=blank_is_zero,
            ignore=ignored(ignore),
            encoding=encoding,
            timeout=timeout,
            rules=rules or evaluation.RULES,
            losses=losses or evaluation.LOSSES,
            progress=run.progress,
        )
        run.document |= found.to_json()
        run.show(evaluation_page(found))
        if found.timed_out:
            run.worsen(Status.UNDECIDED)
