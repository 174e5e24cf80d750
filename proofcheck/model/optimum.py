"""All outputs of least risk, lazily and in lexicographic order, by a short cut if there is one."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import lcm, prod
from typing import TYPE_CHECKING

import numpy as np

from proofcheck.errors import LimitError

from .distribution import Distribution
from .outputs import Labelling, Output, possible_hits

if TYPE_CHECKING:  # a loss names its way to an optimum, so it imports this module
    from .loss import Loss, SetLoss

MAX_STEPS = 50_000_000  # outputs tried, times labellings with mass

Line = tuple[Fraction, list[Fraction]]


def by_marginals(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    leads = (2 * weight - P.support().scale for weight in P.support().label_weights)
    return product(*((0, 1) if lead == 0 else (int(lead > 0),) for lead in leads))


def by_mass(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    heaviest = max(P.masses.values())
    return (y for y, mass in P.masses.items() if mass == heaviest)


def by_f_measure(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """Run the general F-measure maximiser, using that the loss is 1 - 2·hits/(size + k)."""

    def risk_by_hits(loss: SetLoss, n: int, size_mass: dict[int, int], k: int) -> Line:
        if not k:
            return _risk_by_hits(loss, n, size_mass, k)
        return Fraction(sum(size_mass.values())), [Fraction(-2, size + k) for size in size_mass]

    return _by_size(P, loss, risk_by_hits)


def by_counts(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """Yield the optima of any formula in the counts; quickly, if it is linear in the hits."""
    sizes = set(map(len, P.support().labelsets))
    if all(_is_linear_in_hits(loss, P.n, s, k) for s in sizes for k in range(P.n + 1)):
        return _by_size(P, loss, _risk_by_hits)
    return _by_enumeration(P, loss)


def of_one_size(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """Yield the optima of a loss at K. Each label adds its own cost, whatever else is chosen."""
    assert loss.size
    costs = [Fraction(0)] * P.n
    for labelset, weight in zip(P.support().labelsets, P.support().weights):
        for label in labelset:
            one_hit, none = (loss.at(P.n, len(labelset), loss.size, hits) for hits in (1, 0))
            costs[label] += weight * (one_hit - none)
    return cheapest(costs, loss.size)


def by_trying_all(P: Distribution, loss: Loss) -> Iterator[Output]:
    require_few_steps(50 * loss.outputs.count(P.n), P, loss)  # a step is slow here
    risks = {output: loss.risk(P, output) for output in loss.outputs.every(P.n)}
    least = min(risks.values())
    return (output for output, risk in risks.items() if risk == least)


def _is_linear_in_hits(loss: SetLoss, n: int, relevant: int, predicted: int) -> bool:
    values = [loss.at(n, relevant, predicted, tp) for tp in possible_hits(n, relevant, predicted)]
    return all(a - b == b - c for a, b, c in zip(values, values[1:], values[2:]))


def _by_size(
    P: Distribution, loss: SetLoss, risk_by_hits: Callable[..., Line]
) -> Iterator[Labelling]:
    """Yield the optima, size by size. At one size each label adds its own cost."""
    n, support = P.n, P.support()
    size_mass: dict[int, int] = defaultdict(int)
    label_mass: dict[int, list[int]] = defaultdict(lambda: [0] * n)
    for labelset, mass in zip(support.labelsets, support.weights):
        size_mass[len(labelset)] += mass
        for label in labelset:
            label_mass[len(labelset)][label] += mass
    profiles = list(zip(*(label_mass[size] for size in size_mass)))
    kinds = {profile: kind for kind, profile in enumerate(dict.fromkeys(profiles))}
    kind_of = [kinds[profile] for profile in profiles]
    count_of = Counter(kind_of)

    lines = [risk_by_hits(loss, n, size_mass, k) for k in range(n + 1)]
    options = []
    for k in _promising_sizes(lines, profiles, support.scale):
        base, slopes = lines[k]
        unit = lcm(*(slope.denominator for slope in slopes))
        whole = [int(slope * unit) for slope in slopes]
        costs = [sum(slope * mass for slope, mass in zip(whole, profile)) for profile in kinds]
        left = k
        for cost, kind in sorted(zip(costs, count_of)):
            taken = min(left, count_of[kind])
            base, left = base + Fraction(taken * cost, unit), left - taken
        options.append((base, k, costs))
    least = min(risk for risk, _, _ in options)
    return heapq.merge(
        *(cheapest([costs[kind] for kind in kind_of], k) for r, k, costs in options if r == least)
    )


def _risk_by_hits(loss: SetLoss, n: int, size_mass: dict[int, int], k: int) -> Line:
    """Return the risk of k labels without a hit, and what a hit adds at each size of labelling."""
    base, slopes = Fraction(0), []
    for size, mass in size_mass.items():
        hits = possible_hits(n, size, k)
        low, high = loss.at(n, size, k, hits[0]), loss.at(n, size, k, hits[-1])
        slopes.append((high - low) / max(len(hits) - 1, 1))
        base += mass * (low - slopes[-1] * hits[0])
    return base, slopes


def _promising_sizes(
    lines: list[Line], profiles: list[tuple[int, ...]], scale: int
) -> Sequence[int]:
    """Return the sizes that may be best. Floats drop only those that lose by a safe margin."""
    if len(lines) <= 32:
        return range(len(lines))
    shares = np.array([[mass / scale for mass in profile] for profile in profiles])
    risks, peak = np.empty(len(lines)), 0.0
    for k, (base, slopes) in enumerate(lines):
        rates, start = np.array(slopes, dtype=float), float(base / scale)
        risks[k] = start + np.sort(shares @ rates)[:k].sum()
        peak = max(peak, abs(start) + (shares @ np.abs(rates)).sum())
    return list(np.flatnonzero(risks <= risks.min() + 1e-9 * peak).tolist())


def cheapest(costs: Sequence[Fraction | int], k: int) -> Iterator[Labelling]:
    """Yield every choice of k labels of least total cost, in lexicographic order."""
    dearest = sorted(costs)[max(k - 1, 0)]
    sure = {i for i, cost in enumerate(costs) if cost < dearest}
    tied = [i for i, cost in enumerate(costs) if cost == dearest]
    for left_out in combinations(tied, len(sure) + len(tied) - k):
        chosen = sure.union(tied).difference(left_out)
        yield tuple(int(i in chosen) for i in range(len(costs)))


def _by_enumeration(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """Try every output, up to swaps of labels that leave the distribution as it is."""
    n, groups = P.n, _interchangeable(P)
    require_few_steps(prod(len(group) + 1 for group in groups), P, loss)
    support = [(as_mask(y), sum(y), weight) for y, weight in zip(P.masses, P.support().weights)]
    # For each group and each count, the lexicographically first choice of that many labels.
    choices = [
        [sum(1 << (n - 1 - i) for i in group[len(group) - k :]) for k in range(len(group) + 1)]
        for group in groups
    ]

    def risk(h: int) -> Fraction:
        weights: Counter[tuple[int, int]] = Counter()
        for y, size, weight in support:
            weights[size, (y & h).bit_count()] += weight
        k = h.bit_count()
        return Fraction(sum(w * loss.at(n, size, k, tp) for (size, tp), w in weights.items()))

    outputs = list(map(sum, product(*choices)))
    risks = {h: risk(h) for h in (_nearly_best(P, loss, outputs) if n < 63 else outputs)}
    least = min(risks.values())
    best = (tuple(map(int, f"{h:0{n}b}")) for h in risks if risks[h] == least)
    return heapq.merge(*(_rearrangements(h, groups) for h in best))


def _nearly_best(P: Distribution, loss: SetLoss, outputs: list[int]) -> list[int]:
    """Return the outputs that may be best. Floats drop only those that lose by a safe margin."""
    if len(outputs) <= 32:
        return outputs
    n, candidates, risks = P.n, np.array(outputs), np.zeros(len(outputs))
    sizes = np.bitwise_count(candidates)
    tables = np.array([loss.table(n, k) for k in range(n + 1)], dtype=float)
    for y, mass in P.masses.items():
        risks += float(mass) * tables[sizes, sum(y), np.bitwise_count(candidates & as_mask(y))]
    return list(candidates[risks <= risks.min() + 1e-8 * abs(tables).max()].tolist())


def as_mask(y: Labelling) -> int:
    return int("".join(map(str, y)), 2)


def _interchangeable(P: Distribution) -> list[list[int]]:
    support = P.support()
    weight_of = dict(zip(map(frozenset, support.labelsets), support.weights))
    having: list[list[frozenset[int]]] = [[] for _ in range(P.n)]
    for labelset in weight_of:
        for label in labelset:
            having[label].append(labelset)

    def swap_changes_nothing(i: int, j: int) -> bool:
        """Compare the marginals, and then only the labellings that have i."""
        return support.label_weights[i] == support.label_weights[j] and all(
            weight_of.get(y - {i} | {j}) == weight_of[y] for y in having[i] if j not in y
        )

    groups: list[list[int]] = []
    for j in range(P.n):
        group = next((group for group in groups if swap_changes_nothing(group[0], j)), None)
        if group is None:
            groups.append([j])
        else:
            group.append(j)
    return groups


def _rearrangements(first: Labelling, groups: list[list[int]]) -> Iterator[Labelling]:
    """Yield each labelling with as many ones in each group as `first`, in lexicographic order."""
    group_of = {label: group for group in groups for label in group}
    h = list(first)
    while True:
        yield tuple(h)
        # The last 0 that can take a 1 from later in its group does; the tail starts afresh.
        can_rise = (
            i
            for i in reversed(range(len(h)))
            if not h[i] and any(h[j] for j in group_of[i] if j > i)
        )
        if (i := next(can_rise, None)) is None:
            return
        h[i], h[next(j for j in group_of[i] if j > i and h[j])] = 1, 0
        for group in groups:
            tail = [j for j in group if j > i]
            for j, bit in zip(tail, sorted(h[j] for j in tail)):
                h[j] = bit


def require_few_steps(outputs: int, P: Distribution, loss: Loss) -> None:
    if outputs * max(len(P.masses), 20) > MAX_STEPS:  # an output costs as much as 20 steps itself
        raise LimitError(
            f"the exact optimum for {loss.name} on {P.n} labels and {len(P.masses)} labellings "
            f"is past the limit of {MAX_STEPS:,} steps; use fewer labels, or a loss such as "
            "hamming, subset, f1 or rank, whose optimum is cheap"
        )
