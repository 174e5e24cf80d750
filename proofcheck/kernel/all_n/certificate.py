"""The file format for all n. Reading checks shape alone: nothing read here is believed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from ..errors import Rejected, quoted
from ..expression import Expression, parse
from ..limits import (
    MAX_ATOMS,
    MAX_CUTS,
    MAX_DEGREE,
    MAX_DISTANCE,
    MAX_GIVEN,
    MAX_GROUPS,
    MAX_PARAMETERS,
    MAX_PERIOD,
    MAX_SPLITS,
    MAX_START,
    require_at_most,
)
from ..names import PARAMETER, Sorts
from ..reading import FORMAT, fields, given_in, typed

SIZES = ["b", "e", "m", "z"]
Count = TypeVar("Count")
Mass = TypeVar("Mass")


@dataclass(frozen=True)
class RegretClaim:
    """For every n >= start: lower <= the worst-case regret <= upper, both formulas in n.

    Distributions without a tie approach `lower` if `tie_free`, and stay below `upper` if `strict`.
    All of that holds for every value of the `parameters` that meets the conditions in `where`.
    """

    rule: str
    loss: str
    given: tuple[str, ...]
    start: int
    lower: str | None
    upper: str | None
    tie_free: bool
    strict: bool
    error: str | None
    ratio: bool
    parameters: Sorts = ()
    where: tuple[str, ...] = ()

    @property
    def finite_upper(self) -> str | None:
        """The upper bound that needs a proof. That a ratio is at most unbounded needs none."""
        says_nothing = self.ratio and self.upper == "unbounded" and not self.strict
        return None if says_nothing else self.upper


@dataclass(frozen=True)
class LossClaim:
    """For every n >= start and every pair of labellings: smaller <= larger.

    Both are formulas in the counts and the named losses.
    """

    smaller: str
    larger: str
    start: int


Cuts = dict[str, list[Expression]]  # for each real parameter, in terms of n and the earlier ones


def in_evidence(parameter: str) -> str:
    """Return a parameter's name in weights and splits, where letters such as b are taken."""
    return parameter + "_"


class Split(NamedTuple):
    variables: tuple[str, ...]
    first: "Splits"
    second: "Splits"


Splits = Split | None


class Choice(NamedTuple):
    """The weights where a formula in the groups' sizes is at least 0, and those elsewhere."""

    condition: Expression
    then: "Weights"
    otherwise: "Weights"


Weights = Choice | dict[str, Expression]


@dataclass(frozen=True)
class UpperBound:
    """A proof that `bound` holds from `start` on. It is at most the claimed bound: one n at a time
    below `steady`, and by its coefficients from there on, for each remainder of n by `period`.
    """

    bound: Expression
    start: int
    period: int
    steady: int
    weights: Weights
    splits: Splits
    distance: int | None = None  # for the mode: how far from the rival a slack may be negative
    near_splits: Splits = None


class Sandwich(NamedTuple):
    """A proof of an upper bound that compares the loss with the one that the rule minimises."""

    rate: Expression
    low: Expression
    splits: Splits


class FamilyGroup(NamedTuple):
    size: Expression
    predicted: bool
    in_rival: bool


class Atom(NamedTuple, Generic[Count, Mass]):
    """The mass is spread evenly over the labellings with so many relevant labels in each group."""

    relevant: tuple[Count, ...]
    mass: Mass


FamilyAtom = Atom[Expression, list[Expression]]  # its mass has a coefficient for each power of ε


@dataclass(frozen=True)
class Family:
    """A witness for each n = start + step·k. Its formulas are in n and the parameters."""

    start: int
    step: int
    groups: dict[str, FamilyGroup]
    atoms: list[FamilyAtom]
    splits: Splits


@dataclass(frozen=True)
class RegretCertificate:
    kind: ClassVar = "all-n"

    claim: RegretClaim
    families: list[Family]
    upper: UpperBound | Sandwich | None
    cuts: Cuts | None = None  # if the levels may be formulas
    witness_splits: Splits = None  # of k and the whole parameters, to choose among the families


