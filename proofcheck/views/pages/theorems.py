"""What `prove` found, in words that could stand in a paper."""

import shlex
from collections.abc import Iterator

from proofcheck.prover.certificates import regret_certificate
from proofcheck.prover.theorem import Theorem
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import (
    Badge,
    Block,
    Bullets,
    Command,
    Paragraph,
    Proved,
    section,
    title,
)

from .proofs import lower_bound_page, upper_bound_page
from .worst_cases import CONJECTURE, arguments, results_table, subject, worst_witness


def theorem_page(theorem: Theorem, explain: bool = False) -> Iterator[Block]:
    """With `explain`, the proof of the upper bound too."""
    yield title(subject(theorem))
    if theorem.lower or theorem.upper:
        yield section("Theorem")
        yield Proved(subject(theorem), statement(theorem))
    if theorem.counterexample:
        yield from worst_witness([theorem.counterexample])
    if theorem.smaller:
        yield section("Smaller n")
        yield results_table(theorem.smaller)
    if theorem.lower and not theorem.counterexample:
        yield from lower_bound_page(regret_certificate(theorem.certificate))
    if explain and theorem.certificate:
        yield from upper_bound_page(regret_certificate(theorem.certificate))
    if theorem.conjecture:
        yield from (section("Conjecture"), Paragraph(theorem.conjecture), Paragraph(CONJECTURE))
    yield from (section("Conventions"), Bullets(theorem.conventions))
    yield from (section("Verdict"), Paragraph((Badge(theorem.verdict), _grounds(theorem))))
    yield Command(shlex.join(["proofcheck", "prove", *_arguments(theorem)]))


def statement(theorem: Theorem) -> str:
    sides = {"at least": theorem.lower, "at most": theorem.upper}
    bounds = " and ".join(f"{side} {formula}" for side, formula in sides.items() if formula)
    if theorem.lower == theorem.upper:
        bounds = "unbounded" if theorem.lower == "unbounded" else f"exactly {theorem.lower}"
    ties = " Distributions without a tie approach it." if theorem.tie_free else ""
    if theorem.lower != theorem.upper:
        ties = ties.replace(" it.", " the lower bound.")
    given = f" and given {' and '.join(theorem.given)}" if theorem.given else ""
    return f"For every n >= {theorem.start}{given}, the supremum is {bounds}.{ties}"


def _grounds(theorem: Theorem) -> str:
    if theorem.verdict == Verdict.REFUTED:
        n = theorem.counterexample.n if theorem.counterexample else theorem.fails_at
        return f": at n = {n} the worst case exceeds {theorem.bound}."
    if theorem.verdict == Verdict.PROVED and theorem.bound:
        first = theorem.smaller[0].n if theorem.smaller else theorem.start
        return f": for n >= {first} no case exceeds {theorem.bound}. The kernel has checked it."
    if theorem.verdict == Verdict.PROVED:
        return ": the kernel has checked both bounds."
    proved = [side for side, x in (("lower", theorem.lower), ("upper", theorem.upper)) if x]
    known = (
        f"only the {proved[0]} bound is proved" if len(proved) == 1 else "the bounds leave a gap"
    )
    return f": {known if proved else 'neither bound is proved'}. {theorem.reason}"


def _arguments(theorem: Theorem) -> Iterator[str]:
    yield from arguments(theorem, theorem.bound)
    if (first := theorem.smaller[0].n if theorem.smaller else theorem.start) > 2:
        yield from ("--from", str(first))
