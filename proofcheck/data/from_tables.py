"""A table holds labels as a column for each, as a column of tags, or as a row for each."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import repeat
from operator import itemgetter
from typing import NamedTuple

from scipy import sparse

from proofcheck.errors import InputError

from .cells import BitReader, NotABit, bit_of, names_an_id
from .features import table_features
from .grid import Row
from .labelled import LabelMatrix, Labelset, chosen, numbered, require_labels
from .layout import Sheet
from .options import Options
from .reading import listed
from .tags import read_long, read_tags


class LabelledRows(NamedTuple):
    names: list[str]
    places: list[int]  # of the columns that the labels come from
    labelsets: Iterable[Labelset]
    rows: Callable[[], Iterable[Row]]  # the row that each labelset comes from


def as_matrix(table: Sheet, options: Options, with_features: bool) -> LabelMatrix:
    found = labelled_rows(table, options)
    others = sorted(set(range(len(table.columns))) - set(found.places))
    places = others if with_features else []
    table.log.use_columns(table.columns, found.places + places)
    features = table_features(table, places, found.rows(), is_long=options.by is not None)
    rows = zip(found.labelsets, features if places else repeat({}), strict=bool(places))
    lists_tags = options.by is not None or len(found.places) == 1
    return LabelMatrix(found.names, rows, table.log, lists_tags)


def labelled_rows(table: Sheet, options: Options, without: Collection[int] = ()) -> LabelledRows:
    source = table.log.source
    by = chosen(source, table.columns, [options.by]) if options.by else []
    places = [i for i in range(len(table.columns)) if i not in without and i not in by]
    if options.labels is not None:
        places = [
            places[i] for i in chosen(source, [table.columns[i] for i in places], options.labels)
        ]
    if by:
        if len(places) != 1:
            raise table.log.error(
                None, f"--by needs --{options.prefix}labels to name the column of labels"
            )
        names, joined, first_rows = read_long(table, places[0], by[0])
        return LabelledRows(names, places + by, joined, lambda: first_rows)
    if len(places) == 1:
        names, labelsets = read_tags(table, places[0])
        if all(len(labelset) < 2 for labelset in labelsets.values()):
            _warn_if_long(table, places[0])
        by_row = (labelsets[cells[places[0]]] for _, cells in table.rows())
        return LabelledRows(names, places, by_row, table.rows)
    require_labels(source, len(places), limit=options.label_limit)
    names = [table.columns[i] for i in places]
    require_distinct(table, names)
    names = names if table.has_header else numbered(len(places))
    return LabelledRows(names, places, _labelsets(table, places, options), table.rows)


def require_distinct(table: Sheet, names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise table.log.error(table.log.header, f"there are two columns named {name!r}")


def _warn_if_long(table: Sheet, place: int) -> None:
    if len(table.columns) == 1 and table.first_line:  # the names of typed columns need no delimiter
        table.log.warn_once(
            None, "it has one column and one tag in each row; is the delimiter lost?"
        )
    for i, name in enumerate(table.columns):
        if i != place and (names_an_id(name) or len(table.columns) == 2):
            if max(Counter(cells[i] for _, cells in table.rows()).values(), default=0) > 1:
                advice = f"to join the rows that share it, give --by {name}"
                table.log.warn_once(None, f"each row has one tag, and {name!r} repeats; {advice}")
            return


def _labelsets(table: Sheet, places: list[int], options: Options) -> Iterator[Labelset]:
    """Yield the labelsets. Typed data that is not bits is read as text, to name the wrong cell."""
    if (numbers := table.numbers(places)) is not None:
        relevant = numbers == 1
        is_signed = relevant.sum() + (numbers == -1).sum() == numbers.shape[0] * len(places)
        if is_signed or relevant.sum() == (numbers != 0).sum():
            yield from map(tuple, sparse.lil_array(relevant).rows)
            return
        if table.is_sparse:  # as text it could be far too large
            rows, columns = ((numbers != 0) > relevant).nonzero()
            name, value = table.columns[places[columns[0]]], numbers[rows[0], columns[0]]
            cause = f"the label {name!r} is '{value}', and not 0 or 1"
            raise table.log.error(table.lines[rows[0]], cause)
    bits = BitReader([table.columns[i] for i in places], options.blank_is_zero)
    pick = itemgetter(*places)
    for line, cells in table.rows():
        try:
            yield bits.labelset(pick(cells))
        except NotABit as error:
            wrong = next(cell for cell in pick(cells) if not _is_binary(cell, options))
            advice = _advice(table, wrong, options)
            if line == table.first_line and wrong.strip() and not table.has_header:
                advice = f". If this line names the columns, give --{options.prefix}header{advice}"
            raise table.log.error(line, f"{error}{advice}") from None
        except InputError as error:
            raise table.log.error(line, str(error)) from None


def _is_binary(cell: str, options: Options) -> bool:
    return bit_of(cell) is not None or (options.blank_is_zero and not cell.strip())


def _advice(table: Sheet, wrong: str, options: Options) -> str:
    if not wrong.strip():
        return ". If an empty cell means 0, give --blank-is-zero"
    if options.labels is not None:
        return ""
    binary = list(range(len(table.columns)))
    for _, cells in table.rows():
        binary = [i for i in binary if cells[i] in ("0", "1", "") or _is_binary(cells[i], options)]
    flag = f"--{options.prefix}labels"
    advice = f". If it is not a label, choose the labels with {flag} (names, first:K or last:K). "
    if binary:
        return f"{advice}The binary columns are: {listed([table.columns[i] for i in binary], 60)}"
    return (
        f"{advice}No column is binary: {flag} may also name a column of tags, with --by for a "
        "long table, and `decode` takes a model's probabilities"
    )
