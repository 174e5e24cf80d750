"""The account of how a file was read, so that no decision about its layout is silent."""

import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from proofcheck.errors import InputError

_MAX_LISTED = 8


@dataclass(frozen=True)
class RowsLeftOut:
    """These rows were left out for one reason. `first` is the line of the first."""

    reason: str
    count: int
    first: int


@dataclass(frozen=True)
class Reading:
    """`header` is the line that was taken as a header, if any was. `notes` has other decisions."""

    format: str
    header: int | None
    columns: tuple[str, ...]
    columns_left_out: tuple[str, ...]
    rows_left_out: tuple[RowsLeftOut, ...]
    notes: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        parts = [f"Read as {self.format}"]
        if self.header:
            parts.append(f"header on line {self.header}")
        parts += self.notes
        if self.columns:
            parts.append(f"columns used: {listed(self.columns)}")
        if self.columns_left_out:
            parts.append(f"columns left out: {listed(self.columns_left_out)}")
        for rows in self.rows_left_out:
            more = f" and {rows.count - 1:,} more" if rows.count > 1 else ""
            parts.append(f"line {rows.first}{more} left out ({rows.reason})")
        return "; ".join(parts) + "."


def listed(names: Sequence[str], most: int = _MAX_LISTED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class ReadingLog:
    """A log collects a `Reading` while a source is read, and words its errors and warnings."""

    def __init__(self, source: object, format: str, unit: str = "line") -> None:
        self.source, self.format, self._unit = source, format, unit
        self.header: int | None = None
        self.notes: list[str] = []
        self.columns_left_out: list[str] = []
        self._columns: list[str] = []
        self._first_left_out: dict[str, int] = {}
        self._left_out = Counter[str]()
        self._warned: set[str] = set()

    def error(self, line: int | None, cause: str) -> InputError:
        return InputError(self._located(line, cause))

    def warn_once(self, line: int | None, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(self._located(line, message), stacklevel=2)

    def leave_out_row(self, line: int, reason: str) -> None:
        self._first_left_out.setdefault(reason, line)
        self._left_out[reason] += 1

    def use_columns(self, names: Sequence[str], places: Collection[int]) -> None:
        used = set(places)
        self._columns = [names[i] for i in places]
        self.columns_left_out += [name for i, name in enumerate(names) if i not in used]

    def summary(self) -> Reading:
        rows = (RowsLeftOut(why, n, self._first_left_out[why]) for why, n in self._left_out.items())
        columns = tuple(self._columns), tuple(self.columns_left_out)
        return Reading(self.format, self.header, *columns, tuple(rows), tuple(self.notes))

    def _located(self, line: int | None, message: str) -> str:
        where = "" if line is None else f", {self._unit} {line}"
        return f"{self.source}{where}: {message}"
