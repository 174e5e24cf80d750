"""The best node under the tree distance, and the cascade that looks for it level by level."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from proofcheck.checking import (
    Counterexample,
    Finding,
    Implication,
    Quantity,
    Related,
    Run,
    Unknowns,
    Verdict,
    absolute,
    all_of,
    any_of,
    claim,
    exhaustively,
    for_all_numbers,
    largest,
)

from .trees import Hierarchy, trees

HALF = Fraction(1, 2)
EVERY_TREE, UNIT = "every tree and every distribution", "edges of length 1"
CASCADE = (
    "At each level the classes below it are merged into their ancestors, and a classifier names a "
    "class or abstains. The cascade gives the deepest answer, or else the root."
)

# The cost of an answer, which is None for abstaining, from the tree, its level and its masses.
Cost = Callable[[Hierarchy, int, Sequence[Quantity], int | None], Quantity]


@claim("theorem-1", "The best node under the tree distance", sizes=range(2, 6), max_n=7)
def theorem_1(run: Run, level: Fraction = HALF) -> Finding:
    """Some node has at least half the mass in its subtree, and at most half in that of each child.
    Such a node has the least expected distance from the true one.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        p = x.masses()
        for tree in trees(x.n):
            medians = []
            for g in tree.nodes:
                children = (y for y in tree.nodes[1:] if tree.parents[y - 1] == g)
                light = (tree.under(p, y) <= level for y in children)
                medians.append(all_of([tree.under(p, g) >= level, *light]))
                is_best = all_of(tree.risk(p, g) <= tree.risk(p, h) for h in tree.nodes)
                yield Implication(medians[-1], is_best, f"On {tree}, node {g + 1} is not best.")
            yield Implication(True, any_of(medians), f"On {tree} there is no such node.")

    return for_all_numbers(run, EVERY_TREE, parts).only(UNIT)


def _cascade(run: Run, cost: Cost) -> Finding:
    """Check that the cascade's regret is at most the sum of the costs of the answers."""

    def parts(x: Unknowns) -> Iterator[Implication]:
        p = x.masses()
        for tree in trees(x.n):
            cuts = [tree.cut(p, j + 1) for j in range(tree.height)]
            costs = [
                {answer: cost(tree, j + 1, q, answer) for answer in [None, *range(len(q))]}
                for j, q in enumerate(cuts)
            ]
            least = -largest(-tree.risk(p, h) for h in tree.nodes)
            for answers in product(*costs):
                node = next((answer for answer in answers[::-1] if answer is not None), 0)
                bound = sum(listed[answer] for listed, answer in zip(costs, answers))
                summary = f"On {tree}, the cascade exceeds the bound if it gives node {node + 1}."
                yield Implication(True, tree.risk(p, node) - least <= bound, summary)

    return for_all_numbers(run, EVERY_TREE, parts).only(UNIT)


def _weighted(weight: Callable[[Hierarchy, int], int]) -> Cost:
    def cost(tree: Hierarchy, level: int, q: Sequence[Quantity], answer: int | None) -> Quantity:
        lost = largest([*q, HALF + 0 * q[0]]) - (HALF if answer is None else q[answer])
        return 2 * weight(tree, level) * lost

    return cost


@claim(
    "lemma-3",
    "The cascade's regret from those of its levels",
    formula=r"R^H \leq \sum_j 2 \alpha_j R^{?}_j",
    conventions=[
        CASCADE,
        "The paper says that α(j) is 2j if the edges have length 1, so it has in mind trees that "
        "branch at the root and are full to their last level.",
    ],
    sizes=range(2, 5),
    max_n=5,
)
def lemma_3(run: Run, as_printed: bool = True) -> Finding:
    """The cascade's regret is at most the sum over the levels of 2α(j) times the abstain regret at
    level j, where α(j) is the largest distance between two nodes of that level.
    """

    def widest(tree: Hierarchy, level: int) -> int:
        levels = [level] if as_printed else range(level + 1)
        nodes = [y for y in tree.nodes if tree.level(y) in levels]
        return max(tree.distance(a, b) for a in nodes for b in nodes)

    checked = _cascade(run, _weighted(widest))
    repair = "α(j) is the largest distance between two nodes of that level or above it."
    checked = checked.if_refuted("edge-case", repair, lambda: lemma_3.method(run, False))
    if not as_printed:
        return checked
    meant = _cascade(run, _weighted(lambda tree, level: 2 * level))
    branching = exhaustively(run.at([9]), "one tree", lambda n: [widest], _on_a_lopsided_tree)
    readings = Related("With α(j) = 2j", meant), Related("If no α(j) is 0", branching)
    return checked.with_remarks(readings=readings)


def _on_a_lopsided_tree(weight: Callable[[Hierarchy, int], int]) -> Counterexample | None:
    """Check the bound where one node has all the mass, and only the last level errs."""
    tree, truth, answers = Hierarchy((0, 0, 1, 2, 3, 4, 6, 6)), 5, (1, 3, 5, 7)
    p, cost = [Fraction(y == truth) for y in tree.nodes], _weighted(weight)
    bound = sum(cost(tree, j, tree.cut(p, j), answer) for j, answer in enumerate(answers, start=1))
    if (regret := tree.risk(p, answers[-1])) <= bound:
        return None
    return Counterexample(
        f"On {tree}, let node {truth + 1} have all the mass, and let only the last level err, with "
        f"node {answers[-1] + 1}. The regret is {regret}, and the bound {bound}."
    )


def _hinge_regret(q: Sequence[Quantity], level: Fraction, answer: int | None) -> Quantity:
    """Return the least regret of the one-versus-all hinge among scores that may give an answer."""

    def excess(mass: Quantity, score: Fraction | int) -> Quantity:
        return absolute(2 * mass - 1) - (2 * mass - 1) * score

    def below(cap: Fraction | int, masses: Sequence[Quantity]) -> Quantity:
        return sum(-largest([-excess(mass, -1), -excess(mass, cap)]) for mass in masses)

    if answer is None:
        return below(level, q)
    others = [*q[:answer], *q[answer + 1 :]]
    return -largest(-excess(q[answer], top) - below(top, others) for top in (level, Fraction(1)))


@claim(
    "corollary-7",
    "The regret bounds of the one-versus-all cascade",
    formula=r"R^H \leq 2h R^{\mathrm{cas}}, \quad R^H \leq (h + \frac{1}{2}) R^{\mathrm{cas}}",
    conventions=[
        CASCADE,
        "The hinge is linear between -1 and 1, so only scores of -1, τ and 1 are tried.",
    ],
    sizes=range(2, 5),
    max_n=5,
)
def corollary_7(run: Run, half: Fraction = HALF) -> Finding:
    """Let a tree have the height h and edges of length 1, and let each level use the one-versus-all
    hinge. With thresholds of 0 the regret is at most 2h times the surrogate regret. With
    (2j - 1)/(2j + 1) at level j, it is at most h + 1/2 times that.
    """

    def cost(tree: Hierarchy, j: int, q: Sequence[Quantity], answer: int | None) -> Quantity:
        return (tree.height + half) * _hinge_regret(q, Fraction(2 * j - 1, 2 * j + 1), answer)

    at_zero = _cascade(run, lambda tree, j, q, h: 2 * tree.height * _hinge_regret(q, 0 * half, h))
    return _cascade(run, cost) if at_zero.verdict == Verdict.VERIFIED else at_zero
