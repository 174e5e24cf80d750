"""Exact, certified worst-case regret in multi-label learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, InternalError, LimitError, ProofcheckError
from .verdicts import Verdict

if TYPE_CHECKING:
    from .checking.files.entries import statement
    from .checking.results import Result
    from .decoding.decoder import decode
    from .decoding.results import Decoding
    from .empirical.evaluation import evaluate
    from .empirical.results import Evaluation
    from .model.distribution import Distribution
    from .model.evaluation import Prediction, bayes_optimum, predict, regret, risk
    from .papers.index import check, claims
    from .prover.guessing import guess_formula
    from .prover.proving import prove
    from .prover.theorem import Theorem
    from .prover.transfer_bounds import TransferBound
    from .prover.transferring import transfer
    from .prover.transfers import Transfer
    from .prover.worst_case import worst_case
    from .simulation.controls import measure_controls
    from .simulation.results import Simulation
    from .simulation.run import simulate
    from .surrogates.consistency import consistency
    from .surrogates.results import Consistency
    from .verification import Verification, verify
    from .worstcase.result import WorstCase
    from .worstcase.search import search
    from .worstcase.witness import Witness

__version__ = "0.2.0"
__all__ = [
    "Consistency",
    "Decoding",
    "Distribution",
    "Evaluation",
    "InputError",
    "InternalError",
    "LimitError",
    "Prediction",
    "ProofcheckError",
    "Result",
    "Simulation",
    "Theorem",
    "Transfer",
    "TransferBound",
    "Verdict",
    "Verification",
    "Witness",
    "WorstCase",
    "bayes_optimum",
    "check",
    "claims",
    "consistency",
    "decode",
    "evaluate",
    "guess_formula",
    "measure_controls",
    "predict",
    "prove",
    "regret",
    "risk",
    "search",
    "simulate",
    "statement",
    "transfer",
    "verify",
    "worst_case",
]

# Imported on first use, so that `--help` does not wait for the solvers.
_HOMES = {
    "papers.index": ("check", "claims"),
    "checking.files.entries": ("statement",),
    "checking.results": ("Result",),
    "decoding.decoder": ("decode",),
    "decoding.results": ("Decoding",),
    "empirical.evaluation": ("evaluate",),
    "empirical.results": ("Evaluation",),
    "model.distribution": ("Distribution",),
    "model.evaluation": ("Prediction", "bayes_optimum", "predict", "regret", "risk"),
    "prover.proving": ("prove",),
    "surrogates.consistency": ("consistency",),
    "surrogates.results": ("Consistency",),
    "prover.theorem": ("Theorem",),
    "prover.transfers": ("Transfer",),
    "prover.transfer_bounds": ("TransferBound",),
    "prover.transferring": ("transfer",),
    "simulation.controls": ("measure_controls",),
    "simulation.results": ("Simulation",),
    "simulation.run": ("simulate",),
    "verification": ("Verification", "verify"),
    "prover.guessing": ("guess_formula",),
    "worstcase.result": ("WorstCase",),
    "worstcase.search": ("search",),
    "prover.worst_case": ("worst_case",),
    "worstcase.witness": ("Witness",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
