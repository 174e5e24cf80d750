"""Reading JSON strictly. This checks the shape of a file alone, and believes nothing in it."""

import json
import re
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

from .errors import Rejected, quoted
from .limits import MAX_BYTES, MAX_GIVEN, MAX_VALUES, require_at_most

FORMAT, LATEST_FORMAT = 1, 2  # the first is written wherever it serves, so that old kernels read it

_NUMBER = re.compile(r"-?[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
_KINDS = {dict: "an object", list: "a list", str: "a string", int: "an integer", bool: "a boolean"}
T = TypeVar("T")


def load(text: str | bytes) -> dict[str, Any]:
    """Return the JSON of a certificate of any kind."""
    require_at_most(MAX_BYTES, len(text), "the size of a certificate in bytes")
    content = text.encode(errors="replace") if isinstance(text, str) else text
    require_at_most(MAX_VALUES, sum(map(content.count, b",:[{")), "the number of JSON values")
    try:
        document = json.loads(
            text, object_pairs_hook=_unique, parse_float=_inexact, parse_constant=_inexact
        )
    except (ValueError, RecursionError) as error:
        raise Rejected(f"not valid JSON: {error}") from None
    version = typed(document, dict, "a certificate").get("format")
    if type(version) is not int or version not in (FORMAT, LATEST_FORMAT):
        raise Rejected(f"format must be {FORMAT} or {LATEST_FORMAT}, found {quoted(version)}")
    return dict(document)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Rejected(f"duplicate key {quoted(key)}")
        found[key] = value
    return found


def _inexact(text: str) -> NoReturn:
    raise Rejected(f'found the float {quoted(text)}; exact numbers are strings such as "3/8"')


def typed(value: Any, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        required = _KINDS[kind]
        raise Rejected(f"{what} must be {required}, found {quoted(value)}")
    return value


def fields(value: Any, what: str, required: str, optional: str = "") -> None:
    found = set(typed(value, dict, what))
    if missing := set(required.split()) - found:
        raise Rejected(f"{what} lacks the field {min(missing)!r}")
    if unknown := found - set(required.split()) - set(optional.split()):
        raise Rejected(f"{what} has the unknown field {quoted(min(unknown))}")


def number(value: Any, what: str) -> Fraction:
    if not _NUMBER.fullmatch(typed(value, str, what)):
        raise Rejected(f'{what} must be an exact number such as "3/8", found {quoted(value)}')
    return Fraction(value)


def given_in(claim: dict[str, Any]) -> tuple[str, ...]:
    given = typed(claim["given"], list, "given")
    require_at_most(MAX_GIVEN, len(given), "the number of assumptions")
    return tuple(typed(text, str, "an assumption") for text in given)
