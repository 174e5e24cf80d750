"""A worst-case question: its setting, which holds for every n, and the same at one n."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from numbers import Integral
from typing import Any, Literal

from proofcheck.errors import InputError, LimitError

from .arithmetic import UNBOUNDED, bound_at, level_at
from .assumptions import INDEPENDENT, Assumption, Given, as_assumptions
from .conventions import RATIO, TIES, TIES_GIVEN
from .distribution import Distribution
from .estimates import ErrorBound, as_error
from .evaluation import paired, require_labels_for, satisfies
from .loss import Loss
from .losses import LossLike, warn_of_zero_over_zero
from .outputs import RANKINGS, SETS, Labelling, Output
from .own.function import UserFunction
from .rule import Case, Decision, Margin, Rule
from .rules import RuleLike
from .statistics import Quantity, Statistics

MAX_N_WITH_CHOICES = 8
MAX_N_WITH_ESTIMATE = 12
MAX_N_TABLE = {SETS: 7, RANKINGS: 6}
MAX_CASES = 50_000
HORIZON = 64  # sizes at which the formulas in a claim about every n are tried before any work
ROUNDING = Fraction(1, 10**10)  # of the largest float that a user's function has used


@dataclass(frozen=True)
class Setting:
    """What is asked, at any n. With `ratio`, two risks are divided and not subtracted."""

    rule: Rule
    loss: Loss
    given: tuple[Assumption, ...] = ()
    error: ErrorBound | None = None
    ratio: bool = False

    def at(self, n: int) -> "Question":
        """Return the question about n labels, or raise the reason why there is none."""
        if not isinstance(n, Integral) or n < 2:
            raise InputError(f"n must be a whole number of labels, at least 2; got {n!r}")
        question = Question(self.rule, self.loss, self.given, self.error, self.ratio, n=int(n))
        question.require_meaning()
        return question

    def require_meaning_from(self, start: int, bound: str = "0") -> None:
        """Refuse a claim whose levels leave their range, or whose bound has no value, at some n."""
        bound_at(bound, start)
        for n in range(start, start + HORIZON):
            with suppress(LimitError):
                self.at(n)
                bound_at(bound, n)

    @property
    def assumed(self) -> tuple[str, ...]:
        return tuple(map(str, self.given))

    @property
    def names(self) -> dict[str, Any]:
        """The question as it is spelt, without its n. Results have these fields too."""
        spelt = {"rule": self.rule.name, "loss": self.loss.name, "given": self.assumed}
        return spelt | {"error": self.error and str(self.error), "ratio": self.ratio}

    @property
    def independent(self) -> bool:
        return INDEPENDENT in self.given

    @property
    def losses(self) -> tuple[Loss, ...]:
        return tuple(dict.fromkeys([self.loss, *self.rule.losses]))

    @property
    def conventions(self) -> tuple[str, ...]:
        found = [*self.rule.conventions, *(x for loss in self.losses for x in loss.conventions)]
        found += [self.error.convention] if self.error else []
        narrowed = TIES_GIVEN.format(" and ".join(self.assumed)) if self.given else TIES
        found = [narrowed if convention == TIES else convention for convention in found]
        return tuple(dict.fromkeys([*found, RATIO] if self.ratio else found))

    @property
    def functions(self) -> list[UserFunction]:
        """The user's own rule and losses."""
        return list(filter(None, [self.rule.code, *(loss.code for loss in self.losses)]))

    @property
    def rounding(self) -> Fraction:
        """The largest excess that may be due to the floats that the user's functions have used."""
        sizes = [size for function in self.functions for size in function.rounded]
        return ROUNDING * math.ceil(max(1, *sizes)) if sizes else Fraction(0)


