"""Inequalities between set losses, on every pair of labellings."""

import json
from functools import partial

import numpy as np

from proofcheck.kernel.all_n.certificate import LossClaim
from proofcheck.kernel.all_n.check import loss_goals, sides_at
from proofcheck.kernel.names import OUTCOMES
from proofcheck.kernel.reading import FORMAT
from proofcheck.kernel.verdict import Counts
from proofcheck.progress import Clock

from .samples import FLOATING
from .splitting import find_splits

SCREENED_UP_TO = 100  # labels


def certify_inequality(claim: LossClaim, clock: Clock) -> str:
    """Return a certificate that one formula is at most another, or raise `Stuck`."""
    splits = find_splits(partial(loss_goals, claim), OUTCOMES, clock)
    fields = {"smaller": claim.smaller, "larger": claim.larger, "from": claim.start}
    return json.dumps({"format": FORMAT, "claim": fields, "splits": splits}) + "\n"


def suspects(claim: LossClaim, clock: Clock) -> list[Counts]:
    """Return counts at which floating point breaks an inequality, for the least few n."""
    found = []
    for n in clock.each(
        range(claim.start, SCREENED_UP_TO + 1), "looking for a small counterexample"
    ):
        triples = np.indices((n + 1,) * 3).reshape(3, -1)
        triples = triples[:, triples.sum(axis=0) <= n]
        counts = np.vstack([triples, n - triples.sum(axis=0)])
        with np.errstate(all="ignore"):
            outcomes = dict(zip(OUTCOMES, counts.astype(float)))
            smaller, larger = sides_at((claim.smaller, claim.larger), outcomes, FLOATING)
            excess = np.nan_to_num(FLOATING["-"](smaller, larger) + np.zeros(counts.shape[1]))
        if excess.max() > 1e-13:
            found.append(Counts(*counts[:, excess.argmax()].tolist()))
        if len(found) == 5:
            break
    return found
