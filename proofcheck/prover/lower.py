"""A proof of a lower bound: witnesses that the kernel accepts, for each n from some start on."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from proofcheck.kernel.algebra import Ratio
from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.lower import CHOICE, Mixture, Rivals, require_reached
from proofcheck.kernel.all_n.splits import Goal
from proofcheck.kernel.all_n.upper import in_progression
from proofcheck.kernel.check import read
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import parse
from proofcheck.kernel.one_n import certificate as one_n
from proofcheck.model.arithmetic import bound_at
from proofcheck.model.question import Question
from proofcheck.progress import Clock
from proofcheck.worstcase.result import WorstCase

from .families import LARGE, Candidates, find_families
from .splitting import Stuck, find_splits

WitnessJson = dict[str, Any]  # in the kernel's format
PADDED_FROM = 5  # labels; the solver's witness for so many may be better than any family


@dataclass(frozen=True)
class LowerBound:
    """The regret approaches `formula` for every n >= start. Witnesses for large n come first."""

    formula: str
    start: int
    witnesses: list[WitnessJson]
    tie_free_from: int | None

    @property
    def has_a_mixed_block(self) -> bool:
        """Whether an atom has a fixed number of the missed labels: several, and yet not all."""
        family = self.witnesses[0]
        return any(
            group["rival"]
            and not group["predicted"]
            and group["size"].isdigit()
            and 1 < int(count) < int(group["size"])
            for atom in family["atoms"]
            for group, count in zip(family["groups"], atom["relevant"])
        )

    def reaches(self, bound: str, start: int) -> bool:
        """Return whether the kernel will see that the witnesses reach a bound from `start` on."""
        if "unbounded" in (self.formula, bound):
            return self.formula == "unbounded"
        claimed, proved = parse(bound, ["n"]), parse(self.formula, ["n"])
        with suppress(Rejected):
            for witness in self.witnesses_from(start):
                sizes = witness["from"], witness["step"]
                Goal("", in_progression(proved, *sizes) - in_progression(claimed, *sizes)).require()
            return True
        return False

    def witnesses_from(self, start: int) -> list[WitnessJson]:
        """Return the witnesses that the sizes from `start` on need, each from its first such n."""
        needed = []
        for witness in self.witnesses:
            first, step = witness["from"], witness["step"]
            if first >= start:
                needed.append(witness)
            elif step and "splits" not in witness:  # splits serve only their own start
                needed.append(witness | {"from": start + (first - start) % step})
            elif step:
                needed.append(witness)
        return needed


def prove_lower_bound(
    question: Question, solved: Callable[[int], WorstCase | None], clock: Clock
) -> LowerBound:
    """Prove a lower bound, from `question.n` on if possible.

    At a small n where the family of witnesses fails, the solver's witness may stand in for it.
    """
    if (count := question.rule.min_n) >= LARGE:
        raise Stuck(
            f"witnesses are looked for at n = {LARGE}, too few labels to choose {count} from"
        )
    if not (found := find_families(question, clock)):
        raise Stuck("time ran out" if clock.is_up else "no family of witnesses was found")
    with suppress(Stuck):
        if question.n <= PADDED_FROM and (padded := _padded(solved, found[1])):
            return _from_families(question, [padded], padded.value, solved, clock)
    return _from_families(question, *found, solved, clock)


def _padded(solved: Callable[[int], WorstCase | None], formula: str) -> Candidates | None:
    """Return the solver's witness with more irrelevant labels, if that would beat a formula."""
    worst = solved(PADDED_FROM)
    sizes = LARGE, LARGE**3
    if not worst or worst.ratio or any(worst.lower <= bound_at(formula, n) for n in sizes):
        return None
    rest = {"size": f"n - {PADDED_FROM}", "predicted": False, "rival": False}
    variants = [
        {
            "groups": [*found["groups"], rest],
            "atoms": [atom | {"relevant": [*atom["relevant"], "0"]} for atom in found["atoms"]],
        }
        for found in _then_the_solvers([], solved, PADDED_FROM)
    ]
    return Candidates(0, 1, variants, str(worst.lower))


def _from_families(
    question: Question,
    families: list[Candidates],
    formula: str,
    solved: Callable[[int], WorstCase | None],
    clock: Clock,
) -> LowerBound:
    checker = _Checker(Subject(**question.names), formula, clock)
    accepted = [checker.for_large_n(family, question.n) for family in families]
    witnesses = [witness for witness, _ in accepted]
    start = max(question.n, max(witness["from"] for witness in witnesses) - len(families) + 1)
    tie_free_from = start if all(tie_free for _, tie_free in accepted) else None
    for n in reversed(range(question.n, start)):
        if witnesses[n % len(families)]["from"] <= n:
            tie_free = True
        elif single := checker.for_one_n(families[n % len(families)].variants, n, solved):
            witnesses.append(single[0])
            tie_free = single[1]
        else:
            break
        start, tie_free_from = n, n if tie_free and tie_free_from == n + 1 else tie_free_from
    return LowerBound(formula, start, witnesses, tie_free_from)


@dataclass(frozen=True)
class _Checker:
    subject: Subject
    formula: str
    clock: Clock

    def for_large_n(self, family: Candidates, least: int) -> tuple[WitnessJson, bool]:
        """Return the family from its earliest start, and whether it is free of ties."""
        starts = [n for n in range(least, least + LARGE) if n % family.step == family.remainder]
        for tie_free in True, False:
            for start in self.clock.each(starts, "checking witnesses"):
                for variant in family.variants:
                    if witness := self._accepted(variant, start, family.step, tie_free):
                        return witness, tie_free
        raise Stuck(f"the witnesses for {self.formula} are not seen to be valid for every large n")

    def for_one_n(
        self, variants: Iterable[WitnessJson], n: int, solved: Callable[[int], WorstCase | None]
    ) -> tuple[WitnessJson, bool] | None:
        listed = list(variants)
        for tie_free in True, False:
            for variant in _then_the_solvers(listed, solved, n):
                if witness := self._accepted(variant, n, 0, tie_free):
                    return witness, tie_free
        return None

    def _accepted(
        self, variant: WitnessJson, start: int, step: int, tie_free: bool
    ) -> WitnessJson | None:
        witness = {"from": start, "step": step, **variant}
        with suppress(Rejected, Stuck):
            family = certificate.family(witness)
            if self.subject.rule.minimises:
                P = Mixture(family, start + step * Ratio.variable("k"))
                for goal in P.goals(self.subject, tie_free):
                    goal.require()
                rivals = Rivals(self.subject.rule, P, tie_free)
                witness["splits"] = find_splits(rivals.goals, CHOICE, self.clock)
            require_reached(self.subject, certificate.family(witness), tie_free, self.formula)
            return witness
        return None


def _then_the_solvers(
    variants: list[WitnessJson], solved: Callable[[int], WorstCase | None], n: int
) -> Iterator[WitnessJson]:
    yield from variants
    if (worst := solved(n)) and worst.certificate:
        found = read(worst.certificate)
        assert isinstance(found, one_n.CertificateAtOneN)
        witness = cast(one_n.Witness, found.witness)  # independent labels never come here
        h, g = witness.case.prediction, witness.case.rival
        groups = [
            {"size": str(len(group)), "predicted": bool(h[group[0]]), "rival": bool(g[group[0]])}
            for group in witness.groups
        ]
        atoms = [
            {
                "relevant": [str(sum(y[i] for i in group)) for group in witness.groups],
                "mass": list(map(str, mass)),
            }
            for y, mass in witness.masses.items()
        ]
        yield {"groups": groups, "atoms": atoms}
