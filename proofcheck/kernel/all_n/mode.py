"""Why no distribution has a regret above the bound, when the rule is the mode.

The mode's conditions, P(h) >= P(y), are too many to weight one by one. So the certificate names a
distance from the rival. Beyond it no slack is negative, as for any rule. The labellings within it
fall into finitely many cells, and none of them outweighs the mode. It is then enough that the
mode's own slack covers all that they lack.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from math import factorial

from ..algebra import Ratio, falling
from ..errors import quoted
from .certificate import SIZES
from .definitions import Group, Groups
from .splits import Goal
from .upper import PREDICTED, RIVAL, Argument, weights_at


class ModeArgument(Argument):
    def is_left_out(self, counts: Mapping[str, Ratio]) -> bool:
        assert self.proof.distance is not None
        distance = counts["b0"] + counts["e1"] + counts["m0"] + counts["z1"]
        return not (self.proof.distance - distance).is_negative()

    def near_rival(self, sizes: Mapping[str, Ratio]) -> Iterator[Goal]:
        """Yield the goal that the mode's slack makes up for all the negative ones near the rival.

        If the mode is unique and its own slack is positive, the expected slack is positive too.
        """
        at_mode = {g: Group(sizes[g], Ratio(0), True) for g in PREDICTED}
        at_mode |= {g: Group(Ratio(0), sizes[g], False) for g in SIZES if g not in PREDICTED}
        bounds = self._bounds_at(sizes)
        if not bounds or not self._may_occur(at_mode):
            return
        weights = weights_at(self.proof.weights, sizes, self.subject.parameters)
        yield from (Goal(f"the weight on {quoted(name)}", w) for name, w in weights.items())
        for bound in bounds:
            slack = self._slack(bound, at_mode, weights)
            yield Goal("the slack of the mode", slack, self.strict)
            for ways, groups in self._cells_near_rival(sizes):
                slack -= ways * self.lack(self._slack(bound, groups, weights))
            yield Goal("the slack of the mode, less all that is lacking near the rival", slack)

    def lack(self, slack: Ratio) -> Ratio:
        """Return a value that is at least 0, and at least minus the slack."""
        return (-slack).positive_terms()

    def _cells_near_rival(self, sizes: Mapping[str, Ratio]) -> Iterator[tuple[Ratio, Groups]]:
        """Yield each way to flip a few labels of the rival, with the number of such labellings."""
        distance = self.proof.distance
        assert distance is not None
        for flips in product(range(distance + 1), repeat=len(SIZES)):
            if sum(flips) > distance:
                continue
            groups, ways = {}, Ratio(1)
            for name, k in zip(SIZES, flips):
                kept, flipped = sizes[name] - k, Ratio(k)
                counts = (kept, flipped) if name in RIVAL else (flipped, kept)
                groups[name] = Group(*counts, name in PREDICTED)
                ways *= falling(sizes[name], k) / factorial(k)
            if not ways.is_zero() and self._may_occur(groups):
                yield ways, groups
