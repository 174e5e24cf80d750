"""Finding the formulas in a sentence, so that they can be printed from their trees."""

import re
from collections.abc import Iterator

from proofcheck.formulas.typeset import for_reading
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import parse

from .blocks import Inline, InlineMath

# A run is as long as it can be, because a part of a formula could mean something else alone.
_RUN = re.compile(r"(?:\b(?:min|max)\([^()]*\)|[^\s,;]| [-+*/·] )+")
_VARIABLE = re.compile(r"\b(?:[a-z](?:_[ijk1]+)?|tp|fp|fn|tn|(?:mu|theta)_(?:hat|bar))\b")
_SIGN_OF_A_FORMULA = re.compile(r"[*^_]|floor|ceil|\bn\b.*[-+/]|[-+/].*\bn\b")


def with_formulas(sentence: str) -> tuple[Inline, ...]:
    """Return the sentence in parts. What the parser does not read as a formula stays as it is."""
    return tuple(_parts(sentence.replace(" == ", " = ")))


def _parts(sentence: str) -> Iterator[Inline]:
    done = 0
    for run in _RUN.finditer(sentence):
        text = _without_punctuation(run[0])
        variables = set(_VARIABLE.findall(text))
        try:
            formula = parse(text, variables) if _SIGN_OF_A_FORMULA.search(text) else None
        except Rejected:
            continue
        if formula is not None and "." not in text:
            yield sentence[done : (start := run.start() + run[0].index(text))]
            yield (
                InlineMath(formula) if all(len(x) == 1 for x in variables) else for_reading(formula)
            )
            done = start + len(text)
    yield sentence[done:]


def _without_punctuation(run: str) -> str:
    """Return a run without the stops and the brackets that belong to the sentence."""
    run = run.rstrip(".:")
    surplus = run.count("(") - run.count(")")
    if surplus or re.fullmatch(r"\((?:[^()]|\([^()]*\))*\)", run):
        inner = run[surplus >= 0 and run.startswith("(") :]
        inner = inner.removesuffix(")") if surplus <= 0 else inner
        return run if inner == run else _without_punctuation(inner)
    return run
