"""A certificate for all n, in words: its witnesses, and its weights."""

import re
from collections.abc import Iterator, Mapping, Sequence
from math import comb, prod
from string import ascii_uppercase
from typing import Any

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.symbols import shortest, to_sympy
from proofcheck.formulas.trees import ONE, ZERO, call
from proofcheck.kernel.all_n.certificate import (
    SIZES,
    Choice,
    Family,
    FamilyAtom,
    FamilyGroup,
    InequalityCertificate,
    RegretCertificate,
    RegretClaim,
    Sandwich,
    Splits,
    Weights,
)
from proofcheck.kernel.check import Certificate
from proofcheck.kernel.expression import Call, Expression, evaluate
from proofcheck.kernel.names import Topic
from proofcheck.prover.theorem import scope_in_words
from proofcheck.views.blocks import Block, Bullets, Code, Paragraph, Table, Text, aside, section

GROUPS = (
    "The prediction and any rival sort the labels into four groups: b in both, e in the prediction "
    "alone, m in the rival alone, and z in neither. Each letter also stands for its group's size."
)
MARGINS = {
    "beats": "how much more loss that output has than the prediction; with flip, summed over "
    "the outputs that differ from it in one label of that group",
    "over": "summed over the pairs of a label from each group, the first's bit less the second's",
    "marginal": "how far the group's labels are within the assumed bound, summed",
    "cardinality": "how far the number of relevant labels is within the assumed bound",
}
OF_A_GROUP = "the sum over that group of the margins by which the rule decides its labels"


def certificate_page(proof: Certificate, with_witnesses: bool) -> Iterator[Block]:
    """A certificate about one n has no such page."""
    if isinstance(proof, InequalityCertificate):
        yield section(f"Why {proof.claim.smaller} <= {proof.claim.larger}")
        yield Paragraph(
            f"The kernel checked the difference in {_leaves(proof.splits)} cases of the counts. "
            "In each it is a ratio of polynomials without a negative coefficient."
        )
    elif isinstance(proof, RegretCertificate):
        yield from lower_bound_page(proof) if with_witnesses and proof.claim.lower else ()
        yield from upper_bound_page(proof)


def lower_bound_page(proof: RegretCertificate) -> Iterator[Block]:
    letters = dict(proof.claim.parameters)
    for place, family in enumerate(_distinct([x for x in proof.families if x.step], proof)):
        first, step = family.start, family.step
        sizes = f"n >= {first}" if step == 1 else f"n = {first}, {first + step}, ..."
        if place and proof.cuts is not None and step == 1:
            yield section("Lower bound: for other values, the worst distribution is this one")
        else:
            yield section(f"Lower bound: the worst distribution, for {sizes}")
        yield from _family(family, [x | dict.fromkeys(letters, 3) for x in _some_sizes(family)])
    if singles := [family.start for family in proof.families if not family.step]:
        yield aside(f"The certificate has others for n = {', '.join(map(str, sorted(singles)))}.")


def _distinct(families: Sequence[Family], proof: RegretCertificate) -> Iterator[Family]:
    """Leave out each family that only repeats an earlier one without its empty groups."""
    for place, family in enumerate(families):
        own = [*family.groups.values()], [atom.mass for atom in family.atoms]
        repeats = (
            len(own[0]) < len(other.groups)
            and set(own[0]) <= set(other.groups.values())
            and own[1] == [atom.mass for atom in other.atoms]
            for other in families[:place]
        )
        if proof.cuts is None or not any(repeats):
            yield family


def _family(family: Family, points: Sequence[Mapping[str, int]]) -> Iterator[Block]:
    groups = dict(zip(ascii_uppercase, family.groups.values()))
    limit = [atom for atom in family.atoms if atom.mass[0] != ZERO]
    if len(groups) > 1:
        named = (f"{name} of {_labels(group.size)}" for name, group in groups.items())
        yield Paragraph(f"Split the labels into {_listed(list(named), 'and')}.")
    if len(limit) > 1 and len(groups) == 1 and _is_uniform(family, limit, points):
        counts = _listed([as_text(atom.relevant[0]) for atom in limit], "or")
        yield Paragraph(f"It is uniform on the labellings with {counts} relevant labels.")
    else:
        rows: list[list[Text]] = [[_atom(groups, atom), as_text(atom.mass[0])] for atom in limit]
        yield Table(["relevant labels", "probability, shared evenly"], rows)
    if nudged := [atom for atom in family.atoms if _gains(atom, points[0])]:
        where = ", or ".join(_atom(groups, atom) for atom in nudged)
        yield Paragraph(f"To break ties, a vanishing mass moves to {where}.")
    predicted = _output(groups, [name for name, group in groups.items() if group.predicted])
    rival = _output(groups, [name for name, group in groups.items() if group.in_rival])
    yield Paragraph(f"The rule predicts {predicted}, but {rival} is best.")


def _labels(size: Expression) -> str:
    return "1 label" if size == ONE else f"{as_text(size)} labels"


def _listed(words: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]


def _atom(groups: Mapping[str, FamilyGroup], atom: FamilyAtom) -> str:
    counts = dict(zip(groups, atom.relevant))
    if all(count == ZERO for count in counts.values()):
        return "no label"
    if all(count == groups[name].size for name, count in counts.items()):
        return "all labels"
    if len(groups) == 1:
        return f"any {as_text(counts['A'])}"
    parts = [
        name if count == groups[name].size else f"any {as_text(count)} of {name}"
        for name, count in counts.items()
        if count != ZERO
    ]
    return _listed(parts, "and")


