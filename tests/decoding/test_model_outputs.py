"""The same scores give the same predictions, in whichever form a model wrote them."""

import gzip
import io
import json
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io as scipy_io
from scipy import sparse, special

from proofcheck import InputError, decode

NAMES = ["oak", "elm", "fir"]
P = np.array([[0.42, 0.44, 0.05], [0.1, 0.0, 0.8], [0.7, 0.15, 0.65], [0.05, 0.1, 0.0]])
BEST = [[1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 0, 0]]
Y = np.array([[1, 0, 0], [0, 0, 1], [1, 1, 1], [0, 1, 0]])
FRAME = pd.DataFrame(P, columns=NAMES)
STORED = [[(i, p) for i, p in enumerate(row) if p] for row in P.tolist()]
PAIRS = [[(NAMES[i], p) for i, p in row] for row in STORED]
OBJECTS = [[{"label": name, "score": p} for name, p in row] for row in PAIRS]
ZERO_SHOT = [
    {"sequence": "a, b", "labels": [name for name, _ in row], "scores": [p for _, p in row]}
    for row in PAIRS
]
PROBA = [np.column_stack([1 - column, column]) for column in P.T]


def written(write, *arguments, **options):
    write(buffer := io.BytesIO(), *arguments, **options)
    return buffer.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def pair_lines(rows, between=" ", pair="{}:{}"):
    return "".join(between.join(pair.format(*entry) for entry in row) + "\n" for row in rows)


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    file = tmp_path_factory.mktemp("outputs") / "scores"

    def saved(content):
        if not isinstance(content, str | bytes):
            return content
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return saved


NAMED = {
    "objects in lines": json_lines(OBJECTS),
    "objects in a list": json.dumps(OBJECTS, indent=1),
    "objects under a key": json_lines({"id": i, "found": row} for i, row in enumerate(OBJECTS)),
    "capitals": json_lines(OBJECTS).replace("label", "Label").replace("score", "Probability"),
    "zero-shot": json_lines(ZERO_SHOT),
    "zero-shot in a list": json.dumps(ZERO_SHOT),
    "pairs": json_lines(PAIRS),
    "dicts under a key": json_lines({"text": "t", "scores": dict(row)} for row in PAIRS),
    "records": FRAME.to_json(orient="records"),
    "top-k by name": pair_lines(PAIRS),
    "top-k after ids": "".join(f"d{i}\t{pair_lines([row])}" for i, row in enumerate(PAIRS)),
    "fastText": pair_lines(PAIRS, pair="__label__{} {}"),
    "long": "doc,label,score\n"
    + "".join(f"{i},{name},{p}\n" for i, row in enumerate(PAIRS) for name, p in row),
    "objects in a column": pd.DataFrame({"id": list("wxyz"), "found": OBJECTS}).to_csv(),
    "npz with names": written(np.savez, probs=P, labels=Y, classes=NAMES),
    "Parquet": written(FRAME.to_parquet),
    "xlsx": written(FRAME.to_excel, engine="openpyxl"),
}
UNNAMED = {
    "a matrix in JSON": json.dumps(P.tolist()),
    "rows in lines": json_lines(P.tolist()),
    "beside true bits": json_lines(
        {"labels": y, "probs": p} for y, p in zip(Y.tolist(), P.tolist())
    ),
    "LABEL_0": json_lines(
        [{"label": f"LABEL_{i}", "score": p} for i, p in r[::-1]] for r in STORED
    ),
    "lists in a column": written(pd.DataFrame({"probs": list(P)}).to_parquet),
    "ids and scores": json_lines(STORED),
    "top-k": pair_lines(STORED),
    "top-k under sizes": "4 3\n" + pair_lines(row[::-1] for row in STORED),
    "top-k with commas": pair_lines(STORED, ","),
    "top-k from a spreadsheet": pair_lines(STORED, ";").replace(".", ",").replace("\n", ";\r\n"),
    "top-k in UTF-16": gzip.compress(pair_lines(STORED).encode("utf-16"), mtime=0),
    "predict_proba": written(np.save, PROBA),
    "predict_proba in JSON": json.dumps(np.array(PROBA).tolist()),
    "npz": written(np.savez, labels=Y.astype(float), probs=P),
    "npz of many": written(np.savez, X=P / 2, y_pred=Y, logits=P * 9 - 4, y_prob=P, loss=0.3),
    "npz with Y": written(np.savez, X=P / 2, Y=P),
    "npz with pickles": written(np.savez, scores=P, meta=np.array([{}])),
    "half precision": written(np.save, P.astype(np.float16)),
    "sparse npz": written(sparse.save_npz, sparse.csc_array(P)),
    "Matrix Market": written(scipy_io.mmwrite, sparse.coo_array(P)),
}
FILES = NAMED | UNNAMED


