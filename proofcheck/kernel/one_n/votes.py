"""Linear facts about the votes, which are ratios of probabilities.

The vote of labels i and j is f = a/s, with a = P(Yi > Yj) and s = P(Yi != Yj). If s is 0, f is 1/2.
"""

from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations

from .definitions import HALF, Constraints
from .forms import Statistics

Interval = tuple[Fraction, Fraction]
Intervals = dict[tuple[int, ...], Interval]  # by pair
ANYWHERE = (Fraction(0), Fraction(1))


def falling(intervals: Intervals, order: tuple[int, ...]) -> Intervals:
    """Return the intervals when the marginals fall along `order`: the larger wins its vote."""
    return intervals | {
        (min(i, j), max(i, j)): (HALF, Fraction(1)) if i < j else (Fraction(0), HALF)
        for i, j in combinations(order, 2)
    }


def narrowed(votes: Intervals) -> Intervals:
    """If i gets at least t >= 1/2 against j, and so does j against k, then so does i against k.

    For the first says that p_i - p_j >= (2t - 1)·s_ij, and s obeys the triangle inequality.
    """
    least = {(i, j): low for (i, j), (low, _) in votes.items()}
    least |= {(j, i): 1 - high for (i, j), (_, high) in votes.items()}
    wins = {pair: low for pair, low in least.items() if low >= HALF}
    for j, i, k in permutations(sorted({i for i, _ in least}), 3):
        if (i, j) in wins and (j, k) in wins:
            wins[i, k] = max(wins.get((i, k), HALF), min(wins[i, j], wins[j, k]))
    least |= wins
    return {(i, j): (least[i, j], 1 - least[j, i]) for i, j in votes}


def relaxation(n: int, votes: Intervals, differ: Intervals) -> Constraints:
    """Return constraints that hold whenever each f and each s lies in its interval."""
    constraints: Constraints = {}
    for (i, j), interval in narrowed(votes).items():
        constraints |= _products(n, i, j, interval, differ[i, j])
    return constraints


@lru_cache(maxsize=1024)
def _products(n: int, i: int, j: int, vote: Interval, differ: Interval) -> Constraints:
    """Return products of f's and s's distances from their ends. They are linear, as f·s = a."""
    P, (low, high), (least, most) = Statistics(n), vote, differ
    f, a = P.vote(i, j), P.chance({i: 1, j: 0})
    s = a + P.chance({i: 0, j: 1})
    return {
        f"vote {i + 1} {j + 1} low": a - low * s - least * (f - low * P.one),
        f"vote {i + 1} {j + 1} high": high * s - a - least * (high * P.one - f),
        f"rest {i + 1} {j + 1} low": most * (f - low * P.one) - (a - low * s),
        f"rest {i + 1} {j + 1} high": most * (high * P.one - f) - (high * s - a),
    }
