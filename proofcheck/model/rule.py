"""The base class of decision rules.

A rule is defined by its margins: it may make a decision exactly when they are all >= 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement, islice, product
from typing import Any, ClassVar, NamedTuple

from proofcheck.errors import InputError, InternalError

from .conventions import TIES
from .loss import Loss
from .outputs import SETS, Groups, Labelling, Output, Outputs, all_labellings
from .own.function import UserFunction
from .statistics import Decidable, Quantity, Statistics


class Decision(NamedTuple):
    output: Output
    first: Labelling = ()  # the first stage's output, for a rule with two stages
    path: str = ""  # the way to the output, for a rule that has several


class Margin(NamedTuple):
    name: str  # as certificates refer to it; labels count from 1
    value: Quantity
    strict: bool = False  # in a decision tree, a yes needs more than 0


class Case(NamedTuple):
    """The rule makes `decision`, and is compared with `rival`."""

    decision: Decision
    rival: Output
    choices: tuple[Labelling, ...] = ()  # the way in which each disjunctive assumption holds

    def columns(self) -> list[tuple[int, ...]]:
        """Return, for each label, its entries in the decision, the rival and the choices."""
        rows = self.decision.output, self.decision.first, self.rival, *self.choices
        return list(zip(*filter(None, rows)))

    def groups(self) -> Groups:
        """Return the groups of labels that the case cannot tell apart."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for label, column in enumerate(self.columns()):
            groups.setdefault(column, []).append(label)
        return tuple(map(tuple, groups.values()))

    def disagreement(self) -> int:
        return sum(abs(a - b) for a, b in zip(self.decision.output, self.rival))


@dataclass(frozen=True)
class Rule(ABC):
    name: str
    outputs: Outputs = field(default=SETS, kw_only=True, repr=False)

    max_n: ClassVar[int]  # of an exact worst case; the kernel checks no more
    conventions: ClassVar[tuple[str, ...]] = (TIES,)
    uses_votes: ClassVar[bool] = False  # so its margins are not linear in the distribution
    two_stages: ClassVar[bool] = False
    has_paths: ClassVar[bool] = False  # so its cases are listed, and cannot be averaged
    hides_ties: ClassVar[bool] = False  # a margin of 0 need not mean a second output
    symmetric: ClassVar[bool] = True  # permuting the labels permutes its admissible outputs

    @abstractmethod
    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        """Yield the margins of a decision. They define the rule."""

    @abstractmethod
    def decisions(self, P: Decidable) -> Iterator[Decision]:
        """Yield the admissible decisions, lazily. The default tie-break comes first."""

    def admits(self, P: Decidable, decision: Decision) -> bool:
        """Return whether some way of breaking ties leads the rule to this decision."""
        return all(m.value > 0 if m.strict else m.value >= 0 for m in self.margins(P, decision))

    def may_output(self, P: Decidable, output: Output) -> bool:
        if self.hides_ties:
            return any(decision.output == output for decision in self.decisions(P))
        return self.admits(P, Decision(output))

    @property
    def min_n(self) -> int:
        return 1

    @property
    def losses(self) -> tuple[Loss, ...]:
        """The losses that the rule itself consults."""
        return ()

    @property
    def code(self) -> UserFunction | None:
        """The user's function, for a rule that has no margins until it is traced."""
        return None

    @property
    def tolerates(self) -> str | None:
        """The kind of error that `loosened` allows for."""
        return None

    @property
    def sees_only_marginals(self) -> bool:
        """Whether an error in the marginals has a meaning, though the rule `tolerates` none."""
        return False

    def loosened(self, P: Statistics, decision: Decision, error: Fraction) -> Iterator[Margin]:
        """Yield margins that are all >= 0 exactly when the rule may decide so within the error."""
        raise InternalError(f"{self.name} has no margins under an error")

    def estimate(self, P: Statistics, decision: Decision, error: Fraction) -> list[Fraction]:
        """Return scores within the error that lead to the decision, without a tie if possible."""
        return []

    def require_size(self, n: int) -> None:
        """Refuse an n at which the rule has no meaning."""
        if self.min_n > n:
            raise InputError(f"{self.name} needs at least {self.min_n} labels; got n = {n}")

    def suited_to(self, loss: Loss) -> "Rule":
        """Return the rule that is meant, where that depends on the loss."""
        return self

    def on_top_set(self, count: int) -> "Rule | None":
        """Return a rule for the set of this rule's highest labels, if there is a linear one."""
        return None

    def all_decisions(self, n: int) -> Iterable[Decision]:
        firsts = list(all_labellings(n)) if self.two_stages else [()]
        return (Decision(output, first) for output in self.outputs.every(n) for first in firsts)

    def cases(self, n: int, choices: int, *, up_to_symmetry: bool) -> Iterator[Case]:
        """Yield each decision with each rival; if `up_to_symmetry`, only up to a relabelling."""
        if self.outputs != SETS or self.has_paths:
            for decision in self.kinds_of_decision(n) if up_to_symmetry else self.all_decisions(n):
                for rival in self.outputs.every(n):
                    for chosen in product(all_labellings(n), repeat=choices):
                        yield Case(decision, rival, chosen)
            return
        columns = list(product((1, 0), repeat=2 + choices + self.two_stages))
        if up_to_symmetry:
            rows = (zip(*table) for table in combinations_with_replacement(columns, n))
        else:
            rows = (zip(*table) for table in product(columns, repeat=n))
        for h, rival, *rest in rows:
            first = rest[choices] if self.two_stages else ()
            yield Case(Decision(h, first), rival, tuple(rest[:choices]))

    def kinds_of_decision(self, n: int) -> Iterable[Decision]:
        """Return the decisions of a symmetric rule, up to a relabelling."""
        return islice(self.all_decisions(n), None if self.outputs.has_groups else 1)

    def relabelled(self, decision: Decision) -> tuple[Sequence[int], Decision]:
        """Return an order of the labels, and the decision as `kinds_of_decision` lists it then."""
        return range(len(decision.output)), decision

    def is_always_tied(self, decision: Decision) -> bool:
        """Return whether the decision rests on a tie that its margins do not show."""
        return False

    def definition(self) -> dict[str, Any]:
        """Return what a certificate's claim must hold, besides the name, to define this rule."""
        return {}
