"""What every command shares: progress on stderr, one document on stdout, and the exit status."""

import json
import os
import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from typing import Any

import typer
from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from proofcheck.errors import InputError, WorkLost
from proofcheck.model.own.running import stopping_users_code
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import Block
from proofcheck.views.renderers.terminal import for_terminal, plain

FORMAT = 1
LATEST_FORMAT = 2  # with parameters, surrogates or matrices, which the first reader lacks
WIDTH = 80


class Status(IntEnum):
    DONE = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERNAL_ERROR = 4
    INTERRUPTED = 130
    PIPE_CLOSED = 141
    TERMINATED = 143


_BY_GRAVITY = [Status(code) for code in (0, 3, 1, 2, 4, 130, 143)]
_OF_VERDICT = {Verdict.REFUTED: Status.REFUTED, Verdict.UNDECIDED: Status.UNDECIDED}


class Terminated(KeyboardInterrupt):
    """SIGTERM ends a command as Ctrl-C does."""


class Invocation:
    """One run of a command. It fills in `document`, and shows the same to a person."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.document: dict[str, Any] = {"format": FORMAT}
        self.status = Status.DONE
        self._out, self._err = Console(highlight=False), Console(stderr=True, highlight=False)
        self._out.width = min(self._out.width, WIDTH)
        self._bar: Live | None = None
        self._quiet_until = time.monotonic() + (0.5 if self._err.is_terminal else 3)

    def show(self, page: Iterable[Block]) -> None:
        if not self.as_json:
            self.hide_progress()
            with self._out.capture() as capture:
                self._out.print(Group(*for_terminal(page)))
            sys.stdout.write(re.sub(" +\n", "\n", capture.get()))  # tables pad their lines
            sys.stdout.flush()

    def line(self, text: str, style: str = "") -> None:
        """Print one line that is never wrapped, so that it can be searched and copied."""
        if not self.as_json:
            self.hide_progress()
            self._out.print(plain(text, style), soft_wrap=True)

    def tell(self, label: str, message: str) -> None:
        self.hide_progress()
        self._err.print(Text.assemble((f"{label}: ", "bold"), plain(message)), soft_wrap=True)

    def worsen(self, status: Status) -> None:
        self.status = max(self.status, status, key=_BY_GRAVITY.index)

    def judge(self, verdict: Verdict | None) -> None:
        if verdict in _OF_VERDICT:
            self.worsen(_OF_VERDICT[verdict])

    def progress(self, task: str, done: int, total: int) -> None:
        """Show progress: a bar on a terminal, and elsewhere a line every few seconds."""
        if time.monotonic() < self._quiet_until:
            return
        self._quiet_until = time.monotonic() + (0.1 if self._err.is_terminal else 5)
        count = f"{done}/{total}" if total else str(done)
        if not self._err.is_terminal:
            self._err.print(plain(f"{task}: {count}"), soft_wrap=True)
            return
        row = Table.grid(padding=(0, 1))
        row.add_row(plain(task), ProgressBar(total or None, done, width=24), count)
        if self._bar is None:
            self._bar = Live(console=self._err, transient=True, auto_refresh=False)
            self._bar.start()
        self._bar.update(row, refresh=True)

    def hide_progress(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    @contextmanager
    def reporting_errors(self, about: str = "") -> Iterator[None]:
        """Turn an error into a message and a status, so that the rest of the work goes on."""
        try:
            yield
        except InputError as error:
            self.fail(Status.BAD_INPUT, "error", f"{about}{error}")
        except WorkLost as error:
            self.fail(Status.UNDECIDED, "stopped", f"{about}{error}")
        except MemoryError:
            self.fail(Status.UNDECIDED, "stopped", f"{about}the machine ran out of memory")
        except Exception as error:
            if os.environ.get("PROOFCHECK_DEBUG"):
                traceback.print_exc()
            advice = "This is a bug in proofcheck; set PROOFCHECK_DEBUG=1 to see where."
            message = f"{about}{type(error).__name__}: {error}. {advice}"
            self.fail(Status.INTERNAL_ERROR, "internal error", message)

    def fail(self, status: Status, label: str, message: str) -> None:
        self.worsen(status)
        self.tell(label, message)
        self.document.setdefault("errors", []).append(message)


@contextmanager
def invocation(as_json: bool, timeout: float | None = None) -> Iterator[Invocation]:
    run = Invocation(as_json)
    try:
        with warnings.catch_warnings(), run.reporting_errors(), stopping_users_code(timeout):
            warnings.showwarning = lambda message, *_, **__: run.tell("warning", str(message))
            yield run
    except KeyboardInterrupt as signal:
        run.worsen(Status.TERMINATED if isinstance(signal, Terminated) else Status.INTERRUPTED)
        run.tell("stopped", "interrupted; what was finished is kept")
        run.document["interrupted"] = True
    finally:
        run.hide_progress()
    if as_json:
        sys.stdout.write(json.dumps(run.document, indent=2) + "\n")
    raise typer.Exit(run.status)
