"""The theorem of the library that proves each claim."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple


@dataclass(frozen=True)
class CoqTheorem:
    """`name`, in the library's `module`, should prove `statement`, which is Coq text.

    `scope` says in words what the statement quantifies over, and `trusts` what the printed claim
    says beyond it.
    """

    module: str
    name: str
    statement: str
    scope: str
    trusts: tuple[str, ...] = ()


def theorem_for(claim_id: str) -> CoqTheorem | None:
    """The repair of a refuted claim has the id `ID/repair`."""
    return _listed().get(claim_id)


class Supremum(NamedTuple):
    """A theorem of the library by which a worst case is `formula` for every n >= start."""

    formula: str
    start: int
    theorem: CoqTheorem


def supremum_of(rule: str, loss: str) -> Supremum | None:
    """Return the library's theorem about this rule's plain regret, if it has one."""
    for entry in _entries("suprema.toml")["supremum"]:
        if rule in entry["rules"] and loss == entry["loss"]:
            scope = f"for every n >= {entry['from']}"
            return Supremum(entry["formula"], entry["from"], _theorem(entry | {"scope": scope}))
    return None


def theorems() -> dict[str, CoqTheorem]:
    """All of them, by the id of their claim."""
    return dict(_listed())


@cache
def _listed() -> dict[str, CoqTheorem]:
    return {claim_id: _theorem(entry) for claim_id, entry in _entries("statements.toml").items()}


@cache
def _entries(file: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))


def _theorem(entry: dict[str, Any]) -> CoqTheorem:
    statement, trusts = entry["statement"].strip(), tuple(entry.get("trusts", ()))
    return CoqTheorem(entry["module"], entry["name"], statement, entry["scope"], trusts)
