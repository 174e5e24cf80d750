"""Whether a surrogate is consistent, and the table of all that are built in."""

import shlex
from collections.abc import Iterator, Sequence

from proofcheck.surrogates.functions import EmbeddedOutput
from proofcheck.surrogates.results import Calibration, Consistency, ScoredWitness
from proofcheck.surrogates.table import RANKING_LOSSES, SET_LOSSES
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import (
    Badge,
    Block,
    Bullets,
    Code,
    Command,
    Heading,
    Paragraph,
    Table,
    Text,
    aside,
    section,
    title,
)
from proofcheck.worstcase.result import interval

from .certificates import certificate_link
from .worst_cases import given_options

LEGEND = (
    "Each cell is about n = 2 and 3 labels only, and a structured hinge about n = 2. “Yes” means "
    "that every minimiser is best; with c, the regret is at most c times the surrogate's. “No” "
    "gives the worst regret of a minimiser. A question mark means that no counterexample was "
    "found, which proves nothing. Each answer links to its certificate. crammer-singer and "
    "weston-watkins take exactly one label to be relevant."
)


def consistency_page(found: Consistency) -> Iterator[Block]:
    given = f", given {' and '.join(found.given)}" if found.given else ""
    subject = f"{found.surrogate}, with the link {found.link},"
    yield title(f"Is {subject} consistent for {found.loss} loss{given}?")
    yield Paragraph(answer(found))
    rows = [
        [str(x.n), _regret(x), "" if x.constant is None else str(x.constant)] for x in found.results
    ]
    width = 3 if any(row[2] for row in rows) else 2
    yield Table(
        ["n", "worst regret of a minimiser", "constant"][:width], [row[:width] for row in rows]
    )
    if (worst := worst_of(found)) and worst.witness:
        yield section(f"Counterexample, n = {worst.n}")
        yield from scored_witness_page(worst.witness, "minimise the surrogate")
    if found.trusts:
        yield from (section("Taken on trust"), Bullets(found.trusts))
        hint = shlex.join(
            ["proofcheck", "prove", str(found.rule), found.loss, *given_options(found.given)]
        )
        yield aside(("The question for every n is ", Code(hint), "."))
    yield from (section("Conventions"), Bullets(found.conventions))
    yield from (section("Verdict"), Paragraph((Badge(found.verdict), f": {_grounds(found)}")))
    sizes = ",".join(str(result.n) for result in found.results)
    surrogate, link, loss = found.typed or (found.surrogate, found.link, found.loss)
    words = [surrogate, loss, "--link", link, "--n", sizes, *given_options(found.given)]
    yield Command(shlex.join(["proofcheck", "consistency", *words]))


def worst_of(found: Consistency) -> Calibration | None:
    """Return the result of the largest regret, at the least n, if any has a regret."""
    return max((x for x in found.results if x.lower > 0), key=lambda x: x.lower, default=None)


def _regret(result: Calibration) -> str:
    return interval(result.lower, result.upper) if result.certified else "unknown"


def answer(found: Consistency) -> str:
    sizes = ", ".join(str(result.n) for result in found.results)
    if found.verdict == Verdict.REFUTED and (worst := worst_of(found)):
        amount = f"{'exactly' if worst.upper == worst.lower else 'at least'} {worst.lower}"
        return f"Inconsistent: scores that minimise the surrogate can have a regret of {amount}."
    if found.verdict != Verdict.VERIFIED:
        return f"It is not known whether the surrogate is consistent at n = {sizes}."
    constants = [x.constant for x in found.results if x.constant is not None]
    factor = f" The regret is at most {max(constants)} times the surrogate's." if constants else ""
    return f"Consistent at n = {sizes}: scores that minimise the surrogate have no regret.{factor}"


def _grounds(found: Consistency) -> str:
    if found.verdict == Verdict.REFUTED:
        first = min(x.n for x in found.results if x.lower > 0)
        return f"it is inconsistent at n = {first}. The kernel has checked the counterexample."
    if found.verdict == Verdict.VERIFIED:
        return "the kernel has checked every distribution at these sizes, and no other size."
    return (
        " ".join(dict.fromkeys(x.reason for x in found.results if x.reason))
        or "the run was cut short."
    )


def scored_witness_page(witness: ScoredWitness, quality: str) -> Iterator[Block]:
    rows: list[list[Text]] = [[Code(y), str(mass)] for y, mass in witness.distribution.items()]
    yield Table(["outcome", "probability"], rows)
    verb = "has a tie and may give" if witness.tied else "gives"
    if witness.scores:
        opening = f"The scores ({', '.join(witness.scores)}) {quality}. The link {verb}"
    else:
        opening = f"The rule {verb}"
    untied = " No tie in the link is needed." if witness.scores and not witness.tied else ""
    outcome = f"{witness.prediction}, where {witness.best} is best"
    yield Paragraph(f"{opening} {outcome}. Its regret is {witness.regret}.{untied}")


def embedded_page(n: int, reports: Sequence[EmbeddedOutput]) -> Iterator[Block]:
    yield section(f"The finite loss that the surrogate embeds, n = {n}")
    yield Paragraph("On every distribution, one of these rows has the least risk of all scores.")
    rows = [
        [", ".join(map(str, x.scores)), " or ".join(x.outputs), *map(str, x.values.values())]
        for x in reports
    ]
    yield Table(["scores", "the link gives", *reports[0].values], rows)


def table_page(cells: Sequence[Consistency]) -> Iterator[Block]:
    yield Heading(2, "Which training loss is consistent?", "surrogates")
    yield Paragraph(LEGEND)
    by_names = {(cell.surrogate, cell.loss): cell for cell in cells}
    parts = [
        ("Sets", SET_LOSSES),
        ("Rankings", RANKING_LOSSES[:5]),
        ("More rankings", RANKING_LOSSES[5:]),
    ]
    for name, losses in parts:
        surrogates = dict.fromkeys(cell.surrogate for cell in cells if cell.loss in losses)
        rows: list[list[Text]] = [
            [x, *(_cell(by_names.get((x, loss))) for loss in losses)] for x in surrogates
        ]
        yield from (section(name), Table(["surrogate", *losses], rows))


def _cell(found: Consistency | None) -> Text:
    if not found or found.verdict == Verdict.UNDECIDED:
        return "?" if found else ""
    if worst := worst_of(found):
        amount = (
            worst.lower
            if worst.upper == worst.lower
            else f"at least {int(1000 * worst.lower) / 1000}"
        )
        return certificate_link(f"no: {amount}", found.file_name(worst))
    constants = [x.constant for x in found.results if x.constant is not None]
    answer = f"yes, c = {max(constants)}" if constants else "yes"
    return certificate_link(answer, found.file_name(found.results[-1]))
