"""Saving what a verdict rests on, for others to check with other tools."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from proofcheck.coq import library_files
from proofcheck.files import write_files

from .results import Result


def evidence_files(result: Result) -> dict[str, str]:
    """Return the text of each certificate and SMT-LIB obligation by file name, proofs first."""
    findings, name = list(result.with_related()), result.id.replace("/", "-")
    obligations = (obligation for finding in findings for obligation in finding.obligations)
    files: dict[str, str] = {}
    for place, finding in enumerate(findings):
        stem = f"{name}-remark-{place}" if place else name
        files |= {f"{stem}-{part}.json": text for part, text in finding.certificates.items()}
        for worst in finding.worst_cases:
            if worst.certificate:
                files[worst.file_name] = worst.certificate
            elif worst.example:
                files[worst.file_name.replace(".json", "-witness.json")] = str(worst.example)
    return files | {f"{name}-{k:03}.smt2": o.script for k, o in enumerate(obligations, start=1)}


class CheckedFile(NamedTuple):
    """A file that Coq accepted. `proof` is the library's file that proves it, if there is one."""

    name: str
    source: str
    proof: str | None


def checked_in_coq(result: Result) -> Iterator[CheckedFile]:
    for place, finding in enumerate(result.with_related()):
        proof = finding.coq_module and finding.coq_module.replace(".", "/") + ".v"
        for part, source in finding.coq_sources.items():
            stem = re.sub(r"\W", "_", f"Checked_{result.id}_{place}_{part}", flags=re.ASCII)
            yield CheckedFile(f"{stem}.v", source, proof if part == "theorem" else None)


def coq_files(results: Iterable[Result]) -> dict[str, str]:
    """Return the files that Coq accepted and the library that they need, by relative path."""
    files = {x.name: x.source for result in results for x in checked_in_coq(result)}
    return files and library_files() | files


def save_evidence(result: Result, folder: Path) -> None:
    in_coq = {f"coq/{name}": text for name, text in coq_files([result]).items()}
    write_files(folder, evidence_files(result) | in_coq)
