"""The result of checking a claim, for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.text import Text

from proofcheck.catalogue.results import Counterexample, Finding, Related, Result, Row

from .text import bullets, heading, indented, plain, table, verdict_text
from .views import distribution_view, interval, worst_witness


def result_view(result: Result) -> Iterator[RenderableType]:
    yield plain(f"{result.id}: {result.title}", "bold")
    yield plain(result.source, "dim")
    yield heading("Claim")
    yield indented(result.statement)
    if result.conventions:
        yield heading("Conventions")
        yield bullets(result.conventions)
    if result.rows:
        yield heading("Stated against computed")
        yield _rows(result.rows)
    if result.counterexample:
        yield heading("Counterexample")
        yield from _counterexample(result.counterexample)
    elif result.worst_cases:
        yield from worst_witness(result.worst_cases)
    sections = {
        "Repair": [result.repair] if result.repair else [],
        "Other readings": result.readings,
        "Beyond the source (ours)": result.extensions,
    }
    for title, related in sections.items():
        if related:
            yield heading(title)
            yield bullets(map(_related, related))
    if result.trusts:
        yield heading("Trusted, not checked")
        yield bullets(result.trusts)
    yield Text.assemble(heading("Verdict: "), _verdict(result))


def summary_view(results: Sequence[Result]) -> Iterator[RenderableType]:
    yield heading("Summary")
    yield indented(table([result.id, verdict_text(result.verdict)] for result in results))


def _verdict(finding: Finding) -> Text:
    kind = f" ({finding.kind})" if finding.kind else ""
    evidence = f" Evidence: {', '.join(finding.evidence)}." if finding.evidence else ""
    return verdict_text(finding.verdict, f"{kind} {finding.scope}.{evidence}")


def _related(related: Related) -> Text:
    return Text.assemble(plain(related.statement), "\n", _verdict(related.finding))


def _rows(rows: Sequence[Row]) -> RenderableType:
    cells = ([str(row.n), str(row.stated), interval(row.lower, row.upper)] for row in rows)
    return indented(table(cells, ["n", "stated", "computed"]))


def _counterexample(counterexample: Counterexample) -> Iterator[RenderableType]:
    if counterexample.distribution:
        yield distribution_view(counterexample.distribution)
    yield indented(counterexample.summary)
