"""The gate: the one place where a statement and its evidence become a verdict.

A statement has parts, such as the two sides of an equality. Each piece of evidence is first read
for what it shows about those parts, and evidence about anything else shows nothing. `weigh` then
applies four rules:

- A part that both holds and fails at some n is a contradiction, and gets no verdict.
- A statement is refuted if a part fails at any n of its scope, whichever sizes were asked for.
- It is proved if each part holds at every n of its scope.
- It is verified if each part holds at each size that was asked for.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from math import comb
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from .algebra import SYMBOLIC, Ratio
from .all_n.certificate import LossClaim, RegretClaim
from .all_n.check import VerifiedForAllN, compare_bounds, sides_at
from .all_n.parameters import admitted
from .all_n.splits import Goal
from .all_n.upper import in_progression
from .errors import Rejected
from .expression import EXACT, STRICT, evaluate, parse
from .names import OUTCOMES, UNBOUNDED, Topic, are_of, conditions_in, with_values
from .one_n.check import Verified
from .one_n.transfer import VerifiedTransfer
from .surrogates.check import VerifiedSurrogate


class Verdict(StrEnum):
    PROVED = "proved"  # for every n
    VERIFIED = "verified"  # for every instance at the listed sizes
    SUPPORTED = "supported"  # by a search or a sample; this is no proof, so the gate never says it
    REFUTED = "refuted"  # by evidence that lies within the statement's scope and breaks it
    UNDECIDED = "undecided"  # a time-out, a solver's `unknown`, or a gap between the bounds


@dataclass(frozen=True)
class RegretStatement:
    """For every n >= start, the worst case stands in this relation to a formula in n.

    If the topic has parameters, it does so for all their values that meet the topic's conditions.
    If `tie_free`, the worst case is over the distributions without a tie. If `strict`, none of
    those reaches the bound. An excess up to `rounding` does not refute, though it does not hold.
    """

    topic: Topic
    relation: Literal["==", "<=", ">="]
    bound: str
    start: int
    tie_free: bool = False
    strict: bool = False
    rounding: Fraction = Fraction(0)

    @property
    def parts(self) -> list[str]:
        sides = {"==": ["upper", "lower"], "<=": ["upper"], ">=": ["lower"]}[self.relation]
        sides = [side for side in sides if (side, self.bound) != ("upper", "unbounded")]
        return [*sides, "strict"] if self.strict else sides


@dataclass(frozen=True)
class LossStatement:
    """For every n >= start and every pair of labellings, each first side is at most its second."""

    parts: tuple[tuple[str, str], ...]
    start: int


@dataclass(frozen=True)
class ConsistencyStatement:
    """For every n >= start, no minimiser of the surrogate has a regret; or else, some has one.

    If `follows` is given, the statement takes the minimisers to give that topic's outputs.
    """

    surrogate: str
    link: str
    loss: str
    given: tuple[str, ...]
    start: int
    is_consistent: bool = True
    follows: Topic | None = None
    parts = (None,)


class AtSize(NamedTuple):
    """Evidence: what a theorem about every n says at this one."""

    theorem: VerifiedForAllN
    n: int


class Counts(NamedTuple):
    """Evidence: a pair of labellings, on which the gate evaluates an inequality itself."""

    tp: int
    fp: int
    fn: int
    tn: int


class AtValues(NamedTuple):
    """Evidence about the statement that has these numbers in the place of its parameters."""

    values: tuple[tuple[str, Fraction], ...]
    evidence: Verified | AtSize


class AlongSegments(NamedTuple):
    """Evidence: a transfer function, and cuts at which to compare it with a bound in its level."""

    transfer: VerifiedTransfer
    cuts: tuple[Fraction, ...]


Evidence = (
    Verified | VerifiedSurrogate | VerifiedForAllN | AtSize | Counts | AtValues | AlongSegments
)


class Shown(NamedTuple):
    """The evidence `by` shows that a part holds, or fails, at n and perhaps from there onward."""

    holds: bool
    n: int
    onward: bool = False
    part: Hashable = None
    by: Any = None


class Judgement(NamedTuple):
    """A verdict. `holds_at` lists those of the asked sizes at which every part holds."""

    verdict: Verdict
    holds_at: tuple[int, ...]
    failure: Shown | None  # at the least n


class Contradiction(Exception):
    """There is evidence both for and against a statement, so a checker has a fault."""


def judge(
    statement: RegretStatement | LossStatement | ConsistencyStatement,
    evidence: Iterable[Evidence],
    sizes: Sequence[int] = (),
) -> Judgement:
    if isinstance(statement, LossStatement):
        shown = _about_losses(statement, list(evidence))
    elif isinstance(statement, ConsistencyStatement):
        shown = _about_consistency(statement, evidence)
    elif statement.topic.is_ranged:
        shown = _about_parameters(statement, list(evidence))
    else:
        shown = _about_regret(statement, list(evidence), sizes)
    return weigh(shown, statement.start, sizes, statement.parts)


def weigh(
    findings: Iterable[Shown],
    start: int,
    sizes: Sequence[int],
    parts: Collection[Hashable] = (None,),
) -> Judgement:
    """Apply the four rules. A statement that the kernel cannot express comes here directly."""
    shown = [x for x in findings if x.part in parts]
    singles = {(x.part, x.n) for x in shown if x.holds}
    onward = [(x.part, x.n) for x in shown if x.holds and x.onward]

    def holds(part: Hashable, n: int) -> bool:
        return (part, n) in singles or any(p == part and first <= n for p, first in onward)

    def is_proved(part: Hashable) -> bool:
        firsts = (first for p, first in onward if p == part)
        return any(all(holds(part, n) for n in range(start, first)) for first in firsts)

    failures = [x for x in shown if not x.holds and x.n >= start]
    for failure in failures:
        if holds(failure.part, failure.n):
            raise Contradiction(f"a statement is shown to hold and to fail at n = {failure.n}")
    holds_at = tuple(n for n in sizes if n >= start and all(holds(part, n) for part in parts))
    if failures:
        return Judgement(Verdict.REFUTED, holds_at, min(failures, key=lambda failure: failure.n))
    if parts and all(map(is_proved, parts)):
        return Judgement(Verdict.PROVED, holds_at, None)
    is_verified = parts and sizes and len(holds_at) == len(sizes)
    return Judgement(Verdict.VERIFIED if is_verified else Verdict.UNDECIDED, holds_at, None)


# What evidence shows about a worst case


class Bounds(NamedTuple):
    """What one piece of evidence says about the worst case at one n."""

    n: int
    lower: Fraction | None
    upper: Fraction | None
    tie_free: bool  # distributions without a tie approach `lower`
    is_attained: bool = False  # one distribution reaches `lower`
    without_ties: bool = False  # `upper` is about the distributions without a tie alone
    is_strict: bool = False  # none of those reaches `upper`


def _about_regret(
    statement: RegretStatement, evidence: list[Evidence], sizes: Sequence[int]
) -> Iterator[Shown]:
    singles = [x for x in evidence if isinstance(x, Verified)]
    chosen = [x for x in evidence if isinstance(x, AtSize)]
    theorems = [x for x in evidence if isinstance(x, VerifiedForAllN)] + [x.theorem for x in chosen]
    mentioned = {*sizes, *(x.claim.n for x in singles), *(x.n for x in chosen)}
    for fact in singles:
        if Topic.of(fact.claim) == statement.topic:
            with suppress(Rejected):  # the bound may have no value there
                yield from _at_one_n(statement, _bounds_of(fact), fact)
    for theorem in dict.fromkeys(theorems):
        claim = theorem.claim
        if isinstance(claim, RegretClaim) and Topic.of(claim) == statement.topic:
            yield from _onward(statement, claim, theorem)
            for n in (n for n in mentioned if n >= claim.start):
                with suppress(Rejected):
                    yield from _at_one_n(statement, bounds_at(claim, n), AtSize(theorem, n))


def bounds_at(claim: RegretClaim, n: int) -> Bounds:
    lower, upper = (None if x is None else _at(x, n) for x in (claim.lower, claim.upper))
    return Bounds(n, lower, upper, claim.tie_free, is_strict=claim.strict)


def _bounds_of(fact: Verified) -> Bounds:
    claim, tie_free, is_attained = fact.claim, fact.witness_is_tie_free, fact.witness_is_exact
    return Bounds(claim.n, claim.lower, claim.upper, tie_free, is_attained, claim.without_ties)


def _at(formula: str, n: int) -> Any:
    return (
        UNBOUNDED if formula == "unbounded" else evaluate(parse(formula, ["n"]), {"n": n}, STRICT)
    )


def _onward(statement: RegretStatement, claim: RegretClaim, by: Evidence) -> Iterator[Shown]:
    """Yield the parts that a theorem proves for all large n: those with its own formula."""
    proved = {
        "lower": claim.lower == statement.bound and claim.tie_free >= statement.tie_free,
        "upper": claim.upper == statement.bound,
        "strict": claim.upper == statement.bound and claim.strict,
    }
    return (Shown(True, claim.start, True, part, by) for part in proved if proved[part])


def _at_one_n(statement: RegretStatement, known: Bounds, by: Evidence) -> Iterator[Shown]:
    bound, rounding = _at(statement.bound, known.n), statement.rounding
    above, below = (bound + rounding, bound - rounding) if bound != UNBOUNDED else (bound, bound)
    shown = {}
    if (lower := known.lower) is not None:
        counts = known.tie_free or not statement.tie_free
        is_reached = lower > above or (lower == above and known.is_attained)
        shown[True, "lower"] = counts and lower >= bound
        shown[False, "upper"] = counts and lower > above
        shown[False, "strict"] = known.tie_free and is_reached
    if (upper := known.upper) is not None:
        covers = statement.tie_free or not known.without_ties
        shown[True, "upper"] = covers and upper <= bound
        shown[False, "lower"] = covers and upper < below
        shown[True, "strict"] = upper < bound or (upper == bound and known.is_strict)
    yield from (
        Shown(holds, known.n, False, part, by) for holds, part in shown if shown[holds, part]
    )


# What evidence shows about a worst case with parameters


def _about_parameters(statement: RegretStatement, evidence: list[Evidence]) -> Iterator[Shown]:
    """Yield what is shown. One value can refute, but only a theorem on all values supports."""
    topic = statement.topic
    for fact in evidence:
        if isinstance(fact, VerifiedForAllN):
            if isinstance(fact.claim, RegretClaim) and Topic.of(fact.claim) == topic:
                yield from _onward(statement, fact.claim, fact)
        elif isinstance(fact, AtValues):
            values = dict(fact.values)
            case = replace(
                statement, topic=topic.at(values), bound=with_values(statement.bound, values)
            )
            for shown in _about_regret(case, [fact.evidence], ()):
                if not shown.holds and applies(topic, shown.n, values):
                    yield shown._replace(by=fact)
        elif isinstance(fact, AlongSegments):
            with suppress(Rejected):
                if _is_above(statement, fact):
                    yield Shown(True, fact.transfer.claim.n, False, "upper", fact)


def instance(
    theorem: VerifiedForAllN,
    values: Mapping[str, Fraction],
    start: int,
    lower: str | None,
    upper: str | None,
) -> VerifiedForAllN:
    """Put numbers for a theorem's parameters, and weaken its bounds to these from `start` on."""
    claim = theorem.claim
    if not (
        isinstance(claim, RegretClaim) and start >= claim.start and are_of(claim.parameters, values)
    ):
        raise Rejected("an instance needs a value for each parameter, and an n of the theorem")
    for margin, is_strict in conditions_in([with_values(x, values) for x in claim.where], ()):
        Goal("a condition's margin", in_progression(margin, start, 1), is_strict).require()
    for is_upper, proved, claimed in (False, claim.lower, lower), (True, claim.upper, upper):
        if claimed is not None:  # no formula reads as "None", so a missing bound is rejected
            pair = parse(claimed, ["n"]), parse(with_values(str(proved), values), ["n"])
            compare_bounds(pair[is_upper], pair[not is_upper], start, start, 1)
    names = Topic.of(claim).at(values)._asdict()
    return VerifiedForAllN(replace(claim, **names, start=start, lower=lower, upper=upper))


