"""The rules on a user's labels."""

from collections.abc import Iterator

from proofcheck.data.reading import listed
from proofcheck.empirical.results import Evaluation, RuleResult, Summary
from proofcheck.model.outputs import RANKINGS, spelt
from proofcheck.views.blocks import Block, Bullets, Paragraph, Table, aside, section, title

MAX_NAMES = 12  # in one list


def evaluation_page(found: Evaluation) -> Iterator[Block]:
    return summary_page(Summary.from_json(found.to_json()), str(found.reading or ""))


def summary_page(found: Summary, origin: str) -> Iterator[Block]:
    """Yield the page of an evaluation. `origin` says where the figures come from."""
    rows = "" if found.rows is None else f"{found.rows:,} rows, "
    sizes = f"{len(found.labels)} labels, {found.labelsets:,} labelsets"
    yield title(f"{rows}{sizes}, cardinality {float(found.cardinality):.4f}")
    marginals = zip(found.labels, found.marginals)
    yield Paragraph(listed([f"{name} ({float(p):.2f})" for name, p in marginals], MAX_NAMES))
    if origin:
        yield aside(origin)
    if found.dependencies:
        yield section("Strongest dependencies, by correlation")
        yield Table((), [[*d.labels, f"{d.correlation:+.2f}"] for d in found.dependencies])
    yield section("Predictions")
    yield Table((), [[name, _predicted(found, result)] for name, result in found.rules.items()])
    for losses in dict.fromkeys(tuple(result.regret) for result in found.rules.values()):
        yield from _risks_and_regrets(found, losses)
    yield from (section("Notes"), Bullets([*found.notes, "--json gives the exact fractions."]))


def _risks_and_regrets(found: Summary, losses: tuple[str, ...]) -> Iterator[Block]:
    """Yield the tables of the rules that were judged by these losses."""
    rules = {
        name: r for name, r in found.rules.items() if tuple(r.regret) == losses and r.prediction
    }
    if not rules:
        return
    risks = [[name, *(f"{float(r.risk[x] or 0):.4f}" for x in losses)] for name, r in rules.items()]
    yield from (section("Risk"), Table(["rule", *losses], risks))
    if any(result.worst_case for result in rules.values()):
        yield section(f"Regret, and its worst case on {len(found.labels)} labels")
    else:
        yield section("Regret")
    regrets = [[name, *(_regret(r, loss) for loss in losses)] for name, r in rules.items()]
    yield Table(["rule", *losses], regrets)


def _predicted(found: Summary, result: RuleResult) -> str:
    if (h := result.prediction) is None:
        return f"left out: {result.note}"
    if result.outputs == RANKINGS:
        text = "in order: " + listed([name for _, name in sorted(zip(h, found.labels))], MAX_NAMES)
    else:
        bits = f"{spelt(h)}: " if len(h) <= MAX_NAMES else ""
        text = bits + (
            listed([y for bit, y in zip(h, found.labels) if bit], MAX_NAMES) or "no label"
        )
    return f"{text} (a tie)" if result.tied else text


def _regret(result: RuleResult, loss: str) -> str:
    worst = result.worst_case.get(loss)
    return result.shown(loss) + (f" ({float(worst):.2f})" if worst else "")
