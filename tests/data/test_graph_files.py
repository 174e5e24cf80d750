import bz2
import gzip
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck import InputError
from proofcheck.data.graphs import read_graphs

PATH = "c two edges\np edge 4 2\nn 1 7\ne 1 2\ne 2 3\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def from_content(content, name="graph"):
        file = tmp_path_factory.getbasetemp() / name
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(list(g), sorted(map(sorted, g.edges))) for g in read_graphs(file)]

    return from_content


@pytest.mark.parametrize(
    "content",
    [
        PATH,
        PATH.upper().replace("\n", " \r\n\r\n"),
        PATH.replace("edge 4 2", "col 4 4") + "e 2 1\ne 3 2",
        *(PATH.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be")),
        gzip.compress(PATH.encode(), mtime=0),
        bz2.compress(PATH.encode("utf-16")),
    ],
)
def test_dimacs_keeps_isolated_vertices_however_it_is_saved(read, content):
    assert read(content) == [([1, 2, 3, 4], [[1, 2], [2, 3]])]


@pytest.mark.parametrize(
    ("content", "vertices"),
    [
        ("0 1\n# note\n1\t2 % note", [0, 1, 2]),
        ("source,target\n10,9\n9,11", [9, 10, 11]),
        ('New York,"Rome, Italy"\nNew York,Oslo', ["New York", "Oslo", "Rome, Italy"]),
        ('"a, b" "c"\n"c";d', ["a, b", "c", "d"]),
        ("p q\ne q", ["e", "p", "q"]),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 1", [1, 2, 3, 4]),
    ],
)
def test_an_edge_list_keeps_its_ids(read, content, vertices):
    ((found, edges),) = read(content)
    assert (found, len(edges)) == (vertices, 2)


def test_graph6_holds_many_graphs(read):
    assert [len(edges) for _, edges in read(">>graph6<<B?\nBw\n")] == [0, 3]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("p edge 3 5\ne 1 2", "line 1: the header says 5 edges"),
        ("p edge 2 1\ne 1 3", "vertex 3 is used"),
        ("1 2\n2 2", "line 2: the self-loop"),
        ("é b".encode("cp1252"), "read as Windows-1252.*--encoding"),
        ("1 2 0.5", "without regard to column 3"),
        ("My graph, 2020 edition\nsource,target\na,b", "taken as a title"),
        ("left right\n1 2", "taken as a header"),
    ],
)
def test_what_is_left_out_gets_a_warning(read, content, words):
    with pytest.warns(UserWarning, match=words):
        read(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("# nothing", "holds no edge"),
        ("p edge 3 1\ne 0 1", "line 2: an edge is 'e', then two ids from 1"),
        ("p edge 999999999999 0", "limited to"),
        ("1 2\n3", "line 2: an edge is two vertices"),
        ("Bw\nBww", "line 2: 'Bww' is not a graph"),
        (b"\x89PNG\0\0\0", "not a text file"),
        (gzip.compress(PATH.encode(), mtime=0)[:-9], "damaged"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


PIECES = [
    "p edge ",
    "e ",
    "c",
    "1",
    "2",
    "0",
    " ",
    "\n",
    ",",
    '"',
    "~",
    "Bw",
    "%%MatrixMarket",
    "é",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.binary(max_size=12))
def test_any_file_is_read_or_refused(read, content):
    with warnings.catch_warnings(action="ignore"):
        try:
            found = read(content)
        except InputError as error:
            found = str(error)
    assert found
