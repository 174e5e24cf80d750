"""Everything that an entry of the catalogue imports: statements, verdicts, sources, the model."""

from proofcheck.errors import InternalError, MissingExtra
from proofcheck.kernel.surrogates.definitions import loss_of_errors, subsets, terms_of
from proofcheck.model.arithmetic import Number, bound_at, exact
from proofcheck.model.conventions import EMPTY_SETS, FROM_ONE, MISORDERED, NO_PAIRS, VOTES
from proofcheck.model.distribution import Distribution, independent
from proofcheck.model.evaluation import bayes_optimum, predict, regret, risk
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.loss import Loss, RankingLoss, SetLoss
from proofcheck.model.losses import as_loss
from proofcheck.model.named_losses import (
    COVERAGE,
    F1,
    HAMMING,
    JACCARD,
    RANK,
    RANK_NORMALIZED,
    SEARCH_LENGTH,
    SUBSET,
)
from proofcheck.model.outputs import Labelling, Ranking, all_labellings, order_of, ranking_of, spelt
from proofcheck.model.own.function import UserFunction
from proofcheck.model.preferences import Preferences, squared_rank_distance
from proofcheck.model.rule import Decision, Rule
from proofcheck.model.rules import BR, CLR, MARGINALS, MODE, RPC, as_rule
from proofcheck.model.rules.labelwise import Threshold
from proofcheck.model.statistics import Quantity, Statistics
from proofcheck.model.working import marginals_line, risk_line
from proofcheck.smt import Truth, all_of, any_of, either, implies, negation
from proofcheck.surrogates.functions import embedded_loss
from proofcheck.surrogates.matrices import LossMatrix
from proofcheck.surrogates.question import SurrogateSetting
from proofcheck.symbolic.constructions import Component, Construction, Independently, Relevant
from proofcheck.symbolic.instance import Instance
from proofcheck.symbolic.lower_bounds import excess, statistics_of
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import (
    HALF,
    Term,
    Values,
    epsilon,
    n,
    number,
    real,
    tidied,
    whole,
    written,
    written_values,
)
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.result import interval

from .by_size import (
    Implication,
    SizeUndecided,
    breaking,
    exhaustively,
    for_every_distribution,
    size_by_size,
)
from .calibrated import Calibrated, abstain_rows, on_classes, on_surrogates, top_k_rows, values_at
from .claim import Claim, Remarks, claim, stated
from .identities import Sides, on_every_labelling
from .phrases import (
    descending,
    is_best,
    labellings_and_rankings,
    may_output,
    mean,
    scored_rank_risk,
    top,
    weak_orders,
)
from .results import Counterexample, Finding, Related, Result, Step, Tabulation
from .run import Run
from .sampled import OUT_OF_TIME, agrees, mean_and_error, sampled
from .source import Source
from .statements.constructed import Approaches, Predicts, RegretEquals, RegretTendsTo
from .statements.inequalities import LossRelation
from .statements.regrets import Regret
from .steps import LINEARITY, RENAMING, step
from .unknowns import Unknowns, absolute, dot, for_all_numbers, largest

__all__ = [
    "BR",
    "CLR",
    "COVERAGE",
    "EMPTY_SETS",
    "F1",
    "FROM_ONE",
    "HALF",
    "HAMMING",
    "JACCARD",
    "LINEARITY",
    "MARGINALS",
    "MISORDERED",
    "MODE",
    "NO_PAIRS",
    "OUT_OF_TIME",
    "RANK",
    "RANK_NORMALIZED",
    "RENAMING",
    "RPC",
    "SEARCH_LENGTH",
    "SUBSET",
    "VOTES",
    "Approaches",
    "Calibrated",
    "Claim",
    "Component",
    "Construction",
    "Counterexample",
    "Decision",
    "Distribution",
    "ExactStatistics",
    "Finding",
    "Implication",
    "Independently",
    "Instance",
    "InternalError",
    "Labelling",
    "Loss",
    "LossMatrix",
    "LossRelation",
    "MissingExtra",
    "Number",
    "Predicts",
    "Preferences",
    "Proof",
    "Quantity",
    "Ranking",
    "RankingLoss",
    "Regret",
    "RegretEquals",
    "RegretTendsTo",
    "Related",
    "Relevant",
    "Remarks",
    "Result",
    "Rule",
    "Run",
    "SetLoss",
    "Sides",
    "SizeUndecided",
    "Source",
    "Statistics",
    "Step",
    "SurrogateSetting",
    "Tabulation",
    "Term",
    "Threshold",
    "Truth",
    "Unknowns",
    "UserFunction",
    "Values",
    "Verdict",
    "absolute",
    "abstain_rows",
    "agrees",
    "all_labellings",
    "all_of",
    "any_of",
    "as_loss",
    "as_rule",
    "bayes_optimum",
    "bound_at",
    "breaking",
    "claim",
    "descending",
    "dot",
    "either",
    "embedded_loss",
    "epsilon",
    "exact",
    "excess",
    "exhaustively",
    "for_all_numbers",
    "for_every_distribution",
    "implies",
    "independent",
    "interval",
    "is_best",
    "labellings_and_rankings",
    "largest",
    "loss_of_errors",
    "marginals_line",
    "may_output",
    "mean",
    "mean_and_error",
    "n",
    "negation",
    "number",
    "on_classes",
    "on_every_labelling",
    "on_surrogates",
    "order_of",
    "predict",
    "ranking_of",
    "real",
    "regret",
    "risk",
    "risk_line",
    "sampled",
    "scored_rank_risk",
    "size_by_size",
    "spelt",
    "squared_rank_distance",
    "stated",
    "statistics_of",
    "step",
    "subsets",
    "terms_of",
    "tidied",
    "top",
    "top_k_rows",
    "values_at",
    "weak_orders",
    "whole",
    "written",
    "written_values",
]
