"""What a simulation finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from proofcheck.notebook import ShownInNotebook

from .controls import Controls

Figures = Mapping[str, Mapping[str, float]]  # by rule, then by loss


@dataclass(frozen=True)
class Estimate:
    """The mean risks at one nominal `gamma` and `phi`. With one tree there is no standard error."""

    gamma: float
    phi: float
    delivered: Controls
    risks: Figures
    standard_errors: Figures | None = field(repr=False)

    def rank(self, rule: str, loss: str) -> float:
        """Return a rule's rank, 1 for the least risk. Equal risks share their mean rank."""
        own, others = self.risks[rule][loss], [risks[loss] for risks in self.risks.values()]
        return sum(other < own for other in others) + (others.count(own) + 1) / 2

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"delivered": self.delivered.to_json()}

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> "Estimate":
        delivered = Controls(document["delivered"]["gamma"], document["delivered"]["phi"])
        return cls(**{**document, "delivered": delivered})


@dataclass(frozen=True)
class Simulation(ShownInNotebook):
    """An estimate for each configuration. Every rule met the same trees."""

    _page = "simulations.simulation_page"

    parameters: Mapping[str, Any]
    estimates: tuple[Estimate, ...] = field(repr=False)

    @property
    def risks(self) -> Figures:
        """The mean over the configurations; usually there is one."""
        return self._mean(lambda estimate, rule, loss: estimate.risks[rule][loss])

    @property
    def ranks(self) -> Figures:
        """The mean rank over the configurations."""
        return self._mean(Estimate.rank)

    def to_json(self) -> dict[str, Any]:
        if not self.parameters["grid"]:
            return {**self.parameters, **self.estimates[0].to_json()}
        listed = [estimate.to_json() for estimate in self.estimates]
        return {**self.parameters, "ranks": self.ranks, "configurations": listed}

    def _mean(self, figure: Any) -> Figures:
        return {
            rule: {loss: fmean(figure(e, rule, loss) for e in self.estimates) for loss in losses}
            for rule, losses in self.estimates[0].risks.items()
        }
