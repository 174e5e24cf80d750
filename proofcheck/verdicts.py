"""The words in which proofcheck answers. The kernel's gate defines them."""

from .kernel.verdict import Verdict

__all__ = ["Verdict"]
