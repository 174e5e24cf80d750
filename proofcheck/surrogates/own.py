"""A user's surrogate as its terms, and a user's link as its regions. Both are run on symbols."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from proofcheck.convex import Convex
from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.surrogates.certificate import Affine, Region, Term
from proofcheck.kernel.surrogates.definitions import OPEN, affine
from proofcheck.model.outputs import Labelling, spelt
from proofcheck.model.own.function import UserFunction, blaming

MAX_RUNS = 2000  # of a link, each along another path of its comparisons
MAX_COMPARISONS = 200  # in one run


def _scores(count: int, is_positive: Any = None) -> Any:
    scores = np.empty(count, dtype=object)
    for i in range(count):
        scores[i] = Convex(affine(count, [(i, 1)]), (), is_positive)
    return scores


def terms_on(function: UserFunction, y: Labelling) -> list[Term]:
    scores = _scores(len(y))
    try:
        value = blaming(function.file, lambda: function.call(np.array(y), scores))
        if isinstance(value, np.ndarray) and value.size != 1:
            raise InputError(
                f"{function.name} must return one value, and not {value.size}; sum them"
            )
        total = scores[0].like(value.item() if isinstance(value, np.ndarray) else value)
    except InputError as error:
        raise InputError(f"{error}, on the labelling {spelt(y)}") from None
    return [Term("max", Fraction(1), (total.linear,)), *total.terms]


def regions_of_link(function: UserFunction, count: int, names: Sequence[str]) -> Iterator[Region]:
    """Yield the closure of each path of comparisons that some scores take."""
    waiting: list[list[bool]] = [[]]
    for _ in range(MAX_RUNS):
        if not waiting:
            return
        path = _Path(waiting.pop(), waiting, count)
        scores = _scores(count, path.is_positive)
        returned = blaming(function.file, lambda: _output(function.call(scores), names))  # noqa: B023
        yield Region(returned, tuple(path.margins))
    raise LimitError(f"{function.name} has more than {MAX_RUNS:,} paths")


def _output(returned: Any, names: Sequence[str]) -> str:
    """Read what a link returns: an output's name or place, or each label's bit, rank or None."""
    if isinstance(returned, str):
        return returned
    if isinstance(returned, int | np.integer):
        if not 0 <= returned < len(names):
            raise InputError(f"the link gives {returned}, which is not the place of a matrix's row")
        if any(name.isdigit() and name != str(place) for place, name in enumerate(names)):
            raise InputError(
                "the rows are named by numbers, so the link must return a name as text"
            )
        return names[int(returned)]
    entries = list(returned)
    if any(x is not None and x not in range(10) for x in entries):
        raise InputError(f"a link gives bits, ranks or None; got {entries!r:.60}")
    return "".join(OPEN if x is None else str(int(x)) for x in entries)


class _Path:
    """It answers comparisons as it was told, and then notes each other way that scores can take."""

    def __init__(self, answers: list[bool], waiting: list[list[bool]], count: int) -> None:
        import z3

        self.answers, self.waiting, self.margins = answers, waiting, list[Affine]()
        context = z3.Context()
        self.solver = z3.Solver(ctx=context)
        self.scores = [*(z3.Real(f"u{i}", context) for i in range(count)), z3.RealVal(1, context)]

    def is_positive(self, function: Affine) -> bool:
        if not any(function[:-1]):
            return function[-1] > 0
        if (place := len(self.margins)) == MAX_COMPARISONS:
            raise LimitError(f"a link may compare scores {MAX_COMPARISONS} times in one run")
        holds = sum(u * str(x) for x, u in zip(function, self.scores)) > 0
        sides = {True: holds, False: holds == False}  # noqa: E712
        if place == len(self.answers):
            first, *others = (x for x in sides if str(self.solver.check(sides[x])) != "unsat")
            self.waiting += [[*self.answers, other] for other in others]
            self.answers.append(first)
        self.solver.add(sides[answer := self.answers[place]])
        self.margins.append(function if answer else tuple(-x for x in function))
        return answer
