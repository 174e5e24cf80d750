"""The columns that are not labels become features to learn from."""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from proofcheck.errors import InputError

from .arrays import require_shape
from .cells import INTEGER, NUMBER, float_of, integer_of, is_missing, is_text, names_an_id
from .grid import Row
from .labelled import Features
from .layout import Sheet
from .reading import ReadingLog

_FEWEST_ROWS = 5  # among fewer, distinct values say nothing


def _suspicion(name: str, values: set[str], rows: int) -> str | None:
    """Return "an id" or "free text" if a column's distinct values look like one, or else None."""
    if rows < _FEWEST_ROWS or len(values) < 2:
        return None
    if all(map(INTEGER.fullmatch, values)):
        numbers = list(map(integer_of, values))
        numbers_the_rows = len(values) == rows == max(numbers) - min(numbers) + 1
        is_id = numbers_the_rows or (names_an_id(name) and len(values) > rows / 2)
        return "an id" if is_id else None
    sentences = sum(len(value.split()) > 2 for value in values)
    if len(values) <= rows / 2 and (sentences <= len(values) / 2 or len(values) < 20):
        return None
    return "free text" if any(" " in value.strip() for value in values) else "an id"


def warn_if_suspect(name: str, values: set[str], rows: int, log: ReadingLog) -> None:
    if kind := _suspicion(name, values, rows):
        harm = "can leak the labels" if kind == "an id" else "is read as categories, not as words"
        cause = f"the feature {name!r} looks like {kind}, which {harm}"
        log.warn_once(None, f"{cause}; leave it out with --ignore")


class FeatureWatch:
    """A watch sees every row, and then warns of the features that are ids or free text."""

    def __init__(self, names: Mapping[int, str], log: ReadingLog) -> None:
        self._names, self._log, self._rows = names, log, 0
        self._values: dict[int, set[str]] = {place: set() for place in names}

    def see(self, row: Mapping[int, str]) -> None:
        self._rows += 1
        for place in row.keys() & self._values.keys():
            cell, values = row[place].strip(), self._values[place]
            if cell in values or is_missing(cell):
                continue
            if INTEGER.fullmatch(cell) or is_text(cell):
                values.add(cell)
            else:  # a measurement
                del self._values[place]

    def warn(self) -> None:
        for place, values in self._values.items():
            warn_if_suspect(self._names[place], values, self._rows, self._log)


def table_features(
    table: Sheet, places: list[int], rows: Iterable[Row], is_long: bool
) -> Iterator[Features]:
    """Yield each row's features. A number is one, and text becomes one for each of its values."""
    numbers = None if is_long else table.numbers(places)
    if numbers is not None and all(table.numbers([i]).dtype != bool for i in places):
        require_shape(table.log.source, *numbers.shape)
        numbers = numbers.toarray() if table.is_sparse else numbers
        for place, column in zip(places, numbers.T):
            if (column == np.floor(column)).all():
                warn_if_suspect(table.columns[place], set(map(str, column)), len(column), table.log)
        yield from (dict(enumerate(row.tolist())) for row in numbers.astype(float))
        return
    watch = FeatureWatch({place: table.columns[place] for place in places}, table.log)
    categories: dict[tuple[int, str], int] = {}
    for line, cells in rows:
        found = {}
        watch.see({place: cells[place] for place in places})
        for index, place in enumerate(places):
            if NUMBER.fullmatch(cell := cells[place].strip()) or cell.lower() in ("inf", "-inf"):
                try:
                    found[index] = float_of(cell)
                except InputError as error:
                    raise table.log.error(line, str(error)) from None
            elif is_missing(cell):
                found[index] = math.nan
            else:
                found[categories.setdefault((place, cell), len(places) + len(categories))] = 1.0
        yield found
    watch.warn()
