"""The calibration function of a surrogate, or of a loss whose outputs are not sets or rankings."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from proofcheck.errors import InputError
from proofcheck.kernel.surrogates.certificate import Vector
from proofcheck.model.assumptions import Given
from proofcheck.progress import Clock
from proofcheck.worstcase.checked import verified

from .consistency import result_of
from .names import has_other_outputs, is_surrogate
from .piecewise import Solver
from .programs import Constraints
from .question import SurrogateQuestion, SurrogateSetting
from .results import Calibration

_MINIMISES = {"br": "hamming", "mode": "subset", "gfm": "f1"}


class EmbeddedOutput(NamedTuple):
    """These scores are the only best vertex on some distribution, up to equal values."""

    scores: Vector
    outputs: tuple[str, ...]
    values: dict[str, Fraction]  # by outcome


def setting_of_transfer(
    source: Any, target: Any, link: Any, given: Given, encoding: str | None
) -> SurrogateSetting | None:
    """Return None for two plain losses. A function is a surrogate if a link is named."""
    if link is not None or is_surrogate(source):
        return SurrogateSetting.of(source, target, link, given, encoding)
    if has_other_outputs(source) or has_other_outputs(target):
        return SurrogateSetting.of(source, target, None, given, encoding, is_a_loss=True)
    return None


def setting_of_regret(
    rule: Any, loss: Any, given: Given, encoding: str | None
) -> SurrogateSetting | None:
    """Return None unless the loss, or the one that the rule minimises, has other outputs."""
    family, _, own = str(rule).strip().partition(":")
    own = own.strip() if family.lower() == "optimal" else _MINIMISES.get(str(rule).lower(), "")
    if not has_other_outputs(own) and not has_other_outputs(loss):
        return None
    if not own:
        raise InputError(f"under {loss}, the rule must minimise a loss, as optimal:LOSS does")
    return SurrogateSetting.of(own, loss, None, given, encoding, is_a_loss=True)


def require_piecewise_linear(question: SurrogateQuestion) -> None:
    if not question.problem.kinds <= {"max"}:
        raise InputError(
            f"a transfer is for piecewise-linear surrogates, and {question.claim['surrogate']} is "
            "smooth; `consistency` judges its minimisers"
        )


def at_levels(
    question: SurrogateQuestion, levels: list[Fraction], clock: Clock
) -> Iterator[Calibration]:
    solver = Solver(question, clock)
    return (result_of(question, solver.at_level(level)) for level in levels)


def whole_function(question: SurrogateQuestion, clock: Clock) -> tuple[str, Any]:
    """Return the certificate, and the segments that the kernel has verified in it."""
    return (text := Solver(question, clock).whole()), verified(text).segments


def embedded_loss(question: SurrogateQuestion) -> Iterator[EmbeddedOutput]:
    """Yield the finite loss that the surrogate embeds: the vertices that cannot be left out."""
    problem, zero, one = question.problem, Fraction(0), Fraction(1)
    options = problem.options
    for own in problem.reports:
        others = [x for x in problem.reports if x != own]
        leads = [(*(a - b for a, b in zip(other, own)), -one) for other in others]
        widest = leads and Constraints(leads, len(own)).maximum((*[zero] * len(own), one)).value
        if widest or not others:
            found = (u for u, values, _ in options if values == own)
            scores = min(found, key=lambda u: sum(map(abs, u)), default=())
            outputs = tuple(h for u, values, h in options if (u, values) == (scores, own))
            yield EmbeddedOutput(scores, outputs, dict(zip(problem.outcomes, own)))
