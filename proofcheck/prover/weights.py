"""Proposing weights under which no sampled slack is negative: one if that will do, else several."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain

import numpy as np

from proofcheck.model.arithmetic import simplest_between
from proofcheck.progress import Clock
from proofcheck.worstcase.lp.highs import cheapest_solution

from .samples import Floats, Samples
from .templates import Shapes, Template

Weights = dict[str, str]  # a formula in the sizes, for each margin that is used

ROUNDING = 1e-13  # of a slack, relative to its row's scale
CLOSE = 1e-7  # of a coefficient, or of a slack in a linear program
SCREENED_ROWS = 24
MODERATE = 2000  # labels; larger rows are too badly scaled to start a linear program with
MAX_ROUNDS = 40
MAX_TERMS = 4  # past this, dividing the sizes gives a shorter proof


def needs_no_weights(samples: Samples) -> bool:
    return bool((samples.slack >= -ROUNDING * samples.scale).all())


def single_weights(samples: Samples, shapes: Shapes, *, thorough: bool) -> Iterator[Weights]:
    """Yield each weight on one margin that serves all rows. `thorough` tries the rarer shapes."""
    if needs_no_weights(samples):
        yield {}
    few = samples.thinned(SCREENED_ROWS)
    screened = (margin for margin in few.margins if _interval(few, margin))
    intervals = {margin: found for margin in screened if (found := _interval(samples, margin))}
    for margin, interval in intervals.items():
        quotients = shapes.quotients(margin, samples, on_top=thorough)
        templates = quotients if thorough else chain(quotients, shapes.tight(margin, samples))
        if text := _first_within(interval, templates, shapes.scales(samples)):
            yield {margin: text}


def shared_weights(samples: Samples, shapes: Shapes) -> Iterator[Weights]:
    """Yield one weight for all the labels on which the prediction and the rival differ."""
    interval = _interval(samples, "e", "m") if samples.subject.rule.by_label else None
    quotients = shapes.quotients("", samples, on_top=False)
    if interval and (text := _first_within(interval, quotients, shapes.scales(samples))):
        yield {"e": text, "m": text}


def _first_within(
    interval: tuple[Floats, Floats], templates: Iterable[Template], scales: list[Template]
) -> str | None:
    """Return the first template that fits in the interval, times a scale and a factor."""
    scaling = np.array([scale.values for scale in scales])
    for template in templates:
        for place, factor in _factors(template.values * scaling, *interval):
            if text := template.times(scales[place]).text(factor):
                return text
    return None


def _interval(samples: Samples, *margins: str) -> tuple[Floats, Floats] | None:
    """Return each row's least and largest weight that serve, or None if some row has none."""
    slack = samples.slack + ROUNDING * samples.scale
    values = reduce(np.add, (samples.margins[margin]() for margin in margins))
    if (slack[values >= 0] < 0).any():
        return None
    limits = slack / np.where(values == 0, 1, values)
    low = np.where(values < 0, limits, 0).max(axis=1, initial=0)
    high = np.where(values > 0, limits, np.inf).min(axis=1)
    return (low, high) if (low <= high * (1 + CLOSE)).all() else None


def _factors(values: Floats, low: Floats, high: Floats) -> Iterator[tuple[int, Fraction]]:
    """Yield the place of each row of values that a factor puts between low and high, with it."""
    is_zero = values <= 0
    divisors = np.where(is_zero, 1, values)
    least = np.where(is_zero, np.where(low > 0, np.inf, 0), low / divisors).max(axis=1) * (
        1 - CLOSE
    )
    most = np.where(is_zero, np.inf, high / divisors).min(axis=1) * (1 + CLOSE)
    # A factor that only works by being as extreme as the largest sample is no formula.
    least, most = np.maximum(least, 1e-3), np.minimum(most, 1e3)
    for k in np.flatnonzero((least <= most) & (most > 1e-3) & ~is_zero.all(axis=1)).tolist():
        yield k, simplest_between(Fraction(least[k]), Fraction(most[k]))


def hopeless_row(samples: Samples) -> Samples | None:
    """Return a row at which no weights on any of the margins serve, if a few rows show such."""
    few = _telling_rows(samples)
    rows = (row for row in range(len(few)) if _weights_for_row(few, row, list(few.margins)) is None)
    return next((few.rows([row]) for row in rows), None)


def _telling_rows(samples: Samples) -> Samples:
    needy = samples.rows(
        (samples.slack < -CLOSE * samples.scale).any(axis=1) & (samples.n <= MODERATE)
    )
    return needy.thinned(3 * SCREENED_ROWS) if len(needy) else needy


def _weights_for_row(samples: Samples, row: int, margins: Sequence[str]) -> set[str] | None:
    """Return the margins that cheap weights for one row use, or None if no weights serve."""
    counts = np.isfinite(samples.slack[row])
    A = (
        np.array([samples.margins[margin]()[row, counts] for margin in margins])
        .reshape(len(margins), -1)
        .T
    )
    A = A / np.maximum(abs(A).max(axis=0, initial=0), 1e-300)
    costs = np.array([len(margin) for margin in margins], dtype=float)
    x = cheapest_solution(costs, A, samples.slack[row, counts] / samples.scale[row] + 1e-9)
    return None if x is None else {margin for margin, weight in zip(margins, x) if weight > 0}


