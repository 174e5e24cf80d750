"""Each row of the truth is paired with a row of probabilities: by a key, or else by order.

A key is used if the user names it, or if it is certain: both sides have a column of the same
distinct values, and neither is an index that only counts the rows.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from proofcheck.data.cells import (
    INTEGER,
    bit_of,
    counts_from,
    folded,
    integer_of,
    names_an_id,
    normal,
)
from proofcheck.data.grid import INDEX
from proofcheck.data.keys import named_key
from proofcheck.data.options import Options
from proofcheck.data.probabilities import Probabilities
from proofcheck.data.reading import ReadingLog, listed
from proofcheck.files import unguarded


class Pairing(NamedTuple):
    """`rows` has, for each row of probabilities, its row of the truth, or None if it has none."""

    rows: Sequence[int | None]
    key: str | None = None  # the column of the probabilities that paired them


class _Key(NamedTuple):
    name: str
    values: list[str]  # in the form in which they are compared

    @property
    def is_distinct(self) -> bool:
        return len(set(self.values)) == len(self.values)

    @property
    def counts_rows(self) -> bool:
        return counts_from(0, self.values) or counts_from(1, self.values)

    @property
    def is_meaningless(self) -> bool:
        """pandas and R number the rows afresh, so such an index says nothing about them."""
        return self.name.lower() in (INDEX, "level_0") and self.counts_rows

    def __str__(self) -> str:
        return "the index" if self.name == INDEX else repr(self.name)


def pair_rows(
    given: Probabilities,
    keys: Mapping[str, list[str]],
    count: int,
    options: Options,
    log: ReadingLog,
) -> Pairing:
    """Pair the `count` rows of the truth, whose possible keys are `keys`, and say how."""
    ours, theirs = (
        {name: _key(name, v) for name, v in side.items()} for side in (given.keys, keys)
    )
    is_long = options.by is not None
    if options.key is not None:
        their_name = next(iter(keys)) if is_long else named_key(keys, options.key, log)
        our, their = ours[str(given.id_key)], theirs[their_name]
        _require_a_match(our, their, is_long, given.log, log)
        return _by_key(our, their, log)
    pairs = [pair for pair in product(ours.values(), theirs.values()) if _may_be_one_key(*pair)]
    matching = [pair for pair in pairs if _match(*pair, is_long)]
    certain = [(a, b) for a, b in matching if not a.is_meaningless and not b.is_meaningless]
    if is_long:  # it leaves rows out and has no order, so even a bare index is the better guess
        certain = certain or matching
    if certain:
        if len({tuple(_rows(*pair)) for pair in certain}) > 1:
            names = " and ".join(dict.fromkeys(str(our) for our, _ in certain))
            raise log.error(None, f"{names} pair the rows in different ways; choose with --key")
        return _by_key(*certain[0], log)
    if count != (rows := given.values.shape[0]):
        advice = "; to pair them by a column, give --key" if ours and theirs else ""
        raise log.error(None, f"it has {count:,} rows, and the probabilities have {rows:,}{advice}")
    for our, their in pairs:
        _require_no_other_order(our, their, log)
    log.notes.append("rows matched by their order")
    _warn_of_unused_keys(pairs, log)
    return Pairing(range(rows))


def _key(name: str, cells: list[str]) -> _Key:
    """Return a key whose numbers go by value, since a spreadsheet turns 007 into 7."""
    texts = [normal(unguarded(cell)) for cell in cells]
    numbers = [str(integer_of(text)) if INTEGER.fullmatch(text) else text for text in texts]
    return _Key(name, numbers if len(set(numbers)) == len(set(texts)) else texts)


def _may_be_one_key(our: _Key, their: _Key) -> bool:
    if names_an_id(our.name) and names_an_id(their.name):
        return True
    if folded(our.name) == folded(their.name):  # unless it is a label that both sides leave out
        return any(bit_of(value) is None for value in their.values)
    return not our.counts_rows and not their.counts_rows and _match(our, their, is_long=False)


def _match(our: _Key, their: _Key, is_long: bool) -> bool:
    """Return whether two keys name the same rows. A long table may omit a row with no label."""
    ours, theirs = set(our.values), set(their.values)
    return our.is_distinct and their.is_distinct and (theirs <= ours if is_long else theirs == ours)


def _require_a_match(
    our: _Key, their: _Key, is_long: bool, our_log: ReadingLog, log: ReadingLog
) -> None:
    for key, owner in (our, our_log), (their, log):
        value, count = Counter(key.values).most_common(1)[0]
        if count > 1:
            raise owner.error(None, f"{key} cannot be a key, since {value!r} occurs {count} times")
    known = set(their.values)
    missing = [value for value in our.values if value not in known]
    if missing and (not is_long or len(missing) == len(our.values)):
        raise log.error(None, f"it has no row whose {their} is {listed(missing)}")


def _rows(our: _Key, their: _Key) -> list[int | None]:
    return list(map({value: row for row, value in enumerate(their.values)}.get, our.values))


def _by_key(our: _Key, their: _Key, log: ReadingLog) -> Pairing:
    rows = _rows(our, their)
    log.notes.append(f"rows matched by {their}")
    if absent := rows.count(None):
        log.warn_once(
            None, f"{absent:,} ids of the probabilities are not listed, and have no label"
        )
    if unused := len(their.values) - (len(rows) - absent):
        log.warn_once(None, f"{unused:,} of its ids have no probabilities, and are left out")
    return Pairing(rows, our.name)


def _require_no_other_order(our: _Key, their: _Key, log: ReadingLog) -> None:
    """Refuse ids that mostly match in another order, even if one of them is damaged."""
    if our.is_distinct and their.is_distinct and not (our.counts_rows or their.counts_rows):
        rows = _rows(our, their)
        is_moved = any(row not in (None, place) for place, row in enumerate(rows))
        if is_moved and 0 < 2 * rows.count(None) < len(rows):
            missing = listed([value for value, row in zip(our.values, rows) if row is None])
            cause = f"its rows are in another order, and it has none whose {their} is {missing}"
            raise log.error(None, cause)


def _warn_of_unused_keys(pairs: list[tuple[_Key, _Key]], log: ReadingLog) -> None:
    for our, their in pairs:
        if our.values == their.values:
            continue
        if not our.is_meaningless and not their.is_meaningless:
            cause = f"the values of {their} are not those of the probabilities, or they repeat"
        elif _match(our, their, is_long=False):
            advice = f"give --key {our.name}" if our.name == their.name else "name both columns id"
            cause = f"one side's index only counts them. If it does name them, {advice}"
        else:
            continue
        log.warn_once(None, f"the rows are matched by their order, since {cause}")
        return
