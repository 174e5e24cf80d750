"""One question at several n: what `regret` and `search` find."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from proofcheck.coq import CoqCheck, check_certificate, check_theorem
from proofcheck.coq.library import require_coq
from proofcheck.coq.suprema import Supremum, supremum_of
from proofcheck.errors import InternalError, LimitError
from proofcheck.kernel.names import Topic
from proofcheck.kernel.verdict import Judgement, RegretStatement, Shown
from proofcheck.model.arithmetic import bound_at
from proofcheck.model.question import Question
from proofcheck.model.registry import is_own
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import verified, weighed
from proofcheck.worstcase.result import (
    WorstCase,
    judged_by,
    names_from_json,
    names_json,
    warn_of_sizes,
)
from proofcheck.worstcase.search import SearchBudget, require_searchable, searched
from proofcheck.worstcase.supremum import certify, certify_own

from .at_size import at_size
from .comparing import first_excess
from .guessing import guess_with_exceptions
from .library import agreeing
from .prover import MAX_N
from .worst_case import require_answerable, theorem_for

if TYPE_CHECKING:
    from proofcheck.worstcase.smt.second_opinion import SecondOpinion


class ClosedForm(NamedTuple):
    """The worst case for every n >= start."""

    formula: str
    start: int
    is_proved: bool
    in_coq: str | None = None  # the library's theorem that proves it, or would with --coq
    where: tuple[str, ...] = ()  # the conditions on a whole k in the formula

    def to_json(self) -> dict[str, Any]:
        status = "proved" if self.is_proved else "conjectured"
        known = {"formula": self.formula, "formula_from": self.start, "formula_status": status}
        known |= {"formula_where": list(self.where)} if self.where else {}
        return known | ({"coq_theorem": self.in_coq} if self.in_coq else {})


class ByTheorem(NamedTuple):
    """The worst case at an n past the solver's limit, by a theorem that Coq has accepted."""

    n: int
    value: Fraction
    bound: Fraction | None

    @property
    def verdict(self) -> Verdict | None:
        if self.bound is None:
            return None
        return weighed([Shown(self.value <= self.bound, self.n)], self.n, [self.n]).verdict

    def to_json(self) -> dict[str, Any]:
        claimed = {} if self.bound is None else {"bound": str(self.bound), "verdict": self.verdict}
        bounds = dict.fromkeys(["lower", "upper"], str(self.value))
        unknown = {"certified": False, "tie_free": None, "timed_out": False, "witness": None}
        return {"n": self.n, **bounds, **unknown, **claimed}


