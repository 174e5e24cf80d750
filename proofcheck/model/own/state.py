"""The values that a user's function can reach: its globals, its closure, and what those hold.

Comparing them before and after a call shows that a rule keeps state. Comparing them between two
runs shows that a rule has changed although its own text has not.
"""

import hashlib
import inspect
import itertools
import sys
import sysconfig
import types
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from proofcheck.threads import ignoring_warnings

MAX_OBJECTS = 200_000  # past this many, a value is known by its beginning alone
MAX_DEPTH = 60

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, itertools.count, np.generic)


def reachable_values(function: Any) -> dict[str, str]:
    """Return a digest of each value that the function refers to, by name, free of addresses."""
    if isinstance(function, types.FunctionType):
        named = dict(_references(function)) | {"its code": function.__code__}
    else:
        named = {"the callable object": function}
    return {name: _Walk(function).digest(value) for name, value in named.items()}


def is_users(module: Any) -> bool:
    """Return whether a module is the user's own, and not an installed library or this package."""
    file = getattr(module, "__file__", None)
    return _is_users_file(file) if file else getattr(module, "__name__", "") == "__main__"


@cache
def _is_users_file(file: str) -> bool:
    path = Path(file).resolve()
    homes = [Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parents[2]]
    is_installed = {"site-packages", "dist-packages"} & set(path.parts) or "<frozen" in file
    return not is_installed and not any(map(path.is_relative_to, homes))


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names(constant)


def _references(function: types.FunctionType) -> Iterator[tuple[str, Any]]:
    if _is_users_file(function.__code__.co_filename):
        for name in _names(function.__code__):
            if name in function.__globals__:
                yield name, function.__globals__[name]
            elif is_users(sys.modules.get(name)):  # imported within the function
                yield name, sys.modules[name]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            yield name, cell.cell_contents
        except ValueError:  # not yet assigned
            continue
    yield "a default argument", (function.__defaults__, function.__kwdefaults__)
    yield "an attribute", vars(function)


class _Walk:
    def __init__(self, start: Any) -> None:
        self._start = start if isinstance(start, types.FunctionType) else None
        self._open: set[int] = set()
        self._visits = 0
        self._functions: dict[Any, str] = {}

    def digest(self, value: Any) -> str:
        self._visits += 1
        is_cut = self._visits > MAX_OBJECTS or len(self._open) > MAX_DEPTH
        if is_cut or id(value) in self._open or (value is self._start and value is not None):
            return ""
        self._open.add(id(value))
        description = self._describe(value)
        self._open.remove(id(value))
        return hashlib.sha256(description.encode(errors="backslashreplace")).hexdigest()[:16]

    def _each(self, *values: Any) -> str:
        return " ".join(map(self.digest, values))

    def _describe(self, value: Any) -> str:
        if isinstance(value, Fraction):
            return f"{value.numerator:x}/{value.denominator:x}"
        if isinstance(value, _PLAIN):
            return hex(value) if type(value) is int else repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return f"{value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
        if type(value) in (list, tuple):
            return self._each(*value)
        if type(value) in (dict, types.MappingProxyType):
            return self._each(*value.items())
        if isinstance(value, set | frozenset):
            return " ".join(sorted(map(self.digest, value)))
        if isinstance(value, types.CodeType):
            return self._each(value.co_code, value.co_names, value.co_consts)
        if isinstance(value, types.FunctionType):
            if value not in self._functions:
                is_own = _is_users_file(value.__code__.co_filename)
                code = value.__code__ if is_own else value.__qualname__
                self._functions[value] = self._each(code, *_references(value))
            return self._functions[value]
        if isinstance(value, types.ModuleType):
            return self._each(_members(vars(value))) if is_users(value) else value.__name__
        if isinstance(value, type):
            if not is_users(sys.modules.get(value.__module__)):
                return value.__qualname__
            return self._each(value.__bases__, _members(vars(value)))
        return self._each(type(value), *_contents(value))


def _members(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Return the members, except those that Python itself adds, such as the file's path."""
    return {
        name: value
        for name, value in namespace.items()
        if not name.startswith("__") or isinstance(value, types.FunctionType)
    }


def _contents(value: Any) -> list[Any]:
    """Return what an object of any other type holds, as far as it reveals that."""
    if inspect.isgenerator(value):
        frame = getattr(value, "gi_frame", None)
        return [frame.f_lasti, dict(frame.f_locals)] if frame else []
    if inspect.ismethod(value):
        return [value.__self__, value.__func__]
    if inspect.isbuiltin(value):
        return [value.__name__, value.__self__]
    if isinstance(value, property):
        return [value.fget]
    if wrapped := inspect.getattr_static(value, "__wrapped__", None):
        return [getattr(value, "__wrapped__", wrapped)]
    try:
        with ignoring_warnings():
            reduced = value.__reduce_ex__(4)
    except Exception:  # a lock or an open file
        return [getattr(value, "__dict__", None)]
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced[1:]]
