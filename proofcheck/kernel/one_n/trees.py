"""A rule that is given as a decision tree over linear tests."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, product
from math import comb
from typing import NamedTuple

from ..errors import Rejected, quoted
from .certificate import Pick, Test, Tree
from .forms import Event, Form
from .outputs import Output


class Path(NamedTuple):
    """The rule gives `output` when all the margins are >= 0, and the strict ones > 0."""

    output: Output
    margins: dict[str, Form]
    strict: frozenset[str] = frozenset()


def walk(tree: Tree, n: int, depth: int = 1) -> Iterator[tuple[str, Path]]:
    """Yield every path, named by its answers. No distribution follows two."""
    if not isinstance(tree, Test | Pick):
        yield "", Path(tree, {})
        return
    for answer, branch, margins, strict in _answers(tree, n, depth):
        for rest, path in walk(branch, n, depth + 1):
            yield answer + rest, Path(path.output, margins | path.margins, path.strict | strict)


def _answers(
    node: Test | Pick, n: int, depth: int
) -> Iterator[tuple[str, Tree, dict[str, Form], set[str]]]:
    """Yield each answer, its branch, its margins, and which of those are strict."""
    if isinstance(node, Test):
        test = _sum(node.weights, n)
        yield "y", node.yes, {f"yes {depth}": test}, {f"yes {depth}"}
        yield "n", node.no, {f"no {depth}": -1 * test}, set()
        return
    values = [_sum(weights, n) for weights in node.options]
    for chosen, branch in node.branches.items():
        pairs = product(chosen, set(range(len(values))) - set(chosen))
        names = {f"pick {depth}: {i + 1} over {j + 1}": (i, j) for i, j in pairs}
        margins = {name: values[i] - values[j] for name, (i, j) in names.items()}
        strict = {name for name, (i, j) in names.items() if j < i}  # a tie goes to the earlier
        yield f"({' '.join(str(i + 1) for i in chosen)})", branch, margins, strict


def _sum(weights: dict[str, Fraction], n: int) -> Form:
    for pattern in weights:
        if len(pattern) != n or not re.fullmatch("[01.]*", pattern):
            raise Rejected(f"{quoted(pattern)} is not a pattern of n = {n} labels, such as 1.0")
    return Form({Event(pattern): weight for pattern, weight in weights.items()})


def terms_to_build(tree: Tree) -> int:
    """Estimate the terms in the margins of all picks, as a small file can ask for very many."""

    def on_one_path(pick: Pick, chosen: tuple[int, ...]) -> int:
        others = len(pick.options) - len(chosen)
        counts = (others if k in chosen else len(chosen) for k in range(len(pick.options)))
        return sum(count * (len(sums) + 1) for count, sums in zip(counts, pick.options))

    branches = ((pick, *branch) for pick in picks(tree) for branch in pick.branches.items())
    return sum(on_one_path(pick, chosen) * max(_leaves(x), 1) for pick, chosen, x in branches)


def _leaves(tree: Tree) -> int:
    if isinstance(tree, Test):
        return _leaves(tree.yes) + _leaves(tree.no)
    return sum(map(_leaves, tree.branches.values())) if isinstance(tree, Pick) else 1


def picks(tree: Tree) -> Iterator[Pick]:
    if isinstance(tree, Test):
        yield from chain(picks(tree.yes), picks(tree.no))
    elif isinstance(tree, Pick):
        yield tree
        yield from chain.from_iterable(map(picks, tree.branches.values()))


def is_total(tree: Tree) -> bool:
    """Return whether a tree has a branch for every outcome, and so always gives an output."""
    return all(
        pick.branches and len(pick.branches) == comb(len(pick.options), len(min(pick.branches)))
        for pick in picks(tree)
    )


def sees_only_marginals(tree: Tree) -> bool:
    if isinstance(tree, Test):
        sums, branches = [tree.weights], [tree.yes, tree.no]
    elif isinstance(tree, Pick):
        sums, branches = tree.options, list(tree.branches.values())
    else:
        return True
    named = (pattern.replace(".", "") for weights in sums for pattern in weights)
    return all(len(bits) <= 1 for bits in named) and all(map(sees_only_marginals, branches))
