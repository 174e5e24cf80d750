"""The true labels are lined up with the rows and the columns of the probabilities."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, takewhile
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from proofcheck.data.arrays import memory_grid
from proofcheck.data.cells import bit_of, counts_from, folded, names_an_id, normal
from proofcheck.data.formats import Format
from proofcheck.data.from_tables import labelled_rows
from proofcheck.data.header import naming
from proofcheck.data.keys import key_columns
from proofcheck.data.labelled import Labelset, chosen
from proofcheck.data.layout import Sheet, lay_out
from proofcheck.data.options import Options
from proofcheck.data.probabilities import Probabilities
from proofcheck.data.reading import Reading, ReadingLog, listed
from proofcheck.data.scored_lines import lists_pairs, scored_lines_grid
from proofcheck.data.sources import NO_TABLES, grid_of, read_matrix, recognised
from proofcheck.data.tag_lists import TAG_LISTS, as_rows, tag_column, tag_lists
from proofcheck.errors import InputError
from proofcheck.files import unguarded

from .losses import Array
from .pairing import pair_rows

_TAG_COLUMNS = ("labels", "tags")


class Truth(NamedTuple):
    """`bits` has the labels of the probabilities, and then those that only the truth has."""

    bits: Array
    key: str | None  # the column of the probabilities that paired the rows
    reading: Reading


class _Labels(NamedTuple):
    names: list[str]
    labelsets: list[Labelset]
    lists_tags: bool  # so a label that is never relevant is not among the names
    keys: Mapping[str, list[str]]
    log: ReadingLog


def read_truth(source: Any, given: Probabilities, options: Options) -> Truth:
    found = _read(source, given, options)
    places = np.array(_label_places(found, given), dtype=int)
    pairing = pair_rows(given, found.keys, len(found.labelsets), options, found.log)
    labelsets = [() if row is None else found.labelsets[row] for row in pairing.rows]
    labels = places[np.fromiter(chain.from_iterable(labelsets), dtype=int)]
    rows = np.arange(len(labelsets)).repeat(list(map(len, labelsets)))
    shape = len(labelsets), max(len(given.names), places.max(initial=0) + 1)
    bits = sparse.csr_array((np.ones(len(labels), dtype=bool), (rows, labels)), shape)
    return Truth(bits, pairing.key, found.log.summary())


def _read(source: Any, given: Probabilities, options: Options) -> _Labels:
    source, kind = recognised(source, options)
    if kind is None and options.labels is None:
        rows, keys = as_rows(source, is_one_row=given.values.shape[0] == 1)
        if (matrix := tag_lists(rows)) is not None:
            return _Labels(matrix.names, [y for y, _ in matrix.rows], True, keys, matrix.log)
        found = _from_table(lay_out(tag_column(rows) or memory_grid(rows), options), given, options)
        return found._replace(keys=keys or found.keys)
    if kind in (Format.DELIMITED, Format.LIBSVM) and lists_pairs(source, share=1):
        table = lay_out(scored_lines_grid(source), options)
        return _from_table(table, given, options)._replace(lists_tags=True)
    if kind not in NO_TABLES:
        expected = naming([*options.column_names, *_TAG_COLUMNS])
        table = lay_out(grid_of(source, kind, options), options, expected)
        return _from_table(table, given, options)
    layout = {"by": options.by, "prefix": options.prefix}
    matrix = read_matrix(source, options.labels, with_features=False, **layout)
    labelsets = [labelset for labelset, _ in matrix.rows]
    return _Labels(matrix.names, labelsets, matrix.lists_tags, {}, matrix.log)


def _from_table(table: Sheet, given: Probabilities, options: Options) -> _Labels:
    their_keys = {folded(name) for name in [*given.keys, options.key or ""]}
    named = [i for i, c in enumerate(table.columns) if folded(c) in their_keys or names_an_id(c)]
    if options.labels is None and options.by is None:
        labels = set(_label_columns(table, given, named))
        found = labelled_rows(table, options, without=set(range(len(table.columns))) - labels)
    else:
        found = labelled_rows(table, options)
    table.log.use_columns(table.columns, found.places)
    labelsets = list(options.clock.every(found.labelsets, "reading the truth"))
    if options.by:
        (by,) = chosen(table.log.source, table.columns, [options.by])
        keys = {table.columns[by]: [cells[by] for _, cells in found.rows()]}
    else:
        others = sorted(set(range(len(table.columns))) - set(found.places))
        keys = key_columns(table, sorted({*others[:1], *set(named).intersection(others)}))
    return _Labels(
        found.names, labelsets, len(found.places) == 1 or bool(options.by), keys, table.log
    )


def _label_columns(table: Sheet, given: Probabilities, keys: list[int]) -> Iterable[int]:
    """Choose the columns named like the probabilities, or else one of tags, or all but the keys."""
    every = range(len(table.columns))
    if table.has_header and not table.is_sparse:
        columns = list(map(_plain, table.columns))
        spellings = (set(map(_plain, names)) for names in (given.names, _stems(given.names)))
        matches = [[i for i in every if columns[i] in s] for s in spellings if s <= set(columns)]
        if matches and not given.may_lack_labels:
            # A file of out-of-fold predictions may have both `sport` and `pred_sport`.
            return next((places for places in matches if _are_bits(table, places)), matches[0])
        if matches:
            return [i for i in every if i in matches[0] or _are_bits(table, [i])]
        if tags := [i for i in every if columns[i] in _TAG_COLUMNS and not _are_bits(table, [i])]:
            return tags[:1]
    return set(every) - {i for i in keys if not _are_bits(table, [i])}


def _are_bits(table: Sheet, places: list[int]) -> bool:
    (cells,) = table.texts(places[:1])
    return all(bit_of(cell) is not None or not cell.strip() for cell in set(cells))


def _label_places(found: _Labels, given: Probabilities) -> list[int]:
    """Return the column of each true label. One without probabilities gets a new column."""
    names, theirs = given.names, found.names
    places = _by_name(found, names)
    known = len(theirs) - places.count(None)
    if known == len(theirs) and (known == len(names) or found.lists_tags):
        return _with_unseen(places, found, len(names))
    are_ids = found.lists_tags and all(map(str.isdecimal, theirs))
    if are_ids and counts_from(0, names):
        return _with_unseen(places, found, len(names))
    if _are_placeholders(names) or _are_placeholders(theirs) or (are_ids and not known):
        return _by_order(found, given, are_ids)
    if (found.lists_tags and known) or (given.may_lack_labels and known == len(names)):
        return _with_unseen(places, found, len(names))
    if unknown := [name for name, place in zip(theirs, places) if place is None]:
        cause = f"there are no probabilities for {listed(unknown)}, only for {listed(names)}"
        raise found.log.error(None, f"{cause}; rename them, or choose some with --truth-labels")
    raise _counts_differ(found, given)


def _by_name(found: _Labels, names: list[str]) -> list[int | None]:
    """Match the names as they are, or else without a part such as `pred_` that all of them have."""
    places = _matched(found.names, names)
    if None in places and not _are_placeholders(names):
        for theirs in found.names, _stems(found.names):
            misses = (by_stem := _matched(theirs, _stems(names))).count(None)
            if misses < places.count(None) and (found.lists_tags or not misses):
                found.log.notes.append("labels matched without the part that their names share")
                return by_stem
    return places


def _by_order(found: _Labels, given: Probabilities, are_ids: bool) -> list[int]:
    log, count, n = found.log, len(found.names), len(given.names)
    if count == n or (count > n and given.may_lack_labels and not found.lists_tags):
        log.notes.append("labels matched by their order")
        if found.lists_tags and not _are_placeholders(found.names):
            order = listed(found.names)
            log.warn_once(None, f"the columns of probabilities are taken to be those of {order}")
        return list(range(count))
    ids = list(map(int, found.names)) if are_ids else []
    if ids and (min(ids) == 0 or max(ids) < n):
        log.notes.append("label ids count the columns from 0")
        if min(ids) and log.format != TAG_LISTS:
            log.warn_once(None, "label ids are taken to count the columns of probabilities from 0")
        return _with_unseen([i if i < n else None for i in ids], found, n)
    raise _counts_differ(found, given)


def _counts_differ(found: _Labels, given: Probabilities) -> InputError:
    counts = f"it has {len(found.names):,} labels, and the probabilities have {len(given.names):,}"
    return found.log.error(None, counts)


def _with_unseen(places: list[int | None], found: _Labels, n: int) -> list[int]:
    if unseen := [name for name, place in zip(found.names, places) if place is None]:
        cause = f"there are no probabilities for {listed(unseen)}"
        found.log.warn_once(None, f"{cause}, so each counts as missed where it is relevant")
        found.log.notes.append(f"labels without probabilities: {listed(unseen)}")
    new = iter(range(n, n + len(unseen)))
    return [next(new) if place is None else place for place in places]


def _matched(names: list[str], among: list[str]) -> list[int | None]:
    """Return the place of each name. One that differs only in case matches, unless it is taken."""
    exact = {name: place for place, name in enumerate(among)}
    places = [exact.pop(name, None) for name in names]
    if None not in places:
        return places
    loose = {_plain(name): place for name, place in exact.items()}
    return [loose.pop(_plain(n), None) if p is None else p for n, p in zip(names, places)]


def _plain(name: str) -> str:
    return folded(unguarded(normal(name)))


def _stems(names: list[str]) -> list[str]:
    """Return the names without the words that all of them start or end with, such as `pred_`."""
    start, end = _shared_words(names), _shared_words([name[::-1] for name in names])[::-1]
    return [name.removeprefix(start).removesuffix(end) for name in names]


def _shared_words(names: list[str]) -> str:
    shared = takewhile(
        lambda pair: pair[0] == pair[1], zip(min(names, default=""), max(names, default=""))
    )
    return re.sub(r"[^\W_]*$", "", "".join(letter for letter, _ in shared))


def _are_placeholders(names: list[str]) -> bool:
    """Return whether the names only count the labels, as `label 1`, `LABEL_0` and `0` do."""
    numbers = [re.sub(r"(?i)^label[ _]", "", name) for name in names]
    return counts_from(0, numbers) or counts_from(1, numbers)
