"""What `evaluate` finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from proofcheck.data.reading import Reading
from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import SETS, Output, Outputs, outputs_stored_as
from proofcheck.notebook import ShownInNotebook

POOLED = (
    "The rows are pooled into one distribution, which ignores the features. These are the regrets "
    "of one prediction for all rows, and not those of a trained model."
)


@dataclass(frozen=True)
class Dependence:
    """A dependence names two labels, and gives their exact covariance."""

    labels: tuple[str, str]
    covariance: Fraction
    correlation: float


@dataclass(frozen=True)
class RuleResult:
    """A result holds one rule's prediction, and its figures by loss.

    A regret is None where the optimum is out of reach; `regret_bounds` then encloses it. If the
    rule itself is out of reach, every figure is None, and `note` says why.
    """

    prediction: Output | None
    tied: bool | None
    risk: Mapping[str, Fraction | None]
    regret: Mapping[str, Fraction | None]
    regret_bounds: Mapping[str, tuple[Fraction, Fraction]] = field(default_factory=dict)
    worst_case: Mapping[str, Fraction] = field(default_factory=dict)  # where it is cheap
    note: str | None = None
    outputs: Outputs = field(default=SETS, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        def exact(figures: Mapping[str, Fraction | None]) -> dict[str, str | None]:
            return {loss: None if x is None else str(x) for loss, x in figures.items()}

        return {
            "prediction": self.prediction and self.outputs.to_json(self.prediction),
            "tied": self.tied,
            "risk": exact(self.risk),
            "regret": exact(self.regret),
            "regret_bounds": {loss: list(map(str, b)) for loss, b in self.regret_bounds.items()},
            "worst_case": exact(self.worst_case),
            **({"note": self.note} if self.note else {}),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "RuleResult":
        def exact(key: str) -> dict[str, Any]:
            return {str(loss): x and Fraction(x) for loss, x in saved[key].items()}

        bounds = saved["regret_bounds"].items()
        return cls(
            saved["prediction"] and tuple(map(int, saved["prediction"])),
            saved["tied"],
            exact("risk"),
            exact("regret"),
            {loss: (Fraction(low), Fraction(high)) for loss, (low, high) in bounds},
            exact("worst_case"),
            saved.get("note"),
            outputs_stored_as(saved["prediction"] or ""),
        )

    def shown(self, loss: str) -> str:
        if loss in self.regret_bounds:
            return "{:.3f}..{:.3f}".format(*map(float, self.regret_bounds[loss]))
        regret = self.regret.get(loss)
        return "" if regret is None else f"{float(regret):.4f}" if regret else "0"


@dataclass(frozen=True)
class Summary:
    """A summary is what an evaluation's JSON keeps. `rows` is None for a table of masses."""

    labels: tuple[str, ...]
    rows: int | None
    labelsets: int
    cardinality: Fraction
    marginals: tuple[Fraction, ...]
    dependencies: tuple[Dependence, ...]
    rules: Mapping[str, RuleResult]
    notes: tuple[str, ...]

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Summary":
        dependencies = (
            Dependence(tuple(d["labels"]), Fraction(d["covariance"]), float(d["correlation"]))
            for d in saved["dependencies"]
        )
        return cls(
            tuple(map(str, saved["labels"])),
            saved.get("rows"),
            int(saved["labelsets"]),
            Fraction(saved["cardinality"]),
            tuple(map(Fraction, saved["marginals"])),
            tuple(dependencies),
            {name: RuleResult.from_json(result) for name, result in saved["rules"].items()},
            tuple(map(str, saved["notes"])),
        )


@dataclass(frozen=True)
class Evaluation(ShownInNotebook):
    """This is the result of `evaluate`. `rows` is None if the data was given as masses."""

    _page = "evaluations.evaluation_page"

    labels: tuple[str, ...]
    rows: int | None
    labelsets: int
    cardinality: Fraction
    distribution: Distribution = field(repr=False)
    dependencies: tuple[Dependence, ...] = field(repr=False)
    rules: Mapping[str, RuleResult] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    reading: Reading | None = field(default=None, repr=False, compare=False)
    timed_out: bool = field(default=False, repr=False)

    def to_json(self) -> dict[str, Any]:
        dependencies = [vars(d) | {"covariance": str(d.covariance)} for d in self.dependencies]
        return {
            "command": "evaluate",
            "labels": self.labels,
            **({} if self.rows is None else {"rows": self.rows}),
            "labelsets": self.labelsets,
            "cardinality": str(self.cardinality),
            "marginals": [str(self.distribution.marginal(i)) for i in range(len(self.labels))],
            "dependencies": dependencies,
            "rules": {name: outcome.to_json() for name, outcome in self.rules.items()},
            "notes": self.notes,
            "reading": self.reading and self.reading.to_json(),
            "timed_out": self.timed_out,
        }
