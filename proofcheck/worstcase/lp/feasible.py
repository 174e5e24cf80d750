"""Finding a distribution that meets linear conditions."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from proofcheck.errors import InputError
from proofcheck.kernel.one_n.forms import Form
from proofcheck.model.distribution import Distribution
from proofcheck.model.question import Question, Setting
from proofcheck.worstcase.lp.program import Program
from proofcheck.worstcase.lp.space import SLACK, Point, Space

MAX_FIRST_N = 12


def some_point(
    space: Space, positive: Iterable[Form], non_negative: Iterable[Form]
) -> Point | None:
    """Return masses that make the first forms positive and the others >= 0, if there are any."""
    leaf, point = Program(space, SLACK, with_slack(space, positive, non_negative)).solution
    return space.masses(point) if leaf.bound else None


def with_slack(
    space: Space, positive: Iterable[Form], non_negative: Iterable[Form]
) -> dict[str, Form]:
    """Return constraints that keep the slack at most 1, and at most each of the first forms."""
    forms = [*(form - SLACK for form in positive), *non_negative, space.one() - SLACK]
    return {str(k): form for k, form in enumerate(forms)}


def require_satisfiable(question: Question) -> tuple[Space, Point]:
    """Return a point that meets the convex assumptions. By symmetry, one group will do."""
    space = Space((tuple(range(question.n)),))
    if (point := some_point(space, [], question.constraints(space).values())) is None:
        raise unsatisfiable(question)
    return space, point


class Unsatisfiable(InputError):
    """No distribution meets the assumptions."""


def unsatisfiable(question: Question) -> InputError:
    given = " and ".join(question.assumed)
    return Unsatisfiable(f"no distribution on n = {question.n} labels satisfies {given}")


def spread_out(space: Space, point: Point) -> Distribution:
    """Return the distribution that shares each cell's mass evenly among its labellings."""
    shares = {cell: Fraction(mass, space.cells.size(cell)) for cell, mass in point.items()}
    return Distribution(
        {y: share for cell, share in shares.items() for y in space.cells.members(cell)}
    )


def first_possible(setting: Setting) -> Question:
    """Return the question at the least n where the rule has an output and the assumptions hold."""
    top_set = setting.loss.on_top_set()
    # With K labels in all no recall is ever lost, so every ratio is 0/0.
    first = max((top_set.size or 0) + setting.ratio if top_set else setting.rule.min_n, 2)
    for n in range(first, first + MAX_FIRST_N):
        with suppress(InputError):
            require_satisfiable(question := setting.at(n))
            return question
    require_satisfiable(question := setting.at(first + MAX_FIRST_N))
    return question