@pytest.mark.parametrize("form", FILES)
def test_the_same_predictions_from_every_file(save, form):
    found = decode(save(FILES[form]), "f1", truth=pd.DataFrame(Y, columns=NAMES))
    assert found.predictions.tolist() == BEST
    assert (list(found.labels) == NAMES) == (form in NAMED)
    assert found.scores["decoded"].loss == pytest.approx((1 / 3 + 0 + 1 / 5 + 1) / 4)


@pytest.mark.parametrize(
    "source",
    [
        OBJECTS,
        ZERO_SHOT,
        PAIRS,
        STORED,
        PROBA,
        list(P),
        FRAME.to_dict("records"),
        pd.Series(OBJECTS),
    ],
)
def test_the_same_predictions_from_python(source):
    assert decode(source, "f1").predictions.tolist() == BEST


@pytest.mark.parametrize(
    "row",
    [
        *(P[0], P[0].tolist(), FRAME.iloc[0], dict(PAIRS[0]), PAIRS[0], OBJECTS[0], ZERO_SHOT[0]),
        *(json.dumps(row, indent=1) for row in (P[0].tolist(), OBJECTS[0], ZERO_SHOT[0])),
        *(json.dumps(OBJECTS[0]), written(np.save, P[0]), "0.42,0.44,0.05"),
    ],
)
def test_one_row_is_decoded_as_a_matrix_of_one(save, row):
    found = decode(save(row), "f1", truth=Y[0])
    assert (found.predictions.tolist(), found.scores["decoded"].loss) == (BEST[:1], 1 / 3)


def test_logits_go_through_a_sigmoid_and_an_absent_one_means_zero(save):
    logits = special.logit(P)
    as_lines = pair_lines([(i, special.logit(p)) for i, p in row] for row in STORED)
    as_table = pd.DataFrame(logits, columns=NAMES).to_csv(index_label="id")
    typeset = as_table.replace("-inf", "-99.5").replace("-", "\N{MINUS SIGN}")
    for source in (
        logits,
        typeset,
        as_lines,
        as_table,
        written(np.savez, probs=P / 2, logits=logits),
    ):
        found = decode(save(source), "f1", logits=True)
        assert found.risk == pytest.approx(decode(P, "f1").risk)
    assert decode(save("0:0 2:-9\n1:3\n"), "hamming", logits=True).risk[0] > 0.5 / 3


def test_an_array_can_be_named(save, cli):
    file = save(written(np.savez, val_probs=P[::-1], test_probs=P))
    assert "could each be the scores; name one with --array" in cli("decode", file, "--loss=f1").err
    found = cli("decode", file, "--loss=f1", "--array=test_probs", "--min-labels=1", "--json").json
    assert found["predictions"] == ["110", "001", "101", "010"]


def test_a_probability_a_hair_outside_its_range_gets_a_note():
    found = decode([1.00001, -1e-9, 0.2], "f1")
    assert found.risk.tolist() == decode([1, 0, 0.2], "f1").risk.tolist()
    assert "2 of the probabilities outside 0 to 1" in found.notes[1]


def test_a_header_counts_the_rows_without_scores(save):
    found = decode(save("3 5\n1:0.9\n\n3:0.8\n\n"), "f1").to_json()
    assert found["predictions"] == ["01000", "00000", "00010"]


