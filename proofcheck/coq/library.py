"""Finding Coq, and compiling the library once for each version of it and of the sources."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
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
_MANIFEST = "digests.json"  # of each compiled file, so that a damaged cache is noticed
MAX_COMPILERS = 4  # at a time; each takes about half a gigabyte
TRIED = "Coq 8.16 and 8.20"
_INSTALL = "on Debian or Ubuntu run apt-get install coq, or see https://coq.inria.fr/download"


class MissingCoq(InputError):
    """Coq is not installed. The message says how to install it."""


def _compiler() -> list[str] | None:
    """Coq was renamed Rocq with version 9, which need not install `coqc`."""
    commands = (command for command in (["coqc"], ["rocq", "compile"]) if shutil.which(command[0]))
    return next(commands, None)


def available() -> bool:
    return _compiler() is not None


def prepare(clock: Clock) -> None:
    """Compile the library now if that is needed, so that the clock can show the progress."""
    with clock.paused():
        compiled_library(clock)


def require_coq() -> None:
    if not available():
        raise MissingCoq(f"this needs Coq, and neither coqc nor rocq is on the PATH: {_INSTALL}")


def library_files() -> dict[str, str]:
    """The text of each file of the library, by its relative name."""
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
    """Coq's error, on one line."""
    _, _, error = result.stderr.rpartition("Error:")
    return " ".join(error.split())[:500] or f"coqc ended with status {result.returncode}"


def compiled_library(clock: Clock | None = None) -> Path:
    """Return the folder of the compiled library. It is built if it is missing or damaged."""
    files, version = library_files(), coqc("--version").stdout
    key = hashlib.sha256(json.dumps([version, files], sort_keys=True).encode()).hexdigest()
    folder = _cache() / key[:24]
    if _is_whole(folder):
        return folder
    make_folder(folder.parent)
    with _one_at_a_time(folder.with_suffix(".lock")):
        if not _is_whole(folder):
            with tempfile.TemporaryDirectory(dir=folder.parent, prefix="draft-") as scratch:
                draft = Path(scratch, "library")
                _compile(files, draft, version, clock or Clock())
                (draft / _MANIFEST).write_text(_digests(draft), "utf-8")
                if not _is_whole(folder):  # without a lock, another process may get there first
                    shutil.rmtree(folder, ignore_errors=True)
                    draft.rename(folder)
    return folder


def _digests(folder: Path) -> str:
    compiled = sorted(folder.rglob("*.vo"))
    return json.dumps({x.relative_to(folder).as_posix(): crc32(x.read_bytes()) for x in compiled})


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _MANIFEST).read_bytes() == _digests(folder).encode()
    except OSError:
        return False


def _cache() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches, "proofcheck", "coq").absolute()


@contextmanager
def _one_at_a_time(lock: Path) -> Iterator[None]:
    """This only saves work: it is the renaming that keeps the cache whole."""
    with lock.open("w") as file:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _compile(files: Mapping[str, str], folder: Path, version: str, clock: Clock) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    needs = {name: _required_by(text) for name, text in files.items()}
    order = list(TopologicalSorter(needs).static_order())

    jobs: dict[str, Future[None]] = {}

    def compiled(name: str) -> None:
        for other in needs[name]:
            jobs[other].result()
        if (result := coqc("-noglob", "-Q", ".", ROOT, name, folder=folder)).returncode:
            found = version.partition("\n")[0]
            raise InputError(
                f"{name} of the Coq library does not compile: {complaint(result)} "
                f"The library is known to compile with {TRIED}, and this is: {found}"
            )

    # A file waits only for files before it, and those have been started.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_COMPILERS))
    try:
        for name in order:
            jobs[name] = pool.submit(compiled, name)
        for name in clock.each(order, "compiling the Coq library, once"):
            jobs[name].result()
    finally:
        pool.shutdown(cancel_futures=True)


def _required_by(text: str) -> list[str]:
    modules = (module for listed in _REQUIRE.findall(text) for module in listed.split())
    return [module.replace(".", "/") + ".v" for module in modules]
