"""Finding the splits after which the kernel sees each goal in its coefficients."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations, product
from typing import Any

from flint import fmpz_mpoly_ctx

from proofcheck.kernel.algebra import EPSILON, REAL, Polynomial, Ratio, Unsettled
from proofcheck.kernel.all_n.splits import Goals, Leaf, halves, numbers, root
from proofcheck.kernel.errors import Rejected
from proofcheck.progress import Clock

MAX_DEPTH = 60
MAX_CHOICES = 150  # of a split for a goal, in one attempt; settling a sign is not counted
MAX_NODES = 6000
SHIFTS = (1, 2, 4, 8)
TRIALS = 24  # points at which a goal is tried before it is split further

Variables = tuple[str, ...]
Badness = Callable[
    [list[Any]], float
]  # of a polynomial's coefficients; 0 if there is nothing to do


class Stuck(Exception):
    """No proof was found. The message says where the search stopped."""


class FailsAt(Stuck):
    """A goal is false at these numbers."""

    def __init__(self, point: dict[str, int]) -> None:
        super().__init__(f"it fails at {', '.join(f'{v} = {x}' for v, x in point.items())}")
        self.point = point


@dataclass
class Node:
    """A part of all the values, and how it is split further."""

    leaf: Leaf
    depth: int = 0
    variables: Variables = ()
    children: list["Node"] = field(default_factory=list)

    def split(self, variables: Variables) -> list["Node"]:
        if self.depth == MAX_DEPTH:
            raise Stuck(f"{MAX_DEPTH} nested splits do not settle a sign")
        self.variables = variables
        self.children = [Node(half, self.depth + 1) for half in halves(self.leaf, variables)]
        return self.children

    def leaves(self) -> list["Node"]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def to_json(self) -> Any:
        if not self.children:
            return None
        return [" ".join(self.variables), *(child.to_json() for child in self.children)]


def find_splits(goals: Goals, variables: Sequence[str], clock: Clock) -> Any:
    """Return, as JSON, splits that show the goals for all values, or raise `Stuck`."""
    node = Node(root(variables))
    show_goals(goals, [node], clock)
    return node.to_json()


def by_sign(
    node: Node, value: Callable[[Mapping[str, Ratio]], Ratio]
) -> Iterator[tuple[Node, bool]]:
    """Split a node until the value is negative everywhere in a part, or nowhere."""
    try:
        yield node, value(numbers(node.leaf)).is_negative()
    except Unsettled as open_sign:
        for child in node.split(_split_for_sign(open_sign.value, list(node.leaf))):
            yield from by_sign(child, value)


def show_goals(goals: Goals, nodes: Sequence[Node], clock: Clock) -> None:
    """Split these nodes until each leaf shows the goals. If that fails, they are left unsplit."""
    for badness in _negative_terms, _negative_share:  # each finds proofs that the other misses
        try:
            return _search(goals, nodes, badness, clock)
        except (Stuck, Rejected) as error:
            failure = error if isinstance(error, Stuck) else Stuck(str(error))
        for node in nodes:
            node.children = []
        if isinstance(failure, FailsAt):
            break
    raise failure


def _search(goals: Goals, nodes: Sequence[Node], badness: Badness, clock: Clock) -> None:
    waiting, choices, rng = list(nodes), 0, random.Random(0)
    for node in clock.each(_breadth_first(waiting), "splitting"):
        variables = list(node.leaf)
        try:
            goal = next((g for g in goals(numbers(node.leaf)) if not g.is_shown()), None)
        except Unsettled as open_sign:
            waiting += node.split(_split_for_sign(open_sign.value, variables))
            continue
        if goal is None:
            continue
        polynomial = _Expansion(goal.value.numerator(), variables)
        for point in polynomial.doubtful_points(rng):
            _require_true_at(goals, node.leaf, point)
        if (choices := choices + 1) > MAX_CHOICES:
            raise Stuck(f"{MAX_CHOICES} splits do not show that {goal.what} is at least 0")
        waiting += node.split(polynomial.best_split(badness))
    if clock.is_up:
        raise Stuck("time ran out")


def _breadth_first(waiting: list[Node]) -> Iterator[Node]:
    """Yield the nodes in order, so that a false goal is met before a long proof of another part."""
    for visited, node in enumerate(waiting):
        if visited == MAX_NODES:
            raise Stuck(f"the proof would have more than {MAX_NODES // 2} leaves")
        yield node


def _require_true_at(goals: Goals, leaf: Leaf, point: Mapping[str, int]) -> None:
    original = {
        name: sum(c * (point[monomial[0]] if monomial else 1) for monomial, c in total.items())
        for name, total in leaf.items()
    }
    if not all(goal.is_shown() for goal in goals({v: Ratio(x) for v, x in original.items()})):
        raise FailsAt(original)


def _split_for_sign(value: Ratio, variables: list[str]) -> Variables:
    open_factors = (
        f for f, p in value.factors.items() if p > 0 and len(Ratio(1, {f: 1}).signs()) > 1
    )
    factor = min(open_factors, key=lambda f: (len(f), sorted(f)))
    if not any(v in variables for monomial, _ in factor for v in monomial):
        raise Stuck("a sign changes inside the range of a real parameter")
    if any(len(monomial) > 1 or set(monomial) - set(variables) for monomial, _ in factor):
        return _Expansion(factor, variables).best_split(_minority_terms)
    slopes = sorted(
        (-abs(c), monomial[0], c * value.scale > 0) for monomial, c in factor if monomial
    )
    rising, falling = ([v for _, v, rises in slopes if rises == side] for side in (True, False))
    return (rising[0], falling[0]) if rising and falling else ([*rising, *falling][0],)


def _negative_terms(coefficients: list[Any]) -> float:
    """Return the number of negative terms. Their share of all the sizes breaks ties."""
    negative = [-c for c in coefficients if c < 0]
    return len(negative) + int(sum(negative)) / int(sum(map(abs, coefficients)) or 1)


def _negative_share(coefficients: list[Any]) -> float:
    count, by_size = divmod(_negative_terms(coefficients), 1)
    return count and 0.02 + count / len(coefficients) + by_size


def _minority_terms(coefficients: list[Any]) -> float:
    return min(_negative_terms(coefficients), _negative_terms([-c for c in coefficients]))


class _Expansion:
    """A polynomial in FLINT, which tries many splits quickly. Only ε's lowest power counts.

    Its real variables come after the natural ones, and are never split.
    """

    def __init__(self, polynomial: Polynomial, variables: list[str]) -> None:
        lowest = min((monomial.count(EPSILON) for monomial, _ in polynomial), default=0)
        reals = sorted({v for monomial, _ in polynomial for v in monomial if v.startswith(REAL)})
        self.names = [*variables, *reals]
        self.terms = {
            tuple(map(monomial.count, self.names)): c
            for monomial, c in polynomial
            if monomial.count(EPSILON) == lowest
        }
        self.variables = variables
        self.context = fmpz_mpoly_ctx.get(("x", len(self.names)), "lex")
        self.polynomial = self.context.from_dict(self.terms)

    def doubtful_points(self, rng: random.Random) -> Iterator[dict[str, int]]:
        """Yield the origin, and a few other points at which the polynomial is negative."""
        count = len(self.names)
        yield dict.fromkeys(self.variables, 0)
        scales = [rng.choice([2, 5, 40, 3000]) for _ in range(TRIALS)]
        points = ([rng.randint(0, s) * rng.choice([0, 0, 1]) for _ in range(count)] for s in scales)
        for point in sorted((p for p in points if self.polynomial(*p) < 0), key=sum)[:2]:
            yield dict(zip(self.variables, point))

    def best_split(self, badness: Badness) -> Variables:
        """Return the split after which the least is left to do."""
        used = [v for k, v in enumerate(self.variables) if any(x[k] for x in self.terms)]
        singles = [(v,) for v in used or self.variables]
        if badness(self.polynomial.coeffs()) == 0:  # only its being 0 somewhere is in the way
            lowest = min(
                self.terms, key=lambda x: sum(map(bool, x[: len(self.variables)])), default=()
            )
            return next(((v,) for v, power in zip(self.variables, lowest) if power), singles[0])
        symbols = dict(zip(self.names, self.context.gens()))
        for shift, v in product(SHIFTS, used):  # then all that is left is a few values of v
            if not badness(
                self.polynomial.compose(*(symbols | {v: symbols[v] + shift}).values()).coeffs()
            ):
                return (v,)
        degree = self.polynomial.total_degree()
        leading = [c for x, c in self.terms.items() if sum(x) == degree]
        fails_at_origin = self.terms.get((0,) * len(self.names), 0) < 0
        pairs = [] if fails_at_origin and min(leading) > 0 else list(permutations(used, 2))
        return min([*singles, *pairs], key=lambda split: sum(map(badness, self._halves(split))))

    def _halves(self, split: Variables) -> Iterator[list[Any]]:
        symbols = dict(zip(self.names, self.context.gens()))
        u, v = symbols[split[0]], symbols[split[-1]]
        pair = [{split[0]: u + v}, {split[-1]: u + 1 + v}]
        for change in pair if len(split) == 2 else [{split[0]: 0 * u}, {split[0]: u + 1}]:
            yield self.polynomial.compose(*(symbols | change).values()).coeffs()
