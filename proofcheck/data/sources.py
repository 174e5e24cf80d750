"""Labels from whatever a user has: a file in any known format, or an object in memory."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from proofcheck.errors import InputError
from proofcheck.model.distribution import Distribution

from . import libsvm
from .arff import read_arff
from .from_json import read_json
from .from_tables import as_distribution, as_matrix, weight_column
from .labelled import (
    Features,
    Labelled,
    Labelset,
    LabelSpec,
    Matrix,
    bit_of,
    chosen,
    numbered,
    pooled,
)
from .tables import read_table
from .text import lines, suffix


def read_labels(source: Any, labels: LabelSpec = None, *, normalize: bool = False) -> Labelled:
    """`source` is a path, a dict of masses, or a matrix with a row for each example.

    `labels` chooses columns: by name, as "first:6" or "last:6", or for ARFF by an XML file.
    """
    if not isinstance(source, str | PathLike):
        return _from_memory(source, labels, normalize)
    path, labels = Path(source), fspath(labels) if isinstance(labels, PathLike) else labels
    if (kind := _format_of(path)) == "json":
        if labels is not None:
            raise InputError(f"{path} spells out whole labellings, so --labels does not apply")
        return read_json(path, normalize)
    if kind != "table":
        return pooled(path, read_matrix(path, labels, with_features=False))
    table = read_table(path)
    if (column := weight_column(path, table, labels)) is None:
        return pooled(path, as_matrix(path, table, labels, with_features=False))
    return as_distribution(path, table, column, labels, normalize)


def read_matrix(path: Path, labels: LabelSpec, with_features: bool) -> Matrix:
    match _format_of(path):
        case "arff":
            return read_arff(path, labels, with_features)
        case "libsvm" if labels is None:
            return libsvm.read_libsvm(path, with_features)
        case "libsvm":
            return _some_of(path, labels, with_features)
        case "table":
            return as_matrix(path, read_table(path), labels, with_features)
    raise InputError(f"{path} is a distribution, and has no rows of features")


def _some_of(path: Path, labels: Any, with_features: bool) -> Matrix:
    """The ids are known only after a first pass."""
    first = libsvm.read_libsvm(path, with_features=False)
    for _ in first.rows:
        pass
    new = {old: place for place, old in enumerate(chosen(path, first.names, labels))}
    rows = libsvm.read_libsvm(path, with_features).rows
    kept = ((tuple(new[i] for i in labelset if i in new), x) for labelset, x in rows)
    return Matrix([first.names[old] for old in new], kept)


def _format_of(path: Path) -> str:
    """By content, since names such as .txt and .data say nothing."""
    start = list(islice((line for _, line in lines(path) if line[0] not in "%#"), 100))
    if not start:
        raise InputError(f"{path} is empty")
    if suffix(path) == ".arff" or re.match(r"(?i)@(relation|attribute)\s", start[0]):
        return "arff"
    if suffix(path) == ".json" or start[0][0] == "{":
        return "json"
    has_pairs = any(":" in line and libsvm.ROW.fullmatch(line) for line in start[:20])
    has_header = libsvm.HEADER.fullmatch(start[0]) and not re.fullmatch("[01 ]*", start[0])
    if has_pairs or has_header or suffix(path) in (".svm", ".libsvm"):
        return "libsvm"
    return "table"


def _from_memory(source: Any, labels: LabelSpec, normalize: bool) -> Labelled:
    if isinstance(source, Distribution | Mapping):
        if labels is not None:
            raise InputError("labels chooses columns of a matrix, and this is a distribution")
        P = Distribution(source, normalize=normalize) if isinstance(source, Mapping) else source
        return Labelled(tuple(numbered(P.n)), P, None)
    try:
        matrix = source.tocsr() if hasattr(source, "tocsr") else np.asarray(source)
    except ValueError:
        matrix = np.zeros(0)
    if matrix.ndim != 2:
        raise InputError("labels must be a file, a dict of masses, or a matrix of 0s and 1s")
    columns = list(map(str, getattr(source, "columns", numbered(matrix.shape[1]))))
    places = list(range(len(columns))) if labels is None else chosen("the matrix", columns, labels)
    names = [columns[place] for place in places]
    return pooled("the matrix", Matrix(names, _rows(matrix, places, names)))


def _rows(matrix: Any, places: list[int], names: list[str]) -> Iterator[tuple[Labelset, Features]]:
    known: dict[tuple[Any, ...], Labelset] = {}
    for start in range(0, matrix.shape[0], step := 1 + 10**6 // max(len(places), 1)):
        block = matrix[start : start + step][:, places]
        dense = block.toarray() if hasattr(block, "toarray") else block
        for number, row in enumerate(map(tuple, dense.tolist()), start):
            if row not in known:
                if None in (bits := [bit_of(str(cell)) for cell in row]):
                    name, cell = names[bits.index(None)], row[bits.index(None)]
                    raise InputError(f"in row {number}, {name!r} is {cell!r}, and not 0 or 1")
                known[row] = tuple(i for i, bit in enumerate(bits) if bit)
            yield known[row], {}
