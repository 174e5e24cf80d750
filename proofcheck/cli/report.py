"""`atlas` and `report`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from proofcheck.files import write_bytes, write_files, write_json
from proofcheck.progress import Clock

from .invocation import Status, invocation
from .options import (
    Coq,
    Jobs,
    Json,
    OnlyLosses,
    OnlyRules,
    Scheduler,
    Sizes,
    Splits,
    parse_sizes,
)


def atlas(
    n: Sizes = None,
    rules: OnlyRules = None,
    losses: OnlyLosses = None,
    splits: Splits = None,
    proofs: Annotated[
        bool, typer.Option("--prove/--no-prove", help="Try to prove each formula for every n.")
    ] = True,
    coq: Coq = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save everything here, and resume from it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the worst case of the usual rules under the usual losses."""
    with invocation(as_json) as run:
        from proofcheck.jobs.workers import Workers
        from proofcheck.prover import atlas as engine
        from proofcheck.views.pages.atlas import atlas_page, heat_maps

        found = engine.atlas(
            engine.SIZES if n is None else parse_sizes(n),
            rules or engine.RULES,
            losses or engine.LOSSES,
            splits=engine.SPLITS if splits is None else splits,
            proofs=proofs,
            coq=coq,
            workers=Workers(jobs, scheduler),
            out=out,
            clock=Clock(None, run.progress),
        )
        run.document["atlas"] = found.to_json()
        run.show(atlas_page(found))
        for entry in found.entries:
            if entry.coq is not None and not entry.coq.accepted:
                run.fail(Status.UNDECIDED, "Coq", f"{entry.rule}, {entry.loss}: {entry.coq.reason}")
        if out:
            write_files(out / "certificates", found.certificates())
            for kind, figure in heat_maps(found).items():
                write_bytes(out / f"{kind}.png", figure.draw())
            write_json(out / "results.json", run.document)
            run.line(f"Witnesses, certificates and heat maps are in {out}")


def report(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write.")],
    subjects: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID|FILE]...", help="Claims, their files, or results saved with --json."
        ),
    ] = None,
    with_atlas: Annotated[
        bool | None,
        typer.Option("--atlas/--no-atlas", help="Add the atlas.  [default: if no ID or FILE]"),
    ] = None,
    coq: Coq = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Write HTML, Markdown and LaTeX, with evidence that can be checked again."""
    with invocation(as_json) as run:
        from proofcheck.jobs.workers import Workers
        from proofcheck.report.build import write_report

        wanted = not subjects if with_atlas is None else with_atlas
        written = write_report(
            subjects or [], out, wanted, Workers(jobs), Clock(None, run.progress), coq=coq
        )
        verdicts = Counter(result.verdict for result in written.results)
        run.document |= {"out": str(out), "verdicts": verdicts}
        if verdicts:
            run.line(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))
        run.line(f"Open {out / 'index.html'}")
        for error in written.errors:
            with run.reporting_errors():
                raise error
