"""What `prove` finds."""

import json
from dataclasses import dataclass, field
from typing import Any

from proofcheck.model.arithmetic import bound_at
from proofcheck.notebook import ShownInNotebook
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.result import WorstCase, names_json, names_of, question_stem


@dataclass(frozen=True, kw_only=True)
class Theorem(ShownInNotebook):
    """For every n >= `start`: lower <= the worst-case regret <= upper.

    The two are formulas in n that the kernel has checked in `certificate`, or None. `smaller` has
    the worst cases below `start`. If a `bound` was claimed, the verdict is on that, and
    `counterexample` is a worst case that exceeds it. If the certificate itself shows the excess,
    `fails_at` is that n, which may be too large for a witness. `reason` says why a verdict is
    undecided.
    """

    _page = "theorems.theorem_page"

    rule: str
    loss: str
    given: tuple[str, ...]
    error: str | None = None
    ratio: bool = False
    verdict: Verdict
    start: int
    lower: str | None = None
    upper: str | None = None
    tie_free: bool | None = None
    smaller: tuple[WorstCase, ...] = field(default=(), repr=False)
    certificate: str | None = field(default=None, repr=False)
    bound: str | None = None
    counterexample: WorstCase | None = field(default=None, repr=False)
    conjecture: str | None = None  # guessed from small n, if no lower bound is proved
    reason: str | None = None
    conventions: tuple[str, ...] = field(default=(), repr=False)
    fails_at: int | None = field(default=None, repr=False)

    def certificates(self) -> dict[str, str]:
        """By file name: the one for all n, and one for each smaller n and for a counterexample."""
        cases = [*self.smaller, *filter(None, [self.counterexample])]
        files = {worst.file_name: worst.certificate for worst in cases if worst.certificate}
        if self.certificate:
            bound = [self.bound] if self.bound else []
            stem = question_stem(names_of(self), *bound)
            files = {name: text for name, text in files.items() if text != self.certificate}
            files[f"{stem}-all-n.json"] = self.certificate
        return files

    def proof(self) -> dict[str, Any]:
        """The certificate as JSON values, or nothing."""
        return dict(json.loads(self.certificate)) if self.certificate else {}

    def to_json(self) -> dict[str, Any]:
        optional: dict[str, Any] = {
            "bound": self.bound,
            "conjecture": self.conjecture,
            "reason": self.reason,
        }
        if worst := self.counterexample:
            witness = (worst.counterexample or worst.witness).to_json()
            optional["counterexample"] = {"n": worst.n, "bound": str(worst.bound), **witness}
        elif self.fails_at and self.bound:
            there = str(bound_at(self.bound, self.fails_at))
            optional["counterexample"] = {"n": self.fails_at, "bound": there}
        return {
            "command": "prove",
            **names_json(self),
            "conventions": list(self.conventions),
            "verdict": self.verdict,
            "from": self.start,
            "lower": self.lower,
            "upper": self.upper,
            "tie_free": self.tie_free,
            "smaller": [worst.to_json() for worst in self.smaller],
            **{name: value for name, value in optional.items() if value},
        }
