"""The proof in a certificate, as data for the library's checker. Coq believes none of it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

from proofcheck.formulas.trees import ONE, ZERO, call, combined
from proofcheck.kernel import Rejected
from proofcheck.kernel.algebra import SYMBOLIC, Polynomial, Ratio
from proofcheck.kernel.all_n.certificate import (
    SIZES,
    Choice,
    Cuts,
    Family,
    Splits,
    UpperBound,
    Weights,
    in_evidence,
)
from proofcheck.kernel.all_n.lower import CHOICE
from proofcheck.kernel.all_n.upper import COUNTS as GROUP_COUNTS
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL, in_progression
from proofcheck.kernel.expression import Expression, evaluate
from proofcheck.kernel.limits import MAX_RIVALS, require_at_most
from proofcheck.kernel.names import COUNTS, parts_for_all_n, set_loss_formula

from .claims import Terms
from .formulas import as_data

_IN_A_FAMILY = ["n", "epsilon"]


def data(terms: Terms, formula: Expression, variables: Iterable[str] = ()) -> str:
    """Return a formula in these variables. n and the parameters are spelt as in their range."""
    places = {x: f"(Par {k} {text})" for k, (x, text) in enumerate(terms.names.items())}
    places |= {in_evidence(name): places[name] for name in terms.letters}
    return as_data(formula, variables, places if terms.is_ranged else {}) + "%fm"


def question(terms: Terms) -> str:
    given = _listed(
        f"Condition {part.quantity.title().replace('Mode', 'Heavy')} {boolean(part.sign > 0)} "
        f"{data(terms, part.level)}"
        for part in terms.conditions
    )
    return f"Question ({_task(terms)}) {given} {boolean(terms.claim.ratio)}"


def _task(terms: Terms) -> str:
    def loss(name: str) -> str:
        return data(terms, set_loss_formula(name, terms.letters), COUNTS)

    error = "None" if terms.error is None else f"(Some {data(terms, terms.error)})"
    if at_k := terms.at_cutoff:
        score = "Marginals" if at_k.rule == "marginals" else "Shares"
        count = data(terms, terms.formula(str(at_k.k)))
        return f"Rankings {score} {error} {at_k.measure.title()} {at_k.k} {count}"
    match terms.rule:
        case "threshold", level:
            rule = f"(Threshold {data(terms, level)} {error})"
        case "top", count:
            rule = f"(Top Marginals {data(terms, count)} {error})"
        case "optimal", name if terms.error is not None:
            rule = f"(Nearly {loss(name)} {data(terms, terms.error)})"
        case "optimal", name:
            rule = f"(Optimal {loss(name)})"
        case ("clr" | "mode") as name, _:
            rule = name.title()
        case _:
            raise Rejected(f"the rule {terms.claim.rule!r} has no translation")
    return f"Sets {rule} {loss(terms.claim.loss)}"


def the_range(terms: Terms, cuts: Cuts) -> str:
    def formula(x: Expression) -> str:
        return as_data(x, terms.names) + "%fm"

    listed = _listed(f"({formula(x[0])}, {_listed(map(formula, x[1:]))})" for x in cuts.values())
    comparisons = _listed(
        f"Comparison {boolean(is_strict)} {formula(low)} {formula(high)}"
        for low, is_strict, high in terms.comparisons
    )
    return f"Range {terms.claim.start} {len(terms.wholes)} {listed} {comparisons}"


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


def upper_proof(terms: Terms, proof: UpperBound) -> str:
    claim = terms.claim
    pieces = (_piece(proof, proof.start + remainder) for remainder in range(proof.period))
    steady = max(claim.start, proof.steady)
    compared = [_progression(n, 0) for n in range(claim.start, steady)]
    compared += [_progression(steady + r, proof.period) for r in range(proof.period)]
    parts = as_data(proof.bound, "n"), _listed(pieces), _listed(compared)
    return f"UpperProof {' '.join(parts)} ({argument(terms, proof)})"


def argument(terms: Terms, proof: UpperBound) -> str:
    margins, names = _margins(terms), sorted(set(_weighted(proof.weights)))
    if unknown := [name for name in names if name not in margins]:
        raise Rejected(f"there is no margin named {unknown[0]!r}")
    weights = _listed(
        f"({margins[name]}, {data(terms, _weight(proof.weights, name), ['n', *SIZES])})"
        for name in names
    )
    wholes = list(map(in_evidence, terms.wholes))
    return (
        f"Argument {weights} {splits(proof.splits, [*GROUP_COUNTS, *wholes])} "
        f"{proof.distance or 0} {splits(proof.near_splits, [*SIZES, *wholes])}"
    )


def _piece(proof: UpperBound, first: int) -> str:
    """Return the bound on one remainder of n, where it is a ratio of polynomials with no floor."""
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


def _margins(terms: Terms) -> dict[str, str]:
    """Return Coq's term for each of the kernel's margins. One that the rule lacks is 0 in Coq."""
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
    spelt = [
        text.partition("=")[2].strip("= ")
        for text in terms.claim.given
        for _ in parts_for_all_n(text, terms.read)
    ]
    for place, part in enumerate(terms.conditions):
        limit = f"{part.side} {spelt[place] if terms.is_ranged else part.level}"
        if part.quantity == "marginal":
            margins |= {
                f"marginal {g} {limit}": f"Assumed {place} (group {bits[g]})" for g in SIZES
            }
        if part.quantity == "cardinality":
            margins[f"cardinality {limit}"] = f"Assumed {place} everything"
        if part.quantity == "gap":
            margins |= {f"gap {g} {limit}": f"ByGap {place} {bits[g]}" for g in SIZES}
        if part.quantity == "mode":
            margins[f"mode {limit}"] = f"ByMode {place}"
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


def families(terms: Terms, witnesses: Iterable[Family]) -> str:
    return _listed(_family(terms, witness) for witness in witnesses)


def choices(terms: Terms, witnesses: Iterable[Family], on_wholes: Splits) -> str:
    """Return the families of each progression, with the splits after which one of them serves."""
    alike: dict[tuple[int, int], list[Family]] = {}
    for family in witnesses:
        alike.setdefault((family.start, family.step), []).append(family)
    cases = splits(on_wholes, ["k", "stage", *map(in_evidence, terms.wholes)])
    return _listed(
        f"Choice {_progression(*sizes)} {cases} {families(terms, options)}"
        for sizes, options in alike.items()
    )


def _family(terms: Terms, family: Family) -> str:
    values = {x: Ratio.variable(in_evidence(x)) for x in terms.letters}
    values["n"] = family.start + family.step * Ratio.variable("k")

    def fixed(formula: Expression) -> Fraction | None:
        with suppress(Rejected):
            return Ratio.of(evaluate(formula, values, SYMBOLIC)).constant()
        return None

    def odd_ones(relevant: Expression, size: Expression) -> str:
        """Return the relevant or the irrelevant labels: the fewer, if their number is fixed."""
        sides = [(fixed(relevant), True), (fixed(call("-", size, relevant)), False)]
        known = [(number, side) for number, side in sides if number is not None]
        odd, are_relevant = min(known) if known else (relevant, True)
        return f"({boolean(are_relevant)}, {data(terms, odd, _IN_A_FAMILY)})"

    sizes = [group.size for group in family.groups.values()]
    groups = _listed(
        f"Group {data(terms, x.size if (size := fixed(x.size)) is None else size, _IN_A_FAMILY)} "
        f"{boolean(x.predicted)} {boolean(x.in_rival)}"
        for x in family.groups.values()
    )
    atoms = _listed(
        f"Atom {data(terms, _mass(atom.mass), _IN_A_FAMILY)} "
        f"{_listed(map(odd_ones, atom.relevant, sizes))}"
        for atom in family.atoms
    )
    minimises = not terms.at_cutoff and terms.rule[0] in ("optimal", "mode")
    outputs = _output_splits(list(map(fixed, sizes)), family.splits) if minimises else "Leaf"
    return f"Family {_progression(family.start, family.step)} {groups} {atoms} {outputs}"


def _mass(coefficients: list[Expression]) -> Expression:
    terms = (combined("*", [c, *["epsilon"] * power]) for power, c in enumerate(coefficients))
    return combined("+", terms)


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
    """Return splits that go on with these cases where the variable is 0, 1 and so on."""
    return "".join(f"(ZeroOrMore {variable} {case} " for case in cases) + "Leaf" + ")" * len(cases)
