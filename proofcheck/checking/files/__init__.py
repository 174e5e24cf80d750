"""Reading a user's claims file. Such a file holds statements, and cannot assert a verdict."""

from pathlib import Path

from proofcheck.checking.claim import Claim
from proofcheck.data.text import suffix
from proofcheck.errors import InputError
from proofcheck.progress import Clock

from .python_form import claims_in_python
from .toml_form import claims_in_toml


def is_claims_file(name: str) -> bool:
    return suffix(Path(name)) in (".toml", ".py")


def claims_in(path: Path, clock: Clock | None = None) -> list[Claim]:
    """Return the claims of FILE.toml or FILE.py. Each has the path as its `origin.file`."""
    match suffix(path):
        case ".toml":
            return claims_in_toml(path)
        case ".py":
            return claims_in_python(path, clock or Clock())
    raise InputError(f"{path}: the name of a claims file ends in .toml or .py")
