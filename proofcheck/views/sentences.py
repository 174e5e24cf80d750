"""Formulas as a reader writes them, in place of the notation that a program reads."""

import re
from collections.abc import Iterator
from functools import cache

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import parse

from .blocks import Inline, InlineMath

_TOKEN = r"(?:\b(?:n|floor|ceil)\b|[0-9]+|[-+*/^()])"
_IN_N = re.compile(rf"(?<![\w)·*^/:@.-])(?=[n(0-9fc]){_TOKEN}(?:(?: [-+] )?{_TOKEN})+(?![\w(·*^/])")
RAISED = dict(zip("0123456789+-ains", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵃⁱⁿˢ"))
LOWERED = dict(zip("1ijk", "₁ᵢⱼₖ"))
_POWER = re.compile(r"(?<=\S)\^(-?[0-9]+|-?[ains]\b|\([-+ 0-9ains]+\))")
_INDEX = re.compile(r"(?<=\b[A-Za-z])_([ijk][ijk1]?)\b")
_SYMBOLS = {
    "mu_hat": "μ\N{COMBINING CIRCUMFLEX ACCENT}",
    "mu_bar": "μ\N{COMBINING MACRON}",
    "theta_hat": "θ\N{COMBINING CIRCUMFLEX ACCENT}",
    "theta_bar": "θ\N{COMBINING MACRON}",
}


def for_reading(text: str) -> str:
    """`2*n^2/(3*(n + 1))` becomes 2n²/(3(n + 1))."""
    text = _POWER.sub(lambda power: "".join(RAISED.get(c, "") for c in power[1]), text)
    text = _INDEX.sub(lambda index: "".join(map(LOWERED.__getitem__, index[1])), text)
    text = text.replace(" == ", " = ")
    text = re.sub(r"(?<=[0-9])\*(?=[a-z]\b|\()|(?<=\))\*(?=\()|(?<=\bn)\*(?=\()", "", text)
    text = re.sub(r"\bfloor\(((?:[^()]|\([^()]*\))*)\)", r"⌊\1⌋", text)
    text = re.sub(r"(?<=[\w)⌋])\*(?=[\w(⌊])", "·", text)
    return re.sub(r"\b(mu|theta)_(hat|bar)\b", lambda name: _SYMBOLS[name[0]], text)


def with_formulas(text: str) -> Iterator[Inline]:
    """The text for reading, in which LaTeX can set each formula in n as mathematics."""
    done = 0
    for found in _IN_N.finditer(text):
        if "n" in found[0] and (latex := _latex(found[0])):
            yield for_reading(text[done : found.start()])
            yield InlineMath(for_reading(found[0]), latex)
            done = found.end()
    yield for_reading(text[done:])


@cache
def _latex(formula: str) -> str | None:
    """It keeps the formula's own order and brackets."""
    try:
        parse(formula, ["n"])
    except Rejected:
        return None
    if re.search(r"ceil|\^(?!-?[0-9n])", formula):
        return None
    latex = re.sub(r"\^(-?[0-9]+|-?n)", r"^{\1}", formula)
    latex = re.sub(r"\*(?=[0-9])", r" \\cdot ", latex).replace("*", "")
    latex = re.sub(r"floor\(((?:[^()]|\([^()]*\))*)\)", r"\\lfloor \1 \\rfloor ", latex)
    return None if "floor(" in latex else latex
