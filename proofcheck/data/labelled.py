"""What the readers of label matrices and distributions produce, and what they share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from proofcheck.errors import InputError, LimitError, unknown_name
from proofcheck.model.distribution import Distribution

MAX_LABELS = 5000
MAX_CELLS = 20_000_000  # labels times distinct labelsets

Labelset = tuple[int, ...]  # the indices of the relevant labels, in order
Features = dict[int, float]  # those that are not 0; NaN where one is missing
LabelSpec = str | Sequence[str] | None

_BITS = dict.fromkeys(["0", "false", "no"], 0) | dict.fromkeys(["1", "true", "yes"], 1)


@dataclass(frozen=True)
class Labelled:
    """A distribution with the names of its labels. `rows` is None if it was given as masses."""

    names: tuple[str, ...]
    distribution: Distribution
    rows: int | None


class Matrix(NamedTuple):
    """Rows are read as they are needed. `names` may be complete only once they all have been."""

    names: list[str]
    rows: Iterator[tuple[Labelset, Features]]


def bit_of(cell: str) -> int | None:
    text = cell.strip().lower()
    return _BITS.get(re.sub(r"^([01])(?:[.,]0*)?(?:e[+-]?0+)?$", r"\1", text))


def numbered(n: int) -> list[str]:
    return [f"label {i + 1}" for i in range(n)]


def pooled(source: object, matrix: Matrix) -> Labelled:
    """Memory follows the number of distinct labelsets, not of rows."""
    counts = Counter(labelset for labelset, _ in matrix.rows)
    return weighted(source, matrix.names, counts, rows=counts.total(), normalize=True)


def weighted(
    source: object,
    names: Sequence[str],
    weights: Mapping[Labelset, int | Fraction],
    *,
    rows: int | None = None,
    normalize: bool = False,
) -> Labelled:
    n, total = len(names), sum(weights.values())
    if not weights:
        raise InputError(f"{source} has no rows")
    require_labels(source, n, len(weights))
    if total == 0 or (total != 1 and not normalize):
        advice = "; give --normalize to rescale them" if total else ""
        raise InputError(f"{source}: the masses sum to {total}, and not to 1{advice}")
    masses = {_dense(labelset, n): weight for labelset, weight in weights.items()}
    return Labelled(tuple(names), Distribution(masses, normalize=True), rows)


def require_labels(source: object, n: int, labelsets: int = 1) -> None:
    if n < 2:
        raise InputError(f"{source} has {n} label{'s' * (n != 1)}, and at least 2 are needed")
    if n > MAX_LABELS or n * labelsets > MAX_CELLS:
        raise LimitError(
            f"{source} has {n:,} labels, past the limit of {MAX_LABELS:,} labels and "
            f"{MAX_CELLS:,} labels times labelsets; choose some with --labels"
        )


def _dense(labelset: Labelset, n: int) -> tuple[int, ...]:
    bits = [0] * n
    for i in labelset:
        bits[i] = 1
    return tuple(bits)


def chosen(source: object, columns: Sequence[str], spec: str | Sequence[str]) -> list[int]:
    """The places of the labels, in the file's order: `first:6`, `last:6`, or their names."""
    if isinstance(spec, str) and (
        end := re.fullmatch(r"(?i)\s*(first|last)\s*:\s*(\d{1,9})\s*", spec)
    ):
        if not 1 <= (count := int(end[2])) <= len(columns):
            raise InputError(f"{source} has {len(columns)} columns, so it has no {spec}")
        start = 0 if end[1].lower() == "first" else len(columns) - count
        return list(range(start, start + count))
    names = _split(spec) if isinstance(spec, str) else spec
    return sorted({_place(source, columns, name) for name in names})


def _split(spec: str) -> Iterable[str]:
    """At commas; a name that holds one goes in double quotes."""
    return [a or b.strip() for a, b in re.findall(r'\s*"([^"]+)"|([^,]+)', spec) if a or b.strip()]


def _place(source: object, columns: Sequence[str], name: str) -> int:
    exactly = [i for i, column in enumerate(columns) if column == name]
    places = exactly or [i for i, column in enumerate(columns) if column.lower() == name.lower()]
    if len(places) > 1:
        raise InputError(f"{source} has {len(places)} columns named {name!r}")
    if not places:
        raise InputError(f"{source}: {unknown_name('label', name, columns)}"[:400])
    return places[0]
