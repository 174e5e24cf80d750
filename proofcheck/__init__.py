"""Exact, certified worst-case regret in multi-label learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, InternalError, LimitError, ProofcheckError
from .verdicts import Verdict

if TYPE_CHECKING:
    from .catalogue.index import check, claims
    from .catalogue.results import Result
    from .model.distribution import Distribution
    from .model.evaluation import Prediction, bayes_optimum, predict, regret, risk
    from .verification import Verification, verify
    from .worstcase.supremum import WorstCase, worst_case
    from .worstcase.witness import Witness

__all__ = [
    "Distribution",
    "InputError",
    "InternalError",
    "LimitError",
    "Prediction",
    "ProofcheckError",
    "Result",
    "Verdict",
    "Verification",
    "Witness",
    "WorstCase",
    "bayes_optimum",
    "check",
    "claims",
    "predict",
    "regret",
    "risk",
    "verify",
    "worst_case",
]

# Imported on first use, so that `--help` does not wait for the solvers.
_HOMES = {
    "catalogue.index": ("check", "claims"),
    "catalogue.results": ("Result",),
    "model.distribution": ("Distribution",),
    "model.evaluation": ("Prediction", "bayes_optimum", "predict", "regret", "risk"),
    "verification": ("Verification", "verify"),
    "worstcase.supremum": ("WorstCase", "worst_case"),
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