@dataclass(frozen=True, kw_only=True)
class Series:
    """`bound` is the claim as it was typed. `opinions` are Z3's, by n.

    `proof` is a certificate for all n that the kernel has accepted. `options` are the others that
    bear on the result, and `typed` has the rule and the loss with the paths of a user's files.
    """

    command: str  # regret or search
    rule: str
    loss: str
    given: tuple[str, ...]
    error: str | None = None
    ratio: bool = False
    conventions: tuple[str, ...]
    bound: str | None = None
    results: tuple[WorstCase, ...] = ()
    opinions: Mapping[int, "SecondOpinion"] = field(default_factory=dict)
    proof: str | None = field(default=None, repr=False)
    options: Mapping[str, str] = field(default_factory=dict)
    typed: tuple[str, ...] = ()
    coq: CoqCheck | None = field(default=None, repr=False)  # of the proof, or else of `in_library`
    beyond: tuple[ByTheorem, ...] = ()

    @classmethod
    def about(cls, command: str, question: Question, bound: str | None = None) -> "Series":
        return cls(command=command, **question.names, conventions=question.conventions, bound=bound)

    @property
    def in_library(self) -> Supremum | None:
        return supremum_of(Topic.of(self)) if self.command == "regret" else None

    @cached_property
    def closed_form(self) -> ClosedForm | None:
        """A formula that is proved, or else a guess that no known bound contradicts."""
        claim = verified(self.proof).claim if self.proof else None
        if (
            claim
            and claim.lower
            and self._judged(claim.lower, claim.start).verdict == Verdict.PROVED
        ):
            return ClosedForm(claim.lower, claim.start, is_proved=True)
        if known := self.in_library:
            verdict = agreeing(known, self.results, is_checked=bool(self.coq)).verdict
            name, where = known.theorem.name, known.topic.where
            return ClosedForm(known.formula, known.start, verdict == Verdict.PROVED, name, where)
        guess = guess_with_exceptions({w.n: (w.lower, w.upper) for w in self.results})
        if guess and claim:
            formula, first = guess[0], max(guess[1], claim.start)
            orders = [(claim.lower, formula), (formula, claim.upper)]
            if any(first_excess(low, high, first) for low, high in orders if low and high):
                return None
        return guess and ClosedForm(*guess, is_proved=False)

    def _judged(self, formula: str, start: int) -> Judgement:
        statement = RegretStatement(Topic.of(self), "==", formula, start)
        return judged_by(statement, [], [verified(str(self.proof))])

    def checked_in_coq(self, clock: Clock) -> "Series":
        """Have Coq check the library's theorem on this question, or else the certificate."""
        if self.coq is not None:
            return self
        if known := self.in_library:
            return replace(self, coq=check_theorem(known.theorem, clock=clock))
        return replace(self, coq=check_certificate(self.proof, clock=clock)) if self.proof else self

    @property
    def names_code(self) -> bool:
        return is_own(self.rule) or is_own(self.loss)

    def with_result(self, worst: WorstCase) -> "Series":
        return replace(self, results=(*self.results, worst))

    def to_json(self) -> dict[str, Any]:
        results = [worst.to_json() for worst in self.results]
        for result, worst in zip(results, self.results):
            if worst.certificate and self.names_code:  # a report cannot compute it again
                result["certificate_text"] = worst.certificate
            if opinion := self.opinions.get(result["n"]):
                result["smt"] = opinion.to_json()
        return {
            "command": self.command,
            **names_json(self),
            "conventions": self.conventions,
            "results": [*results, *(size.to_json() for size in self.beyond)],
            **({} if self.coq is None else {"coq": self.coq.accepted}),
            **({"coq_reason": self.coq.reason} if self.coq is not None and self.coq.reason else {}),
            **({"bound": self.bound} if self.bound else {}),
            **({"options": dict(self.options)} if self.options else {}),
            **({"typed": self.typed} if self.typed else {}),
            **(self.closed_form.to_json() if self.closed_form else {}),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Series":
        asked = names_from_json(saved)
        results = (
            WorstCase.from_json(result, certificate=result.get("certificate_text"), **asked)
            for result in saved["results"]
        )
        return cls(
            **asked,
            command=saved["command"],
            conventions=tuple(map(str, saved["conventions"])),
            bound=str(saved["bound"]) if "bound" in saved else None,
            results=tuple(results),
            options={str(name): str(value) for name, value in saved.get("options", {}).items()},
            typed=tuple(map(str, saved.get("typed", ()))),
        )


def certified_series(
    questions: Sequence[Question],
    bound: str | Sequence[Fraction | None] | None,
    clock: Clock,
    *,
    splits: int | None = None,
    smt: bool = False,
    coq: bool = False,
) -> Iterator[Series]:
    """Yield the series as it grows. It first comes empty, once nothing more can be refused."""
    series = Series.about("regret", questions[0], bound if isinstance(bound, str) else None)
    if coq:
        require_coq()
        series = series.checked_in_coq(clock)
    known = series.in_library if series.coq else None
    if not known or questions[-1].n > MAX_N:
        _require_answerable(questions[-1], series.in_library)
    bounds = _bounds(questions, bound)
    if smt:
        from proofcheck.worstcase.smt.second_opinion import require_small_enough, second_opinion

        require_small_enough(questions[-1])
    yield series
    theorem = None
    for question, claimed in zip(questions, bounds):
        if known and question.n > question.max_n:
            size = ByTheorem(question.n, known.at(question.n), claimed)
            yield (series := replace(series, beyond=(*series.beyond, size)))
            continue
        if question.n > question.max_n:
            theorem = theorem or theorem_for(question, clock)
            worst = at_size(theorem, question.n, claimed)
            series = replace(series, proof=theorem.certificate)
        elif question.rule.code:
            worst, question = certify_own(question, clock, claimed)
        else:
            worst = certify(question, clock, bound=claimed, splits=splits)
        yield (series := series.with_result(worst))
        if smt and worst.certificate:
            opinion = second_opinion(question, worst.lower, worst.upper, clock)
            yield (series := replace(series, opinions={**series.opinions, worst.n: opinion}))
            if opinion.agrees is False:
                raise InternalError(f"Z3 contradicts the certificate for {question}")
    if coq and series.proof and series.coq is None:
        yield series.checked_in_coq(clock)
    warn_of_sizes(series.results)


def _require_answerable(question: Question, known: Supremum | None) -> None:
    try:
        require_answerable(question)
    except LimitError as error:
        if not known or question.n > MAX_N:
            raise
        raise LimitError(f"{error}. With --coq, a theorem of the library gives the value") from None


def searched_series(
    questions: Sequence[Question], clock: Clock, budget: SearchBudget, *, bound: str | None = None
) -> Iterator[Series]:
    """Yield the series of a search as it grows. It first comes empty."""
    require_searchable(questions[-1])
    bounds = _bounds(questions, bound)
    yield (series := Series.about("search", questions[0], bound))
    for question, claimed in zip(questions, bounds):
        question.check_losses()
        yield (series := series.with_result(searched(question, clock, budget, bound=claimed)))


def _bounds(
    questions: Sequence[Question], bound: str | Sequence[Fraction | None] | None
) -> Sequence[Fraction | None]:
    """Return the bound at each n. It is given as a formula in n, or as a list of values."""
    if isinstance(bound, str):
        return [bound_at(bound, question.n) for question in questions]
    return bound or [None] * len(questions)
