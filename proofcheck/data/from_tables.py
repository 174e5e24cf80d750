"""A table as a label matrix, or as a distribution."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from operator import itemgetter
from pathlib import Path

from proofcheck.errors import InputError
from proofcheck.model.arithmetic import exact

from .labelled import (
    Features,
    Labelled,
    Labelset,
    LabelSpec,
    Matrix,
    bit_of,
    chosen,
    numbered,
    require_labels,
    weighted,
)
from .tables import NUMBER, Row, Table
from .text import bad, excerpt, warn

_MISSING = ("", "?", "na", "nan", "n/a", "null")
LOST_ZEROS = "a spreadsheet drops leading zeros, so format that column as text"


def weight_column(path: Path, table: Table, labels: LabelSpec) -> int | None:
    """Where the probabilities or counts are, if the table is a distribution."""
    found = [i for i, name in enumerate(table.columns) if name.lower() in ("probability", "count")]
    if len(found) > 1:
        raise InputError(f"{path} has more than one column of probabilities or counts; keep one")
    if (
        found
        and labels is not None
        and len(chosen(path, table.columns, labels)) + 1 < len(table.columns)
    ):
        name = table.columns[found[0]]
        if name.lower() == "count":
            warn(
                path, 1, f"{name!r} is taken as a feature, like the other columns that are no label"
            )
            return None
    return found[0] if found else None


def as_matrix(path: Path, table: Table, labels: LabelSpec, with_features: bool) -> Matrix:
    places = _label_places(path, table, labels, without=None)
    others = [i for i in range(len(table.columns)) if i not in places] if with_features else []
    categories: dict[tuple[int, str], int] = {}

    def features(cells: list[str]) -> Features:
        """Text becomes one feature for each of its values."""
        found = {}
        for index, place in enumerate(others):
            if NUMBER.fullmatch(cell := cells[place].strip()):
                found[index] = float(cell) if re.fullmatch(r"[^/,%]*", cell) else float(exact(cell))
            elif cell.lower() in _MISSING:
                found[index] = math.nan
            else:
                found[categories.setdefault((place, cell), len(others) + len(categories))] = 1.0
        return found

    rows = _labelsets(path, table, places, guessed=labels is None)
    names = [table.columns[i] for i in places] if table.has_header else numbered(len(places))
    return Matrix(names, ((labelset, features(cells)) for labelset, (_, cells) in rows))


def _label_places(path: Path, table: Table, labels: LabelSpec, without: int | None) -> list[int]:
    columns = [i for i in range(len(table.columns)) if i != without]
    if labels is not None:
        columns = [columns[i] for i in chosen(path, [table.columns[i] for i in columns], labels)]
    require_labels(path, len(columns))
    names = [table.columns[i] for i in columns]
    if twice := [name for i, name in enumerate(names) if name in names[:i]]:
        raise InputError(f"{path} has two columns named {twice[0]!r}")
    return columns


def _labelsets(
    path: Path, table: Table, places: list[int], guessed: bool
) -> Iterator[tuple[Labelset, Row]]:
    known: dict[tuple[str, ...], Labelset] = {}
    pick = itemgetter(*places)
    for line, cells in table.rows:
        if (labelset := known.get(picked := pick(cells))) is None:
            bits = list(map(bit_of, picked))
            if None in bits:
                place = places[bits.index(None)]
                cause = f"{table.columns[place]!r} is {excerpt(cells[place])}, and not 0 or 1"
                raise bad(path, line, cause + (_advice(table, places, cells) if guessed else ""))
            labelset = known[picked] = tuple(i for i, bit in enumerate(bits) if bit)
        yield labelset, (line, cells)


def _advice(table: Table, places: list[int], cells: list[str]) -> str:
    binary = [i for i in places if bit_of(cells[i]) is not None]
    for _, later in table.rows:
        binary = [i for i in binary if later[i] in ("0", "1") or bit_of(later[i]) is not None]
    listed = ", ".join(table.columns[i] for i in binary[:60]) + ", ..." * (len(binary) > 60)
    return (
        ". If it is no label, choose the labels with --labels (names, first:K or last:K). "
        f"The binary columns are: {listed or 'none'}"
    )


def as_distribution(
    path: Path, table: Table, column: int, labels: LabelSpec, normalize: bool
) -> Labelled:
    are_counts = table.columns[column].lower() == "count"
    spelt = [i for i, name in enumerate(table.columns) if re.fullmatch("(?i)labell?ings?", name)]
    if spelt:
        if labels is not None:
            raise InputError(f"{path} spells out whole labellings, so --labels does not apply")
        names: list[str] = []
        rows = _spelt_out(path, table, spelt[0], names)
    else:
        places = _label_places(path, table, labels, without=column)
        names = [table.columns[i] for i in places]
        rows = _labelsets(path, table, places, guessed=labels is None)
    weights: dict[Labelset, Fraction] = defaultdict(Fraction)
    for labelset, (line, cells) in rows:
        if labelset in weights and not are_counts and labels is None:
            raise bad(path, line, "this labelling has a probability on an earlier line too")
        try:
            weights[labelset] += mass_of(cells[column], are_counts)
        except InputError as error:
            raise bad(path, line, str(error)) from None
    total = int(sum(weights.values())) if are_counts else None
    return weighted(path, names, weights, rows=total, normalize=normalize or are_counts)


def _spelt_out(
    path: Path, table: Table, column: int, names: list[str]
) -> Iterator[tuple[Labelset, Row]]:
    for line, cells in table.rows:
        bits = re.sub(r"""^(?:'|="?)|"$""", "", cells[column].strip())  # ways to force text
        if not re.fullmatch("[01]+", bits):
            raise bad(path, line, f"a labelling is bits such as 011; got {excerpt(cells[column])}")
        if names and len(bits) != len(names):
            raise bad(path, line, f"{bits} has {len(bits)} labels, not {len(names)}; {LOST_ZEROS}")
        names[:] = names or numbered(len(bits))
        yield tuple(i for i, bit in enumerate(bits) if bit == "1"), (line, cells)


def mass_of(cell: str, is_count: bool = False) -> Fraction:
    if not NUMBER.fullmatch(text := re.sub(r"\s*([/%])\s*", r"\1", cell.strip())):
        raise InputError(f"expected a number such as 1/4, 0.25 or 25%; got {excerpt(cell)}")
    mass = exact(text.replace(",", "."))
    if mass < 0:
        raise InputError(f"the mass {text} is negative")
    if is_count and (mass.denominator != 1 or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)):
        raise InputError(f"a count is a whole number without separators; got {excerpt(cell)}")
    return mass
