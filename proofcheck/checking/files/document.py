"""What the tables of a claims file mean. Both forms of file become such tables."""

import re
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from inspect import isfunction
from typing import Any, cast, get_args

from proofcheck.checking.claim import Claim, Remarker, Repair, stated
from proofcheck.checking.results import Kind
from proofcheck.checking.source import Source
from proofcheck.checking.statements.conditions import Holds
from proofcheck.checking.statements.inequalities import LossRelation
from proofcheck.checking.statements.ranged import RangedRegret
from proofcheck.checking.statements.regrets import Regret, Relation, require_relation, stated_bound
from proofcheck.checking.statements.statement import Statement
from proofcheck.checking.statements.surrogates import Consistent
from proofcheck.errors import InputError, unknown_name
from proofcheck.kernel.names import PARAMETER
from proofcheck.model.arithmetic import tidy
from proofcheck.model.assumptions import as_assumptions
from proofcheck.model.estimates import as_error
from proofcheck.model.losses import as_loss
from proofcheck.model.own.loss import OwnLoss
from proofcheck.model.registry import is_own
from proofcheck.model.rules import as_rule
from proofcheck.model.rules.own import Own
from proofcheck.prover.parameters.reading import letters_in
from proofcheck.surrogates.matrices import is_matrix

from .table import KeyTable, Mistake

_SOURCE_KEYS = ("key", "title", "authors", "year", "venue", "url", "version")
_CLAIM_KEYS = ("id", "title", "notes", "sizes")
_NEEDED = ("rule", "loss", "relation", "bound")
_REPAIRABLE = (
    "relation",
    "bound",
    "given",
    "error",
    "ratio",
    "from",
    "strict",
    "tie_free",
    "where",
)
_REGRET_KEYS = ("rule", "loss", *_REPAIRABLE, "splits", "repair")


def claims_of_user(document: Any, file: str) -> list[Claim]:
    top = KeyTable(document, ())
    top.require_keys(["source", "claim"])
    source = source_of(document, file)
    return [claim.published_in(source) for claim in _distinct(map(claim_of, _entries(top)))]


def claims_of_paper(document: Any, remarks: Mapping[str, Remarker]) -> list[Claim]:
    """Read a file of the catalogue. It has no [source] table, and its claims may have formulas."""
    top = KeyTable(document, ())
    top.require_keys(["claim"])
    entries = _entries(top)
    if unused := set(remarks) - {entry.get("id", str, "") for entry in entries}:
        raise Mistake((), f"there are remarks on {', '.join(sorted(unused))}, but no such claim")
    return _distinct(claim_of(entry, remarks) for entry in entries)


def source_of(document: Mapping[str, Any], file: str) -> Source:
    if "source" not in document:
        raise Mistake((), "it needs a [source] table with a key and a title")
    table = KeyTable(document["source"], ("source",))
    table.require_keys(_SOURCE_KEYS, needed=["key", "title"])
    key, url = _name(table, "key"), table.get("url", str, "")
    if files("proofcheck").joinpath("papers", key.lower(), "__init__.py").is_file():
        raise Mistake(("source", "key"), f"the catalogue has the key {key!r}; choose another")
    if url and not re.fullmatch(r"https?://\S+", url):
        raise Mistake(("source", "url"), f"url needs to start with https://; got {url!r}")
    return Source(
        key=key,
        title=table.get("title", str, "").strip() or key,
        authors=tuple(filter(str.strip, table.list_of("authors", str))),
        year=table.get("year", int, 0) or None,
        venue=table.get("venue", str, ""),
        url=url,
        version=table.get("version", str, ""),
        file=file,
    )


def _entries(top: KeyTable) -> list[KeyTable]:
    if type(entries := top.values.get("claim", [])) is not list:
        raise Mistake(("claim",), "each claim starts with [[claim]], in double brackets")
    if not entries:
        raise Mistake((), "it has no [[claim]]")
    return [KeyTable(entry, ("claim", place)) for place, entry in enumerate(entries)]


def _distinct(claims: Iterable[Claim]) -> list[Claim]:
    by_id: dict[str, Claim] = {}
    for place, claim in enumerate(claims):
        if by_id.setdefault(claim.id.lower(), claim) is not claim:
            raise Mistake(("claim", place, "id"), f"an earlier claim has the id {claim.id!r} too")
    return list(by_id.values())


def claim_of(entry: KeyTable, remarks: Mapping[str, Remarker] | None = None) -> Claim:
    """Read one entry. A user's has `remarks` None, and may not print an unchecked formula."""
    common = _CLAIM_KEYS if remarks is None else (*_CLAIM_KEYS, "formula")
    statement, id = _statement(entry, common), _name(entry, "id")
    claim = stated(
        id,
        entry.get("title", str, id),
        statement,
        formula=entry.get("formula", str, ""),
        conventions=entry.list_of("notes", str),
        sizes=entry.list_of("sizes", int),
        remarks=remarks.get(id) if remarks else None,
        repair=_repair(entry) if "repair" in entry else None,
    )
    return entry.accepted_by(lambda claim: claim.sizes_for(None), "sizes", claim)


