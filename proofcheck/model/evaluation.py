"""What a rule does on one distribution, by the plain definitions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

from proofcheck.errors import InputError

from .assumptions import Assumption
from .distribution import Distribution
from .exact import ExactStatistics
from .loss import Loss
from .losses import LossLike, as_loss
from .named_losses import LOSSES
from .outputs import Output, outputs_having
from .own.number import exact_number
from .registry import is_own
from .rule import Rule
from .rules import RuleLike, as_rule
from .rules.own import Own

MAX_PATHS = 5000  # searched for a tie, since many paths can lead to the same output


@dataclass(frozen=True)
class Prediction:
    """A rule's output under the default tie-break. It is `tied` if another is admissible too."""

    output: Output
    tied: bool


def predict(rule: RuleLike, P: Distribution) -> Prediction:
    """Run a rule. Ties go to 0, the lexicographically first labelling, and the lower label."""
    known, statistics = as_rule(rule), ExactStatistics(P)
    if known.code and not isinstance(rule, Rule):
        return Prediction(known.code.run(statistics, exact_number, outputs=None), tied=False)
    known.require_size(P.n)
    return prediction_on(known, statistics)


def prediction_on(rule: Rule, statistics: ExactStatistics) -> Prediction:
    decisions = islice(rule.decisions(statistics), MAX_PATHS if rule.has_paths else None)
    outputs = (decision.output for decision in decisions)
    default = next(outputs)
    return Prediction(default, tied=any(output != default for output in outputs))


def risk(loss: LossLike, P: Distribution, output: str | Sequence[int]) -> Fraction:
    """Return the expected loss of a labelling, or of a ranking (each label's rank, from 1)."""
    loss = as_loss(loss, outputs_having(list(output)))
    require_labels_for(loss, P.n)
    return loss.risk(P, as_output(output, loss, P.n))


def bayes_optimum(loss: LossLike, P: Distribution) -> Output:
    """Return a best output, with ties broken as in `predict`. A function is taken as a set loss."""
    require_labels_for(known := as_loss(loss), P.n)
    return known.best(P)


def regret(rule: RuleLike, loss: LossLike, P: Distribution) -> Fraction:
    """Return by how much the risk of the rule's prediction exceeds the least possible."""
    rule, loss = paired(rule, loss, P)
    return risk(loss, P, predict(rule, P).output) - risk(loss, P, bayes_optimum(loss, P))


def satisfies(P: Distribution, given: Iterable[Assumption]) -> bool:
    """Return whether P meets the assumptions. Independence is not checked."""
    statistics = ExactStatistics(P)
    return all(m.value >= 0 for a in given for m in a.margins(statistics, a.choice_for(P)))


def paired(rule: RuleLike, loss: LossLike, P: Distribution) -> tuple[Rule, Loss]:
    """Return a rule and a loss that fit. If both are functions, the output on P sets their kind."""
    known = as_rule(rule)
    if (
        isinstance(known, Own)
        and not isinstance(loss, Loss)
        and (callable(loss) or is_own(str(loss)))
    ):
        known = known.probed(ExactStatistics(P))
    loss = as_loss(loss, known.outputs)
    if not fits(known := known.suited_to(loss), loss):
        output, judged = known.outputs.singular, loss.outputs.plural
        suitable = ", ".join(other.name for other in LOSSES if fits(known, other))
        raise InputError(
            f"{known.name} outputs {output}, but {loss.name} is a loss for {judged}; use {suitable}"
        )
    return known, loss


def fits(rule: Rule, loss: Loss) -> bool:
    return rule.outputs == loss.outputs


def require_labels_for(loss: Loss, n: int) -> None:
    if (top_set := loss.on_top_set()) and (size := top_set.size or 0) > n:
        raise InputError(f"{loss.name} needs at least {size} labels; got n = {n}")


def as_output(output: str | Sequence[int], loss: Loss, n: int) -> Output:
    if len(output) != n:
        raise InputError(f"{output!r} does not have {n} labels")
    if (parsed := loss.outputs.parsed(list(output))) is None:
        raise InputError(f"{loss.name} needs {loss.outputs.form.format(n=n)}; got {output!r}")
    return parsed
