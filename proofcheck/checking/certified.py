"""Checking a stated worst-case regret, size by size, against certificates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Literal

from proofcheck.model.arithmetic import bound_at
from proofcheck.model.distribution import Distribution
from proofcheck.model.losses import Loss
from proofcheck.model.question import Question
from proofcheck.model.working import risk_line
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.grouped import GroupedWitness
from proofcheck.worstcase.result import WorstCase
from proofcheck.worstcase.supremum import certify
from proofcheck.worstcase.witness import AnyWitness, Witness, witness_at

from .results import Counterexample, Finding, Row
from .run import Run

Relation = Literal["==", "<=", ">="]


def supremum_is(
    run: Run,
    asked: Question,
    relation: Relation,
    stated: str | Callable[[int], Fraction],
    splits: int | None = None,
    solved: Callable[[int], WorstCase | None] = lambda n: None,
) -> Finding:
    """Whether the supremum of the regret stands in this relation to a formula in n.

    `solved` may have the worst case at some sizes already.
    """
    value_at = partial(bound_at, stated) if isinstance(stated, str) else stated

    def worst_case(question: Question) -> WorstCase:
        value, known = value_at(question.n), solved(question.n)
        if known and known.upper == known.lower <= value:
            return known
        return _certified(question, run.clock, value, splits)

    questions = [replace(asked, n=n) for n in run.sizes]
    worst_cases = tuple(
        worst_case(question)
        for question in run.clock.each(questions, f"{asked.rule.name} under {asked.loss.name} loss")
    )
    rows = tuple(Row(w.n, value_at(w.n), w.lower, w.upper) for w in worst_cases)
    counterexamples = (
        counterexample_to(asked, w, row.stated, relation) for w, row in zip(worst_cases, rows)
    )
    counterexample = next(filter(None, counterexamples), None)
    settled = [row.n for row in rows if _holds(row, relation)]
    if counterexample:
        verdict, scope = Verdict.REFUTED, f"at n = {counterexample.details['n']}"
    elif settled and len(settled) == len(questions):
        verdict, scope = Verdict.VERIFIED, f"for every distribution at n = {listed(settled)}"
    else:
        timed_out = len(rows) < len(questions) or any(w.timed_out for w in worst_cases)
        verdict, scope = Verdict.UNDECIDED, unsettled(run.sizes, settled, timed_out)

    def flaw(found: Distribution | Witness) -> Counterexample | None:
        """Under an error a distribution does not say what the rule sees, so a witness is needed."""
        P = found.distribution if isinstance(found, Witness) else found
        question, most = replace(asked, n=P.n), value_at(P.n)
        witness = found if isinstance(found, Witness) else witness_at(question, P)
        counts = relation != ">=" and question.allows(P) and witness.value > most
        return _exceeding(asked.rule.name, asked.loss, witness, most) if counts else None

    return Finding(
        flaw=flaw,
        verdict=verdict,
        scope=scope,
        evidence=("certificate",) if rows else (),
        sizes=tuple(row.n for row in rows) if counterexample else tuple(settled),
        rows=rows,
        worst_cases=tuple(replace(worst, bound=None) for worst in worst_cases),
        counterexample=counterexample,
    )


@lru_cache(maxsize=32)  # a claim and its extensions often ask about the same worst cases
def _certified(question: Question, clock: Clock, bound: Fraction, splits: int | None) -> WorstCase:
    return certify(question, clock, bound=bound, splits=splits)


def _holds(row: Row, relation: Relation) -> bool:
    at_most = row.upper is not None and row.upper <= row.stated
    at_least = row.lower >= row.stated
    return {"<=": at_most, ">=": at_least, "==": at_most and at_least}[relation]


def counterexample_to(
    question: Question, worst: WorstCase, stated: Fraction, relation: Relation
) -> Counterexample | None:
    details = {"n": worst.n, "stated": str(stated)}
    if relation != ">=" and worst.lower > stated:
        return _exceeding(worst.rule, question.loss, worst.counterexample or worst.witness, stated)
    if relation != "<=" and worst.upper is not None and worst.upper < stated:
        summary = (
            f"A certificate shows that no regret at n = {worst.n} exceeds {worst.upper}, "
            f"short of the stated {stated}."
        )
        return Counterexample(summary, None, details | {"upper": str(worst.upper)})
    return None


def _exceeding(rule: str, loss: Loss, witness: AnyWitness, stated: Fraction) -> Counterexample:
    if isinstance(witness, GroupedWitness):
        return _exceeding_by_groups(rule, witness, stated)
    P, spelt = witness.distribution, loss.outputs.spelt
    summary = (
        f"{rule} {'may predict' if witness.tied else 'predicts'} "
        f"{spelt(witness.prediction)} where {spelt(witness.best)} is best: "
        f"its {_measure(witness)} is {witness.value}, above the stated {stated}."
    )
    working = tuple(risk_line(loss, P, h) for h in (witness.prediction, witness.best))
    details = witness.to_json() | {"n": P.n, "stated": str(stated)}
    if isinstance(seen := witness.estimate, Distribution):
        working = (
            f"The estimate: {', '.join(f'{y}: {x}' for y, x in seen.to_json().items())}",
            *working,
        )
    elif seen:
        working = (f"The estimated scores: {', '.join(map(str, seen))}", *working)
    return Counterexample(summary, P, details, working, instance=witness if seen else P)


def _measure(witness: AnyWitness) -> str:
    return "regret" if witness.ratio is None else "ratio"


def _exceeding_by_groups(rule: str, witness: GroupedWitness, stated: Fraction) -> Counterexample:
    groups = witness.labels_of_groups()
    working = tuple(
        f"{atom.mass} evenly on {', '.join(f'{k} of {g}' for k, g in zip(atom.relevant, groups))}"
        for atom in witness.atoms
    )
    summary = f"The {_measure(witness)} of {rule} is {witness.value}, above the stated {stated}."
    details = witness.to_json() | {"n": sum(witness.groups), "stated": str(stated)}
    return Counterexample(
        summary, witness.distribution if witness.is_listable else None, details, working
    )


def unsettled(sizes: Sequence[int], settled: Sequence[int], timed_out: bool) -> str:
    """The scope of an undecided verdict: why, where, and what is known."""
    if not sizes:
        return "as none of the sizes asked for applies"
    where = listed([n for n in sizes if n not in settled])
    known = f"; it holds at n = {listed(settled)}" if settled else ""
    return f"at n = {where}: {'time ran out' if timed_out else 'the bounds leave a gap'}{known}"


def listed(sizes: Sequence[int]) -> str:
    """As `--n` takes them: 2..5, or 4, 8."""
    if len(sizes) > 2 and list(sizes) == list(range(sizes[0], sizes[-1] + 1)):
        return f"{sizes[0]}..{sizes[-1]}"
    return ", ".join(map(str, sizes))
