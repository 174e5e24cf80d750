"""The predictions of least expected loss when the labels are independent.

If a loss never rises with the hits, swapping a predicted label for a likelier one cannot hurt
(Lewis, 1995). So the best prediction is the k likeliest labels for some k, and only the risks of
the prefixes of a sorted row are compared. Macro-F1 does the same for each column, and micro-F1 for
all cells as one row.

Matrices are in SciPy's CSR form. A label that is not stored has probability 0, and costs no work.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import sparse

from proofcheck.errors import LimitError
from proofcheck.model.named_losses import HAMMING, JACCARD, SUBSET
from proofcheck.progress import Clock

from .integrals import Nodes, expected_f, expected_jaccard, nodes_for
from .losses import Array, first_least, only
from .objectives import Objective, Over, allowed_sizes
from .typed import TypedLoss

MAX_FORCED = 200_000_000  # rows times the labels that must be weighed in each
_BATCH = 1 << 15  # probabilities that are worked on at once, so that they stay in the cache
_ROUNDING = 1e-14  # the absolute error of a risk

PrefixRisks = Callable[[Array], Array]  # entry [row, k] is the risk of the row's first k labels


def best_predictions(
    objective: Objective, chances: Array, sizes: range, clock: Clock
) -> tuple[Array, Array]:
    """Return the best predictions that have these sizes, and the risk of each row.

    If the objective is not a mean over rows, every row gets the risk of the whole matrix.
    """
    rows, n = chances.shape
    risks_of = _prefix_risks(objective, n, clock)
    if objective.over is Over.LABELS:
        best, risks = _best_by_row(objective, chances.T.tocsr(), range(rows + 1), risks_of, clock)
        return best.T.tocsr(), np.full(rows, risks.mean())
    # Only a typed loss can prefer a label of probability 0 when it does not have to.
    chances = _storing_first(chances, n if objective.loss.is_typed else sizes.start)
    if objective.over is Over.ROWS:
        return _best_by_row(objective, chances, sizes, risks_of, clock)
    best, risk = _best_as_one_row(chances, sizes, risks_of, clock)
    return best, np.full(rows, risk)


def best_for_marginals(objective: Objective, chances: Array) -> tuple[Array, Array]:
    """Return what `best_predictions` does without bounds, but from and to dense matrices."""
    sizes = allowed_sizes(objective, chances.shape[1], None, None)
    best, risks = best_predictions(objective, sparse.csr_array(chances), sizes, Clock())
    return best.toarray().astype(int), risks


def expected_losses(objective: Objective, chances: Array, predictions: Array) -> Array:
    """Return each row's risk, as `best_predictions` does, for any dense matrix of predictions."""
    rows, n = chances.shape
    if objective.over is not Over.ROWS:
        as_units = np.transpose if objective.over is Over.LABELS else lambda a: a.reshape(1, -1)
        chances, predictions = as_units(chances), as_units(predictions)
    ordered = np.take_along_axis(chances, np.argsort(-predictions, axis=1), axis=1)
    risks_of, step = _prefix_risks(objective, n, Clock()), 1 + _BATCH // chances.shape[1]
    by_size = [risks_of(ordered[start : start + step]) for start in range(0, len(ordered), step)]
    risks = np.vstack(by_size)[np.arange(len(ordered)), predictions.sum(axis=1)]
    return risks if objective.over is Over.ROWS else np.full(rows, risks.mean())


def _best_by_row(
    objective: Objective, chances: Array, sizes: range, risks_of: PrefixRisks, clock: Clock
) -> tuple[Array, Array]:
    is_chosen, risks = np.zeros(chances.nnz, dtype=bool), np.empty(chances.shape[0])
    for rows, places in _sorted_batches(chances, clock):
        by_size = risks_of(ranked := chances.data[places])
        if objective.loss in (HAMMING, SUBSET):  # a subset risk can be too near 1 to compare
            best = (ranked > 0.5).sum(axis=1).clip(sizes[0], sizes[-1])
        else:
            best = sizes.start + first_least(by_size[:, sizes.start : sizes.stop])
        is_chosen[places[np.arange(places.shape[1]) < best[:, None]]] = True
        risks[rows] = by_size[np.arange(len(rows)), best]
    return only(chances, is_chosen), risks


