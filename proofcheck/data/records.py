"""Formats with one record for each example: JSON Lines, a JSON list, and fastText."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from .cells import folded, normal
from .grid import Grid, Row, text_of
from .labelled import LabelMatrix
from .options import Options
from .reading import ReadingLog
from .tags import Vocabulary
from .text import TextFile, excerpt, parsed_json

Record = tuple[int, Any]  # its line or its place, and its value

LABELS_KEY = "labels"
JSON_LIST = "a JSON list"
_FASTTEXT_LABEL = re.compile(r"(?i)(?<!\S)__label__(\S+)")


def json_records(file: TextFile) -> tuple[Callable[[], Iterable[Record]], ReadingLog]:
    """Return a function that gives the records of JSON Lines, or of a file that is one list."""
    (_, first), *second = islice(file.lines(), 2)
    is_closed = first.count("[") == first.count("]") and first.endswith("]")
    if re.match(r"\[\s*([\[{]|$)", first) and not (second and is_closed):
        values = parsed_json(file, file.whole())
        return lambda: enumerate(values, start=1), file.log(JSON_LIST, "record")

    def records() -> Iterator[Record]:
        return ((number, parsed_json(file, line, number)) for number, line in file.lines())

    return records, file.log("JSON Lines")


def table_of_records(
    values: Callable[[], Iterable[Record]], log: ReadingLog, options: Options
) -> Grid:
    """Return a column for each key. A record that is a list stands under `labels`."""

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, value in options.clock.every(values(), "reading records"):
            if not isinstance(value, dict | list):
                raise log.error(number, f"expected an object or a list; got {excerpt(str(value))}")
            fields = value if isinstance(value, dict) else {LABELS_KEY: value}
            yield number, {str(key): field for key, field in fields.items()}

    keys = list(dict.fromkeys(key for _, record in records() for key in record))
    asked = set(map(folded, options.column_names if options.labels else [LABELS_KEY]))
    required = [] if options.blank_is_zero else [key for key in keys if folded(key) in asked]

    def rows() -> Iterator[Row]:
        for number, record in records():
            for key in required:
                if record.get(key) is None:
                    advice = "write [] for no label, or give --blank-is-zero"
                    raise log.error(number, f"{key!r} is missing or null; {advice}")
            yield number, [text_of(record.get(key)) for key in keys]

    return Grid(rows, log, keys)


def read_fasttext(file: TextFile) -> LabelMatrix:
    """Read the labels of a fastText file. Its other words are not kept as features."""
    log = file.log("fastText")

    def tags() -> Iterator[set[str]]:
        return (set(map(normal, _FASTTEXT_LABEL.findall(line))) for _, line in file.lines())

    known = Vocabulary({tag for found in tags() for tag in found}, log)
    if unlabelled := [at for at, line in file.lines() if not _FASTTEXT_LABEL.search(line)]:
        log.warn_once(unlabelled[0], "a line without __label__ is read as a row with no label")
    return LabelMatrix(
        known.names, ((known.labelset(row), {}) for row in tags()), log, lists_tags=True
    )
