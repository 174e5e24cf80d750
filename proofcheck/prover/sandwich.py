"""Bounding the regret of a rule that minimises one loss, by comparing that loss with the other."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.sandwich import sandwich_goals
from proofcheck.kernel.expression import parse
from proofcheck.kernel.names import OUTCOMES
from proofcheck.model.arithmetic import simplest_between
from proofcheck.progress import Clock

from .ranges import Cuts, Range
from .samples import FLOATING, usual_sizes
from .splitting import Stuck, find_splits

RATES = ["1", "1/2", "2", "n", "1/n"]  # of the rule's own loss, if the bound does not name one
CLOSE = 1e-9


def find_sandwich(span: Range, cuts: Cuts, bound: str, clock: Clock) -> dict[str, Any] | None:
    """Return the field `upper` of a certificate, if the two losses are close enough."""
    if not span.subject.rule.minimises or span.asked.ratio:
        return None
    scope, upper = span.scope(cuts), parse(bound, span.variables)
    for fields in _proposals(span, bound):
        proof = certificate.sandwich(fields | {"splits": None}, span.letters)
        goals = scope.goals(partial(sandwich_goals, proof, upper))
        with suppress(Stuck):
            return fields | {"splits": find_splits(goals, [*OUTCOMES, *scope.variables], clock)}
    return None


def _proposals(span: Range, bound: str) -> Iterator[dict[str, Any]]:
    """Yield each rate that serves on samples, with the simplest lower end of the difference."""
    counts = np.vstack([usual_sizes(), list(product(range(0, 60, 3), repeat=3)) @ np.eye(3, 4)])
    rows = [
        (x, point) for x in counts if sum(x) >= span.start for point in span.points_at(int(sum(x)))
    ]
    outcomes = np.array([x for x, _ in rows]).reshape(-1, 4).T
    values = {name: np.array([float(point[name]) for _, point in rows]) for name in span.variables}
    subject = Subject(**span.names, operations=FLOATING, values=values)
    assert subject.rule.minimises
    for rate in _rates(span, bound):
        with np.errstate(all="ignore"):
            r, room = (subject.value(parse(x, values)) for x in (rate, bound))
            rise = subject.loss.at(*outcomes) - r * subject.rule.minimises.at(*outcomes)
            least, most = np.max(rise - room + r * subject.rule.tolerance), np.min(rise)
        if np.isfinite([least, most]).all() and least <= most + CLOSE:
            low = simplest_between(Fraction(min(least, most) - CLOSE), Fraction(most + CLOSE))
            yield {"rate": rate, "low": str(low)}


def _rates(span: Range, bound: str) -> list[str]:
    """Return the rates to try. A bound that is linear in the tolerance suggests its slope."""
    tolerance = span.term("0") + span.subject.rule.tolerance
    term = span.term(bound)
    if not tolerance.is_Symbol or not term.is_polynomial(tolerance):
        return RATES
    return list(dict.fromkeys([span.text(term.diff(tolerance)), *RATES]))
