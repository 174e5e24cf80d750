"""A user's rule: a Python function from a distribution to n bits."""

import hashlib
import inspect
import math
import operator
import re
import sys
import traceback
import types
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral, Rational, Real
from pathlib import Path
from typing import Any

from proofcheck.errors import InputError, unknown_name
from proofcheck.files import read_bytes

from .arithmetic import simplest_fraction
from .losses import SetLoss, as_loss
from .outputs import Labelling, all_labellings, as_labelling
from .statistics import Quantity, Statistics


class RuleFailed(InputError):
    """The user's function raised an exception, or returned something else than n bits."""


def constant(value: Any) -> Any:
    """A finite number as a fraction. Anything else is returned as it is."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real) and math.isfinite(value):
        return simplest_fraction(float(value))
    return value


class Exact(Fraction):
    """A fraction that stays exact when it meets a float."""

    __slots__ = ()


def _staying_exact(operation: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        if not all(isinstance(operand, Real) for operand in operands):
            return NotImplemented
        result = operation(*map(constant, operands[::-1] if reflected else operands))
        return Exact(result) if isinstance(result, Fraction) else result

    return method


for _name in ("add", "sub", "mul", "truediv", "pow", "lt", "le", "eq", "ge", "gt", "neg", "abs"):
    setattr(Exact, f"__{_name}__", _staying_exact(getattr(operator, _name)))
for _name in ("add", "sub", "mul", "truediv"):
    setattr(Exact, f"__r{_name}__", _staying_exact(getattr(operator, _name), reflected=True))


class View:
    """What a user's rule sees of a distribution. Labels count from 0."""

    def __init__(self, statistics: Statistics, number: Callable[[Quantity], Any]) -> None:
        self._P, self._number, self.n = statistics, number, statistics.n

    def marginal(self, i: int) -> Any:
        """The probability that label i is relevant."""
        return self.chance({i: 1})

    def prob(self, labelling: str | Sequence[int]) -> Any:
        """The probability of one labelling."""
        y = as_labelling(labelling)
        if len(y) != self.n:
            raise ValueError(f"{labelling!r} does not have {self.n} labels")
        return self._number(self._P.chance(dict(enumerate(y))))

    def chance(self, event: Mapping[int, int]) -> Any:
        """The probability that these labels take these bits: `P.chance({0: 1, 2: 0})`."""
        for i in event:
            if not isinstance(i, Integral) or i not in range(self.n):
                raise IndexError(f"a label index runs from 0 to {self.n - 1}; got {i!r}")
        bits = as_labelling(list(event.values()))
        return self._number(self._P.chance(dict(zip(map(int, event), bits))))

    def risk(self, loss: str, labelling: str | Sequence[int]) -> Any:
        """The expected loss of a prediction, for a set loss."""
        known, h = as_loss(loss), as_labelling(labelling)
        if not isinstance(known, SetLoss) or len(h) != self.n:
            raise ValueError(f"P.risk needs a set loss and {self.n} bits")
        return self._number(self._P.risk(known, h))

    def labellings(self) -> list[Labelling]:
        """All 2^n, in lexicographic order."""
        if self.n > 20:
            raise ValueError(f"P.labellings is limited to 20 labels; got {self.n}")
        return list(all_labellings(self.n))


@dataclass(frozen=True)
class UserFunction:
    name: str  # FILE.py:FUNCTION, without the folder
    call: Callable[[Any], Any]
    file: str
    spelling: str | None = None  # how to load it again, if it came from a file

    @classmethod
    def of(cls, function: Callable[[Any], Any]) -> "UserFunction":
        code = getattr(inspect.unwrap(function), "__code__", None)
        file = code.co_filename if code else ""
        name = getattr(function, "__name__", type(function).__name__)
        return cls(_name_for(file, name), function, file)

    @classmethod
    def load(cls, spelling: str) -> "UserFunction":
        """Runs the file, as importing it would."""
        file, _, name = spelling.strip().rpartition(":")
        if not file.lower().endswith(".py") or not name:
            raise InputError(f"an own rule is written FILE.py:FUNCTION; got {spelling!r}")
        source, module = read_bytes(Path(file)), types.ModuleType(f"proofcheck_rule_{name}")
        module.__file__, folder = file, str(Path(file).resolve().parent)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        sys.path.append(folder)
        try:
            with redirect_stdout(sys.stderr):
                exec(compile(source, file, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise RuleFailed(_blame(error, file)) from None
        finally:
            sys.path.remove(folder)
        functions = [key for key, value in vars(module).items() if callable(value)]
        if name not in functions:
            raise InputError(f"{file}: {unknown_name('function', name, functions or ['none'])}")
        return cls(
            _name_for(file, name), vars(module)[name], file, f"{Path(file).resolve()}:{name}"
        )

    def fingerprint(self) -> str:
        """Changes when the function's file does; for one passed from Python, its own text."""
        try:
            source = (
                read_bytes(Path(self.file))
                if self.spelling
                else inspect.getsource(self.call).encode()
            )
        except (OSError, TypeError):
            source = self.name.encode()
        return hashlib.sha256(source).hexdigest()[:16]

    def __reduce__(self) -> tuple[Any, ...]:
        """So that a worker process can have it."""
        return (self.load, (self.spelling,)) if self.spelling else (self.of, (self.call,))

    def run(self, statistics: Statistics, number: Callable[[Quantity], Any]) -> Labelling:
        """What the function prints goes to stderr, to keep stdout for results."""
        try:
            with redirect_stdout(sys.stderr):
                returned = self.call(View(statistics, number))
                is_ordered = not isinstance(returned, set | frozenset | Mapping | None)
                bits = list(returned) if is_ordered and hasattr(returned, "__iter__") else []
        except (Exception, SystemExit) as error:
            raise RuleFailed(_blame(error, self.file)) from None
        if len(bits) != statistics.n or not all(_is_bit(bit) for bit in bits):
            shown = repr(bits or returned)[:80]
            raise RuleFailed(
                f"{self.name} must return {statistics.n} bits or booleans; got {shown}"
            )
        return tuple(int(bit in (1, "1")) for bit in bits)


def _is_bit(value: Any) -> bool:
    return not getattr(value, "ndim", 0) and value in (0, 1, "0", "1")


def _name_for(file: str, function: str) -> str:
    stem = Path(file).stem if file.lower().endswith(".py") else "interactive"
    return re.sub(r"[^\w.:<>-]", "_", f"{re.sub('[:<>]', '_', stem)}.py:{function}")


def _blame(error: BaseException, file: str) -> str:
    """The user's own line, not ours."""
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, ZeroDivisionError):
        cause = "division by zero"
    if isinstance(error, SyntaxError) and error.filename == file:
        return f"{file}, line {error.lineno}: SyntaxError: {error.msg}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    if not frames:
        return f"{file or 'the rule'}: {cause}"
    return f"{file}, line {frames[-1].lineno}: {cause}" + f" in `{frames[-1].line}`" * bool(
        frames[-1].line
    )
