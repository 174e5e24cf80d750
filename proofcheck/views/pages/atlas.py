"""The atlas: a table for each loss, and heat maps."""

import math
from collections.abc import Iterator, Mapping, Sequence

from proofcheck.model.losses import as_loss
from proofcheck.prover.atlas import Atlas, proof_name
from proofcheck.prover.series import Series
from proofcheck.views.blocks import (
    Block,
    Bullets,
    Command,
    Figure,
    Heading,
    Link,
    Paragraph,
    Table,
    Text,
)
from proofcheck.views.figures import heat_map
from proofcheck.worstcase.result import WorstCase, interval, stem_of

from .certificates import certificate_link, certificate_list
from .distributions import witness_page
from .worst_cases import TIE_FREE

CONJECTURE = (
    "A formula is proved for every n, or else conjectured: fitted to the first exact values, and "
    "tested on the rest."
)
TIES = "Distributions without a tie approach each value, except those marked †; ‡ is not known."
_TIE_MARKS = {True: "", False: "†", None: "‡"}


def atlas_page(
    atlas: Atlas, with_evidence: bool = False, claims: Mapping[tuple[str, str], list[str]] = {}
) -> Iterator[Block]:
    """Yield the atlas. A report asks for it `with_evidence`, and links its `claims` to cells."""
    yield Heading(2, "The regret atlas", "atlas")
    yield Paragraph(
        "The exact worst case over all distributions and tie-breaks, or the interval that holds "
        f"it. The kernel has verified every bound. {CONJECTURE} {TIES}"
    )
    if with_evidence:
        yield Paragraph(
            "A value links to its certificate, and a rule to its worst distribution and its claims."
        )
    yield from heat_maps(atlas).values()
    for loss in dict.fromkeys(entry.loss for entry in atlas.entries):
        entries = [entry for entry in atlas.entries if entry.loss == loss]
        yield Heading(3 if with_evidence else 4, f"Under {loss} loss")
        yield _table(entries, with_evidence)
        if with_evidence:
            about = f"Worst distributions, certificates and claims, {loss} loss"
            yield Heading(4, about, f"atlas-{stem_of(loss)}", is_folded=True)
            for entry in entries:
                yield from _evidence(entry, claims.get((entry.rule, entry.loss), []))
    yield from [Heading(3, "To compute it again")] if with_evidence else ()
    yield Command("proofcheck atlas")


def anchor_of(entry: Series) -> str:
    return f"atlas-{stem_of(entry.rule, entry.loss)}"


def _evidence(entry: Series, claims: Sequence[str]) -> Iterator[Block]:
    last = entry.results[-1]
    yield Heading(5, f"{entry.rule} under {entry.loss} loss, n = {last.n}", anchor_of(entry))
    if claims:
        yield from (Paragraph("These claims are about it:"), Bullets([Link(x, x) for x in claims]))
    if last.upper != 0:
        yield from witness_page(last.witness, entry.rule)
        yield Paragraph(f"Approached without a tie: {TIE_FREE[last.tie_free]}.")
    yield certificate_list(Atlas((entry,)).certificates())


def heat_maps(atlas: Atlas) -> dict[str, Figure]:
    """Return one heat map for sets, and one for rankings."""
    kinds: dict[str, list[WorstCase]] = {}
    for entry in atlas.entries:
        kind = as_loss(entry.loss).outputs.plural.removeprefix("label ")
        kinds.setdefault(kind, []).append(entry.results[-1])
    return {kind: heat_map(f"atlas-{kind}", results) for kind, results in kinds.items()}


def _table(entries: Sequence[Series], with_links: bool) -> Table:
    def linked(text: str, file: str) -> Text:
        return certificate_link(text, file) if with_links else text

    sizes = sorted({worst.n for entry in entries for worst in entry.results})
    rows: list[list[Text]] = []
    for entry in entries:
        cells = {w.n: linked(_cell(w) + _TIE_MARKS[w.tie_free], w.file_name) for w in entry.results}
        rule = Link(entry.rule, anchor_of(entry)) if with_links else entry.rule
        rows.append([rule, *(cells.get(n, "") for n in sizes), "", ""])
        if form := entry.closed_form:
            start = f", n >= {form.start}" if form.start > entry.results[0].n else ""
            status = linked("proved", proof_name(entry)) if form.is_proved else "conjectured"
            if form.in_coq:
                status = "proved in Coq" if form.is_proved else "--coq proves it"
            where = "".join(f", with a whole k and {text}" for text in form.where)
            rows[-1][-2:] = f"{form.formula}{start}{where}", status
    return Table(["rule", *(f"n = {n}" for n in sizes), "formula", ""], rows)


def _cell(worst: WorstCase) -> str:
    """Return a cell of the atlas, in which an interval is rounded outwards."""
    if worst.lower == worst.upper or worst.upper is None:
        return interval(worst.lower, worst.upper)
    low, high = math.floor(worst.lower * 10**4), math.ceil(worst.upper * 10**4)
    return f"[{low / 10**4:g}, {high / 10**4:g}]"
