"""The kinds of output: which there are, how they are spelt, and what symmetry they have."""

from collections.abc import Callable, Iterable
from itertools import permutations, product
from typing import NamedTuple

Output = tuple[int, ...]  # one entry for each label


class Outputs(NamedTuple):
    """If `has_groups`, several labels may share an entry. Otherwise all outputs are alike."""

    name: str
    every: Callable[[int], Iterable[Output]]
    has: Callable[[Output], bool]
    spelt: Callable[[Output], str]
    has_groups: bool


def digits(output: Output) -> str:
    return "".join(map(str, output))


SETS = Outputs(
    "labelling",
    every=lambda n: product((0, 1), repeat=n),
    has=lambda bits: set(bits) <= {0, 1},
    spelt=digits,
    has_groups=True,
)
RANKINGS = Outputs(
    "ranking",
    every=lambda n: permutations(range(1, n + 1)),
    has=lambda ranks: set(ranks) == set(range(1, len(ranks) + 1)),
    spelt=str,
    has_groups=False,
)
