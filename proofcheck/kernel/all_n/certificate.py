"""The file format for all n. Reading checks shape alone: nothing read here is believed."""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from ..errors import Rejected, quoted
from ..expression import Expression, parse
from ..limits import (
    MAX_ATOMS,
    MAX_DEGREE,
    MAX_DISTANCE,
    MAX_GROUPS,
    MAX_PERIOD,
    MAX_SPLITS,
    MAX_START,
)
from ..reading import fields, given_in, typed

SIZES = ["b", "e", "m", "z"]
Count = TypeVar("Count")
Mass = TypeVar("Mass")


@dataclass(frozen=True)
class RegretClaim:
    """For every n >= start: lower <= the worst-case regret <= upper, both formulas in n.

    Distributions without a tie approach `lower` if `tie_free`, and stay below `upper` if `strict`.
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
    """A witness for each n = start + step·k. All its formulas are in n."""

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
    upper: UpperBound | None


@dataclass(frozen=True)
class InequalityCertificate:
    kind: ClassVar = "inequality"

    claim: LossClaim
    splits: Splits


def read_regret(document: dict[str, Any]) -> RegretCertificate:
    fields(document, "a certificate", "format claim witnesses upper")
    claim = regret_claim(document["claim"])
    if claim.lower is None and claim.upper is None:
        raise Rejected("no bound is claimed")
    if (claim.lower is None and claim.tie_free) or (claim.upper is None and claim.strict):
        raise Rejected("tie_free is about a lower bound, and strict about an upper bound")
    families = list(map(family, typed(document["witnesses"], list, "witnesses")))
    upper = None if claim.finite_upper is None else upper_bound(document["upper"])
    return RegretCertificate(claim, families, upper)


def read_inequality(document: dict[str, Any]) -> InequalityCertificate:
    fields(document, "a certificate", "format claim splits")
    return InequalityCertificate(loss_claim(document["claim"]), splits(document["splits"]))


def regret_claim(value: Any) -> RegretClaim:
    fields(value, "the claim", "rule loss given from lower upper", "tie_free strict error ratio")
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
    )


def loss_claim(value: Any) -> LossClaim:
    fields(value, "the claim", "smaller larger from")
    smaller, larger = (typed(value[side], str, side) for side in ("smaller", "larger"))
    return LossClaim(smaller, larger, _whole(value, "from", 2, MAX_START))


def upper_bound(value: Any) -> UpperBound:
    fields(value, "the upper bound", "bound from period steady weights splits", "distance near")
    return UpperBound(
        _formula(value["bound"]),
        _whole(value, "from", 2, MAX_START),
        _whole(value, "period", 1, MAX_PERIOD),
        _whole(value, "steady", 2, MAX_START),
        weights(value["weights"]),
        splits(value["splits"]),
        _whole(value, "distance", 0, MAX_DISTANCE) if "distance" in value else None,
        splits(value.get("near")),
    )


def family(value: Any) -> Family:
    fields(value, "a witness", "from step groups atoms", optional="splits")
    groups = [_group(group) for group in _listed(value["groups"], "a witness's groups", MAX_GROUPS)]
    return Family(
        _whole(value, "from", 2, MAX_START),
        _whole(value, "step", 0, MAX_PERIOD),
        {str(place): group for place, group in enumerate(groups, start=1)},
        [_atom(atom, len(groups)) for atom in _listed(value["atoms"], "atoms", MAX_ATOMS)],
        splits(value.get("splits")),
    )


def splits(value: Any, depth: int = 0) -> Splits:
    """null, or [VARIABLES, SPLITS, SPLITS] with one or two variables in one string."""
    if value is None:
        return None
    if len(typed(value, list, "a split")) != 3 or depth == MAX_SPLITS:
        raise Rejected(f"a split has two branches, and splits are nested {MAX_SPLITS} deep at most")
    variables = _listed(typed(value[0], str, "a split's variables").split(), "those variables", 2)
    return Split(tuple(variables), splits(value[1], depth + 1), splits(value[2], depth + 1))


def weights(value: Any, depth: int = 0) -> Weights:
    if "if" not in typed(value, dict, "the weights"):
        return {name: _formula(weight, *SIZES) for name, weight in value.items()}
    if depth == MAX_SPLITS:
        raise Rejected(f"choices of weights may be nested {MAX_SPLITS} deep at most")
    fields(value, "a choice of weights", "if then else")
    then, otherwise = (weights(value[branch], depth + 1) for branch in ("then", "else"))
    return Choice(_formula(value["if"], *SIZES), then, otherwise)


def _group(value: Any) -> FamilyGroup:
    fields(value, "a group", "size predicted rival")
    predicted, in_rival = (typed(value[name], bool, name) for name in ("predicted", "rival"))
    return FamilyGroup(_formula(value["size"]), predicted, in_rival)


def _atom(value: Any, groups: int) -> FamilyAtom:
    fields(value, "an atom", "relevant mass")
    if len(typed(value["relevant"], list, "an atom's counts")) != groups:
        raise Rejected(f"an atom needs a count for each of the {groups} groups")
    mass = _listed(value["mass"], "the coefficients of a mass", MAX_DEGREE + 1)
    return Atom(tuple(map(_formula, value["relevant"])), list(map(_formula, mass)))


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
