"""What the readers of label matrices and distributions produce, and what they share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from proofcheck.errors import InputError, LimitError, unknown_name
from proofcheck.model.distribution import Distribution

from .cells import folded
from .options import MAX_LABELS, end_of, names_in
from .reading import Reading, ReadingLog

MAX_CELLS = 20_000_000  # labels times distinct labelsets

Labelset = tuple[int, ...]  # the indices of the relevant labels, in order
Features = dict[int, float]  # those that are not 0; NaN where one is missing


@dataclass(frozen=True)
class Labelled:
    """A distribution with the names of its labels. `rows` is None if it was given as masses."""

    names: tuple[str, ...]
    distribution: Distribution
    rows: int | None
    reading: Reading | None = field(default=None, compare=False)


class LabelMatrix(NamedTuple):
    """The rows are read as they are needed, and the names may be complete only after the last."""

    names: list[str]
    rows: Iterator[tuple[Labelset, Features]]
    log: ReadingLog
    lists_tags: bool = False  # so a label that is never relevant is not among the names


def numbered(n: int) -> list[str]:
    return [f"label {i + 1}" for i in range(n)]


def pooled(matrix: LabelMatrix) -> Labelled:
    """Pool the rows into a distribution, in memory that grows with the distinct labelsets."""
    counts = Counter(labelset for labelset, _ in matrix.rows)
    return weighted(matrix.log, matrix.names, counts, rows=counts.total(), normalize=True)


def weighted(
    log: ReadingLog,
    names: Sequence[str],
    weights: Mapping[Labelset, int | Fraction],
    *,
    rows: int | None = None,
    normalize: bool = False,
) -> Labelled:
    source, n, total = log.source, len(names), sum(weights.values())
    if not weights:
        raise InputError(f"{source} has no rows")
    require_labels(source, n, len(weights))
    if total == 0 or (total != 1 and not normalize):
        advice = "; give --normalize to rescale them" if total else ""
        raise InputError(f"{source}: the masses sum to {total}, and not to 1{advice}")
    masses = {_dense(labelset, n): weight for labelset, weight in weights.items()}
    return Labelled(tuple(names), Distribution(masses, normalize=True), rows, log.summary())


def require_labels(source: object, n: int, labelsets: int = 1, limit: int = MAX_LABELS) -> None:
    if n < 2:
        raise InputError(f"{source}: at least 2 labels are needed, and it has {n}")
    if n > limit:
        raise LimitError(f"{source} has {n:,} labels, past the limit of {limit:,}; keep fewer")
    if n * labelsets > MAX_CELLS:
        raise LimitError(
            f"{source} has {n:,} labels and {labelsets:,} distinct labelsets, past the limit of "
            f"{MAX_CELLS:,} for their product; keep fewer labels or rows"
        )


def _dense(labelset: Labelset, n: int) -> tuple[int, ...]:
    bits = [0] * n
    for i in labelset:
        bits[i] = 1
    return tuple(bits)


def chosen(source: object, columns: Sequence[str], spec: str | Sequence[str]) -> list[int]:
    """Return the sorted places of the columns that `first:6`, `last:6` or their names choose."""
    if end := end_of(spec):
        side, count = end
        if not 1 <= count <= len(columns):
            raise InputError(f"{source} has {len(columns)} columns, so it has no {spec}")
        start = 0 if side == "first" else len(columns) - count
        return list(range(start, start + count))
    return sorted({_place(source, columns, name) for name in names_in(spec)})


def _place(source: object, columns: Sequence[str], name: str) -> int:
    exactly = [i for i, column in enumerate(columns) if column == name]
    places = exactly or [i for i, column in enumerate(columns) if folded(column) == folded(name)]
    if len(places) > 1:
        raise InputError(f"{source} has {len(places)} columns named {name!r}")
    if not places:
        raise InputError(f"{source}: {unknown_name('column', name, columns)}"[:400])
    return places[0]
