"""LIBSVM's multi-label format, with or without the Extreme Classification Repository's header."""

import re
from collections.abc import Iterator
from pathlib import Path

from proofcheck.errors import InputError

from .labelled import Features, Labelset, Matrix, require_labels
from .text import all_lines, bad, excerpt, warn

HEADER = re.compile(r"([0-9]{1,12}) +([0-9]{1,12}) +([0-9]{1,12})")
_ID, _NUMBER = "[0-9]{1,9}", r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
ROW = re.compile(rf"({_ID}(?:\s*,\s*{_ID})*(?![0-9:]))?((?:(?:^|\s+){_ID}:{_NUMBER})*+)")


def read_libsvm(path: Path, with_features: bool) -> Matrix:
    """Without a header, the labels are known only once all rows have been read."""
    names: list[str] = []
    return Matrix(names, _rows(path, names, with_features))


def _rows(path: Path, names: list[str], with_features: bool) -> Iterator[tuple[Labelset, Features]]:
    header, rows, blank, largest, has_zero = None, 0, 0, -1, False
    for number, raw in enumerate(all_lines(path), start=1):
        if not (line := raw.partition("#")[0].strip()):
            blank += header is not None and "#" not in raw
            continue
        if not rows and not header and (sizes := HEADER.fullmatch(line)):
            header = number, int(sizes[1]), int(sizes[3])
            continue
        if not (row := ROW.fullmatch(line)):
            raise bad(path, number, f"expected labels, then INDEX:VALUE pairs; got {excerpt(line)}")
        labelset = tuple(sorted({int(label) for label in row[1].split(",")})) if row[1] else ()
        rows, largest = rows + 1, max(largest, *labelset, -1)
        has_zero |= 0 in labelset
        if header and largest >= header[2]:
            raise bad(path, number, f"label {largest} is past the header's {header[2]}, from 0")
        pairs = (pair.split(":") for pair in row[2].split()) if with_features else ()
        yield labelset, {int(index): float(value) for index, value in pairs}
    if header:
        # A row with neither labels nor features is a blank line.
        if not rows <= header[1] <= rows + blank:
            raise bad(path, header[0], f"the header says {header[1]} rows, but there are {rows}")
        yield from (((), {}) for _ in range(header[1] - rows))
    if not rows and not header:
        raise InputError(f"{path} has no rows")
    if not header and not has_zero and largest > 0:
        warn(path, 1, "label 0 never occurs; if the ids start at 1, leave it out with --labels")
    n = header[2] if header else largest + 1
    if n > 10**7:
        require_labels(path, n)
    names += map(str, range(n))
