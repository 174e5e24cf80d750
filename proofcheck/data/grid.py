"""The form that every kind of table takes before its layout is decided."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from .reading import ReadingLog

Row = tuple[int, list[str]]  # its line, and its cells


class Grid(NamedTuple):
    """Each call of `rows` starts again at the top. Typed data becomes text only through `rows`."""

    rows: Callable[[], Iterator[Row]]
    log: ReadingLog
    names: list[str] | None = None  # of the columns, if the format keeps them apart from the rows
    take: Callable[[list[int]], Any] | None = None  # some columns of typed data, as a matrix


def text_of(value: Any) -> str:
    """Return a typed value as a CSV file would hold it."""
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        return json.dumps(list(value), default=str, ensure_ascii=False)
    text = str(value)
    return "" if text in ("None", "nan", "<NA>", "NaT") else text
