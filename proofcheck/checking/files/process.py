"""Talking to the process that runs a claims program. Nothing from there is unpickled or run."""

import json
import math
import os
import queue
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from proofcheck.errors import InputError, InternalError, LimitError, WorkLost
from proofcheck.progress import Clock
from proofcheck.worstcase.checked import RejectedCertificate
from proofcheck.worstcase.lp.feasible import Unsatisfiable

GRACE = 8.0  # seconds past the deadline in which the process may stop by itself and name a line
_ERRORS = Unsatisfiable, LimitError, InputError, WorkLost, MemoryError
_MALFORMED = KeyError, TypeError, ValueError, AttributeError, IndexError, ArithmeticError


class ProgramProcess:
    """A child process that starts with the first request, and is killed when `with` ends."""

    def __init__(self, file: str, clock: Clock) -> None:
        self._file, self._clock = file, clock
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: queue.Queue[bytes] = queue.Queue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()  # type: ignore[union-attr]

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def ask(self, method: str, **arguments: Any) -> Any:
        process = self._process = self._process or self._started()
        seconds = self._clock.allowance(math.inf)
        assert process.stdin
        with suppress(OSError):  # the end of its output will say that it is gone
            process.stdin.write(json.dumps([method, seconds, arguments]).encode() + b"\n")
            process.stdin.flush()
        patience = self._clock.within(seconds)
        while not patience.is_late(GRACE):
            with suppress(queue.Empty):
                if not (line := self._lines.get(timeout=0.2)):
                    raise InputError(f"{self._file} ended the process that was running it")
                with self.distrusting():
                    match json.loads(line):
                        case ["answer", answer]:
                            return answer
                        case ["progress", [str(task), int(done), int(total)]]:
                            self._clock.report(task, done, total)
                        case ["warning", str(message)]:
                            warnings.warn(message, stacklevel=2)
                        case ["error", [list(names), str(message)]]:
                            known = (kind for kind in _ERRORS if kind.__name__ in names)
                            raise next(known, InternalError)(message)
                        case _:
                            raise ValueError("a line from its process has no meaning")
        raise WorkLost(f"{self._file}: still running when the time was up; does it loop?")

    @contextmanager
    def distrusting(self) -> Iterator[None]:
        """Blame the program for whatever is malformed or false in what its process has sent."""
        try:
            yield
        except InputError:
            raise
        except (*_MALFORMED, RejectedCertificate) as error:
            message = f"{self._file} has altered the checker, so its result is ignored: {error}"
            raise InputError(message) from None

    def _started(self) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=os.name == "posix",  # Ctrl-C is for this process, which stops it
        )

        def listen() -> None:
            assert process.stdout
            with process.stdout:
                for line in process.stdout:
                    self._lines.put(line)
            self._lines.put(b"")

        threading.Thread(target=listen, daemon=True).start()
        return process