@dataclass(frozen=True)
class InequalityCertificate:
    kind: ClassVar = "inequality"

    claim: LossClaim
    splits: Splits


def read_regret(document: dict[str, Any]) -> RegretCertificate:
    has_cuts = "cuts" in document and document["format"] != FORMAT
    more = " cuts witness_splits" if has_cuts else ""
    fields(document, "a certificate", "format claim witnesses upper" + more)
    claim = regret_claim(document["claim"], "parameters where" if has_cuts else "")
    names = list(dict(claim.parameters))
    if claim.lower is None and claim.upper is None:
        raise Rejected("no bound is claimed")
    if (claim.lower is None and claim.tie_free) or (claim.upper is None and claim.strict):
        raise Rejected("tie_free is about a lower bound, and strict about an upper bound")
    families = [family(x, names) for x in typed(document["witnesses"], list, "witnesses")]
    upper: UpperBound | Sandwich | None = None
    if claim.finite_upper is not None:
        is_sandwich = has_cuts and "rate" in typed(document["upper"], dict, "the upper bound")
        upper = (sandwich if is_sandwich else upper_bound)(document["upper"], names)
    if not has_cuts:
        return RegretCertificate(claim, families, upper)
    witness_splits = splits(document["witness_splits"])
    return RegretCertificate(claim, families, upper, cuts(document["cuts"], claim), witness_splits)


def read_inequality(document: dict[str, Any]) -> InequalityCertificate:
    fields(document, "a certificate", "format claim splits")
    return InequalityCertificate(loss_claim(document["claim"]), splits(document["splits"]))


def regret_claim(value: Any, more: str = "") -> RegretClaim:
    required = f"rule loss given from lower upper {more}"
    fields(value, "the claim", required, "tie_free strict error ratio")
    sorts = typed(value.get("parameters", {}), dict, "the parameters")
    require_at_most(MAX_PARAMETERS, len(sorts), "the number of parameters")
    if not all(re.fullmatch(PARAMETER, x) and sorts[x] in ("real", "whole") for x in sorts):
        raise Rejected('a parameter is a letter other than n, and is "real" or "whole"')
    where = typed(value.get("where", []), list, "where")
    require_at_most(MAX_GIVEN, len(where), "the number of conditions")
    lower, upper = (
        None if value[x] is None else typed(value[x], str, x) for x in ("lower", "upper")
    )
    return RegretClaim(
        typed(value["rule"], str, "the rule"),
        typed(value["loss"], str, "the loss"),
        given_in(value),
        _whole(value, "from", 2, MAX_START),
        lower,
        upper,
        typed(value.get("tie_free", False), bool, "tie_free"),
        typed(value.get("strict", False), bool, "strict"),
        typed(value["error"], str, "the error") if "error" in value else None,
        typed(value.get("ratio", False), bool, "ratio"),
        tuple(sorted(sorts.items())),
        tuple(typed(text, str, "a condition") for text in where),
    )


def loss_claim(value: Any) -> LossClaim:
    fields(value, "the claim", "smaller larger from")
    smaller, larger = (typed(value[side], str, side) for side in ("smaller", "larger"))
    return LossClaim(smaller, larger, _whole(value, "from", 2, MAX_START))


def cuts(value: Any, claim: RegretClaim) -> Cuts:
    known = [name for name, sort in claim.parameters if sort == "whole"]
    found: Cuts = {}
    for name, listed in typed(value, dict, "the cuts").items():
        found[name] = [_formula(x, *known, *found) for x in _listed(listed, "cuts", MAX_CUTS)]
    return found


def sandwich(value: Any, names: Sequence[str]) -> Sandwich:
    fields(value, "a sandwich", "rate low splits")
    rate, low = (_formula(value[part], *names) for part in ("rate", "low"))
    return Sandwich(rate, low, splits(value["splits"]))


