"""Reading users' files and writing ours."""

import bz2
import csv
import gzip
import io
import json
import os
import uuid
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import InputError, LimitError

MAX_BYTES = 1 << 30  # after decompression


@contextmanager
def reading(path: Path) -> Iterator[Any]:
    """A binary file with `peek`, decompressed if it is gzip or bzip2 whatever its name."""
    try:
        with path.open("rb") as file:
            start = file.peek(4)
            if start[:2] != b"\x1f\x8b" and not _is_bzip2(start):
                yield file
                return
            try:
                with bz2.open(file) if _is_bzip2(start) else gzip.open(file) as unpacked:
                    yield unpacked
            except (OSError, EOFError, zlib.error) as error:
                raise DamagedFile(f"{path}: damaged compressed data: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    with reading(path) as file:
        content: bytes = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise LimitError(f"{path} is larger than the limit of 1 GiB; split it")
    return content


class DamagedFile(InputError):
    """The file is there, but its content cannot be recovered."""


def _is_bzip2(start: bytes) -> bool:
    return start[:3] == b"BZh" and start[3:4].isdigit()


def make_folder(folder: Path) -> None:
    """Call this before long work, so that a bad path costs nothing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write to the folder {folder}")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, content: bytes) -> None:
    """The file ends up whole or untouched, even if the process is killed."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, document: Any) -> None:
    write_text(path, json.dumps(document, indent=1) + "\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Text that a spreadsheet would take for a formula gets an apostrophe before it."""

    def guarded(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guarded, row) for row in [header, *rows])
    write_text(path, text.getvalue())
