"""Running a user's file, and keeping its text so that another process can run the same."""

import sys
import threading
import types
import zlib
from collections.abc import Sequence
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any, NamedTuple

from proofcheck.files import read_bytes

from .state import is_users

_LOCK = threading.RLock()  # loading changes the interpreter's import path
_HELPERS: set[str] = set()  # modules that an earlier file imported, which may since have changed


class UsersCode(NamedTuple):
    """A file, and the name, file and text of each of the user's modules that it imports."""

    file: str
    folder: str
    source: bytes
    helpers: tuple[tuple[str, str, bytes], ...] = ()

    def to_json(self) -> dict[str, Any]:
        helpers = [[name, file, source.hex()] for name, file, source in self.helpers]
        return self._asdict() | {"source": self.source.hex(), "helpers": helpers}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "UsersCode":
        helpers = tuple((name, file, bytes.fromhex(text)) for name, file, text in saved["helpers"])
        return cls(saved["file"], saved["folder"], bytes.fromhex(saved["source"]), helpers)


def run_file(file: str) -> tuple[UsersCode, dict[str, Any]]:
    """Run the file as it is now on disk. Return its text, and the names that it defines."""
    program = UsersCode(file, str(Path(file).resolve().parent), read_bytes(Path(file)))
    finder = _Helpers(program)
    members = _run(program, finder)
    helpers = tuple((name, *found) for name, found in finder.sources.items())
    return program._replace(helpers=helpers), members


def run_program(program: UsersCode) -> dict[str, Any]:
    return _run(program, _Helpers(program))


def _run(program: UsersCode, finder: "_Helpers") -> dict[str, Any]:
    module = types.ModuleType(f"proofcheck_rule_{zlib.crc32(program.source):08x}")
    module.__file__ = program.file
    with _LOCK:
        for name in _HELPERS:
            sys.modules.pop(name, None)
        _HELPERS.clear()
        sys.modules[module.__name__] = module  # dataclasses look their module up
        sys.path.append(program.folder)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
        try:
            exec(compile(program.source, program.file, "exec"), vars(module))
        finally:
            sys.meta_path.remove(finder)
            sys.path.remove(program.folder)
            _HELPERS.update(finder.sources)
    return vars(module)


class _Helpers(MetaPathFinder):
    """A finder that reads each of the user's modules once, and never from the bytecode cache."""

    def __init__(self, program: UsersCode) -> None:
        self.folder = Path(program.folder)
        self.sources = {name: (file, source) for name, file, source in program.helpers}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if name not in self.sources:
            spec = PathFinder.find_spec(name, path)
            file = (spec and spec.origin) or ""
            if not file.endswith(".py") or not is_users(types.SimpleNamespace(__file__=file)):
                return None
            if not Path(file).resolve().is_relative_to(self.folder):
                return None
            self.sources[name] = file, Path(file).read_bytes()
        file, source = self.sources[name]
        return spec_from_file_location(name, file, loader=_Text(file, source))


class _Text(SourceLoader):
    def __init__(self, file: str, source: bytes) -> None:
        self.file, self.source = file, source

    def get_filename(self, name: str) -> str:
        return self.file

    def get_data(self, path: str) -> bytes:
        return self.source if path == self.file else Path(path).read_bytes()
