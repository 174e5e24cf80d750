"""Guarding stdout and stderr, so that a closed or full stream is not mistaken for a verdict."""

import io
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO


class OutputLost(BaseException):
    """Stdout cannot be written. Rich and Click would turn an `OSError` into the status 1."""

    def __init__(self, cause: OSError) -> None:
        self.cause = cause


class _Guarded:
    def __init__(self, stream: TextIO, is_needed: bool) -> None:
        self._stream, self._is_needed = stream, is_needed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            # What is still buffered would fail again when Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if self._is_needed:
                raise OutputLost(error) from None


def guard_streams() -> None:
    """Make a failure of stdout stop the work, and a failure of stderr pass in silence."""
    for name in "stdout", "stderr":
        stream = getattr(sys, name) or open(os.devnull, "w")  # noqa: PTH123, SIM115
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for terminals that lack an ε
        setattr(sys, name, _Guarded(stream, is_needed=name == "stdout"))
