"""The model's statistics of a construction, as formulas.

A group's index stands for each of its labels. An output gives each group a bit or a rank; a
`Counts` says how many labels of each group are predicted.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import comb
from typing import NamedTuple

import sympy

from proofcheck.errors import InputError
from proofcheck.model.loss import Loss, RankingLoss, SetLoss
from proofcheck.model.named_losses import RANK, RANK_NORMALIZED
from proofcheck.model.outputs import Output, order_of
from proofcheck.model.rule import Rule
from proofcheck.model.rules.labelwise import CalibratedRanking, Threshold
from proofcheck.model.rules.sorting import Sorting
from proofcheck.model.statistics import Event, Statistics

from .constructions import Construction, Independently, Pattern, Relevant
from .proof import Proof
from .terms import HALF, Condition, Term, tidied, whole, written

Counts = Sequence[Term]


class Overlap(NamedTuple):
    """With this chance a group has so many relevant labels, and so many of them are predicted.

    If there are `conditions`, it stands for all the counts that meet them.
    """

    chance: Term
    relevant: Term
    hits: Term
    conditions: tuple[Condition, ...] = ()


class ByGroups(Statistics):
    """Statistics in which the labels of each group are interchangeable."""

    def __init__(self, sizes: Sequence[Term]) -> None:
        self.sizes, self.n = sizes, tidied(sum(sizes))

    def labels(self) -> range:
        return range(len(self.sizes))

    def total(self, term: Callable[[int], Term], without: int | None = None) -> Term:
        return sum((size - int(g == without)) * term(g) for g, size in enumerate(self.sizes))

    def counts(self, bits: Output) -> Counts:
        return [bit * size for bit, size in zip(bits, self.sizes)]


def require_pairwise(rule: Rule) -> None:
    """Refuse a rule that looks at many labels of a group at once; an index cannot express that."""
    if not isinstance(rule, Threshold | CalibratedRanking | Sorting):
        raise InputError(f"{rule.name} needs more than marginals and votes; list the distribution")


class Grouped(ByGroups):
    """Formulas that hold under the proof's hypotheses. Each is kept, to be cross-checked."""

    def __init__(self, construction: Construction, proof: Proof) -> None:
        super().__init__(construction.sizes)
        self.construction, self.proof = construction, proof
        self.chances: dict[tuple[tuple[int, int], ...], Term] = {}
        self.votes: dict[tuple[int, int], Term] = {}
        self.risks: dict[tuple[Loss, tuple[Term, ...], Condition], Term] = {}
        self.powers: dict[Term, Term] = {}  # the symbol that stands for each
        self.averages: list[Term] = []  # symbols for a mean loss, known only to lie in [0, 1]
        self._units: dict[Term, Term] = {}

    def chance(self, event: Event) -> Term:
        def of(pattern: Pattern, group: int) -> Term:
            size = self.sizes[group]
            if isinstance(pattern, Independently):
                return pattern.chance if event[group] else 1 - pattern.chance
            share = pattern.count(size) / size
            return share if event[group] else 1 - share

        key = tuple(sorted(event.items()))
        if key not in self.chances:
            atoms = self.construction.atoms
            terms = (mass * sympy.prod(of(ps[g], g) for g in event) for mass, ps in atoms)
            self.chances[key] = tidied(sum(terms))
        return self.chances[key]

    def vote(self, i: int, j: int) -> Term:
        if (i, j) not in self.votes:
            # Two labels of one group win equally often, whether or not they ever differ.
            wins, losses = (
                (0, 0) if i == j else (self.chance({i: 1, j: 0}), self.chance({i: 0, j: 1}))
            )
            self.votes[i, j] = self.proof.divide(wins, wins + losses, otherwise=HALF)
        return self.votes[i, j]

    def risk(self, loss: Loss, output: Output) -> Term:
        if isinstance(loss, SetLoss):
            return self.risk_of_counts(loss, self.counts(output))
        if loss not in (RANK, RANK_NORMALIZED):
            raise InputError(f"{loss.name} has no formula by groups; list the distribution")
        terms = (mass * self._ranked(loss, ps, output) for mass, ps in self.construction.atoms)
        return self.risks.setdefault((loss, output, True), tidied(sum(terms)))

    def risk_of_counts(self, loss: SetLoss, predicted: Counts, where: Condition = True) -> Term:
        """Return the risk of predicting these counts. `where` constrains their new symbols."""
        key, proof = (loss, tuple(map(sympy.sympify, predicted)), where), self.proof.given(where)
        if key not in self.risks:
            terms = []
            for mass, patterns in self.construction.atoms:
                for overlaps in product(*map(self._overlaps, patterns, self.sizes, key[1])):
                    if (chance := mass * sympy.prod(o.chance for o in overlaps)) != 0:
                        terms.append(chance * self._mean_loss(proof, loss, sum(key[1]), overlaps))
            self.risks[key] = tidied(sympy.Add(*terms).xreplace(self._units))
        return self.risks[key]

    def with_named_powers(self, term: Term) -> Term:
        """Return the term with its powers replaced by the symbols that stand for them."""
        return sympy.sympify(term).xreplace({p.doit(): q for p, q in self.powers.items()})

    def _overlaps(self, pattern: Pattern, size: Term, predicted: Term) -> Iterator[Overlap]:
        if isinstance(pattern, Independently):
            yield from self._independent_overlaps(pattern.chance, size, predicted)
        elif pattern in (Relevant.NONE, Relevant.ALL):
            yield Overlap(1, pattern.count(size), pattern.count(predicted))
        else:  # the odd label out is predicted, or it is not
            is_one, relevant = pattern is Relevant.ONE, pattern.count(size)
            yield Overlap(predicted / size, relevant, 1 if is_one else predicted - 1)
            yield Overlap(1 - predicted / size, relevant, 0 if is_one else predicted)

    def _independent_overlaps(self, p: Term, size: Term, predicted: Term) -> Iterator[Overlap]:
        if p == 0:
            yield Overlap(1, 0, 0)
        elif size.is_Integer and predicted.is_Integer:
            # The common denominator stays a symbol for now: reducing each term would be slow.
            (top, bottom), unit = sympy.fraction(sympy.together(p)), sympy.Dummy()
            self._units[unit] = bottom**-size
            weights = [top**k * (bottom - top) ** (size - k) for k in range(size + 1)]
            for hits, misses in product(range(predicted + 1), range(size - predicted + 1)):
                ways, k = comb(predicted, hits) * comb(size - predicted, misses), hits + misses
                yield Overlap(ways * weights[k] * unit, k, hits)
        else:
            none = self._none_of(p, size)
            hits, misses = whole("hits") if predicted != 0 else sympy.S.Zero, whole("misses")
            ranges = hits >= 0, hits <= predicted, misses >= 0, misses <= size - predicted
            yield Overlap(none, 0, 0)
            yield Overlap(1 - none, hits + misses, hits, (*ranges, hits + misses >= 1))

    def _none_of(self, p: Term, size: Term) -> Term:
        """Return a symbol for (1 - p)^size, within the bounds of Bernoulli's inequality."""

        def bounds(q: Term, k: Term) -> list[Condition]:
            return [q >= 0, q <= 1, q >= 1 - k * p]

        power = sympy.Pow(1 - p, size, evaluate=False)
        if power not in self.powers:
            q, k = sympy.Symbol("power", real=True), whole("exponent")
            self.powers[power] = symbol = self.proof.unknown("q", lambda q: bounds(q, size))
            self.proof.trust("Induction on the exponent of a power.")
            self.proof.given(k >= 0, *bounds(q, k)).show(
                f"Write {symbol} for {written(power)}. By induction on the exponent, "
                f"{written(1 - size * p)} <= {symbol} <= 1.",
                *bounds(sympy.S.One, 0),
                *bounds(q * (1 - p), k + 1),
            )
        return self.powers[power]

    def _mean_loss(
        self, proof: Proof, loss: SetLoss, predicted: Term, overlaps: Sequence[Overlap]
    ) -> Term:
        proof = proof.given(*(c for overlap in overlaps for c in overlap.conditions))
        relevant, hits = sum(o.relevant for o in overlaps), sum(o.hits for o in overlaps)
        value = proof.loss(loss, self.n, relevant, predicted, hits)
        if not value.has(*whole("hits misses")):
            return value
        proof.show(f"{written(value)} lies in [0, 1].", value >= 0, value <= 1, routine=True)
        self.averages.append(proof.unknown("mean", lambda mean: [mean >= 0, mean <= 1]))
        return self.averages[-1]

    def _ranked(self, loss: RankingLoss, patterns: Sequence[Pattern], ranks: Output) -> Term:
        """Return the mean loss on one atom. The order within a group cannot change it."""
        if not all(isinstance(p, Relevant) and p is not Relevant.ALL_BUT_ONE for p in patterns):
            raise InputError("this distribution has no formula for ranking losses; list it")
        counts = [p.count(size) for p, size in zip(patterns, self.sizes) if isinstance(p, Relevant)]
        place, before, above, charges = whole("place"), 0, 0, 0
        for group in order_of(ranks):
            size, all_relevant = self.sizes[group], patterns[group] is Relevant.ALL
            charge = loss.charge(before + place + 1, above + place * int(all_relevant), sum(counts))
            charges += counts[group] / size * sympy.summation(charge, (place, 0, size - 1))
            before, above = before + size, above + counts[group]
        return self.proof.divide(charges, loss.scale(sum(counts), self.n))
