"""What the text in one cell means: a bit, a number, a name or a gap."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress

from proofcheck.errors import InputError
from proofcheck.model.arithmetic import exact

from .reading import ReadingLog
from .text import excerpt

NUMBER = re.compile(
    r"[+\N{MINUS SIGN}-]?(\d+/\d+|(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?\s?%?)", re.ASCII
)
INTEGER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")
LOST_ZEROS = "a spreadsheet drops leading zeros, so format that column as text"

_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|key|uuid|no\.?|row|(file_?)?name|file|path|image|.*[ _.-]id)|.*[a-z]I[dD]"
)
_MISSING = ("", "?", "na", "nan", "n/a", "#n/a", "null", "none")
_SIGNED = {"0": 0, "-0": 0, "1": 1, "+1": 1, "-1": -1, "false": 0, "no": 0, "true": 1, "yes": 1}
_CACHED_CELLS = 1 << 21


@lru_cache(maxsize=1024)
def _signed(cell: str) -> int | None:
    text = cell.strip().lower().replace("\N{MINUS SIGN}", "-")
    return _SIGNED.get(re.sub(r"^([+-]?[01])(?:[.,]0*)?(?:e[+-]?0+)?$", r"\1", text))


def bit_of(cell: str) -> int | None:
    """Return 1 for 1, +1, true and yes; 0 for 0, -1, false and no; and otherwise None."""
    value = _signed(cell)
    return None if value is None else max(value, 0)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.strip()))


def is_value(cell: str) -> bool:
    return bit_of(cell) is not None or is_number(cell)


def is_zero(cell: str) -> bool:
    """Return whether a cell that holds a value holds 0. False and no count as 0, but not -1."""
    if (value := _signed(cell)) is not None:
        return value == 0
    return not re.match(r"[^/eE]*[1-9]", cell)


def is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_value(cell)


def names_an_id(column: str) -> bool:
    return bool(_ID_NAME.fullmatch(column))


def integer_of(cell: str) -> int:
    return int(cell.partition(".")[0])


def counts_from(start: int, cells: Sequence[str]) -> bool:
    """Return whether the cells are `start`, `start` + 1 and so on."""
    return all(INTEGER.fullmatch(c) and integer_of(c) == i for i, c in enumerate(cells, start))


def float_of(cell: str) -> float:
    """Return the value of a cell that matches `NUMBER`."""
    if "/" in cell or "%" in cell:
        return float(exact(cell.replace(",", ".").replace(" ", "")))
    return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))


def mass_of(cell: str, is_count: bool = False) -> Fraction:
    if not NUMBER.fullmatch(text := re.sub(r"\s*([/%])\s*", r"\1", cell.strip())):
        raise InputError(f"expected a number such as 1/4, 0.25 or 25%; got {excerpt(cell)}")
    mass = exact(text.replace(",", "."))
    if mass < 0:
        raise InputError(f"the mass {text} is negative")
    if is_count and (mass.denominator != 1 or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)):
        raise InputError(f"a count is a whole number without separators; got {excerpt(cell)}")
    return mass


def normal(name: str) -> str:
    """Return the name in one Unicode form, so that names which look equal are equal."""
    return unicodedata.normalize("NFC", name.strip())


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def warn_of_case_twins(names: Iterable[str], log: ReadingLog) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (twin := seen.setdefault(folded(name), name)) != name:
            log.warn_once(None, f"{twin!r} and {name!r} differ only in case, and are kept apart")
            return


class NotABit(InputError):
    """A label's cell holds something other than a bit."""


class BitReader:
    """A reader turns rows of label cells into the places of their relevant labels."""

    def __init__(
        self, names: Sequence[str], blank_is_zero: bool = False, clean: Callable[[str], str] = str
    ) -> None:
        self._names, self._blank_is_zero, self._clean = names, blank_is_zero, clean
        self._places = list(range(len(names)))
        self._is_relevant: dict[str, bool] = {}
        self._irrelevant_values: set[int] = set()
        self.labelset = lru_cache(_CACHED_CELLS // max(len(names), 1))(self._labelset)

    def _labelset(self, cells: tuple[str, ...]) -> tuple[int, ...]:
        known = self._is_relevant
        try:
            return tuple(compress(self._places, map(known.__getitem__, cells)))
        except KeyError:  # a spelling that has not been met yet
            pass
        for name, cell in zip(self._names, cells):
            if cell not in known:
                known[cell] = self._read(name, self._clean(cell))
        return self._labelset(cells)

    def _read(self, name: str, cell: str) -> bool:
        if not cell.strip() and self._blank_is_zero:
            return False
        if (value := _signed(cell)) is None:
            raise NotABit(f"the label {name!r} is {excerpt(cell)}, and not 0 or 1")
        if value < 1:
            self._irrelevant_values.add(value)
        if len(self._irrelevant_values) > 1:
            raise InputError(
                f"the label {name!r} is {excerpt(cell)}, so both 0 and -1 occur, and one of them "
                "may mean unknown. Write labels as 0/1 or as -1/+1"
            )
        return value == 1
