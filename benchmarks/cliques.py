"""The exact solvers of the two reductions, beside enumeration and Z3, on random graphs."""

from itertools import combinations, permutations

import networkx as nx
import z3
from measuring import compare

from reductions import CLIQUE_TO_MAX2SL, CLIQUE_TO_MVB, reduce_graph


def graph(n):
    return nx.gnp_random_graph(n, 0.5, seed=1)


def ours(target, n):
    reduced = reduce_graph(graph(n), target)
    assert reduced.solved
    assert reduced.agrees
    return f"clique of {len(reduced.clique)}"


def listed_max2sl(n):
    instance = CLIQUE_TO_MAX2SL.instance(graph(n), 2)
    orders = permutations(range(n))
    best = max(
        (instance.ranks_of(o[:i], o[i:]) for o in orders for i in range(n)), key=instance.value
    )
    return f"clique of {len(CLIQUE_TO_MAX2SL.back(graph(n), 2, best))}"


def listed_mvb(n):
    P = CLIQUE_TO_MVB.instance(graph(n), 2).distribution
    best = min(permutations(range(1, n + 1)), key=P.expected_coverage)
    return f"clique of {len(CLIQUE_TO_MVB.back(graph(n), 2, best))}"


def nothing_better(ranks, places, is_better):
    solver = z3.Solver()
    solver.set(timeout=60_000)
    solver.add(z3.Distinct(ranks), *(z3.And(r >= places[0], r <= places[-1]) for r in ranks))
    return {"unsat": "optimal", "sat": "beaten", "unknown": "unknown"}[str(solver.check(is_better))]


def z3_max2sl(n):
    """Z3 is given the optimum, and only has to confirm it."""
    instance, z = CLIQUE_TO_MAX2SL.instance(graph(n), 2), z3.IntVector("z", n)
    value = sum(w * z3.If(z[u] < z[v], z[u], z[v]) for u, v, w in instance.pairs())
    return nothing_better(
        z, range(n + instance.padding), value > instance.value(instance.optimum())
    )


def z3_mvb(n):
    P, z = CLIQUE_TO_MVB.instance(graph(n), 2).distribution, z3.IntVector("z", n)

    def saving(ranks, either):
        pairs = (pair for pair in combinations(range(n), 2) if pair in P.covariances)
        terms = ((u, v, i) for u, v in pairs for i in range(2, n + 1))
        return sum(
            either(ranks[u] > n - i, ranks[v] > n - i, n ** (3 * (n - i))) for u, v, i in terms
        )

    best = saving(P.best_ranking(), lambda a, b, weight: a * b * weight)
    value = saving(z, lambda a, b, weight: z3.If(z3.And(a, b), weight, 0))
    return nothing_better(z, range(1, n + 1), value > best)


if __name__ == "__main__":
    compare(
        [
            ("max2sl, enumeration", 8, listed_max2sl, 8),
            ("max2sl, Z3", 10, z3_max2sl, 10),
            ("max2sl", 8, ours, "max2sl", 8),
            ("max2sl", 24, ours, "max2sl", 24),
            ("mvb, enumeration", 8, listed_mvb, 8),
            ("mvb, Z3", 11, z3_mvb, 11),
            ("mvb", 8, ours, "mvb", 8),
            ("mvb", 18, ours, "mvb", 18),
        ]
    )
