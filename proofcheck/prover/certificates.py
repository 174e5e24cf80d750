"""A certificate for all n: writing it, having it checked, and reading one n off it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofcheck.kernel import Verified
from proofcheck.kernel.all_n.certificate import RegretCertificate
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.check import read
from proofcheck.kernel.names import Topic
from proofcheck.kernel.reading import FORMAT, LATEST_FORMAT
from proofcheck.kernel.verdict import (
    AtSize,
    AtValues,
    Evidence,
    Judgement,
    RegretStatement,
    instance,
)
from proofcheck.model.arithmetic import bound_at
from proofcheck.worstcase.checked import verified
from proofcheck.worstcase.result import WorstCase, evidence_of, judged_by, names_of

from .grouped import witness_at_size
from .theorem import Theorem


def certificate_text(
    claim: dict[str, Any],
    witnesses: list[Any],
    upper: dict[str, Any] | None,
    cuts: Mapping[str, list[str]] | None = None,
    witness_splits: Any = None,
) -> str:
    """Return JSON with one part to a line. It is in the earliest format that can hold it."""
    listed = ",\n".join(f"  {json.dumps(witness)}" for witness in witnesses)
    parts = ",\n".join(f"  {json.dumps(key)}: {json.dumps(x)}" for key, x in (upper or {}).items())
    ranging = {"cuts": cuts, "witness_splits": witness_splits}
    is_new = any(text.startswith(("gap", "mode", "independent")) for text in claim["given"])
    lines = [
        f'{{"format": {LATEST_FORMAT}, "kind": "all-n",'
        if is_new or cuts is not None
        else f'{{"format": {FORMAT},',
        f' "claim": {json.dumps(claim)},',
        *(
            f" {json.dumps(key)}: {json.dumps(x)},"
            for key, x in ranging.items()
            if cuts is not None
        ),
        f' "witnesses": [\n{listed}],' if witnesses else ' "witnesses": [],',
        f' "upper": {{\n{parts}}}}}' if upper else ' "upper": null}',
    ]
    return "\n".join(lines) + "\n"


def regret_certificate(text: str | None) -> RegretCertificate:
    certificate = read(str(text))
    assert isinstance(certificate, RegretCertificate)
    return certificate


def at_size(theorem: Theorem, n: int, bound: Fraction | None = None) -> WorstCase:
    """Return the worst case at one n >= `theorem.start`, certified by the theorem's bounds."""
    assert theorem.lower
    family = next(
        x
        for x in regret_certificate(theorem.certificate).families
        if n == x.start or (x.step and n > x.start and (n - x.start) % x.step == 0)
    )
    subject, lower = Subject(**names_of(theorem)), bound_at(theorem.lower, n)
    witness = witness_at_size(subject, family, n, bool(theorem.tie_free), above=bound)
    upper = None if theorem.upper is None else bound_at(theorem.upper, n)
    return WorstCase(
        **names_of(theorem),
        n=n,
        lower=lower,
        upper=upper,
        certified=upper is not None,
        tie_free=theorem.tie_free if lower == upper else None,
        timed_out=False,
        witness=witness,
        certificate=theorem.certificate,
        bound=bound,
        counterexample=witness if bound is not None and lower > bound else None,
    )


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
