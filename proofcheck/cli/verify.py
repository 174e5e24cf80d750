"""`verify`: run the kernel on certificates."""

from pathlib import Path
from typing import Annotated

import typer

from proofcheck import verification

from .invocation import Status, invocation
from .options import Json


def verify(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    as_json: Json = False,
) -> None:
    """Check certificates with the independent kernel."""
    with invocation(as_json) as run:
        run.document["results"] = []
        files: list[Path] = []
        for path in paths:
            with run.reporting_errors():
                files += verification.certificate_files(path)
        for file in files:
            with run.reporting_errors():
                result = verification.verify(file, progress=run.progress)
                run.document["results"].append(result.to_json())
                if result.valid:
                    run.line(f"{file}: verified: {result.statement}")
                else:
                    run.line(f"{file}: REJECTED: {result.reason}", "red")
                    run.worsen(Status.REFUTED)
