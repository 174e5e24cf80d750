"""Proving that at every point of a range one of some witnesses reaches a formula."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from proofcheck.kernel.algebra import Ratio, Unsettled
from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.certificate import Family
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.lower import CHOICE, Mixture, Rivals, require_one_reached
from proofcheck.kernel.all_n.splits import Goal
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import parse
from proofcheck.progress import Clock
from proofcheck.prover.ranges import Cuts, Range
from proofcheck.prover.splitting import Stuck, find_splits

from .witnesses import RangedWitness


@dataclass(frozen=True)
class LowerProof:
    """The fields of a certificate that prove a lower bound."""

    tie_free: bool
    witnesses: list[dict[str, Any]]
    splits: Any


def prove_reached(
    span: Range, cuts: Cuts, witnesses: Sequence[RangedWitness], formula: str, clock: Clock
) -> LowerProof:
    """Prove that everywhere one of the witnesses reaches a formula, without ties if possible."""
    attempt = partial(_prove_reached, span, cuts, witnesses, formula, clock)
    if not str(span.asked.error).startswith("regret:"):
        with suppress(Stuck):
            return attempt(tie_free=True)
    return attempt(tie_free=False)


def _prove_reached(
    span: Range,
    cuts: Cuts,
    found: Sequence[RangedWitness],
    formula: str,
    clock: Clock,
    *,
    tie_free: bool,
) -> LowerProof:
    listed = [variant for witness in found for variant in witness.variants(span, tie_free)]
    scope = span.scope(cuts, formula, tie_free)
    if span.subject.rule.minimises:
        for variant in listed:
            with suppress(Stuck, Rejected):
                variant["splits"] = _splits_for_rivals(span, cuts, variant, tie_free, clock)
        listed = [variant for variant in listed if "splits" in variant]
    if not listed:
        raise Stuck("no family of witnesses was found")
    families = [certificate.family(variant, span.letters) for variant in listed]
    sizes = [group.size for family in families for group in family.groups.values()]
    less_one = [parse(f"{span.text(x)} - 1", span.variables) for w in found for x in w.sizes]

    def reached(subject: Subject, numbers: Mapping[str, Ratio]) -> list[Goal]:
        with suppress(Rejected):
            require_one_reached(subject, families, tie_free, formula)
            return []
        span.require_settled(subject, [*less_one, *sizes])
        doubts = (_doubt(subject, family, formula, tie_free) for family in families)
        return [next(filter(None, doubts), Goal("the witness's excess", Ratio(-1)))]

    goals = scope.goals(reached, size=lambda numbers: span.start + numbers["k"])
    return LowerProof(tie_free, listed, find_splits(goals, ["k", *scope.variables], clock))


def _splits_for_rivals(
    span: Range, cuts: Cuts, variant: dict[str, Any], tie_free: bool, clock: Clock
) -> Any:
    """Return splits that show, on each stretch, that no other output is better."""
    scope, family = span.scope(cuts), certificate.family(variant, span.letters)
    if span.wholes:
        raise Stuck("the outputs of a witness are not compared under a whole parameter")
    subjects = list(scope.subjects(span.start + Ratio.variable("k"), {}))
    mixtures = [Mixture(family, x.values["n"], x.parameters) for x in subjects]
    rivals = [Rivals(x.rule, P, tie_free) for x, P in zip(subjects, mixtures)]
    return find_splits(lambda counts: (g for x in rivals for g in x.goals(counts)), CHOICE, clock)


def _doubt(subject: Subject, family: Family, formula: str, tie_free: bool) -> Goal | None:
    """Return a goal of a family that a split may yet show, unless another surely fails."""
    try:
        P = Mixture(family, subject.values["n"], subject.parameters)
        goals = list(P.goals(subject, tie_free))
        if formula != "unbounded":
            bound = subject.value(parse(formula, subject.values))
            goals.append(Goal("the witness's excess", -subject.room(bound, *P.risks(subject.loss))))
    except Unsettled as open_sign:
        return Goal("a divisor", open_sign.value, strict=True)
    except Rejected:
        return None
    doubts = [goal for goal in goals if not goal.is_shown()]
    is_hopeless = any(x.value.signs() <= ({-1, 0} if x.strict else {-1}) for x in doubts)
    return None if is_hopeless else next(iter(doubts), None)
