"""Showing that something holds for all values of some natural numbers.

A split rewrites a variable in two ways that between them give every natural number. At each leaf
the original numbers are sums of the new ones, and the coefficients must show every goal.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..algebra import Monomial, Ratio
from ..errors import Rejected, quoted
from .certificate import Split, Splits

Sum = dict[Monomial, int]  # of a constant and of variables, with their coefficients
Leaf = dict[str, Sum]  # each original number, in the present variables


class Goal(NamedTuple):
    """`value` is at least 0, or if `strict` above 0."""

    what: str
    value: Ratio
    strict: bool = False

    def is_shown(self) -> bool:
        return self.value.signs() <= ({1} if self.strict else {0, 1})

    def require(self) -> None:
        if not self.is_shown():
            required = "positive" if self.strict else "at least 0"
            raise Rejected(f"the coefficients do not show that {self.what} is {required}")


Goals = Callable[[Mapping[str, Ratio]], Iterable[Goal]]


def require_everywhere(goals: Goals, variables: Sequence[str], splits: Splits) -> None:
    for leaf in _leaves(root(variables), splits):
        for goal in goals(numbers(leaf)):
            goal.require()


def root(variables: Sequence[str]) -> Leaf:
    return {name: {(name,): 1} for name in variables}


def numbers(leaf: Leaf) -> dict[str, Ratio]:
    return {name: Ratio.polynomial(total.items()) for name, total in leaf.items()}


def halves(leaf: Leaf, variables: Sequence[str]) -> tuple[Leaf, Leaf]:
    """Split a leaf. One variable v is 0, or 1 + v. Of two, u is v + u, or else v is u + 1 + v."""
    if len(set(variables) & leaf.keys()) < len(variables):
        raise Rejected(f"a split needs different variables of the goal, found {quoted(variables)}")
    if len(variables) == 1:
        (v,) = variables
        return _rewritten(leaf, v, []), _rewritten(leaf, v, [(), (v,)])
    u, v = variables
    return _rewritten(leaf, u, [(v,), (u,)]), _rewritten(leaf, v, [(u,), (), (v,)])


def _rewritten(leaf: Leaf, variable: str, summands: list[Monomial]) -> Leaf:
    rewritten = {}
    for name, total in leaf.items():
        rewritten[name] = new = dict(total)
        coefficient = new.pop((variable,), 0)
        new |= {summand: new.get(summand, 0) + coefficient for summand in summands}
    return rewritten


def _leaves(leaf: Leaf, splits: Splits) -> Iterator[Leaf]:
    if isinstance(splits, Split):
        first, second = halves(leaf, splits.variables)
        yield from _leaves(first, splits.first)
        yield from _leaves(second, splits.second)
    else:
        yield leaf
