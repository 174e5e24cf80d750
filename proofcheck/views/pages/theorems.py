"""What `prove` found, in words that could stand in a paper."""

import shlex
from collections.abc import Iterator

from proofcheck.kernel import VerifiedForAllN
from proofcheck.model.arithmetic import named_values
from proofcheck.prover.certificates import regret_certificate
from proofcheck.prover.theorem import Theorem, scope_in_words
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

from .proofs import certificate_page, lower_bound_page
from .upper_bounds import upper_bound_page
from .worst_cases import CONJECTURE, arguments, results_table, subject, worst_witness


def theorem_page(theorem: Theorem, explain: bool = False) -> Iterator[Block]:
    """Yield a theorem's page. With `explain` it has the proof of the upper bound too."""
    yield title(subject(theorem))
    if theorem.lower or theorem.upper:
        yield section("Theorem")
        yield Proved(subject(theorem), statement(theorem))
    for piece in theorem.pieces:
        yield from _piece(piece, explain)
    if theorem.values and theorem.certificate:
        general = regret_certificate(theorem.certificate).claim
        yield Paragraph(
            f"This is the case {named_values(dict(theorem.values))} of: {VerifiedForAllN(general)}."
        )
    if theorem.counterexample:
        yield from worst_witness([theorem.counterexample])
    if theorem.smaller:
        yield section("Smaller n" if theorem.smaller[0].n < theorem.start else "At small n")
        yield results_table(theorem.smaller)
    if theorem.lower not in (None, "0") and theorem.certificate and not theorem.counterexample:
        yield from lower_bound_page(regret_certificate(theorem.certificate))
    if explain and theorem.certificate:
        yield from upper_bound_page(regret_certificate(theorem.certificate))
    if theorem.conjecture:
        yield from (section("Conjecture"), Paragraph(theorem.conjecture), Paragraph(CONJECTURE))
    yield from (section("Conventions"), Bullets(theorem.conventions))
    yield from (section("Verdict"), Paragraph((Badge(theorem.verdict), _grounds(theorem))))
    yield Command(shlex.join(["proofcheck", "prove", *_arguments(theorem)]))


def _piece(piece: Theorem, explain: bool) -> Iterator[Block]:
    yield section(f"Where {' and '.join(piece.scope) or f'n >= {piece.start}'}")
    if piece.certificate:
        yield Proved(subject(piece), statement(piece))
    yield Paragraph((Badge(piece.verdict), _grounds(piece)))
    if explain and piece.certificate:
        yield from certificate_page(regret_certificate(piece.certificate), with_witnesses=True)


def statement(theorem: Theorem) -> str:
    sides = {"at least": theorem.lower, "at most": theorem.upper}
    bounds = " and ".join(f"{side} {formula}" for side, formula in sides.items() if formula)
    if theorem.lower == theorem.upper:
        bounds = "unbounded" if theorem.lower == "unbounded" else f"exactly {theorem.lower}"
    ties = " Distributions without a tie approach it." if theorem.tie_free else ""
    if theorem.lower != theorem.upper:
        ties = ties.replace(" it.", " the lower bound.")
    joint = "," if theorem.topic.is_ranged else " and"
    given = f"{joint} given {' and '.join(theorem.given)}" if theorem.given else ""
    scope = scope_in_words(theorem.topic, theorem.start)
    return f"For {scope}{given}, the supremum is {bounds}.{ties}"


def _grounds(theorem: Theorem) -> str:
    if theorem.verdict == Verdict.REFUTED:
        n = theorem.counterexample.n if theorem.counterexample else theorem.fails_at
        values = dict(theorem.values) if theorem.parameters else {}
        return f": at {named_values({'n': n, **values})} the worst case exceeds {theorem.bound}."
    by_coq = theorem.coq and theorem.coq_theorem and f"Coq has checked {theorem.coq_theorem}."
    if theorem.verdict == Verdict.PROVED and theorem.bound:
        first = theorem.smaller[0].n if theorem.smaller else theorem.start
        scope = f"n >= {first}" if by_coq else scope_in_words(theorem.topic, first)
        checked = by_coq or "The kernel has checked it."
        return f": for {scope.removeprefix('every ')} no case exceeds {theorem.bound}. {checked}"
    if by_coq:
        return f": {theorem.reason or by_coq}"
    if theorem.pieces:
        done = sum(piece.verdict == Verdict.PROVED for piece in theorem.pieces)
        return f": no one formula serves; it is proved on {done} of {len(theorem.pieces)} pieces."
    if theorem.verdict == Verdict.PROVED:
        return ": the kernel has checked both bounds."
    proved = [side for side, x in (("lower", theorem.lower), ("upper", theorem.upper)) if x]
    known = (
        f"only the {proved[0]} bound is proved" if len(proved) == 1 else "the bounds leave a gap"
    )
    return f": {known if proved else 'neither bound is proved'}. {theorem.reason}"


def _arguments(theorem: Theorem) -> Iterator[str]:
    yield from arguments(theorem, theorem.bound)
    yield from (word for text in theorem.where for word in ("--where", text))
    if (first := theorem.smaller[0].n if theorem.smaller else theorem.start) > 2:
        yield from ("--from", str(first))
    yield from ["--coq"] if theorem.coq_theorem and theorem.coq else ()