def test_wide_sparse_predictions_are_saved_as_lists_and_read_back(save, cli, tmp_path):
    file, out = save("3:0.9 13000:0.6\n7:0.1\n70:0.8\n"), tmp_path / "h.csv"
    found = cli("decode", file, "--loss=f1", "--out", out, "--json").json
    assert found["predicted"] == [["3", "13000"], [], ["70"]]
    assert [bits.count("1") for bits in found["predictions"]] == [2, 0, 1]
    assert decode(file, "f1", truth=out).scores["decoded"].loss == 0


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (FRAME.assign(was_oak=Y[:, 0]), {}, "hold only 0 and 1.*: was_oak\\."),
        ("oak:0.9\nOak:0.8\n", {}, "'oak' and 'Oak' differ only in case"),
        (Y, {}, "it holds only 0 and 1"),
        ((FRAME - 0.5).assign(pmid=[7, 9, 8, 3]), {"logits": True}, "whole numbers.*: pmid"),
        (special.softmax(P, axis=1).round(3), {}, "every row sums to 1"),
        (P, {"logits": True}, "every logit is between 0 and 1"),
        ("0:0.9\n\n1:0.8\n", {}, "line 2: an empty line is left out"),
        ("My scores\n0:0.9\n1:0.8\n", {}, "line 1: 'My scores' is taken as a title"),
        (written(np.savez, P, Y), {}, "'arr_0' is taken as the scores"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_scores_that_may_be_something_else_get_a_warning(save, source, options, words):
    with pytest.warns(UserWarning, match=words):
        decode(save(source), "f1", **options)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (FRAME.assign(Remarks="checked").to_csv(), "line 2: 'Remarks' holds text.*--ignore"),
        ("a,b\n0.1,0.2\n0.3,NaN\n", "line 3: 'b' is 'NaN', so there is no probability"),
        ("a,b\n0.1,0.2\n0.3,#DIV/0!\n", "line 3: 'b' is '#DIV/0!', which is not a number"),
        ("a,b\n0.1,0.2\n0.3,\n", "line 3: 'b' is empty.*--blank-is-zero"),
        ("a,b\n0.1,0.2\n0.3,-1.2\n", "line 3: 'b' is '-1.2'.*give --logits"),
        ("a,b\n10.5,20\n30,70\n", "line 2: .*Percentages need a % sign"),
        ("pmid,a,b\n104,0.1,0.2\n101,0.3,0.4\n", "line 2: 'pmid' is '104'.*--key"),
        ("0:0.4\n# note\n1:2.5\n", "line 3: '1' is '2.5'"),
        ("0:0.4 0:0.2\n1:0.5\n", "line 1: the label '0' has two scores"),
        ("0:0.4 1:0.2\n1:0.5 2:x\n0:0.1\n", "line 2: expected only LABEL:SCORE pairs; got '2:x'"),
        ("0,2 1:0.4\n1 2:0.5\n", "line 1: .*true labels and features"),
        ("3 2\n0:0.4\n", "the header says 3 rows"),
        ("1 2\n2:0.4\n", "label 2 is past the header's 2"),
        ('{"labels": ["a", "b"], "scores": [0.4]}', "line 1: there are 2 labels, but 1 scores"),
        (json_lines(OBJECTS).replace("0.8", "null"), "line 2: the score of 'fir' is 'None'"),
        (json_lines([*OBJECTS, {"error": "x"}]), "line 5: expected labels with scores"),
        ("[0.1, 0.2]\n[0.3]\n", "line 2: the rows differ in length"),
        (written(np.savez, X=P, Y=Y), "none of them looks like the scores"),
        (written(np.save, np.full((2, 4, 4), 0.3)), r"masks.reshape\(len\(masks\), -1\)"),
        ([PROBA[0], np.ones((4, 1))], "constant in training"),
        ('[{"score": 0.4}]\n[{"score": 0.3}]', "line 1: expected scores, with any labels"),
        (FRAME.to_json(), "one object is read as one row.*records"),
        ([], "no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_output_is_refused_with_its_real_cause(save, source, cause):
    with pytest.raises(InputError, match=cause):
        decode(save(source), "f1")


JUNK = [b"", *(bytes([c]) for c in b'\n,;"{}[]#%:- \t019x\0\xff'), b"9" * 30, b"null", b"[]", b"{}"]


@settings(max_examples=600)
@given(
    form=st.sampled_from(list(FILES)),
    edits=st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(JUNK)), max_size=3
    ),
)
def test_any_damage_gives_predictions_or_a_refusal_that_names_the_file(save, form, edits):
    content = FILES[form] if isinstance(FILES[form], bytes) else FILES[form].encode()
    for share, length, junk in edits:
        place = int(share * len(content))
        content = content[:place] + junk + content[place + length :]
    file, refusal = save(content), None
    with warnings.catch_warnings(action="ignore"):
        try:
            assert 0 <= decode(file, "f1").risk.max() <= 1
        except InputError as error:
            refusal = str(error)
    assert refusal is None or str(file) in refusal
