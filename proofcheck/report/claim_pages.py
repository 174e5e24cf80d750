"""The pages about claims. They are built from the JSON that `check --json` prints."""

from collections import Counter
from collections.abc import Iterator, Sequence

from proofcheck.jobs.folder import Document
from proofcheck.verdicts import Verdict

from .blocks import (
    Badge,
    Block,
    Bullets,
    Command,
    Formula,
    Heading,
    Inline,
    Link,
    Paragraph,
    Strong,
    Table,
)
from .figures import by_size, drawing
from .worst_case_pages import distribution_table, shown_interval

MEANINGS = {
    Verdict.PROVED: "holds for every number of labels",
    Verdict.VERIFIED: "holds for every instance at the listed sizes",
    Verdict.SUPPORTED: "agrees within sampling error, which is no proof",
    Verdict.REFUTED: "has a counterexample",
    Verdict.UNDECIDED: "was not settled",
}
FAIRNESS = (
    "We worked from text extracted from the documents, so a misprint may be the extraction's. "
    "Where a claim has several readings, its verdict is that of the most favourable."
)


def overview(results: Sequence[Document]) -> Iterator[Block]:
    counts = Counter((result["source"], result["verdict"]) for result in results)
    verdicts = [verdict for verdict in Verdict if any(v == verdict for _, v in counts)]
    sources = dict.fromkeys(result["source"] for result in results)
    rows = [[short(source), *(str(counts[source, v]) for v in verdicts)] for source in sources]
    yield Table(["source", *verdicts], rows)
    if refuted := [result for result in results if result["verdict"] == Verdict.REFUTED]:
        yield Heading(2, "Refuted as printed")
        yield Table(
            ["claim", "kind", "repair"],
            [[_named(r), r.get("kind", ""), _repair(r)] for r in refuted],
        )
    yield Paragraph(FAIRNESS, is_aside=True)
    yield Bullets([(Badge(verdict), f" {MEANINGS[verdict]}.") for verdict in verdicts])


def short(source: str) -> str:
    """The first author's name and the year, if the source is a full citation."""
    if source.count(", ") < 2:
        return source
    authors = source.split(",")[0].split()[-1] + " et al." * (" and " in source.split(", ", 3)[2])
    return f"{authors} {source.split()[-1]}"


def _named(result: Document) -> tuple[Inline, ...]:
    return Link(result["id"], result["id"]), f": {result['title']}"


def _repair(result: Document) -> Inline:
    return Badge(result["repair"]["verdict"]) if "repair" in result else "none"


def by_source(results: Sequence[Document]) -> Iterator[Block]:
    for source in dict.fromkeys(result["source"] for result in results):
        own = [result for result in results if result["source"] == source]
        yield from (Heading(2, short(source)), Paragraph(f"{source}."))
        if len(own) > 1:
            yield Table(["claim", "verdict"], [[_named(r), Badge(r["verdict"])] for r in own])
        for result in own:
            yield from _claim(result)


def _claim(result: Document) -> Iterator[Block]:
    id = result["id"]
    yield Heading(3, f"{id}: {result['title']}", id)
    yield Paragraph((Strong("Claim"), f" ({short(result['source'])}). {result['statement']}"))
    if result["formula"]:
        yield Formula(result["formula"])
    if result["conventions"]:
        yield Paragraph(" ".join(["Conventions:", *result["conventions"]]), is_aside=True)
    yield Paragraph(_verdict(result))
    if rows := result.get("rows"):
        cells = [[str(row["n"]), row["stated"], shown_interval(row)] for row in rows]
        yield Table(["n", "stated", "computed"], cells)
        yield from [by_size(id.replace(".", "-"), rows, "stated")] if len(rows) > 1 else []
    if "counterexample" in result:
        yield Heading(4, "Counterexample")
        yield from _counterexample(id, result["counterexample"])
    for figures in result.get("tables", ()):
        yield from (Heading(4, figures["title"]), Table(figures["header"], figures["rows"]))
    if proof := [o["statement"] for o in result.get("obligations", ()) if not o["routine"]]:
        title = "Proof" if result["verdict"] == Verdict.PROVED else "An incomplete proof"
        yield from (Heading(4, title), Bullets(proof, numbered=True))
    yield from _related(result)
    if steps := result.get("steps"):
        yield Heading(4, "Faulty steps, which leave the verdict as it is")
        yield Bullets([(Strong(f"{s['where']}."), f" {s['statement']} {s['note']}") for s in steps])
    related = [result, *filter(None, [result.get("repair")]), *result.get("extensions", ())]
    if trusts := dict.fromkeys(step for finding in related for step in finding.get("trusts", ())):
        yield Paragraph(" ".join(["Trusted, not checked:", *trusts]), is_aside=True)
    yield Command(f"proofcheck check {id}")


def _verdict(finding: Document) -> tuple[Inline, ...]:
    kind = f" ({finding['kind']})" if "kind" in finding else ""
    evidence = f" Evidence: {', '.join(finding['evidence'])}." if finding["evidence"] else ""
    return Badge(finding["verdict"]), f"{kind} {finding['scope']}.{evidence}"


def _counterexample(id: str, found: Document) -> Iterator[Block]:
    if "distribution" in found:
        yield distribution_table(found["distribution"])
    if "graph" in found:
        yield drawing(f"{id.replace('.', '-')}-graph", **found["graph"])
    yield Paragraph(found["summary"])
    if found["working"]:
        yield Bullets(found["working"])


def _related(result: Document) -> Iterator[Block]:
    sections = {
        "Repair": [result["repair"]] if "repair" in result else [],
        "Other readings": result.get("readings", []),
        "Beyond the source (ours)": result.get("extensions", []),
    }
    for title, findings in sections.items():
        if findings:
            yield from (Heading(4, title), Bullets(list(map(_one_related, findings))))


def _one_related(finding: Document) -> tuple[Inline, ...]:
    statement = finding.get("statement") or finding["name"]
    found = finding.get("counterexample", {})
    masses = ", ".join(f"{y}: {mass}" for y, mass in found.get("distribution", {}).items())
    example = f" On {masses}." * bool(masses) + f" {found.get('summary', '')}"
    return f"{statement.rstrip('.')}: ", *_verdict(finding), example.rstrip()
