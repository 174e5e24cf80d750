"""The notations for a reader: plain Unicode, LaTeX and MathML."""

import re
import unicodedata
from dataclasses import replace
from fractions import Fraction

from proofcheck.kernel.expression import Call, Expression

from .printing import ATOM, POWER, PRODUCT, SUM, Layout, as_text, layout, with_signs
from .trees import call

_RAISED = dict(zip("0123456789+-ins ", [*"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿˢ", ""]))
_LOWERED = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
_GREEK = {"mu": "μ", "theta": "θ", "phi": "φ", "gamma": "γ"}
_MARKS = {"hat": "\N{COMBINING CIRCUMFLEX ACCENT}", "bar": "\N{COMBINING MACRON}"}


def _with_products(formula: Expression) -> Expression:
    """Return it with 1/2*n as n/2. The operation "beside" is a product that needs no sign."""
    if not isinstance(formula, Call):
        return formula
    match formula.function, [_with_products(x) for x in formula.arguments]:
        case "*", [left, Fraction() | Call("/", (Fraction(), Fraction())) as number]:
            return call("*", left, number)
        case "*", [Call("/", (Fraction() as top, Fraction() as bottom)), right] if bottom:
            return call("/", right if top == 1 else _times(top, right), bottom)
        case "*", [left, right]:
            return _times(left, right)
        case function, arguments:
            return call(function, *arguments)


def _times(left: Expression, right: Expression) -> Expression:
    def is_bracketed(x: Expression) -> bool:
        return isinstance(x, Call) and x.function in ("+", "-", "floor", "ceil")

    last = (
        left.arguments[1] if isinstance(left, Call) and left.function in ("*", "beside") else left
    )
    first = right.arguments[0] if isinstance(right, Call) and right.function == "^" else right
    after_number = isinstance(last, Fraction) and isinstance(first, str)
    before_bracket = is_bracketed(first) and (not isinstance(last, Call) or is_bracketed(last))
    return call("beside" if after_number or before_bracket else "*", left, right)


def _power(base: str, exponent: str) -> str:
    if set(exponent) <= set(_RAISED):
        return base + "".join(map(_RAISED.__getitem__, exponent))
    return f"{base}^{exponent}" if len(exponent) == 1 else f"{base}^({exponent})"


def _absolute(inner: str) -> str:
    """Put bars around one letter only. In plain text, bars inside bars have two readings."""
    return f"|{inner}|" if len(inner) == 1 else f"abs({inner})"


def _name(name: str) -> str:
    """Return p_k as pₖ, and mu_hat as μ with a hat."""
    letter, _, mark = name.partition("_")
    if letter in _GREEK and mark in _MARKS:
        return _GREEK[letter] + _MARKS[mark]
    return _GREEK.get(letter, letter) + mark.translate(_LOWERED) if _is_low(mark) else name


def _is_low(subscript: str) -> bool:
    return all(ord(character) in _LOWERED for character in subscript)


def _in_latex(name: str) -> str:
    """Return a name in LaTeX. A word is set in italics; G₁ or y(B) is mathematics already."""
    letter, _, mark = name.partition("_")
    if mark:
        base = _in_latex(letter)
        return rf"\{mark}{{{base}}}" if mark in _MARKS else rf"{base}_{{\mathit{{{mark}}}}}"
    if len(letter := _GREEK.get(name, name)) == 1 and not letter.isascii():
        return "{\\" + unicodedata.name(letter).split()[-1].lower().replace("eps", "vareps") + "}"
    if name.isidentifier() and name.isascii():
        return rf"\mathit{{{name}}}" if name[1:] else name
    return re.sub("[₀-₉]+", lambda digits: f"_{{{unicodedata.normalize('NFKC', digits[0])}}}", name)


def _in_mathml(name: str) -> str:
    letter, _, mark = name.partition("_")
    if mark and mark not in _MARKS:
        return f"<msub><mi>{letter}</mi><mi>{mark}</mi></msub>"
    return f"<mi>{_name(name)}</mi>"


for_reading = replace(
    as_text,
    layouts={
        **as_text.layouts,
        "*": layout("%s·%s", PRODUCT, PRODUCT, POWER),
        "beside": layout("%s%s", PRODUCT, PRODUCT, POWER),
        "^": Layout(_power, POWER, (ATOM, SUM)),
        "^-": Layout(lambda base, size: _power(base, f"-{size}"), POWER, (ATOM, PRODUCT)),
        "floor": layout("⌊%s⌋", ATOM, SUM),
        "ceil": layout("⌈%s⌉", ATOM, SUM),
        "sqrt": layout("√%s", POWER, ATOM),
        "abs": Layout(_absolute, ATOM, (SUM,)),
    },
    leaf=lambda leaf: (_name(str(leaf)), ATOM),
    prepared=lambda formula: _with_products(with_signs(formula)),
)

as_latex = replace(
    for_reading,
    layouts={
        **for_reading.layouts,
        "()": layout(r"\left(%s\right)", ATOM, SUM),
        "*": layout(r"%s \cdot %s", PRODUCT, PRODUCT, POWER),
        "beside": layout("%s %s", PRODUCT, PRODUCT, POWER),
        "/": layout(r"\frac{%s}{%s}", POWER, SUM, SUM),
        "^": layout("%s^{%s}", POWER, ATOM, SUM),
        "^-": layout("%s^{-%s}", POWER, ATOM, PRODUCT),
        "floor": layout(r"\left\lfloor %s\right\rfloor", ATOM, SUM),
        "ceil": layout(r"\left\lceil %s\right\rceil", ATOM, SUM),
        "sqrt": layout(r"\sqrt{%s}", POWER, SUM),
        "abs": layout(r"\left|%s\right|", ATOM, SUM),
    },
    function=lambda name, count: as_text.function(f"\\{name}" if name[1:] else name, count),
    leaf=lambda leaf: (_in_latex(leaf) if isinstance(leaf, str) else str(leaf), ATOM),
)


def _row(*parts: str) -> str:
    """Return a row of MathML, in which each part that is not %s is an operator."""
    return f"<mrow>{''.join(x if x == '%s' else f'<mo>{x}</mo>' for x in parts)}</mrow>"


def _applied(name: str, count: int) -> Layout:
    arguments = _row("(", *(["%s", ","] * count)[:-1], ")")
    return layout(f"<mrow><mi>{name}</mi>{arguments}</mrow>", ATOM, *[SUM] * count)


_MINUS = "\N{MINUS SIGN}"
_ROWS = {
    "()": _row("(", "%s", ")"),
    "+": _row("%s", "+", "%s"),
    "-": _row("%s", _MINUS, "%s"),
    "neg": _row(_MINUS, "%s"),
    "*": _row("%s", "·", "%s"),
    "beside": _row("%s", "%s"),
    "/": "<mfrac>%s%s</mfrac>",
    "^": "<msup>%s%s</msup>",
    "^-": f"<msup>%s{_row(_MINUS, '%s')}</msup>",
    "floor": _row("⌊", "%s", "⌋"),
    "ceil": _row("⌈", "%s", "⌉"),
    "sqrt": "<msqrt>%s</msqrt>",
    "abs": _row("|", "%s", "|"),
}
as_mathml = replace(
    as_latex,
    layouts={name: layout(_ROWS[name], x.level, *x.needs) for name, x in as_latex.layouts.items()},
    function=_applied,
    leaf=lambda leaf: (_in_mathml(leaf) if isinstance(leaf, str) else f"<mn>{leaf}</mn>", ATOM),
)
