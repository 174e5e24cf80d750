"""`consistency`: whether a training loss is consistent for a measure."""

from dataclasses import replace
from typing import Annotated

import typer

from proofcheck.files import make_folder, write_text
from proofcheck.progress import Clock

from .invocation import LATEST_FORMAT, invocation
from .options import (
    Certificates,
    Given,
    Json,
    Latex,
    Link,
    LossName,
    MatrixEncoding,
    Sizes,
    Timeout,
    parse_sizes,
)


def consistency(
    surrogate: Annotated[
        str,
        typer.Argument(
            metavar="SURROGATE", help="Such as hinge, lovasz:jaccard or FILE.py:FUNCTION."
        ),
    ],
    loss: LossName,
    n: Sizes = None,
    link: Link = None,
    given: Given = None,
    encoding: MatrixEncoding = None,
    certificates: Certificates = None,
    latex: Latex = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Judge whether every minimiser of a training loss is best under a measure."""
    with invocation(as_json, timeout) as run:
        from proofcheck.report.standalone import require_place_for, write_document
        from proofcheck.surrogates.consistency import growing
        from proofcheck.surrogates.question import SurrogateSetting
        from proofcheck.views.pages.surrogate_documents import consistency_document
        from proofcheck.views.pages.surrogates import consistency_page

        require_place_for(latex)
        setting = SurrogateSetting.of(surrogate, loss, link, given or (), encoding)
        sizes, found = setting.sizes([] if n is None else parse_sizes(n)), None
        if certificates:
            make_folder(certificates)
        try:
            for found in growing(setting, sizes, Clock(timeout, run.progress)):
                if certificates and (text := found.results[-1].certificate):
                    write_text(certificates / found.file_name(found.results[-1]), text)
        finally:
            if found:
                run.document |= found.to_json() | {"format": LATEST_FORMAT}
                run.judge(found.verdict)
                found = replace(found, typed=(surrogate, link or found.link, loss))
                run.show(consistency_page(found))
        if certificates:
            run.line(f"  Certificates are in {certificates}")
        if latex and found:
            write_document(latex, consistency_document(found, setting))
            run.line(f"  The document is in {latex}")
