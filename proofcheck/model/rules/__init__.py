"""The built-in decision rules, and their names.

Rules come in families, and each family derives both its margins and its way of deciding from one
quantity.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from proofcheck.errors import InputError
from proofcheck.model.arithmetic import as_level, tidy
from proofcheck.model.losses import as_loss
from proofcheck.model.named_losses import F1
from proofcheck.model.outputs import SETS
from proofcheck.model.own.function import UserFunction
from proofcheck.model.registry import Registry, WithArgument, is_own
from proofcheck.model.rule import Rule

from .best import Beam, BestTop, BlockModes, Mode, Optimal, optimal_for
from .labelwise import CalibratedRanking, Chain, DependentRelevance, Threshold
from .own import Own
from .sorting import MARGINALS, ByMarginals, ByVotes, PickOneLabel, Top

__all__ = ["BR", "CLR", "HALF", "MARGINALS", "MODE", "RPC", "RULES", "RuleLike", "as_rule"]

HALF = Fraction(1, 2)


def _threshold(argument: str) -> Rule:
    if isinstance(level := as_level(argument), Fraction) and not 0 <= level <= 1:
        raise InputError(f"threshold:T needs T from 0 to 1; got {level}")
    return Threshold(f"threshold:{level}", level)


def _best_top(argument: str) -> Rule:
    if (loss := as_loss(argument)).outputs != SETS:
        raise InputError(f"best-top:LOSS needs a set loss, and {loss.name} is a loss for rankings")
    return BestTop(f"best-top:{loss.name}", loss)


BR = Threshold("br", HALF)
MODE = Mode("mode")
CLR = CalibratedRanking("clr")
RPC = ByVotes("rpc")

RULES = Registry[Rule](
    "rule",
    [
        BR,
        MODE,
        Mode("pcc"),
        Mode("lp"),
        Chain("cc"),
        DependentRelevance("dbr"),
        Optimal("gfm", F1),
        CLR,
        MARGINALS,
        PickOneLabel("pick-one-label"),
        RPC,
        # A hard vote goes to the larger marginal, since P(Yi > Yj) - P(Yj > Yi) = P(Yi) - P(Yj),
        # and the artificial label takes part as a marginal of 1/2. Counting wins sorts by marginal.
        Threshold("clr-hard", HALF),
        ByMarginals("rpc-hard"),
    ],
    [
        WithArgument.counted("rakel", ":", BlockModes),
        WithArgument("threshold", ":", "1/3", _threshold),
        WithArgument.counted("top", ":", Top),
        WithArgument("optimal", ":", "jaccard", lambda argument: optimal_for(as_loss(argument))),
        WithArgument.counted("beam", ":", Beam),
        WithArgument("best-top", ":", "f1", _best_top),
    ],
)

RuleLike = str | Rule | Callable[[Any], Any]


def as_rule(rule: RuleLike) -> Rule:
    """Return the rule for a command-line spelling, or for a function."""
    if isinstance(rule, Rule):
        return rule
    if isinstance(rule, str) and is_own(rule) and rule.startswith(("optimal:", "best-top:")):
        return RULES.named(rule)  # the name of its file keeps its case
    if callable(rule) or (isinstance(rule, str) and is_own(rule)):
        function = UserFunction.of(rule) if callable(rule) else UserFunction.load(rule)
        return Own(function.name, function)
    return RULES.named(tidy(rule))
