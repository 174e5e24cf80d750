"""Names survive the encoding that a file was saved in, or a warning says that they may not."""

import gzip

import pytest

from proofcheck import InputError, decode, evaluate
from proofcheck.data import text
from proofcheck.data.graphs import read_graphs
from proofcheck.data.sources import read_labels

FORMATS = {
    "csv": "{0},{1}\n1,0\n1,1\n0,1\n",
    "arff": "@relation 'r: -C 2'\n@attribute {0} {{0,1}}\n@attribute {1} {{0,1}}\n@data\n1,0\n",
    "jsonl": '{{"labels": ["{0}"]}}\n{{"labels": ["{0}", "{1}"]}}\n',
    "fasttext": "__label__{0} words\n__label__{1} words\n",
}


@pytest.fixture
def save(tmp_path):
    def saved(content, encoding, name="data"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return saved


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_needs_no_option_and_gets_no_warning(save, form, encoding):
    assert read_labels(save(FORMATS[form].format("кот", "пёс"), encoding)).names == ("кот", "пёс")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1251", ("кот", "пёс")), ("shift_jis", ("犬", "猫")), ("cp1252", ("café", "thé"))],
)
def test_any_other_encoding_gets_a_warning_until_it_is_named(save, form, encoding, names):
    file = save(FORMATS[form].format(*names), encoding)
    with pytest.warns(UserWarning, match="read as Windows-1252.*--encoding"):
        guessed = read_labels(file)
    assert "encoding cp1252" in guessed.reading.notes
    assert (guessed.names == names) == (encoding == "cp1252")
    assert read_labels(file, encoding=encoding).names == names


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(text, "_BLOCK", 64)
    content = "id,tags\n" + "1,tea\n" * 50 + "2,café tea\n"
    (file := tmp_path / "y.gz").write_bytes(gzip.compress(content.encode(encoding)))
    assert read_labels(file, "tags").names == ("café", "tea")


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8", "not a text file in utf-8"), ("klingon", "unknown enc"), ("hex", "unknown enc")],
)
def test_a_wrong_encoding_is_refused(save, encoding, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(save("кот,пёс\n1,0\n", "cp1251"), encoding=encoding)


def test_every_reader_of_tables_and_graphs_takes_the_option(save, cli):
    table = save("икс,кот,пёс\n" + "0.5,1,0\n0.2,0,1\n" * 3, "cp1251")
    graph = save("from,to\n" + "кот,пёс", "cp1251", "graph")
    for command in ["evaluate"], ["compare", "--learner=br", "--jobs=1"]:
        found = cli(*command, table, "--labels=кот,пёс", "--encoding=cp1251", "--json").json
        assert found["labels"] == ["кот", "пёс"]
    assert "кот" in cli("reduce", "max2sl", graph, "--encoding=cp1251").out
    assert list(read_graphs(graph, encoding="cp1251")[0]) == ["кот", "пёс"]
    chances = save("пёс,кот\n" + "0.1,0.9\n0.8,0.1\n" * 3, "cp1251", "chances")
    assert decode(chances, "f1", truth=table, encoding="cp1251").scores["decoded"].loss == 0
    assert "кот" in cli("decode", chances, "--loss=f1", "--encoding=cp1251").out
