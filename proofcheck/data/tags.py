"""Labels that are listed by name: in a column of tags, or one to a row in a long table."""

import re
from collections.abc import Collection, Iterable, Mapping

from .cells import (
    INTEGER,
    LOST_ZEROS,
    BitReader,
    bit_of,
    integer_of,
    is_missing,
    normal,
    warn_of_case_twins,
)
from .grid import Row
from .labelled import Labelset, numbered
from .layout import Sheet
from .reading import ReadingLog
from .text import excerpt

_SEPARATORS = {"|": "pipes", ";": "semicolons", ",": "commas"}
_LIST = re.compile(r"\[(.*)\]|\{(.*)\}|\((\s*['\"\d].*|)\)|set\(()\)", re.S)
_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,'"][^,]*)""")
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\(.)")


def read_tags(table: Sheet, place: int) -> tuple[list[str], dict[str, Labelset]]:
    """Return the names of the labels, and the labelset that each distinct cell stands for."""
    log, column = table.log, table.columns[place]
    first_lines: dict[str, int] = {}
    for line, cells in table.rows():
        first_lines.setdefault(cells[place], line)
    if first_lines and all(bit_of(cell) is not None for cell in first_lines):
        raise log.error(None, f"{column!r} is one label, and at least 2 are needed")
    if column in first_lines:
        log.warn_once(first_lines[column], f"{column!r} is read as a tag; is it a second header?")
    separator = _separator([c for c in first_lines if not _LIST.fullmatch(c.strip())], log)
    items = {cell: _items(cell.strip(), separator, line, log) for cell, line in first_lines.items()}
    if bits := _as_bits(items, first_lines, log):
        return bits
    known = Vocabulary({tag for tags in items.values() for tag in tags}, log)
    return known.names, {cell: known.labelset(tags) for cell, tags in items.items()}


def read_long(table: Sheet, place: int, by: int) -> tuple[list[str], list[Labelset], list[Row]]:
    """Return the names of the labels, and for each id its labelset and its first row."""
    log, tags, first_rows = table.log, dict[str, set[str]](), dict[str, Row]()
    varying: dict[int, int] = {}  # columns that differ within an id, and the line where they do
    others = [i for i in range(len(table.columns)) if i not in (place, by)]
    for line, cells in table.rows():
        if not (key := normal(cells[by])):
            raise log.error(line, f"{table.columns[by]!r} is empty, and each row needs an id")
        _, first = first_rows.setdefault(key, (line, cells))
        tags.setdefault(key, set()).add(normal(cells[place]))
        for i in others:
            if cells[i] != first[i]:
                varying.setdefault(i, line)
    for i, line in varying.items():
        cause = (
            f"{table.columns[i]!r} differs within an id, but every row counts as a relevant label"
        )
        if all(bit_of(cells[i]) is not None for _, cells in table.rows()):
            raise log.error(line, f"{cause}. Keep only the relevant rows, or give --ignore")
        log.warn_once(line, cause)
    known = Vocabulary(set().union(*tags.values()) - {""}, log)
    log.notes.append(f"rows joined by {table.columns[by]!r}")
    labelsets = [known.labelset(found - {""}) for found in tags.values()]
    return known.names, labelsets, list(first_rows.values())


class Vocabulary:
    """The tags of a source, in sorted order, so that the order of its rows does not matter."""

    def __init__(self, tags: Collection[str], log: ReadingLog) -> None:
        self.names = sorted(tags)
        if all(map(INTEGER.fullmatch, self.names)):
            self.names.sort(key=integer_of)
        self._places = {name: place for place, name in enumerate(self.names)}
        warn_of_case_twins(self.names, log)
        if gaps := [name for name in self.names if is_missing(name)]:
            advice = "a row with no label has an empty cell"
            log.warn_once(None, f"{gaps[0]!r} is read as a label; {advice}")

    def labelset(self, tags: Iterable[str]) -> Labelset:
        return tuple(sorted({self._places[tag] for tag in tags}))


def _separator(cells: list[str], log: ReadingLog) -> str | None:
    """Choose one separator for the column, so that `film noir|drama` is two tags. None is space."""
    found = [mark for mark in _SEPARATORS if any(mark in cell for cell in cells)]
    if len(found) > 1:
        used, kept = (_SEPARATORS[mark] for mark in found[:2])
        log.warn_once(None, f"tags are split at {used}, so {kept} are read as part of a name")
    if found or any(len(cell.split()) > 1 for cell in cells):
        log.notes.append(f"tags split at {_SEPARATORS[found[0]] if found else 'spaces'}")
    return found[0] if found else None


def _items(cell: str, separator: str | None, line: int, log: ReadingLog) -> list[str]:
    if not (listed := _LIST.fullmatch(cell)):
        if cell.startswith("[") and "]" not in cell:
            raise log.error(line, f"the list {excerpt(cell)} is not closed")
        return [normal(tag) for tag in cell.split(separator) if tag.strip()]
    inside = "".join(filter(None, listed.groups()))
    if not re.search("[,'\"]", inside):  # as NumPy prints an array
        return list(map(normal, inside.split()))
    items = []
    for single, double, bare in _ITEM.findall(inside):
        if re.search(r"[\[\]{}]|^:", bare) or bare.strip() in ("null", "None", "NaN", "nan"):
            raise log.error(line, f"expected a list of names or of bits; got {excerpt(cell)}")
        items.append(normal(bare or _ESCAPE.sub(_unescaped, single or double)))
    return list(filter(None, items))


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return {"n": "\n", "t": "\t"}.get(escape[1], escape[1])
    return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "replace")


def _as_bits(
    items: Mapping[str, list[str]], lines: Mapping[str, int], log: ReadingLog
) -> tuple[list[str], dict[str, Labelset]] | None:
    """Return the labels if each cell lists bits, as `[1, 0, 1]` or `101`, and otherwise None."""
    rows = {cell: found for cell, found in items.items() if found}
    if all(len(found) == 1 and re.fullmatch("[01]+", found[0]) for found in rows.values()):
        rows = {cell: list(found[0]) for cell, found in rows.items()}
    n = max(map(len, rows.values()), default=0)
    repeats = any(len(set(found)) < len(found) for found in rows.values())
    are_bits = [all(bit_of(item) is not None for item in found) for found in rows.values()]
    if not repeats and not (n > 1 and all(are_bits) and {len(f) for f in items.values()} == {n}):
        return None
    if 2 * sum(are_bits) <= len(are_bits):
        return None
    reader, labelsets = BitReader(numbered(n)), dict.fromkeys(items, Labelset())
    for cell, found in rows.items():
        if len(found) != n:
            hint = f"; {LOST_ZEROS}" if cell.isdigit() else ""
            raise log.error(lines[cell], f"{excerpt(cell)} has {len(found)} bits, not {n}{hint}")
        try:
            labelsets[cell] = reader.labelset(tuple(found))
        except ValueError as error:
            raise log.error(lines[cell], str(error)) from None
    log.notes.append("each cell lists bits")
    return numbered(n), labelsets
