"""A certificate for all n: writing it, having it checked, and reading one n off it."""

import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from proofcheck.kernel.all_n.certificate import RegretCertificate
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.check import read
from proofcheck.kernel.reading import FORMAT
from proofcheck.kernel.verdict import AtSize, Evidence, Judgement, RegretStatement
from proofcheck.model.arithmetic import bound_at
from proofcheck.worstcase.checked import verified
from proofcheck.worstcase.result import WorstCase, judged_by, names_of

from .grouped import witness_at_size
from .theorem import Theorem


def certificate_text(
    claim: dict[str, Any], witnesses: list[Any], upper: dict[str, Any] | None
) -> str:
    """JSON with one part to a line, so that it can be read by eye."""
    listed = ",\n".join(f"  {json.dumps(witness)}" for witness in witnesses)
    parts = ",\n".join(f"  {json.dumps(key)}: {json.dumps(x)}" for key, x in (upper or {}).items())
    lines = [
        f'{{"format": {FORMAT},',
        f' "claim": {json.dumps(claim)},',
        f' "witnesses": [\n{listed}],' if witnesses else ' "witnesses": [],',
        f' "upper": {{\n{parts}}}}}' if upper else ' "upper": null}',
    ]
    return "\n".join(lines) + "\n"


def regret_certificate(text: str | None) -> RegretCertificate:
    certificate = read(str(text))
    assert isinstance(certificate, RegretCertificate)
    return certificate


def at_size(theorem: Theorem, n: int, bound: Fraction | None = None) -> WorstCase:
    """The worst case at one n >= `theorem.start`, certified by the theorem's bounds."""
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
    evidence: list[Evidence] = []
    for theorem in (theorem for theorem in theorems if theorem.certificate):
        fact = verified(str(theorem.certificate))
        evidence.append(AtSize(fact, theorem.fails_at) if theorem.fails_at else fact)
    return judged_by(statement, [*cases, *cases_in(theorems)], evidence, sizes)


def cases_in(theorems: Sequence[Theorem]) -> list[WorstCase]:
    return [worst for x in theorems for worst in (x.counterexample, *x.smaller) if worst]
