"""LIBSVM's multi-label format, with or without the Extreme Classification Repository's header."""

import re
from collections.abc import Iterator

from .labelled import Features, LabelMatrix, Labelset, require_labels
from .reading import ReadingLog
from .text import TextFile, bad, excerpt

HEADER = re.compile(r"([0-9]{1,12}) +([0-9]{1,12}) +([0-9]{1,12})")
_ID, _NUMBER = "[0-9]{1,9}", r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
ROW = re.compile(rf"({_ID}(?:\s*,\s*{_ID})*(?![0-9:]))?((?:(?:^|\s+){_ID}:{_NUMBER})*+)")


def read_libsvm(file: TextFile, with_features: bool) -> LabelMatrix:
    """Read a LIBSVM file. Without a header, the labels are known only after its last row."""
    names, log = list[str](), file.log("LIBSVM")
    return LabelMatrix(names, _rows(file, names, with_features, log), log, lists_tags=True)


def _rows(
    file: TextFile, names: list[str], with_features: bool, log: ReadingLog
) -> Iterator[tuple[Labelset, Features]]:
    gaps: list[int] = []  # empty lines since the last row
    blank_are_rows = _blank_rows(file)
    header, rows, largest, has_zero = None, 0, -1, False
    for number, raw in enumerate(file.all_lines(), start=1):
        if not (line := raw.partition("#")[0].strip()):
            if "#" in raw:
                continue
            if header:
                if blank_are_rows:
                    rows, blank_are_rows = rows + 1, blank_are_rows - 1
                    yield (), {}
            elif raw.strip("\r\n"):  # as writers save a row with neither labels nor features
                log.warn_once(number, "a line of spaces is read as a row with no label")
                rows += 1
                yield (), {}
            elif rows:
                gaps.append(number)
            continue
        for gap in gaps:
            log.leave_out_row(gap, "empty")
            log.warn_once(gap, "an empty line is left out; a row with no label needs a space")
        gaps.clear()
        if not rows and not header and (sizes := HEADER.fullmatch(line)):
            header = number, int(sizes[1]), int(sizes[3])
            log.format, log.header = "Extreme Classification", number
            continue
        if not (row := ROW.fullmatch(line)):
            raise bad(file, number, f"expected labels, then INDEX:VALUE pairs; got {excerpt(line)}")
        labelset = tuple(sorted({int(label) for label in row[1].split(",")})) if row[1] else ()
        rows, largest = rows + 1, max(largest, *labelset, -1)
        has_zero |= 0 in labelset
        if header and largest >= header[2]:
            raise bad(file, number, f"label {largest} is past the header's {header[2]}, from 0")
        pairs = (pair.split(":") for pair in row[2].split()) if with_features else ()
        yield labelset, {int(index): float(value) for index, value in pairs}
    if header and rows != header[1]:
        raise bad(file, header[0], f"the header says {header[1]} rows, but there are {rows}")
    if not rows and not header:
        raise log.error(None, "it has no rows")
    if not header and not has_zero and largest > 0:
        log.warn_once(1, "label 0 never occurs; if the ids start at 1, leave it out with --labels")
    n = header[2] if header else largest + 1
    if n > 10**7:
        require_labels(file, n)
    names += map(str, range(n))


def _blank_rows(file: TextFile) -> int:
    """Count the blank lines that a header includes, as rows with no label and no feature."""
    filled = (line for _, line in file.lines() if not line.startswith("#"))
    if sizes := HEADER.fullmatch(next(filled, "").partition("#")[0].strip()):
        return max(int(sizes[1]) - sum(1 for _ in filled), 0)
    return 0
