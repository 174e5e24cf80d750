"""The inequality that `--explain` prints is true, and `--latex` writes a document that compiles."""

import shutil
import subprocess
from fractions import Fraction
from itertools import product

import pytest

from proofcheck import prove
from proofcheck.kernel.expression import EXACT, evaluate
from proofcheck.prover.certificates import regret_certificate
from proofcheck.surrogates import names
from proofcheck.views.pages import surrogate_documents
from proofcheck.views.pages.upper_bounds import OWN, RIVALS, sides
from proofcheck.views.pointwise import RELEVANT, SIZE, Pointwise

OVER_ZERO = EXACT | {"/": lambda top, bottom: Fraction(top) / bottom if bottom else 0}


@pytest.mark.parametrize(
    ("rule", "loss", "options", "values"),
    [
        ("br", "subset", {}, {}),
        ("br", "f1", {"ratio": True}, {}),
        ("clr", "hamming", {"given": "marginal <= 1/2"}, {}),
        ("br", "fbeta:b", {}, {"b": Fraction(3, 2)}),
        ("marginals", "recall@k", {"where": "n >= 2*k"}, {"k": 2}),
        pytest.param("gfm", "subset", {}, {}, marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_the_printed_inequality_holds_on_small_counts_and_is_tight(rule, loss, options, values):
    certificate = regret_certificate(prove(rule, loss, **options).certificate)
    shown, slacks = Pointwise(certificate), []
    cases, losses = (
        shown.cases(),
        {OWN: shown.loss(of_rival=False), RIVALS: shown.loss(of_rival=True)},
    )
    margins = {name: shown.margin(name) for case in cases for name in case.weights}
    for sizes in (x for x in product(range(5), repeat=4) if sum(x) in (4, 5)):
        if "k" in values and not sizes[0] + sizes[1] == sizes[0] + sizes[2] == values["k"]:
            continue
        for counts in product(*(range(size + 1) for size in sizes)):
            at = (
                dict(zip([*SIZE.values(), *RELEVANT.values()], sizes + counts))
                | values
                | {"n": sum(sizes)}
            )
            at |= {name: evaluate(x, at) for name, x in (losses | margins).items()}
            (case,) = (
                case
                for case in cases
                for tests in case.regions
                if all((evaluate(test, at) >= 0) == holds for test, holds in tests)
            )
            both = sides(case, {x: x for x in margins}, shown.proof.bound, certificate.claim.ratio)
            smaller, larger = (evaluate(side, at, OVER_ZERO) for side in both)
            slacks.append(larger - smaller)
    assert min(slacks) == 0


def test_a_weight_that_is_a_number_is_shown(cli):
    asked = "br", "fp", "--explain"
    assert "G₁" in cli("prove", *asked).out


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
@pytest.mark.parametrize(
    "asked",
    [("br", "fbeta:b"), ("marginals", "recall@k"), ("mode", "hamming"), ("cc", "f1", "--bound=0")],
)
def test_the_document_compiles(cli, tmp_path, asked):
    assert cli("prove", *asked, "--latex", tmp_path / "proof.tex").status in (0, 1)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "proof.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode == 0
    assert "Definitions" in (tmp_path / "proof.tex").read_text()


@pytest.mark.parametrize(
    ("asked", "working"),
    [
        (("lovasz:jaccard", "jaccard", "--n=2"), "least mean over all those vertices is 1,"),
        (("pairwise-logistic", "rank", "--n=3"), " & 0 \\\\\n{}in score 3"),
        (("logistic", "f1", "--n=2"), "its label's marginal"),
        (("logistic", "f1", "--n=2"), "The kernel does not check this step. Each score"),
        (("logistic", "hamming", "--n=2"), "The kernel does not check this step. Each score"),
        (("hinge", "hamming", "--n=2"), "Consistent at"),
    ],
)
def test_a_surrogates_document_has_its_working(cli, tmp_path, asked, working):
    assert cli("consistency", *asked, "--latex", tmp_path / "proof.tex").status in (0, 1)
    text = (tmp_path / "proof.tex").read_text()
    assert all(words in text for words in ("Definitions", working, "proofcheck verify proof"))
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "proof.tex"]
        assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_every_built_in_surrogate_and_link_is_defined_for_a_document():
    assert {name.rstrip(":") for name in names.SURROGATES} == set(surrogate_documents.SURROGATES)
    assert {name.rstrip(":") for name in names.LINKS} == set(surrogate_documents.LINKS)
