"""A report's parts in their order, as one list of blocks."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from proofcheck import __version__
from proofcheck.checking.evidence import checked_in_coq, coq_files, evidence_files
from proofcheck.checking.results import Result
from proofcheck.checking.source import Source
from proofcheck.coq import RECHECK_COMMAND
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import (
    Block,
    Bullets,
    Command,
    FileLink,
    Heading,
    Inline,
    Link,
    Paragraph,
    Proved,
    Table,
    Text,
    aside,
    section,
    words_of,
)
from proofcheck.views.pages.atlas import anchor_of, atlas_page
from proofcheck.views.pages.certificates import FOLDER, KERNEL, certificate_list
from proofcheck.views.pages.claims import badge, claim_page
from proofcheck.views.pages.surrogates import table_page
from proofcheck.views.renderers.html import CONTENTS

from .contents import Report
from .glossary import VERDICTS, glossary, meanings
from .indexes import claims_by_cell, index_page
from .rewriting import cross_linked, readable

RECHECK = f"{KERNEL} {FOLDER}"
MADE_BY = f"proofcheck {__version__}"
MAX_UNFOLDED = 3  # claims
MAX_CHARTED = 30  # of claims that are not in the catalogue; a chart is slow to draw
FAIRNESS = (
    "A verdict is on the version that was read, which each source names. "
    "Where a claim has several readings, its verdict is that of the most favourable."
)


def report_blocks(report: Report) -> list[Block]:
    files = report.evidence()
    body = list(_body(report, files))
    shown = {badge(finding).text for result in report.results for finding in result.with_related()}
    verdicts = [x for x in VERDICTS if x in shown or x not in ("undecided", "not run")]
    body += [*_checking(report, files, body), *glossary(" ".join(map(_words_in, body)), verdicts)]
    is_published = any(not result.origin.file for result in report.results)
    parts = [block for block in body if isinstance(block, Heading) and block.level == 2]
    return [
        Heading(1, "Published claims, checked by machine" if is_published else "Regret report"),
        aside((f"Made by {MADE_BY}. The ", Link("glossary", "glossary"), " explains its words.")),
        *(_overview(report.results) if report.results else ()),
        Heading(2, "Contents", CONTENTS),
        Bullets([Link(part.text, part.anchor) for part in parts]),
        *body,
    ]


def _overview(results: Sequence[Result]) -> Iterator[Block]:
    counts = Counter((result.origin, badge(result).text) for result in results)
    verdicts = [verdict for verdict in VERDICTS if any(v == verdict for _, v in counts)]
    if refuted := [result for result in results if result.verdict == Verdict.REFUTED]:
        refuted.sort(key=lambda result: result.kind != "substantive")
        yield Heading(2, "Refuted as printed")
        yield Table(["claim", "verdict", "kind", "our repair"], list(map(_refutation, refuted)))
        yield Heading(2, "All verdicts")
    rows: list[list[Text]] = [
        [Link(name, _anchor(source)), *(str(counts[source, v] or "") for v in verdicts)]
        for source, name in _sources(results).items()
    ]
    yield from (Table(["source", *verdicts], rows), meanings(verdicts), aside(FAIRNESS))


def _refutation(result: Result) -> list[Text]:
    repair = f"is {result.repair.verdict}" if result.repair else "none"
    named = Link(result.id, result.id), f": {result.title}"
    return [named, badge(result), result.kind or "", repair]


def _sources(results: Sequence[Result]) -> dict[Source, str]:
    """Return each source with a short name that tells it from the others."""
    sources = dict.fromkeys(result.origin for result in results)
    counts = Counter(source.short for source in sources)
    return {s: s.short if counts[s.short] == 1 else f"{s.short}: {s.title}" for s in sources}


def _anchor(source: Source) -> str:
    return f"source-{source.key}"


def _body(report: Report, files: Mapping[str, str]) -> Iterator[Block]:
    if report.errors:
        yield Heading(2, "Could not be checked", "errors")
        yield Bullets(list(map(str, report.errors)))
    if saved_pages := [saved for saved in report.saved if saved.page]:
        yield Heading(2, "Saved results", "saved")
    for saved in saved_pages:
        yield from saved.page if saved.has_users_names else readable(saved.page)
        yield from readable(_certificates(saved.certificates))
    ids, cells = {result.id for result in report.results}, claims_by_cell(report.results)
    is_long = len(ids) > MAX_UNFOLDED
    has_charts = sum(bool(result.origin.file) for result in report.results) <= MAX_CHARTED
    in_atlas = {(x.rule, x.loss): x for x in report.atlas.entries} if report.atlas else {}
    yield from index_page(report.results) if is_long else ()
    for source, name in _sources(report.results).items():
        yield Heading(2, name, _anchor(source))
        yield Paragraph(f"{source}. {source.provenance} {source.url}".strip())
        for result in (result for result in report.results if result.origin == source):
            title, *page = claim_page(result, explain=True, chart=has_charts)
            assert isinstance(title, Heading)
            yield replace(title, badge=badge(result), is_folded=is_long)
            yield from readable(cross_linked(page, result, ids))
            yield from readable(_certificates({x: files[x] for x in evidence_files(result)}))
            yield from _links("Files that Coq checked", _coq_links(result))
            own = (x for cell, x in in_atlas.items() if result.id in cells.get(cell, ()))
            links = [Link(f"{x.rule} under {x.loss} loss", anchor_of(x)) for x in own]
            yield from _links("In the atlas", links)
    if report.atlas:
        yield from readable(atlas_page(report.atlas, with_evidence=True, claims=cells))
    if report.surrogates:
        yield from readable(table_page(report.surrogates))


def _links(heading: str, links: Sequence[Text]) -> Iterator[Block]:
    yield from (section(heading), Bullets(links)) if links else ()


def _coq_links(result: Result) -> list[Text]:
    """Link each checked statement, and the file of the library that has its proof."""
    links: list[Text] = []
    for name, _, proof in checked_in_coq(result):
        parts: list[Inline] = [FileLink(name, f"coq/{name}")]
        if proof:
            parts += [", whose proof is in ", FileLink(proof, f"coq/{proof}")]
        links.append(tuple(parts))
    return links


def _certificates(files: Mapping[str, str]) -> Iterator[Block]:
    if certificates := {name: text for name, text in files.items() if name.endswith(".json")}:
        yield from (section("Certificates"), certificate_list(certificates))


def _checking(report: Report, files: Mapping[str, str], body: Sequence[Block]) -> Iterator[Block]:
    yield Heading(2, "Checking and citing this report", "checking")
    made = f"This report was made by {MADE_BY}."
    if count := sum(name.endswith(".json") for name in files):
        yield Paragraph(
            f"{made} In its folder, this command checks all {count} certificates again. It needs "
            "Python 3.11 or later and nothing else; the checker's source is in kernel."
        )
        yield Command(RECHECK)
    else:
        yield Paragraph(f"{made} It has no certificates.")
    if coq_files(report.results):
        yield Paragraph("This checks the proofs in Coq 8.16, and prints what each one assumes.")
        yield Command(f"cd coq && {RECHECK_COMMAND}")
    if any(name.endswith(".smt2") for name in files):
        yield Paragraph("The folder obligations has each step of the proofs, for any SMT solver.")
    if any(isinstance(block, Proved) for block in body):
        theorems = FileLink("theorems.tex", "theorems.tex")
        yield Paragraph((theorems, " has each proved statement as a LaTeX theorem."))


def _words_in(block: Block) -> str:
    match block:
        case Heading(_, text) | Paragraph(text) | Proved(_, text):
            return words_of(text)
        case Bullets(items):
            return " ".join(map(words_of, items))
        case Table(_, rows):
            return " ".join(words_of(cell) for row in rows for cell in row)
    return ""
