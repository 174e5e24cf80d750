"""A worst-case question, and the cases that it falls into."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations_with_replacement, permutations, product, starmap
from numbers import Integral
from typing import NamedTuple

from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.definitions import MAX_N_TREE, rule_named
from proofcheck.model.assumptions import Assumption, as_assumption
from proofcheck.model.evaluation import require_enough_labels, require_fit
from proofcheck.model.losses import Loss, as_loss
from proofcheck.model.outputs import Output, all_labellings
from proofcheck.model.rules import Decision, Own, Rule, RuleLike, as_rule
from proofcheck.model.statistics import Quantity, Statistics
from proofcheck.model.tree import Tree

Groups = tuple[tuple[int, ...], ...]


def singletons(n: int) -> Groups:
    return tuple((label,) for label in range(n))


class Case(NamedTuple):
    """The rule makes `decision`, and is compared with `rival`."""

    decision: Decision
    rival: Output

    def columns(self) -> list[tuple[int, ...]]:
        """What the case says about each label."""
        return list(zip(*filter(None, (self.decision.output, self.decision.first, self.rival))))

    def groups(self) -> Groups:
        """The labels that the case cannot tell apart."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for label, column in enumerate(self.columns()):
            groups.setdefault(column, []).append(label)
        return tuple(map(tuple, groups.values()))

    def disagreement(self) -> int:
        return sum(abs(a - b) for a, b in zip(self.decision.output, self.rival))


@dataclass(frozen=True)
class Problem:
    rule: Rule
    loss: Loss
    n: int
    given: tuple[Assumption, ...] = ()
    independent: bool = False  # only a search can assume it

    @property
    def assumed(self) -> tuple[str, ...]:
        return (*map(str, self.given), *["independent"] * self.independent)

    def __str__(self) -> str:
        given = f", given {' and '.join(self.assumed)}," if self.assumed else ""
        return f"{self.rule.name} under {self.loss.name} loss{given} at n = {self.n}"

    def constraints(self, P: Statistics) -> dict[str, Quantity]:
        """The assumptions hold exactly when these are all >= 0."""
        return {m.name: m.value for assumption in self.given for m in assumption.margins(P)}

    def cases(self, *, reduced: bool = True) -> list[Case]:
        """All cases; if `reduced`, up to a permutation of the labels where the rule allows."""
        reduced &= self.rule.symmetric
        if isinstance(self.rule, Tree):
            return list(starmap(Case, product(self.rule.leaves(), all_labellings(self.n))))
        if self.rule.ranks:
            rankings = list(permutations(range(1, self.n + 1)))
            predictions = rankings[:1] if reduced else rankings
            return [Case(Decision(z), rival) for z, rival in product(predictions, rankings)]
        columns = list(product((1, 0), repeat=3 if self.rule.two_stages else 2))
        choices = (
            combinations_with_replacement(columns, self.n)
            if reduced
            else product(columns, repeat=self.n)
        )
        rows = (zip(*choice) for choice in choices)
        return [Case(Decision(h, first[0] if first else ()), rival) for h, rival, *first in rows]


def pose(
    rule: RuleLike,
    loss: str | Loss,
    n: int,
    given: str | Iterable[str | Assumption] = (),
    *,
    limited: bool = True,
) -> Problem:
    """The problem that these arguments name, or the reason why there is none."""
    rule, loss = as_rule(rule), as_loss(loss)
    require_fit(rule, loss)
    if not isinstance(n, Integral) or n < 2:
        raise InputError(f"n must be a whole number of labels, at least 2; got {n!r}")
    if limited and n > (limit := largest_n(rule)):
        raise LimitError(
            f"the exact worst case of {rule.name} is limited to n <= {limit}; got n = {n}. "
            "Use `search` for a lower bound, or a run of smaller n to see the trend"
        )
    require_enough_labels(rule, n)
    assumptions = map(as_assumption, [given] if isinstance(given, str) else given)
    return Problem(rule, loss, int(n), tuple(dict.fromkeys(assumptions)))


def largest_n(rule: Rule) -> int:
    """Nothing is computed that the kernel would refuse to check."""
    if isinstance(rule, Own):
        return MAX_N_TREE
    return rule_named("gfm" if rule.name.startswith("optimal:") else rule.name, 2).max_n
