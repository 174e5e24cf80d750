"""The columns that may name the rows of a table, so that two tables can be paired by them."""

from collections.abc import Collection

from proofcheck.errors import unknown_name

from .cells import folded
from .grid import INDEX
from .layout import Sheet
from .reading import ReadingLog


def key_columns(table: Sheet, places: list[int]) -> dict[str, list[str]]:
    """Return the cells of these columns by name, and those of any index."""
    names = [table.columns[place] for place in places]
    if table.has_index and INDEX not in names:
        names, places = [*names, INDEX], [*places, len(table.columns)]
    columns = dict(zip(names, table.texts(places)))
    return columns | {
        name: cells for name, cells in table.own_keys().items() if name not in columns
    }


def named_key(names: Collection[str], key: str, log: ReadingLog) -> str:
    """Return the name among these that `--key` means."""
    for name in names:
        if folded(name) == folded(key):
            return name
    cause = unknown_name("key", key, names) if names else f"it has no column {key!r}"
    raise log.error(None, f"{cause} (--key names a column that the rows are paired by)")
