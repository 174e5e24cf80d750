"""Why a family of distributions approaches a regret, for each n of a progression.

The labels fall into groups. An atom says how many of each group are relevant, and spreads its mass
evenly over all such labellings. So the labels of a group are alike, and each of their margins has
the sign of their sum. Masses are polynomials in ε, and everything is checked for all small ε > 0.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import comb, prod
from typing import Any

from ..algebra import SYMBOLIC, Ratio, falling, in_epsilon
from ..errors import Rejected
from ..expression import Expression, evaluate, parse
from ..limits import MAX_ODD_LABELS, MAX_RIVALS, require_at_most
from .certificate import Family
from .definitions import HALF, Group, Groups, Loss, Margins, Rule, Subject, prediction
from .splits import Goal, require_everywhere

CHOICE = ["in", "out"]  # how many labels of the growing group another output has, and lacks


def size_of(family: Family, k: Ratio) -> Ratio:
    return family.start + family.step * k


def check_family(subject: Subject, family: Family, tie_free: bool) -> tuple[Ratio, Ratio]:
    """Return the limits of the prediction's risk and the rival's, at the subject's n.

    A subject without values serves every n, which is then start + step·k for any natural k.
    """
    n = subject.values.get("n", size_of(family, Ratio.variable("k")))
    P = Mixture(family, n, subject.parameters)
    for goal in P.goals(subject, tie_free):
        goal.require()
    if subject.rule.minimises:
        require_everywhere(Rivals(subject.rule, P, tie_free).goals, CHOICE, family.splits)
    return P.risks(subject.loss)


def require_reached(subject: Subject, family: Family, tie_free: bool, lower: str) -> None:
    risk, rivals_risk = check_family(subject, family, tie_free)
    if subject.ratio:
        Goal("the prediction's risk", risk, strict=True).require()
    if subject.ratio and lower == "unbounded":
        Goal("minus the rival's risk", -rivals_risk).require()
        return
    values = {"n": size_of(family, Ratio.variable("k")), **subject.values}
    excess = -subject.room(evaluate(parse(lower, values), values, SYMBOLIC), risk, rivals_risk)
    Goal(f"the witness's excess over lower, from n = {family.start} on,", excess).require()


def require_one_reached(
    subject: Subject, families: Sequence[Family], tie_free: bool, lower: str
) -> None:
    for family in families[:-1]:
        with suppress(Rejected):
            return require_reached(subject, family, tie_free, lower)
    return require_reached(subject, families[-1], tie_free, lower)


class Mixture:
    """A family's distribution, at one value of n or at a formula for it."""

    def __init__(self, family: Family, n: Ratio, parameters: Mapping[str, Ratio] = {}) -> None:
        def value(formula: Expression) -> Ratio:
            return Ratio.of(evaluate(formula, {**parameters, "n": n}, SYMBOLIC))

        self.family, self.n, self.parameters = family, n, parameters
        self.sizes = {name: value(group.size) for name, group in family.groups.items()}
        self.rival = [name for name, group in family.groups.items() if group.in_rival]
        self.atoms: list[Groups] = [
            {
                name: Group(value(count), self.sizes[name] - value(count), group.predicted)
                for (name, group), count in zip(family.groups.items(), atom.relevant)
            }
            for atom in family.atoms
        ]
        self.limits = [value(atom.mass[0]) for atom in family.atoms]
        self.masses = [in_epsilon(map(value, atom.mass)) for atom in family.atoms]

    def mean(self, statistic: Callable[[Groups], Any]) -> Ratio:
        return Ratio.of(sum(mass * statistic(atom) for atom, mass in zip(self.atoms, self.masses)))

    def risks(self, loss: Loss) -> tuple[Ratio, Ratio]:
        """Return the prediction's risk and the rival's, at ε = 0."""

        def risk(chosen: list[str]) -> Ratio:
            return Ratio.of(sum(x * loss.of(a, chosen) for x, a in zip(self.limits, self.atoms)))

        return risk(prediction(self.atoms[0])), risk(self.rival)

    def goals(self, subject: Subject, tie_free: bool) -> Iterator[Goal]:
        """Yield the goals that make it a distribution that fits the assumptions and the rule."""
        if not (self.n - sum(self.sizes.values())).is_zero():
            raise Rejected("the sizes of a witness's groups do not sum to n")
        if not (Ratio(1) - sum(self.masses)).is_zero():
            raise Rejected("a witness's masses do not sum to 1")
        yield from (Goal("the size of a group", size, strict=True) for size in self.sizes.values())
        for atom, mass in zip(self.atoms, self.masses):
            yield Goal("the mass of an atom", mass)
            for count in (count for group in atom.values() for count in group[:2]):
                if not count.is_whole():
                    raise Rejected("a witness needs whole numbers of labels")
                yield Goal("a number of relevant or irrelevant labels", count)
            yield from (Goal("an assumption's margin", x) for x in subject.size_margins(atom))
        yield from (
            Goal("an assumption's margin", x) for x in self._means(subject.assumption_margins)
        )

        self._require_choices(subject)

        rule, predicted = subject.rule, sum(self.sizes[name] for name in prediction(self.atoms[0]))
        if rule.count is not None and not Ratio.of(predicted - rule.count).is_zero():
            raise Rejected("the witness's prediction does not have the rule's number of labels")
        in_rival = Ratio.of(sum(self.sizes[name] for name in self.rival))
        if subject.cutoff is not None and not (in_rival - predicted).is_zero():
            raise Rejected("the witness's rival does not have as many labels as its prediction")
        if not rule.minimises:
            margins = self._means(lambda atom: rule.margins(atom, self._votes))
            yield from (Goal("a margin of the witness's prediction", x, tie_free) for x in margins)

    def _require_choices(self, subject: Subject) -> None:
        """Require that each assumption which can hold in many ways is seen to hold in one."""
        if subject.levels("independent"):
            raise Rejected("no witness for all n is checked to have independent labels")
        for gap, name in product(subject.levels("gap"), self.sizes):
            lead = self.mean(lambda atom: atom[name].relevant) / self.sizes[name] - HALF  # noqa: B023
            if not any(Goal("", side - gap).is_shown() for side in (lead, -lead)):
                raise Rejected("a marginal of the witness is not seen to keep the gap from 1/2")
        singles = [
            mass
            for atom, mass in zip(self.atoms, self.masses)
            if all((group.relevant * group.irrelevant).is_zero() for group in atom.values())
        ]
        for least in subject.levels("mode"):
            if not any(Goal("", mass - least).is_shown() for mass in singles):
                raise Rejected("no atom of the witness is one labelling with the mode's mass")

    def _means(self, margins: Callable[[Groups], Margins]) -> Iterator[Ratio]:
        for name in margins(self.atoms[0]):
            yield self.mean(lambda atom: margins(atom)[name]())  # noqa: B023

    def _votes(self, name: str) -> Ratio:
        """Return the true votes for a group's labels, against those of all other groups."""
        others = (other for other in self.sizes if other != name)
        votes = (self.sizes[name] * self.sizes[g] * self._vote(name, g) for g in others)
        return Ratio.of(sum(votes))

    def _vote(self, a: str, b: str) -> Ratio:
        wins = self.mean(lambda atom: atom[a].relevant * atom[b].irrelevant)
        differ = wins + self.mean(lambda atom: atom[a].irrelevant * atom[b].relevant)
        # `sign` rejects a chance that is 0 at some n only, where the vote would jump to 1/2.
        return wins / differ if differ.sign() else Ratio(HALF)


