"""Distributions with a symbolic n and ε, and proofs for all n."""

from .instance import Instance
from .thesis import p_bar, p_hat, p_tilde

__all__ = ["Instance", "p_bar", "p_hat", "p_tilde"]
