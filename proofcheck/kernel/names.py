"""Reading the names in a claim: rules, losses, assumptions and errors."""

import math
import re
from fractions import Fraction
from typing import Any, NamedTuple

from .errors import Rejected, quoted
from .expression import Expression, evaluate, parse

COUNTS = ("tp", "fp", "fn", "tn", "n")
UNBOUNDED: Any = math.inf  # the worst case of some ratios; it is only ever compared

# In a loss, 0/0 is 0.
SET_LOSSES = {
    "hamming": "(fp + fn) / n",
    "subset": "(fp + fn) / (fp + fn)",
    "f1": "(fp + fn) / (2*tp + fp + fn)",
    "jaccard": "(fp + fn) / (tp + fp + fn)",
}

# A hard vote goes to the larger marginal, and the calibration label has marginal 1/2.
_SYNONYMS = {
    "br": "threshold:1/2",
    "clr-hard": "threshold:1/2",
    "rpc-hard": "marginals",
    "pcc": "mode",
    "lp": "mode",
    "gfm": "optimal:f1",
    "one-error": "precision@1",
}
BY_TABLE = ", by the table that is given"
_COUNT = "[1-9][0-9]{0,5}"
OWN = r"[\w.-]+\.py:[\w.<>-]+"  # the name of a user's function


class Topic(NamedTuple):
    """The names that say what a claim is about. They are compared as they are spelt."""

    rule: str
    loss: str
    given: tuple[str, ...] = ()
    error: str | None = None
    ratio: bool = False

    @classmethod
    def of(cls, claim: Any) -> "Topic":
        return cls(claim.rule, claim.loss, claim.given, claim.error, claim.ratio)


def set_loss_formula(name: str) -> Expression:
    text = SET_LOSSES.get(name, name)
    if name.startswith("fbeta:"):
        square = _number(name.removeprefix("fbeta:")) ** 2
        text = f"({square}*fn + fp) / ({1 + square}*tp + {square}*fn + fp)"
    try:
        return parse(text, COUNTS)
    except Rejected as error:
        raise Rejected(f"{quoted(name)} is not a set loss: {error}") from None


def cutoff_parts(name: str) -> tuple[int, str] | None:
    """For a loss at K: K, and the same loss as a formula for the set of the top K labels."""
    if not (match := re.fullmatch(f"(precision|recall)@({_COUNT})", _SYNONYMS.get(name, name))):
        return None
    return int(match[2]), f"fp / {match[2]}" if match[1] == "precision" else "fn / (tp + fn)"


def rule_parts(name: str, n: int | None = None) -> tuple[str, Any]:
    """The rule's family, and its argument: a level, a count, a loss's name, or None."""
    family, _, argument = (spelt := _SYNONYMS.get(name, name)).partition(":")
    if family == "threshold":
        return family, _number(argument, n)
    if family in ("top", "rakel", "beam") and re.fullmatch(_COUNT, argument):
        return family, int(argument)
    if family in ("optimal", "best-top"):
        return family, argument
    if spelt not in ("mode", "cc", "dbr", "clr", "marginals", "pick-one-label", "rpc"):
        raise Rejected(f"unknown rule {quoted(name)}")
    return family, None


class Bound(NamedTuple):
    """One side of an assumption: sign·(quantity - level) >= 0."""

    quantity: str
    side: str
    sign: int
    level: Fraction


def assumption_parts(text: str, n: int | None = None) -> list[Bound]:
    """Without an n, only the convex assumptions whose level is a number."""
    convex = re.fullmatch("(marginal|cardinality|size) *(<=|>=|==)(.*)", text)
    match = convex or (n and re.fullmatch("(gap|mode) *(>=)(.*)", text))
    if not match:
        raise Rejected(f"unknown assumption {quoted(text)}")
    sides = [(side, sign) for side, sign in [("<=", -1), (">=", 1)] if match[2] in (side, "==")]
    return [Bound(match[1], side, sign, _number(match[3], n)) for side, sign in sides]


class Error(NamedTuple):
    """How far off the rule may be: in each marginal, in total variation, or in its own risk."""

    kind: str
    level: Fraction


def error_parts(text: str, n: int | None = None) -> Error:
    kind, _, level = text.partition(":")
    if kind not in ("marginal", "tv", "regret") or _number(level, n) < 0:
        raise Rejected(f"unknown error {quoted(text)}")
    return Error(kind, _number(level, n))


def subject_in_words(rule: str, loss: str, error: str | None, ratio: bool) -> str:
    measure = "ratio to the least risk" if ratio else "regret"
    within = f", with the error {as_parsed(error)}," if error else ""
    return f"the worst-case {measure} of {rule}{within} under {as_parsed(loss)} loss"


def as_parsed(name: str) -> str:
    """A name with its level as a fraction: `1/2%` is 50, and says so. A formula in n stays."""
    with_level = "(threshold:|fbeta:|marginal:|tv:|regret:|[<>=]= *)([^n]*)$"
    return re.sub(with_level, lambda m: f"{m[1]}{_number(m[2])}", name)


def _number(text: str, n: int | None = None) -> Fraction:
    values = {} if n is None else {"n": n}
    return Fraction(evaluate(parse(text, values), values))
