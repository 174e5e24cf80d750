"""What is known about one worst case."""

import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Protocol

from proofcheck.kernel import VerifiedForAllN
from proofcheck.kernel.names import Topic
from proofcheck.kernel.verdict import AtSize, Evidence, Judgement, RegretStatement, Shown
from proofcheck.model.arithmetic import bound_from_text
from proofcheck.model.question import Question
from proofcheck.notebook import ShownInNotebook
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import judged, verified, weighed
from proofcheck.worstcase.grouped import GroupedWitness
from proofcheck.worstcase.witness import AnyWitness, Witness


@dataclass(frozen=True)
class WorstCase(ShownInNotebook):
    """lower <= the supremum of the regret <= upper, over all distributions and tie-breaks.

    `tie_free` is True if distributions without a tie approach the supremum, False if they do not,
    and None if that is not established. `certificate` is JSON text that `verify` accepts; a
    search has none. `note` says why the question could only be searched. If a `bound` is refuted,
    `counterexample` is a simple witness that exceeds it. If `traced`, the rule is a function, and
    the certificate is about the decision tree that was traced from it. With `ratio` the bounds are
    on the ratio of risk to least risk, and may be `math.inf`.

    `example` is a second certificate, for the one distribution that is shown, where a verdict may
    rest on that. If `without_ties`, the bounds are over the distributions without a tie. An excess
    up to `rounding` may be due to a function's floats, and refutes nothing.
    """

    _page = "worst_cases.worst_case_page"

    rule: str
    loss: str
    n: int
    given: tuple[str, ...]
    lower: Fraction
    upper: Fraction | None
    certified: bool
    tie_free: bool | None
    timed_out: bool
    witness: AnyWitness = field(repr=False)
    certificate: str | None = field(repr=False)
    bound: Fraction | None = None
    counterexample: AnyWitness | None = field(default=None, repr=False)
    note: str | None = None
    traced: bool = False
    error: str | None = None
    ratio: bool = False
    example: str | None = field(default=None, repr=False, compare=False)
    without_ties: bool = False
    rounding: Fraction = field(default=Fraction(0), repr=False)

    @property
    def verdict(self) -> Verdict | None:
        """The verdict on the claim that the regret never exceeds `bound`, if one was given."""
        if self.bound is None:
            return None
        if self.certificate or self.example:
            claim = RegretStatement(
                Topic.of(self), "<=", str(self.bound), self.n, self.without_ties
            )
            found = judged_by(claim, [self], sizes=[self.n])
        else:  # the kernel cannot hold this search, or the result was read without its certificate
            fails = [Shown(False, self.n)] if self.lower > self.bound + self.rounding else []
            holds = (
                [Shown(True, self.n)] if self.upper is not None and self.upper <= self.bound else []
            )
            found = weighed([*fails, *holds], self.n, [self.n])
        if found.verdict != Verdict.UNDECIDED:
            return Verdict.VERIFIED if found.holds_at else Verdict.REFUTED
        is_search = self.upper is None and not (self.certificate or self.note or self.timed_out)
        return Verdict.SUPPORTED if is_search and self.lower <= self.bound else Verdict.UNDECIDED

    @property
    def file_name(self) -> str:
        return f"{file_stem(self)}{'-without-ties' if self.without_ties else ''}.json"

    def to_json(self) -> dict[str, Any]:
        claimed = {} if self.bound is None else {"bound": str(self.bound), "verdict": self.verdict}
        if self.verdict == Verdict.UNDECIDED and (why := about_rounding(self, self.bound)):
            claimed["reason"] = why
        return {
            "n": self.n,
            "lower": str(self.lower),
            "upper": None if self.upper is None else str(self.upper),
            "certified": self.certified,
            "tie_free": self.tie_free,
            "timed_out": self.timed_out,
            "witness": self.witness.to_json(),
            **claimed,
            **({"counterexample": self.counterexample.to_json()} if self.counterexample else {}),
            **({"traced": True} if self.traced else {}),
            **({"note": self.note} if self.note else {}),
            **({"rounding": str(self.rounding)} if self.rounding else {}),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], **asked: Any) -> "WorstCase":
        """Read the JSON of one size. `asked` supplies the question's names and the certificate."""

        def witness(key: str) -> AnyWitness:
            return (GroupedWitness if "atoms" in saved[key] else Witness).from_json(saved[key])

        return cls(
            **asked,
            n=int(saved["n"]),
            lower=bound_from_text(saved["lower"]),
            upper=None if saved["upper"] is None else bound_from_text(saved["upper"]),
            certified=bool(saved["certified"]),
            tie_free=saved["tie_free"] and True,
            timed_out=bool(saved["timed_out"]),
            witness=witness("witness"),
            bound=bound_from_text(saved["bound"]) if "bound" in saved else None,
            counterexample=witness("counterexample") if "counterexample" in saved else None,
            note=str(saved["note"]) if "note" in saved else None,
            traced=bool(saved.get("traced")),
            rounding=abs(Fraction(saved.get("rounding", 0))),
        )


