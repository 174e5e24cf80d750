"""Checking a claim on every instance of a size: by listing them, or by asking Z3."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from counterexamples.shrinking import shrink, simple_tables
from proofcheck.errors import InternalError
from proofcheck.kernel.verdict import Shown
from proofcheck.model.distribution import Distribution
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.outputs import Output, all_labellings
from proofcheck.model.statistics import Statistics
from proofcheck.model.working import marginals_line
from proofcheck.smt import Truth, ask, negation, rational
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import weighed
from proofcheck.worstcase.smt.statistics import Z3Statistics

from .certified import unsettled
from .results import Counterexample, EvidenceKind, Finding, listed
from .run import Run

T = TypeVar("T")
SECONDS = 30  # for each question to Z3


class SizeUndecided(Exception):
    """One size could not be decided."""


def size_by_size(
    run: Run, what: str, evidence: EvidenceKind, flaw: Callable[[int], Counterexample | None]
) -> Finding:
    """Call `flaw` at each size until one fails. `what` names the instances: "every graph"."""
    shown = []
    for n in run.clock.each(run.sizes, f"checking {what}"):
        with suppress(SizeUndecided):
            found = flaw(n)
            shown.append(Shown(holds=not found, n=n, by=found))
            if found:
                break
    verdict, settled, failure = weighed(shown, 0, run.sizes)
    scope = f"for {what} at n = {listed(settled)}"
    if verdict == Verdict.UNDECIDED:
        why = "time ran out" if run.clock.is_up else "the check could not decide"
        scope = unsettled(run.sizes, settled, why)
    return Finding(
        verdict=verdict,
        scope=f"at n = {failure.n}" if failure else scope,
        evidence=(evidence,) if shown else (),
        sizes=tuple(x.n for x in shown),
        counterexample=failure and failure.by,
    )


def exhaustively(
    run: Run,
    what: str,
    instances: Callable[[int], Iterable[T]],
    flaw: Callable[[T], Counterexample | None],
) -> Finding:
    def first_flaw(n: int) -> Counterexample | None:
        cuts, met = run.clock.cuts, 0
        for instance in run.clock.each(instances(n), f"n = {n}: checking {what}"):
            if found := flaw(instance):
                return replace(found, instance=instance)
            met += 1
        if not met or run.clock.cuts > cuts:
            raise SizeUndecided
        return None

    return replace(size_by_size(run, what, "exhaustive", first_flaw), flaw=flaw)


class Implication(NamedTuple):
    """One part of a claim. If it fails, `about` is passed to the function that explains why."""

    premise: Truth
    conclusion: Truth
    about: Any = None


def _as_described(P: Distribution, summary: str) -> Counterexample:
    return Counterexample(summary, P, working=(marginals_line(P),))


def for_every_distribution(
    run: Run,
    parts: Callable[[Statistics], Iterable[Implication]],
    explain: Callable[[Distribution, Any], Counterexample] = _as_described,
    *,
    independent: bool = False,
) -> Finding:
    """Ask Z3 for a distribution that breaks a part, and confirm it in exact arithmetic."""

    def broken(P: Distribution) -> Iterator[Counterexample]:
        exact = parts(ExactStatistics(P))
        failing = (part for part in exact if part.premise and not part.conclusion)
        return (replace(explain(P, part.about), instance=P) for part in failing)

    def flaw(n: int) -> Counterexample | None:
        simple = simple_tables(list(all_labellings(n)), limit=0 if independent else 4096 >> 2 * n)
        if simplest := next(filter(fails, simple), None):
            return next(broken(Distribution(simplest)))
        unknown = Z3Statistics(n, independent=independent)
        table = breaking(run, list(parts(unknown)), unknown.definitions, unknown.mass)
        if table is None:
            return None
        if not fails(table):
            if independent:  # a root was rounded
                raise SizeUndecided
            raise InternalError(f"exact arithmetic rejects Z3's counterexample {table}")
        return next(broken(Distribution(table if independent else shrink(table, fails))))

    def fails(table: dict[Output, Fraction]) -> bool:
        return sum(table.values()) == 1 and any(broken(Distribution(table)))

    what = "every distribution" + (" of independent labels" if independent else "")
    return replace(size_by_size(run, what, "smt", flaw), flaw=lambda P: next(broken(P), None))


def breaking(
    run: Run, parts: list[Implication], definitions: list[Truth], masses: dict[Output, Any]
) -> dict[Output, Fraction] | None:
    """Return masses on which a part fails, or None if every part holds.

    A part whose premise cannot be met is true, and many claims have such parts: one for an output
    that the rule never gives, say. But if no premise can be met, the check could not have failed.
    """
    answers = []
    for part in run.clock.each(parts, "asking Z3"):
        question = [*definitions, part.premise, negation(part.conclusion)]
        answer, model = ask(question, run.clock.allowance(SECONDS))
        if model is not None:
            return {y: rational(model.eval(p, model_completion=True)) for y, p in masses.items()}
        answers.append(answer)
    met = (ask([*definitions, part.premise], SECONDS)[0] == "sat" for part in parts)
    if answers.count("unsat") < len(parts) or not any(met):
        raise SizeUndecided
    return None
