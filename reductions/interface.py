"""What a reduction is, and the one checker that tries it on every small graph."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Protocol

from .errors import ReductionError
from .graphs import MAX_VERTICES, Graph, edge_list, is_clique, small_graphs


class Instance(Protocol):
    """A yes-or-no question whose YES has a witness."""

    def accepts(self, witness: Any) -> bool: ...

    def witnesses(self) -> Iterable[Any]:
        """Find some witnesses exactly: at least one if the answer is YES."""


@dataclass(frozen=True)
class Clique:
    """Does the graph have a clique of k vertices?"""

    graph: Graph
    k: int

    def accepts(self, witness: Collection[int]) -> bool:
        return len(set(witness)) >= self.k and is_clique(self.graph, set(witness))

    def witnesses(self) -> Iterable[tuple[int, ...]]:
        return filter(self.accepts, combinations(sorted(self.graph), self.k))


@dataclass(frozen=True, kw_only=True)
class Reduction:
    """Three maps, each of which takes the graph and k first. `source` poses the question."""

    instance: Callable[[Graph, int], Instance]
    forward: Callable[[Graph, int, Any], Any]
    back: Callable[[Graph, int, Any], Any]
    source: Callable[[Graph, int], Instance] = Clique


@dataclass(frozen=True)
class Failure:
    graph: Graph
    k: int
    reason: str

    def __str__(self) -> str:
        where = f"{len(self.graph)} vertices with the edges {edge_list(self.graph)}, k = {self.k}"
        return f"On {where}: {self.reason}."


@dataclass(frozen=True)
class Checked:
    """How many instances of each answer passed, and the smallest failure if there is one."""

    yes: int
    no: int
    failure: Failure | None

    def __bool__(self) -> bool:
        return self.failure is None


def check_reduction(reduction: Reduction, max_vertices: int = 6) -> Checked:
    """Try every graph and every k from 2 to n, by vertices, then edges, then k."""
    if not 2 <= max_vertices <= MAX_VERTICES:
        raise ReductionError(f"max_vertices runs from 2 to {MAX_VERTICES}; got {max_vertices}")
    answers = [0, 0]
    for n in range(2, max_vertices + 1):
        for graph in small_graphs(n):
            if failure := failure_on(reduction, graph):
                return Checked(answers[True], answers[False], failure)
            for k in range(2, n + 1):
                answers[any(True for _ in reduction.source(graph, k).witnesses())] += 1
    return Checked(answers[True], answers[False], None)


def failure_on(reduction: Reduction, graph: Graph) -> Failure | None:
    for k in range(2, len(graph) + 1):
        if reason := _flaw(reduction, graph, k):
            return Failure(graph, k, reason)
    return None


def _flaw(reduction: Reduction, graph: Graph, k: int) -> str | None:
    source, target = reduction.source(graph, k), reduction.instance(graph, k)
    ours, theirs = list(source.witnesses()), list(target.witnesses())
    if not all(map(target.accepts, theirs)):
        return "the new instance's solver gives a witness that it does not accept"
    if theirs and not ours:
        return f"the answer is NO, but the new instance accepts {theirs[0]}"
    if ours and not theirs:
        return f"{ours[0]} shows that the answer is YES, but the new instance has no witness"
    for witness in ours:
        if not target.accepts(mapped := reduction.forward(graph, k, witness)):
            return f"{witness} maps forward to {mapped}, which is not accepted"
    for witness in theirs:
        if not source.accepts(mapped := reduction.back(graph, k, witness)):
            return f"{witness} maps back to {mapped}, which is not accepted"
    return None
