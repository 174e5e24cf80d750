"""This module alone decides a table's layout: its title, header, index and empty parts.

Every decision goes into the log, and one that could have gone either way gets a warning too.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from .cells import bit_of, counts_from, is_text, normal
from .grid import Grid, Row, text_of
from .header import Expectation, Guess, guess_header, naming
from .labelled import chosen
from .options import Options
from .reading import ReadingLog
from .text import excerpt

_SAMPLE_ROWS, _SAMPLE_CELLS = 200, 50_000  # from which the layout is read
_MAX_TITLES = 10
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")


@dataclass(frozen=True)
class Sheet:
    """Each call of `rows` starts again. A row has a cell for each column, and then its index."""

    columns: list[str]  # "column 1" and so on where there is no name
    has_header: bool
    has_index: bool
    rows: Callable[[], Iterator[Row]]
    first_line: int  # below any title and header
    log: ReadingLog
    take: Callable[[list[int]], Any] | None  # this and the rest are as in `Grid`
    lines: Sequence[int]
    own_keys: Callable[[], Mapping[str, list[str]]]
    is_sparse: bool

    def texts(self, places: list[int]) -> list[list[str]]:
        """Return the cells of each of these columns, without making text of any other."""
        if self.take and not self.is_sparse:
            return [list(map(text_of, self.take([place])[:, 0])) for place in places]
        rows = [[cells[place] for place in places] for _, cells in self.rows()] if places else []
        return [[row[i] for row in rows] for i in range(len(places))]

    def numbers(self, places: list[int]) -> Any:
        """Return these columns as a matrix if they are typed as numbers, and otherwise None."""
        return matrix if self.take and (matrix := self.take(places)).dtype.kind in "biuf" else None


def lay_out(grid: Grid, options: Options, expected: Expectation | None = None) -> Sheet:
    # Typed data needs a sample only to tell whether a column without a name is empty.
    is_settled = grid.take and (not any(grid.names or ()) or all(grid.names or ()))
    log, sample = grid.log, [] if is_settled else _sample(grid)
    if grid.names is None:
        expected = expected or naming(options.column_names)
        names, body = _header_and_body(sample, options, expected, log)
        first_line = log.header + 1 if log.header else body[0][0]
    else:
        names, body, first_line = grid.names, sample, 0
    has_header, cells = any(names), [cells for _, cells in body]
    if has_header and grid.names is None and _lacks_a_corner(names, cells):
        names = ["", *names]
    width = max([len(names), *map(len, cells)])
    names = [normal(name) for name in names] + [""] * (width - len(names))

    filled = {i for row in cells for i, cell in enumerate(row) if cell}
    filled.update(range(width) if is_settled else ())
    keeps_empty = not has_header and (options.blank_is_zero or grid.names is not None)
    used = [
        i for i in range(width) if keeps_empty or i in filled or not _UNNAMED.fullmatch(names[i])
    ]
    if not used:
        raise log.error(None, "it has no rows")
    index = [i for i in used if has_header and _is_index(names[i], i == used[0])]
    used = [i for i in used if i not in index]
    columns = {i: names[i] or f"column {place}" for place, i in enumerate(used, start=1)}
    ignored = [used[i] for i in chosen(log.source, list(columns.values()), options.ignore)]
    log.columns_left_out += ["an unnamed index" for _ in index] + [columns.pop(i) for i in ignored]

    empty_is_data = options.blank_is_zero or grid.names is not None
    places = [*columns, *index[:1]]
    shape = _Shape(first_line, width, places, {*used, *index}, empty_is_data)
    rows, typed = partial(shape.rows, grid), grid.take
    take = (lambda chosen: typed([places[i] for i in chosen])) if typed else None
    layout = list(columns.values()), has_header, bool(index), rows, first_line
    return Sheet(*layout, log, take, grid.lines, grid.own_keys, grid.is_sparse)


def _sample(grid: Grid) -> list[Row]:
    """Return the first rows that are not empty, without the space around their cells."""
    sample, size = [], 0
    for line, cells in islice((row for row in grid.rows() if _is_filled(row[1])), _SAMPLE_ROWS):
        sample.append((line, [cell.strip() for cell in cells]))
        if (size := size + len(cells)) > _SAMPLE_CELLS and len(sample) > 2 * _MAX_TITLES:
            break
    return sample


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))


def _header_and_body(
    sample: list[Row], options: Options, expected: Expectation, log: ReadingLog
) -> tuple[list[str], list[Row]]:
    """Return the names of the columns, which may be none, and the sampled rows of data."""
    comments = []
    while sample and re.match(r"[#%]+\s|[#%]+$", ",".join(sample[0][1])):
        comments.append(sample.pop(0))
    if not sample:
        raise log.error(None, "it has no rows")
    width = Counter(len(cells) for _, cells in reversed(sample)).most_common(1)[0][0]
    top = _count_titles(sample, width, options, expected)
    titles, (line, first), rest = sample[:top], sample[top], sample[top + 1 :]
    if options.header is None:
        guess = guess_header(first, [cells for _, cells in rest], expected)
    else:
        guess = Guess.HEADER if options.header else Guess.DATA

    names, body = (_without_mark(first), rest) if guess.is_header else ([], sample[top:])
    may_be_in_comment = guess is not Guess.HEADER or (
        options.header and not any(map(is_text, first))
    )
    if comments and not titles and may_be_in_comment and options.header is not False:
        commented = _names_in_comment(comments[-1][1])
        if _count_filled(first) <= len(commented) <= width:
            names, body, guess, line = commented, sample, Guess.HEADER, comments.pop()[0]
    for comment_line, _ in comments:
        log.leave_out_row(comment_line, "a comment")
    for title_line, title in titles:
        log.leave_out_row(title_line, "a title")
        if not guess.is_header or _count_filled(title) >= _count_filled(first):
            log.warn_once(title_line, f"{_shown(title)} is taken as a title, and left out")
    if guess.is_header:
        log.header = line
    else:
        log.notes.append("no header")
    if guess is Guess.LIKELY_HEADER:
        advice = f"if it is data, give --no-{options.prefix}header"
        log.warn_once(line, f"{_shown(first)} is taken as a header; {advice}")
    elif guess is Guess.LIKELY_DATA:
        advice = f"if it is a header, give --{options.prefix}header"
        log.warn_once(line, f"{_shown(first)} is taken as data; {advice}")
    return names, body


def _count_titles(sample: list[Row], width: int, options: Options, expected: Expectation) -> int:
    """Count the titles, which are rows of text that stand above a header or do not fit."""
    rows = [cells for _, cells in sample]
    if expected.recognises(rows[0]) and _count_filled(rows[0]) >= min(width, 2):
        return 0
    misfits = 0
    for place, row in enumerate(rows[: min(_MAX_TITLES, len(rows) - 1)]):
        if not any(map(is_text, row)) or (len(row) == width and _has_bits_past_first(row)):
            break
        if options.header is not False and _has_header_below(rows[place:], width, expected):
            return place + 1
        if misfits == place and _is_misfit(row, width, options, expected):
            misfits += 1
    return misfits


def _has_header_below(rows: list[list[str]], width: int, expected: Expectation) -> bool:
    """Return whether the second row is a header, and a better one than the first."""
    above, row, *below = rows
    if _count_filled(row) < min(width, 2) or not (below or expected.recognises(row)):
        return False
    if guess_header(row, below, expected) is not Guess.HEADER:
        return False
    if len(above) not in (width - 1, width) or _count_filled(row) > _count_filled(above):
        return True
    return expected.recognises(row) or (all(map(is_text, row)) and len(set(row)) == len(row))


def _is_misfit(row: list[str], width: int, options: Options, expected: Expectation) -> bool:
    """Return whether a row of text can be neither the header nor data."""
    if _count_filled(row) == 1 < width:
        return not (options.blank_is_zero and len(row) == width)
    is_prose = all(row) and not _has_bits_past_first(row)
    return is_prose and len(row) > width and not expected.holds_vertices


def _has_bits_past_first(row: list[str]) -> bool:
    return any(bit_of(cell) is not None for cell in row[1:])


def _count_filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _shown(cells: list[str]) -> str:
    return excerpt(",".join(cells).strip(","))


def _without_mark(names: list[str]) -> list[str]:
    """Drop the # of `#a,b`, a header that is marked as a comment. `#a,#b` names two hashtags."""
    if len(names[0]) > 1 and not any(name.startswith("#") for name in names[1:]):
        return [names[0].removeprefix("#"), *names[1:]]
    return names


