"""Outputs of least risk, found without listing all outputs where the loss allows."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, groupby, product
from math import lcm, prod

import numpy as np

from proofcheck.errors import LimitError

from .distribution import Distribution
from .losses import (
    COVERAGE,
    F1,
    HAMMING,
    RANK,
    RANK_NORMALIZED,
    SUBSET,
    Loss,
    RankingLoss,
    SetLoss,
    possible_hits,
)
from .outputs import Labelling, Output, Ranking, ranking_of

MAX_STEPS = 50_000_000  # outputs tried, times labellings with mass
MAX_N_PREFIXES = 20


def best_output(P: Distribution, loss: Loss) -> Output:
    """Ties go to the lexicographically first labelling, or to the lower label index."""
    if isinstance(loss, SetLoss):
        return next(best_labellings(P, loss))
    return _by_sorting(P, loss) if loss in (RANK, RANK_NORMALIZED) else _by_prefixes(P, loss)


def best_labellings(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """All labellings of least risk, lazily, in lexicographic order."""
    if loss == SUBSET:
        heaviest = max(P.masses.values())
        return (y for y, mass in P.masses.items() if mass == heaviest)
    sizes = {sum(y) for y in P.masses}
    linear = (_is_linear_in_hits(loss, P.n, s, k) for s in sizes for k in range(P.n + 1))
    if loss in (HAMMING, F1) or all(linear):
        return _by_size(P, loss)
    return _by_enumeration(P, loss)


def _is_linear_in_hits(loss: SetLoss, n: int, relevant: int, predicted: int) -> bool:
    values = [loss.at(n, relevant, predicted, tp) for tp in possible_hits(n, relevant, predicted)]
    return all(a - b == b - c for a, b, c in zip(values, values[1:], values[2:]))


def _by_size(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """Among outputs of one size each label adds its own cost, so the cheapest labels are best.

    For the F loss this is the general F-measure maximiser.
    """
    n, scale = P.n, lcm(*(mass.denominator for mass in P.masses.values()))
    size_mass: dict[int, int] = defaultdict(int)
    label_mass: dict[int, list[int]] = defaultdict(lambda: [0] * n)
    for y, share in P.masses.items():
        size, mass = sum(y), int(share * scale)
        size_mass[size] += mass
        label_mass[size] = [m + mass if bit else m for m, bit in zip(label_mass[size], y)]
    profiles = list(zip(*(label_mass[size] for size in size_mass)))
    kinds = {profile: kind for kind, profile in enumerate(dict.fromkeys(profiles))}
    kind_of = [kinds[profile] for profile in profiles]
    count_of = Counter(kind_of)

    options = []
    for k in range(n + 1):
        base, slopes = Fraction(0), []
        for size, mass in size_mass.items():
            hits = possible_hits(n, size, k)
            low, high = loss.at(n, size, k, hits[0]), loss.at(n, size, k, hits[-1])
            slopes.append((high - low) / max(len(hits) - 1, 1))
            base += mass * (low - slopes[-1] * hits[0])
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


def cheapest(costs: Sequence[Fraction | int], k: int) -> Iterator[Labelling]:
    """Every choice of k labels of least total cost, in lexicographic order."""
    dearest = sorted(costs)[max(k - 1, 0)]
    sure = {i for i, cost in enumerate(costs) if cost < dearest}
    tied = [i for i, cost in enumerate(costs) if cost == dearest]
    for left_out in combinations(tied, len(sure) + len(tied) - k):
        chosen = sure.union(tied).difference(left_out)
        yield tuple(int(i in chosen) for i in range(len(costs)))


def _by_enumeration(P: Distribution, loss: SetLoss) -> Iterator[Labelling]:
    """Try every output, up to swaps of labels that leave the distribution as it is."""
    n, groups = P.n, _interchangeable(P)
    _within_limit(prod(len(group) + 1 for group in groups), P, loss)
    scale = lcm(*(mass.denominator for mass in P.masses.values()))
    support = [(_mask(y), sum(y), int(mass * scale)) for y, mass in P.masses.items()]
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
    """Floats set aside only the outputs that lose by far more than their error."""
    if len(outputs) <= 32:
        return outputs
    n, candidates, risks, peak = P.n, np.array(outputs), np.zeros(len(outputs)), 0.0
    sizes = np.bitwise_count(candidates)
    for size, labellings in groupby(sorted(P.masses, key=sum), key=sum):
        table = np.zeros((n + 1, n + 1))
        for k in range(n + 1):
            for hits in possible_hits(n, size, k):
                table[k, hits] = loss.at(n, size, k, hits)
        peak = max(peak, np.abs(table).max())
        for y in labellings:
            risks += float(P.masses[y]) * table[sizes, np.bitwise_count(candidates & _mask(y))]
    return list(candidates[risks <= risks.min() + 1e-8 * peak].tolist())


def _mask(y: Labelling) -> int:
    return int("".join(map(str, y)), 2)


def _interchangeable(P: Distribution) -> list[list[int]]:
    def swap_changes_nothing(i: int, j: int) -> bool:
        return all(
            P.masses.get((*y[:i], y[j], *y[i + 1 : j], y[i], *y[j + 1 :])) == mass
            for y, mass in P.masses.items()
            if y[i] != y[j]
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
    """Every labelling with as many ones in each group as `first`, in lexicographic order."""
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


def _by_sorting(P: Distribution, loss: RankingLoss) -> Ranking:
    """Moving a relevant label down one place costs 1, over the labelling's scale."""
    rates = [Fraction(0)] * P.n
    for y, mass in P.masses.items():
        rate = mass / (loss.scale(sum(y), P.n) or 1)
        rates = [total + rate if bit else total for total, bit in zip(rates, y)]
    return ranking_of(sorted(range(P.n), key=lambda label: -rates[label]))


