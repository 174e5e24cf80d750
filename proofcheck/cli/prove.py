"""`prove`: the worst case for every number of labels."""

from typing import Annotated

import typer

from proofcheck.files import make_folder, write_files
from proofcheck.verdicts import Verdict

from .invocation import LATEST_FORMAT, invocation
from .options import (
    Bound,
    Certificates,
    Coq,
    Error,
    Explain,
    Given,
    Json,
    Latex,
    LossName,
    Ratio,
    RuleName,
    Timeout,
)


def prove(
    rule: RuleName,
    loss: LossName,
    given: Given = None,
    error: Error = None,
    ratio: Ratio = False,
    bound: Bound = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help='Narrow a parameter, as in "0 < t <= 1/3". May be repeated.'
        ),
    ] = None,
    start: Annotated[int, typer.Option("--from", metavar="N", help="The least n.")] = 2,
    certificates: Certificates = None,
    explain: Explain = False,
    latex: Latex = None,
    coq: Coq = False,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Find the worst-case regret as a formula in n and any parameters, and prove it."""
    with invocation(as_json, timeout) as run:
        from proofcheck.prover import proving
        from proofcheck.report.standalone import require_place_for, write_document
        from proofcheck.views.pages.documents import theorem_document
        from proofcheck.views.pages.theorems import theorem_page

        require_place_for(latex)
        if certificates:
            make_folder(certificates)
        theorem = proving.prove(
            rule,
            loss,
            given=given or (),
            error=error,
            ratio=ratio,
            bound=bound,
            where=where or (),
            start=start,
            coq=coq,
            timeout=timeout,
            progress=run.progress,
        )
        run.document |= theorem.to_json()
        if "where" in run.document:
            run.document["format"] = LATEST_FORMAT
        run.judge(theorem.verdict)
        run.show(theorem_page(theorem, explain))
        if certificates and (files := theorem.certificates()):
            write_files(certificates, files)
            run.line(f"  Certificates are in {certificates}")
        if latex:
            write_document(latex, theorem_document(theorem))
            run.line(f"  The document is in {latex}")
        if theorem.coq_reason:
            run.judge(Verdict.UNDECIDED)
        if theorem.coq_reason or (theorem.coq and not theorem.coq_theorem):
            run.line(f"  {theorem.coq_reason or 'Coq has checked it too.'}")
