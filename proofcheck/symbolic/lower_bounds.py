"""What a rule does on a construction, shown for every n."""

from itertools import product

import sympy

from proofcheck.model.loss import Loss, SetLoss
from proofcheck.model.outputs import RANKINGS, Output, order_of
from proofcheck.model.rule import Decision, Rule

from .constructions import Construction, Independently
from .grouped import Grouped, require_pairwise
from .proof import Proof
from .terms import Term, epsilon, integer_gap, is_whole, n, tidied, whole, written


def covers(construction: Construction, start: int, step: int, proof: Proof) -> None:
    """Show that the construction has n labels, in whole groups, for n = start + step·k."""
    k = whole("steps")
    scope = proof.given(k >= 0, sympy.Eq(n, start + step * k))
    scope.show(
        f"{construction.in_words()} It is defined for each n in question.",
        *construction.conditions_on_n(),
    )
    sizes = [sympy.expand(size.subs(n, start + step * k)) for size in construction.sizes]
    scope.given(*construction.conditions).show(
        "The sizes of its groups are whole numbers that sum to n.",
        all(map(is_whole, sizes)),
        sympy.Eq(sympy.expand(sum(construction.sizes) - n), 0),
    )


def statistics_of(construction: Construction, proof: Proof) -> Grouped:
    """Show that the construction is a distribution at every size, and return its statistics."""
    name, atoms, most = construction.name, construction.atoms, construction.epsilon_max
    sized = proof.given(*construction.conditions)
    ranges = [most > 0, *(bound > 0 for _, bound in construction.below)]
    sized.given(epsilon > 0).show(
        f"The ranges of {name}'s parameters are not empty.", *ranges, routine=True
    )
    valid = proof.given(*construction.hypotheses)
    chances = {p.chance for atom in atoms for p in atom.patterns if isinstance(p, Independently)}
    valid.show(
        f"{name} is a distribution for 0 < ε <= {written(most)}.",
        sympy.Eq(sympy.cancel(sum(atom.mass for atom in atoms)), 1),
        *(atom.mass >= 0 for atom in atoms),
        *(size >= 1 for size in construction.sizes),
        *((chance >= 0) & (chance <= 1) for chance in chances),
    )
    return Grouped(construction, valid)


def named(construction: Construction, rule: Rule, output: Output) -> str:
    names = list(construction.groups)
    if rule.outputs == RANKINGS:
        return "the order " + ", ".join(names[group] for group in order_of(output))
    chosen = [name for name, bit in zip(names, output) if bit]
    return " with ".join(chosen) or "no label"


def predicts(P: Grouped, rule: Rule, output: Output) -> None:
    """Show that every margin is positive. Only the order within a group is left open."""
    require_pairwise(rule)
    margins = [tidied(margin.value) for margin in rule.margins(P, Decision(output))]
    short = all(sympy.count_ops(margin) < 12 for margin in margins)
    figures = f": {', '.join(map(written, margins))}" if short else ""
    predicted = named(P.construction, rule, output)
    P.proof.show(
        f"{rule.name} predicts {predicted}, as its margins are positive{figures}.",
        *(margin > 0 for margin in margins),
    )


def excess(P: Grouped, loss: Loss, output: Output, rival: Output) -> Term:
    """Return how much more an output risks than a rival."""
    return tidied(P.risk(loss, output) - P.risk(loss, rival))


def no_risk_below(P: Grouped, loss: SetLoss, floor: Term, statement: str) -> None:
    """Show that every labelling risks at least this much."""
    # Of each group it holds no label, or r >= 1 of them.
    kinds = [(0, 1) if size == 1 else (0, whole(f"r{g + 1}")) for g, size in enumerate(P.sizes)]
    for place, counts in enumerate(product(*kinds)):
        some = [(r, size) for r, size in zip(counts, P.sizes) if not isinstance(r, int)]
        where = sympy.And(*((r >= 1) & (r <= size) & integer_gap(size - r) for r, size in some))
        risk = P.risk_of_counts(loss, counts, where)
        P.proof.given(where).show(statement, risk >= floor, routine=place > 0)
