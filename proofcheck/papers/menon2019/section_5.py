"""Proposition 10 at other k, and with the factor k that it lacks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from proofcheck.checking import (
    Implication,
    Regret,
    Related,
    Remarks,
    Run,
    Statistics,
    all_labellings,
    all_of,
    any_of,
    for_every_distribution,
    spelt,
    top,
)

from .measures import at_k, share


def with_factor_k(P: Statistics) -> Iterator[Implication]:
    """State the bound. To put a label above another, a score must be off by half their gap."""
    shares = [share(P, i) for i in range(P.n)]
    for k in range(1, P.n):
        loss, h = at_k("recall", k), top(k, P.n)
        errors = [0, *((left - taken) / 2 for taken, left in product(shares[:k], shares[k:]))]
        lost = [P.risk(loss, h) - P.risk(loss, g) for g in all_labellings(P.n) if sum(g) == k]
        within = any_of(all_of(x <= 2 * k * error for x in lost) for error in errors)
        yield Implication(True, within, f"The regret of {spelt(h)} is larger.")


def remarks(run: Run, statement: Regret) -> Remarks:
    general = "For every k and every error, the regret is at most 2k times the largest error."
    return Remarks(
        readings=[replace(statement, loss="recall@1").as_remark(run.up_to(3))],
        extensions=[Related(general, for_every_distribution(run.up_to(5), with_factor_k))],
    )


REMARKS = {"proposition-10": remarks}
