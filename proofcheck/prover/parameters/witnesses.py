"""A witness whose sizes, counts and masses are formulas in n and the parameters."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from ..ranges import Point, Range


@dataclass(frozen=True)
class RangedWitness:
    """A family of distributions, in SymPy. It reaches `value` where no margin is negative."""

    columns: tuple[tuple[int, int], ...]  # whether the prediction and the rival have each group
    sizes: tuple[Any, ...]
    atoms: tuple[tuple[tuple[Any, ...], Any], ...]  # the relevant labels in each group, and a mass
    value: str
    margins: tuple[str, ...]
    divisors: tuple[str, ...]  # these have to be positive

    def value_at(self, span: Range, point: Point) -> Any:
        """Return what it reaches at a point, or minus infinity if it is not a witness there."""
        needed = [*(f"{x} > 0" for x in self.divisors), *(f"{x} >= 0" for x in self.margins)]
        if not all(span.holds(comparison, point) for comparison in needed):
            return -math.inf
        return math.inf if self.value == "unbounded" else span.value(self.value, point)

    def comparisons(self, span: Range) -> list[str]:
        """Return comparisons that narrow a range to where this is a witness."""
        found: list[str] = []
        for margin in [*self.margins, *self.divisors]:
            part = span.where(*found)
            found += filter(None, [part.comparison(part.term(margin), margin in self.divisors)])
        for text in found[::-1]:
            if span.where(*(x for x in found if x != text)).implies(text):
                found.remove(text)
        return found

    def variants(self, span: Range, tie_free: bool) -> Iterator[dict[str, Any]]:
        """Yield it in the kernel's format, with and without each group that can be empty."""
        empty = [
            g for g, size in enumerate(self.sizes) if not span.implies(f"{span.text(size)} > 0")
        ]
        masses = {counts: [mass] for counts, mass in self.atoms}
        if tie_free:  # a vanishing mass moves to the prediction
            predicted = tuple(size * h for size, (h, _) in zip(self.sizes, self.columns))
            masses = {counts: [mass, -mass] for counts, mass in self.atoms}
            limit, slope = masses.get(predicted, [span.term("0")] * 2)
            masses[predicted] = [limit, slope + 1]
        for dropped in (x for k in range(len(empty) + 1) for x in combinations(empty, k)):
            if kept := [g for g in range(len(self.sizes)) if g not in dropped]:
                groups = [(span.text(self.sizes[g]), *map(bool, self.columns[g])) for g in kept]
                atoms = [
                    {"relevant": [span.text(counts[g]) for g in kept], "mass": [*map(span.text, x)]}
                    for counts, x in masses.items()
                ]
                listed = [dict(zip(["size", "predicted", "rival"], group)) for group in groups]
                yield {"from": span.start, "step": 1, "groups": listed, "atoms": atoms}
