"""The regret under one loss that a regret under another allows."""

import shlex
from collections.abc import Iterator, Sequence

from proofcheck.prover.certificates import regret_certificate
from proofcheck.prover.transfer_bounds import TransferBound
from proofcheck.prover.transfers import Transfer
from proofcheck.surrogates.results import Calibration
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import Badge, Block, Bullets, Command, Paragraph, Table, section, title
from proofcheck.views.figures import transfer_plot
from proofcheck.worstcase.result import interval, stem_of

from .distributions import witness_page
from .surrogates import scored_witness_page
from .upper_bounds import upper_bound_page
from .worst_cases import given_options

ENVELOPE = (
    "The function is straight between its corners, and level past the last. Only its concave "
    "envelope bounds the mean regret over many instances."
)


def transfer_page(found: Transfer) -> Iterator[Block]:
    return transfers_page([found])


def transfers_page(transfers: Sequence[Transfer]) -> Iterator[Block]:
    """Yield the page of one transfer at several n."""
    first, last = transfers[0], transfers[-1]
    given = f", given {' and '.join(first.given)}" if first.given else ""
    source = f"{first.source} with the link {first.link}" if first.link else first.source
    yield title(f"Worst regret under {first.target}, if that under {source} is at most D{given}")
    words = [first.source, first.target, "--n", ",".join(str(found.n) for found in transfers)]
    words += [*given_options(first.given), *(["--link", first.link] if first.link else [])]
    if first.calibrations:
        words += [word for x in first.calibrations for word in ("--at", str(x.level))]
        yield from _calibrations([x for found in transfers for x in found.calibrations])
    elif first.values:
        words += [word for level in first.values for word in ("--at", str(level))]
        rows = [
            [
                str(found.n),
                str(level),
                interval(worst.lower, worst.upper),
                f"{float(worst.lower):.4f}",
            ]
            for found in transfers
            for level, worst in found.values.items()
        ]
        yield Table(["n", "D", "supremum", ""], rows)
        level, worst = list(last.values.items())[-1]
        yield section(f"Worst distribution found, n = {last.n}, D = {level}")
        yield from witness_page(worst.witness, f"a rule within {level} of the best")
    else:
        for found in transfers:
            yield from _corners(found)
        yield Paragraph(ENVELOPE)
        yield transfer_plot(stem_of("transfer", *words), transfers)
    if first.conventions:
        yield from (section("Conventions"), Bullets(first.conventions))
    yield from (section("Evidence"), Paragraph("The kernel has verified every value shown."))
    if any(worst.timed_out for found in transfers for worst in found.values.values()):
        yield Paragraph("Time ran out, so these are the bounds so far.")
    yield Command(shlex.join(["proofcheck", "transfer", *words]))


def _calibrations(results: Sequence[Calibration]) -> Iterator[Block]:
    rows = [[str(x.n), str(x.level), str(x.lower), f"{float(x.lower):.4f}"] for x in results]
    yield Table(["n", "D", "supremum", ""], rows)
    if (last := results[-1]).lower and last.witness:
        yield section(f"Worst distribution found, n = {last.n}, D = {last.level}")
        yield from scored_witness_page(last.witness, f"are within {last.level} of the least risk")


def bound_page(claim: TransferBound) -> Iterator[Block]:
    given = f", given {' and '.join(claim.given)}" if claim.given else ""
    yield title(f"Regret under {claim.target}, if that under {claim.source} is at most D{given}")
    listed = ", ".join(map(str, claim.sizes))
    sizes = f"n = {listed}" if claim.sizes else f"every n >= {claim.start}"
    stated = f"For {sizes} and {' and '.join(claim.scope)}, it is at most {claim.bound}."
    yield from (section("Claim"), Paragraph(stated))
    grounds = {
        Verdict.PROVED: "the kernel has checked it for every n and every D.",
        Verdict.VERIFIED: f"the kernel has compared it with the whole function at n = {listed}.",
        Verdict.UNDECIDED: f"it is neither proved nor refuted. {claim.reason}",
    }
    for found in claim.transfers:
        yield from _corners(found)
    if claim.theorem and claim.theorem.certificate:
        yield from upper_bound_page(regret_certificate(claim.theorem.certificate))
    if worst := claim.counterexample:
        where = f"n = {worst.n}, D = {claim.level}"
        yield section(f"Counterexample, {where}")
        witness = worst.counterexample or worst.witness
        yield from witness_page(witness, f"a rule within {claim.level} of the best")
        grounds[Verdict.REFUTED] = f"at {where}, the worst case exceeds {worst.bound}."
    if claim.conventions:
        yield from (section("Conventions"), Bullets(claim.conventions))
    yield section("Verdict")
    yield Paragraph((Badge(claim.verdict), f": {grounds[claim.verdict]}"))
    words = [claim.source, claim.target, *given_options(claim.given), "--bound", claim.bound]
    words += ["--n", listed.replace(" ", "")] if claim.sizes else []
    yield Command(shlex.join(["proofcheck", "transfer", *words]))


def _corners(found: Transfer) -> Iterator[Block]:
    yield section(f"Corners, n = {found.n}")
    rows = [
        [
            str(level),
            str(value),
            f"{float(value):.4f}",
            "yes" if (level, value) in found.envelope else "",
        ]
        for level, value in found.points
    ]
    yield Table(["D", "supremum", "", "corner of the envelope"], rows)
