"""The form that every kind of table takes before its layout is decided."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .reading import ReadingLog

Row = tuple[int, list[str]]  # its line, and its cells

INDEX = "index"  # the name of an index that has none


class Grid(NamedTuple):
    """Each call of `rows` starts again at the top. Typed data becomes text only through `rows`."""

    rows: Callable[[], Iterator[Row]]
    log: ReadingLog
    names: list[str] | None = None  # of the columns, if the format keeps them apart from the rows
    take: Callable[[list[int]], Any] | None = None  # some columns of typed data, as a matrix
    lines: Sequence[int] = ()  # of the rows of typed data
    own_keys: Callable[[], Mapping[str, list[str]]] = dict  # in no column, as a frame's index
    is_sparse: bool = False
    may_lack_labels: bool = False  # so its columns are only the labels that some row lists


def index_of(frame: Any) -> dict[str, list[str]]:
    """Return the index of a data frame or a series, under its name."""
    name = frame.index.name
    return {INDEX if name is None else str(name): list(map(str, frame.index))}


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
