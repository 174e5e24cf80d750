"""`regret` and `search`: the worst case of a rule under a loss."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proofcheck.errors import InputError
from proofcheck.files import make_folder, write_files, write_text
from proofcheck.progress import Clock

from .invocation import LATEST_FORMAT, Invocation, Status, invocation
from .options import (
    SIZES,
    Bound,
    Certificates,
    Coq,
    Error,
    Given,
    Json,
    LossName,
    MatrixEncoding,
    Ratio,
    RuleName,
    Sizes,
    Splits,
    Timeout,
    parse_sizes,
)

if TYPE_CHECKING:
    from proofcheck.model.question import Question
    from proofcheck.prover.series import Series
    from proofcheck.surrogates.question import SurrogateSetting


def regret(
    rule: RuleName,
    loss: LossName,
    n: Sizes = None,
    given: Given = None,
    encoding: MatrixEncoding = None,
    error: Error = None,
    ratio: Ratio = False,
    bound: Bound = None,
    certificates: Certificates = None,
    smt: Annotated[bool, typer.Option("--smt", help="Ask Z3 for a second opinion.")] = False,
    smt_lib: Annotated[
        Path | None, typer.Option(metavar="DIR", help="As --smt, and save the questions here.")
    ] = None,
    splits: Splits = None,
    coq: Coq = False,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Certify the worst-case regret of a rule under a loss."""
    with invocation(as_json, timeout) as run:
        from proofcheck.prover.series import certified_series
        from proofcheck.surrogates.functions import setting_of_regret

        if setting := setting_of_regret(rule, loss, given or (), encoding):
            if error or ratio or smt or smt_lib or coq or splits is not None:
                raise InputError(
                    "under a matrix or abstentions, regret takes no error, ratio, Z3 or Coq"
                )
            sizes = setting.sizes([] if n is None else parse_sizes(n))
            _of_other_outputs(
                run, setting, sizes, bound, certificates, Clock(timeout, run.progress)
            )
            return
        if n is None:
            raise InputError("Missing option '--n'; only a loss matrix needs none")
        growing = certified_series(
            _questions(rule, loss, n, given, error, ratio),
            bound,
            Clock(timeout, run.progress),
            splits=splits,
            smt=smt or bool(smt_lib),
            coq=coq,
        )
        _follow(run, _as_asked(growing, rule, loss, splits=splits), certificates, smt_lib)


def search(
    rule: RuleName,
    loss: LossName,
    n: Annotated[str, SIZES],
    given: Given = None,
    bound: Bound = None,
    seconds: Annotated[float | None, typer.Option(help="Time for each n.  [default: 10]")] = None,
    examples: Annotated[
        int | None, typer.Option(metavar="K", help="Try K distributions, for a repeatable run.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="K")] = 0,
    as_json: Json = False,
) -> None:
    """Search for a distribution of large regret: a lower bound."""
    with invocation(as_json, seconds) as run:
        from proofcheck.prover.series import searched_series
        from proofcheck.worstcase.search import SearchBudget

        questions, budget = _questions(rule, loss, n, given), SearchBudget(seconds, examples, seed)
        growing = searched_series(questions, Clock(None, run.progress), budget, bound=bound)
        options = {"seconds": seconds, "examples": examples, "seed": seed or None}
        _follow(run, _as_asked(growing, rule, loss, **options))


def _of_other_outputs(
    run: Invocation,
    setting: "SurrogateSetting",
    sizes: list[int],
    bound: str | None,
    certificates: Path | None,
    clock: Clock,
) -> None:
    """Show the regret of a rule that minimises a loss, which is that loss's transfer at 0."""
    from proofcheck.model.arithmetic import bound_at, exact
    from proofcheck.prover.transfers import calibrated
    from proofcheck.views.pages.transfers import transfers_page

    questions = list(map(setting.at, sizes))
    bounds = [None if bound is None else bound_at(bound, n) for n in sizes]
    if certificates:
        make_folder(certificates)
    found = [calibrated(question, [exact(0)], clock) for question in questions]
    results = [replace(x.calibrations[0], bound=most) for x, most in zip(found, bounds)]
    first = found[0]
    run.document |= {
        "format": LATEST_FORMAT,
        "command": "regret",
        "rule": f"optimal:{first.source}",
    }
    run.document |= {"loss": first.target, "given": first.given, "conventions": first.conventions}
    run.document["results"] = [result.to_json() for result in results]
    run.show(transfers_page(found))
    for result in (result for result in results if result.verdict):
        run.judge(result.verdict)
        run.line(f"  At n = {result.n} the bound {result.bound} is {result.verdict}.")
    if certificates:
        for transfer in found:
            write_files(certificates, transfer.certificates())
        run.line(f"  Certificates are in {certificates}")


def _questions(
    rule: str,
    loss: str,
    sizes: str,
    given: list[str] | None,
    error: str | None = None,
    ratio: bool = False,
) -> list["Question"]:
    from proofcheck.model.question import pose

    least, *others = parse_sizes(sizes)
    first = pose(rule, loss, least, given or (), error, ratio)  # a user's file is run once
    return [first, *(pose(first.rule, first.loss, n, first.given, error, ratio) for n in others)]


def _as_asked(
    growing: Iterator["Series"], rule: str, loss: str, **options: float | None
) -> Iterator["Series"]:
    """Add to each series the options that a report needs to print the same command."""
    given = {name: str(value) for name, value in options.items() if value is not None}
    for series in growing:
        yield replace(series, options=given, typed=(rule, loss) if series.names_code else ())


def _follow(
    run: Invocation,
    growing: Iterator["Series"],
    certificates: Path | None = None,
    smt_lib: Path | None = None,
) -> None:
    """Save each result as it comes, and show what there is even if the run is cut short."""
    from proofcheck.views.pages.worst_cases import series_page

    series = next(growing)
    for folder in filter(None, (certificates, smt_lib)):
        make_folder(folder)
    try:
        for series in growing:
            if series.beyond:
                run.judge(series.beyond[-1].verdict)
                continue
            worst = series.results[-1]
            run.judge(worst.verdict)
            if certificates and worst.certificate:
                write_text(certificates / worst.file_name, worst.certificate)
            if smt_lib and (opinion := series.opinions.get(worst.n)):
                for side, query in opinion.queries.items():
                    name = worst.file_name.replace(".json", f"-{side}.smt2")
                    write_text(smt_lib / name, query.script)
    finally:
        run.document |= series.to_json()
        if series.beyond:  # the first format has a witness for each n
            run.document["format"] = LATEST_FORMAT
        if series.results or series.beyond:
            run.show(series_page(series))
    if series.coq is not None and not series.coq:
        run.fail(Status.UNDECIDED, "Coq", str(series.coq.reason))
    if certificates:
        run.line(f"  Certificates are in {certificates}")