def _best_as_one_row(
    chances: Array, sizes: range, risks_of: PrefixRisks, clock: Clock
) -> tuple[Array, float]:
    """Decode all cells together. A row's size bounds force or bar its cells; the rest compete."""
    ranks = np.empty(chances.nnz, dtype=np.int32)
    for _, places in _sorted_batches(chances, clock):
        ranks[places] = np.arange(places.shape[1])
    is_chosen, is_barred = ranks < sizes.start, ranks >= sizes[-1]
    is_free = ~is_chosen & ~is_barred
    forced, free = chances.data[is_chosen], np.sort(chances.data[is_free])[::-1]
    by_size = risks_of(np.concatenate([forced, free, chances.data[is_barred]])[None])
    by_size = by_size[:, len(forced) : len(forced) + len(free) + 1]
    if count := first_least(by_size)[0]:
        cut = free[count - 1]
        is_chosen |= is_free & (chances.data > cut)
        tied = np.flatnonzero(is_free & (chances.data == cut))
        is_chosen[tied[: count - np.count_nonzero(free > cut)]] = True
    return only(chances, is_chosen), by_size[0, count]


def _sorted_batches(chances: Array, clock: Clock) -> Iterator[tuple[Array, Array]]:
    """Yield rows of equal length, with the places of their probabilities from the largest down."""
    lengths = np.diff(chances.indptr)
    order = np.argsort(lengths, kind="stable")
    batches = []
    for rows in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        step = 1 + _BATCH // (1 + int(lengths[rows[0]]))
        batches += np.split(rows, range(step, len(rows), step))
    for rows in clock.every(batches, "decoding"):
        starts = chances.indptr[rows, None]
        stored = chances.data[starts + np.arange(lengths[rows[0]])]
        yield rows, starts + np.argsort(-stored, axis=1, kind="stable")


def _storing_first(chances: Array, count: int) -> Array:
    """Return the same matrix, in which every row stores at least `count` labels, if need be 0s."""
    short = np.flatnonzero(np.diff(chances.indptr) < count)
    if not len(short):
        return chances
    if len(short) * count > MAX_FORCED:
        raise LimitError(
            f"{len(short):,} rows that each need {count:,} labels are past the limit of "
            f"{MAX_FORCED:,} for the product; ask for fewer labels, or split the rows"
        )
    stored, zeros = chances.tocoo(), np.zeros(len(short) * count)
    rows = np.concatenate([stored.row, short.repeat(count)])
    labels = np.concatenate([stored.col, np.tile(np.arange(count), len(short))])
    entries = np.concatenate([stored.data, zeros]), (rows, labels)
    return sparse.coo_array(entries, chances.shape).tocsr()  # it adds up the duplicates


def _prefix_risks(objective: Objective, n: int, clock: Clock) -> PrefixRisks:
    if objective.loss.is_typed:
        return TypedLoss(objective.loss, n, clock).prefix_risks
    return partial(_named_risks, objective, n, clock)


def _named_risks(objective: Objective, n: int, clock: Clock, chances: Array) -> Array:
    nodes: Nodes = nodes_for(chances.shape[1] + 1)
    if chances.shape[1] > _BATCH:
        nodes = clock.every(nodes, "integrating")
    if (weight := objective.recall_weight) is not None:
        risks = 1 - expected_f(chances, weight, nodes)
    elif objective.loss == JACCARD:
        risks = 1 - expected_jaccard(chances, nodes)
    elif objective.loss == HAMMING:
        risks = (_before(1 - chances) + _after(chances)) / n
    elif objective.loss == SUBSET:
        with np.errstate(divide="ignore"):
            risks = -np.expm1(_before(np.log(chances)) + _after(np.log1p(-chances)))
    else:
        risks = 1 - _before(chances) / objective.size
    return np.where(risks < _ROUNDING, 0.0, risks)


def _before(values: Array) -> Array:
    """Return a matrix whose entry [row, k] is the sum of the row's first k values."""
    return np.pad(values.cumsum(axis=1), ((0, 0), (1, 0)))


def _after(values: Array) -> Array:
    """Return a matrix whose entry [row, k] is the sum of all but the row's first k values."""
    return _before(values[:, ::-1])[:, ::-1]
