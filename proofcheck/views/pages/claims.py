"""What checking one claim found."""

import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.checking.results import Counterexample, Finding, Related, Result, Step
from proofcheck.kernel.check import read
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import (
    Badge,
    Block,
    Bullets,
    Command,
    Heading,
    Inline,
    Listing,
    Math,
    Paragraph,
    Proved,
    Strong,
    Table,
    Text,
    aside,
    section,
    title,
)
from proofcheck.views.figures import by_size, drawing
from proofcheck.worstcase.result import interval

from .distributions import distribution_table
from .proofs import certificate_page
from .worst_cases import worst_witness

MAX_INLINE_MASSES = 8
NOT_RUN = "not run"
PROOF_OF = {
    "Repair": "Of the repair",
    "Other readings": "Of another reading",
    "Beyond the source (ours)": "Of our extension",
}


def claim_page(result: Result, explain: bool = False, chart: bool = True) -> Iterator[Block]:
    """Yield a claim's page. With `explain` it has the proofs, and the faulty steps in full."""
    name = re.sub("[^a-zA-Z0-9]", "-", result.id)
    yield title(f"{result.id}: {result.title}", result.id)
    yield aside(result.source)
    is_proved = result.verdict == Verdict.PROVED
    yield section("Claim")
    yield Proved(result.id, result.statement) if is_proved else Paragraph(result.statement)
    if result.formula:
        yield Math(result.formula)
    yield from (section("Verdict"), Paragraph(_verdict(result)))
    if result.conventions:
        yield from (section("Conventions"), Bullets(result.conventions))
    if rows := result.rows:
        cells = [[str(row.n), str(row.stated), interval(row.lower, row.upper)] for row in rows]
        yield from (section("Stated against computed"), Table(["n", "stated", "computed"], cells))
        if chart and len(rows) > 1 and all(row.lower < math.inf for row in rows):
            yield by_size(name, [(r.n, r.stated, r.lower, r.upper) for r in rows], "stated")
    if result.counterexample:
        yield from _counterexample(name, result.counterexample)
    elif any(worst.upper != 0 for worst in result.worst_cases):
        yield from worst_witness(result.worst_cases)
    for figures in result.tables:
        yield from (section(figures.title), Table(figures.header, figures.rows))
    yield from _in_coq("What Coq has checked", result)
    if explain:
        yield from _proof("Of the claim", result.statement, result)
    yield from _remarks(result, explain)
    if trusts := dict.fromkeys(t for finding in result.with_related() for t in finding.trusts):
        yield from (section("Trusted, not checked"), Bullets(list(trusts)))
    if (result.obligations or result.certificates) and not explain:
        yield aside("--explain shows the proof.")
    with_coq = ["--coq"] if any(finding.coq_sources for finding in result.with_related()) else []
    yield Command(shlex.join(["proofcheck", "check", result.origin.file or result.id, *with_coq]))


def badge(finding: Finding) -> Badge:
    return Badge(NOT_RUN if finding.lacks else finding.verdict)


def _verdict(finding: Finding) -> tuple[Inline, ...]:
    kind = f" ({finding.kind})" if finding.kind else ""
    evidence = f" Evidence: {', '.join(finding.evidence)}." if finding.evidence else ""
    return badge(finding), f"{kind} {finding.scope}.{evidence}"


def _counterexample(name: str, found: Counterexample) -> Iterator[Block]:
    yield section("What refutes it" if found.is_an_argument else "Counterexample")
    if found.distribution:
        yield distribution_table(found.distribution)
    if "graph" in found.details:
        yield drawing(f"{name}-graph", **found.details["graph"], **found.details.get("marks", {}))
    yield Paragraph(found.summary)
    if found.working:
        yield Bullets(found.working)


def _in_coq(heading: str, finding: Finding) -> Iterator[Block]:
    if finding.established and "theorem" in finding.coq_sources:
        yield from (section(heading), Listing(finding.established.text))


def _proof(heading: str, statement: str, finding: Finding) -> Iterator[Block]:
    steps = [
        block
        for part, text in finding.certificates.items()
        for block in certificate_page(read(text), with_witnesses=part == _lower_part(finding))
    ]
    if steps or finding.obligations:
        yield section("Proof" if finding.verdict == Verdict.PROVED else "Incomplete proof")
        yield Paragraph((Strong(f"{heading}: "), statement))
    yield from (replace(x, level=5) if isinstance(x, Heading) else x for x in steps)
    if not finding.obligations:
        return
    shown = [o for o in finding.obligations if not o.routine or o.status != "holds"]
    marks = ("" if o.status == "holds" else f" [{o.status}]" for o in shown)
    yield Bullets([o.statement + mark for o, mark in zip(shown, marks)], numbered=True)
    if routine := len(finding.obligations) - len(shown):
        yield aside(f"Side conditions and like cases: {routine}. --json lists them.")


def _lower_part(finding: Finding) -> str:
    """A proof of an upper bound repeats the witnesses, which are shown once."""
    return "lower" if "lower" in finding.certificates else "upper"


def _remarks(result: Result, explain: bool) -> Iterator[Block]:
    remarks = [result.repair] if result.repair else [], result.readings, result.extensions
    for heading, related in zip(PROOF_OF, remarks):
        if related:
            yield from (section(heading), Bullets(list(map(_related, related))))
        for other in related if explain else ():
            yield from _proof(PROOF_OF[heading], other.statement, other.finding)
    if result.repair:
        yield from _in_coq("What Coq has checked of the repair", result.repair.finding)
    if result.steps:
        yield section("Faulty steps in the source's proof")
        if explain:
            yield aside("Each is the source's step, in our words. None changes the verdict.")
            yield Bullets(list(map(_step, result.steps)))
        else:
            places = "; ".join(dict.fromkeys(step.where for step in result.steps))
            yield Paragraph(f"{places}. None changes the verdict, and --explain shows each.")
    if result.other_steps and explain:
        yield section("Other steps of the source's proof")
        yield Bullets(list(map(_step, result.other_steps)))


def _related(related: Related) -> Text:
    example = ""
    if found := related.finding.counterexample:
        masses = found.distribution.to_json() if found.distribution else {}
        if 0 < len(masses) <= MAX_INLINE_MASSES:
            example = f" On {', '.join(f'{y}: {mass}' for y, mass in masses.items())}."
        example += f" {found.summary}"
    return f"{related.statement.rstrip('.')}: ", *_verdict(related.finding), example


def _step(step: Step) -> Text:
    taken = f" The source takes this step: “{step.statement}” It is "
    return Strong(f"{step.where}."), taken, Badge(step.verdict), f". {step.note}".rstrip()
