"""The lines of a text file, however it was saved, and errors that point at one of them."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any

import chardet

from proofcheck.errors import InputError, LimitError
from proofcheck.files import reading
from proofcheck.progress import Clock

from .reading import ReadingLog

Line = tuple[int, str]  # its number, from 1, and its text

MAX_HELD = 1 << 26  # characters of a file that is held whole, in many times as much memory
_MAX_LINE = 1 << 26
_BLOCK = 1 << 22  # bytes that the encoding is detected from
# A few label names cannot tell one code page from another, so only Windows-1252 is a candidate.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True)
class TextFile:
    """A user's file, with its encoding if the user named one, and the clock that reading obeys."""

    path: Path
    named_encoding: str | None = None
    clock: Clock = field(default_factory=Clock)

    def __str__(self) -> str:
        return str(self.path)

    @property
    def _task(self) -> str:
        return f"reading {self.path.name}"

    @cached_property
    def encoding(self) -> str:
        """The named encoding, or that of the first block which is not plain ASCII."""
        if self.named_encoding:
            return self.named_encoding
        with reading(self.path) as file:
            blocks = self.clock.every(iter(partial(file.read, _BLOCK), b""), self._task)
            first = next(blocks, b"")
            block = next(filterfalse(bytes.isascii, chain([first], blocks)), first)
        found = chardet.detect(
            block, max_bytes=_BLOCK - 1, include_encodings=_ENCODINGS, compat_names=False
        )
        return found["encoding"] or "utf-8"

    def log(self, format: str, unit: str = "line") -> ReadingLog:
        """Start the account of how the file is read, with a warning if its encoding is a guess."""
        log = ReadingLog(self.path, format, unit)
        if not self.encoding.lower().startswith(("ascii", "utf")):
            log.notes.append(f"encoding {self.encoding}")
            if not self.named_encoding:
                advice = "if names look wrong, give --encoding, such as cp1251 or shift_jis"
                log.warn_once(None, f"it is not UTF-8, so it is read as Windows-1252; {advice}")
        return log

    def all_lines(self) -> Iterator[str]:
        """Yield every line with its ending, reading it only when it is needed."""
        errors = "replace" if self.encoding == "cp1252" else "strict"  # five bytes have no letter
        try:
            with reading(self.path) as file, io.TextIOWrapper(file, self.encoding, errors) as text:
                lines = iter(partial(text.readline, _MAX_LINE), "")
                for number, line in enumerate(self.clock.every(lines, self._task), start=1):
                    if "\0" in line or len(line) == _MAX_LINE:
                        raise bad(self, number, "this is not a text file")
                    yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise InputError(
                f"{self} is not a text file in {self.encoding}; see --encoding"
            ) from None
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}; try cp1251 or gbk") from None

    def lines(self) -> Iterator[Line]:
        """Yield the lines that are not blank, without the space around them."""
        for number, line in enumerate(self.all_lines(), start=1):
            if text := line.strip():
                yield number, text

    def whole(self) -> str:
        return "".join(line for _, line in self._held(enumerate(self.all_lines()), MAX_HELD))

    def listed_lines(self, limit: int) -> list[Line]:
        return list(self._held(self.lines(), limit))

    def _held(self, lines: Iterator[Line], limit: int) -> Iterator[Line]:
        size = 0
        for count, line in enumerate(lines):
            if (size := size + len(line[1])) > MAX_HELD or count == limit:
                most = f"{MAX_HELD:,} characters" if size > MAX_HELD else f"{limit:,} lines"
                raise LimitError(f"{self}: this format is read whole, so it is limited to {most}")
            yield line


def whole_text(path: Path) -> str:
    return TextFile(path).whole()


def suffix(path: Path) -> str:
    """Return the suffix in lower case, without that of a compressed file."""
    return Path(re.sub(r"(\.(gz|bz2|xz|zst|zip))+$", "", path.name.lower())).suffix


def bad(file: Path | TextFile, line: int, cause: str) -> InputError:
    return InputError(f"{file}, line {line}: {cause}")


def parsed_json(file: TextFile, text: str, first_line: int = 1, **hooks: Any) -> Any:
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        raise bad(file, first_line + error.lineno - 1, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        cause = "the JSON is nested too deeply" if isinstance(error, RecursionError) else str(error)
        raise bad(file, first_line, cause) from None


def excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:37] + "...")
