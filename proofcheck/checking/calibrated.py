"""Checking a claim about some surrogates by their certificates."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any, NamedTuple

from proofcheck.kernel.surrogates.certificate import Term, Vector
from proofcheck.kernel.surrogates.vertices import value_at
from proofcheck.model.own.function import UserFunction
from proofcheck.surrogates.consistency import growing, judgement_on
from proofcheck.surrogates.matrices import LossMatrix
from proofcheck.surrogates.question import SurrogateSetting
from proofcheck.verdicts import Verdict

from .by_size import SizeUndecided, exhaustively
from .results import Counterexample, Finding
from .run import Run
from .statements.surrogates import counterexample_in

Rows = Mapping[str, Sequence[Fraction | int]]  # a loss on each class, by output


class Calibrated(NamedTuple):
    """A surrogate is consistent, or else it is not. Its constant may be stated to be `at_most`."""

    setting: SurrogateSetting
    holds: bool = True
    at_most: Fraction | None = None


def on_classes(surrogate: Callable[..., Any], link: Any, name: str, rows: Rows) -> SurrogateSetting:
    """Return the setting for a loss matrix over the classes 1, 2, and so on."""
    classes = tuple(str(k + 1) for k in range(len(next(iter(rows.values())))))
    matrix = {h: dict(zip(classes, map(Fraction, row))) for h, row in rows.items()}
    loss = LossMatrix(f"{name}.csv", classes, matrix)
    return SurrogateSetting(UserFunction.of(surrogate), loss, UserFunction.of(link), ())


def on_surrogates(run: Run, what: str, cases: Callable[[int], Iterable[Calibrated]]) -> Finding:
    certificates: dict[str, str] = {}
    trusts: dict[str, None] = {}

    def flaw(instance: tuple[int, Calibrated]) -> Counterexample | None:
        n, case = instance
        *_, found = growing(case.setting, [n], run.clock)
        (result,), verdict = found.results, judgement_on(found, [n], case.holds).verdict
        if verdict == Verdict.UNDECIDED or not result.certificate:
            raise SizeUndecided
        certificates[f"n{n}-{len(certificates) + 1}"] = result.certificate
        trusts.update(dict.fromkeys(found.trusts))
        if verdict == Verdict.REFUTED:
            return counterexample_in(result)
        if case.at_most is not None and result.constant is None:
            raise SizeUndecided
        if case.at_most is not None and (result.constant or 0) > case.at_most:
            summary = f"The least constant is {result.constant}, above the stated {case.at_most}."
            return Counterexample(summary, details={"n": n}, is_an_argument=True)
        return None

    checked = exhaustively(run, what, lambda n: ((n, case) for case in cases(n)), flaw)
    evidence = checked.evidence and ("certificate",)
    return replace(checked, evidence=evidence, certificates=certificates, trusts=tuple(trusts))


def top_k_rows(n: int, k: int) -> Rows:
    """Return the loss of naming k classes, which is 1 if the true one is not among them."""
    named = combinations(range(n), k)
    return {" ".join(str(i + 1) for i in h): [int(y not in h) for y in range(n)] for h in named}


def abstain_rows(n: int) -> Rows:
    return {**top_k_rows(n, 1), "abstain": [Fraction(1, 2)] * n}


def values_at(terms: Iterable[Sequence[Term]], scores: Iterable[Fraction | int]) -> Vector:
    """Return a piecewise-linear surrogate on each outcome, by the kernel's definitions."""
    point = *map(Fraction, scores), Fraction(1)
    return tuple(value_at(on_outcome, point) for on_outcome in terms)