def _by_prefixes(P: Distribution, loss: RankingLoss) -> Ranking:
    """Coverage and search length pay 1 for each prefix of the ranking that is not yet enough.

    Subsets of labels are the indices of arrays, with label i at bit i.
    """
    n, scale = P.n, lcm(*(mass.denominator for mass in P.masses.values()))
    if n > MAX_N_PREFIXES:
        raise LimitError(
            f"the exact optimum for {loss.name} is NP-hard, and limited to {MAX_N_PREFIXES} "
            f"labels; got {n}. The optimum for rank loss is cheap"
        )
    within = np.zeros(1 << n, dtype=np.int64 if scale * n < 2**62 else object)
    for y, mass in P.masses.items():
        within[_mask(y[::-1])] = int(mass * scale)
    for label in range(n):  # each set gets the mass of all its subsets
        halves = within.reshape(-1, 2, 1 << label)
        halves[:, 1] += halves[:, 0]
    to_pay = scale - within if loss == COVERAGE else within[::-1] - within[0]
    sizes = np.bitwise_count(np.arange(1 << n))
    for size in reversed(range(n)):
        prefixes = np.flatnonzero(sizes == size)
        never = np.full(len(prefixes), scale * n, dtype=within.dtype)
        longer = (np.where(prefixes >> i & 1, never, to_pay[prefixes | 1 << i]) for i in range(n))
        to_pay[prefixes] += reduce(np.minimum, longer)
    order: list[int] = []
    while len(order) < n:
        above, left = sum(1 << i for i in order), (i for i in range(n) if i not in order)
        order.append(min(left, key=lambda i: to_pay[above | 1 << i]))
    return ranking_of(order)


def _within_limit(outputs: int, P: Distribution, loss: Loss) -> None:
    if outputs * max(len(P.masses), 20) > MAX_STEPS:  # an output costs as much as 20 steps itself
        raise LimitError(
            f"the exact optimum for {loss.name} on {P.n} labels and {len(P.masses)} labellings "
            f"is past the limit of {MAX_STEPS:,} steps; use fewer labels, or a loss such as "
            "hamming, subset, f1 or rank, whose optimum is cheap"
        )
