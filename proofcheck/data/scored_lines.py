"""The reader of text with a line of `label:score` pairs for each row, as top-k models write it.

A line may start with an id. The first line may give the numbers of rows and labels, as in extreme
classification. fastText's `__label__x 0.9` is read as a pair too.
"""

import re
from itertools import islice

from .grid import Grid
from .labelled import require_labels
from .scored import MAX_SCORED_LABELS, ScoredRows
from .text import TextFile, excerpt

_SCORE = r"[+-]?(?:\d+(?:\.\d*|,\d+(?![\d:.]))?|\.\d+)(?:[eE][+-]?\d+)?%?|(?i:[+-]?inf|nan)"
_SEPARATORS = ' \t\r\n,;"\N{NO-BREAK SPACE}'
_WORD = re.compile(f"[^{_SEPARATORS}]+")
_END = rf"(?![^{_SEPARATORS}])"
_PAIR = re.compile(rf"(?<![^{_SEPARATORS}])({_WORD.pattern}): ?({_SCORE}){_END}")
_FASTTEXT_PAIR = re.compile(rf"(?i)__label__(\S+)\s+({_SCORE}){_END}")
_SIZES = re.compile(r"(\d{1,12})[\s,;]+(\d{1,12})[\s,;]*")


def lists_pairs(file: TextFile, share: float = 0.5) -> bool:
    """Return whether at least this share of the first lines are pairs, after at most an id."""
    lines = (line for _, line in file.lines() if line[0] != "#" and not _SIZES.fullmatch(line))
    parsed = [_split(line) for line in islice(lines, 100)]
    most_words = 0 if share == 1 else 1
    pairs = sum(bool(labels) and len(words) <= most_words for words, labels, _ in parsed)
    return pairs >= max(share * len(parsed), 1)


def scored_lines_grid(file: TextFile) -> Grid:
    rows = ScoredRows(log := file.log("lines of labels and scores"))
    header, blank_rows = _header(file)
    ids: dict[str, int] = {}
    gaps: list[int] = []  # empty lines since the last row
    for number, line in enumerate(file.all_lines(), start=1):
        if line.lstrip().startswith("#") or (header and number <= header[0]):
            continue
        words, labels, scores = _split(line)
        if not words and not labels:
            if blank_rows:
                rows.add(number, (), ())
                blank_rows -= 1
            elif rows:
                gaps.append(number)
            continue
        for gap in gaps:
            log.leave_out_row(gap, "empty")
            advice = "if it is a row without scores, start the file with the line ROWS LABELS"
            log.warn_once(gap, f"an empty line is left out; {advice}")
        gaps.clear()
        if not labels and not rows and not header and ":" not in line:
            log.leave_out_row(number, "a title")
            log.warn_once(number, f"{excerpt(line.strip())} is taken as a title, and left out")
            continue
        has_ids = bool(ids) if rows else bool(words) and ":" not in words[0]
        if len(words) != has_ids or (words and not line.lstrip(_SEPARATORS).startswith(words[0])):
            raise log.error(number, _not_pairs(words[-1] if words else line.strip(), has_ids))
        if words and ids.setdefault(words[0], number) != number:
            raise log.error(number, f"the id {words[0]!r} repeats. {_FEATURES}")
        rows.add(number, labels, scores)
    if header:
        log.header, count, width = header
        require_labels(file, width, limit=MAX_SCORED_LABELS)
        if count != len(rows):
            raise log.error(log.header, f"the header says {count} rows, but there are {len(rows)}")
    if not rows:
        raise log.error(None, f"no line has a score. {_FEATURES}")
    return rows.grid({"id": list(ids)} if ids else {}, header[2] if header else None)


_FEATURES = "A file of true labels and features, as for LIBSVM or fastText, has no probabilities"


def _not_pairs(found: str, has_ids: bool) -> str:
    expected = "an id and then LABEL:SCORE pairs" if has_ids else "only LABEL:SCORE pairs"
    return f"expected {expected}; got {excerpt(found)}. {_FEATURES}"


def _split(line: str) -> tuple[list[str], list[str], list[str]]:
    """Return the words of a line that are in no pair, its labels, and their scores."""
    parts = (_FASTTEXT_PAIR if "__label__" in line.lower() else _PAIR).split(line)
    return _WORD.findall(" ".join(parts[::3])), parts[1::3], parts[2::3]


def _header(file: TextFile) -> tuple[tuple[int, int, int] | None, int]:
    """Return the line and the sizes of any header, and how many blank lines it counts as rows."""
    filled = ((number, line) for number, line in file.lines() if line[0] != "#")
    number, first = next(filled, (0, ""))
    if not (sizes := _SIZES.fullmatch(first)):
        return None, 0
    stored = sum(bool(_WORD.search(line)) for _, line in filled)
    return (number, int(sizes[1]), int(sizes[2])), max(int(sizes[1]) - stored, 0)
