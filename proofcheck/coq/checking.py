"""Having Coq check one statement, and reading what its proof assumes."""

import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent

from proofcheck.errors import InputError
from proofcheck.progress import Clock

from .library import ROOT, complaint, coqc, load_path_for
from .theorems import CoqTheorem

# The standard library's axioms for the real numbers and classical logic, with their modules.
STANDARD_AXIOMS = {
    "sig_forall_dec": "Reals.ClassicalDedekindReals",
    "sig_not_dec": "Reals.ClassicalDedekindReals",
    "functional_extensionality_dep": "Logic.FunctionalExtensionality",
    "classic": "Logic.Classical_Prop",
}

# Once these modules are imported, Coq prints any other axiom of the same name with a prefix.
_MODULES = "\n  ".join(sorted(set(STANDARD_AXIOMS.values())))
_ASSUMPTIONS = f"\nFrom Coq Require Import\n  {_MODULES}.\nPrint Assumptions checked.\n"


@dataclass(frozen=True)
class CoqCheck:
    """Whether Coq accepted `source` in this run, on the standard library's axioms alone.

    `axioms` are those that the proof uses, and `reason` says why it was not accepted.
    """

    accepted: bool
    reason: str | None
    axioms: tuple[str, ...]
    source: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.accepted


def check_theorem(
    theorem: CoqTheorem, timeout: float | None = None, clock: Clock | None = None
) -> CoqCheck:
    """Check that the library's theorem proves the expected statement.

    `timeout` is in seconds, and does not count the first compilation of the library.
    """
    return check_source(theorem_source(theorem), timeout, clock)


def theorem_source(theorem: CoqTheorem) -> str:
    """Return the file to check. The theorem's module is not imported, so it redefines no word."""
    return (
        f"From {ROOT} Require Import {theorem.definitions}.\n"
        f"From {ROOT} Require {theorem.module}.\n\n"
        f"Theorem checked :\n{indent(theorem.statement, '  ')}.\n"
        f"Proof. exact {ROOT}.{theorem.module}.{theorem.name}. Qed.\n"
    )


def check_source(source: str, timeout: float | None = None, clock: Clock | None = None) -> CoqCheck:
    """Compile a file that proves a theorem named `checked`, and prints nothing."""
    if timeout is not None and not timeout >= 0:
        raise InputError(f"timeout must be a number of seconds, at least 0; got {timeout!r}")
    load_path, source = load_path_for(source, clock or Clock()), source + _ASSUMPTIONS
    with tempfile.TemporaryDirectory(prefix="proofcheck-") as folder:
        Path(folder, "Checked.v").write_text(source, "utf-8")
        arguments = "-noglob", *load_path, "Checked.v"
        limit = None if timeout == float("inf") else timeout
        try:
            result = coqc(*arguments, folder=Path(folder), timeout=limit)
        except subprocess.TimeoutExpired:
            return CoqCheck(False, f"Coq did not finish in {timeout:g} s", (), source)
    if result.returncode:
        return CoqCheck(False, f"Coq rejects it: {complaint(result)}", (), source)
    if (axioms := _axioms_in(result.stdout)) is None:
        return CoqCheck(False, "Coq's list of assumptions cannot be read", (), source)
    if others := [name for name in axioms if name not in STANDARD_AXIOMS]:
        reason = f"the proof assumes {', '.join(others)}, beyond the standard library's axioms"
        return CoqCheck(False, reason, axioms, source)
    return CoqCheck(True, None, axioms, source)


def _axioms_in(output: str) -> tuple[str, ...] | None:
    """Read Coq's list of assumptions. Each starts a line, and the rest of its type is indented."""
    match [line for line in output.splitlines() if line and not line[0].isspace()]:
        case ["Closed under the global context"]:
            return ()
        case ["Axioms:", *entries] if entries:
            return tuple(sorted(entry.split()[0] for entry in entries))
    return None
