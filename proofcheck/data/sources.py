"""Labels from whatever a user has: a file in any known format, or an object in memory."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from proofcheck.errors import InputError
from proofcheck.model.distribution import Distribution

from .archives import labels_grid
from .arff import read_arff
from .arrays import array_grid, memory_grid, read_matrix_market
from .cells import folded
from .delimited import delimited_grid
from .formats import Format, format_of
from .from_json import read_json
from .from_tables import as_matrix
from .grid import Grid
from .labelled import Labelled, LabelMatrix, chosen, numbered, pooled
from .layout import Sheet, lay_out
from .libsvm import read_libsvm
from .options import LabelSpec, Options
from .records import LABELS_KEY, json_records, read_fasttext, table_of_records
from .sheets import parquet_grid, workbook_grid
from .text import TextFile
from .weights import as_distribution, weight_column

NO_TABLES = (Format.ARFF, Format.FASTTEXT, Format.JSON, Format.LIBSVM)


def read_labels(
    source: Any, labels: LabelSpec = None, *, normalize: bool = False, **layout: Any
) -> Labelled:
    """Read a distribution from a path, a dict of masses, or a matrix of examples.

    `labels` chooses columns: by name, as "first:6" or "last:6", or for ARFF by an XML file.
    `layout` holds any other fields of `Options`.
    """
    if isinstance(source, Distribution | Mapping):
        if labels is not None:
            raise InputError("labels chooses columns of a matrix, and this is a distribution")
        P = Distribution(source, normalize=normalize) if isinstance(source, Mapping) else source
        return Labelled(tuple(numbered(P.n)), P, None)
    options = _options(labels, layout)
    source, kind = recognised(source, options)
    if kind is Format.JSON:
        if labels is not None:
            raise InputError(f"{source} spells out whole labellings, so --labels does not apply")
        return read_json(source, normalize)
    if kind in NO_TABLES:
        return pooled(read_matrix(source, labels, with_features=False, **layout))
    table = read_table(source, options)
    options = _with_default_key(options, table, kind)
    # Choosing labels from a data frame says that its other columns are features.
    may_be_weighted = kind is not None or labels is None
    if may_be_weighted and (column := weight_column(table, options)) is not None:
        return as_distribution(table, column, options, normalize)
    return pooled(as_matrix(table, options, with_features=False))


def read_matrix(source: Any, labels: LabelSpec, with_features: bool, **layout: Any) -> LabelMatrix:
    """Read the labels row by row, from any source of `read_labels` that has rows."""
    options = _options(labels, layout)
    source, kind = recognised(source, options)
    if kind not in NO_TABLES:
        table = read_table(source, options)
        return as_matrix(table, _with_default_key(options, table, kind), with_features)
    if kind is Format.JSON:
        raise InputError(f"{source} is a distribution, and has no rows of examples")
    if options.by is not None or (options.ignore and kind is not Format.ARFF):
        option = "--by" if options.by else "--ignore"
        raise InputError(f"{source} is {kind.value}, so {option} does not apply")
    if kind is Format.ARFF:
        return read_arff(source, options, with_features)
    matrix = (
        read_fasttext(source) if kind is Format.FASTTEXT else read_libsvm(source, with_features)
    )
    return matrix if labels is None else _only(matrix, labels)


def read_table(source: Any, options: Options) -> Sheet:
    return lay_out(grid_of(*recognised(source, options), options), options)


def grid_of(source: Any, kind: Format | None, options: Options) -> Grid:
    match kind:
        case None:
            return memory_grid(source)
        case Format.DELIMITED:
            return delimited_grid(source, options)
        case Format.JSON_RECORDS:
            return table_of_records(*json_records(source), options)
        case Format.MATRIX_MARKET:
            return array_grid(read_matrix_market(source), source.log("Matrix Market", "row"))
        case Format.NUMPY:
            return labels_grid(source.path, options)
        case Format.PARQUET:
            return parquet_grid(source.path)
        case Format.WORKBOOK:
            return workbook_grid(source.path, options.clock)
    raise InputError(f"{source} is {kind.value}, and a table is needed; save it as CSV")


def recognised(source: Any, options: Options) -> tuple[Any, Format | None]:
    """Return a path as a `TextFile` with its format, and an object in memory with None."""
    if isinstance(source, str | PathLike):
        if Path(source).is_fifo():
            raise InputError(f"{source} is a pipe, and can be read only once; save it to a file")
        source = TextFile(Path(source), options.encoding, options.clock)
    return source, format_of(source) if isinstance(source, TextFile) else None


def _options(labels: LabelSpec, layout: Mapping[str, Any]) -> Options:
    return Options(fspath(labels) if isinstance(labels, PathLike) else labels, **layout)


def _with_default_key(options: Options, table: Sheet, kind: Format | None) -> Options:
    has_key = kind is Format.JSON_RECORDS and LABELS_KEY in map(folded, table.columns)
    return replace(options, labels=LABELS_KEY) if has_key and options.labels is None else options


def _only(matrix: LabelMatrix, labels: Any) -> LabelMatrix:
    """Keep the chosen labels of a format that names them only after its last row."""
    rows = list(matrix.rows)
    places = chosen(matrix.log.source, matrix.names, labels)
    new = {old: place for place, old in enumerate(places)}
    kept = ((tuple(new[i] for i in labelset if i in new), x) for labelset, x in rows)
    return matrix._replace(names=[matrix.names[old] for old in new], rows=kept)
