"""A certificate for all n, in words. This file has its witnesses."""

from collections.abc import Iterator, Mapping, Sequence
from math import comb, prod
from string import ascii_uppercase
from typing import Any

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.symbols import to_sympy
from proofcheck.formulas.trees import ONE, ZERO, call
from proofcheck.kernel.all_n.certificate import (
    Family,
    FamilyAtom,
    FamilyGroup,
    InequalityCertificate,
    RegretCertificate,
)
from proofcheck.kernel.check import Certificate
from proofcheck.kernel.expression import Expression, evaluate
from proofcheck.views.blocks import Block, Paragraph, Table, Text, aside, section

from .upper_bounds import leaves, upper_bound_page


def certificate_page(proof: Certificate, with_witnesses: bool) -> Iterator[Block]:
    """Yield the proof that a certificate for all n holds. One about a single n has no page."""
    if isinstance(proof, InequalityCertificate):
        yield section(f"Why {proof.claim.smaller} <= {proof.claim.larger}")
        yield Paragraph(
            f"The kernel checked the difference in {leaves(proof.splits)} cases of the counts. "
            "In each it is a ratio of polynomials without a negative coefficient."
        )
    elif isinstance(proof, RegretCertificate):
        if with_witnesses and proof.claim.lower not in (None, "0"):
            yield from lower_bound_page(proof)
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
        yield Paragraph(f"To break ties, a vanishing mass goes to having {where} relevant.")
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
