"""Handing what the prover's theorems hold to the kernel's gate, as evidence on a statement."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from proofcheck.kernel import Verified
from proofcheck.kernel.names import Topic
from proofcheck.kernel.verdict import (
    AtSize,
    AtValues,
    Evidence,
    Judgement,
    RegretStatement,
    instance,
)
from proofcheck.worstcase.checked import verified
from proofcheck.worstcase.result import WorstCase, evidence_of, judged_by

from .theorem import Theorem


def judged_by_theorems(
    statement: RegretStatement,
    theorems: Sequence[Theorem],
    cases: Sequence[WorstCase] = (),
    sizes: Sequence[int] = (),
) -> Judgement:
    """Ask the gate about a statement, with all that these theorems and worst cases hold."""
    evidence = [piece for theorem in theorems for piece in _evidence(theorem)]
    return judged_by(statement, [*cases, *cases_in(theorems)], evidence, sizes)


def _evidence(theorem: Theorem) -> Iterator[Evidence]:
    if theorem.certificate:
        fact = verified(theorem.certificate)
        if theorem.values:
            fact = instance(fact, dict(theorem.values), theorem.start, theorem.lower, theorem.upper)
        yield AtSize(fact, theorem.fails_at) if theorem.fails_at else fact
    elif theorem.counterexample and theorem.topic.is_ranged:
        yield from at_values(theorem.topic, dict(theorem.values), theorem.counterexample)


def at_values(topic: Topic, values: Mapping[str, Fraction], worst: WorstCase) -> Iterator[Evidence]:
    """Yield a worst case as evidence on a topic with parameters.

    The gate compares names as they are spelt, so the kernel checks it again under those names.
    """
    names = {name: x for name, x in topic.at(values)._asdict().items() if x}

    def respelt(text: str | None) -> str | None:
        document = text and json.loads(text)
        return text and json.dumps(document | {"claim": document["claim"] | names})  # type: ignore[index, operator]

    worst = replace(worst, certificate=respelt(worst.certificate), example=respelt(worst.example))
    for fact in evidence_of(worst):
        assert isinstance(fact, Verified | AtSize)
        yield AtValues(tuple(values.items()), fact)


def cases_in(theorems: Sequence[Theorem]) -> list[WorstCase]:
    return [worst for x in theorems for worst in (x.counterexample, *x.smaller) if worst]
