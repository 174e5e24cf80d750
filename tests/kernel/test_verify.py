import ast
import json
import shutil
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest
import textbook
from hypothesis import given, settings
from hypothesis import strategies as st
from solved import certificate_text

from proofcheck import kernel, worst_case
from proofcheck.kernel.__main__ import main
from proofcheck.kernel.one_n import certificate
from proofcheck.kernel.one_n.cells import Cells
from proofcheck.kernel.one_n.forms import Form, Vote
from proofcheck.kernel.one_n.problem import Problem
from proofcheck.model.distribution import Distribution
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.outputs import singletons
from proofcheck.model.question import pose

KERNEL = Path(kernel.__file__).parent
SAMPLES = sorted((Path(__file__).parents[1] / "formats").glob("certificate-*/*.json"))


def theorem_4_1():
    return json.loads(certificate_text("clr", "hamming", 4, "marginal <= 1/2"))


def verify(document):
    return kernel.verify(json.dumps(document))


def test_the_kernel_says_what_it_has_verified():
    assert str(verify(theorem_4_1())) == (
        "for n = 4, given marginal <= 1/2, "
        "the worst-case regret of clr under hamming loss is exactly 1/5"
    )


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_stored_certificates_of_every_format_still_verify(sample):
    stated = json.loads(sample.read_text())["claim"]
    assert kernel.verify(sample.read_bytes()).claim.lower == F(stated["lower"])


@pytest.mark.parametrize(
    "change",
    [
        {"upper": "199999999999/1000000000000"},
        {"lower": "200000000001/1000000000000", "upper": "1"},
        {"n": 6},
        {"n": 3},
        {"rule": "br"},
        {"rule": "mode"},
        {"rule": "cc"},
        {"rule": "rpc"},
        {"loss": "subset"},
        {"loss": "2*(fp + fn)/n"},
        {"loss": "(fp + fn)/n/2"},
        {"given": ["marginal <= 1/2", "size <= 1"]},
        {"given": ["marginal <= 1/100"]},
    ],
    ids=str,
)
def test_a_claim_changed_to_something_false_is_rejected(change):
    document = theorem_4_1()
    document["claim"] |= change
    with pytest.raises(kernel.Rejected, match=r"\w+ \w+"):
        verify(document)


def test_dropping_a_needed_assumption_is_rejected():
    document = json.loads(certificate_text("mode", "hamming", 4, "marginal <= 1/4"))
    assert F(document["claim"]["upper"]) < F(1, 3)
    document["claim"]["given"] = []
    with pytest.raises(kernel.Rejected, match="no constraint named 'marginal"):
        verify(document)


def test_a_weaker_claim_is_still_true():
    document = theorem_4_1()
    document["claim"] |= {"lower": "0", "upper": "1"}
    assert str(verify(document)).endswith("between 0 and 1")


@pytest.mark.parametrize(
    "question", [("br", "f1", 3), ("cc", "f1", 2), ("dbr", "f1", 2), ("marginals", "coverage", 3)]
)
def test_removing_any_one_case_is_rejected(question):
    document = json.loads(certificate_text(*question))
    cases = document["cases"]
    for k in range(len(cases)):
        with pytest.raises(kernel.Rejected, match="is missing"):
            verify(document | {"cases": cases[:k] + cases[k + 1 :]})


def test_every_truncation_is_rejected():
    text = certificate_text("br", "f1", 2).rstrip()
    for length in range(len(text)):
        with pytest.raises(kernel.Rejected, match="not valid JSON"):
            kernel.verify(text[:length])


@pytest.mark.parametrize("content", [b"\xff\xfe\xfd", b"[" * 10**5, b"1" * 10**5, b"\0\0\0\0"])
def test_garbage_is_rejected(content):
    with pytest.raises(kernel.Rejected):
        kernel.verify(content)


