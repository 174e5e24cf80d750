"""In every notation, a printed formula has the value of its tree."""

import random
import re
import shutil
import subprocess
import unicodedata
from fractions import Fraction as F
from xml.etree import ElementTree

import pytest
import sympy
from pylatexenc.latexencode import get_builtin_uni2latex_dict

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.trees import call, from_sympy
from proofcheck.formulas.typeset import as_latex, as_mathml, for_reading
from proofcheck.kernel import Rejected
from proofcheck.kernel.expression import STRICT, evaluate, parse
from proofcheck.views.blocks import InlineMath, Paragraph, title
from proofcheck.views.renderers import latex

POINTS = [{"n": F(n), "b": F(b)} for n, b in [(2, 3), (3, -1), (7, 2)]]
LEAVES = ["n", "n", "b", *map(F, (0, 1, 2, 3, 12, "1/2", "2/3", -1, "-3/4"))]


def tree(rng, depth=4):
    if not depth or rng.random() < 0.2:
        return rng.choice(LEAVES)
    function = rng.choice([*"++--***//^^", "neg", "floor", "ceil", "abs", "min", "max"])
    a, b = tree(rng, depth - 1), tree(rng, 1 if function == "^" else depth - 1)
    if function == "neg":
        return call("-", F(0), a)
    return call(function, a) if function in ("floor", "ceil", "abs") else call(function, a, b)


def trees(count):
    rng = random.Random(0)
    return [tree(rng) for _ in range(count)]


# How a reader takes each notation


def with_products(text):
    for old, new in zip(
        "·⌊⌋⌈⌉\N{MINUS SIGN}", ["*", "floor(", ")", "ceil(", ")", "-"], strict=True
    ):
        text = text.replace(old, new)
    return re.sub(r"([0-9)]|\b[nb]|(?<=[0-9])[nb]|(?<=\b[nb])(?=fl|ce)) ?(?=[(nbfc])", r"\1*", text)


def from_reading(text):
    def lowered(exponent):
        return f"^({unicodedata.normalize('NFKC', exponent[0])})"

    text = re.sub("[⁰¹²³⁴-⁹⁺⁻ⁿ]+", lowered, text).replace("⌊", " ⌊").replace("⌈", " ⌈")
    return with_products(re.sub(r"\|(\w)\|", r"abs(\1)", text))


def from_latex(text):
    for old, new in [
        *((r"\left|", "abs("), (r"\right|", ")"), (r"\left", ""), (r"\right", ""), ("\\m", "m")),
        *(
            (r"\lfloor", "⌊"),
            (r"\rfloor", "⌋"),
            (r"\lceil", "⌈"),
            (r"\rceil", "⌉"),
            (r"\cdot", "·"),
        ),
    ]:
        text = text.replace(old, new)
    while "{" in text:
        text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", text)
        text = re.sub(r"\^\{([^{}]*)\}", r"^(\1)", text)
    return with_products(text)


def from_mathml(text):
    def read(element):
        parts = list(map(read, element))
        if element.tag in ("mfrac", "msup"):
            top, bottom = parts
            return f"(({top})/({bottom}))" if element.tag == "mfrac" else f"{top}^({bottom})"
        if parts[:1] == ["|"]:
            return f"abs({parts[1]})"
        return element.text or " ".join(parts)

    return with_products(read(ElementTree.fromstring(text)))


def values(formula):
    return [evaluate(formula, point, STRICT) for point in POINTS]


@pytest.mark.parametrize(
    ("notation", "read"),
    [(as_text, str), (for_reading, from_reading), (as_latex, from_latex), (as_mathml, from_mathml)],
    ids=["text", "reading", "latex", "mathml"],
)
def test_a_printed_formula_reads_back_to_the_same_values(notation, read):
    compared = 0
    for formula in trees(1500):
        try:
            expected = values(formula)
        except Rejected:
            continue
        if len(text := read(notation(formula))) <= 300:
            assert values(parse(text, "nb")) == expected, notation(formula)
            compared += 1
    assert compared > 900


def test_a_formula_from_sympy_keeps_its_values():
    symbols = {name: sympy.Symbol(name, integer=True, nonzero=True) for name in "nb"}
    for formula in trees(200):
        try:
            expected = values(formula)
        except Rejected:
            continue
        term = sympy.sympify(as_text(formula).replace("ceil", "ceiling"), symbols)
        assert values(from_sympy(term)) == expected, term


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("1/2*n", r"\frac{n}{2}"),
        ("1/n^2^1", r"\frac{1}{n^{2^{1}}}"),
        ("2*(1/n)", r"2 \cdot \frac{1}{n}"),
        ("-n^2 + (-n)^2", r"-n^{2} + \left(-n\right)^{2}"),
    ],
)
def test_latex_has_real_fractions_and_the_brackets_that_it_needs(text, printed):
    assert as_latex(parse(text, "n")) == printed


def test_users_text_keeps_its_own_letters_in_latex():
    text = latex.as_latex([title("λ ≠ 0, τ ≤ 1 in Łódź, Győr and Dąbrowa; кот")])
    assert all(macro in text for macro in (r"\lambda", r"\neq", r"\leq", r"\L", r"\H", r"\k"))
    assert (text.count("U+"), text.isascii()) == (3, True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.slow
def test_formulas_and_every_character_compile(tmp_path):
    characters = [*map(chr, get_builtin_uni2latex_dict()), *"漢\u0302", "μ\u0302", "--", "[1]"]
    parts = [*map(InlineMath, trees(200)), *characters]
    (tmp_path / "all.tex").write_text(latex.as_latex(list(map(Paragraph, parts))))
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "all.tex"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout
    assert re.findall(rb"^!.*\n.*", output, re.M) == []


def test_the_marks_and_exponents_of_the_thesis_are_set_in_latex():
    text = latex.as_latex([Paragraph("P̂, P̄, P̃ and qⁿ⁻ˢ")])
    assert r"$\hat{P}$, $\bar{P}$, $\tilde{P}$ and q$^{n-s}$" in text
