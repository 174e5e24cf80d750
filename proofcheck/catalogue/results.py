"""What checking a claim finds."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from proofcheck.model.distribution import Distribution
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.supremum import WorstCase

Evidence = Literal["certificate", "symbolic", "smt", "exhaustive", "sampling"]
Kind = Literal["misprint", "edge-case", "substantive"]


@dataclass(frozen=True)
class Row:
    """The stated value at one n, beside bounds on the true one."""

    n: int
    stated: Fraction
    lower: Fraction
    upper: Fraction | None

    def to_json(self) -> dict[str, Any]:
        upper = None if self.upper is None else str(self.upper)
        return {"n": self.n, "stated": str(self.stated), "lower": str(self.lower), "upper": upper}


@dataclass(frozen=True)
class Counterexample:
    """An instance on which a claim fails. `details` holds JSON values, such as both sides."""

    summary: str
    distribution: Distribution | None = None
    details: Mapping[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        masses = {"distribution": self.distribution.to_json()} if self.distribution else {}
        return {"summary": self.summary, **masses, **self.details}


@dataclass(frozen=True)
class Related:
    """Another statement that was checked beside a claim."""

    statement: str
    finding: "Finding"

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A verdict with its scope, and all that it rests on."""

    verdict: Verdict
    scope: str
    evidence: tuple[Evidence, ...] = ()
    sizes: tuple[int, ...] = ()
    rows: tuple[Row, ...] = ()
    worst_cases: tuple[WorstCase, ...] = field(default=(), repr=False)
    counterexample: Counterexample | None = None
    kind: Kind | None = None
    repair: Related | None = None
    readings: tuple[Related, ...] = ()
    extensions: tuple[Related, ...] = ()  # ours, not the source's
    trusts: tuple[str, ...] = ()

    def with_related(self) -> Iterator["Finding"]:
        """This finding, then those of its repair, readings and extensions."""
        yield self
        for related in filter(None, (self.repair, *self.readings, *self.extensions)):
            yield from related.finding.with_related()

    def to_json(self) -> dict[str, Any]:
        optional = {
            "rows": [row.to_json() for row in self.rows],
            "witness": self.worst_cases and self.worst_cases[-1].witness.to_json(),
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "kind": self.kind,
            "repair": self.repair and _related_json("statement", self.repair),
            "readings": [_related_json("name", reading) for reading in self.readings],
            "extensions": [_related_json("statement", extension) for extension in self.extensions],
            "trusts": list(self.trusts),
        }
        return {
            "verdict": self.verdict,
            "scope": self.scope,
            "evidence": list(self.evidence),
            "sizes": list(self.sizes),
            **{name: value for name, value in optional.items() if value},
        }


def _related_json(key: str, related: Related) -> dict[str, Any]:
    return {key: related.statement, **related.finding.to_json()}


@dataclass(frozen=True, kw_only=True)
class Result(Finding):
    """A claim, and what checking it found."""

    id: str
    title: str
    source: str
    statement: str
    conventions: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        claim = {"id": self.id, "title": self.title, "source": self.source}
        terms = {"statement": self.statement, "conventions": list(self.conventions)}
        return claim | terms | super().to_json()