def places(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(child, dict | list):
            yield from places(child)


ODD_VALUES = [None, True, -1, 0, 3, 10**30, "", "0", "-1", "1/0", "9" * 5000, "011", "none", "sort"]


@settings(max_examples=300)
@given(st.data(), st.sampled_from([*ODD_VALUES, [], [[]], [1, 2], ["1"], {}, {"ray": {}}]))
def test_a_damaged_certificate_is_rejected_or_still_true(data, value):
    document = json.loads(certificate_text("clr", "hamming", 2))
    parent, key = data.draw(
        st.sampled_from(range(len(spots := list(places(document))))).map(spots.__getitem__)
    )
    parent[key] = value
    try:
        claim = verify(document).claim
    except kernel.Rejected:
        return
    truth = worst_case(claim.rule, claim.loss, claim.n, given=claim.given)
    assert claim.lower <= truth.upper
    assert claim.upper is None or claim.upper >= truth.lower


@pytest.mark.parametrize(
    ("rule", "loss"),
    [
        *((rule, "f1") for rule in textbook.SET_RULES),
        *((rule, "coverage") for rule in textbook.RANKING_RULES),
        *(("br", loss) for loss in textbook.SET_LOSSES if loss != "f1"),
        *(("rpc", loss) for loss in textbook.RANKING_LOSSES if loss != "coverage"),
    ],
)
@settings(max_examples=6)
@given(data=st.data())
def test_the_kernels_definitions_equal_the_models(rule, loss, data):
    """On a distribution spread evenly over each cell, every named constraint has the same value."""
    assumptions = ("marginal == 1/3", "cardinality == 2", "size == 2")
    problem = pose(rule, loss, 4, assumptions)
    restated = Problem(certificate.ClaimAtOneN(rule, loss, 4, assumptions, F(0), None))
    case = data.draw(st.sampled_from(list(problem.cases())))
    cells = Cells(case.groups() if problem.can_average else singletons(4))
    weights = data.draw(st.lists(st.integers(1, 99), min_size=cells.size, max_size=cells.size))
    weight_of = dict(zip(cells.counts(), weights))
    cell_of = {y: tuple(sum(y[i] for i in g) for g in cells.groups) for y in textbook.labellings(4)}
    sizes = list(cell_of.values())
    table = {y: F(weight_of[cell], sizes.count(cell)) for y, cell in cell_of.items()}
    P = ExactStatistics(Distribution(table, normalize=True))
    P.contenders = lambda loss: list(loss.outputs.every(4))

    def value(form):
        votes = {s: c for s, c in form.terms.items() if isinstance(s, Vote)}
        means = cells.means(Form({s: c for s, c in form.terms.items() if s not in votes}))
        linear = F(sum(x * w for x, w in zip(means.numerators, weights)), sum(weights))
        return linear / means.denominator + sum(c * P.vote(*pair) for pair, c in votes.items())

    same = certificate.Case(case.decision.output, case.rival, *case.decision[1:])
    found = restated.constraints(cells, same)
    margins = problem.rule.margins(P, case.decision)
    expected = {margin.name: margin.value for margin in margins} | problem.constraints(P)
    assert {name: value(form) for name, form in found.items()}.items() <= expected.items()
    assert set(map(value, found.values())) == set(expected.values())
    risks = [P.risk(problem.loss, output) for output in (case.decision.output, case.rival)]
    assert list(map(value, restated.risks(same))) == risks


@pytest.mark.whole_kernel
def test_the_kernel_imports_only_the_standard_library():
    for file in KERNEL.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                assert {alias.name for alias in node.names} <= sys.stdlib_module_names
            elif isinstance(node, ast.ImportFrom):
                top = node.module.split(".")[0] if node.level == 0 else None
                assert (
                    0 < node.level <= len(file.relative_to(KERNEL).parts)
                    or top in sys.stdlib_module_names
                )


@pytest.mark.whole_kernel
def test_a_copy_of_the_kernel_runs_with_nothing_installed(tmp_path):
    shutil.copytree(KERNEL, tmp_path / "kernel")
    document = theorem_4_1()
    (tmp_path / "good.json").write_text(json.dumps(document))
    (tmp_path / "bad.json").write_text(json.dumps(document | {"cases": []}))
    for name, status, words in [
        ("good", 0, "is exactly 1/5"),
        ("bad", 1, "REJECTED: the case"),
        ("absent", 2, "cannot be read"),
    ]:
        command = [sys.executable, "-S", "-E", "-m", "kernel", f"{name}.json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (status, "")
        assert words in done.stdout


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ({"given": ["marginal <= 1/2%"], "upper": None}, "given marginal <= 50, the"),
        ({"rule": "threshold:50%", "loss": "fbeta:3-2"}, "of threshold:1/2 under fbeta:1 loss"),
        ({"upper": None}, "for n = 2 the worst-case regret of br under f1 loss is at least 2/3"),
    ],
)
def test_the_statement_shows_each_level_as_it_was_parsed(claim, words):
    document = json.loads(certificate_text("br", "f1", 2))
    document["claim"] |= claim
    assert words in str(verify(document | ({"cases": []} if "upper" in claim else {})))


def test_a_file_name_cannot_forge_a_line_of_output(tmp_path, capsys):
    (tmp_path / "a\x1b[2K\nb.json: verified.json").write_text("{}")
    assert main([str(tmp_path)]) == 1
    (line,) = capsys.readouterr().out.splitlines()
    assert line.isprintable()


def test_progress_counts_the_cases():
    heard = []
    kernel.verify(certificate_text("br", "f1", 2), lambda *step: heard.append(step))
    assert heard == [(done, 10) for done in range(1, 11)]
