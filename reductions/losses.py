"""The two ranking losses of the reductions. A ranking gives each label's rank."""

from collections.abc import Sequence


def coverage(y: Sequence[int], ranks: Sequence[int]) -> int:
    """Return the rank of the last relevant label, and 0 if there is none."""
    return max((rank for bit, rank in zip(y, ranks) if bit), default=0)


def search_length(y: Sequence[int], ranks: Sequence[int]) -> int:
    """Return the rank of the first relevant label, and 0 if there is none."""
    return min((rank for bit, rank in zip(y, ranks) if bit), default=0)
