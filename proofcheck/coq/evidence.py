"""The proof in a certificate, as data for the library's checker. Coq believes none of it."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations, product

from proofcheck.formulas.trees import ONE, ZERO, call, combined
from proofcheck.kernel import Rejected
from proofcheck.kernel.algebra import Polynomial, Ratio
from proofcheck.kernel.all_n.certificate import (
    SIZES,
    Choice,
    Family,
    RegretClaim,
    Splits,
    UpperBound,
    Weights,
)
from proofcheck.kernel.all_n.definitions import Group
from proofcheck.kernel.all_n.lower import CHOICE, Mixture
from proofcheck.kernel.all_n.upper import COUNTS as GROUP_COUNTS
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL, in_progression
from proofcheck.kernel.expression import Expression
from proofcheck.kernel.limits import MAX_RIVALS, require_at_most
from proofcheck.kernel.names import COUNTS, rule_parts, set_loss_formula

from .claims import at_cutoff, conditions, error_level, known_rule
from .formulas import as_data

_IN_A_FAMILY = ["n", "epsilon"]


def question(claim: RegretClaim) -> str:
    given = _listed(
        f"Condition {part.quantity.title()} {boolean(part.sign > 0)} {as_data(part.level)}"
        for part in conditions(claim)
    )
    return f"Question ({_task(claim)}) {given} {boolean(claim.ratio)}"


def _task(claim: RegretClaim) -> str:
    error = "None" if (off_by := error_level(claim)) is None else f"(Some {as_data(off_by)}%fm)"
    if at_k := at_cutoff(claim):
        score = "Marginals" if at_k.rule == "marginals" else "Shares"
        return f"Rankings {score} {error} {at_k.measure.title()} {at_k.k}"
    match known_rule(claim.rule):
        case "threshold", level:
            rule = f"(Threshold {as_data(level)} {error})"
        case "top", count:
            rule = f"(Top Marginals {count} {error})"
        case "optimal", loss:
            rule = f"(Optimal {as_data(set_loss_formula(loss), COUNTS)})"
        case name, _:
            rule = name.title()
    return f"Sets {rule} {as_data(set_loss_formula(claim.loss), COUNTS)}"


def boolean(value: bool) -> str:
    return "true" if value else "false"


def splits(tree: Splits, variables: Iterable[str]) -> str:
    return _splits(tree, {name: place for place, name in enumerate(variables)})


def _splits(tree: Splits, places: Mapping[str, int]) -> str:
    if tree is None:
        return "Leaf"
    if not set(tree.variables) <= places.keys():
        raise Rejected(f"a split needs variables of the goal, found {' '.join(tree.variables)!r}")
    kind = "ZeroOrMore" if len(tree.variables) == 1 else "Larger"
    numbers = " ".join(str(places[name]) for name in tree.variables)
    return f"({kind} {numbers} {_splits(tree.first, places)} {_splits(tree.second, places)})"


def _listed(items: Iterable[str]) -> str:
    return f"[{'; '.join(items)}]"


def _progression(first: int, step: int) -> str:
    return f"({first}, {step})%nat"


# The upper bound


def upper_proof(claim: RegretClaim, proof: UpperBound) -> str:
    pieces = (_piece(proof, proof.start + remainder) for remainder in range(proof.period))
    steady = max(claim.start, proof.steady)
    compared = [_progression(n, 0) for n in range(claim.start, steady)]
    compared += [_progression(steady + r, proof.period) for r in range(proof.period)]
    margins, names = _margins(claim), sorted(set(_weighted(proof.weights)))
    if unknown := [name for name in names if name not in margins]:
        raise Rejected(f"there is no margin named {unknown[0]!r}")
    weights = _listed(
        f"({margins[name]}, {as_data(_weight(proof.weights, name), ['n', *SIZES])}%fm)"
        for name in names
    )
    return (
        f"UpperProof {as_data(proof.bound, 'n')} {_listed(pieces)} {_listed(compared)} "
        f"(Argument {weights} {splits(proof.splits, GROUP_COUNTS)} "
        f"{proof.distance or 0} {splits(proof.near_splits, SIZES)})"
    )


def _piece(proof: UpperBound, first: int) -> str:
    """For one remainder of n, the bound is a ratio of polynomials, with no floor in it."""
    k = call("/", call("-", "n", Fraction(first)), Fraction(proof.period))

    def in_n(factor: Polynomial) -> Expression:
        terms = (combined("*", [Fraction(c), *[k] * len(powers)]) for powers, c in sorted(factor))
        return combined("+", terms)

    bound = in_progression(proof.bound, first, proof.period)
    top = [in_n(factor) for factor, power in bound.factors.items() for _ in range(power)]
    bottom = [in_n(factor) for factor, power in bound.factors.items() for _ in range(-power)]
    parts = (
        as_data(combined("*", x), "n") for x in ([Fraction(bound.scale), *top], [ONE, *bottom])
    )
    return f"Piece {_progression(first, proof.period)} {' '.join(parts)}"


def _margins(claim: RegretClaim) -> dict[str, str]:
    """By the kernel's name. A margin that the claim's rule lacks is 0 in Coq."""
    bits = {g: f"{boolean(g in PREDICTED)} {boolean(g in RIVAL)}" for g in SIZES}
    margins = {g: f"OfLabels {bits[g]}" for g in SIZES}
    for above, below in product(PREDICTED, [g for g in SIZES if g not in PREDICTED]):
        margins[f"{above} over {below}"] = (
            f"Over {boolean(above in RIVAL)} {boolean(below in RIVAL)}"
        )
    for union in (union for k in range(len(SIZES) + 1) for union in combinations(SIZES, k)):
        name = f"beats {'+'.join(union) or 'none'}"
        groups = f"(union {_listed(f'group {bits[g]}' for g in union)})"
        margins[name] = f"Beats {groups}"
        margins |= {f"{name} flip {g}": f"BeatsFlipping {groups} {bits[g]}" for g in SIZES}
    for place, part in enumerate(conditions(claim)):
        limit = f"{part.side} {part.level}"
        if part.quantity == "marginal":
            margins |= {
                f"marginal {g} {limit}": f"Assumed {place} (group {bits[g]})" for g in SIZES
            }
        if part.quantity == "cardinality":
            margins[f"cardinality {limit}"] = f"Assumed {place} everything"
    return margins


def _weighted(weights: Weights) -> Iterator[str]:
    if isinstance(weights, Choice):
        yield from (*_weighted(weights.then), *_weighted(weights.otherwise))
    else:
        yield from weights


def _weight(weights: Weights, margin: str) -> Expression:
    if not isinstance(weights, Choice):
        return weights.get(margin, ZERO)
    then, otherwise = _weight(weights.then, margin), _weight(weights.otherwise, margin)
    return then if then == otherwise else call("if", weights.condition, then, otherwise)


# The lower bound


def families(claim: RegretClaim, witnesses: Iterable[Family]) -> str:
    minimises = rule_parts(claim.rule)[0] in ("optimal", "mode")
    return _listed(_family(witness, minimises) for witness in witnesses)


def _family(family: Family, minimises: bool) -> str:
    P = Mixture(family, family.start + family.step * Ratio.variable("k"))
    fixed = [P.sizes[name].constant() for name in family.groups]
    groups = _listed(
        f"Group {as_data(group.size if size is None else size, _IN_A_FAMILY)} "
        f"{boolean(group.predicted)} {boolean(group.in_rival)}"
        for group, size in zip(family.groups.values(), fixed)
    )
    atoms = _listed(
        f"Atom {_mass(atom.mass)} {_listed(map(_odd_ones, atom.relevant, counts.values()))}"
        for atom, counts in zip(family.atoms, P.atoms)
    )
    outputs = _output_splits(fixed, family.splits) if minimises else "Leaf"
    return f"Family {_progression(family.start, family.step)} {groups} {atoms} {outputs}"


def _mass(coefficients: list[Expression]) -> str:
    terms = (combined("*", [c, *["epsilon"] * power]) for power, c in enumerate(coefficients))
    return as_data(combined("+", terms), _IN_A_FAMILY)


def _odd_ones(relevant: Expression, counts: Group) -> str:
    """The relevant labels or the irrelevant ones: the fewer, if their number is fixed."""
    sides = [(counts.relevant.constant(), True), (counts.irrelevant.constant(), False)]
    fixed = [(number, side) for number, side in sides if number is not None]
    odd, are_relevant = min(fixed) if fixed else (relevant, True)
    return f"({boolean(are_relevant)}, {as_data(odd, _IN_A_FAMILY)}%fm)"


def _output_splits(fixed: list[Fraction | None], growing: Splits) -> str:
    """Go through how many labels an output has and lacks of each fixed group, then split on."""
    width, text, outputs = len(fixed), "Leaf", 1
    if None in fixed:
        place = fixed.index(None)
        text = _splits(growing, dict(zip(CHOICE, (place, width + place))))
    for place, size in enumerate(fixed):
        if size is not None:
            outputs *= int(size) + 1
            require_at_most(MAX_RIVALS, outputs, "a witness's outputs")
            lacking = (["Leaf"] * (int(size) - has) + [text] for has in range(int(size) + 1))
            text = _by_value(place, [_by_value(width + place, cases) for cases in lacking])
    return text


def _by_value(variable: int, cases: list[str]) -> str:
    """Splits that go on with these where the variable is 0, 1 and so on, and end beyond that."""
    return "".join(f"(ZeroOrMore {variable} {case} " for case in cases) + "Leaf" + ")" * len(cases)
