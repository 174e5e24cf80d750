"""What a claim about a surrogate is about: its cases, and what a witness shows."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, product
from math import prod
from typing import Any, NamedTuple

from ..errors import Rejected, quoted
from ..limits import (
    MAX_CLASSES,
    MAX_DISJUNCTIONS,
    MAX_N_SURROGATE,
    MAX_SURROGATE_CASES,
    require_at_most,
)
from ..names import assumption_parts
from ..one_n.outputs import SETS, digits
from .certificate import Affine, SurrogateClaim, Term, Vector, Witness
from .definitions import FOR_ONE_LABEL, regions_of, rows_of, terms_of, ways_to_meet
from .vertices import dot, value_at, vertices

SAME = "same"  # the link of a loss that stands as a surrogate


class Case(NamedTuple):
    """Places in the lists of reports, of the loss's rows (twice), and of ways to meet `given`."""

    report: int
    prediction: int
    rival: int
    way: int


class Problem:
    """Each vector has an entry for each outcome that may have mass."""

    def __init__(self, claim: SurrogateClaim) -> None:
        self.claim, n = claim, claim.n
        require_at_most(MAX_CLASSES if claim.classes else MAX_N_SURROGATE, n, "n")
        if claim.classes and not any(x.endswith(".csv") for x in (claim.loss, claim.surrogate)):
            raise Rejected("the outcomes are classes only under a loss matrix")
        units = [tuple(int(i == k) for i in range(n)) for k in range(n)]
        every = units if claim.classes else list(SETS.every(max(n, 0)))
        names = claim.classes or list(map(digits, every))
        bounds = [bound for text in claim.given for bound in assumption_parts(text, n)]
        sizes = [bound for bound in bounds if bound.quantity == "size"]
        self._kept = [
            all(x.sign * (sum(y) - x.level) >= 0 for x in sizes)
            and (sum(y) == 1 or claim.surrogate not in FOR_ONE_LABEL)
            for y in every
        ]
        if n < 2 or not len(set(names)) == len(names) == len(every) or not any(self._kept):
            raise Rejected("a claim needs n >= 2, a name for each class, and a possible outcome")
        self.outcomes, self.labellings = self._possible(names), self._possible(every)
        choices = sum(bound.quantity in ("gap", "mode") for bound in bounds)
        require_at_most(MAX_DISJUNCTIONS, choices, "assumptions on gap and mode")
        ways = product(*(ways_to_meet(bound, self.labellings) for bound in bounds))
        self.ways = sorted({tuple(sorted(chain(*way))) for way in ways})
        self.losses = self._rows(claim.loss)
        if claim.link != SAME:
            self._read_scores(names if claim.classes else list(map(digits, units)))

    def _possible(self, entries: Sequence[Any]) -> tuple[Any, ...]:
        if len(entries) != len(self._kept):
            raise Rejected("a table or a surrogate needs an entry for each outcome")
        return tuple(x for x, is_kept in zip(entries, self._kept) if is_kept)

    def _rows(self, loss: str) -> Mapping[str, Vector]:
        if loss in self.claim.tables and (loss.endswith(".csv") or ".py:" in loss):
            return {output: self._possible(x) for output, x in self.claim.tables[loss].items()}
        require_at_most(MAX_N_SURROGATE, self.claim.n, "n")
        return rows_of(loss, self.labellings)

    def _read_scores(self, singles: Sequence[str]) -> None:
        """Read the terms and the regions. Given ones count only under a user's function's name."""
        claim, n = self.claim, self.claim.n
        require_at_most(MAX_N_SURROGATE, n, "n")
        self.terms: Sequence[Sequence[Term]] = (
            self._possible(claim.terms)
            if ".py:" in claim.surrogate
            else [terms_of(claim.surrogate, y) for y in self.labellings]
        )
        if claim.surrogate.startswith("structured-hinge:"):
            singles = list(map(digits, SETS.every(n)))
        self.count = len(singles)
        is_own = ".py:" in claim.link
        self.regions = claim.regions if is_own else regions_of(claim.link, n, singles, self.count)
        parts = (part for terms in self.terms for term in terms for part in term.parts)
        margins = (margin for region in self.regions for margin in region.margins)
        if any(len(x) != self.count + 1 for x in chain(parts, margins)):
            raise Rejected("an affine function needs a slope for each score, and a constant")

    @property
    def kinds(self) -> set[str]:
        """These are the kinds of term that are not affine."""
        terms = chain(*self.terms) if self.claim.link != SAME else ()
        return {x.kind for x in terms if x.kind != "max" or len(x.parts) > 1}

    # A surrogate that is piecewise linear, or a loss

    @cached_property
    def _values(self) -> dict[Any, Vector]:
        """These are the surrogate's values at each vertex, or a loss's for each output."""
        if self.claim.link == SAME:
            return dict(self._rows(self.claim.surrogate))
        if not self.kinds <= {"max"}:
            raise Rejected("only a piecewise-linear surrogate has an upper bound by its vertices")
        points = vertices(self.terms, self.regions, self.count)
        return {u[:-1]: tuple(value_at(terms, u) for terms in self.terms) for u in points}

    @cached_property
    def reports(self) -> list[Vector]:
        return sorted(set(self._values.values()))

    @cached_property
    def options(self) -> list[tuple[Vector, Vector, str]]:
        """Each is a vertex, the surrogate's values there, and an output that the link may give."""
        found: list[tuple[Vector, Vector, str]]
        if self.claim.link == SAME:
            found = [((), values, output) for output, values in self._values.items()]
        else:
            found = [(u, x, h) for u, x in self._values.items() for h in self.outputs_at(u)]
        if unknown := {output for _, _, output in found} - self.losses.keys():
            raise Rejected(f"the loss has no value for the output {quoted(min(unknown))}")
        return found

    @cached_property
    def rows(self) -> list[Vector]:
        return sorted(set(self.losses.values()))

    def cases(self) -> list[Case]:
        """Return every case, except those that a swap of labels turns into an earlier one."""
        lists: list[Sequence[Any]] = [self.reports, self.rows, self.rows, self.ways]
        places = [{x: k for k, x in enumerate(listed)} for listed in lists]
        pairs = sorted(
            {(places[0][values], places[1][self.losses[h]]) for _, values, h in self.options}
        )
        total = len(pairs) * len(self.rows) * len(self.ways)
        require_at_most(MAX_SURROGATE_CASES, total, "the number of cases")
        swaps, seen, found = list(self._swaps(places)), set(), []
        for pair, rival, way in product(pairs, range(len(self.rows)), range(len(self.ways))):
            waiting = [case := Case(*pair, rival, way)]
            found += [] if case in seen else [case]
            while waiting:
                if (image := waiting.pop()) not in seen:
                    seen.add(image)
                    waiting += (Case(*(x[k] for x, k in zip(swap, image))) for swap in swaps)
        return found

    def _swaps(self, places: Sequence[Mapping[Any, int]]) -> Iterator[list[list[int]]]:
        """Yield how each swap of neighbouring labels permutes the four lists, if it does."""
        for i in range(1, self.claim.n):
            swapped = [(*y[: i - 1], y[i], y[i - 1], *y[i + 1 :]) for y in self.labellings]
            order = list(map(self.labellings.index, swapped))
            reports, rows = ([_reordered(x, order) for x in xs] for xs in (self.reports, self.rows))
            ways = [tuple(sorted(_reordered(x, order) for x in way)) for way in self.ways]
            images: list[Sequence[Any]] = [reports, rows, rows, ways]
            if all(x in known for xs, known in zip(images, places) for x in xs):
                yield [[known[x] for x in xs] for xs, known in zip(images, places)]

    def constraints(self, case: Case) -> list[Vector]:
        """Return vectors whose means are at least 0, once the level is added to the reports'."""
        own = self.reports[case.report]
        leads = [tuple(a - b for a, b in zip(other, own)) for other in self.reports]
        return [*leads, *self.ways[case.way]]

    def objective(self, case: Case) -> Vector:
        return tuple(a - b for a, b in zip(self.rows[case.prediction], self.rows[case.rival]))

    # Any scores

    @property
    def is_logarithmic(self) -> bool:
        """Whether scores u are given as exp(u), which makes the gradient rational."""
        return bool(self.kinds & {"exp", "log-sum-exp"})

    def outputs_at(self, scores: Vector, strictly: bool = False) -> list[str]:
        """Return the outputs that the link may give. With `strictly`, those that need no tie."""
        if len(scores) != self.count or (self.is_logarithmic and min(scores) <= 0):
            raise Rejected("a witness needs each score, and positive numbers for exponentials")
        point, is_logarithmic = (*scores, Fraction(1)), self.is_logarithmic

        def holds(margin: Affine) -> bool:
            room = _exp(margin, scores) - 1 if is_logarithmic else dot(margin, point)
            return room > 0 if strictly else room >= 0

        return [output for output, margins in self.regions if all(map(holds, margins))]

    def gradients(self, scores: Vector) -> list[Vector]:
        """Return, for each score, the surrogate's derivative on each outcome."""
        if "max" in self.kinds or ("square" in self.kinds and self.is_logarithmic):
            raise Rejected("a stationary point needs a surrogate whose gradient is rational")
        slopes = [[x for term in terms for x in _slopes(term, scores)] for terms in self.terms]
        return [
            tuple(dot((w for w, _ in x), (a[i] for _, a in x)) for x in slopes)
            for i in range(self.count)
        ]

    def regret_on(self, witness: Witness) -> tuple[Vector, Fraction, set[int]]:
        """Return a witness's masses, its regret, and the ways in which it meets the assumptions."""
        masses = tuple(witness.masses.get(y, Fraction(0)) for y in self.outcomes)
        ways = {k for k, way in enumerate(self.ways) if all(dot(x, masses) >= 0 for x in way)}
        if min(masses) < 0 or sum(masses) != 1 or not ways:
            raise Rejected("a witness must be a distribution that meets the assumptions")
        given = (
            self._rows(self.claim.surrogate)
            if self.claim.link == SAME
            else self.outputs_at(witness.scores)
        )
        if witness.prediction not in given or {witness.prediction, witness.rival} - {*self.losses}:
            raise Rejected("the link does not give a witness's prediction, or the loss lacks it")
        own, other = (dot(self.losses[h], masses) for h in (witness.prediction, witness.rival))
        return masses, own - other, ways

    def level_of(self, witness: Witness, masses: Vector) -> Fraction:
        """Return by how much the surrogate risk of a witness's scores exceeds the least."""
        least = min(dot(report, masses) for report in self.reports)
        if self.claim.link == SAME:
            values = self._values[witness.prediction]
        else:
            values = tuple(value_at(x, (*witness.scores, Fraction(1))) for x in self.terms)
        return dot(values, masses) - least


def _reordered(vector: Vector, order: Sequence[int]) -> Vector:
    return tuple(vector[k] for k in order)


def _exp(function: Affine, powers: Vector) -> Fraction:
    """Return the exponential of an affine function of u, given exp(u)."""
    if function[-1] or any(x.denominator > 1 or abs(x) > 64 for x in function):
        raise Rejected("an exponential is rational only for small whole slopes and no constant")
    return prod((w ** int(x) for w, x in zip(powers, function)), start=Fraction(1))


def _slopes(term: Term, scores: Vector) -> list[tuple[Fraction, Affine]]:
    """Return a term's gradient, as factors on its affine functions."""
    if term.kind == "max":
        return [(term.weight, term.parts[0])]
    if term.kind == "square":
        largest = max(dot(part, (*scores, Fraction(1))) for part in term.parts)
        return [(2 * term.weight * largest, term.parts[-1])]
    powers = [_exp(part, scores) for part in term.parts]
    total = sum(powers) if term.kind == "log-sum-exp" else 1
    return [(term.weight * power / total, part) for power, part in zip(powers, term.parts)]
