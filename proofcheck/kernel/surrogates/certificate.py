"""The file format for surrogates. Reading checks shape alone: nothing read here is believed."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from ..errors import Rejected, quoted
from ..one_n.certificate import Segment
from ..reading import fields, given_in, number, typed

Vector = tuple[Fraction, ...]
Affine = Vector  # a slope for each score, and then a constant
Multipliers = dict[int, Fraction]  # by the place of a constraint
KINDS = ("max", "exp", "log-sum-exp", "square")


class Term(NamedTuple):
    """A weight times the largest of some affine functions, their log-sum-exp, and so on.

    "exp" is the sum of their exponentials, and "square" the square of the largest.
    """

    kind: str
    weight: Fraction
    parts: tuple[Affine, ...]


class Region(NamedTuple):
    """A link may give this output wherever no margin is negative."""

    output: str
    margins: tuple[Affine, ...]


@dataclass(frozen=True)
class SurrogateClaim:
    """What a claim is about. A loss may stand as the surrogate, with the link "same".

    The outcomes are the `classes` if there are any, and otherwise the labellings. A user's own
    surrogate is known by its `terms` on each outcome, a link by its `regions`, and a loss by its
    row for each output in `tables`.
    """

    surrogate: str
    link: str
    loss: str
    n: int
    given: tuple[str, ...]
    classes: tuple[str, ...]
    tables: Mapping[str, Mapping[str, Vector]]
    terms: tuple[tuple[Term, ...], ...]
    regions: tuple[Region, ...]


class Witness(NamedTuple):
    """`scores` are empty if the surrogate is a loss, and exp(u) if it has exponentials."""

    masses: Mapping[str, Fraction]
    scores: Vector
    prediction: str
    rival: str


class CaseProof(NamedTuple):
    """`ray` shows up to which level a case has no distribution. Each line bounds its regret."""

    ray: Multipliers
    lines: list[Multipliers]


@dataclass(frozen=True)
class SurrogateCertificate:
    """It has two witnesses for each segment, then one for the constant or a stationary point."""

    kind: ClassVar = "surrogate"

    claim: SurrogateClaim
    segments: tuple[Segment, ...]
    constant: Fraction | None
    witnesses: list[Witness]
    proofs: list[CaseProof]


def read_surrogate(document: dict[str, Any]) -> SurrogateCertificate:
    fields(document, "a certificate", "format claim segments constant witnesses proofs")
    constant = document["constant"]
    return SurrogateCertificate(
        surrogate_claim(document["claim"]),
        tuple(Segment(*_vector(x, "a segment", 4)) for x in _list(document, "segments")),
        None if constant is None else number(constant, "the constant"),
        list(map(_witness, _list(document, "witnesses"))),
        list(map(_proof, _list(document, "proofs"))),
    )


def surrogate_claim(value: Any) -> SurrogateClaim:
    fields(value, "the claim", "surrogate link loss n given", "classes tables terms regions")
    tables = {
        name: {output: _vector(x, "a row") for output, x in typed(rows, dict, "a table").items()}
        for name, rows in typed(value.get("tables", {}), dict, "the tables").items()
    }
    return SurrogateClaim(
        typed(value["surrogate"], str, "the surrogate"),
        typed(value["link"], str, "the link"),
        typed(value["loss"], str, "the loss"),
        typed(value["n"], int, "n"),
        given_in(value),
        tuple(typed(name, str, "a class") for name in _list(value, "classes")),
        tables,
        tuple(tuple(map(_term, typed(x, list, "terms"))) for x in _list(value, "terms")),
        tuple(map(_region, _list(value, "regions"))),
    )


def _list(value: dict[str, Any], name: str) -> list[Any]:
    return typed(value.get(name, []), list, name)


def _vector(value: Any, what: str, length: int | None = None) -> Vector:
    if length not in (None, len(typed(value, list, what))):
        raise Rejected(f"{what} needs {length} numbers, found {len(value)}")
    return tuple(number(x, what) for x in value)


def _term(value: Any) -> Term:
    """Read a term, which must be convex. A square is of an affine function or its positive part."""
    fields(value, "a term", "kind weight parts")
    parts = tuple(_vector(x, "an affine function") for x in _list(value, "parts"))
    term = Term(value["kind"], number(value["weight"], "a weight"), parts)
    is_square = len(parts) == 1 or (len(parts) == 2 and not any(parts[0]))
    if (
        term.kind not in KINDS
        or term.weight < 0
        or not parts
        or (term.kind == "square" and not is_square)
    ):
        raise Rejected(f"a term must be convex by its form, found {quoted(value)}")
    return term


def _region(value: Any) -> Region:
    fields(value, "a region", "output margins")
    margins = tuple(_vector(x, "a margin") for x in _list(value, "margins"))
    return Region(typed(value["output"], str, "an output"), margins)


def _witness(value: Any) -> Witness:
    fields(value, "a witness", "masses scores prediction rival")
    masses = {y: number(x, "a mass") for y, x in typed(value["masses"], dict, "masses").items()}
    prediction, rival = (typed(value[name], str, name) for name in ("prediction", "rival"))
    return Witness(masses, _vector(value["scores"], "the scores"), prediction, rival)


def _proof(value: Any) -> CaseProof:
    fields(value, "a case's proof", "", "ray lines")
    return CaseProof(
        _multipliers(value.get("ray", [])), [*map(_multipliers, _list(value, "lines"))]
    )


def _multipliers(value: Any) -> Multipliers:
    """Read multipliers, which are listed as pairs of a constraint's place and a number."""
    pairs = (_vector(pair, "a multiplier", 2) for pair in typed(value, list, "multipliers"))
    return {int(place): weight for place, weight in pairs}
