from dataclasses import replace
from fractions import Fraction as F
from itertools import combinations, permutations
from math import comb
from pathlib import Path

import networkx as nx
import pytest
import textbook
import z3
from hypothesis import given
from hypothesis import strategies as st

import proofcheck
from counterexamples import distributions, graphs, rankings
from reductions import (
    CLIQUE_TO_MAX2SL,
    CLIQUE_TO_MVB,
    Max2SL,
    Reduction,
    ReductionError,
    TwoCorrelated,
    central_moments,
    check_reduction,
    dump_instance,
    from_central_moments,
    load_instance,
    losses,
    reduce_graph,
    small_graphs,
)
from reductions.clique_to_mvb import graph_distribution
from reductions.partitions import PartitionValues

PRINTED_FAILS = nx.Graph([(2, 5), (5, 6), (2, 6), (0, 3), (3, 7), (7, 4), (4, 0), (1, 7)])


@st.composite
def max2sl_instances(draw, padding=(0, 1, 2, 3)):
    n, scale = draw(st.integers(2, 4)), draw(st.sampled_from([1, 10**20]))
    weights = {pair: scale * draw(st.integers(-5, 5)) for pair in combinations(range(n), 2)}
    rows = [[weights.get((min(u, v), max(u, v)), 0) for v in range(n)] for u in range(n)]
    return Max2SL(rows, draw(st.sampled_from(padding)))


@st.composite
def two_correlated(draw):
    n = draw(st.integers(2, 5))
    marginals = [F(draw(st.integers(2, 5)), 7) for _ in range(n)]
    pairs = combinations(range(n), 2)
    return TwoCorrelated(marginals, {pair: F(draw(st.integers(-2, 2)), 250) for pair in pairs})


def all_ranks(instance):
    return permutations(range(instance.n + instance.padding), instance.n)


def test_the_numbers_of_small_graphs_are_the_known_ones():
    assert [sum(1 for _ in small_graphs(n)) for n in range(2, 8)] == [2, 4, 11, 34, 156, 1044]


def test_adding_a_vertex_reaches_every_graph_once():
    from reductions.graphs import _one_more_vertex

    assert [sum(1 for _ in _one_more_vertex(n)) for n in (4, 5, 6)] == [34, 156, 1044]


@given(st.tuples(*[st.integers(0, 1)] * 5), rankings(5))
def test_the_losses_are_the_models(y, z):
    P = proofcheck.Distribution({y: 1})
    assert losses.coverage(y, z) == proofcheck.risk("coverage", P, z)
    assert losses.search_length(y, z) == proofcheck.risk("search-length", P, z)


@given(max2sl_instances())
def test_the_max2sl_solver_agrees_with_enumeration(instance):
    assert instance.value(instance.optimum()) == max(map(instance.value, all_ranks(instance)))


@given(graphs([3, 4]))
def test_z3_finds_no_better_ranking_among_all_the_padding(graph):
    instance = CLIQUE_TO_MAX2SL.instance(graph, 2)
    ranks, solver = z3.IntVector("rank", instance.n), z3.Solver()
    solver.add(
        z3.Distinct(ranks), *(z3.And(r >= 0, r < instance.n + instance.padding) for r in ranks)
    )
    value = sum(w * z3.If(ranks[u] < ranks[v], ranks[u], ranks[v]) for u, v, w in instance.pairs())
    assert solver.check(value > instance.value(instance.optimum())) == z3.unsat


@given(max2sl_instances(padding=(2, 3)))
def test_partition_values_agree_with_enumeration(instance):
    best = {}
    for ranks in all_ranks(instance):
        padding = set(range(instance.n + instance.padding)) - set(ranks)
        amid = [v for v, r in enumerate(ranks) if min(padding) < r < max(padding)]
        masks = (
            sum(1 << v for v, r in enumerate(ranks) if r > max(padding)),
            sum(1 << v for v in amid),
        )
        for first in {None, min(amid, key=ranks.__getitem__, default=None)}:
            best.setdefault((masks, first), []).append(instance.value(ranks))
    values = PartitionValues(instance)
    partitions = {tuple(partition): partition for partition in values}
    assert len(partitions) == 3**instance.n
    assert all(values.best(partitions[m], first) == max(vs) for (m, first), vs in best.items())