def applies(topic: Topic, n: int, values: Mapping[str, Fraction]) -> bool:
    """Return whether a claim on this topic says anything at this n and these values."""
    if not are_of(topic.parameters, values):
        return False
    with suppress(Rejected):
        margins = [
            (evaluate(margin, {**values, "n": n}, STRICT), is_strict)
            for margin, is_strict in conditions_in(topic.where, values)
        ]
        return all(x > 0 or (x == 0 and not is_strict) for x, is_strict in margins)
    return False


def _is_above(statement: RegretStatement, fact: AlongSegments) -> bool:
    """Return whether a bound in the level d is nowhere below a transfer function, at its n."""
    claim, segments, topic = fact.transfer.claim, fact.transfer.segments, statement.topic
    asked = Topic(claim.rule, claim.loss, claim.given, "regret:d", False, (("d", "real"),))
    if topic._replace(where=()) != asked or not fact.cuts:
        return False
    where, bound = conditions_in(topic.where, "d"), parse(statement.bound, "nd")
    for values in admitted({"n": Ratio(claim.n)}, {"d": list(fact.cuts)}, where):
        d, goals = values["d"], []
        for place, (start, low, end, high) in enumerate(segments, start=1):
            inside = Goal("", d - start), Goal("", end - d, strict=place < len(segments))
            if start < end and all(goal.is_shown() for goal in inside):
                line = low + (d - start) * ((high - low) / (end - start))
                goals.append(Goal("", evaluate(bound, values, SYMBOLIC) - line))
        if not any(goal.is_shown() for goal in goals):
            return False
    return True