def _output(groups: Mapping[str, FamilyGroup], chosen: Sequence[str]) -> str:
    if len(chosen) == len(groups):
        return "the set of all labels"
    return _listed(chosen, "with") if chosen else "the empty set"


def _some_sizes(family: Family) -> list[dict[str, int]]:
    return [{"n": family.start + family.step * k} for k in (10, 11, 37)]


def _is_uniform(
    family: Family, atoms: Sequence[FamilyAtom], points: Sequence[Mapping[str, int]]
) -> bool:
    """This is judged at a few large n, because only the wording depends on it."""

    def share(atom: FamilyAtom, at: Mapping[str, int]) -> Any:
        sizes = (int(evaluate(group.size, at)) for group in family.groups.values())
        counts = (int(evaluate(count, at)) for count in atom.relevant)
        return evaluate(atom.mass[0], at) / prod(map(comb, sizes, counts))

    is_in_n_alone = set(points[0]) == {"n"}
    return is_in_n_alone and all(len({share(x, at) for x in atoms}) == 1 for at in points)


def _gains(atom: FamilyAtom, at: Mapping[str, int]) -> bool:
    """With parameters, the slope of a mass that gains is 1 less its limit, and else minus that."""
    if len(atom.mass) == 1 or set(at) == {"n"}:
        return len(atom.mass) > 1 and evaluate(atom.mass[1], at) > 0
    return bool(to_sympy(call("+", *atom.mass[:2]), at).factor() != 0)


def upper_bound_page(proof: RegretCertificate) -> Iterator[Block]:
    if not (upper := proof.upper):
        return
    if isinstance(upper, Sandwich):
        yield from _sandwich_page(proof.claim, upper)
        return
    regions = list(_regions(upper.weights, ()))
    clashes = [name for name, _ in proof.claim.parameters if name in SIZES]
    margins = [margin for _, weights in regions for margin in weights]
    yield section("Upper bound: why no distribution is worse")
    yield Paragraph(f"{GROUPS} On a labelling, let the slack be")
    weighted = " - Σ weight·margin" if margins else ""
    room = f"{as_text(upper.bound)} - loss(prediction) + loss(rival)"
    if proof.claim.ratio:
        room = f"({as_text(upper.bound)})·loss(rival) - loss(prediction)"
    yield Paragraph(Code(room + weighted))
    if margins:
        yield Paragraph("No margin is negative in expectation. The weights are:")
        rows = [
            [" and ".join(conditions) or "always", margin, weight]
            for conditions, weights in regions
            for margin, weight in (weights or {"none": ""}).items()
        ]
        rows = [
            [re.sub(rf"\b(?![{''.join(SIZES)}])([a-z])_", r"\1", x) for x in row] for row in rows
        ]
        yield Table(["where", "margin", "weight"], rows)
        yield from (aside(f"In this table, {x}_ is the parameter {x}.") for x in clashes)
        yield Bullets(list(dict.fromkeys(map(_meaning, margins))))
    if upper.distance is not None:
        yield Paragraph(
            f"The slack is negative only within distance {upper.distance} of the rival. No such "
            "labelling outweighs the mode, and the mode's own slack makes up for all of them."
        )
    else:
        yield Paragraph("The slack is never negative, so neither is its expectation.")
    scope = scope_in_words(Topic.of(proof.claim), upper.start)
    cases = _leaves(upper.splits) + (0 if upper.distance is None else _leaves(upper.near_splits))
    yield Paragraph(
        f"The kernel checked that for {scope}, in {cases} cases of the counts. "
        "In each it is a ratio of polynomials without a negative coefficient."
    )


def _sandwich_page(claim: RegretClaim, proof: Sandwich) -> Iterator[Block]:
    rate, low = as_text(proof.rate), as_text(proof.low)
    tolerance = claim.error.partition(":")[2] if claim.error else "0"
    yield section("Upper bound: why no distribution is worse")
    variables = ["n", *dict(claim.parameters)]
    high = to_sympy(f"{low} + {claim.upper} - ({rate})*({tolerance})", variables)
    own = "the rule's own loss" if rate == "1" else f"({rate})·(the rule's own loss)"
    yield Paragraph("On every pair of labellings,")
    yield Paragraph(Code(f"{low} <= loss - {own} <= {shortest(high)}"))
    yield Paragraph(
        "Take expectations for the prediction and for a rival, and subtract. The prediction's own "
        f"risk exceeds the rival's by at most {tolerance}, so its regret is at most {claim.upper}. "
        f"The kernel checked the inequalities in {_leaves(proof.splits)} cases of the counts."
    )


def _regions(
    weights: Weights, conditions: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], dict[str, str]]]:
    if not isinstance(weights, Choice):
        yield conditions, {margin: as_text(weight) for margin, weight in weights.items()}
        return
    test = weights.condition
    sides = test.arguments if isinstance(test, Call) and test.function == "-" else (test, ZERO)
    left, right = map(as_text, sides)
    yield from _regions(weights.then, (*conditions, f"{left} >= {right}"))
    yield from _regions(weights.otherwise, (*conditions, f"{left} < {right}"))


def _meaning(margin: str) -> str:
    if margin in SIZES:
        return f"A group's letter: {OF_A_GROUP}."
    word = next(word for word in margin.split() if word in MARGINS)
    return f"{word}: {MARGINS[word]}."


def _leaves(splits: Splits) -> int:
    return 1 if splits is None else _leaves(splits.first) + _leaves(splits.second)
