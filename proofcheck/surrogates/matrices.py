"""A loss matrix in a CSV file. Its header names the outcomes, and its first column the outputs."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from proofcheck.data.delimited import delimited_grid
from proofcheck.data.options import Options
from proofcheck.data.text import TextFile, bad, suffix
from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.limits import MAX_CLASSES
from proofcheck.model.arithmetic import exact

MAX_OUTPUTS = 250


@dataclass(frozen=True)
class LossMatrix:
    name: str
    outcomes: tuple[str, ...]
    rows: dict[str, dict[str, Fraction]]  # by output, and then by outcome

    @property
    def labels(self) -> int | None:
        """This is n if the outcomes are all the labellings of n labels, and otherwise None."""
        n = len(self.outcomes[0])
        are_bits = all(re.fullmatch(f"[01]{{{n}}}", name) for name in self.outcomes)
        return n if are_bits and n > 1 and len(self.outcomes) == 2**n else None


def is_matrix(name: Any) -> bool:
    return isinstance(name, str | Path) and suffix(Path(str(name).strip())) in (".csv", ".tsv")


def read_loss_matrix(name: str | Path, encoding: str | None = None) -> LossMatrix:
    file = TextFile(path := Path(str(name).strip()), encoding)
    if not any(file.lines()):
        raise InputError(f"{path} is empty; a loss matrix has a header, and a row for each output")
    lines: list[tuple[int, list[str]]] = []
    for line, cells in delimited_grid(file, Options()).rows():
        cells = [unicodedata.normalize("NFC", str(cell)).strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > 1 or (cells and lines and not cells[0].startswith("#")):
            lines.append((line, cells))
        if len(lines) > MAX_OUTPUTS + 1 or len(cells) > MAX_CLASSES + 1:
            limits = f"{MAX_OUTPUTS} outputs and {MAX_CLASSES} outcomes"
            raise LimitError(f"{path}: a loss matrix is limited to {limits}")
    if len(lines) < 2:
        raise InputError(f"{path} needs a header with the outcomes, and a row for each output")
    (first, header), *body = lines
    has_corner = len(header) >= max(len(cells) for _, cells in body)
    outcomes = tuple(header[has_corner:])
    if len(set(outcomes) - {""}) < max(len(outcomes), 2):
        raise bad(file, first, "the header must name two or more different outcomes")
    rows: dict[str, dict[str, Fraction]] = {}
    for line, (output, *cells) in body:
        if not output or output in rows:
            raise bad(file, line, f"each output needs a name of its own; got {output!r}")
        if len(cells) != len(outcomes):
            raise bad(file, line, f"the row has {len(cells)} losses for {len(outcomes)} outcomes")
        try:
            rows[output] = dict(zip(outcomes, map(exact, cells)))
        except InputError as error:
            raise bad(file, line, str(error)) from None
    stem = re.sub(r"[^\w-]", "_", path.name.partition(".")[0])
    return LossMatrix(f"{stem}.csv", outcomes, rows)
