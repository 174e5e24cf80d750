"""While a user's code runs: where its prints go, and how it is stopped if it never ends."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

GRACE = 2.0  # seconds that one call may last, once the time is up
_POLL = 0.1

_LOCK = threading.Lock()
_CALLS: dict[int, object] = {}  # by thread: a token for the call that it is in


class Stopped(BaseException):
    """Raised inside the user's code, whose `except Exception` does not see it."""


class _ByThread:
    """A stand-in for `sys.stdout` that redirects only the threads that are in a user's code."""

    def __init__(self, stdout: TextIO) -> None:
        self.stdout = stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if threading.get_ident() in _CALLS else self.stdout, name)


@contextmanager
def in_users_code() -> Iterator[None]:
    """Mark a call of the user's code. What it prints goes to stderr, to keep stdout for results."""
    if (thread := threading.get_ident()) in _CALLS:
        yield
        return
    with _LOCK:
        _CALLS[thread] = object()  # not the time: a call that reads the clock is not traced
        if not isinstance(sys.stdout, _ByThread):
            sys.stdout = _ByThread(sys.stdout)
    try:
        yield
    finally:
        with _LOCK:
            del _CALLS[thread]
            if not _CALLS and isinstance(sys.stdout, _ByThread):
                sys.stdout = sys.stdout.stdout


@contextmanager
def stopping_users_code(timeout: float | None) -> Iterator[None]:
    """Stop a user's function that runs past the timeout. Our own code watches the clock itself."""
    if timeout is None or not 0 <= timeout < threading.TIMEOUT_MAX:
        yield
        return
    thread, is_over = threading.get_ident(), threading.Event()

    def watch() -> None:
        is_over.wait(timeout)
        call, since = None, time.monotonic()
        while not is_over.wait(_POLL):
            with _LOCK:
                if _CALLS.get(thread) is not call:
                    call, since = _CALLS.get(thread), time.monotonic()
                elif call and time.monotonic() - since > GRACE:
                    raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    raise_in_thread(ctypes.c_ulong(thread), ctypes.py_object(Stopped))
                    if can_wake:  # a call that sleeps or waits sees the exception only then
                        signal.pthread_kill(thread, signal.SIGURG)

    can_wake = hasattr(signal, "pthread_kill") and thread == threading.main_thread().ident
    earlier = signal.signal(signal.SIGURG, lambda *_: None) if can_wake else None
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
        if can_wake:
            signal.signal(signal.SIGURG, earlier or signal.SIG_DFL)
