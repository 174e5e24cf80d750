"""Turning the gate's verdict on a worst case into a finding, with its rows and counterexample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from proofcheck.kernel.names import Topic, with_values
from proofcheck.kernel.verdict import AtSize, Judgement, RegretStatement, Shown, bounds_at
from proofcheck.model.arithmetic import bound_at, named_values
from proofcheck.model.distribution import Distribution
from proofcheck.model.loss import Loss
from proofcheck.model.losses import as_loss
from proofcheck.model.working import risk_line
from proofcheck.prover.evidence import cases_in, judged_by_theorems
from proofcheck.prover.theorem import Theorem
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.grouped import GroupedWitness
from proofcheck.worstcase.result import WorstCase, about_rounding, evidence_of, names_of
from proofcheck.worstcase.witness import AnyWitness

from .results import Counterexample, Established, EvidenceKind, Finding, Row, listed


@dataclass(frozen=True)
class Dossier:
    """The evidence about one statement. `cases` holds the worst cases at the sizes asked for."""

    statement: RegretStatement
    loss: Loss
    sizes: Sequence[int]
    cases: Sequence[WorstCase]
    theorems: Sequence[Theorem] = ()

    @cached_property
    def judgement(self) -> Judgement:
        return judged_by_theorems(self.statement, self.theorems, self.cases, self.sizes)

    def finding(self, proved_as: Established) -> Finding:
        """Return the gate's verdict as a finding. `proved_as` is attached only to a proof."""
        verdict, holds_at, failure = self.judgement
        plain = Finding(
            verdict=Verdict.UNDECIDED,
            scope="",
            evidence=_evidence(self.cases),
            sizes=holds_at,
            rows=self._rows(),
            worst_cases=_as_evidence(self.cases),
        )
        if failure:
            return self._refuted(plain, failure)
        if verdict == Verdict.PROVED:
            return replace(
                plain,
                verdict=Verdict.PROVED,
                scope=proved_as.scope,
                established=proved_as,
                evidence=("certificate",),
                certificates=self._certificates(),
            )
        given = " and ".join(self.statement.topic.given)
        whose = "every distribution" + (" without a tie" if self.statement.tie_free else "")
        holds = f"for {whose} at n = {listed(holds_at)}" + (f", given {given}" if given else "")
        scope = holds if verdict == Verdict.VERIFIED else self._why_undecided()
        return replace(plain, verdict=verdict, scope=scope)

    def counterexample(self, failure: Shown) -> Counterexample:
        n, worst = failure.n, self._case_behind(failure)
        stated = bound_at(self.statement.bound, n)
        if worst and failure.part != "lower":
            shown = worst.counterexample or worst.witness
            found = _exceeding(worst.rule, self.loss, shown, stated, failure.part == "strict")
            return replace(found, instance=worst)
        is_theorem = isinstance(failure.by, AtSize)
        known = bounds_at(failure.by.theorem.claim, n) if is_theorem else failure.by.claim
        measure = "ratio" if self.statement.topic.ratio else "regret"
        if failure.part == "lower":
            ties = " without a tie" if known.without_ties else ""
            side, shows = "upper", f"no {measure}{ties} at n = {n} exceeds {known.upper}, short of"
        else:
            side, shows = "lower", f"the worst {measure} at n = {n} is {known.lower} or more, above"
        details = {"n": n, "stated": str(stated), side: str(getattr(known, side))}
        summary = f"A certificate shows that {shows} the stated {stated}."
        source = worst or self.theorems[-1]
        return Counterexample(summary, None, details, instance=source, is_an_argument=True)

    def _case_behind(self, failure: Shown) -> WorstCase | None:
        cases = (w for w in (*self.cases, *cases_in(self.theorems)) if w.n == failure.n)
        return next((worst for worst in cases if failure.by in evidence_of(worst)), None)

    def _refuted(self, plain: Finding, failure: Shown) -> Finding:
        worst, found = self._case_behind(failure), self.counterexample(failure)
        scope, sizes = f"at n = {failure.n}", tuple(row.n for row in plain.rows)
        refuted = replace(plain, verdict=Verdict.REFUTED, scope=scope, counterexample=found)
        if any(worst is case for case in self.cases):
            return replace(refuted, sizes=sizes)
        return replace(
            refuted,
            evidence=_evidence([worst]) if worst else ("certificate",),
            sizes=(failure.n,),
            worst_cases=_as_evidence([worst] if worst else []),
            certificates={} if worst else self._certificates(),
        )

    def _rows(self) -> tuple[Row, ...]:
        """Return a row for each n. A tie-free statement prefers the worst case without ties."""
        by_n = {w.n: w for w in self.cases if self.statement.tie_free or not w.without_ties}
        bound = self.statement.bound
        return tuple(Row(n, bound_at(bound, n), w.lower, w.upper) for n, w in by_n.items())

    def _certificates(self) -> dict[str, str]:
        """Return the certificates by part. A theorem with a `bound` is about the upper side."""
        found = {"upper" if x.bound else "lower": x.certificate for x in self.theorems}
        found |= {f"n{worst.n}": worst.certificate for worst in cases_in(self.theorems)}
        return {part: text for part, text in found.items() if text}

    def _why_undecided(self) -> str:
        claim, settled = self.statement, self.judgement.holds_at
        left = [worst for worst in self.cases if worst.n not in settled]
        if {worst.n for worst in self.cases} < set(self.sizes) or any(w.timed_out for w in left):
            return unsettled(self.sizes, settled, "time ran out")
        for worst in left:
            if why := about_rounding(worst, bound_at(claim.bound, worst.n)) or worst.note:
                return unsettled(self.sizes, settled, why[0].lower() + why[1:].rstrip("."))
        if any(worst.lower != worst.upper for worst in left):
            return unsettled(self.sizes, settled, "the bounds leave a gap")
        if claim.strict and any(w.upper == bound_at(claim.bound, w.n) for w in left):
            return unsettled(self.sizes, settled, "no certificate shows that the bound is strict")
        return unsettled(self.sizes, settled, "the worst case that was found has a tie")


