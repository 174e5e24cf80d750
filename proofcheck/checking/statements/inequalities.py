"""Relations between set losses, on every pair of labellings. Certificates prove them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any, cast

from proofcheck.checking.certified import unsettled
from proofcheck.checking.results import Counterexample, Finding, listed
from proofcheck.checking.run import Run
from proofcheck.errors import InputError
from proofcheck.kernel.all_n.certificate import LossClaim
from proofcheck.kernel.all_n.check import sides_at
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import EXACT
from proofcheck.kernel.verdict import Counts, Evidence, Judgement, LossStatement, Shown
from proofcheck.model.arithmetic import Formula, named_values
from proofcheck.model.loss import COUNTS
from proofcheck.model.named_losses import F1, HAMMING, JACCARD, SUBSET
from proofcheck.prover.inequalities import certify_inequality, suspects
from proofcheck.prover.splitting import FailsAt, Stuck
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import judged, verified

from .statement import Statement, without_proof

MAX_SPELT = 200  # labels of a counterexample that is written out as bits
_LOSSES = {loss.name: loss for loss in (HAMMING, SUBSET, F1, JACCARD)}


@dataclass(frozen=True)
class LossRelation(Statement):
    """Chains such as "subset/n <= hamming <= subset", in the counts and the four usual losses."""

    chains: Sequence[str]

    def __post_init__(self) -> None:
        if isinstance(self.chains, str) or not self.for_the_gate.parts:
            raise InputError("a relation between losses needs a list such as ['f1 <= jaccard']")

    @cached_property
    def for_the_gate(self) -> LossStatement:
        return LossStatement(tuple(self._inequalities()), start=2)

    def _inequalities(self) -> Iterator[tuple[str, str]]:
        """Yield each inequality as a pair: its smaller side and its larger side."""
        for chain in self.chains:
            parts = re.split("(<=|>=|==)", chain)
            sides = [Formula.parse(part, [*COUNTS, *_LOSSES]).text for part in parts[::2]]
            if len(sides) < 2:
                raise InputError(f"{chain!r} has no <=, >= or ==")
            for left, sign, right in zip(sides, parts[1::2], sides[1:]):
                yield from [(left, right)] if sign != ">=" else []
                yield from [(right, left)] if sign != "<=" else []

    @property
    def text(self) -> str:
        return f"On every labelling and prediction, the losses have {' and '.join(self.chains)}."

    @property
    def scope(self) -> str:
        return "for every n >= 2"

    @property
    def conventions(self) -> tuple[str, ...]:
        used = (loss for name, loss in _LOSSES.items() if name in " ".join(self.chains))
        found = [text for loss in used for text in loss.conventions]
        divides = any(sign in chain for chain in self.chains for sign in "/^")
        return tuple(dict.fromkeys([*found, "In these formulas, 0/0 is 0."] if divides else found))

    @property
    def allowed_sizes(self) -> range:
        return range(2, 31)

    def at_sizes(self, run: Run) -> Finding:
        return self._judged(run, self._every_pair(run), {})

    def check(self, run: Run) -> Finding:
        pairs = self._every_pair(run)
        if (checked := self._judged(run, pairs, {})).verdict == Verdict.REFUTED:
            return checked
        certificates, gaps = {}, []
        for place, (smaller, larger) in enumerate(self.for_the_gate.parts, start=1):
            claim = LossClaim(smaller, larger, start=2)
            try:
                certificates[f"inequality-{place}"] = certify_inequality(claim, run.clock)
            except (Stuck, Rejected) as error:
                gaps.append(f"{smaller} <= {larger} is not shown: {error}")
                pairs += [Counts(**error.point)] if isinstance(error, FailsAt) else []
                pairs += suspects(claim, run.clock)
        return without_proof(self._judged(run, pairs, certificates), "; ".join(gaps))

    def _every_pair(self, run: Run) -> list[Counts]:
        """Return one pair of labellings for each set of counts, until one breaks the relation."""
        pairs: list[Counts] = []
        for n in run.clock.each(run.sizes, "checking every pair of labellings"):
            tried = (Counts(a, b, c, n - a - b - c) for a, b, c in product(range(n + 1), repeat=3))
            pairs += (latest := [counts for counts in tried if counts.tn >= 0])
            if self._broken_by(*latest):
                break
        return pairs

    def _judged(self, run: Run, pairs: list[Counts], certificates: dict[str, str]) -> Finding:
        evidence: list[Evidence] = [*map(verified, certificates.values()), *pairs]
        verdict, holds_at, failure = self._gate(evidence, run.sizes)
        scope = f"for every pair of labellings at n = {listed(holds_at)}"
        if verdict == Verdict.UNDECIDED:
            scope = unsettled(run.sizes, holds_at, "time ran out")
        plain = Finding(
            verdict=Verdict.VERIFIED if verdict == Verdict.PROVED else verdict,
            scope=scope,
            evidence=("exhaustive",) if pairs else (),
            sizes=holds_at,
            flaw=self._broken_by,
        )
        if failure:
            where, sizes = f"at n = {failure.n}", (*holds_at, failure.n)
            return replace(plain, scope=where, sizes=sizes, counterexample=_explained(failure))
        if verdict != Verdict.PROVED:
            return plain
        return replace(
            plain,
            verdict=Verdict.PROVED,
            scope=self.scope,
            established=self.established,
            evidence=("certificate", *plain.evidence),
            certificates=certificates,
        )

    def _broken_by(self, *pairs: Counts) -> Counterexample | None:
        failure = self._gate(pairs, ()).failure
        return _explained(failure) if failure else None

    def _gate(self, evidence: Sequence[Evidence], sizes: Sequence[int]) -> Judgement:
        try:
            return judged(self.for_the_gate, evidence, sizes)
        except Rejected as error:
            raise InputError(f"cannot evaluate {' and '.join(self.chains)}: {error}") from None


def _explained(failure: Shown) -> Counterexample:
    counts, (smaller, larger) = failure.by, cast(tuple[str, str], failure.part)
    left, right = sides_at((smaller, larger), counts._asdict(), EXACT)
    details: dict[str, Any] = {"n": failure.n, "counts": counts._asdict()}
    where = f"At {named_values(counts._asdict())}"
    if failure.n <= MAX_SPELT:
        y, h = ("".join(bit * k for bit, k in zip(bits, counts)) for bits in ("1010", "1100"))
        details, where = details | {"truth": y, "prediction": h}, f"Predicting {h} for {y}"
    summary = f"{where}, {smaller} is {left}, and {larger} only {right}."
    return Counterexample(summary, details=details, instance=counts)
