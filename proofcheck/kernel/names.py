"""Reading the names in a claim: rules, losses, assumptions and errors."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from .errors import Rejected, quoted
from .expression import Call, Expression, evaluate, parse

OUTCOMES = ("tp", "fp", "fn", "tn")
COUNTS = (*OUTCOMES, "n")  # the outcomes sum to n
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
PARAMETER = r"(?<![0-9]\.)\b[a-mo-z]\b"  # a letter on its own, but not n, or the e of 1.e-3

Sorts = tuple[tuple[str, str], ...]  # each parameter, with "real" or "whole"
Reader = Callable[[str], Any]  # it gives the value of a level that may be a formula


class Topic(NamedTuple):
    """The names that say what a claim is about. They are compared as they are spelt.

    The claim is for all values of the parameters that meet the conditions in `where`. A whole
    parameter is at least 1.
    """

    rule: str
    loss: str
    given: tuple[str, ...] = ()
    error: str | None = None
    ratio: bool = False
    parameters: Sorts = ()
    where: tuple[str, ...] = ()

    @classmethod
    def of(cls, claim: Any) -> "Topic":
        scope = getattr(claim, "parameters", ()), getattr(claim, "where", ())
        return cls(claim.rule, claim.loss, claim.given, claim.error, claim.ratio, *scope)

    @property
    def is_ranged(self) -> bool:
        return bool(self.parameters or self.where)

    def at(self, values: Mapping[str, Fraction]) -> "Topic":
        """Return the topic that has these numbers in the place of its parameters."""
        rule, loss, error, *given = (
            with_values(text or "", values)
            for text in (self.rule, self.loss, self.error, *self.given)
        )
        return Topic(rule, loss, tuple(given), error or None, self.ratio)


def are_of(parameters: Sorts, values: Mapping[str, Fraction]) -> bool:
    """Return whether these are values of exactly these parameters, and of their sorts."""
    wholes = (values[name] for name, sort in parameters if sort == "whole")
    is_each_named = values.keys() == dict(parameters).keys()
    return is_each_named and all(k >= 1 and k.denominator == 1 for k in wholes)


def with_values(text: str, values: Mapping[str, Fraction]) -> str:
    """Return a name or a formula with numbers for letters. Only a natural one needs no brackets."""
    spelt = {name: str(x) if str(x).isdigit() else f"({x})" for name, x in values.items()}
    return re.sub(PARAMETER, lambda letter: spelt.get(letter[0], letter[0]), text)


class Condition(NamedTuple):
    """The margin is at least 0, or if `is_strict` above 0."""

    margin: Expression
    is_strict: bool


def conditions_in(where: Iterable[str], parameters: Collection[str]) -> list[Condition]:
    """Read chains of comparisons, such as `0 < t <= 1/3` and `n >= 2*k`."""
    conditions = []
    for text in where:
        parts = re.split("([<>]=?|==)", text)
        if len(parts) == 1:
            raise Rejected(f"{quoted(text)} needs one of <, <=, ==, >= and >")
        sides = [parse(side, ["n", *parameters]) for side in parts[::2]]
        for left, relation, right in zip(sides, parts[1::2], sides[1:]):
            orders = {
                ">": [(left, right)],
                "<": [(right, left)],
                "=": [(left, right), (right, left)],
            }
            conditions += [Condition(Call("-", x), len(relation) == 1) for x in orders[relation[0]]]
    return conditions


def set_loss_formula(name: str, parameters: Collection[str] = ()) -> Expression:
    text = SET_LOSSES.get(name, name)
    if name.startswith("fbeta:"):
        beta = name.removeprefix("fbeta:")
        if parameters:
            parse(beta, parameters)  # so that it is one formula, inside its brackets
        square = f"({beta})^2" if parameters else _number(beta) ** 2
        total = f"(1 + {square})" if isinstance(square, str) else 1 + square
        text = f"({square}*fn + fp) / ({total}*tp + {square}*fn + fp)"
    try:
        return parse(text, [*COUNTS, *parameters])
    except Rejected as error:
        raise Rejected(f"{quoted(name)} is not a set loss: {error}") from None


def cutoff_parts(name: str, read: Reader | None = None) -> tuple[Any, str] | None:
    """Return K and the formula for the set of the top K labels, if this is a loss at K."""
    measure, _, count = _SYNONYMS.get(name, name).partition("@")
    if measure not in ("precision", "recall") or (k := _count(count, read)) is None:
        return None
    return k, f"fp / {count}" if measure == "precision" else "fn / (tp + fn)"


def _count(text: str, read: Reader | None) -> Any:
    if read and re.fullmatch(PARAMETER, text):
        return read(text)
    return int(text) if re.fullmatch(_COUNT, text) else None


def rule_parts(name: str, n: int | None = None, read: Reader | None = None) -> tuple[str, Any]:
    """Return the rule's family, and its argument: a level, a count, a loss's name, or None."""
    family, _, argument = (spelt := _SYNONYMS.get(name, name)).partition(":")
    if family == "threshold":
        return family, _number(argument, n, read)
    if family in ("top", "rakel", "beam") and (count := _count(argument, read)) is not None:
        return family, count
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


def assumption_parts(text: str, n: int | None = None, read: Reader | None = None) -> list[Bound]:
    """Return the sides of an assumption. With `read`, only the convex assumptions are known."""
    convex = re.fullmatch("(marginal|cardinality|size) *(<=|>=|==)(.*)", text)
    match = convex or (not read and re.fullmatch("(gap|mode) *(>=)(.*)", text))
    if not match:
        raise Rejected(f"unknown assumption {quoted(text)}")
    sides = [(side, sign) for side, sign in [("<=", -1), (">=", 1)] if match[2] in (side, "==")]
    return [Bound(match[1], side, sign, _number(match[3], n, read)) for side, sign in sides]


def parts_for_all_n(text: str, read: Reader | None) -> list[Bound]:
    """Return the same for a claim about every n, where independence counts as a part."""
    if text == "independent" and not read:
        return [Bound(text, "", 0, Fraction(0))]
    return assumption_parts(text, read=read)


class Error(NamedTuple):
    """How far off the rule may be: in each marginal, in total variation, or in its own risk."""

    kind: str
    level: Fraction


def error_parts(text: str, n: int | None = None, read: Reader | None = None) -> Error:
    """Read an error. A caller that gives `read` has to check that the level is not negative."""
    kind, _, level = text.partition(":")
    if kind not in ("marginal", "tv", "regret") or (not read and _number(level, n) < 0):
        raise Rejected(f"unknown error {quoted(text)}")
    return Error(kind, _number(level, n, read))


def subject_in_words(rule: str, loss: str, error: str | None, ratio: bool) -> str:
    measure = "ratio to the least risk" if ratio else "regret"
    within = f", with the error {as_parsed(error)}," if error else ""
    return f"the worst-case {measure} of {rule}{within} under {as_parsed(loss)} loss"


def as_parsed(name: str) -> str:
    """Return a name with its level as a fraction: `1/2%` is 50. A formula with a letter stays."""
    with_level = "(threshold:|fbeta:|marginal:|tv:|regret:|[<>=]= *)([^n]*)$"
    if re.search(PARAMETER, name):
        return name
    return re.sub(with_level, lambda m: f"{m[1]}{_number(m[2])}", name)


def _number(text: str, n: int | None = None, read: Reader | None = None) -> Any:
    values = {} if n is None else {"n": n}
    return read(text) if read else Fraction(evaluate(parse(text, values), values))
