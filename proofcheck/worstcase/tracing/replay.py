"""Running a traced function again on plain numbers, to notice where it is not its tree."""

import datetime
import gc
import os
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from proofcheck.kernel.one_n.forms import Form, combination
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import predict
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.outputs import Labelling
from proofcheck.model.own.function import RuleFailed
from proofcheck.model.own.state import reachable_values
from proofcheck.model.rule import Rule
from proofcheck.model.tree import Tree
from proofcheck.worstcase.lp.feasible import spread_out
from proofcheck.worstcase.lp.program import Program
from proofcheck.worstcase.lp.space import Point, Space

CORNERS, MIXTURES = 8, 100  # of the distributions that meet the assumptions
SNAPSHOTS = 12  # of the function's state
NEAR = Fraction(1, 10**6)  # the share of the way from a boundary to a point beside it

NOT_DETERMINISTIC = "it is not deterministic"
ACTS_OTHERWISE = f"{NOT_DETERMINISTIC}, or acts otherwise on plain numbers"

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_OUTSIDE_INPUTS: dict[Any, str] = {
    os.urandom: "it draws random numbers",
    datetime.datetime.now: "it reads the clock",
    **{getattr(time, name + ns): "it reads the clock" for name in _CLOCKS for ns in ("", "_ns")},
}


class NotTraceable(BaseException):
    """A function cannot be traced. This is no `Exception`, so the user's code cannot catch it."""


class Fork(NamedTuple):
    """A test of the tree, and a point on each side of it."""

    form: Form
    one_side: Point
    other_side: Point


def run_plainly(rule: Rule, P: Distribution) -> Labelling:
    try:
        return next(rule.decisions(ExactStatistics(P))).output
    except RuleFailed as error:
        raise RuleFailed(f"{error}, on {P.to_json()}") from None


def require_pure(rule: Rule, on_paths: Sequence[Distribution]) -> None:
    """Refuse a function that draws random numbers, reads the clock or keeps state on any path.

    Each path has run before, so a cache that the function fills is full, and does not count.
    """
    function = rule.code
    assert function
    dice, state = _shared_generators(), reachable_values(function.call)
    calls = [*on_paths, *[on_paths[0]] * (SNAPSHOTS - len(on_paths))]
    for done, P in enumerate(calls, start=1):
        with _watching_outside_inputs() as inputs:
            run_plainly(rule, P)
        if inputs or _shared_generators() != dice:
            raise NotTraceable(f"{NOT_DETERMINISTIC}: {[*inputs, 'it draws random numbers'][0]}")
        if done < SNAPSHOTS or done == len(calls):
            for name, digest in reachable_values(function.call).items():
                if state.get(name) != digest:
                    raise NotTraceable(f"{NOT_DETERMINISTIC}: a call changes {name}")


def _shared_generators() -> Any:
    """Return the state of the generators that a function can draw from without making its own."""
    _, keys, place, *_ = np.random.get_state()
    return random.getstate(), bytes(np.asarray(keys)), place


@contextmanager
def _watching_outside_inputs() -> Iterator[list[str]]:
    found: list[str] = []

    def watch(frame: FrameType, event: str, callee: Any) -> None:
        if event == "c_call" and callee in _OUTSIDE_INPUTS:
            found.append(_OUTSIDE_INPUTS[callee])
        elif frame.f_code is random.Random.seed.__code__ and frame.f_locals["a"] is None:
            found.append("it draws random numbers")

    earlier, was_collecting = sys.getprofile(), gc.isenabled()
    gc.disable()  # a collection runs other people's callbacks, which may read the clock
    sys.setprofile(watch)
    try:
        yield found
    finally:
        sys.setprofile(earlier)
        if was_collecting:
            gc.enable()


def replay(
    rule: Rule,
    tree: Tree,
    space: Space,
    given: Sequence[Form],
    on_paths: Sequence[Point],
    forks: Sequence[Fork],
) -> None:
    """Refuse a function that differs from its tree on a path, at a boundary, or in between."""
    at_boundaries = (point for fork in forks for point in _around_boundary(space, fork))
    for point in (*on_paths, *at_boundaries, *_mixtures(space, given, on_paths)):
        P = spread_out(space, point)
        if run_plainly(rule, P) != predict(tree, P).output:
            raise NotTraceable(ACTS_OTHERWISE)


def _around_boundary(space: Space, fork: Fork) -> Iterator[Point]:
    """Yield the point where the line between two sides crosses the test, and one on each side."""
    start, end = (space.value(fork.form, side) for side in (fork.one_side, fork.other_side))
    crossing = start / (start - end)
    for share in crossing, crossing * (1 - NEAR), crossing + (1 - crossing) * NEAR:
        yield _mixed([(1 - share, fork.one_side), (share, fork.other_side)])


def _mixtures(space: Space, given: Sequence[Form], on_paths: Sequence[Point]) -> Iterator[Point]:
    """Yield points that the tracing did not choose. All meet the assumptions, by convexity."""
    rng = random.Random(0)
    masses = [space.chance(dict(enumerate(y))) for y in space.cells.representatives]
    constraints = {str(k): form for k, form in enumerate(given)}
    directions = (combination((rng.randint(0, 99), m) for m in masses) for _ in range(CORNERS))
    corners = [Program(space, direction, constraints).solution[1] for direction in directions]
    for _ in range(MIXTURES):
        points = [rng.choice(on_paths), *rng.sample(corners, rng.choice([1, 2, CORNERS]))]
        yield _mixed([(Fraction(rng.randint(1, 9) ** 2), point) for point in points])


def _mixed(parts: Sequence[tuple[Fraction, Point]]) -> Point:
    total, masses = sum(weight for weight, _ in parts), defaultdict[int, Fraction](Fraction)
    for weight, point in parts:
        for cell, mass in point.items():
            masses[cell] += weight / total * mass
    return masses
