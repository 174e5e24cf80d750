"""Finding the formulas in a sentence, so that they can be printed from their trees."""

import re
from collections.abc import Iterator, Mapping
from unicodedata import normalize

from proofcheck.formulas.trees import call
from proofcheck.formulas.typeset import for_reading
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import Call, Expression, parse

from .blocks import Inline, InlineMath

_RELATIONS = {" == ": " = ", " <= ": " ≤ ", " >= ": " ≥ ", " != ": " ≠ "}
_GREEK = "αβγδεθμτφζ"
# A run is as long as it can be, because a part of a formula could mean something else alone.
_RUN = re.compile(r"(?:\b(?:min|max|[A-Z])\([^()]*\)|[^\s,;]| [-+*/·] )+")
_VARIABLE = re.compile(
    rf"\b(?:[a-z](?:_[ijk0-9]+|_max)?|[{_GREEK}]|tp|fp|fn|tn|f1|phi|gamma"
    r"|(?:mu|theta)_(?:hat|bar))\b"
)
_SIGN_OF_A_FORMULA = re.compile(
    r"[*^_]|(?:floor|ceil|abs|min|max|exp|log|sqrt|/)\("
    rf"|\b[nk{_GREEK}]\b.*[-+/]|[-+/].*\b[nk{_GREEK}]\b"
)
_TIMES = "\N{INVISIBLE TIMES}"  # stands where a product has no sign
# After a division or a caret, as in 1/2n or 2^n(n + 1), a product without a sign has two readings.
_AMBIGUOUS = re.compile(rf"(?:/|\^[^\W0-9])[^-+*/(),]*{_TIMES}|/[0-9]+[a-z]|[/^][A-Z]\(")
_MARKED = {for_reading(name): name for name in ("mu_hat", "mu_bar", "theta_hat", "theta_bar")}
_POWER = re.compile("[⁰¹²³⁴-⁹⁻ⁿ]+")
# A product needs no sign in prose.
_BESIDE = re.compile(
    rf"(?<![/\w])([0-9]+)(?=[a-z{_GREEK}](?![a-z])|\()|(\)|\bn|\bε)(?=\(|(?<=\))[a-z{_GREEK}]\b)"
)
# A name that returns inside its own bracket, as in k(k - 1), is a factor and no function.
_FACTOR = re.compile(rf"\b([a-z{_GREEK}]|\w+_\w+)(?=\((?:1 ?[-+] ?\1\)|\1 ?[-+]))")
_FUNCTION = re.compile(r"\b([A-Z]|exp|log|sqrt)\(")
_SUBSCRIPTED = re.compile(r"\b(?:([A-Za-z])_([A-Za-z0-9]|max)|([Yy])([ijk]))\b")


def with_formulas(sentence: str) -> tuple[Inline, ...]:
    """Return the sentence in parts. What the parser does not read as a formula stays as it is."""
    for typed, sign in _RELATIONS.items():
        sentence = sentence.replace(typed, sign)
    return tuple(_parts(sentence))


def _parts(sentence: str) -> Iterator[Inline]:
    done = 0
    for run in _RUN.finditer(sentence):
        if (formula := _formula(text := _without_punctuation(run[0]))) is not None:
            start = run.start() + run[0].index(text)
            yield from (*_with_subscripts(sentence[done:start]), InlineMath(formula))
            done = start + len(text)
    yield from _with_subscripts(sentence[done:])


def _formula(text: str) -> Expression | None:
    text = _as_typed(text)
    if "." in text or _has_two_readings(text):
        return None
    text = text.replace(_TIMES, "*")
    if not _SIGN_OF_A_FORMULA.search(text):
        return None
    # The parser knows few functions, so any other passes as max, with a tag as its first argument.
    functions = {f"tag{found.start()}": found[1] for found in _FUNCTION.finditer(text)}
    text = _FUNCTION.sub(lambda found: f"max(tag{found.start()}, ", text)
    try:
        return _untagged(parse(text, [*_VARIABLE.findall(text), *functions]), functions)
    except Rejected:
        return None


def _as_typed(text: str) -> str:
    """Return a formula from prose in the signs that the parser reads, apart from `_TIMES`."""
    for marked, name in _MARKED.items():
        text = text.replace(marked, name)
    text = _POWER.sub(lambda power: f"^({normalize('NFKC', power[0])})", text)
    text = _FACTOR.sub(rf"\1{_TIMES}", _BESIDE.sub(rf"\1\2{_TIMES}", text))
    text = re.sub(r"√([a-z])\b", r"√(\1)", text).replace("√(", "sqrt(")
    text = re.sub(rf"\|([a-z{_GREEK}])\|", r"abs(\1)", text)
    return text.replace("·", "*").replace("\N{MINUS SIGN}", "-")


def _has_two_readings(text: str) -> bool:
    """Look at each depth of brackets in turn, with the deeper ones replaced by a number."""
    flatter = re.sub(r"\([^()]*\)", " 0", text)
    return bool(_AMBIGUOUS.search(text)) or (flatter != text and _has_two_readings(flatter))


def _untagged(formula: Expression, functions: Mapping[str, str]) -> Expression:
    match formula:
        case Call("max", (str() as tag, *arguments)) if tag in functions:
            return _untagged(call(functions[tag], *arguments), functions)
        case Call(name, parts):
            return call(name, *(_untagged(part, functions) for part in parts))
    return formula


def _with_subscripts(text: str) -> Iterator[Inline]:
    done = 0
    for found in _SUBSCRIPTED.finditer(text):
        yield from (text[done : found.start()], InlineMath("_".join(filter(None, found.groups()))))
        done = found.end()
    yield text[done:]


def _without_punctuation(run: str) -> str:
    """Return a run without the stops, quotation marks and brackets that belong to the sentence."""
    run = run.lstrip("“").rstrip(".:”")
    surplus = run.count("(") - run.count(")")
    if surplus or re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)", run):
        inner = run[surplus >= 0 and run.startswith("(") :]
        inner = inner.removesuffix(")") if surplus <= 0 else inner
        return run if inner == run else _without_punctuation(inner)
    return run
