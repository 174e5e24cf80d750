"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from proofcheck.errors import InputError, LimitError

MAX_SIZES = 1000

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
SIZES = typer.Option("--n", metavar="SIZES", help="Numbers of labels: 4, 2..8 or 4,8.")
Certificates = Annotated[
    Path | None,
    typer.Option("--certificate", metavar="DIR", help="Save the evidence in this folder."),
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Stop searching then, and report the bounds so far."),
]
Jobs = Annotated[int | None, typer.Option(metavar="J", help="Processes.  [default: every core]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
]


def parse_sizes(text: str) -> list[int]:
    sizes: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:\.\.\s*([0-9]{1,18})\s*)?", part)
        if not match:
            raise InputError(f"--n takes 4, 2..8 or 4,8; got {text!r}")
        first, last = int(match[1]), int(match[2] or match[1])
        if last < first:
            raise InputError(f"--n {part.strip()} is empty: the smaller number comes first")
        if last - first >= MAX_SIZES:
            raise LimitError(f"--n is limited to {MAX_SIZES} sizes; got {part.strip()}")
        sizes.update(range(first, last + 1))
    return sorted(sizes)
