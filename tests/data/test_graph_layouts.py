"""The same graph however it is kept: a triangle with a tail."""

import io
import warnings

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io as scipy_io

from proofcheck import InputError
from proofcheck.data.graphs import read_graphs

NUMBERED = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3)])
NAMED = nx.relabel_nodes(NUMBERED, dict(enumerate(["Zoë", "al b", "cy", "di"])))
EDGES = nx.to_pandas_edgelist(NAMED)
WEIGHTED = nx.Graph((u, v, {"weight": 2.5, "kind": "a, b"}) for u, v in NUMBERED.edges)
COMPLEX = "%%MatrixMarket matrix coordinate complex hermitian"


def written(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("graphs") / "graph"

    def from_content(content, **options):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_graphs(file, **options)[0]

    return from_content


FORMS = {
    "index": (EDGES.to_csv(), NAMED),
    "index with tabs": (EDGES.to_csv(sep="\t"), NAMED),
    "pandas's names": (EDGES.set_axis([0, 1], axis=1).to_csv(index=False), NAMED),
    "numbers with an index": (nx.to_pandas_edgelist(NUMBERED).to_csv(), NUMBERED),
    "workbook": (written(EDGES.to_excel, engine="openpyxl"), NAMED),
    "Parquet": (written(EDGES.to_parquet), NAMED),
    "attributes": ("\n".join(nx.generate_edgelist(WEIGHTED)), NUMBERED),
    "a count of vertices": ("4\n0 1\n0 2\n1 2\n2 3", NUMBERED),
    "matrix": (written(np.savetxt, nx.to_numpy_array(NUMBERED)), NUMBERED),
    "weighted matrix": (written(np.savetxt, nx.to_numpy_array(WEIGHTED)), NUMBERED),
    "counted matrix": (b"4\n" + written(np.savetxt, nx.to_numpy_array(NUMBERED)), NUMBERED),
    "named rows": (nx.to_pandas_adjacency(NAMED).to_csv(header=False), NAMED),
    "arrows": ("0 -- 1\n0 -- 2\n1 -> 2\n2 -> 3", NUMBERED),
    "npy": (written(np.save, nx.to_numpy_array(NUMBERED)), NUMBERED),
    "numbered matrix": (nx.to_pandas_adjacency(NUMBERED).to_csv(), NUMBERED),
    "numbered columns": (nx.to_pandas_adjacency(NUMBERED).to_csv(index=False), NUMBERED),
    "named matrix": (nx.to_pandas_adjacency(NAMED).to_csv(sep=";"), NAMED),
    "named corner": (nx.to_pandas_adjacency(NAMED)[::-1].to_csv(index_label="who"), NAMED),
    "dense Matrix Market": (written(scipy_io.mmwrite, nx.to_numpy_array(NUMBERED)), NUMBERED),
    "dense complex": (written(scipy_io.mmwrite, 1j * nx.to_numpy_array(NUMBERED)), NUMBERED),
    "GraphML": ("\n".join(nx.generate_graphml(NAMED)).encode("utf-16"), NAMED),
    "GML": ("\n".join(nx.generate_gml(NAMED)), NAMED),
    "Pajek": ("\n".join(nx.generate_pajek(NAMED)), NAMED),
    "Pajek's lists": (
        "*Vertices 4\n*Edgeslist\n1 2 3\n3 2 4",
        nx.relabel_nodes(NUMBERED, lambda v: v + 1),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_graph_in_every_form(read, form):
    content, expected = FORMS[form]
    assert nx.to_dict_of_dicts(read(content)) == nx.to_dict_of_dicts(expected)


@pytest.mark.parametrize(
    ("content", "options", "words", "vertices", "edges"),
    [
        ("5 2\n1 2\n1 3", {}, "numbers of vertices and edges.*--no-header", 5, 2),
        ("5 2\n1 2\n1 3", {"header": False}, None, 4, 3),
        ("lender,debtor\na,b\nb,c", {}, "taken as data.*--header", 5, 3),
        ("lender,debtor\na,b\nb,c", {"header": True}, None, 3, 2),
        ("id,from,to\n1,7,8\n2,8,9", {}, "between from and to", 3, 2),
        ("weight,target,source\n1,7,8\n2,8,9", {}, "without regard to weight", 3, 2),
        ("0,a,b\n1,b,c\n2,a,c", {}, "between column 2 and column 3", 3, 3),
        ("0 7 8\n1 8 9", {"columns": "last:2"}, None, 3, 2),
        ("0 1 1\n1 0 1\n1 1 0", {"shape": "matrix"}, None, 3, 3),
        ("0 1 1\n0 0 1\n0 0 0", {}, "not symmetric", 3, 3),
        ("0 1 -1\n1 0 0\n-1 0 0", {}, "negative entry is read as an edge", 3, 2),
        (",a,b,c,d\na,0,2,0,0\nb,2,0,0,0\nc,0,0,0,1\nx,0,0,1,0", {}, "go by their order", 4, 2),
        ("-1 1 -1\n1 -1 -1\n-1 -1 -1", {}, None, 3, 1),
        ("0 0/5 1/5\n0e9 0 0%\n1/5 -0.0 0", {"shape": "matrix"}, None, 3, 1),
        ("*Vertices 3\n*Matrix\n0 0e0 2\n-0 0 0\n2 0.0 0", {}, None, 3, 1),
        ("*Vertices 3\n*Edges\n1 2\n*Arcs\n2 3\n3 2", {}, None, 3, 2),
        ("*Vertices 3\n1 o'neil\n*Arcs\n2 3", {}, "directed", 3, 1),
        (",0,1\n0,1,2\n1,2,3", {}, None, 3, 2),
        ("al,bo\nAl,bo", {}, "differ only in case", 3, 2),
        ("é,b\ne\u0301,c", {}, None, 3, 2),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0\n2 3 1", {}, None, 3, 1),
        (f"{COMPLEX}\n3 3 3\n2 1 0 1\n3 1 0.0 -1\n3 2 0 0", {}, None, 3, 2),
        ("\n".join(nx.generate_gml(nx.DiGraph([(0, 1)]))), {}, "directed", 2, 1),
    ],
)
def test_a_doubt_gets_a_warning_and_an_option_settles_it(
    read, content, options, words, vertices, edges
):
    with pytest.warns(UserWarning, match=words) if words else warnings.catch_warnings():
        graph = read(content, **options)
    assert (len(graph), graph.number_of_edges()) == (vertices, edges)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("0 1 1 0\n1 0 1 0\n1 1 0 1", "3 rows and 4 columns"),
        ("0 x 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0", "line 1: an entry of a matrix is a number"),
        (",a,b,c\na,0,2,3\nb,2,0,0\nc,3,0,0\ntotal,5,2,3", "4 rows and 3 columns"),
        ("who,a,b,c,sum\na,0,2,3,5\nb,2,0,0,2\nc,3,0,0,3", "3 rows and 4 columns"),
        ("1 2 3\n2 3\n3 4", "line 2: an edge is two vertices"),
        ("from,to\na,b\nc,", "line 3: an edge is two vertices"),
        ("*Vertices 2\n*Edges\n1 3", "line 3: expected vertices from 1 to 2"),
        ("*Vertices 2\n*Matrix\n0 x\n1 0", "line 3: the matrix must have 2 rows of 2 numbers"),
        ('*Vertices 2\n1 "a', "line 2: a quotation is not closed"),
        ("<graphml><graph>", "not valid GraphML"),
        ("graph [ node [", "not valid GML"),
        ("graph G {\na -- b\n}", "DOT.*write_graphml"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


JUNK = [b"", *(bytes([c]) for c in b"\n,;'\"{[<*#%-/ \t\\019x\xff"), b"9" * 30]


@settings(max_examples=400)
@given(
    form=st.sampled_from(list(FORMS)),
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(JUNK)), max_size=4
    ),
)
def test_any_damage_gives_a_simple_graph_or_a_refusal(read, form, edits):
    content = FORMS[form][0]
    content = content if isinstance(content, bytes) else content.encode()
    for share, length, junk in edits:
        place = int(share * len(content))
        content = content[:place] + junk + content[place + length :]
    with warnings.catch_warnings(action="ignore"):
        try:
            graph = read(content)
        except InputError:
            return
    assert (graph.is_directed(), nx.number_of_selfloops(graph)) == (False, 0)


def test_a_banner_above_plain_edges_is_a_comment(tmp_path):
    banner = "%%MatrixMarket matrix coordinate pattern symmetric"
    (tmp_path / "g.edgelist").write_text(f"{banner}\n%3 3 3\n2 1\n3 1\n3 2\n")
    (graph,) = read_graphs(tmp_path / "g.edgelist")
    assert (len(graph), graph.number_of_edges()) == (3, 3)
