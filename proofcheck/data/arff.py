"""ARFF files in the dialects of Mulan and MEKA, dense and sparse.

The usual libraries read neither the label markers nor sparse rows one at a time.
"""

import math
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from proofcheck.errors import InputError

from .cells import BitReader, bit_of
from .features import FeatureWatch
from .labelled import Features, LabelMatrix, Labelset, chosen
from .options import Options
from .reading import ReadingLog
from .text import Line, TextFile, bad, excerpt, suffix

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{'\"]+)\s*(\S.*)")
_CELL = re.compile(rf"""((?:{_QUOTED}|[^,'"%])*)(,|%.*|$)""")


class Attribute(NamedTuple):
    line: int
    name: str
    values: list[str] | None  # None for a number; empty for text, which is no feature

    @property
    def default(self) -> str:
        """Return the value that the attribute has where a sparse row leaves it out."""
        return self.values[0] if self.values else "0"


def read_arff(file: TextFile, options: Options, with_features: bool) -> LabelMatrix:
    text = (line for line in file.lines() if not line[1].startswith("%"))
    relation, attributes = _header(file, text)
    names, log = [attribute.name for attribute in attributes], file.log("ARFF")
    labels = _label_places(file, relation, names, options, log)
    ignored = chosen(file, names, options.ignore)
    places = [i for i in labels if i not in ignored]
    for line, name, values in (attributes[place] for place in places):
        if values and any(bit_of(value) is None for value in values):
            listed = excerpt(",".join(values))
            raise bad(file, line, f"{name!r} takes the values {listed}; a label is 0 or 1")
    others = sorted(set(range(len(names))) - set(places))
    features = [
        i for i in others if with_features and i not in ignored and attributes[i].values != []
    ]
    log.use_columns(names, places + features)
    encode = _Encoder(attributes, features, log) if with_features else None
    return LabelMatrix(
        [names[i] for i in places], _rows(file, text, attributes, places, encode), log
    )


def _header(file: TextFile, text: Iterator[Line]) -> tuple[str, list[Attribute]]:
    relation, attributes = "", list[Attribute]()
    for number, line in text:
        keyword = line.split()[0].lower()
        if keyword == "@data":
            return relation, attributes
        if keyword == "@relation":
            relation = line
        elif declared := _ATTRIBUTE.fullmatch(line):
            name, kind = _unquoted(declared[1]), declared[2]
            if nominal := re.fullmatch(r"\{(.*)\}\s*(%.*)?", kind):
                values = list(map(_unquoted, _cells(file, number, nominal[1])))
                attributes.append(Attribute(number, name, values))
            elif known := re.match(r"(?i)(numeric|real|integer)\b|(string|date)\b", kind):
                attributes.append(Attribute(number, name, None if known[1] else []))
            else:
                raise bad(file, number, f"the attribute type {excerpt(kind)} is not supported")
        else:
            raise bad(file, number, f"expected @relation, @attribute or @data; got {excerpt(line)}")
    raise InputError(f"{file} has no @data line")


def _label_places(
    file: TextFile, relation: str, names: list[str], options: Options, log: ReadingLog
) -> list[int]:
    labels, flag = options.labels, f"--{options.prefix}labels"
    is_xml = isinstance(labels, str) and suffix(Path(labels)) == ".xml"
    if labels is not None and not is_xml:
        return chosen(file, names, labels)
    # The XML file wins, since filters leave a stale -C in some of Mulan's files.
    if xml := Path(str(labels)) if is_xml else _xml_beside(file.path):
        return chosen(file, names, _names_in(TextFile(xml, file.named_encoding)))
    if meka := re.search(r"(?<![\w-])-C\s+(-?)([0-9]+)", relation, re.I):
        if "weka.filters.unsupervised.attribute.Remove" in relation:
            log.warn_once(1, f"attributes were removed, so {meka[0]!r} may be stale; see {flag}")
        return chosen(file, names, f"{'last' if meka[1] else 'first'}:{meka[2]}")
    raise InputError(
        f"{file} does not say which attributes are labels: it has no XML file beside it, and no "
        f"-C in its relation. Give {flag} FILE.xml, first:K, last:K or their names"
    )


def _xml_beside(path: Path) -> Path | None:
    stem = re.sub(r"(\.arff)?(\.gz|\.bz2|\.xz|\.zip)?$", "", path.name.lower(), count=1)
    beside = {file.name.lower(): file for file in path.parent.iterdir()}
    stems = stem, re.sub(r"[-_.](train|test)\d*$", "", stem)
    names = (f"{stem}.xml{packed}" for stem in stems for packed in ("", ".gz", ".bz2"))
    return next((beside[name] for name in names if name in beside), None)


def _names_in(xml: TextFile) -> list[str]:
    try:
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", xml.whole()))
    except ElementTree.ParseError as error:
        raise bad(xml, error.position[0], f"not valid XML: {error}") from None
    found = [e.get("name") for e in root.iter() if e.tag.rpartition("}")[2].lower() == "label"]
    if not found or None in found:
        raise InputError(f'{xml} must list its labels as <label name="...">')
    return list(map(str, found))


def _unquoted(text: str) -> str:
    if (text := text.strip())[:1] not in ("'", '"'):
        return text
    return re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), text[1:-1])


