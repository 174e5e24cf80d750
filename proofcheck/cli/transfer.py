"""`transfer`: from the regret under one loss to that under another."""

from pathlib import Path
from typing import Annotated

import typer

from proofcheck.errors import InputError
from proofcheck.files import make_folder, write_bytes, write_files
from proofcheck.progress import Clock

from .invocation import LATEST_FORMAT, invocation
from .options import (
    Certificates,
    Given,
    Json,
    Link,
    MatrixEncoding,
    Sizes,
    Timeout,
    parse_sizes,
)


def transfer(
    source: Annotated[
        str, typer.Argument(metavar="FROM", help="The loss or surrogate whose regret is known.")
    ],
    target: Annotated[str, typer.Argument(metavar="TO", help="The loss whose regret is bounded.")],
    n: Sizes = None,
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="D", help="Only at this regret under FROM. May be repeated."),
    ] = None,
    bound: Annotated[
        str | None,
        typer.Option(
            metavar="EXPR", help="Judge a bound, a formula in D and n; without --n, for every n."
        ),
    ] = None,
    link: Link = None,
    given: Given = None,
    encoding: MatrixEncoding = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the finite loss that a surrogate embeds.")
    ] = False,
    certificates: Certificates = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a plot as PNG.")] = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Bound the regret under one loss by the regret under another."""
    with invocation(as_json, timeout) as run:
        from proofcheck.model.arithmetic import exact
        from proofcheck.prover.transfer_bounds import judge_transfer
        from proofcheck.prover.transferring import require_one_question
        from proofcheck.prover.transfers import calibrated, pose_transfer, transferred
        from proofcheck.surrogates.functions import embedded_loss, setting_of_transfer
        from proofcheck.views.figures import transfer_plot
        from proofcheck.views.pages.surrogates import embedded_page
        from proofcheck.views.pages.transfers import bound_page, transfers_page

        levels, clock = list(map(exact, at or ())), Clock(timeout, run.progress)
        setting = setting_of_transfer(source, target, link, given or (), encoding)
        require_one_question(n is not None, bool(levels), bound is not None, bool(setting))
        sizes = [] if n is None else parse_sizes(n)
        if setting:
            general = list(map(setting.at, sizes := setting.sizes(sizes)))
            each = (calibrated(question, levels, clock) for question in general)
            run.document["format"] = LATEST_FORMAT
        else:
            plain = [pose_transfer(source, target, k, given or (), levels) for k in sizes]
            each = (transferred(question, levels, clock) for question in plain)
        if plot and not sizes:
            raise InputError("--plot draws the function at some sizes, so it needs --n")
        if plot and (plot.suffix.lower() != ".png" or not plot.parent.is_dir()):
            raise InputError(
                f"cannot write {plot}: --plot names a .png file in a folder that exists"
            )
        if certificates:
            make_folder(certificates)

        def keep(files: dict[str, str]) -> None:
            if certificates:
                write_files(certificates, files)

        transfers, results = [], []
        if bound is not None:
            claim = judge_transfer(source, target, bound, sizes, given or (), clock)
            run.document |= claim.to_json() | {"format": LATEST_FORMAT}
            run.judge(claim.verdict)
            run.show(bound_page(claim))
            keep(claim.certificates())
            transfers = list(claim.transfers)
        else:
            try:
                for found in each:
                    transfers.append(found)
                    results += found.results_json()
                    run.document |= found.to_json() | {"results": results}
                    keep(found.certificates())
            finally:
                if transfers:
                    run.show(transfers_page(transfers))
        for question in general if setting and explain else ():
            run.show(embedded_page(question.n, list(embedded_loss(question))))
        if certificates:
            run.line(f"  Certificates are in {certificates}")
        if plot and transfers:
            write_bytes(plot, transfer_plot(plot.stem, transfers).draw())
            run.line(f"  The plot is in {plot}")