def _statement(entry: KeyTable, common: tuple[str, ...]) -> Statement:
    if "pointwise" in entry:
        entry.require_keys([*common, "pointwise"], needed=["id"])
        with entry.blaming("pointwise"):
            return LossRelation(tuple(map(tidy, entry.list_of("pointwise", str))))
    if "holds" in entry:
        entry.require_keys([*common, "holds", "given", "from"], needed=["id"])
        if not is_code(condition := entry.values["holds"]):
            raise Mistake((*entry.place, "holds"), "holds needs a function, in a Python file")
        with entry.blaming():
            return Holds(condition, _given(entry), _start(entry))
    if "surrogate" in entry:
        return _consistent(entry, common)
    entry.require_keys(
        [*common, *_REGRET_KEYS, "pointwise", "holds", "surrogate"], needed=["id", *_NEEDED]
    )
    return _regret(entry)


def _consistent(entry: KeyTable, common: tuple[str, ...]) -> Consistent:
    keys = "surrogate", "loss", "consistent", "link", "given", "from"
    entry.require_keys([*common, *keys], needed=["id", *keys[:3]])
    names = {key: entry.get(key, str, "") for key in ("surrogate", "loss", "link")}
    for key in (key for key, name in names.items() if is_own(name) or is_matrix(name)):
        raise Mistake((*entry.place, key), "a claims file reads no other file; use `consistency`")
    with entry.blaming():
        return Consistent(
            names["surrogate"],
            names["loss"],
            holds=entry.get("consistent", bool, True),
            link=names["link"] or None,
            given=_given(entry),
            start=_start(entry),
        )


def _regret(entry: KeyTable) -> Regret | RangedRegret:
    relation = entry.accepted_by(require_relation, "relation", tidy(entry.get("relation", str, "")))
    bound = entry.values["bound"]
    bound = str(bound) if type(bound) is int else entry.get("bound", str, "")
    error = entry.get("error", str, "")
    options: dict[str, Any] = {
        key: entry.get(key, bool, False) for key in ("ratio", "strict", "tie_free")
    }
    given, where = entry.list_of("given", str), entry.list_of("where", str)
    names = [entry.values["rule"], entry.values["loss"], error, *given, f":{bound}"]
    if where or any(map(letters_in, names)):
        rule, loss = (_name_or_function(entry, key, str) for key in ("rule", "loss"))
        with entry.blaming():
            parts = rule, loss, cast(Relation, relation), bound, given, _start(entry)
            return RangedRegret(*parts, error or None, **options, where=where)
    with entry.blaming():
        return Regret(
            _name_or_function(entry, "rule", as_rule),
            _name_or_function(entry, "loss", as_loss),
            cast(Relation, relation),
            entry.accepted_by(stated_bound, "bound", bound),
            given=_given(entry),
            start=_start(entry),
            error=entry.accepted_by(as_error, "error", error) if "error" in entry else None,
            **options,
            splits=entry.get("splits", int, 0) if "splits" in entry else None,
        )


def _repair(entry: KeyTable) -> Repair:
    """Return the entry's statement, with the repair's keys in place of its own."""
    changes = KeyTable(entry.values["repair"], (*entry.place, "repair"))
    general = [key for key in ("rule", "loss") if _generalises(changes.values.get(key), entry, key)]
    changes.require_keys(["kind", *_REPAIRABLE, *general], needed=["kind"])
    if (kind := changes.get("kind", str, "")) not in get_args(Kind):
        raise Mistake((*changes.place, "kind"), str(unknown_name("kind", kind, get_args(Kind))))
    return Repair(cast(Kind, kind), _regret(KeyTable(entry.values | changes.values, changes.place)))


def _generalises(name: Any, entry: KeyTable, key: str) -> bool:
    """Return whether a repair's rule or loss is the entry's own, with letters for its numbers."""
    if not letters_in(name) or not isinstance(first := entry.values[key], str):
        return False
    pattern = "[0-9./]+".join(map(re.escape, re.split(PARAMETER, tidy(name))))
    return bool(re.fullmatch(pattern, tidy(first)))


def is_code(value: Any) -> bool:
    """Return whether a value is a user's function, or stands for one in another process."""
    return isfunction(value) or isinstance(value, Own | OwnLoss)


def _name_or_function(entry: KeyTable, key: str, parse: Callable[[str], Any]) -> Any:
    if is_code(entry.values[key]):
        return entry.values[key]
    with entry.blaming(key):
        if ".py" in (name := entry.get(key, str, "")).lower():
            raise InputError(
                f"a name in a claims file runs no code; for your own {key}, write the claim in "
                "a Python file and pass the function itself"
            )
    return entry.accepted_by(parse, key, name)


def _given(entry: KeyTable) -> tuple[str, ...]:
    return entry.accepted_by(as_assumptions, "given", entry.list_of("given", str))


def _start(entry: KeyTable) -> int:
    if (start := entry.get("from", int, 2)) < 2:
        raise Mistake((*entry.place, "from"), f"a claim starts at n = 2 or later; got {start}")
    return start


def _name(table: KeyTable, key: str) -> str:
    """Return a key's value, which must be fit to be part of a file's name."""
    if not re.fullmatch(r"[a-zA-Z0-9][a-zA-Z0-9._-]{0,63}", name := table.get(key, str, "")):
        raise Mistake(
            (*table.place, key),
            f"{key} needs up to 64 letters, digits, dots and hyphens, as in 'lemma-1'; "
            f"got {name!r:.80}",
        )
    return name