def _cells(file: TextFile, number: int, line: str) -> list[str]:
    if not re.search("['\"%]", line):
        return line.split("," if "," in line or "\t" not in line else "\t")
    cells, start = [], 0
    while cell := _CELL.match(line, start):
        cells.append(cell[1])
        if cell[2] != ",":
            return cells
        start = cell.end()
    raise bad(file, number, "a quotation is not closed")


def _rows(
    file: TextFile,
    text: Iterator[Line],
    attributes: list[Attribute],
    places: list[int],
    encode: "_Encoder | None",
) -> Iterator[tuple[Labelset, Features]]:
    defaults = [attributes[place].default for place in places]
    bits = BitReader([attributes[place].name for place in places], clean=_unquoted)
    for number, line in text:
        if line.startswith("{"):
            row = _sparse(file, number, line, len(attributes))
            cells = tuple(map(row.get, places, defaults))
        else:
            if len(dense := _cells(file, number, line)) != len(attributes):
                raise bad(file, number, f"expected {len(attributes)} values; got {len(dense)}")
            row, cells = dict(enumerate(dense)) if encode else {}, tuple(dense[p] for p in places)
        try:
            yield bits.labelset(cells), encode(row) if encode else {}
        except ValueError as error:
            raise bad(file, number, str(error)) from None
    if encode:
        encode.watch.warn()


def _sparse(file: TextFile, number: int, line: str, width: int) -> dict[int, str]:
    if not (braced := re.fullmatch(rf"""\{{((?:{_QUOTED}|[^{{}}'"])*)\}}\s*(%.*)?""", line)):
        raise bad(file, number, "a sparse row must be {INDEX VALUE, ...}, without a weight")
    row = {}
    for cell in _cells(file, number, braced[1].replace("\t", " ")) if braced[1].strip() else ():
        index, _, value = cell.strip().partition(" ")
        if not re.fullmatch("[0-9]{1,9}", index) or not value or int(index) >= width:
            raise bad(
                file, number, f"expected an index below {width} and a value; got {excerpt(cell)}"
            )
        if int(index) in row:
            raise bad(file, number, f"the index {index} is given twice")
        row[int(index)] = value
    return row


class _Encoder:
    """A number is one feature. A nominal attribute has one for each value after its first."""

    def __init__(self, attributes: list[Attribute], features: list[int], log: ReadingLog) -> None:
        self._attributes, self._features = attributes, set(features)
        self.watch = FeatureWatch({i: attributes[i].name for i in features}, log)
        widths = (
            0 if i not in self._features else 1 if a.values is None else len(a.values[1:])
            for i, a in enumerate(attributes)
        )
        self._starts = [0, *accumulate(widths)]

    def __call__(self, row: dict[int, str]) -> Features:
        features = {}
        self.watch.see(row)
        for place, cell in row.items():
            (_, name, values), start = self._attributes[place], self._starts[place]
            if place not in self._features:
                continue
            if values is None:
                features[start] = math.nan if cell.strip() == "?" else float(_unquoted(cell))
            elif cell.strip() != "?":
                if _unquoted(cell) not in values:
                    raise ValueError(f"{excerpt(cell)} is not a value of {name!r}")
                if rank := values.index(_unquoted(cell)):
                    features[start + rank - 1] = 1.0
        return features