@given(max2sl_instances(), st.data())
def test_normalising_links_the_value_to_search_length_and_coverage(instance, data):
    P, labels = instance.normalised(), instance.n + instance.padding
    z = data.draw(rankings(labels))
    pairs = combinations(range(labels), 2)
    table = {
        tuple(int(i in p) for i in range(labels)): P.masses.get(p, P.padding_mass) for p in pairs
    }
    ranks = [rank - 1 for rank in z[: instance.n]]
    assert min(table.values()) >= 0
    assert sum(table.values()) == 1
    assert P.expected_search_length(ranks) == textbook.risk("search-length", table, z) - 1
    assert P.expected_coverage(ranks) == textbook.risk("coverage", table, z) - 1
    assert instance.value(ranks) == P.scale * P.expected_search_length(ranks) + P.shift * comb(
        labels, 3
    )


@given(two_correlated())
def test_the_coverage_solver_agrees_with_enumeration(P):
    masses = P.masses()
    assert P.is_valid()
    assert P.all_zero([0, 1]) == textbook.chance(masses, lambda y: not any(y[:2]))
    best = P.best_ranking()
    assert P.expected_coverage(best) == textbook.risk("coverage", masses, best)
    assert P.expected_coverage(best) == min(map(P.expected_coverage, textbook.rankings(P.n)))


@given(graphs(4), st.booleans())
def test_z3_finds_no_ranking_of_less_coverage(graph, as_printed):
    P, ranks, solver = (
        graph_distribution(graph, as_printed=as_printed),
        z3.IntVector("z", 4),
        z3.Solver(),
    )
    last, risk = z3.IntVector("last", 16), 0
    solver.add(z3.Distinct(ranks), *(z3.And(r >= 1, r <= 4) for r in ranks))
    for bound, (y, mass) in zip(last, P.masses().items()):
        solver.add(bound >= 0, *(bound >= r for r, bit in zip(ranks, y) if bit))
        risk += z3.RealVal(mass) * bound
    assert solver.check(risk < z3.RealVal(P.expected_coverage(P.best_ranking()))) == z3.unsat


@given(distributions([2, 3, 4]))
def test_central_moments_determine_the_masses(table):
    assert {y: m for y, m in from_central_moments(central_moments(table)).items() if m} == table


@given(two_correlated())
def test_a_2_mvb_is_recovered_from_its_masses(P):
    assert TwoCorrelated.from_central_moments(central_moments(P.masses())).masses() == P.masses()
    assert from_central_moments(P.central_moments()) == P.masses()


def test_validity_is_decided_past_the_quick_bound():
    halves = [F(1, 2)] * 3
    assert TwoCorrelated(halves, dict.fromkeys(combinations(range(3), 2), F(1, 4))).is_valid()
    assert not TwoCorrelated(halves, dict.fromkeys(combinations(range(3), 2), F(-1, 8))).is_valid()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TwoCorrelated([0.5, 0.5], {}), "exact numbers"),
        (lambda: TwoCorrelated.from_central_moments({(0, 1, 2): F(1, 9)}), "no 2-MVB"),
        (lambda: Max2SL([[0, 1], [2, 0]]), "symmetric"),
        (lambda: Max2SL([[0, 1], [1, 0]]).value([1, 1]), "different ranks"),
        (lambda: Max2SL([[0] * 26] * 26).optimum(), "limited to 25"),
        (lambda: check_reduction(CLIQUE_TO_MVB, 9), "2 to 8"),
        (lambda: load_instance('{"format": 2, "problem": "mvb"}'), "format 1"),
    ],
)
def test_bad_arguments_are_refused(make, cause):
    with pytest.raises(ReductionError, match=cause):
        make()


@pytest.mark.parametrize("reduction", [CLIQUE_TO_MAX2SL, CLIQUE_TO_MVB])
def test_the_checker_meets_both_answers(reduction):
    checked = check_reduction(reduction, 5)
    assert (checked.failure, checked.yes + checked.no) == (None, 2 + 4 * 2 + 11 * 3 + 34 * 4)
    assert min(checked.yes, checked.no) > 50


def altered(**changes):
    def instance(graph, k):
        right = CLIQUE_TO_MAX2SL.instance(graph, k)
        return replace(right, **{name: change(len(graph), k) for name, change in changes.items()})

    return replace(CLIQUE_TO_MAX2SL, instance=instance)