def counterexample_at_values(
    statement: RegretStatement, failure: Shown, worst: WorstCase, values: Mapping[str, Fraction]
) -> Counterexample:
    """Return the counterexample to a statement with parameters, at these values of them."""
    names, bound = Topic(**names_of(worst)), with_values(statement.bound, values)
    case = replace(statement, topic=names, bound=bound)
    dossier = Dossier(case, as_loss(worst.loss), (), [worst])
    found = dossier.counterexample(dossier.judgement.failure or failure)
    summary = f"At {named_values(values)}: {found.summary}" if values else found.summary
    details = {**found.details, "parameters": {name: str(x) for name, x in values.items()}}
    return replace(found, summary=summary, details=details)


def _evidence(cases: Sequence[WorstCase]) -> tuple[EvidenceKind, ...]:
    certified: tuple[EvidenceKind, ...] = (
        ("certificate",) if any(w.certificate for w in cases) else ()
    )
    return certified if all(w.certificate for w in cases) else (*certified, "search", "witness")


def _as_evidence(cases: Sequence[WorstCase]) -> tuple[WorstCase, ...]:
    """Remove the bound from each worst case, so that only the statement has a verdict."""
    return tuple(replace(worst, bound=None) for worst in cases)


def _exceeding(
    rule: str, loss: Loss, witness: AnyWitness, stated: Fraction, reaching: bool
) -> Counterexample:
    measure, spelt = "regret" if witness.ratio is None else "ratio", loss.outputs.spelt
    beyond = "which reaches" if reaching and witness.value == stated else "above"
    value = f"{witness.value}, {beyond} the stated {stated}."
    details = witness.to_json() | {"n": len(witness.prediction), "stated": str(stated)}
    if isinstance(witness, GroupedWitness):
        groups = witness.labels_of_groups()
        working = tuple(
            f"{mass} evenly on {', '.join(f'{k} of {group}' for k, group in zip(counts, groups))}"
            for counts, mass in witness.atoms
        )
        P = witness.distribution if witness.is_listable else None
        return Counterexample(f"The {measure} of {rule} is {value}", P, details, working)
    summary = (
        f"{rule} {'may predict' if witness.tied else 'predicts'} {spelt(witness.prediction)} "
        f"where {spelt(witness.best)} is best: its {measure} is {value}"
    )
    P, seen = witness.distribution, witness.estimate
    working = tuple(risk_line(loss, P, h) for h in (witness.prediction, witness.best))
    if isinstance(seen, Distribution):
        masses = ", ".join(f"{y}: {mass}" for y, mass in seen.to_json().items())
        working = (f"The estimate: {masses}", *working)
    elif seen:
        working = (f"The estimated scores: {', '.join(map(str, seen))}", *working)
    return Counterexample(summary, P, details, working)


def unsettled(sizes: Sequence[int], settled: Sequence[int], why: str) -> str:
    """Return the scope of an undecided verdict: where, why, and what is known."""
    if not sizes:
        return "as none of the sizes asked for applies"
    where = listed([n for n in sizes if n not in settled])
    known = f"; it holds at n = {listed(settled)}" if settled else ""
    return f"at n = {where}: {why}{known}"
