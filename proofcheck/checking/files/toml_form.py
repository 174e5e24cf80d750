"""Claims files in TOML. They are data, and run no code."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from io import StringIO
from operator import getitem
from pathlib import Path
from typing import Any

from proofcheck.checking.claim import Claim, Remarker
from proofcheck.data.text import bad, excerpt, whole_text
from proofcheck.errors import InputError

from .document import claims_of_paper, claims_of_user
from .table import Mistake, Place


def claims_in_toml(path: Path) -> list[Claim]:
    return _read(path, lambda document: claims_of_user(document, str(path)))


def claims_in_catalogue(path: Path, remarks: Mapping[str, Remarker]) -> list[Claim]:
    return _read(path, lambda document: claims_of_paper(document, remarks))


def _read(path: Path, interpret: Callable[[Any], list[Claim]]) -> list[Claim]:
    lines = StringIO(whole_text(path), newline="\n").readlines()
    try:
        return interpret(_parsed(lines))
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).partition(" (at ")
        line = int(found[0]) if (found := re.search("[0-9]+", where)) else len(lines)
        raise bad(path, line, f"not TOML: {cause}, in {excerpt(lines[line - 1].strip())}") from None
    except Mistake as mistake:
        if not mistake.place:
            raise InputError(f"{path}: {mistake}") from None
        raise bad(path, _line_of(mistake.place, lines), str(mistake)) from None


def _parsed(lines: list[str]) -> Any:
    try:
        return tomllib.loads("".join(lines), parse_float=str)  # so that 0.1 stays exact
    except tomllib.TOMLDecodeError:
        raise
    except (RecursionError, ValueError):
        raise Mistake((), "a value is too long, or nested too deeply") from None


def _line_of(place: Place, lines: list[str]) -> int:
    """Return the line of a place, by bisecting over prefixes, since tomllib keeps no positions."""

    def tables_from(count: int) -> Any:
        """Parse `count` lines, and any further lines that are needed to finish the last value."""
        while True:
            with suppress(tomllib.TOMLDecodeError):
                return _parsed(lines[:count])
            count += 1

    def has_place(count: int) -> bool:
        with suppress(LookupError):
            reduce(getitem, place, tables_from(count))
            return True
        return False

    line = bisect_left(range(len(lines) + 1), True, key=has_place)
    return line if line <= len(lines) else _line_of(place[:-1], lines)  # a key left to its default
