"""The columns of a table that hold scores become probabilities, or are refused with the cause."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse, special

from proofcheck.errors import InputError

from .cells import NUMBER, float_of, is_missing, is_number
from .layout import Sheet
from .options import Options
from .text import excerpt

SLACK = 1e-3  # how far outside [0, 1] rounding may leave a probability, as in half precision
_LEAVE_OUT = "leave it out with --ignore, or give it as --key if it names the rows"


class ScoreColumns:
    """`matrix` has the scores as the source gives them, and `values` lists the stored ones."""

    def __init__(self, table: Sheet, places: list[int], options: Options, are_logits: bool) -> None:
        self._table, self._places, self.are_logits = table, places, are_logits
        self._blank = (-np.inf if are_logits else 0.0) if options.blank_is_zero else np.nan
        matrix, self._lines = table.numbers(places), table.lines
        if matrix is None:
            matrix, self._lines = self._parsed(options)
        elif options.blank_is_zero and table.has_header and not table.is_sparse:
            matrix = np.where(np.isnan(matrix), self._blank, matrix)  # a frame's empty cell is NaN
        if not matrix.shape[0]:
            raise table.log.error(None, "it has no rows")
        self.matrix = matrix.astype(float, copy=False)
        self.values = self.matrix.data if table.is_sparse else self.matrix.ravel()

    def as_probabilities(self) -> tuple[Any, list[str]]:
        """Return a CSR matrix that stores no 0, and a note if rounding had to be undone."""
        values, log, notes = self.values, self._table.log, []
        is_fine = ~np.isnan(values) if self.are_logits else _are_near_range(values)
        if not is_fine.all():
            raise self._refusal(int(is_fine.argmin()))
        outside = np.count_nonzero((values < 0) | (values > 1))
        if self.are_logits:
            log.notes.append("logits, each turned into a probability by the sigmoid")
            if not outside:
                advice = "if they are probabilities already, leave out --logits"
                log.warn_once(None, f"every logit is between 0 and 1; {advice}")
            values = special.expit(values)
        elif outside:
            notes.append(
                f"Rounding left {outside:,} of the probabilities outside 0 to 1, by at most "
                f"{SLACK}. Each is taken as 0 or 1."
            )
            values = values.clip(0, 1)
        matrix = self.matrix
        if not self._table.is_sparse:
            return sparse.csr_array(values.reshape(matrix.shape)), notes
        found = sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
        if not values.all():
            (found := found.copy()).eliminate_zeros()  # the caller's matrix shares its arrays
        return found, notes

    def _parsed(self, options: Options) -> tuple[Any, Sequence[int]]:
        rows, lines = [], []
        for line, cells in options.clock.every(self._table.rows(), "reading scores"):
            row = self._numbers(cells := [cells[i] for i in self._places])
            if np.isnan(row).any():
                place = int(np.isnan(row).argmax())
                raise self._table.log.error(line, self._not_a_number(place, cells[place].strip()))
            rows.append(row)
            lines.append(line)
        return np.array(rows), lines

    def _numbers(self, cells: list[str]) -> Any:
        if "_" not in "".join(cells):  # Python would read the id 0_1 as a number
            with suppress(ValueError):
                return np.array(list(map(float, cells)))
        return np.array([number_in(cell, self._blank) for cell in cells])

    def _not_a_number(self, place: int, cell: str) -> str:
        name, shown = repr(self._table.columns[self._places[place]]), excerpt(cell)
        if not cell:
            return f"{name} is empty. If an empty cell means 0, give --blank-is-zero"
        if is_missing(cell):
            return f"{name} is {shown}, so there is no probability; fill it in, or drop the row"
        if cell[0] in "[{":
            return f"{name} holds {shown}, and not one number; name it alone with --labels"
        if any(map(is_number, self._table.texts([self._places[place]])[0])):
            return f"{name} is {shown}, which is not a number"
        return f"{name} holds text, such as {shown}, and not probabilities; {_LEAVE_OUT}"

    def _refusal(self, entry: int) -> InputError:
        table, matrix, values = self._table, self.matrix, self.values
        if table.is_sparse:
            row = int(np.searchsorted(matrix.indptr, entry, side="right")) - 1
            place = matrix.indices[entry]
        else:
            row, place = divmod(entry, matrix.shape[1])
        if np.isnan(values[entry]):
            return table.log.error(self._lines[row], self._not_a_number(place, "NaN"))
        if np.isinf(values[entry]):
            advice = "The model may have overflowed"
        elif not table.is_sparse and are_whole(matrix[:, place]) and not are_whole(values):
            advice = f"If it is not a label, {_LEAVE_OUT}"
        elif np.nanmin(values) < -SLACK:
            advice = "If these are logits, give --logits; other scores must be calibrated first"
        else:
            advice = "Percentages need a % sign, logits need --logits, and other scores calibration"
        cause = f"{table.columns[self._places[place]]!r} is '{values[entry]:.10g}'"
        return table.log.error(
            self._lines[row], f"{cause}, and no probability lies outside 0 to 1. {advice}"
        )


def number_in(cell: str, blank: float) -> float:
    """Return the value of a cell, or NaN if it has none."""
    if not (text := cell.strip()):
        return blank
    if NUMBER.fullmatch(text) or text.lower() in ("inf", "-inf"):
        with suppress(ValueError, OverflowError):
            return float_of(text)
    return np.nan


def are_whole(values: Any) -> Any:
    """Return, for each column, whether it holds only whole numbers."""
    return (np.isfinite(values) & (values == np.floor(values))).all(axis=0)


def _are_near_range(values: Any) -> Any:
    return (values >= -SLACK) & (values <= 1 + SLACK)
