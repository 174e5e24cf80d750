"""Equation 3.11 and Theorem 3.2."""

from fractions import Fraction
from functools import partial
from itertools import permutations

import networkx as nx
from sympy import Eq

from proofcheck.checking import (
    COVERAGE,
    FROM_ONE,
    Counterexample,
    Distribution,
    Finding,
    InternalError,
    Run,
    Step,
    Verdict,
    bayes_optimum,
    claim,
    n,
    order_of,
    ranking_of,
    real,
    risk,
    step,
)
from reductions import CLIQUE_TO_MVB, Reduction, TwoCorrelated
from reductions.clique_to_mvb import back, graph_distribution, most_favourable_optimum
from reductions.graphs import Graph

from .on_graphs import COMPLEXITY, about, on_every_graph, reduction_flaw
from .section_3_2_objective import choose


@claim(
    "equation-3.11",
    "The printed parameters of the 2-MVB reduction",
    formula=r"p = n^{-3}, \quad \delta_{ij} = n^{-8} \; \mathrm{on\ edges}",
    conventions=[FROM_ONE, "It is enough that one of the best rankings ends in a largest clique."],
    sizes=range(2, 9),
    max_n=8,
)
def equation_3_11(run: Run, as_printed: bool = True) -> Finding:
    """Give each vertex the marginal p = n⁻³, and the ends of each edge the covariance n⁻⁸. That is
    a distribution, and its ranking of least expected coverage ends in a largest clique.
    """

    def flaw(as_printed: bool, graph: Graph) -> Counterexample | None:
        P = graph_distribution(graph, as_printed=as_printed)
        if not P.is_valid():
            return about(graph, "A mass is negative.")
        found = back(graph, 2, most_favourable_optimum(graph, P))
        return None if len(found) == max(map(len, nx.find_cliques(graph))) else worked_out(graph, P)

    return on_every_graph(run, partial(flaw, as_printed)).if_refuted(
        "misprint",
        "Take q = 1 - p = n⁻³, as the proof of Theorem 3.2 does.",
        lambda: on_every_graph(run.up_to(7), partial(flaw, False)),
    )


def worked_out(graph: Graph, P: TwoCorrelated) -> Counterexample:
    """Recompute the plain risk of each ranking that ends in a clique, from the listed masses."""
    listed, cliques = Distribution(P.masses()), list(nx.find_cliques(graph))
    largest = [clique for clique in cliques if len(clique) == max(map(len, cliques))]
    rankings = (
        ranking_of([*before, *clique])
        for clique in largest
        for before in permutations(set(graph) - set(clique))
    )  # the order within a clique changes no suffix's number of edges
    rival = min(rankings, key=partial(risk, COVERAGE, listed))
    best = bayes_optimum(COVERAGE, listed)
    gap = risk(COVERAGE, listed, rival) - risk(COVERAGE, listed, best)
    if gap <= 0:
        raise InternalError(f"the plain definitions contradict the solver on {graph.edges}")

    def line(z: tuple[int, ...]) -> str:
        order = order_of(z)
        counts = [graph.subgraph(order[-i:]).number_of_edges() for i in range(2, P.n + 1)]
        return f"Order {order}: e = {', '.join(map(str, counts))}"

    return about(
        graph,
        f"No best ranking ends in a clique of {len(largest[0])}. The best one that does is worse "
        f"by about {float(gap):.3g}.",
        "Expected coverage is a constant minus n⁻⁸ times the sum of qⁱ⁻²·e(i), where the last i "
        f"labels hold e(i) edges, i runs from 2 to n, and q = {1 - P.marginals[0]}.",
        line(best),
        line(rival),
        best=list(best),
        gap=str(gap),
    )


@claim(
    "theorem-3.2",
    "Clique reduces to 2-MVB coverage",
    conventions=[
        FROM_ONE,
        "q = n⁻³, as the proof has it; see equation-3.11.",
        "The threshold is ours: the expected coverage that a clique of k at the end guarantees.",
    ],
    sizes=range(2, 7),
    max_n=8,
)
def theorem_3_2(run: Run, reduction: Reduction = CLIQUE_TO_MVB) -> Finding:
    """Let each label be irrelevant with chance n⁻³, and give the ends of each edge the covariance
    n⁻⁸. A ranking of least expected coverage ends in a largest clique, so finding one is NP-hard.
    """
    checked = on_every_graph(run, partial(reduction_flaw, reduction))
    return checked.with_remarks(trusts=[COMPLEXITY], steps=steps(run))


def steps(run: Run) -> list[Step]:
    saved, P = real("saved"), graph_distribution(nx.path_graph(3))
    q, delta, ranks = 1 - P.marginals[0], Fraction(1, 3**8), (1, 2, 3)
    # T_i holds the labels ranked from i on: for i = 2 the edge 1-2, and for i = 3 no edge.
    printed = 3 - sum(q**i for i in (1, 2, 3)) - delta * (q**0 * 1 + q**1 * 0)
    return [
        step(
            run,
            "Section 3.3",
            "No mass is negative, as C(n, 2)·n⁻² <= 1/2.",
            2 * choose(n, 2) <= n**2,
            [n >= 2],
        ),
        step(
            run,
            "Section 3.3",
            "The expected coverage is minus the sum of the all-zero chances.",
            Eq(n - saved, -saved),
            [n >= 2, saved >= 0, saved <= n],
        ),
        Step(
            "Section 3.3",
            "q^(i-2) goes with T_i, the labels ranked from i on.",
            Verdict.UNDECIDED if printed == P.expected_coverage(ranks) else Verdict.REFUTED,
            "Fails on a path of 3 vertices. It goes with the last i labels.",
        ),
    ]
