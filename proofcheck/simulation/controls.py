"""The dependence and the difficulty that a distribution, or a run of trees, actually has."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean, variance

from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import Labelling


@dataclass(frozen=True)
class Controls:
    """`gamma` is on the scale of the nominal value, which is that of Equation 5.3 over √2."""

    gamma: float
    phi: float

    @property
    def gamma_as_printed(self) -> float:
        return math.sqrt(2) * self.gamma

    def to_json(self) -> dict[str, float]:
        return {"gamma": self.gamma, "gamma_as_printed": self.gamma_as_printed, "phi": self.phi}


def from_levels(variances: Sequence[float], difficulties: Sequence[float]) -> Controls:
    """Compute the controls from each level's sample variance and its mean of B·(1 - B)."""
    phi = math.exp(fmean(map(math.log, difficulties)) / 2) if min(difficulties) > 0 else 0.0
    return Controls(math.sqrt(fmean(variances[1:])), phi)


def measure_controls(P: Distribution) -> Controls:
    """Measure any distribution, in label order. Nodes that are never reached are left out."""
    variances, difficulties = [], []
    for i in range(P.n):
        branches = defaultdict[Labelling, list[Fraction]](lambda: [Fraction(0), Fraction(0)])
        for y, mass in P.masses.items():
            branches[y[:i]][y[i]] += mass
        nodes = [float(one / (zero + one)) for zero, one in branches.values()]
        variances.append(variance(nodes) if len(nodes) > 1 else 0.0)
        difficulties.append(fmean(node * (1 - node) for node in nodes))
    return from_levels(variances, difficulties)
