"""Hypothesis strategies for exact distributions, rankings and graphs."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations, compress
from typing import Any

import networkx as nx
from hypothesis import strategies as st

from .errors import SearchError

Masses = dict[tuple[int, ...], Fraction]


def _sizes(n: int | Iterable[int]) -> st.SearchStrategy[int]:
    sizes = [n] if isinstance(n, int) else list(n)
    if not sizes or min(sizes) < 1:
        raise SearchError(f"n must be one size or several, each at least 1; got {n!r}")
    return st.sampled_from(sizes)


def distributions(n: int | Iterable[int], *, max_support: int = 6) -> st.SearchStrategy[Masses]:
    """Draw dicts from labellings of n labels to fractions that sum to 1.

    Worst cases have few labellings, ties, and masses of very different sizes. So do these.
    """
    scales = st.sampled_from([1, 1, 100, 10_000])
    weights = st.builds(int.__mul__, st.integers(1, 12), scales)

    def of_size(size: int) -> st.SearchStrategy[dict[tuple[int, ...], int]]:
        ends = st.sampled_from([(0,) * size, (1,) * size])
        labellings = ends | st.tuples(*[st.integers(0, 1)] * size)
        return st.dictionaries(labellings, weights, min_size=1, max_size=max_support)

    def normalised(table: dict[tuple[int, ...], int]) -> Masses:
        return {y: Fraction(weight, sum(table.values())) for y, weight in table.items()}

    return _sizes(n).flatmap(of_size).map(normalised)


def rankings(n: int | Iterable[int]) -> st.SearchStrategy[tuple[int, ...]]:
    """Draw each label's rank, from 1."""
    return _sizes(n).flatmap(lambda size: st.permutations(range(1, size + 1))).map(tuple)


def graphs(n: int | Iterable[int]) -> st.SearchStrategy[Any]:
    """Draw simple `networkx.Graph`s on the vertices 0 to n - 1."""

    def of_size(size: int) -> st.SearchStrategy[Any]:
        pairs = list(combinations(range(size), 2))

        def graph(chosen: list[bool]) -> Any:
            built = nx.empty_graph(size)
            built.add_edges_from(compress(pairs, chosen))
            return built

        return st.lists(st.booleans(), min_size=len(pairs), max_size=len(pairs)).map(graph)

    return _sizes(n).flatmap(of_size)
