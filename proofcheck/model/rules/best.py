"""Rules that take the best of many outputs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product

from proofcheck.model.loss import Loss
from proofcheck.model.optimum import cheapest
from proofcheck.model.outputs import RANKINGS, SETS, Labelling, order_of, ranking_of, spelt
from proofcheck.model.rule import Decision, Margin, Rule
from proofcheck.model.statistics import Decidable, Statistics

from .sorting import MARGINALS


class Mode(Rule):
    """The likeliest values of each block of labels. Here all labels are one block."""

    max_n = 20

    def blocks(self, n: int) -> list[range]:
        return [range(n)]

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        for block in self.blocks(P.n):
            chosen = decision.output[block.start : block.stop]
            mass = P.chance(dict(zip(block, chosen)))
            for other in P.patterns(block):
                if other != chosen:
                    name = "beats " + "." * block.start + spelt(other) + "." * (P.n - block.stop)
                    yield Margin(name, mass - P.chance(dict(zip(block, other))))

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        def modes(block: range) -> list[Labelling]:
            masses = {y: P.chance(dict(zip(block, y))) for y in P.patterns(block)}
            heaviest = max(masses.values())
            return [y for y, mass in masses.items() if mass == heaviest]

        return (Decision(sum(parts, ())) for parts in product(*map(modes, self.blocks(P.n))))


@dataclass(frozen=True)
class BlockModes(Mode):
    size: int

    max_n = 7
    symmetric = False

    def blocks(self, n: int) -> list[range]:
        return [range(start, min(start + self.size, n)) for start in range(0, n, self.size)]


@dataclass(frozen=True)
class Optimal(Rule):
    loss: Loss

    @property
    def max_n(self) -> int:  # type: ignore[override]
        return {SETS: 14, RANKINGS: 5}[self.outputs]

    @property
    def losses(self) -> tuple[Loss, ...]:
        return (self.loss,)

    @property
    def tolerates(self) -> str:
        return "regret"

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        risk = P.risk(self.loss, decision.output)
        for other in P.contenders(self.loss):
            if other != decision.output:
                yield Margin(f"beats {self.outputs.spelt(other)}", P.risk(self.loss, other) - risk)

    def loosened(self, P: Statistics, decision: Decision, error: Fraction) -> Iterator[Margin]:
        return (Margin(m.name, m.value + error * P.one()) for m in self.margins(P, decision))

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        return map(Decision, P.optima(self.loss))


def optimal_for(loss: Loss) -> Optimal:
    return Optimal(f"optimal:{loss.name}", loss, outputs=loss.outputs)


@dataclass(frozen=True)
class BestTop(Rule):
    """The best of the n + 1 sets of top labels by marginal. A path is the order, then the size."""

    loss: Loss

    max_n = 10
    has_paths = True
    hides_ties = True

    @property
    def losses(self) -> tuple[Loss, ...]:
        return (self.loss,)

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        order, _ = self.relabelled(decision)
        for i, j in pairwise(order):
            yield Margin(f"{i + 1} over {j + 1}", P.marginal(i) - P.marginal(j))
        risk = P.risk(self.loss, decision.output)
        for other in (d.output for d in _top_sets(order) if d.output != decision.output):
            yield Margin(f"beats {spelt(other)}", P.risk(self.loss, other) - risk)

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        for ranked in MARGINALS.decisions(P):
            risks = {d: P.risk(self.loss, d.output) for d in _top_sets(order_of(ranked.output))}
            least = min(risks.values())
            yield from (decision for decision, risk in risks.items() if risk == least)

    def all_decisions(self, n: int) -> Iterable[Decision]:
        return (decision for order in permutations(range(n)) for decision in _top_sets(order))

    def kinds_of_decision(self, n: int) -> Iterable[Decision]:
        return _top_sets(range(n))

    def relabelled(self, decision: Decision) -> tuple[Sequence[int], Decision]:
        order = [int(label) - 1 for label in decision.path.partition("/")[0].split(",")]
        return order, list(_top_sets(range(len(order))))[sum(decision.output)]


def _top_sets(order: Sequence[int]) -> Iterator[Decision]:
    named, ranks = ",".join(str(label + 1) for label in order), ranking_of(order)
    for size in range(len(order) + 1):
        yield Decision(tuple(int(rank <= size) for rank in ranks), path=f"{named}/{size}")


@dataclass(frozen=True)
class Beam(Rule):
    """The chain that keeps the likeliest prefixes of each length. A path lists those it kept."""

    width: int

    max_n = 5
    has_paths = True
    hides_ties = True
    symmetric = False

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        kept: list[Labelling] = [()]
        for step in decision.path.split("/"):
            longer, kept = _extended(kept), [tuple(map(int, y)) for y in step.split(",")]
            for a, b in product(kept, (y for y in longer if y not in kept)):
                lead = P.chance(dict(enumerate(a))) - P.chance(dict(enumerate(b)))
                yield Margin(f"{spelt(a)} over {spelt(b)}", lead)

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        def likeliest(longer: list[Labelling], count: int) -> Iterator[Sequence[Labelling]]:
            # Choosing the prefixes to drop sends ties to the lexicographically first.
            masses = [P.chance(dict(enumerate(y))) for y in longer]
            for dropped in cheapest(masses, len(longer) - count):
                yield [y for y, is_dropped in zip(longer, dropped) if not is_dropped]

        return self._paths(P.n, likeliest)

    def all_decisions(self, n: int) -> Iterable[Decision]:
        return self._paths(n, combinations)

    def _paths(
        self, n: int, keep: Callable[..., Iterable[Sequence[Labelling]]]
    ) -> Iterator[Decision]:
        steps: list[Sequence[Labelling]] = []
        options = [iter(keep(_extended([()]), min(self.width, 2)))]
        while options:
            del steps[len(options) - 1 :]
            if (kept := next(options[-1], None)) is None:
                options.pop()
            elif len(options) == n:
                path = "/".join(",".join(map(spelt, step)) for step in (*steps, kept))
                yield Decision(kept[0], path=path)
            else:
                steps.append(kept)
                count = 1 if len(options) == n - 1 else min(self.width, 2 * len(kept))
                options.append(iter(keep(_extended(kept), count)))


def _extended(prefixes: Sequence[Labelling]) -> list[Labelling]:
    return [(*prefix, bit) for prefix in prefixes for bit in (0, 1)]
