"""Rules that sort the labels by a score."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, groupby, pairwise, permutations, product

from proofcheck.model.conventions import SHARES, TIES, VOTES
from proofcheck.model.loss import Loss
from proofcheck.model.losses import as_loss
from proofcheck.model.optimum import cheapest
from proofcheck.model.outputs import RANKINGS, Outputs, order_of, ranking_of
from proofcheck.model.rule import Decision, Margin, Rule
from proofcheck.model.statistics import Decidable, Quantity, Statistics

from .labelwise import towards, votes_for

_RECALL = as_loss("tp / (tp + fn)")


@dataclass(frozen=True)
class Sorting(Rule):
    outputs: Outputs = field(default=RANKINGS, kw_only=True, repr=False)

    @abstractmethod
    def score(self, P: Statistics, i: int) -> Quantity:
        """Return the score of label i. Higher scores rank first."""

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        for i, j in pairwise(order_of(decision.output)):
            yield Margin(f"{i + 1} over {j + 1}", self.score(P, i) - self.score(P, j))

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        scores = [-self.score(P, i) for i in range(P.n)]
        order = sorted(range(P.n), key=scores.__getitem__)
        levels = [tuple(level) for _, level in groupby(order, key=scores.__getitem__)]
        ties = [level for level in levels if len(level) > 1]
        for arrangement in _arrangements(ties):
            placed = dict(zip(ties, arrangement))
            yield Decision(ranking_of([i for level in levels for i in placed.get(level, level)]))


def _arrangements(ties: list[tuple[int, ...]]) -> Iterator[tuple[tuple[int, ...], ...]]:
    """Yield the product of the ties' permutations lazily, which `itertools.product` would not."""
    if not ties:
        yield ()
        return
    for first in permutations(ties[0]):
        for rest in _arrangements(ties[1:]):
            yield (first, *rest)


class LinearSorting(Sorting):
    """A sorting by linear scores in [0, 1]. An error of estimation applies to those scores."""

    max_n = 7

    @property
    def tolerates(self) -> str:
        return "marginal"

    def loosened(self, P: Statistics, decision: Decision, error: Fraction) -> Iterator[Margin]:
        order = order_of(decision.output)
        return self.leads(P, combinations(order, 2) if error else pairwise(order), error)

    def leads(
        self, P: Statistics, pairs: Iterable[Sequence[int]], error: Fraction
    ) -> Iterator[Margin]:
        for i, j in pairs:
            lead = self.score(P, i) - self.score(P, j)
            yield Margin(f"{i + 1} over {j + 1}", lead + 2 * error * P.one() if error else lead)

    def estimate(self, P: Statistics, decision: Decision, error: Fraction) -> list[Fraction]:
        """Put each score between the ceiling set by higher labels and the floor set by lower."""
        z, scores = decision.output, [self.score(P, i) for i in range(P.n)]
        highest, lowest = (towards(scores, (bit,) * P.n, error) for bit in (1, 0))
        estimate = []
        for rank in z:
            most = min(x for x, other in zip(highest, z) if other <= rank)
            least = max(x for x, other in zip(lowest, z) if other >= rank)
            estimate.append(least + (most - least) * Fraction(P.n - rank, P.n - 1))
        return estimate

    def on_top_set(self, count: int) -> Rule:
        return Top(self.name, count, self)


class ByMarginals(LinearSorting):
    def score(self, P: Statistics, i: int) -> Quantity:
        return P.marginal(i)


class PickOneLabel(LinearSorting):
    """A label's score is the chance that it is drawn, if one relevant label is drawn at random."""

    conventions = (TIES, SHARES)

    def score(self, P: Statistics, i: int) -> Quantity:
        return P.risk(_RECALL, tuple(int(j == i) for j in range(P.n)))


class ByVotes(Sorting):
    max_n = 6
    conventions = (TIES, VOTES)
    uses_votes = True

    def score(self, P: Statistics, i: int) -> Quantity:
        return votes_for(P, i)


MARGINALS = ByMarginals("marginals")


@dataclass(frozen=True)
class Top(Rule):
    """The labels that a sorting ranks highest."""

    count: int
    sorting: LinearSorting = MARGINALS

    max_n = 24

    @property
    def min_n(self) -> int:
        return self.count

    @property
    def tolerates(self) -> str:
        return "marginal"

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        return self.loosened(P, decision, Fraction(0))

    def loosened(self, P: Statistics, decision: Decision, error: Fraction) -> Iterator[Margin]:
        h = decision.output
        if sum(h) != self.count:
            return iter([Margin("count", -1 * P.one())])
        pairs = ((i, j) for i, j in product(P.labels(), repeat=2) if h[i] > h[j])
        return self.sorting.leads(P, pairs, error)

    def estimate(self, P: Statistics, decision: Decision, error: Fraction) -> list[Fraction]:
        return towards([self.sorting.score(P, i) for i in range(P.n)], decision.output, error)

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        # Choosing the labels to leave out sends ties to the lower index.
        left_out = cheapest([self.sorting.score(P, i) for i in range(P.n)], P.n - self.count)
        return (Decision(tuple(1 - bit for bit in labelling)) for labelling in left_out)

    def suited_to(self, loss: Loss) -> Rule:
        """Return the sorting under a loss at this K, since that loss sees only its top set."""
        top_set = loss.on_top_set()
        return self.sorting if top_set and top_set.size == self.count else self
