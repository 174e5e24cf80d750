"""What is known about a surrogate under a loss."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from proofcheck.kernel.verdict import Shown
from proofcheck.notebook import ShownInNotebook
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import verified, weighed
from proofcheck.worstcase.result import stem_of


@dataclass(frozen=True)
class ScoredWitness:
    """On this distribution the link gives `prediction` for these scores, where `best` is best.

    A score is a fraction or a logarithm, as text. If `tied`, the link could give another output.
    """

    distribution: Mapping[str, Fraction]
    scores: tuple[str, ...]
    prediction: str | tuple[int, ...]
    best: str | tuple[int, ...]
    regret: Fraction
    tied: bool

    def to_json(self) -> dict[str, Any]:
        outputs = {"prediction": self.prediction, "best": self.best}
        return {
            "distribution": {outcome: str(mass) for outcome, mass in self.distribution.items()},
            **({"scores": list(self.scores)} if self.scores else {}),
            **{name: x if isinstance(x, str) else list(x) for name, x in outputs.items()},
            "regret": str(self.regret),
            "tied": self.tied,
        }


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """At one n: lower <= the worst regret of scores within `level` of the least risk <= upper.

    If that regret is 0, `constant` is the least c with regret <= c · surrogate regret, where one is
    known. `reason` says why a bound is missing.
    """

    n: int
    lower: Fraction
    upper: Fraction | None
    level: Fraction = Fraction(0)
    constant: Fraction | None = None
    witness: ScoredWitness | None = field(default=None, repr=False)
    certificate: str | None = field(default=None, repr=False)
    reason: str | None = None
    bound: Fraction | None = None

    @property
    def verdict(self) -> Verdict | None:
        """This is the verdict on the claim that the regret never exceeds `bound`, if given."""
        if self.bound is None or not self.certificate:
            return None
        values = (x.start_value for x in verified(self.certificate).segments)
        return weighed([Shown(x <= self.bound, self.n) for x in values], self.n, [self.n]).verdict

    @property
    def certified(self) -> bool:
        return self.certificate is not None

    def to_json(self) -> dict[str, Any]:
        numbers = {"lower": self.lower, "upper": self.upper, "constant": self.constant}
        return {
            "n": self.n,
            **{name: None if x is None else str(x) for name, x in numbers.items()},
            "certified": self.certified,
            "witness": self.witness and self.witness.to_json(),
            **({"bound": str(self.bound), "verdict": self.verdict} if self.verdict else {}),
            **({"reason": self.reason} if self.reason else {}),
        }


@dataclass(frozen=True, kw_only=True)
class Consistency(ShownInNotebook):
    """The verdict on the claim that every minimiser of a surrogate is best under a loss.

    It is refuted if that fails at one of the sizes, and verified if it holds at each. If the
    minimisers follow a `rule`, the certificates are about that, and `trusts` names that step.
    """

    _page = "surrogates.consistency_page"

    surrogate: str
    link: str
    loss: str
    given: tuple[str, ...]
    verdict: Verdict
    results: tuple[Calibration, ...]
    rule: str | None = None
    trusts: tuple[str, ...] = ()
    conventions: tuple[str, ...] = field(default=(), repr=False)
    typed: tuple[str, ...] = field(default=(), repr=False)  # the arguments of the same command

    def file_name(self, result: Calibration) -> str:
        stem = stem_of("consistency", self.surrogate, self.link, self.loss, *self.given)
        return f"{stem}-n{result.n}.json"

    def certificates(self) -> dict[str, str]:
        """Return the evidence by file name."""
        return {self.file_name(x): x.certificate for x in self.results if x.certificate}

    def to_json(self) -> dict[str, Any]:
        names = {"surrogate": self.surrogate, "link": self.link, "loss": self.loss}
        return {
            "command": "consistency",
            **names,
            "given": list(self.given),
            "conventions": list(self.conventions),
            "verdict": self.verdict,
            **({"rule": self.rule, "trusts": list(self.trusts)} if self.rule else {}),
            "results": [result.to_json() for result in self.results],
        }
