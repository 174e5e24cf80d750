"""Why the regret under one loss is bounded by that under another, which the rule minimises.

Suppose that on every pair of labellings the loss, less `rate` times the rule's own, lies between
`low` and `low` + w. Take expectations for the prediction h and for a rival g. Then the regret is at
most w + rate·(own risk of h - own risk of g), and that difference is at most the rule's tolerance.
"""

from collections.abc import Iterator, Mapping

from ..algebra import Ratio
from ..errors import Rejected
from ..expression import Expression
from ..names import OUTCOMES
from .certificate import Sandwich
from .definitions import Subject
from .splits import Goal


def sandwich_goals(
    proof: Sandwich, bound: Expression, subject: Subject, outcomes: Mapping[str, Ratio]
) -> Iterator[Goal]:
    if not subject.rule.minimises or subject.ratio:
        raise Rejected("a sandwich bounds the regret of a rule that minimises a loss")
    counts, rate = [outcomes[name] for name in OUTCOMES], subject.value(proof.rate)
    rise = subject.loss.at(*counts) - rate * subject.rule.minimises.at(*counts)
    rise -= subject.value(proof.low)
    yield Goal("the rate", rate)
    yield Goal("the difference of the losses, less its lower end,", rise)
    yield Goal("the slack", subject.value(bound) - rate * subject.rule.tolerance - rise)
