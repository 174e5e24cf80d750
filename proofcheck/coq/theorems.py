"""The theorem of the library that proves each claim."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class CoqTheorem:
    """`name`, in the library's `module`, should prove `statement`, which is Coq text.

    `scope` says in words what the statement quantifies over, and `trusts` what the printed claim
    says beyond it. The statement is read with the library's file of `definitions` alone in scope.
    """

    module: str
    name: str
    statement: str
    scope: str
    trusts: tuple[str, ...] = ()
    definitions: str = "ThesisDefinitions"


def theorem_for(claim_id: str) -> CoqTheorem | None:
    """Return the library's theorem for a claim. A refuted claim's repair has the id `ID/repair`."""
    return _listed().get(claim_id)


def theorems() -> dict[str, CoqTheorem]:
    """Return every theorem of the library that proves a claim, by the claim's id."""
    return dict(_listed())


@cache
def _listed() -> dict[str, CoqTheorem]:
    """Read statements/, which has a file for each source. Its `definitions` apply to all of it."""
    listed: dict[str, CoqTheorem] = {}
    for file in sorted(Path(__file__).with_name("statements").glob("*.toml")):
        entries = dict(entries_of(f"statements/{file.name}"))
        common = {"definitions": entries.pop("definitions")}
        listed |= {claim_id: _theorem(common | entry) for claim_id, entry in entries.items()}
    return listed


@cache
def entries_of(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / file).read_text("utf-8"))


def _theorem(entry: dict[str, Any]) -> CoqTheorem:
    tidied = {"statement": entry["statement"].strip(), "trusts": tuple(entry.get("trusts", ()))}
    return CoqTheorem(**entry | tidied)
