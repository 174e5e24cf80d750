"""A file's format is judged by its content, since names such as .txt say nothing."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from io import BytesIO
from itertools import islice
from pathlib import Path

from proofcheck.errors import InputError, ProofcheckError
from proofcheck.files import ZIP_MARK, read_bytes, reading, zip_members
from proofcheck.threads import ignoring_warnings

from . import libsvm
from .reading import listed
from .text import TextFile, suffix


class Format(Enum):
    ARFF = "ARFF"
    DELIMITED = "a table"
    FASTTEXT = "fastText"
    JSON = "JSON"
    JSON_RECORDS = "JSON Lines"
    LIBSVM = "LIBSVM"
    MATRIX_MARKET = "Matrix Market"
    NUMPY = "NumPy"
    PARQUET = "Parquet"
    WORKBOOK = "an Excel workbook"


MATRIX_MARKET = re.compile(r"(?i)%{1,2}\s?MatrixMarket\s")
_WITH_PANDAS = "load it with pandas.{} and save it with to_csv"
_NOT_READ = {
    rb"\x80[\x02-\x05]": (
        "a Python pickle, which can run code and is never opened",
        "if you trust it, load it yourself and save it as CSV or with numpy.save",
    ),
    rb"\xd0\xcf\x11\xe0": ("an old or encrypted Excel workbook", "save it as .xlsx or CSV"),
    rb"\x89HDF": ("HDF5", "load it with h5py and save the matrix with numpy.save"),
    rb"MATLAB \d": ("a MATLAB file", "load it with scipy.io.loadmat and save it with numpy.save"),
    rb"ARROW1|FEA1|\xff{4}": ("Feather or Arrow", _WITH_PANDAS.format("read_feather")),
    rb"SQLite format": ("an SQLite database", "export the table with sqlite3 -csv -header"),
    rb"RD[XA]\d\n|X\n\0\0": ("R data", "load it in R and save it with write.csv"),
    rb"\$FL[23]": ("an SPSS file", _WITH_PANDAS.format("read_spss")),
    rb"<stata_dta>": ("a Stata file", _WITH_PANDAS.format("read_stata")),
    rb"%PDF-": ("a PDF document", "copy its table into a spreadsheet and save that as CSV"),
    rb"(?s)7z\xbc\xaf|Rar!\x1a|.{257}ustar": ("a 7z, rar or tar archive", "unpack it first"),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": ("compressed twice", "unpack it once"),
}
_CONTAINERS = {
    "content.xml": "an OpenDocument file",
    "xl/workbook.bin": "a binary Excel workbook",
    "Index/Document.iwa": "a Numbers document",
}


def binary_format(path: Path) -> Format | None:
    """Return a binary file's format, or None for text. Refuse by name one that is not read."""
    with reading(path) as file:
        start = file.read(300)
    if start.startswith(b"\x93NUMPY"):
        return Format.NUMPY
    if start.startswith(b"PAR1\x15"):
        return Format.PARQUET
    if start.startswith(ZIP_MARK):
        return _zipped_format(path)
    for mark, (name, advice) in _NOT_READ.items():
        if re.match(mark, start):
            raise InputError(f"{path} is {name}. That format is not read: {advice}")
    return None


def _zipped_format(path: Path) -> Format:
    with library_errors(path, "zip"), zipfile.ZipFile(BytesIO(read_bytes(path))) as archive:
        names = [member.filename for member in zip_members(archive)]
    if "xl/workbook.xml" in names:
        return Format.WORKBOOK
    if names and all(name.endswith(".npy") for name in names):
        return Format.NUMPY
    if name := next(filter(None, map(_CONTAINERS.get, names)), None):
        raise InputError(f"{path} is {name}. That format is not read: save it as .xlsx or CSV")
    raise InputError(
        f"{path} is a zip of {len(names)} files ({listed(names)}); unpack it, and name one of them"
    )


def format_of(file: TextFile) -> Format:
    """Return the format of a file of labels or probabilities."""
    if found := binary_format(file.path):
        return found
    ending = suffix(file.path)
    if MATRIX_MARKET.match(next(file.lines(), (0, ""))[1]):
        return Format.MATRIX_MARKET
    start = list(
        islice((line for _, line in file.lines() if not re.match(r"%|#(\s|$)", line)), 100)
    )
    if not start:
        raise InputError(f"{file} is empty")
    if ending == ".arff" or re.match(r"(?i)@(relation|attribute)\s", start[0]):
        return Format.ARFF
    if ending in (".jsonl", ".ndjson") or _are_records(start):
        return Format.JSON_RECORDS
    if ending == ".json" or start[0][0] == "{":
        return Format.JSON
    if re.match(r"(?i)<(\?xml|!doctype|html|labels)", start[0]):
        raise InputError(
            f"{file} is XML or HTML. That format is not read: save the table as CSV, or for "
            "Mulan's data name the ARFF file"
        )
    marked = [line for line in start if re.search(r"(?i)(^|\s)__label__", line)]
    if 2 * len(marked) > len(start) or any(line.lower().startswith("__label__") for line in marked):
        return Format.FASTTEXT
    has_pairs = any(
        ":" in line and libsvm.ROW.fullmatch(line.partition("#")[0].strip()) for line in start[:20]
    )
    is_sparse = not any(re.fullmatch(r"\S+\s+\S+\s+\S+", line) for line in start[1:2])
    has_sizes = libsvm.HEADER.fullmatch(start[0]) and not re.fullmatch("[01 ]*", start[0])
    if has_pairs or (has_sizes and is_sparse) or ending in (".svm", ".libsvm"):
        return Format.LIBSVM
    return Format.DELIMITED


def _are_records(start: list[str]) -> bool:
    """Return whether JSON has an object or a list for each example, and not a table of masses."""
    if re.match(r"\[\s*([\[{]|$)", start[0]):
        return True
    try:
        first = json.loads(start[0])
    except (ValueError, RecursionError):
        return False
    if isinstance(first, dict):
        return len(start) > 1 or ("labels" in first and "format" not in first)
    return isinstance(first, list)


@contextmanager
def library_errors(source: object, format: str) -> Iterator[None]:
    """Turn whatever another library's reader raises on a damaged file into an `InputError`."""
    try:
        with ignoring_warnings():
            yield
    except (ProofcheckError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{source} is not valid {format}: {cause}") from None
