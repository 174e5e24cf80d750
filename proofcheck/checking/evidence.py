"""Saving what a verdict rests on, for others to check with other tools."""

import re
from collections.abc import Iterable
from pathlib import Path

from proofcheck.coq import library_files
from proofcheck.files import make_folder, write_text

from .results import Result


def evidence_files(result: Result) -> dict[str, str]:
    """Return the text of each certificate and SMT-LIB obligation, by file name."""
    findings, name = list(result.with_related()), result.id.replace("/", "-")
    worst_cases = (worst for finding in findings for worst in finding.worst_cases)
    obligations = (obligation for finding in findings for obligation in finding.obligations)
    files = {worst.file_name: worst.certificate for worst in worst_cases if worst.certificate}
    for place, finding in enumerate(findings):
        shown = (worst for worst in finding.worst_cases if worst.example and not worst.certificate)
        files |= {w.file_name.replace(".json", "-witness.json"): str(w.example) for w in shown}
        stem = f"{name}-remark-{place}" if place else name
        files |= {f"{stem}-{part}.json": text for part, text in finding.certificates.items()}
    return files | {f"{name}-{k:03}.smt2": o.script for k, o in enumerate(obligations, start=1)}


def coq_files(results: Iterable[Result]) -> dict[str, str]:
    """Return the text of each file that Coq accepted and of its library, by relative path."""
    files = {
        re.sub(r"\W", "_", f"Checked_{result.id}_{place}_{part}", flags=re.ASCII) + ".v": source
        for result in results
        for place, finding in enumerate(result.with_related())
        for part, source in finding.coq_sources.items()
    }
    return files and library_files() | files


def save_evidence(result: Result, folder: Path) -> None:
    in_coq = {f"coq/{name}": text for name, text in coq_files([result]).items()}
    for name, text in (evidence_files(result) | in_coq).items():
        make_folder((folder / name).parent)
        write_text(folder / name, text)