def _names_in_comment(cells: list[str]) -> list[str]:
    """Return the names in a comment, where NumPy writes its header with any delimiter."""
    if len(cells) > 1 and all(cell.startswith("#") for cell in cells):
        return cells
    names = [name for name in (cells[0].lstrip("#% "), *cells[1:]) if name]
    return re.split(r"[\s,;]+", names[0]) if len(names) == 1 else names


def _lacks_a_corner(names: list[str], rows: list[list[str]]) -> bool:
    """Return whether the header has no cell above the names of the rows, as R writes it."""
    if not rows or any(len(row) != len(names) + 1 or not row[-1] for row in rows):
        return False
    ids = [row[0] for row in rows]
    is_counting = len(ids) > 2 and (counts_from(0, ids) or counts_from(1, ids))
    return is_counting or (len(set(ids)) == len(ids) and all(map(is_text, ids)))


def _is_index(name: str, is_first: bool) -> bool:
    return bool(_UNNAMED.fullmatch(name)) and (is_first or bool(name))


@dataclass
class _Shape:
    """A shape says where the data stands in a grid."""

    first_line: int
    width: int
    places: list[int]  # of the cells to keep
    known: set[int]  # the places where a cell may be filled
    empty_is_data: bool
    _last_logged: int = 0  # so that a second pass counts no row again

    def rows(self, grid: Grid) -> Iterator[Row]:
        is_plain = self.places == list(range(self.width))
        for line, cells in grid.rows():
            if line < self.first_line:
                continue
            if not (cells and cells[0].strip()) and not _is_filled(cells):
                if not self.empty_is_data and not len(cells) == self.width == 1:
                    self._leave_out(line, "empty", grid.log)
                    continue
            elif len(cells) < self.width and cells[0].startswith("#") and not any(cells[1:]):
                self._leave_out(line, "a comment", grid.log)
                continue
            if is_plain and len(cells) == self.width:
                yield line, cells
            else:
                yield line, self._kept(line, cells, grid.log)

    def _kept(self, line: int, cells: list[str], log: ReadingLog) -> list[str]:
        """Return the cells to keep. A short row is padded, so that an error can name its gaps."""
        if any(cells[i].strip() for i in range(len(cells)) if i not in self.known):
            raise log.error(line, f"there are more cells than columns in {_shown(cells)}")
        if not self.empty_is_data and len(cells) == 1 < len(self.places):
            log.warn_once(line, "a line with one cell is read as a row whose other cells are empty")
        return [cells[i] if i < len(cells) else "" for i in self.places]

    def _leave_out(self, line: int, reason: str, log: ReadingLog) -> None:
        if line > self._last_logged:
            self._last_logged = line
            log.leave_out_row(line, reason)
        if reason == "empty":
            advice = "a row with no label needs a cell that is not blank, or --blank-is-zero"
            log.warn_once(line, f"an empty row is left out; {advice}")