@dataclass(frozen=True, kw_only=True)
class Question(Setting):
    """A setting at one n. A ratio is found by maximising risk - rate·(rival's risk) at some rates.

    The worst case normally counts every tie. If `ties` is "excluded", it is over the distributions
    without one. If it is that or "shown", tracing an own rule keeps each comparison that can tie.
    """

    n: int
    rate: Fraction = Fraction(1)
    ties: Literal["counted", "shown", "excluded"] = "counted"

    def __str__(self) -> str:
        given = f", given {' and '.join(self.assumed)}," if self.given else ""
        error = f" with the error {self.error}" if self.error else ""
        return f"{self.rule.name}{error} under {self.loss.name} loss{given} at n = {self.n}"

    @property
    def setting(self) -> Setting:
        return Setting(self.rule, self.loss, self.given, self.error, self.ratio)

    @property
    def can_exclude_ties(self) -> bool:
        """Whether the cases are linear, and a margin is 0 exactly where the rule has a tie."""
        hides_ties = (self.loss.on_top_set() and not self.on_top_sets()) or self.rule.hides_ties
        is_linear = not (self.independent or self.rule.uses_votes or self.tolerates_regret)
        return is_linear and bool(self.rule.code or not hides_ties)

    def on_top_sets(self) -> "Question | None":
        """Return the same question about sets, if the loss sees only the set of the top K."""
        if (loss := self.loss.on_top_set()) and (rule := self.rule.on_top_set(loss.size or 0)):
            return replace(self, rule=rule, loss=loss)
        return None

    # Symmetry

    @property
    def symmetric(self) -> bool:
        """Whether cases that differ by a permutation of the labels have the same answer."""
        is_blind = self.rule.symmetric and all(assumption.symmetric for assumption in self.given)
        return is_blind and all(loss.is_symmetric(self.n) for loss in self.losses)

    @property
    def can_average(self) -> bool:
        """Whether a case may be averaged over the labels that it cannot tell apart."""
        is_convex = all(assumption.convex for assumption in self.given)
        by_cells = all(loss.by_counts for loss in self.losses) and not self.rule.has_paths
        return is_convex and by_cells and self.symmetric

    @property
    def disjunctions(self) -> list[Assumption]:
        return [assumption for assumption in self.given if assumption.has_choice]

    def cases(self, *, reduced: bool = True) -> Iterator[Case]:
        """Yield all cases; if `reduced`, up to a permutation of the labels where that is valid."""
        size, count = self.loss.size, len(self.disjunctions)
        for case in self.rule.cases(self.n, count, up_to_symmetry=reduced and self.symmetric):
            if size is None or sum(case.decision.output) == sum(case.rival) == size:
                yield case

    # The program of a case

    def objective(self, P: Statistics, prediction: Output, rival: Output) -> Quantity:
        """Return how much more the prediction risks than the rival."""
        return P.risk(self.loss, prediction) - self.rate * P.risk(self.loss, rival)

    @property
    def has_estimate(self) -> bool:
        """Whether the rule sees a second distribution. If not, its margins allow for any error."""
        return self.error is not None and self.error.kind != self.rule.tolerates

    @property
    def tolerates_regret(self) -> bool:
        """Whether every output within some regret counts, so that ties have no meaning."""
        return self.error is not None and self.error.kind == "regret"

    @property
    def tolerance(self) -> Fraction:
        return level_at(self.error.level, self.n) if self.error else Fraction(0)

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        """Return what must be >= 0 for the rule to decide so, on the estimate if there is one."""
        if self.error and not self.has_estimate:
            margins = self.rule.loosened(P, decision, self.tolerance)
        else:
            margins = self.rule.margins(P, decision)
        return (m._replace(strict=True) for m in margins) if self.ties == "excluded" else margins

    def constraints(
        self, P: Statistics, choices: tuple[Labelling, ...] = ()
    ) -> dict[str, Quantity]:
        """Return the margins of the linear assumptions, except any whose choice is not given."""
        chosen = dict(zip(self.disjunctions, choices))
        kept = (a for a in self.given if a in chosen or not a.has_choice)
        return {m.name: m.value for a in kept for m in a.margins(P, chosen.get(a, ()))}

    # On one distribution

    def allows(self, P: Distribution) -> bool:
        return satisfies(P, self.given)

    def risks(
        self, P: Distribution, prediction: Output
    ) -> tuple[Output, tuple[Fraction, Fraction]]:
        """Return the best output, and the pair of the prediction's risk and the least risk."""
        best = self.loss.best(P)
        return best, (self.loss.risk(P, prediction), self.loss.risk(P, best))

    def measure(self, risk: Fraction, rivals_risk: Fraction) -> Fraction:
        """Return the regret or the ratio. A ratio of 0/0 counts as 0, below every other."""
        if not self.ratio:
            return risk - rivals_risk
        return risk / rivals_risk if rivals_risk else UNBOUNDED if risk else Fraction(0)

    # What is refused or warned of before any work

    @property
    def max_n(self) -> int:
        limits = [(self.on_top_sets() or self).rule.max_n]
        limits += [MAX_N_WITH_CHOICES] if self.disjunctions or self.independent else []
        limits += [MAX_N_WITH_ESTIMATE] if self.has_estimate else []
        if any(loss.is_tabled for loss in self.losses):
            limits.append(MAX_N_TABLE[self.loss.outputs])
        return min(limits)

    def require_solvable(self) -> None:
        if self.n > self.max_n:
            raise LimitError(
                f"this exact worst case of {self.rule.name} is limited to n <= {self.max_n}; "
                f"got n = {self.n}. Use `search` for a lower bound, or a run of smaller n to see "
                "the trend"
            )
        cases = () if self.rule.code else (self.on_top_sets() or self).cases()
        if not self.independent and next(islice(cases, MAX_CASES, None), None):
            raise LimitError(f"{self} has more than {MAX_CASES:,} cases; try a smaller n")

    def require_meaning(self) -> None:
        self.rule.require_size(self.n)
        for loss in self.losses:
            require_labels_for(loss, self.n)
        if len({loss.name for loss in self.losses}) < len(self.losses):
            raise InputError(f"two different losses have the name {self.loss.name}")
        if len(self.disjunctions) > 2:
            raise InputError("at most two assumptions may be about the gap or the mode")
        if self.tolerance < 0:
            raise InputError(
                f"an error cannot be negative; at n = {self.n}, {self.error} is {self.tolerance}"
            )
        if self.error and self.has_estimate:
            self._require_an_estimate(self.error.kind)

    def _require_an_estimate(self, kind: str) -> None:
        rule = self.rule
        if kind == "regret":
            raise InputError("a tolerated regret is for optimal:LOSS; `transfer` asks that")
        if rule.uses_votes:
            raise InputError(f"an error needs a linear rule, and the votes of {rule.name} are not")
        if kind == "marginal" and not (rule.code or rule.sees_only_marginals):
            raise InputError(
                f"{rule.name} sees more than the marginals, so their error does not say what it "
                f"predicts; use tv:{self.tolerance}"
            )

    def check_losses(self) -> None:
        """Look at every value of each loss: warn of 0/0, and refuse a ratio of negative losses."""
        for loss in self.losses:
            warn_of_zero_over_zero(loss, self.n)
        if self.ratio and (least := self.loss.extremes(self.n)[0]) < 0:
            raise InputError(f"a ratio needs a loss that is never negative; it reaches {least}")
        if self.ratio and self.loss.code and self.loss.code.rounded:
            sizes = (size for size in self.loss.code.rounded if size <= self.rounding)
            if noise := max(sizes, default=0):  # it may stand for 0, and a ratio divides by it
                raise InputError(
                    f"{self.loss.name} has the value {noise:.0e}, which may be due to the rounding "
                    "of floats; a ratio needs exact zeros, so compute the loss with Fraction"
                )


def pose(
    rule: RuleLike,
    loss: LossLike,
    n: int,
    given: Given = (),
    error: str | ErrorBound | None = None,
    ratio: bool = False,
) -> Question:
    """Return the question that these arguments name, or raise the reason why there is none."""
    size = n if isinstance(n, Integral) and n >= 2 else 2
    return setting_of(rule, loss, given, error, ratio, probed_at=size).at(n)


def setting_of(
    rule: RuleLike,
    loss: LossLike,
    given: Given = (),
    error: str | ErrorBound | None = None,
    ratio: bool = False,
    *,
    probed_at: int = 2,
) -> Setting:
    """Return a setting. If the rule and the loss are functions, the rule is run to see its kind."""
    rule, loss = paired(rule, loss, Distribution({(0,) * min(probed_at, MAX_N_TABLE[SETS]): 1}))
    within = None if error is None else as_error(error)
    return Setting(rule, loss, as_assumptions(given), within, bool(ratio))
