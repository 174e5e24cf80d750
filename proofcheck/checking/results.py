"""What checking a claim finds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal

from proofcheck.errors import InternalError
from proofcheck.kernel.verdict import Shown
from proofcheck.model.distribution import Distribution
from proofcheck.notebook import ShownInNotebook
from proofcheck.symbolic.obligations import Obligation
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import weighed
from proofcheck.worstcase.result import WorstCase

from .source import UNPUBLISHED, Source

EvidenceKind = Literal[
    "certificate", "coq", "symbolic", "smt", "exhaustive", "search", "witness", "sampling"
]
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
    """An instance on which a claim fails.

    `working` takes a reader through both sides, line by line. `details` holds JSON values.
    `instance` is the failing object itself, on which a repair is checked. A claim that something
    exists is refuted by an argument, and not by an instance.
    """

    summary: str
    distribution: Distribution | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    working: tuple[str, ...] = ()
    instance: Any = field(default=None, repr=False, compare=False)
    is_an_argument: bool = False

    def to_json(self) -> dict[str, Any]:
        masses = {"distribution": self.distribution.to_json()} if self.distribution else {}
        return {"summary": self.summary, **masses, **self.details, "working": list(self.working)}


@dataclass(frozen=True)
class Step:
    """A step of the source's own proof. A faulty one does not change the claim's verdict."""

    where: str
    statement: str
    verdict: Verdict
    note: str = ""  # where it fails, and what it should say

    @classmethod
    def of(cls, where: str, statement: str, finding: "Finding") -> "Step":
        """Return a step whose verdict and note come from a finding."""
        found = finding.counterexample
        note = f"That was checked {finding.scope}." * (finding.verdict == Verdict.VERIFIED)
        return cls(where, statement, finding.verdict, found.summary if found else note)

    def to_json(self) -> dict[str, Any]:
        return vars(self).copy()


@dataclass(frozen=True)
class Tabulation:
    """Figures that go with a finding."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def to_json(self) -> dict[str, Any]:
        return {"title": self.title, "header": self.header, "rows": self.rows}


@dataclass(frozen=True)
class Related:
    """Another statement that was checked beside a claim."""

    statement: str
    finding: "Finding"

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    def within_its_sizes(self) -> "Related":
        """Name the checked sizes in the sentence, since the statement may fail at a larger one."""
        if self.verdict not in (Verdict.VERIFIED, Verdict.SUPPORTED):
            return self
        where = f"at n = {listed(self.finding.sizes)}"
        if where in self.statement:
            return self
        return Related(f"{self.statement.rstrip('.')} (checked only {where}).", self.finding)


