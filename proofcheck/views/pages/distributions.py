"""Distributions, and the witnesses of worst cases."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from proofcheck.formulas.trees import ONE, call, combined, product
from proofcheck.kernel.expression import Expression
from proofcheck.model.arithmetic import UNBOUNDED
from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import SETS, Output, Outputs, spelt
from proofcheck.views.blocks import (
    Block,
    Code,
    InlineMath,
    Paragraph,
    Table,
    Text,
)
from proofcheck.worstcase.grouped import GroupedWitness
from proofcheck.worstcase.witness import AnyWitness, Witness

MAX_LABELLINGS = 24
MAX_BITS = 24  # of a labelling that is written out


def distribution_page(P: Distribution) -> Iterator[Block]:
    yield distribution_table(P)


def distribution_table(limit: Distribution, nudge: Distribution | None = None) -> Table:
    """Return the masses of (1 - ε)·limit + ε·nudge as a table, heaviest first."""
    rows: list[list[Text]] = []
    support = {*limit.masses, *(nudge.masses if nudge else ())}
    for y in sorted(support, key=lambda y: (-limit.prob(y), y))[: MAX_LABELLINGS + 1]:
        mass = _nudged(limit.prob(y), nudge.prob(y)) if nudge else str(limit.prob(y))
        rows.append([Code(spelt(y)), mass])
    if len(rows) > MAX_LABELLINGS:
        more = len(support) - MAX_LABELLINGS + 1
        rows[MAX_LABELLINGS - 1 :] = [["...", f"{more} more; --json lists them all"]]
    return Table(["labelling", "probability"], rows)


def _nudged(limit: Fraction, nudge: Fraction) -> InlineMath:
    parts: list[tuple[Fraction, Expression]] = [(limit, call("-", ONE, "ε")), (nudge, "ε")]
    return InlineMath(combined("+", [product(mass, [unit]) for mass, unit in parts if mass]))


def witness_page(witness: AnyWitness, rule: str = "the rule") -> Iterator[Block]:
    if isinstance(witness, GroupedWitness):
        yield Paragraph("Each mass is spread evenly over the labellings with so many relevant.")
        rows = [[*map(str, atom.relevant), str(atom.mass)] for atom in witness.atoms]
        yield Table([*witness.labels_of_groups(), "probability"], rows)
        at = "Here"
    else:
        yield distribution_table(witness.limit, witness.nudge)
        at = f"At ε = {witness.epsilon}," if witness.nudge else "Here"
        yield from _estimate(witness)
    verb = "has a tie and may predict" if witness.tied else "predicts"
    prediction, best = (_in_brief(h, witness.outputs) for h in (witness.prediction, witness.best))
    yield Paragraph(f"{at} {rule} {verb} {prediction} where {best} is best. {_value(witness)}")


def _value(witness: AnyWitness) -> str:
    if witness.ratio is None:
        return f"Its regret is {_with_decimals(witness.regret)}."
    if witness.ratio == UNBOUNDED:
        return f"It risks {witness.regret}, where the least risk is 0."
    return f"It risks {_with_decimals(witness.ratio)} times as much."


def _estimate(witness: Witness) -> Iterator[Block]:
    if isinstance(witness.estimate, Distribution):
        yield Paragraph("That is the truth. The rule sees this estimate:")
        yield distribution_table(witness.estimate)
    elif witness.estimate:
        scores = ", ".join(map(str, witness.estimate))
        yield Paragraph(f"That is the truth. The rule sees the estimates {scores}.")


def _in_brief(output: Output, outputs: Outputs) -> str:
    """Spell an output. A long labelling is named by its runs of relevant labels."""
    if len(output) <= MAX_BITS or outputs != SETS:
        return outputs.spelt(output)
    places = groupby(range(1, len(output) + 1), key=lambda label: output[label - 1])
    runs = [list(labels) for bit, labels in places if bit]
    named = ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{'label' if sum(output) == 1 else 'labels'} {named}" if runs else "no label"


def _with_decimals(value: Fraction) -> str:
    return str(value) if value.denominator == 1 else f"{value} (about {float(value):.4f})"