@pytest.mark.parametrize(
    ("broken", "vertices", "reason"),
    [
        (altered(padding=lambda n, k: n**3), 2, "has no witness"),
        (altered(threshold=lambda n, k: n**4 * (k - 1) * (k - 2)), 2, "the answer is NO"),
        (altered(threshold=lambda n, k: n**4 * k * (k - 1)), 4, "YES|forward"),
        (replace(CLIQUE_TO_MVB, forward=lambda g, k, c: tuple(range(1, len(g) + 1))), 3, "forward"),
        (replace(CLIQUE_TO_MVB, back=lambda g, k, z: list(g)), 3, "maps back"),
    ],
)
def test_a_broken_reduction_is_caught_on_a_small_graph(broken, vertices, reason):
    failure = check_reduction(broken).failure
    assert len(failure.graph) <= vertices
    assert any(words in str(failure) for words in reason.split("|"))


def test_a_users_reduction_can_be_checked():
    class IndependentSet:
        def __init__(self, graph, k):
            self.graph, self.k = graph, k

        def accepts(self, vertices):
            return len(vertices) >= self.k and not self.graph.subgraph(vertices).edges

        def witnesses(self):
            return filter(self.accepts, combinations(self.graph, self.k))

    def same(graph, k, witness):
        return witness

    maps = {"forward": same, "back": same}
    right = Reduction(instance=lambda g, k: IndependentSet(nx.complement(g), k), **maps)
    assert check_reduction(right, 4)
    assert not check_reduction(Reduction(instance=IndependentSet, **maps), 4)


@given(graphs(range(2, 11)), st.sampled_from(["max2sl", "mvb"]), st.integers(1, 11))
def test_random_graphs_get_their_clique_number(graph, target, k):
    reduced, size = reduce_graph(graph, target, k=k), max(map(len, nx.find_cliques(graph)))
    assert (len(reduced.clique), reduced.answer, reduced.agrees) == (size, k <= size, True)


def test_as_printed_gives_a_wrong_answer(cli, tmp_path):
    nx.write_edgelist(PRINTED_FAILS, file := tmp_path / "graph.txt")
    repaired, printed = (cli("reduce", "mvb", file, "--json", *x) for x in ([], ["--as-printed"]))
    assert (repaired.status, repaired.json["results"][0]["clique"]) == (0, [2, 5, 6])
    assert (printed.status, printed.json["results"][0]["clique_size"]) == (1, 2)


@pytest.mark.parametrize(("target", "k"), [("max2sl", 3), ("mvb", 3), ("mvb", 4)])
def test_past_the_limit_only_the_forward_direction_is_checked(cli, tmp_path, target, k):
    nx.write_edgelist(nx.wheel_graph(30), file := tmp_path / "wheel")
    outcome = cli("reduce", target, file, "--k", k, "--json", "--save", tmp_path / "saved")
    (result,) = outcome.json["results"]
    assert (outcome.status, result["solved"], result["clique_from"]) == (3, False, "networkx")
    assert (result["agrees"], result["answer"]) == (True, {3: True, 4: None}[k])
    (saved,) = (tmp_path / "saved").iterdir()
    assert dump_instance(load_instance(saved.read_text())) == saved.read_text()


@pytest.mark.parametrize("file", sorted((Path(__file__).parent / "formats/instance-1").iterdir()))
def test_stored_instances_open(file):
    assert len(load_instance(file.read_text()).witnesses()) == 1


@pytest.mark.parametrize("target", ["max2sl", "mvb"])
@pytest.mark.parametrize(
    ("name", "counts", "sizes"),
    [
        ("myciel3.col", (11, 20), [2]),
        ("myciel3.edgelist", (11, 20), [2]),
        ("K10.g6", (10, 45), [10]),
        ("N5-all.g6", (5, 0), [1] + [2] * 13 + [3] * 15 + [4] * 4 + [5]),
        ("hamming6-4.edgelist", (64, 704), [4]),
    ],
)
def test_public_graphs(cli, public_data, target, name, counts, sizes):
    outcome = cli("reduce", target, public_data / "graphs" / name, "--json")
    results = outcome.json["results"]
    assert (outcome.status, outcome.err) == (3 if counts[0] > 25 else 0, "")
    assert (results[0]["vertices"], results[0]["edges"]) == counts
    assert sorted(result["clique_size"] for result in results) == sizes
