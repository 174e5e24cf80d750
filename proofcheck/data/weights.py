"""A table is a distribution if its rows have probabilities or counts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from proofcheck.errors import InputError

from .cells import LOST_ZEROS, bit_of, mass_of
from .from_tables import LabelledRows, labelled_rows
from .labelled import Labelled, Labelset, chosen, numbered, weighted
from .layout import Sheet
from .options import Options, end_of, names_in
from .text import excerpt


def weight_column(table: Sheet, options: Options) -> int | None:
    """Return the place of the probabilities or counts, or None if the table has neither."""
    named = [i for i, name in enumerate(table.columns) if name.lower() in ("probability", "count")]
    found = [i for i in named if options.by is None and _holds_weights(table, i, options)]
    if len(found) > 1:
        cause = "there is more than one column of probabilities or counts; keep one"
        raise table.log.error(table.log.header, cause)
    return found[0] if found else None


def _holds_weights(table: Sheet, place: int, options: Options) -> bool:
    log, name = table.log, table.columns[place]
    if _labelling_column(table) is not None:
        return True
    labels = None if options.labels is None else chosen(log.source, table.columns, options.labels)
    if labels and names_in(options.labels) and place in labels:
        return False
    is_count = name.lower() == "count"
    has_features = labels is not None and len(labels) + 1 < len(table.columns)
    if has_features and is_count and labels and place not in labels:
        log.warn_once(
            log.header,
            f"{name!r} is taken as a feature, like the other columns that are not labels",
        )
        return False
    if not all(
        bit_of(cells[place]) is not None or not cells[place].strip() for _, cells in table.rows()
    ):
        if has_features and is_count:
            log.warn_once(log.header, f"{name!r} is taken as a feature, and not as a weight")
        return not (has_features and is_count)

    if labels is not None and end_of(options.labels) and place in labels:
        return False
    if is_count:
        are_weights = labels is not None or all(bit_of(cells[place]) for _, cells in table.rows())
    else:
        are_weights = _is_point_mass(table, place)
    if are_weights:
        how = "is read as the rows' weights; if it is a label, name it in --labels"
    elif labels is None:
        how = "is read as a label; if it weighs the rows, name the labels with --labels"
    else:
        how = "is left out; if it is a label, name it in --labels"
    log.warn_once(log.header, f"{name!r} holds only 0s and 1s, and {how}")
    return are_weights


def _is_point_mass(table: Sheet, place: int) -> bool:
    seen, total = set(), 0
    for _, cells in table.rows():
        total += bit_of(cells[place]) or 0
        if (others := (*cells[:place], *cells[place + 1 :])) in seen or total > 1:
            return False
        seen.add(others)
    return total == 1


def _labelling_column(table: Sheet) -> int | None:
    spelt = (i for i, name in enumerate(table.columns) if re.fullmatch("(?i)labell?ings?", name))
    return next(spelt, None)


def as_distribution(table: Sheet, column: int, options: Options, normalize: bool) -> Labelled:
    log, are_counts = table.log, table.columns[column].lower() == "count"
    if (spelt := _labelling_column(table)) is None:
        found = labelled_rows(table, options, without=[column])
    elif options.labels is None:
        names: list[str] = []
        found = LabelledRows(names, [spelt], _spelt_out(table, spelt, names), table.rows)
    else:
        raise InputError(f"{log.source} spells out whole labellings, so --labels does not apply")
    log.use_columns(table.columns, [*found.places, column])
    log.notes.append(f"rows weighted by {table.columns[column]!r}")
    weights: dict[Labelset, Fraction] = defaultdict(Fraction)
    for labelset, (line, cells) in zip(found.labelsets, found.rows()):
        if labelset in weights and not are_counts and options.labels is None:
            raise log.error(line, "this labelling has a probability on an earlier line too")
        try:
            weights[labelset] += mass_of(cells[column], are_counts)
        except InputError as error:
            raise log.error(line, str(error)) from None
    total = int(sum(weights.values())) if are_counts else None
    return weighted(log, found.names, weights, rows=total, normalize=normalize or are_counts)


def _spelt_out(table: Sheet, column: int, names: list[str]) -> Iterator[Labelset]:
    for line, cells in table.rows():
        bits = re.sub(r"""^(?:'|="?)|"$""", "", cells[column].strip())  # ways to force text
        if not re.fullmatch("[01]+", bits):
            cause = f"a labelling is bits such as 011; got {excerpt(cells[column])}"
            raise table.log.error(line, cause)
        if names and len(bits) != len(names):
            cause = f"{bits} has {len(bits)} labels, not {len(names)}; {LOST_ZEROS}"
            raise table.log.error(line, cause)
        names[:] = names or numbered(len(bits))
        yield tuple(i for i, bit in enumerate(bits) if bit == "1")