@dataclass(frozen=True)
class Established:
    """A formal statement that was proved. It is attached only where the gate has said so."""

    text: str
    scope: str


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A verdict, with its scope and its evidence."""

    verdict: Verdict
    scope: str
    established: Established | None = field(default=None, repr=False)
    evidence: tuple[EvidenceKind, ...] = ()
    certificates: Mapping[str, str] = field(default_factory=dict, repr=False)  # of a proof, by part
    coq_sources: Mapping[str, str] = field(default_factory=dict, repr=False)  # that Coq accepted
    coq_module: str | None = field(default=None, repr=False)  # that has the library's proof
    coq_reason: str | None = None  # why Coq did not accept a proof that it was given
    complete: bool = False  # it is verified, and speaks only of the example that was evaluated
    sizes: tuple[int, ...] = ()
    rows: tuple[Row, ...] = ()
    worst_cases: tuple[WorstCase, ...] = field(default=(), repr=False)
    counterexample: Counterexample | None = None
    kind: Kind | None = None
    repair: Related | None = None
    readings: tuple[Related, ...] = ()
    extensions: tuple[Related, ...] = ()  # ours, not the source's
    obligations: tuple[Obligation, ...] = field(default=(), repr=False)
    trusts: tuple[str, ...] = ()
    lacks: str | None = None  # what has to be installed, if that kept the check from running
    steps: tuple[Step, ...] = ()  # the faulty ones
    other_steps: tuple[Step, ...] = field(default=(), repr=False)
    tables: tuple[Tabulation, ...] = field(default=(), repr=False)
    # The test that was applied to each instance, so that it can be applied to one more.
    flaw: Callable[[Any], Counterexample | None] | None = field(
        default=None, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        proved_scope = self.established.scope if self.established else None
        if proved_scope != (self.scope if self.verdict == Verdict.PROVED else None):
            raise InternalError(
                "`proved` and its scope come from a formal statement, or not at all"
            )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"flaw": None}

    def with_remarks(
        self,
        *,
        readings: Iterable["Related"] = (),
        extensions: Iterable["Related"] = (),
        steps: Iterable[Step] = (),
        tables: Iterable[Tabulation] = (),
        trusts: Iterable[str] = (),
    ) -> "Finding":
        """Return this finding with further remarks. The verdict does not change."""
        steps = list(steps)
        return replace(
            self,
            readings=(*self.readings, *map(Related.within_its_sizes, readings)),
            extensions=(*self.extensions, *map(Related.within_its_sizes, extensions)),
            steps=(*self.steps, *(s for s in steps if s.verdict == Verdict.REFUTED)),
            other_steps=(*self.other_steps, *(s for s in steps if s.verdict != Verdict.REFUTED)),
            tables=(*self.tables, *tables),
            trusts=(*self.trusts, *trusts),
        )

    def only(self, values: str) -> "Finding":
        """Say in the scope that a parameter of the statement was checked at some values only."""
        is_verified = self.verdict == Verdict.VERIFIED
        return replace(self, scope=f"{self.scope}, with {values}") if is_verified else self

    def if_refuted(self, kind: Kind, repair: str, check: Callable[[], "Finding"]) -> "Finding":
        """If this is refuted, record its kind and check the repair, on the counterexample too."""
        if self.verdict != Verdict.REFUTED:
            return self
        repaired, instance = check(), self.counterexample and self.counterexample.instance
        can_apply = repaired.flaw is not None and instance is not None
        if not can_apply and repaired.verdict == Verdict.VERIFIED:
            raise InternalError(f"the repair {repair!r} cannot be checked on the counterexample")
        found = repaired.flaw(instance) if repaired.flaw and can_apply else None
        shown = [*shown_by(repaired), *([Shown(False, _size_of_failure(self))] if found else [])]
        if weighed(shown, 0, ()).failure and not repaired.counterexample:
            scope = "on the counterexample that it should repair"
            repaired = Finding(verdict=Verdict.REFUTED, scope=scope, counterexample=found)
        elif repaired.verdict == Verdict.VERIFIED:
            scope = f"{repaired.scope}; the counterexample does not refute it"
            repaired = replace(repaired, scope=scope)
        return replace(self, kind=kind, repair=Related(repair, repaired))

    def with_each_changed(self, change: Callable[["Finding"], "Finding"]) -> "Finding":
        """Apply `change` to this finding, its repair and its extensions."""

        def changed(related: Related) -> Related:
            return Related(related.statement, change(related.finding))

        repair, extensions = self.repair and changed(self.repair), map(changed, self.extensions)
        return replace(change(self), repair=repair, extensions=tuple(extensions))

    def with_related(self) -> Iterator["Finding"]:
        """Yield this finding, then those of its repair, readings and extensions."""
        yield self
        for related in filter(None, (self.repair, *self.readings, *self.extensions)):
            yield from related.finding.with_related()

    def to_json(self) -> dict[str, Any]:
        optional = {
            "formal": self.established and self.established.text,
            "rows": [row.to_json() for row in self.rows],
            "witness": self.worst_cases and self.worst_cases[-1].witness.to_json(),
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "kind": self.kind,
            "complete": self.complete,
            "coq_reason": self.coq_reason,
            "lacks": self.lacks,
            "repair": self.repair and _related_json("statement", self.repair),
            "readings": [_related_json("name", reading) for reading in self.readings],
            "extensions": [_related_json("statement", extension) for extension in self.extensions],
            "obligations": [obligation.to_json() for obligation in self.obligations],
            "trusts": list(self.trusts),
            "steps": [step.to_json() for step in self.steps],
            "other_steps": [step.to_json() for step in self.other_steps],
            "tables": [table.to_json() for table in self.tables],
        }
        return {
            "verdict": self.verdict,
            "scope": self.scope,
            "evidence": list(self.evidence),
            "sizes": list(self.sizes),
            **{name: value for name, value in optional.items() if value},
        }


def listed(sizes: Sequence[int]) -> str:
    """Return sizes as `--n` takes them: 2..5, or 4, 8."""
    if len(sizes) > 2 and list(sizes) == list(range(sizes[0], sizes[-1] + 1)):
        return f"{sizes[0]}..{sizes[-1]}"
    return ", ".join(map(str, sizes))


def shown_by(finding: Finding) -> list[Shown]:
    """Return a finding as evidence for the gate, so that more can be weighed against it."""
    if finding.verdict == Verdict.REFUTED:
        return [Shown(False, _size_of_failure(finding))]
    if finding.verdict == Verdict.PROVED:
        return [Shown(True, 0, onward=True)]
    return [Shown(True, n) for n in finding.sizes if finding.verdict != Verdict.SUPPORTED]


def _size_of_failure(finding: Finding) -> int:
    details = finding.counterexample.details if finding.counterexample else {}
    return int(details.get("n", max(finding.sizes, default=0)))


def _related_json(key: str, related: Related) -> dict[str, Any]:
    return {key: related.statement, **related.finding.to_json()}


@dataclass(frozen=True, kw_only=True)
class Result(Finding, ShownInNotebook):
    """A claim, and what checking it found."""

    _page = "claims.claim_page"

    id: str
    title: str
    source: str  # the citation
    origin: Source = field(default=UNPUBLISHED, repr=False)
    statement: str
    formula: str  # the heart of the statement in LaTeX; may be empty
    conventions: tuple[str, ...]

    beside = Finding.with_remarks  # its name in the first release

    def to_json(self) -> dict[str, Any]:
        claim = {"id": self.id, "title": self.title, "source": self.source}
        terms = {"statement": self.statement, "formula": self.formula}
        return claim | terms | {"conventions": list(self.conventions)} | super().to_json()