# What evidence shows about a surrogate


def _about_consistency(
    statement: ConsistencyStatement, evidence: Iterable[Evidence]
) -> Iterator[Shown]:
    names = attrgetter("surrogate", "link", "loss", "given")
    for fact in evidence:
        if isinstance(fact, Verified) and Topic.of(fact.claim) == statement.follows:
            lower, upper = fact.claim.lower, None if fact.claim.without_ties else fact.claim.upper
        elif isinstance(fact, VerifiedSurrogate) and names(fact.claim) == names(statement):
            upper = next((x.start_value for x in fact.segments if x.start == 0), None)
            lower = fact.at_zero or upper or Fraction(0)
        else:
            continue
        if lower > 0 or upper == 0:
            yield Shown((lower <= 0) == statement.is_consistent, fact.claim.n, by=fact)


# What evidence shows about an inequality between losses


def _about_losses(statement: LossStatement, evidence: list[Evidence]) -> Iterator[Shown]:
    for fact in evidence:
        if isinstance(fact, VerifiedForAllN) and isinstance(claim := fact.claim, LossClaim):
            yield Shown(True, claim.start, True, (claim.smaller, claim.larger), fact)
    pairs = [x for x in dict.fromkeys(evidence) if isinstance(x, Counts) and min(x) >= 0]
    for part in statement.parts:
        held: dict[int, int] = {}
        for counts in pairs:
            smaller, larger = sides_at(part, counts._asdict(), EXACT)
            if smaller > larger:
                yield Shown(False, sum(counts), False, part, counts)
            else:
                held[sum(counts)] = held.get(sum(counts), 0) + 1
        ways = len(OUTCOMES) - 1  # so n has comb(n + 3, 3) different counts
        yield from (Shown(True, n, False, part) for n in held if held[n] == comb(n + ways, ways))
