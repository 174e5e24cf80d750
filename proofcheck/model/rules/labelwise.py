"""Rules that decide one label at a time."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from proofcheck.errors import InputError
from proofcheck.model.arithmetic import Level, level_at
from proofcheck.model.conventions import NULL_EVENTS, TIES, VOTES
from proofcheck.model.outputs import Labelling
from proofcheck.model.rule import Decision, Margin, Rule
from proofcheck.model.statistics import Decidable, Quantity, Statistics


class Labelwise(Rule):
    @abstractmethod
    def lead(self, P: Statistics, i: int, decided: Sequence[int]) -> Quantity:
        """Return the lead of 1 over 0 for label i. `decided` holds at least the bits before i."""

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        h = decision.output
        for i in P.labels():
            lead = self.lead(P, i, h)
            yield Margin(f"label {i + 1}", lead if h[i] else -1 * lead)

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        prefixes: list[Labelling] = [()]
        while prefixes:
            h = prefixes.pop()
            if len(h) == P.n:
                yield Decision(h)
            else:
                prefixes += [(*h, bit) for bit in reversed(_bits_for(self.lead(P, len(h), h)))]


def towards(scores: Sequence[Fraction], h: Labelling, error: Fraction) -> list[Fraction]:
    """Move each score as far towards its label's bit as the error allows."""
    up, down = Fraction(1), Fraction(0)
    return [min(x + error, up) if bit else max(x - error, down) for x, bit in zip(scores, h)]


def _bits_for(lead: Fraction) -> tuple[int, ...]:
    return (0, 1) if lead == 0 else (int(lead > 0),)


def _conditional_lead(P: Statistics, i: int, known: dict[int, int]) -> Quantity:
    """Return a value with the sign of P(Yi = 1 | known) - 1/2, or 0 if `known` never happens."""
    return P.chance(known | {i: 1}) - P.chance(known | {i: 0})


@dataclass(frozen=True)
class Threshold(Labelwise):
    level: Level

    max_n = 24

    def lead(self, P: Statistics, i: int, decided: Sequence[int]) -> Quantity:
        return P.marginal(i) - level_at(self.level, P.n) * P.one()

    def require_size(self, n: int) -> None:
        if not 0 <= (level := level_at(self.level, n)) <= 1:
            raise InputError(f"{self.name} needs a threshold from 0 to 1; at n = {n} it is {level}")

    @property
    def tolerates(self) -> str:
        return "marginal"

    def loosened(self, P: Statistics, decision: Decision, error: Fraction) -> Iterator[Margin]:
        if level_at(self.level, P.n) in (0, 1):
            raise InputError("under an error the threshold must lie strictly between 0 and 1")
        return (Margin(m.name, m.value + error * P.one()) for m in self.margins(P, decision))

    def estimate(self, P: Statistics, decision: Decision, error: Fraction) -> list[Fraction]:
        return towards(list(map(P.marginal, range(P.n))), decision.output, error)


class Chain(Labelwise):
    max_n = 7
    conventions = (TIES, NULL_EVENTS)
    symmetric = False

    def lead(self, P: Statistics, i: int, decided: Sequence[int]) -> Quantity:
        return _conditional_lead(P, i, dict(enumerate(decided[:i])))


def votes_for(P: Statistics, i: int) -> Quantity:
    return P.total(lambda j: P.vote(i, j), without=i)


class CalibratedRanking(Labelwise):
    max_n = 24
    conventions = (TIES, VOTES)
    uses_votes = True

    def score(self, P: Statistics, i: int) -> Quantity:
        return votes_for(P, i) + P.marginal(i)

    def calibration(self, P: Statistics) -> Quantity:
        """Return the score of the artificial label that separates relevant from irrelevant."""
        return P.total(lambda j: P.one() - P.marginal(j))

    def lead(self, P: Statistics, i: int, decided: Sequence[int]) -> Quantity:
        return self.score(P, i) - self.calibration(P)


class DependentRelevance(Rule):
    """Decide each label by its marginal, then again given the first decision on all others."""

    max_n = 8
    conventions = (TIES, NULL_EVENTS)
    two_stages = True
    hides_ties = True

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        stages = ("first", decision.first, ()), ("label", decision.output, decision.first)
        for (stage, h, known), i in product(stages, P.labels()):
            lead = _conditional_lead(P, i, dict(enumerate(known)))
            yield Margin(f"{stage} {i + 1}", lead if h[i] else -1 * lead)

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        def stage(known: Labelling) -> Iterator[Labelling]:
            leads = (_conditional_lead(P, i, dict(enumerate(known))) for i in range(P.n))
            return product(*map(_bits_for, leads))

        return (Decision(h, first) for first in stage(()) for h in stage(first))
