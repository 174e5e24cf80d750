"""`statement`: one claim in a claims file that is written in Python."""

import sys
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Entry:
    """The keys of a `[[claim]]` table, and the file and line of each call that led to it."""

    keys: dict[str, Any]
    calls: tuple[tuple[str, int], ...]


def statement(id: str, **keys: Any) -> Entry:
    """Return an item for `CLAIMS` in a claims file. The keys are those of `[[claim]]` in TOML.

    `start` stands for `from`. `rule` and `loss` may be functions, and `holds` is a function of a
    distribution that has to return True on every one.
    """
    calls, frame = [], sys._getframe().f_back
    while frame:
        calls.append((frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    renamed = {"from" if key == "start" else key: value for key, value in keys.items()}
    return Entry({"id": id, **renamed}, tuple(calls))
