"""Inequalities between set losses, on every pair of labellings."""

import json
from functools import partial

from proofcheck.kernel.all_n.certificate import LossClaim
from proofcheck.kernel.all_n.check import OUTCOMES, loss_goals
from proofcheck.kernel.reading import FORMAT
from proofcheck.progress import Clock

from .splitting import find_splits


def certify_inequality(claim: LossClaim, clock: Clock) -> str:
    """A certificate that a formula in the counts and losses is at most another, or `Stuck`."""
    splits = find_splits(partial(loss_goals, claim), OUTCOMES, clock)
    fields = {"smaller": claim.smaller, "larger": claim.larger, "from": claim.start}
    return json.dumps({"format": FORMAT, "claim": fields, "splits": splits}) + "\n"
