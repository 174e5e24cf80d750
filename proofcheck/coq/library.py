"""Finding Coq, and compiling each file of the library once, when a proof first needs it."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from zlib import crc32

from proofcheck.errors import InputError
from proofcheck.files import make_folder
from proofcheck.progress import Clock

ROOT = "Proofcheck"  # the name by which Coq knows the library
RECHECK_COMMAND = (
    f"for file in $(coqdep -Q . {ROOT} -sort $(find . -name '*.v')); "
    f'do coqc -q -Q . {ROOT} "$file" || exit 1; done'
)

_THEORIES = Path(__file__).with_name("theories")
_REQUIRE = re.compile(rf"^From {ROOT} Require (?:Import |Export )?(.*?)\.$", re.M | re.S)
_DIGEST = "digest"  # of a compiled file, so that a damaged cache is noticed
_LOOKING_UP = 0.05  # seconds in which a file that is compiled already is found
MAX_COMPILERS = 4  # at a time; each takes about half a gigabyte
TRIED = "Coq 8.16 and 8.20"
_INSTALL = "on Debian or Ubuntu run apt-get install coq, or see https://coq.inria.fr/download"


class MissingCoq(InputError):
    """Coq is not installed. The message says how to install it."""


def _compiler() -> list[str] | None:
    """Return the compiler's command. From version 9 on Coq is Rocq, and may lack `coqc`."""
    commands = (command for command in (["coqc"], ["rocq", "compile"]) if shutil.which(command[0]))
    return next(commands, None)


def available() -> bool:
    return _compiler() is not None


def require_coq() -> None:
    if not available():
        raise MissingCoq(f"this needs Coq, and neither coqc nor rocq is on the PATH: {_INSTALL}")


def library_files() -> dict[str, str]:
    """Return the text of each file of the library, by its relative name."""
    files = sorted(_THEORIES.rglob("*.v"))
    return {file.relative_to(_THEORIES).as_posix(): file.read_text("utf-8") for file in files}


def coqc(
    *arguments: str, folder: Path | None = None, timeout: float | None = None
) -> subprocess.CompletedProcess[str]:
    """Run Coq's compiler, without the user's start-up file."""
    require_coq()
    return subprocess.run(
        [*(_compiler() or ()), "-q", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
        check=False,
    )


def complaint(result: subprocess.CompletedProcess[str]) -> str:
    """Return Coq's error, on one line."""
    _, _, error = result.stderr.rpartition("Error:")
    return " ".join(error.split())[:500] or f"coqc ended with status {result.returncode}"


def load_path_for(source: str, clock: Clock) -> list[str]:
    """Return the options with which Coq finds what a source requires, which is compiled if need be.

    The clock shows the progress, and loses no time.
    """
    files, needs = library_files(), dict[str, list[str]]()
    waiting = _required_by(source)
    while waiting:
        if (name := waiting.pop()) not in needs and name in files:
            needs[name] = _required_by(files[name])
            waiting += needs[name]
    jobs: dict[str, Future[dict[str, Path]]] = {}

    def with_its_needs(name: str) -> dict[str, Path]:
        below = {x: at for other in needs[name] for x, at in jobs[other].result().items()}
        return below | {name: _compiled(name, files[name], below)}

    # A file waits only for files before it, and those have been started.
    order, folders = list(TopologicalSorter(needs).static_order()), dict[str, Path]()
    _version()  # so that only a compilation keeps a job waiting
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_COMPILERS))
    try:
        for name in order:
            jobs[name] = pool.submit(with_its_needs, name)
        with clock.paused():
            for done, name in enumerate(order):
                if wait([jobs[name]], _LOOKING_UP).not_done:
                    clock.report("compiling the Coq library, once", done, len(order))
                folders |= jobs[name].result()
    finally:
        pool.shutdown(cancel_futures=True)
    return _as_options(folders.values())


def _as_options(folders: Iterable[Path]) -> list[str]:
    return [option for folder in folders for option in ("-Q", str(folder), ROOT)]


def _compiled(name: str, text: str, below: Mapping[str, Path]) -> Path:
    """Return the folder that holds one compiled file. It is built if it is missing or damaged."""
    digests = {other: (folder / _DIGEST).read_text("utf-8") for other, folder in below.items()}
    inputs = json.dumps([_version(), name, text, digests], sort_keys=True)
    folder = _cache() / hashlib.sha256(inputs.encode()).hexdigest()[:24]
    if _is_whole(folder, name):
        return folder
    make_folder(folder.parent)
    with _one_at_a_time(folder.with_suffix(".lock")):
        if not _is_whole(folder, name):
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix="draft-") as scratch:
                draft = Path(scratch, "library")
                _compile(name, text, draft, _as_options(below.values()))
                (draft / _DIGEST).write_text(_digest(draft, name), "utf-8")
                if not _is_whole(folder, name):  # without a lock, another process may be first
                    shutil.rmtree(folder, ignore_errors=True)
                    draft.rename(folder)
    return folder


@cache
def _version() -> str:
    return coqc("--version").stdout


def _digest(folder: Path, name: str) -> str:
    return str(crc32((folder / name).with_suffix(".vo").read_bytes()))


def _is_whole(folder: Path, name: str) -> bool:
    try:
        return (folder / _DIGEST).read_bytes() == _digest(folder, name).encode()
    except OSError:
        return False


def _cache() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches, "proofcheck", "coq").absolute()


@contextmanager
def _one_at_a_time(lock: Path) -> Iterator[None]:
    """Hold a lock. This only saves work: it is the renaming that keeps the cache whole."""
    with lock.open("w") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _compile(name: str, text: str, folder: Path, load_path: list[str]) -> None:
    (folder / name).parent.mkdir(parents=True)
    (folder / name).write_text(text, "utf-8")
    if (result := coqc("-noglob", *load_path, "-Q", ".", ROOT, name, folder=folder)).returncode:
        found = _version().partition("\n")[0]
        raise InputError(
            f"{name} of the Coq library does not compile: {complaint(result)} "
            f"The library is known to compile with {TRIED}, and this is: {found}"
        )


def _required_by(text: str) -> list[str]:
    modules = (module for listed in _REQUIRE.findall(text) for module in listed.split())
    return [module.replace(".", "/") + ".v" for module in modules]