class Rivals:
    """For a rule that minimises a risk: no output is better by more than its tolerance."""

    def __init__(self, rule: Rule, P: Mixture, tie_free: bool) -> None:
        assert rule.minimises
        self.loss, self.tolerance, self.tie_free = rule.minimises, rule.tolerance, tie_free
        self.family, self.parameters = P.family, P.parameters
        self.fixed = {g: int(size.scale) for g, size in P.sizes.items() if size.constant()}
        self.growing = [name for name in P.sizes if name not in self.fixed]
        if len(self.growing) > 1:
            raise Rejected("for this rule, only one group of a witness may grow with n")
        require_at_most(MAX_RIVALS, prod(k + 1 for k in self.fixed.values()), "a witness's outputs")

    def goals(self, counts: Mapping[str, Ratio]) -> Iterator[Goal]:
        inside, outside = (counts[name] if self.growing else Ratio(0) for name in CHOICE)
        n = inside + outside + sum(self.fixed.values())
        if (n - self.family.start).is_negative():
            return
        P = Mixture(self.family, n, self.parameters)
        own = P.mean(lambda atom: self.loss.of(atom, prediction(atom))) - self.tolerance
        for choice in product(*(range(size + 1) for size in self.fixed.values())):
            chosen = dict(zip(self.fixed, map(Ratio, choice))) | dict.fromkeys(self.growing, inside)
            predicted = (P.sizes[g] if x.predicted else 0 for g, x in self.family.groups.items())
            if not all((chosen[g] - size).is_zero() for g, size in zip(P.sizes, predicted)):
                risk = P.mean(lambda atom: self._mean_loss(atom, chosen, n))  # noqa: B023
                yield Goal(
                    "another output's risk, less the prediction's,", risk - own, self.tie_free
                )

    def _mean_loss(self, atom: Groups, chosen: Mapping[str, Ratio], n: Ratio) -> Ratio:
        """Return the mean loss on an atom of an output with so many labels of each group."""
        total, predicted = Ratio(0), sum(chosen.values())
        relevant = sum(group.relevant for group in atom.values())
        for outcomes in product(*(_hits(group, chosen[name]) for name, group in atom.items())):
            chance, tp = prod(c for c, _ in outcomes), sum(hits for _, hits in outcomes)
            fp, fn = predicted - tp, relevant - tp
            total += chance * self.loss.at(tp, fp, fn, n - tp - fp - fn)
        return total


def _hits(group: Group, chosen: Ratio) -> Iterator[tuple[Ratio, Ratio]]:
    """Yield the hypergeometric chance of each number of relevant labels among those chosen.

    A fixed number of the group's labels are the odd ones out, and t of those are chosen.
    """
    few_are_relevant = group.relevant.constant() is not None
    if (odd := (group.relevant if few_are_relevant else group.irrelevant).constant()) is None:
        raise Rejected(
            "for this rule, an atom has a fixed number of a group's labels, or lacks one"
        )
    require_at_most(MAX_ODD_LABELS, few := int(odd), "the fixed number of labels in an atom")
    for t in range(few + 1):
        ways = comb(few, t) * falling(chosen, t) * falling(group.size - chosen, few - t)
        if not ways.is_zero():
            yield ways / falling(group.size, few), Ratio(t) if few_are_relevant else chosen - t
