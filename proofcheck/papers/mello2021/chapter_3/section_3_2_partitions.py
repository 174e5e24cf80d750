"""Lemmas 3.2 to 3.4, decided for all rankings at once by the best value of each partition."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from proofcheck.checking import Counterexample, Finding, InternalError, Related, Run, Step, claim
from reductions import Max2SL
from reductions.chains import members
from reductions.clique_to_max2sl import instance
from reductions.graphs import Graph, is_clique
from reductions.partitions import Partition, PartitionValues, extreme_rankings

from .on_graphs import FROM_ZERO, about, on_every_graph

SETTING = (
    "An edge weighs 1 and a non-edge -n. A ranking puts the vertices of A before all 2n⁴ padding "
    "labels, those of B after them, and those of C amid them."
)
VALUE = "A ranking's value is the sum, over all pairs, of the weight times the smaller rank."
GAPS = "The objective is linear in the padding at each gap, so it is largest with one gap filled."
Build = Callable[[Graph, int], Max2SL]


class Move(NamedTuple):
    """One of these vertices should reach its partition without loss. `first` is lowest in C."""

    options: dict[int, Partition]
    first: int | None = None


Moves = Callable[[Graph, Partition], Iterator[Move]]


def into_b(graph: Graph, old: Partition) -> Iterator[Move]:
    joining = (v for v in members(old.amid) if all(u in graph[v] for u in members(old.after)))
    yield Move({v: Partition(old.after | 1 << v, old.amid ^ 1 << v) for v in joining})


def into_a(graph: Graph, old: Partition) -> Iterator[Move]:
    after = members(old.after)
    at_odds = (
        v for v in members(old.after | old.amid) if any(u != v and u not in graph[v] for u in after)
    )
    yield Move({v: Partition(old.after & ~(1 << v), old.amid & ~(1 << v)) for v in at_odds})


def each(moves: Moves) -> Moves:
    """Return the reading in which every such vertex may move, not just some."""
    return lambda graph, old: (
        Move({v: new}) for move in moves(graph, old) for v, new in move.options.items()
    )


def from_b_or_lowest(graph: Graph, old: Partition) -> Iterator[Move]:
    for move in each(into_a)(graph, old):
        (v,) = move.options
        yield move._replace(first=v) if old.amid >> v & 1 else move


def moves_lose_nothing(run: Run, moves: Moves, build: Build = instance) -> Finding:
    def flaw(graph: Graph) -> Counterexample | None:
        values = PartitionValues(built := build(graph, 2))
        for old in values:
            for move in moves(graph, old):
                before = values.best(old, move.first)
                if move.options and max(map(values.best, move.options.values())) < before:
                    return worked_out(graph, built, old, move)
        return None

    return on_every_graph(run, flaw).with_remarks(trusts=[GAPS])


def worked_out(graph: Graph, built: Max2SL, old: Partition, move: Move) -> Counterexample:
    """Compute both sides again, by listing rankings and summing over pairs."""

    def line(when: str, ranks: tuple[int, ...]) -> str:
        by_weight: dict[int, dict[str, int]] = {}
        for u, v, weight in sorted(built.pairs(), key=lambda pair: -pair[2]):
            by_weight.setdefault(weight, {})[f"{u}-{v}"] = min(ranks[u], ranks[v])
        parts = [
            f"The {'edges' if weight > 0 else 'non-edges'} have the smaller ranks "
            + ", ".join(f"{rank} ({pair})" for pair, rank in smaller.items())
            for weight, smaller in by_weight.items()
        ]
        terms = " + ".join(f"{w}·{sum(smaller.values())}" for w, smaller in by_weight.items())
        total = f"{terms.replace('+ -', '- ')} = {built.value(ranks)}"
        return f"{when}, the ranks are {ranks}. {'. '.join(parts)}. So the value is {total}."

    after, amid = members(old.after), members(old.amid)
    allowed = (
        ranks
        for ranks in extreme_rankings(built, old)
        if move.first in (None, min(amid, key=ranks.__getitem__, default=None))
    )
    start = max(allowed, key=built.value)
    ends = (ranks for new in move.options.values() for ranks in extreme_rankings(built, new))
    end = max(ends, key=built.value)
    if built.value(end) >= built.value(start):
        raise InternalError(f"listing the rankings contradicts the solver at {start}")
    return about(
        graph,
        f"The ranks {start} have B = {after}, C = {amid} and the value {built.value(start)}. "
        f"After moving vertex {' or '.join(map(str, move.options))}, the best is "
        f"{built.value(end)}.",
        line("Before the move", start),
        line("At best after it", end),
        marks={
            "parts": {"A": sorted(set(graph) - {*after, *amid}), "B": after, "C": amid},
            "moved": list(move.options),
        },
        ranks=list(start),
        before=built.value(start),
        after=built.value(end),
    )


@claim(
    "lemma-3.2",
    "Some vertex joined to all of B may enter it, though not every one",
    conventions=[FROM_ZERO, SETTING, VALUE],
    sizes=range(2, 6),
    max_n=7,
)
def lemma_3_2(run: Run, build: Build = instance) -> Finding:
    """If a vertex of C is adjacent to all of B, then some ranking that has such a vertex in B, and
    the partition otherwise unchanged, is at least as good.
    """
    every = Related("For every such vertex", moves_lose_nothing(run.up_to(5), each(into_b), build))
    return moves_lose_nothing(run, into_b, build).with_remarks(readings=[every])


@claim(
    "lemma-3.3",
    "A vertex not joined to all of B may leave",
    conventions=[FROM_ZERO, SETTING, VALUE],
    sizes=range(2, 6),
    max_n=7,
)
def lemma_3_3(run: Run, moves: Moves = into_a) -> Finding:
    """If a vertex of B or C is not adjacent to some other vertex of B, then some ranking that has
    such a vertex in A, and the partition otherwise unchanged, is at least as good.
    """
    up_to_n = run.at(range(2, max(run.sizes) + 1))
    return (
        moves_lose_nothing(run, moves)
        .if_refuted(
            "substantive",
            "It holds for every such vertex that is in B, or is the lowest-ranked of C.",
            lambda: moves_lose_nothing(run, from_b_or_lowest),
        )
        .with_remarks(
            readings=[Related("For every such vertex", moves_lose_nothing(up_to_n, each(into_a)))]
        )
    )


@claim(
    "lemma-3.4",
    "Some best ranking has a clique in B",
    conventions=[FROM_ZERO, SETTING, VALUE],
    sizes=range(2, 6),
    max_n=7,
)
def lemma_3_4(run: Run, build: Build = instance) -> Finding:
    """For every ranking there is one at least as good in which C is empty and B is a clique."""

    def flaw(graph: Graph) -> Counterexample | None:
        values = PartitionValues(build(graph, 2))
        tidy = (p for p in values if not p.amid and is_clique(graph, members(p.after)))
        best, reached = max(map(values.best, values)), max(map(values.best, tidy))
        summary = f"The best value is {best}, and with a clique in B only {reached}."
        return None if reached == best else about(graph, summary)

    def measure_stays(graph: Graph) -> Counterexample | None:
        for old in PartitionValues(build(graph, 2)):
            for v, new in next(into_b(graph, old)).options.items():
                before, after = (len(members(p.after | p.amid)) for p in (old, new))
                if after >= before:
                    summary = f"Moving {v} from C to B keeps that number at {after}."
                    return about(graph, f"{summary} The measure |B| + 2|C| does fall.")
        return None

    steps = [
        Step.of("A.4", "Lemma 3.3 applies.", moves_lose_nothing(run.at([5]), into_a)),
        Step.of(
            "A.4",
            "The number of vertices in B and C falls under Lemma 3.2.",
            on_every_graph(run.at([2]), measure_stays),
        ),
    ]
    return on_every_graph(run, flaw).with_remarks(trusts=[GAPS], steps=steps)
