"""Finding the entries, and checking one by its id."""

import pkgutil
import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from proofcheck.errors import unknown_name
from proofcheck.model.arithmetic import tidy
from proofcheck.progress import Clock, Progress

from .claim import Claim
from .results import Result


@cache
def claims() -> tuple[Claim, ...]:
    """Every claim in the catalogue. Each has an `id`, a `title`, a `source` and a `statement`."""
    modules = pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}.")
    names = sorted((module.name for module in modules), key=_reading_order)
    found = {
        value.id: value
        for name in names
        for value in vars(import_module(name)).values()
        if isinstance(value, Claim)
    }
    return tuple(found.values())


def _reading_order(module: str) -> tuple[bool, str]:
    """The thesis comes first, and Equation 2.5 before 2.10."""
    return ".thesis." not in module, re.sub("[0-9]+", lambda digits: digits[0].zfill(3), module)


def find(id: str) -> Claim:
    by_id = {claim.id: claim for claim in claims()}
    name = re.sub("[ _]", "-", tidy(id))
    if name not in by_id:
        raise unknown_name("claim", name, by_id)
    return by_id[name]


def check(
    id: str,
    n: int | Iterable[int] | None = None,
    *,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Result:
    """Compute the verdict on a claim, such as "theorem-4.1". `n` replaces its default sizes."""
    return find(id).check(n, Clock(timeout, progress))
