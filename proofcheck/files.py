"""This module reads users' files and writes ours."""

import csv
import io
import json
import os
import re
import uuid
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from xopen import xopen

from .errors import InputError, LimitError

MAX_BYTES = 1 << 30  # after decompression
ZIP_MARK = b"PK\x03\x04"
_FORMULA = re.compile(r"(?![+-][0-9.]+$)[=+@\t\r-]")  # as a spreadsheet sees it; a number is none


class DamagedFile(InputError):
    """The file is there, but its content cannot be recovered."""


@contextmanager
def reading(path: Path) -> Iterator[Any]:
    """Open a binary file. A compressed file, or a zip of one file, is unpacked to `MAX_BYTES`."""
    try:
        with path.open("rb") as file, _unpacked(path, file) as content:
            yield file if content is file else io.BufferedReader(_Limited(path, content))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_bytes(path: Path) -> bytes:
    with reading(path) as file:
        content: bytes = file.read(MAX_BYTES + 1)
    require_size(path, len(content))
    return content


def require_size(path: Path, size: int) -> None:
    """Refuse a file whose unpacked size in bytes is past `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise LimitError(f"{path} unpacks to more than the limit of {MAX_BYTES:,} bytes; split it")


def zip_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the files in an archive, without those that macOS adds."""
    return [
        member
        for member in archive.infolist()
        if not member.filename.startswith("__MACOSX/")
        and not member.filename.endswith(("/", ".DS_Store"))
    ]


def _unpacked(path: Path, file: Any) -> Any:
    """Return the content of a file. A zip of several files, such as a workbook, stays whole."""
    file.raw.name = ""  # xopen then goes by the content, and not by a name that may be wrong
    is_zip = file.peek(4).startswith(ZIP_MARK)
    with _reporting_damage(path):
        if is_zip:
            file = file if file.seekable() else io.BytesIO(file.read())
            members = zip_members(archive := zipfile.ZipFile(file))
            require_size(path, sum(member.file_size for member in members))
            file.seek(0)
            file = archive.open(members[0].filename) if len(members) == 1 else file
        return xopen(file, "rb", threads=0)


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each compression library has errors of its own
        raise DamagedFile(f"{path}: locked or damaged compressed data: {error}") from None


class _Limited(io.RawIOBase):
    """This stream refuses to yield more than `MAX_BYTES`, however it is read."""

    def __init__(self, path: Path, stream: Any) -> None:
        self._path, self._stream, self._size = path, stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _reporting_damage(self._path):
            count: int = self._stream.readinto(buffer)
        self._size += count
        require_size(self._path, self._size)
        return count


def make_folder(folder: Path) -> None:
    """Make a writable folder. Call this before long work, so that a bad path costs nothing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write to the folder {folder}")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file so that it ends up whole or untouched, even if the process is killed."""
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


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write files by their paths within a folder, and make the folders that they need."""
    for name, content in files.items():
        make_folder((folder / name).parent)
        if isinstance(content, bytes):
            write_bytes(folder / name, content)
        else:
            write_text(folder / name, content)


def write_json(path: Path, document: Any) -> None:
    write_text(path, json.dumps(document, indent=1) + "\n")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write a table. Text that a spreadsheet would take for a formula gets an apostrophe."""

    def guarded(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(guarded, row) for row in chain([header], rows)
    )
    write_text(path, text.getvalue())


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that `write_csv` may have put before it."""
    return re.sub(r"^'(?=[=+@-])", "", cell)