def upper_bound(value: Any, names: Sequence[str] = ()) -> UpperBound:
    fields(value, "the upper bound", "bound from period steady weights splits", "distance near")
    return UpperBound(
        _formula(value["bound"], *names),
        _whole(value, "from", 2, MAX_START),
        _whole(value, "period", 1, MAX_PERIOD),
        _whole(value, "steady", 2, MAX_START),
        weights(value["weights"], names),
        splits(value["splits"]),
        _whole(value, "distance", 0, MAX_DISTANCE) if "distance" in value else None,
        splits(value.get("near")),
    )


def family(value: Any, names: Sequence[str] = ()) -> Family:
    fields(value, "a witness", "from step groups atoms", optional="splits")
    groups = [_group(x, names) for x in _listed(value["groups"], "a witness's groups", MAX_GROUPS)]
    return Family(
        _whole(value, "from", 2, MAX_START),
        _whole(value, "step", 0, MAX_PERIOD),
        {str(place): group for place, group in enumerate(groups, start=1)},
        [_atom(atom, len(groups), names) for atom in _listed(value["atoms"], "atoms", MAX_ATOMS)],
        splits(value.get("splits")),
    )


def splits(value: Any, depth: int = 0) -> Splits:
    """Read null, or [VARIABLES, SPLITS, SPLITS] with one or two variables in one string."""
    if value is None:
        return None
    if len(typed(value, list, "a split")) != 3 or depth == MAX_SPLITS:
        raise Rejected(f"a split has two branches, and splits are nested {MAX_SPLITS} deep at most")
    variables = _listed(typed(value[0], str, "a split's variables").split(), "those variables", 2)
    return Split(tuple(variables), splits(value[1], depth + 1), splits(value[2], depth + 1))


def weights(value: Any, names: Sequence[str] = (), depth: int = 0) -> Weights:
    variables = [*SIZES, *map(in_evidence, names)]
    if "if" not in typed(value, dict, "the weights"):
        return {margin: _formula(weight, *variables) for margin, weight in value.items()}
    if depth == MAX_SPLITS:
        raise Rejected(f"choices of weights may be nested {MAX_SPLITS} deep at most")
    fields(value, "a choice of weights", "if then else")
    then, otherwise = (weights(value[branch], names, depth + 1) for branch in ("then", "else"))
    return Choice(_formula(value["if"], *variables), then, otherwise)


def _group(value: Any, names: Sequence[str]) -> FamilyGroup:
    fields(value, "a group", "size predicted rival")
    predicted, in_rival = (typed(value[name], bool, name) for name in ("predicted", "rival"))
    return FamilyGroup(_formula(value["size"], *names), predicted, in_rival)


def _atom(value: Any, groups: int, names: Sequence[str]) -> FamilyAtom:
    fields(value, "an atom", "relevant mass")
    if len(typed(value["relevant"], list, "an atom's counts")) != groups:
        raise Rejected(f"an atom needs a count for each of the {groups} groups")
    mass = _listed(value["mass"], "the coefficients of a mass", MAX_DEGREE + 1)
    relevant = tuple(_formula(count, *names) for count in value["relevant"])
    return Atom(relevant, [_formula(coefficient, *names) for coefficient in mass])


def _formula(value: Any, *variables: str) -> Expression:
    return parse(typed(value, str, "a formula"), ["n", *variables])


def _whole(value: Any, name: str, least: int, most: int) -> int:
    if not least <= (number := typed(value[name], int, name)) <= most:
        raise Rejected(f"{name!r} must be from {least} to {most:,}, found {quoted(number)}")
    return number


def _listed(value: Any, what: str, most: int) -> list[Any]:
    if not 1 <= len(typed(value, list, what)) <= most:
        raise Rejected(f"{what} must number 1 to {most}, found {len(value)}")
    return list(value)
