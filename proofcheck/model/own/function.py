"""A user's rule or loss: a Python function, and what it may return."""

import hashlib
import inspect
import math
import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from pathlib import Path
from typing import Any

from proofcheck.errors import InputError, WorkLost, unknown_name
from proofcheck.model.arithmetic import simplest_between
from proofcheck.model.outputs import SETS, Labelling, Output, Outputs, outputs_having
from proofcheck.model.statistics import Quantity, Statistics

from .loading import UsersCode, run_file, run_program
from .number import ROUNDED
from .running import Stopped, in_users_code
from .view import View

NOISE = Fraction(1, 10**14)


class RuleFailed(InputError):
    """The user's function raised an exception, or returned something that it may not."""


@dataclass(frozen=True)
class UserFunction:
    name: str  # FILE.py:FUNCTION, without the folder
    call: Callable[..., Any]
    file: str
    origin: tuple[UsersCode, str] | None = field(default=None, repr=False)  # if it was loaded
    # The sizes of the floats that were taken for a nearby fraction. A rule's count as 1.
    rounded: set[float] = field(default_factory=set, repr=False, compare=False)

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "UserFunction":
        code = getattr(inspect.unwrap(function), "__code__", None)
        file = code.co_filename if code else ""
        name = getattr(function, "__name__", type(function).__name__)
        return cls(_name_for(file, name), function, file)

    @classmethod
    def load(cls, spelling: str) -> "UserFunction":
        """Load FILE.py:FUNCTION. This runs the file, as importing it would."""
        file, _, name = spelling.strip().rpartition(":")
        if not file.lower().endswith(".py") or not name:
            raise InputError(f"an own rule or loss is written FILE.py:FUNCTION; got {spelling!r}")
        program, members = blaming(file, lambda: run_file(file))
        functions = [key for key, value in members.items() if callable(value)]
        if name not in functions:
            raise InputError(f"{file}: {unknown_name('function', name, functions or ['none'])}")
        return cls(_name_for(file, name), members[name], file, (program, name))

    @classmethod
    def _reload(cls, program: UsersCode, name: str) -> "UserFunction":
        members = blaming(program.file, lambda: run_program(program))
        return cls(_name_for(program.file, name), members[name], program.file, (program, name))

    def __reduce__(self) -> tuple[Any, ...]:
        """Send a worker the text that was loaded, whatever has happened to the files since."""
        return (self._reload, self.origin) if self.origin else (self.of, (self.call,))

    def text_digest(self) -> str:
        """Return a digest of the loaded file, or of the function's text if it came from Python."""
        try:
            source = self.origin[0].source if self.origin else inspect.getsource(self.call).encode()
        except (OSError, TypeError):
            source = self.name.encode()
        return hashlib.sha256(source).hexdigest()[:16]

    def run(
        self,
        statistics: Statistics,
        number: Callable[[Quantity], Any],
        outputs: Outputs | None = SETS,
    ) -> Output:
        """Return the rule's output, when it sees each statistic as `number` makes it.

        It has to be one of `outputs`, and may be of any kind if that is None.
        """

        def call() -> tuple[Any, list[Any]]:
            ROUNDED.set(self.rounded)
            returned = self.call(View(statistics, number))
            is_ordered = not isinstance(returned, set | frozenset | Mapping | None)
            return returned, list(returned) if is_ordered and hasattr(returned, "__iter__") else []

        n, (returned, items) = statistics.n, blaming(self.file, call)
        outputs = outputs or outputs_having(items)
        if len(items) == n and (output := outputs.parsed(items)):
            return output
        wanted = outputs.form.format(n=n)
        raise RuleFailed(f"{self.name} must return {wanted}; got {repr(items or returned)[:80]}")

    def loss_of(self, y: Labelling, output: Output) -> Fraction:
        try:
            value = blaming(self.file, lambda: self.call(y, output))
        except RuleFailed as error:
            raise RuleFailed(f"{error}, on the labelling {y} and the output {output}") from None
        value = value.item() if getattr(value, "ndim", None) == 0 else value
        if isinstance(value, Rational | Decimal) and math.isfinite(value):
            return Fraction(value)
        if isinstance(value, float) and math.isfinite(value):
            # Sums of floats such as 0.1 + 0.2 are off by a few roundings, which must not count.
            meant = simplest_between(*sorted(Fraction(value) * (1 + x) for x in (-NOISE, NOISE)))
            self.rounded.update([abs(value)] if meant != value else [])
            return meant
        raise RuleFailed(
            f"{self.name} must return a finite number; got {repr(value)[:80]} on the labelling {y} "
            f"and the output {output}"
        )


def blaming(file: str, users_code: Callable[[], Any]) -> Any:
    """Run the user's code. If it fails, the error names the line in their file."""
    try:
        with in_users_code():
            return users_code()
    except Stopped as stop:
        lines = [f", line {frame.lineno}" for frame in _frames_in(stop, file)[-1:]]
        place = f"{file or 'the function'}{''.join(lines)}"
        raise WorkLost(f"{place}: still running when the time was up; does it loop?") from None
    except WorkLost:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) and not _frames_in(error, file):
            raise
        raise RuleFailed(_blame(error, file)) from None


def _frames_in(error: BaseException, file: str) -> list[traceback.FrameSummary]:
    return [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]


def _name_for(file: str, function: str) -> str:
    stem = Path(file).stem if file.lower().endswith(".py") else "interactive"
    return re.sub(r"[^\w.:<>-]", "_", f"{re.sub('[:<>]', '_', stem)}.py:{function}")


def _blame(error: BaseException, file: str) -> str:
    """Describe an error by the line of the user's file at which it arose."""
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, ZeroDivisionError):
        cause = "division by zero"
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{file}, line {error.lineno}: SyntaxError: {error.msg}"
    if not (frames := _frames_in(error, file)):
        return f"{file or 'the function'}: {cause}"
    place = f"{file}, line {frames[-1].lineno}: {cause}"
    return f"{place} in `{frames[-1].line}`" if frames[-1].line else place
