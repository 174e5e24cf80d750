"""The errors that proofcheck raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class ProofcheckError(Exception):
    """The base class of all errors that proofcheck raises on purpose."""


class InputError(ProofcheckError, ValueError):
    """An argument or a file is wrong. The message names the cause."""


class LimitError(InputError):
    """The request is past a stated limit. The message names it and what can be done instead."""


class MissingExtra(InputError, ImportError):
    """An optional dependency is not installed. The message says how to install it."""

    def __init__(self, need: str, extra: str) -> None:
        super().__init__(f'{need}: in the checkout, run pip install ".[{extra}]"')


class WorkLost(ProofcheckError):
    """The work was cut off: a worker or a scheduler is gone, or a user's code ran out of time."""


class OutOfTime(WorkLost):
    """Time ran out during a step whose partial result is of no use."""

    @classmethod
    def during(cls, task: str) -> "OutOfTime":
        return cls(f"time ran out ({task}); allow more with --timeout")


class InternalError(ProofcheckError):
    """Two independent computations disagree. This is a bug in proofcheck."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a misspelt name, which suggests the nearest known one."""
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} {name!r}; {hint}")
