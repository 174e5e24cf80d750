"""Locks for the state that the threads of a process share."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

# Z3 has one context, and crashes if two threads use it at once. It is held for a whole check.
Z3_TURN = threading.RLock()

_WARNINGS_TURN = threading.RLock()


@contextmanager
def ignoring_warnings(message: str = "") -> Iterator[None]:
    """Ignore warnings, one thread at a time, since Python's warning filters are global."""
    with _WARNINGS_TURN, warnings.catch_warnings():
        warnings.filterwarnings("ignore", message)
        yield
