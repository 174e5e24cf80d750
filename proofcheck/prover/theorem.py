"""What `prove` finds."""

import json
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from proofcheck.kernel.names import Sorts, Topic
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

    With `parameters`, all of that is for each of their values that meets the comparisons in
    `scope`: those in `where`, and their natural ends. If no one formula serves, `pieces` has a
    theorem for each part. `values` are the parameters at the counterexample. In a theorem without
    parameters, they are those at which its certificate, which is more general, gives this one.

    `coq` says whether Coq accepted the proof, if it was asked, and `coq_reason` why it did not.
    `coq_theorem` names a theorem of the library on this question. If `coq` is True, the bounds
    come from that theorem, and there is no certificate.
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
    parameters: Sorts = field(default=(), repr=False)
    where: tuple[str, ...] = field(default=(), repr=False)
    scope: tuple[str, ...] = field(default=(), repr=False)
    pieces: tuple["Theorem", ...] = field(default=(), repr=False)
    values: tuple[tuple[str, Fraction], ...] = field(default=(), repr=False)
    coq: bool | None = field(default=None, repr=False)
    coq_reason: str | None = field(default=None, repr=False)
    coq_theorem: str | None = field(default=None, repr=False)

    @property
    def topic(self) -> Topic:
        return Topic(**names_of(self), parameters=self.parameters, where=self.scope)

    def certificates(self) -> dict[str, str]:
        """Return the certificates by file name: for all n, smaller n and a counterexample."""
        cases = [*self.smaller, *filter(None, [self.counterexample])]
        files = {worst.file_name: worst.certificate for worst in cases if worst.certificate}
        if self.certificate:
            bound = [self.bound] if self.bound else []
            stem = question_stem(names_of(self), *self.scope, *bound)
            files = {name: text for name, text in files.items() if text != self.certificate}
            files[f"{stem}-all-n.json"] = self.certificate
        return files | {
            name: x for piece in self.pieces for name, x in piece.certificates().items()
        }

    def proof(self) -> dict[str, Any]:
        """Return the certificate as JSON values. The result is empty if there is none."""
        return dict(json.loads(self.certificate)) if self.certificate else {}

    def to_json(self) -> dict[str, Any]:
        optional: dict[str, Any] = {
            "bound": self.bound,
            "conjecture": self.conjecture,
            "reason": self.reason,
            "coq_reason": self.coq_reason,
            "coq_theorem": self.coq_theorem,
            "pieces": [piece._as_a_piece() for piece in self.pieces],
        }
        if worst := self.counterexample:
            witness = (worst.counterexample or worst.witness).to_json()
            optional["counterexample"] = {"n": worst.n, "bound": str(worst.bound), **witness}
            if self.values:
                optional["counterexample"]["parameters"] = {k: str(x) for k, x in self.values}
        elif self.fails_at and self.bound:
            there = str(bound_at(self.bound, self.fails_at))
            optional["counterexample"] = {"n": self.fails_at, "bound": there}
        ranged = {
            "parameters": dict(self.parameters),
            "where": [*self.where],
            "scope": [*self.scope],
        }
        return {
            "command": "prove",
            **names_json(self),
            **(ranged if self.topic.is_ranged or self.where else {}),
            "conventions": list(self.conventions),
            "verdict": self.verdict,
            "from": self.start,
            "lower": self.lower,
            "upper": self.upper,
            "tie_free": self.tie_free,
            "smaller": [worst.to_json() for worst in self.smaller],
            **({} if self.coq is None else {"coq": self.coq}),
            **{name: value for name, value in optional.items() if value},
        }

    def _as_a_piece(self) -> dict[str, Any]:
        found = {"lower": self.lower, "upper": self.upper, "verdict": self.verdict}
        why = {"reason": self.reason} if self.reason else {}
        return {"where": list(self.scope), "from": self.start, **found, **why}


def scope_in_words(topic: Topic, start: int) -> str:
    """Return all that a claim ranges over, as in "every n >= 2 and b > 0"."""
    wholes = [f"whole {name} >= 1" for name, sort in topic.parameters if sort == "whole"]
    *others, last = [f"n >= {start}", *wholes, *topic.where]
    return f"every {', '.join(others)} and {last}" if others else f"every {last}"