def evidence_of(worst: WorstCase) -> Iterator[Evidence]:
    for fact in map(verified, filter(None, [worst.certificate, worst.example])):
        yield AtSize(fact, worst.n) if isinstance(fact, VerifiedForAllN) else fact


def judged_by(
    statement: RegretStatement,
    cases: Sequence[WorstCase],
    others: Iterable[Evidence] = (),
    sizes: Sequence[int] = (),
) -> Judgement:
    """Ask the gate about a statement, with the certificates of these worst cases as evidence."""
    rounding = max((worst.rounding for worst in cases), default=Fraction(0))
    evidence = [*(piece for worst in cases for piece in evidence_of(worst)), *others]
    return judged(replace(statement, rounding=rounding), evidence, sizes)


def about_rounding(worst: WorstCase, bound: Fraction | None) -> str | None:
    """Return a sentence that blames floats, if the bound is missed by no more than their error."""
    if bound is None or not worst.rounding:
        return None
    gap = max(worst.lower - bound, 0 if worst.upper is None else bound - worst.upper)
    if not 0 < gap <= worst.rounding:
        return None
    return (
        f"The worst case differs from the bound by only {float(gap):.0e}, which may be due to the "
        "rounding of floats in your function; Fraction avoids that."
    )


def interval(lower: Fraction, upper: Fraction | None) -> str:
    if upper is None:
        return f"at least {lower}"
    return str(lower) if lower == upper else f"between {lower} and {upper}"


class Asked(Protocol):
    """A result that names its question."""

    @property
    def rule(self) -> str: ...
    @property
    def loss(self) -> str: ...
    @property
    def given(self) -> tuple[str, ...]: ...
    @property
    def error(self) -> str | None: ...
    @property
    def ratio(self) -> bool: ...


def names_of(asked: Asked) -> dict[str, Any]:
    """Return the names of a result's question, in the form that `pose` takes."""
    return {name: getattr(asked, name) for name in ("rule", "loss", "given", "error", "ratio")}


def names_json(asked: Asked) -> dict[str, Any]:
    names = names_of(asked) | {"given": list(asked.given)}
    return {name: value for name, value in names.items() if value or name == "given"}


def names_from_json(saved: Mapping[str, Any]) -> dict[str, Any]:
    names = {"rule": str(saved["rule"]), "loss": str(saved["loss"])}
    error = str(saved["error"]) if "error" in saved else None
    given = tuple(map(str, saved["given"]))
    return {**names, "given": given, "error": error, "ratio": bool(saved.get("ratio"))}


def question_stem(names: Mapping[str, Any], *more: str) -> str:
    """Return a file name that differs whenever the question does."""
    options = filter(None, [names["error"], "ratio" if names["ratio"] else None])
    return stem_of(names["rule"], names["loss"], *names["given"], *options, *more)


def file_stem(worst: WorstCase | Question) -> str:
    names = worst.names if isinstance(worst, Question) else names_of(worst)
    return f"{question_stem(names)}-n{worst.n}"


def stem_of(*words: str) -> str:
    stem = re.sub("[^a-z0-9]+", "-", "-".join(words)).strip("-")
    if stem == "-".join(words):
        return stem
    return f"{stem[:60]}-{zlib.crc32(repr(list(words)).encode()):08x}"


class RivalOfAnotherSize(UserWarning):
    """A warning that top:K was compared with sets of any size, where K was probably meant."""


def warn_of_sizes(results: Iterable[WorstCase]) -> None:
    for worst in (worst for worst in results if worst.rule.startswith("top:")):
        if (size := sum(worst.witness.prediction)) != (other := sum(worst.witness.best)):
            message = (
                f"{worst.rule} is compared with a set of {other} labels, since under {worst.loss} "
                f"every size competes. To compare sets of one size, use the loss recall@{size} or "
                f"precision@{size}"
            )
            warnings.warn(message, RivalOfAnotherSize, stacklevel=3)
            return
