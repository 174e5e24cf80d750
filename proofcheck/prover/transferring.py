"""`transfer`: the function from one regret to another, or the verdict on a bound on it."""

from collections.abc import Iterable
from typing import Any, overload

from proofcheck.errors import InputError
from proofcheck.model.arithmetic import Number, exact
from proofcheck.model.assumptions import Given
from proofcheck.model.losses import LossLike
from proofcheck.model.own.running import stopping_users_code
from proofcheck.model.registry import one_or_many
from proofcheck.progress import Clock, Progress
from proofcheck.surrogates.functions import setting_of_transfer
from proofcheck.surrogates.names import NameOrFunction

from .transfer_bounds import (
    TransferBound,
    judge_transfer,
)
from .transfers import Transfer, calibrated, pose_transfer, transferred


@overload
def transfer(
    source: LossLike,
    target: LossLike,
    n: int | None = None,
    *,
    at: Number | Iterable[Number] = (),
    link: NameOrFunction | None = None,
    encoding: str | None = None,
    given: Given = (),
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Transfer: ...


@overload
def transfer(
    source: LossLike,
    target: LossLike,
    n: int | Iterable[int] | None = None,
    *,
    bound: Number,
    given: Given = (),
    timeout: float | None = None,
    progress: Progress | None = None,
) -> TransferBound: ...


def transfer(
    source: LossLike,
    target: LossLike,
    n: Any = None,
    *,
    at: Number | Iterable[Number] = (),
    bound: Number | None = None,
    link: NameOrFunction | None = None,
    encoding: str | None = None,
    given: Given = (),
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Transfer | TransferBound:
    """Return the transfer function from one loss to another, whole or `at` some levels of regret.

    With `bound`, a formula in D and n, return the verdict on the claim that the function stays
    below that: at one size or several, or without `n` for every n.

    The source may be a piecewise-linear surrogate with its `link`; your own function is one if
    a link is given. Either loss may be a matrix in a file, which needs no `n`.

    After `timeout` seconds a level has the bounds found so far. A whole function has no such part,
    so then a `ProofcheckError` is raised.
    """
    levels, clock = list(map(exact, one_or_many(at))), Clock(timeout, progress)
    with stopping_users_code(timeout):
        setting = setting_of_transfer(source, target, link, given, encoding)
        require_one_question(n is not None, bool(levels), bound is not None, bool(setting))
        if setting:
            return calibrated(setting.at(*setting.sizes([] if n is None else [n])), levels, clock)
        if bound is None:
            return transferred(pose_transfer(source, target, n, given, levels), levels, clock)
        return judge_transfer(
            source, target, bound, [] if n is None else one_or_many(n), given, clock
        )


def require_one_question(
    has_sizes: bool, has_levels: bool, has_bound: bool, is_general: bool
) -> None:
    """Refuse options that conflict. A general transfer has a surrogate, a matrix or abstentions."""
    if is_general and has_bound:
        raise InputError("a bound is judged between two losses for sets or rankings only")
    if has_levels and has_bound:
        raise InputError("a bound is judged at every level, so it cannot go with chosen levels")
    if not (has_sizes or has_bound or is_general):
        raise InputError("a transfer needs n; only a bound on it can be judged for every n")
