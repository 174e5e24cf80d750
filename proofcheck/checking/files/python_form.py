"""Claims files in Python. They run in a process of their own, so they cannot alter the checker.

Only JSON comes back from there: the tables of the claims, and certificates for their functions. The
statements are built here, the kernel checks each certificate here, and the gate gives the verdict.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from proofcheck import kernel
from proofcheck.checking.claim import Claim
from proofcheck.checking.results import Finding
from proofcheck.checking.run import Run
from proofcheck.checking.statements.statement import Statement
from proofcheck.errors import InternalError
from proofcheck.kernel.names import Topic
from proofcheck.model.outputs import RANKINGS, SETS
from proofcheck.model.own.function import UserFunction
from proofcheck.model.own.loss import OwnLoss
from proofcheck.model.question import Question
from proofcheck.model.rules.own import Own
from proofcheck.progress import Clock
from proofcheck.worstcase.checked import verified
from proofcheck.worstcase.result import WorstCase
from proofcheck.worstcase.witness import witness_for

from .document import claims_of_user
from .process import ProgramProcess

_OUTPUTS = {outputs.plural: outputs for outputs in (SETS, RANKINGS)}


def claims_in_python(path: Path, clock: Clock) -> list[Claim]:
    file = str(path)
    with ProgramProcess(file, clock) as process:
        loaded = process.ask("load", file=file, program=None)
    with process.distrusting():
        document, program = loaded["document"], loaded["program"]
        tables = [{key: _value(key, x) for key, x in table.items()} for table in document["claim"]]
        claims = claims_of_user(document | {"claim": tables}, file)
    return [
        replace(claim, method=partial(_checked, claim.method, file, program, place))
        for place, claim in enumerate(claims)
    ]


@dataclass(frozen=True)
class _Elsewhere(UserFunction):
    """A function that is known here by its name alone."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Elsewhere, (self.name, self.call, self.file)


def _never_called(*arguments: Any) -> NoReturn:
    raise InternalError("a function of a claims program was called outside its process")


def _value(key: str, sent: Any) -> Any:
    if key not in ("rule", "loss", "holds") or not isinstance(sent, dict):
        return sent
    function, outputs = _Elsewhere(str(sent["name"]), _never_called, ""), _OUTPUTS[sent["outputs"]]
    if key == "loss":
        return OwnLoss(function.name, outputs, function, identity=object())
    return Own(function.name, function, outputs=outputs)


def _checked(
    method: Callable[..., Finding],
    file: str,
    program: Any,
    place: int,
    run: Run,
    statement: Statement,
) -> Finding:
    """Check a statement. The program's process is started only if a function has to be run."""
    with ProgramProcess(file, run.clock) as process:

        def solve(question: Question, bound: Fraction, splits: int | None) -> WorstCase:
            if not process.is_running:
                process.ask("load", file=file, program=program)
            names = question.names
            asked = {key: names[key] for key in ("given", "error", "ratio")} | {"n": question.n}
            terms = {"ties": question.ties, "bound": str(bound), "splits": splits}
            sent = process.ask("solve", place=place, asked=asked, **terms)
            with process.distrusting():
                return _rebuilt(question, bound, sent)

        return method(replace(run, solver=solve), statement)


def _rebuilt(question: Question, bound: Fraction, sent: Any) -> WorstCase:
    """Return the worst case, with every number that bears on a verdict taken from the kernel."""
    worst = WorstCase.from_json(sent["result"], certificate=sent["certificate"], **question.names)
    facts = [verified(text) for text in (worst.certificate, sent["example"]) if text]
    for fact in facts:
        claim = fact.claim
        if type(fact) is not kernel.Verified or Topic.of(claim) != Topic(**question.names):
            raise ValueError("a certificate is about something else")
        if not claim.n == worst.n == question.n:
            raise ValueError("a certificate is about another size")
        if isinstance(question.loss, OwnLoss):
            question.loss.learn(claim.tables[question.loss.name])
    shown = worst.counterexample or worst.witness
    again = witness_for(question, shown.distribution, shown.prediction, shown.tied)
    if again.value != shown.value or (sent["example"] and facts[-1].claim.lower != shown.value):
        raise ValueError("a witness does not have the value that it states")
    claim = facts[0].claim
    return replace(
        worst,
        lower=claim.lower,
        upper=claim.upper,
        bound=bound,
        example=sent["example"],
        without_ties=claim.without_ties,
    )
