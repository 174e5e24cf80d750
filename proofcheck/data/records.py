"""Formats with one record for each example: JSON Lines, a JSON list, and fastText."""

import re
from collections.abc import Iterator
from typing import Any

from .cells import folded, normal
from .grid import Grid, Row, text_of
from .labelled import Matrix
from .options import Options
from .tags import vocabulary
from .text import TextFile, excerpt, parsed_json

LABELS_KEY = "labels"
_FASTTEXT_LABEL = re.compile(r"(?i)(?<!\S)__label__(\S+)")


def records_grid(file: TextFile, options: Options) -> Grid:
    """Each key is a column. A record that is a list stands under `labels`."""
    is_one_list = bool(re.match(r"\[\s*([\[{]|$)", next(file.lines())[1]))
    log = file.log("a JSON list", "record") if is_one_list else file.log("JSON Lines")

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        if is_one_list:
            values: Any = enumerate(parsed_json(file, file.whole()), start=1)
        else:
            values = ((number, parsed_json(file, line, number)) for number, line in file.lines())
        for number, value in values:
            if not isinstance(value, dict | list):
                raise log.error(number, f"expected an object or a list; got {excerpt(str(value))}")
            yield number, value if isinstance(value, dict) else {LABELS_KEY: value}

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


def read_fasttext(file: TextFile) -> Matrix:
    """Read the labels of a fastText file. Its other words are not kept as features."""
    log = file.log("fastText")

    def tags() -> Iterator[set[str]]:
        return (set(map(normal, _FASTTEXT_LABEL.findall(line))) for _, line in file.lines())

    names = vocabulary({tag for found in tags() for tag in found}, log)
    number = {name: i for i, name in enumerate(names)}
    if unlabelled := [at for at, line in file.lines() if not _FASTTEXT_LABEL.search(line)]:
        log.warn_once(unlabelled[0], "a line without __label__ is read as a row with no label")
    labelsets = (tuple(sorted(number[tag] for tag in found)) for found in tags())
    return Matrix(names, ((labelset, {}) for labelset in labelsets), log, lists_tags=True)
