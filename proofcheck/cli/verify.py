"""`verify`: run the kernel on certificates, and Coq on those for all n."""

import re
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from proofcheck import coq, verification
from proofcheck.errors import InputError
from proofcheck.files import write_files, write_text

from .invocation import Invocation, Status, invocation
from .options import Json


def verify(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    with_coq: Annotated[
        bool, typer.Option("--coq", help="Have Coq prove each certificate for all n too.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --coq, keep the Coq files here.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Check certificates with the independent kernel."""
    with invocation(as_json) as run:
        run.document["results"] = []
        if with_coq:
            coq.require_coq()
        elif out:
            raise InputError("--out keeps the files of --coq, so it needs that option")
        kept = _CoqFolder(out) if out else None
        files: list[Path] = []
        for path in paths:
            with run.reporting_errors():
                files += verification.certificate_files(path)
        for file in files:
            with run.reporting_errors():
                result = verification.verify(file, coq=with_coq, progress=run.progress)
                run.document["results"].append(result.to_json())
                _show(run, result)
                if kept and result.coq is not None and result.coq.source:
                    kept.add(file, result.coq.source)
        if out:
            run.line(f"To check the Coq files again, run in {out}: {coq.RECHECK_COMMAND}")


def _show(run: Invocation, result: verification.Verification) -> None:
    if not result.valid:
        run.line(f"{result.file}: REJECTED: {result.reason}", "red")
        run.worsen(Status.REFUTED)
        return
    word = "proved" if result.is_for_all_n else "verified"
    run.line(f"{result.file}: {word}: {result.statement}")
    if result.coq is None:
        return
    if result.coq.accepted:
        run.line(f"{result.file}: proved in Coq")
    else:
        run.line(f"{result.file}: NOT proved in Coq: {result.coq.reason}", "red")
        run.worsen(Status.UNDECIDED)


class _CoqFolder:
    """A copy of the library, and a file for each certificate under a name that Coq allows."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._taken = folder, set[str]()
        write_files(folder, coq.library_files())

    def add(self, certificate: Path, source: str) -> None:
        stem = re.sub("[^a-z0-9]+", "_", certificate.name.lower().partition(".json")[0])[:200]
        names = (f"Certificate_{stem}{f'_{k}' if k > 1 else ''}.v" for k in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        write_text(self._folder / name, source)
