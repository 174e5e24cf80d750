"""Distributions with a symbolic n and ε, and proofs for all n."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .instance import Instance

if TYPE_CHECKING:
    from proofcheck.papers.mello2021.constructions import p_bar, p_hat, p_tilde

__all__ = ["Instance", "p_bar", "p_hat", "p_tilde"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Load the constructions late, since their paper's module imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("proofcheck.papers.mello2021.constructions"), name)
