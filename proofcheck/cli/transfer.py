"""`transfer`: from the regret under one loss to that under another."""

from pathlib import Path
from typing import Annotated

import typer

from proofcheck.errors import InputError
from proofcheck.files import make_folder, write_bytes, write_text
from proofcheck.progress import Clock

from .invocation import invocation
from .options import SIZES, Certificates, Given, Json, Timeout, parse_sizes


def transfer(
    source: Annotated[str, typer.Argument(metavar="FROM", help="The loss whose regret is known.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="The loss whose regret is bounded.")],
    n: Annotated[str, SIZES],
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="D", help="Only at this regret under FROM. May be repeated."),
    ] = None,
    given: Given = None,
    certificates: Certificates = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Save a plot as PNG.")] = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Bound the regret under one loss by the regret under another."""
    with invocation(as_json, timeout) as run:
        from proofcheck.model.arithmetic import exact
        from proofcheck.prover.transfers import pose_transfer, transferred
        from proofcheck.views.figures import transfer_plot
        from proofcheck.views.pages.transfers import transfers_page

        levels, clock = list(map(exact, at or ())), Clock(timeout, run.progress)
        questions = [pose_transfer(source, target, k, given or (), levels) for k in parse_sizes(n)]
        if plot and (plot.suffix.lower() != ".png" or not plot.parent.is_dir()):
            raise InputError(
                f"cannot write {plot}: --plot names a .png file in a folder that exists"
            )
        if certificates:
            make_folder(certificates)
        transfers, results = [], []
        try:
            for question in questions:
                transfers.append(found := transferred(question, levels, clock))
                results += found.results_json()
                run.document |= found.to_json() | {"results": results}
                if certificates:
                    for name, text in found.certificates().items():
                        write_text(certificates / name, text)
        finally:
            if transfers:
                run.show(transfers_page(transfers))
        if certificates:
            run.line(f"  Certificates are in {certificates}")
        if plot:
            write_bytes(plot, transfer_plot(plot.stem, transfers).draw())
            run.line(f"  The plot is in {plot}")
