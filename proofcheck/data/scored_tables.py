"""A table may list its scores, in a row for each id and label or in the cells of one column."""

from ast import literal_eval

from .cells import folded, is_number, names_an_id
from .grid import Grid
from .keys import key_columns
from .layout import Sheet
from .model_outputs import records_grid
from .options import Options
from .records import Record
from .scored import ScoredRows
from .scored_records import SCORE_FIELDS
from .text import excerpt


def long_table_grid(table: Sheet, options: Options) -> Grid | None:
    """Return the scores if the table has columns of ids, labels and scores, and otherwise None."""
    names, key = list(map(str.lower, table.columns)), options.key
    labels = [i for i, name in enumerate(names) if name in ("label", "tag", "class")]
    scores = [i for i, name in enumerate(names) if name in SCORE_FIELDS]
    if len(labels) != 1 or len(scores) != 1:
        return None
    ids = [i for i in range(len(names)) if i not in labels + scores]
    if key or len(ids) > 1:
        is_key = (lambda name: folded(name) == folded(key)) if key else names_an_id
        ids = [i for i in ids if is_key(table.columns[i])]
    if len(ids) != 1:
        return None
    by_id: dict[str, list[tuple[int, str, str]]] = {}
    for line, cells in options.clock.every(table.rows(), "reading scores"):
        if is_number(label := cells[labels[0]]) and not label.strip().isdecimal():
            return None  # it is the probability of a label that is called `label`
        by_id.setdefault(cells[ids[0]].strip(), []).append((line, label, cells[scores[0]]))
    if all(len(entries) == 1 for entries in by_id.values()):
        return None
    rows, id_name = ScoredRows(table.log), table.columns[ids[0]]
    for entries in by_id.values():
        lines, their_labels, their_scores = zip(*entries)
        rows.add(lines[0], their_labels, their_scores)
    table.log.notes.append(f"rows joined by {id_name!r}")
    table.log.columns_left_out += [
        name for i, name in enumerate(table.columns) if i not in ids + labels + scores
    ]
    return rows.grid({id_name: list(by_id)})


def listed_column_grid(table: Sheet, place: int, options: Options) -> Grid | None:
    """Return the scores if each cell of the column lists those of its row, and otherwise None."""
    records: list[Record] = []
    for line, cells in options.clock.every(table.rows(), "reading scores"):
        if not (cell := cells[place].strip()).startswith(("[", "{")) and not records:
            return None
        try:
            records.append((line, literal_eval(cell)))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            cause = f"expected a list of scores with commas between them; got {excerpt(cell)}"
            raise table.log.error(line, cause) from None
    table.log.notes.append(f"scores listed in {table.columns[place]!r}")
    keys = key_columns(table, [i for i in range(len(table.columns)) if i != place])
    return records_grid(lambda: records, table.log, options)._replace(own_keys=lambda: keys)
