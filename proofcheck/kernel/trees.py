"""A rule that is given as a decision tree over linear tests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .certificate import Test, Tree
from .errors import Rejected, quoted
from .forms import Event, Form, Output


class Path(NamedTuple):
    """The tree gives `output` when the margin of each yes is > 0, and that of each no is >= 0."""

    output: Output
    margins: dict[str, Form]


def paths(tree: Tree, n: int, answers: str = "") -> Iterator[tuple[str, Path]]:
    """Every path, named by its answers. Each distribution follows exactly one."""
    if not isinstance(tree, Test):
        yield answers, Path(tree, {})
        return
    for pattern in tree.weights:
        if len(pattern) != n or not re.fullmatch("[01.]*", pattern):
            raise Rejected(f"{quoted(pattern)} is not a pattern of n = {n} labels, such as 1.0")
    test = Form({Event(pattern): weight for pattern, weight in tree.weights.items()})
    for answer, branch, margin in ("yes", tree.yes, test), ("no", tree.no, -1 * test):
        for name, (output, margins) in paths(branch, n, answers + answer[0]):
            yield name, Path(output, {f"{answer} {len(answers) + 1}": margin} | margins)
