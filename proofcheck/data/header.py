"""A row is judged to be a header by how it differs from the rows below it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import zip_longest

from .cells import INTEGER, bit_of, counts_from, folded, is_missing, is_text, is_value, names_an_id

Cells = Sequence[str]


class Guess(Enum):
    HEADER = "header"
    LIKELY_HEADER = "likely header"
    LIKELY_DATA = "likely data"
    DATA = "data"

    @property
    def is_header(self) -> bool:
        return self in (Guess.HEADER, Guess.LIKELY_HEADER)


@dataclass(frozen=True)
class Expectation:
    """The reader of a table may know this much about its header beforehand."""

    recognises: Callable[[Cells], bool]  # whether a row's words show it to be the header
    holds_vertices: bool = False  # so any word or number in any row may be data


def naming(names: Sequence[str]) -> Expectation:
    """Expect a header with any of these names, except those such as `1` that could be data."""
    words = {folded(name) for name in names if is_text(name)}
    return Expectation(lambda cells: not words.isdisjoint(map(folded, cells)))


def guess_header(row: Cells, below: Sequence[Cells], expected: Expectation) -> Guess:
    if expected.recognises(row):
        return Guess.HEADER
    if not below:
        return (
            Guess.HEADER if all(map(is_text, row)) and not expected.holds_vertices else Guess.DATA
        )
    columns = list(zip_longest(*below, fillvalue=""))
    if _heads_an_index(row, columns[0]):
        return Guess.HEADER
    pairs = [(name, column) for name, column in zip(row, columns) if name]
    over_values = [name for name, column in pairs if _holds_values(column)]
    if any(map(is_text, over_values)):
        return _with_words_over_values(row, over_values, below, expected)
    if len(row) > 1 and counts_from(0, row) and not over_values:
        return Guess.HEADER  # the names that pandas gives by default, above text
    if expected.holds_vertices:
        are_names = all(map(is_text, row[:2]))
        return _by_recurrence(row[:2], below, Guess.LIKELY_DATA) if are_names else Guess.DATA
    if not over_values:
        return _with_words_over_words(row, columns, below)
    return _with_values_over_values(row, pairs, over_values)


def _holds_values(column: Cells) -> bool:
    present = [cell for cell in column if not is_missing(cell)]
    return 2 * sum(map(is_value, present)) >= len(present)


def _heads_an_index(row: Cells, first_column: Cells) -> bool:
    """Return whether the corner is empty, with distinct names beside it and ids below it."""
    names = [name for name in row[1:] if name]
    has_ids = all(first_column) and len(set(first_column)) == len(first_column)
    return not row[0] and has_ids and len(set(names)) == len(names) > 1


def _with_words_over_values(
    row: Cells, over_values: Cells, below: Sequence[Cells], expected: Expectation
) -> Guess:
    if expected.holds_vertices:
        if not all(map(is_text, row[:2])):
            return Guess.DATA
        if len(row) > 2 and all(map(is_text, row)):
            return Guess.HEADER
        return _by_recurrence(row[:2], below, Guess.LIKELY_HEADER)
    values = list(filter(is_value, over_values))
    if all(bit_of(name) is None for name in values):
        return Guess.HEADER
    if len(values) > 1 and (counts_from(0, values) or counts_from(1, values)):
        return Guess.HEADER if len(values) > 2 else Guess.LIKELY_HEADER
    return Guess.LIKELY_DATA  # with a wrong cell, which is then refused


def _with_words_over_words(row: Cells, columns: Sequence[Cells], below: Sequence[Cells]) -> Guess:
    """Judge words above words. A header names columns of values too, and does not recur below."""
    if any(any(column) and _holds_values(column) for column in columns[1:]):
        return Guess.DATA
    if any(map(names_an_id, row)):
        return Guess.LIKELY_HEADER
    shares_words = any(_words([name]) & _words(column) for name, column in zip(row, columns))
    return _by_recurrence(row, below, Guess.LIKELY_DATA if shares_words else Guess.LIKELY_HEADER)


def _words(cells: Cells) -> set[str]:
    return {word for cell in cells for word in re.findall(r"\w+", cell)}


def _by_recurrence(row: Cells, below: Sequence[Cells], otherwise: Guess) -> Guess:
    words = {folded(cell) for cell in row if is_text(cell)}
    recurs = any(folded(cell) in words for cells in below for cell in cells)
    return Guess.DATA if recurs or not words else otherwise


def _with_values_over_values(row: Cells, pairs: Sequence[tuple[str, Cells]], names: Cells) -> Guess:
    """Judge numbers above numbers. They may be names, such as pandas's 0, 1, 2 or labels' codes."""
    if len(set(names)) < len(names) or len(names) < 2:
        return Guess.DATA
    if counts_from(0, names):
        return Guess.HEADER if len(names) > 2 or names_an_id(row[0]) else Guess.LIKELY_DATA
    over_bits = [name for name, column in pairs if all(bit_of(c) is not None for c in column if c)]
    if all(map(INTEGER.fullmatch, names)):
        odd = [name for name in over_bits if bit_of(name) is None]
        if len(odd) > 1 or counts_from(1, names):
            return Guess.HEADER if len(over_bits) == len(names) else Guess.LIKELY_HEADER
        return Guess.LIKELY_DATA if odd else Guess.DATA
    below = (cell for name, column in pairs if name in names for cell in column)
    if all(map(str.isalpha, names)) and not any(map(str.isalpha, below)):
        return Guess.LIKELY_HEADER  # yes,no above 0s and 1s
    return Guess.DATA
