"""Certificates for the single distribution that is shown beside a verdict."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofcheck.errors import LimitError
from proofcheck.kernel.one_n.shapes import MAX_GROUPS_PAST_THAT, MAX_N_UNAVERAGED
from proofcheck.model.question import Question

from .certificate import example_text, groups_of
from .checked import verified
from .result import WorstCase
from .witness import AnyWitness, Witness, witness_for


def example_of(question: Question, witness: AnyWitness) -> str | None:
    """Return a checked certificate for a witness, or None if the kernel cannot hold one."""
    if not isinstance(witness, Witness) or witness.is_zero_over_zero or question.n > question.max_n:
        return None
    if question.n <= MAX_N_UNAVERAGED or len(groups_of(question, witness)) <= MAX_GROUPS_PAST_THAT:
        with suppress(LimitError):
            verified(text := example_text(question, witness))
            return text
    return None


def found_on(question: Question, witness: AnyWitness) -> WorstCase | None:
    """Return the lower bound that one witness gives. It may come from another question."""
    if not isinstance(witness, Witness) or question.n > question.max_n:
        return None
    again = witness_for(question, witness.distribution, witness.prediction, witness.tied)
    shown = replace(again, estimate=witness.estimate if question.error else None)
    example = example_of(question, shown)
    return lower_bound_by(question, shown, shown.value, example=example) if example else None


def lower_bound_by(
    question: Question, witness: AnyWitness, lower: Fraction, **more: Any
) -> WorstCase:
    return WorstCase(
        **question.names,
        **more,
        n=question.n,
        lower=lower,
        upper=None,
        certified=False,
        certificate=None,
        tie_free=None,
        timed_out=False,
        witness=witness,
    )


def with_example(question: Question, worst: WorstCase) -> WorstCase:
    """Add what a verdict on the bound needs: the rounding, and an example if it could count."""
    worst, bound = replace(worst, rounding=question.rounding), worst.bound
    if bound is None:
        return worst
    if worst.lower <= bound + worst.rounding:
        worst = replace(worst, counterexample=None)
    shown = worst.counterexample or worst.witness
    if worst.example or worst.traced or (worst.certificate and shown.value < bound):
        return worst
    return replace(worst, example=example_of(question, shown))