def _enough_margins(samples: Samples, clock: Clock) -> list[str]:
    """Return a few margins that serve the telling rows. The longest names are dropped first."""
    few = _telling_rows(samples)
    kept = list(few.margins)
    used = [_weights_for_row(few, row, kept) or set() for row in range(len(few))]
    for margin in clock.each(sorted(kept, key=len, reverse=True), "choosing margins"):
        fewer, changed = [other for other in kept if other != margin], {}
        for row in (row for row, margins in enumerate(used) if margin in margins):
            if not fewer or (found := _weights_for_row(few, row, fewer)) is None:
                break
            changed[row] = found
        else:
            kept, used = fewer, [changed.get(row, margins) for row, margins in enumerate(used)]
    return kept


def several_weights(samples: Samples, shapes: Shapes, clock: Clock) -> Iterator[Weights]:
    """Yield sums of templates on a few margins, which a linear program finds."""
    choices = [_enough_margins(samples, clock)]
    if len(choices[0]) < len(samples.margins) <= 12:
        choices.append(list(samples.margins))
    for margins in clock.each(choices, "fitting weights"):
        columns = [
            (margin, template)
            for margin in margins
            for template in chain(
                shapes.quotients(margin, samples, on_top=False), shapes.tight(margin, samples)
            )
        ]
        scales = [scale for scale in shapes.scales(samples) if scale.cost == 1]
        columns += [(m, x.times(scale)) for m, x in columns if x.cost <= 2 for scale in scales]
        if weights := _Fit(samples, columns).simplest():
            yield weights


class _Fit:
    """A linear program for the factors of some templates. Rows enter as they are violated."""

    def __init__(self, samples: Samples, columns: list[tuple[str, Template]]) -> None:
        self.samples, is_moderate = samples, samples.n <= MODERATE
        margins = {margin for margin, _ in columns}
        peaks = {m: abs(samples.margins[m]()).max(axis=1) / samples.scale[:, 0] for m in margins}
        # A term that keeps growing with n would have to be cancelled exactly by another.
        reach = [template.values * peaks[margin] for margin, template in columns]
        is_tame = [0 < r.max() <= 4 * r[is_moderate].max(initial=0) for r in reach]
        self.columns = [column for column, tame in zip(columns, is_tame) if tame]
        self.rows: list[tuple[int, int]] = []
        self.fixed: dict[int, Fraction] = {}

    def simplest(self) -> Weights | None:
        """Choose few templates, each with the simplest factor that leaves room for the rest."""
        costs = np.array([(1.0 + template.cost) for _, template in self.columns])
        if not self.columns or (x := self._solve(costs)) is None:
            return None
        self.columns = [column for column, factor in zip(self.columns, x) if factor > CLOSE]
        if len(self.columns) > MAX_TERMS:
            return None
        self.columns.sort(key=lambda column: column[1].cost)
        for k in range(len(self.columns)):
            unit = np.eye(len(self.columns))[k]
            if (least := self._solve(unit)) is None:
                return None
            most = self._solve(-unit)
            low = least[k] - 100 * CLOSE
            high = (least[k] + 1 if most is None else most[k]) + 100 * CLOSE
            self.fixed[k] = simplest_between(Fraction(max(low, 0)), Fraction(high))
        terms: dict[str, list[str | None]] = {}
        for k, (margin, template) in enumerate(self.columns):
            if self.fixed[k]:
                terms.setdefault(margin, []).append(template.text(self.fixed[k]))
        if self._violations(np.array(list(self.fixed.values()), dtype=float)) or None in chain(
            *terms.values()
        ):
            return None
        return {margin: " + ".join(map(str, texts)) for margin, texts in terms.items()}

    def _solve(self, costs: Floats) -> Floats | None:
        samples = self.samples
        fixed = np.array([float(self.fixed.get(k, 0)) for k in range(len(self.columns))])
        is_free = np.array([k not in self.fixed for k in range(len(self.columns))])
        for _ in range(MAX_ROUNDS):
            rows, labellings = np.array(self.rows, dtype=int).reshape(-1, 2).T
            A = np.array(
                [t.values[rows] * samples.margins[m]()[rows, labellings] for m, t in self.columns]
            ).T
            scale = samples.scale[rows, 0]
            room = (samples.slack[rows, labellings] - A @ fixed) / scale + 1e-9
            x = cheapest_solution(costs[is_free], A[:, is_free] / scale[:, None], room, largest=1e3)
            if x is None:
                return None
            factors = fixed.copy()
            factors[is_free] = x
            if not (violated := [row for row in self._violations(factors) if row not in self.rows]):
                return factors
            self.rows += violated
        return None

    def _violations(self, factors: Floats) -> list[tuple[int, int]]:
        weights: dict[str, Floats] = {}
        for (margin, template), factor in zip(self.columns, factors):
            if factor:
                weights[margin] = weights.get(margin, 0) + factor * template.values
        spent = sum(w[:, None] * self.samples.margins[margin]() for margin, w in weights.items())
        slack = (self.samples.slack - spent) / self.samples.scale
        worst, least = slack.argmin(axis=1), slack.min(axis=1)
        rows = np.flatnonzero(least < -CLOSE / 10)
        chosen = rows[np.argsort(least[rows])][:: max(math.ceil(len(rows) / 80), 1)]
        return [(int(row), int(worst[row])) for row in chosen]
