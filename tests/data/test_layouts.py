"""The same labels however they are kept, and an account of every decision about the layout."""

import gzip
import io
import json
import lzma
import pickle
import sys
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io as scipy_io
from scipy import sparse

from proofcheck import Distribution, InputError, LimitError, files
from proofcheck.data import arrays, layout
from proofcheck.data.sources import read_labels, read_matrix

Y = np.array([[1, 0, 1], [0, 0, 0], [1, 0, 1], [0, 1, 0], [1, 1, 0]])
P = Distribution({"101": "2/5", "000": "1/5", "010": "1/5", "110": "1/5"})
NAMES = ("ant", "bee", "cow")
FRAME = pd.DataFrame(Y, columns=NAMES)
TAGS = [[name for name, bit in zip(NAMES, row) if bit] for row in Y]
BARE = FRAME.to_csv(index=False, header=False)
LONG = "id,label\n1,ant\n3,cow\n1,cow\n2,\n3,ant\n4,bee\n5,bee\n5,ant\n"
JSON_LINES = "".join(json.dumps({"text": "a: 1", "labels": tags}) + "\n" for tags in TAGS)


def written(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tag_table(cells, **options):
    return pd.DataFrame({"id": list("pqrst"), "tags": list(cells)}).to_csv(index=False, **options)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    file = tmp_path_factory.mktemp("layouts") / "data"

    def saved(content):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return saved


NAMED = {
    "index": (FRAME.to_csv(), {}),
    "index saved twice": (FRAME.reset_index(names="Unnamed: 0").to_csv(), {}),
    "R's row names": (FRAME.to_csv(sep=" ", index_label=False), {}),
    "signs": ((2 * FRAME - 1).to_csv(index=False, float_format="%+d"), {}),
    "comment header": ("# made today\n# ant,bee,cow\n" + BARE, {}),
    "comment header with spaces": ("# ant bee cow\n" + BARE, {}),
    "comment above header": ("# x,y,z\nant,bee,cow\n" + BARE, {}),
    "comment header, last cell empty": ("# ant,bee,cow,\n" + BARE.replace("\n", ",\n"), {}),
    "title": ("Animals, counted\n\nant,bee,cow\n" + BARE, {}),
    "blanks": ("ant,bee,cow\n" + BARE.replace("0", ""), {"blank_is_zero": True}),
    "ignored": (FRAME.assign(x=list("vwxyz")).to_csv(index=False), {"ignore": "X"}),
    **{
        f"tags with {mark!r}": (tag_table(map(mark.join, TAGS)), {"labels": "tags"})
        for mark in (" ", ",", ", ", ";", "|")
    },
    "tags among semicolons": (tag_table(map(",".join, TAGS), sep=";"), {"labels": "tags"}),
    "tags alone": ('tags\nant cow\n""\nant cow\nbee\nant bee\n', {"labels": "tags"}),
    "Python lists": (tag_table(TAGS), {"labels": "Tags"}),
    "NumPy lists": (tag_table(str(np.array(tags)) for tags in TAGS), {"labels": "tags"}),
    "long": (LONG, {"labels": "label", "by": "id"}),
    "JSON Lines": (JSON_LINES, {}),
    "another key": (JSON_LINES.replace("labels", "topics"), {"labels": "topics"}),
    "JSON records": (FRAME.to_json(orient="records", indent=1), {}),
    "xlsx": (written(FRAME.to_excel, startrow=2, startcol=1, engine="openpyxl"), {}),
    "Parquet": (written(FRAME.astype(bool).set_axis([9, 3, 5, 1, 2]).to_parquet), {}),
    "Parquet lists": (written(pd.DataFrame({"tags": TAGS}).to_parquet), {"labels": "tags"}),
    "zip": (zipped(**{"y.csv": FRAME.to_csv(), "__MACOSX/._y.csv": "x"}), {}),
    "gzip in a zip": (zipped(**{"y.csv.gz": gzip.compress(FRAME.to_csv().encode(), mtime=0)}), {}),
    "xz": (lzma.compress(FRAME.to_csv().encode()), {}),
}
UNNAMED = {
    "paths": (
        "".join(f"im/{i}.png {r}\n" for i, r in enumerate(BARE.replace(",", " ").splitlines())),
        {"labels": "last:3"},
    ),
    "pandas's names": (pd.DataFrame(Y).to_csv(), {}),
    "codes as names": ("401,250,38\n" + BARE, {}),
    "lists of bits": (tag_table(Y.tolist()), {"labels": "tags"}),
    "strings of bits": (tag_table("".join(map(str, row)) for row in Y), {"labels": "tags"}),
    "lists of ids": (tag_table(np.flatnonzero(row).tolist() for row in Y), {"labels": "tags"}),
    "npy": (written(np.save, Y.astype(bool)), {}),
    "npz": (written(np.savez, X=np.ones(5), Y=Y), {}),
    "sparse npz": (written(sparse.save_npz, sparse.csc_matrix(Y)), {}),
    "Matrix Market": (written(scipy_io.mmwrite, sparse.coo_matrix(Y)), {}),
    "dense Matrix Market": (gzip.compress(written(scipy_io.mmwrite, Y), mtime=0), {}),
}
EVERY = NAMED | UNNAMED


@pytest.mark.parametrize("form", EVERY)
def test_the_same_labels_in_every_form(save, form):
    content, options = EVERY[form]
    found = read_labels(save(content), **options)
    assert (found.distribution, found.rows) == (P, 5)
    assert (found.names == NAMES) == (form in NAMED)


def test_the_content_and_not_the_name_says_whether_a_file_is_compressed(tmp_path):
    (tmp_path / "plain.csv.gz").write_text(BARE)
    (tmp_path / "packed.csv.bz2").write_bytes(gzip.compress(BARE.encode()))
    assert [read_labels(file).distribution for file in tmp_path.iterdir()] == [P, P]


@pytest.mark.parametrize("labels", [Y, 2.0 * Y - 1, Y.astype(bool)])
def test_typed_labels_and_features_never_become_text(save, monkeypatch, labels):
    frame = pd.DataFrame(labels, columns=NAMES).assign(x=np.arange(5) / 3)
    monkeypatch.setattr(layout, "_SAMPLE_ROWS", 0)
    monkeypatch.setattr(arrays, "text_of", None)
    for source in frame, frame.to_numpy(float), save(written(frame.to_parquet)):
        assert read_labels(source, "first:3").distribution == P
        features = [x for _, x in read_matrix(source, "first:3", with_features=True).rows]
        assert features == [{0: row / 3} for row in range(5)]


def test_fasttext_keeps_a_row_without_labels(save):
    text = "".join("".join(f"__label__{tag} " for tag in tags) + "words\n" for tags in TAGS)
    with pytest.warns(UserWarning, match="line 2: a line without __label__"):
        found = read_labels(save(text))
    assert (found.names, found.distribution) == (NAMES, P)


def test_a_tag_may_hold_a_space_if_something_else_separates_them(save):
    found = read_labels(save("id,tags\n1,film noir|drama\n2,film noir\n3,e\u0301\n4,é"), "tags")
    assert found.names == ("drama", "film noir", "é")


@pytest.mark.parametrize(
    ("content", "options", "words", "rows", "labels"),
    [
        ("0,1\n1,1\n1,0", {}, "line 1: '0,1' is taken as data.*--header", 3, 2),
        ("1,2\n1,1\n1,0\n", {}, None, 2, 2),
        ("0,1\n1,1\n1,0", {"header": True}, None, 2, 2),
        ("0,1\n1,1\n1,0", {"header": False}, None, 3, 2),
        ("2 1 0\n1 0 1\n0 1 1", {"labels": "last:2"}, "is taken as data", 3, 2),
        ("p,ant bee\nq,bee\nr,cow", {"labels": "last:1"}, "is taken as data", 3, 3),
        ("p,,\nq,1,\nr,,1", {"labels": "last:2", "blank_is_zero": True}, None, 3, 2),
        ("id,tags\n1,ant bee\nThe end", {"labels": "tags"}, "line 3: a line with one cell", 2, 2),
        ("text,a,b\nuse __label__x,1,0\nno,0,1", {"labels": "a,b"}, None, 2, 2),
        ("yes,no\n1,1\n1,0", {}, "taken as a header.*--no-header", 2, 2),
        ("a,count,b\n1,0,1\n1,1,0", {}, "'count' holds only 0s and 1s.*as a label", 2, 3),
        ("a,count,b\n1,0,1\n1,1,0", {"labels": "a,b"}, "as the rows' weights", 1, 2),
        ("a,count,b\n1,0,1\n1,1,0", {"labels": "a,b,count"}, None, 2, 3),
        ("a,b,probability\n1,0,1\n1,1,1", {"labels": "last:3"}, None, 2, 3),
        ("a,b\n1,0\n,\n0,1", {}, "line 3: an empty row is left out", 2, 2),
        ("a,b\n1,0\n,\n0,1", {"blank_is_zero": True}, None, 3, 2),
        ("0,1 1:1\n \n1 1:1", {}, "line 2: a line of spaces is read as a row", 3, 2),
        ("0,1 1:1\n\n1 1:1", {}, "line 2: an empty line is left out", 2, 2),
        (LONG, {"labels": "label"}, "give --by id", 8, 3),
        ("id,tags\n1,Ant bee\n2,ant", {"labels": "tags"}, "differ only in case", 2, 3),
    ],
)
def test_a_doubt_gets_a_warning_and_an_option_settles_it(
    save, content, options, words, rows, labels
):
    with pytest.warns(UserWarning, match=words) if words else warnings.catch_warnings():
        found = read_labels(save(content), **options)
    assert (found.rows, len(found.names)) == (rows, labels)


def test_the_command_says_how_the_file_was_read(save, cli):
    file = save("Survey\n,x,a,b\n0,0.5,1,0\n,,,\n1,0.7,0,1\n")
    arguments = "evaluate", file, "--labels=a,b", "--rule=top:1", "--loss=hamming"
    with warnings.catch_warnings(action="always"):
        reading, shown = cli(*arguments, "--json").json["reading"], cli(*arguments)
    assert (reading["header"], reading["columns"]) == (2, ["a", "b"])
    assert reading["columns_left_out"] == ["an unnamed index", "x"]
    assert [(r["reason"], r["first"]) for r in reading["rows_left_out"]] == [
        ("a title", 1),
        ("empty", 4),
    ]
    assert "header on line 2" in shown.out
    assert "line 4: an empty row" in shown.err


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("a,b\n1,-1\n0,1", {}, "line 3: .*both 0 and -1 occur"),
        ("1,1,x\n0,1,1\n1,0,1", {}, "line 1: the label 'column 3' is 'x'"),
        ("id,a,b\nr,maybe,maybe\ns,0,1\nt,1,1", {"labels": "last:2"}, "line 2: .*'maybe'"),
        ("# a,b,c\nx,0,1\n0,1,1\n1,0,1", {}, "line 2: the label 'a' is 'x'"),
        ("3.1,7.25,12\n1,0,0\n1,1,0", {}, "line 1: .*names the columns, give --header"),
        ("0.5,2\n1,0\n1,1", {"labels": "first:2"}, "line 1: .*give --header"),
        ("id,a\n1,0\n2,1", {"labels": "a"}, "at least 2"),
        (
            'id,tags,x\n1,a,1\n2,"a,1\n3,b,1',
            {"labels": "tags"},
            "line 3: a quotation is not closed",
        ),
        ("id,tags\n1,[1 1 0]\n2,[1 0]", {"labels": "tags"}, "line 3: .*2 bits, not 3"),
        ("id,l,on\n1,a,1\n1,b,0", {"labels": "l", "by": "id"}, "line 3: 'on' differs within an id"),
        ('{"labels": ["a", "b"]}\n{"text": "t"}', {}, "line 2: 'labels' is missing"),
        ('{"labels": ["a", "b"]}\n{"labels": [', {}, "line 2: not valid JSON"),
        ('{"labels": {"a": 1, "b": 0}}', {}, "line 1: expected a list"),
        (written(np.save, np.array([[1, None]])), {}, "pickled objects"),
        (written(np.save, Y[:, 0]), {}, "got 1 dimensions"),
        (written(np.save, Y / 2), {"labels": "first:2"}, "row 1: .*'0.5'"),
        (pickle.dumps(Y), {}, "a Python pickle.*numpy.save"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", {}, "old or encrypted Excel.*save it as"),
        (zipped(a="1,0", b="1,0"), {}, "a zip of 2 files"),
        (gzip.compress(lzma.compress(b"1,0"), mtime=0), {}, "compressed twice"),
        (
            "%%MatrixMarket matrix coordinate pattern general\n99999999 99999 0",
            {},
            "past the limit",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(save, content, options, cause):
    with warnings.catch_warnings(action="ignore"), pytest.raises(InputError, match=cause):
        read_labels(save(content), **options)


@pytest.mark.parametrize(
    "source",
    [
        np.ma.masked_array(Y, np.eye(5, 3)[::-1]),
        FRAME.astype("Int64").mask(FRAME == 0),
        np.where(Y, 1, np.nan),
    ],
)
def test_a_gap_in_memory_is_not_read_as_zero(source):
    with pytest.raises(InputError, match="not 0 or 1"):
        read_labels(source)


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda text: zipped(a=text), lambda text: zipped(a=text, b="")]
)
def test_unpacking_is_limited_for_readers_of_lines_too(save, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_BYTES", 50_000)
    with pytest.raises(LimitError, match="unpacks to more than"):
        read_labels(save(pack(b"1,0\n" * 20_000)))


def test_without_the_extra_the_message_says_how_to_install_it(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match=r"\.\[files\]"):
        read_labels(save(NAMED["xlsx"][0]))


@settings(max_examples=150)
@given(
    rows=st.integers(2, 4).flatmap(
        lambda n: st.lists(st.lists(st.sampled_from("01"), min_size=n, max_size=n), min_size=1)
    ),
    delimiter=st.sampled_from(",;\t "),
    has_header=st.booleans(),
    has_ids=st.booleans(),
)
def test_no_row_is_ever_lost(save, rows, delimiter, has_header, has_ids):
    n = len(rows[0])
    table = [list("wxyz"[:n]), *rows] if has_header else rows
    if has_ids:
        table = [[f"file{i}.png", *row] for i, row in enumerate(table)]
    with warnings.catch_warnings(action="ignore"):
        found = read_labels(save("\n".join(map(delimiter.join, table))), f"last:{n}")
    assert found.rows == len(rows)
    assert found.distribution == read_labels([list(map(int, row)) for row in rows]).distribution


JUNK = [b"", *(bytes([c]) for c in b"\n,;|'\"{}[]#%:- \t\\019x\0\xff"), b"9" * 30, b"\\ud800"]


@settings(max_examples=600)
@given(
    form=st.sampled_from(list(EVERY)),
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(JUNK)), max_size=4
    ),
)
def test_any_damage_gives_a_result_or_a_refusal_that_names_the_file(save, form, edits):
    content, options = EVERY[form]
    content = content if isinstance(content, bytes) else content.encode()
    for share, length, junk in edits:
        place = int(share * len(content))
        content = content[:place] + junk + content[place + length :]
    file, refusal = save(content), None
    with warnings.catch_warnings(action="ignore"):
        try:
            assert sum(read_labels(file, **options).distribution.masses.values()) == 1
            list(read_matrix(file, with_features=True, **{"labels": None} | options).rows)
        except InputError as error:
            refusal = str(error)
    assert refusal is None or str(file) in refusal
