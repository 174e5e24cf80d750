"""The number of relevant labels among independent ones."""

from collections.abc import Iterable

from proofcheck.checking import Quantity, Statistics


def marginals(P: Statistics) -> list[Quantity]:
    return [P.marginal(i) for i in range(P.n)]


def count_chances(marginals: Iterable[Quantity]) -> list[Quantity]:
    """Return the chance that 0, 1, 2, ... of these labels are relevant."""
    chances = [1]
    for p in marginals:
        chances = [(1 - p) * same + p * fewer for same, fewer in zip([*chances, 0], [0, *chances])]
    return chances


def without(p: list[Quantity], j: int) -> list[Quantity]:
    return p[:j] + p[j + 1 :]
