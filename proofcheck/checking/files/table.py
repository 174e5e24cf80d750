"""Reading the keys of one table, so that a mistake knows its place in the document."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from proofcheck.errors import InputError, unknown_name

Place = tuple[str | int, ...]  # such as ("claim", 0, "bound")
T = TypeVar("T")

_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false"}


class Mistake(InputError):
    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place


class KeyTable:
    def __init__(self, values: Any, place: Place) -> None:
        if type(values) is not dict:
            raise Mistake(place, f"expected a table of keys and values; got {values!r:.60}")
        self.values: dict[str, Any] = values
        self.place = place

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @contextmanager
    def blaming(self, *key: str) -> Iterator[None]:
        """Report bad input as a mistake at this key, or in the whole table if no key is given."""
        try:
            yield
        except Mistake:
            raise
        except InputError as error:
            raise Mistake((*self.place, *key), str(error)) from None

    def require_keys(self, known: Collection[str], needed: Collection[str] = ()) -> None:
        for key in self.values:
            if key not in known:
                raise Mistake((*self.place, key), str(unknown_name("key", str(key), known)))
        if missing := [key for key in needed if key not in self]:
            raise Mistake(self.place, f"this table lacks {' and '.join(missing)}")

    def get(self, key: str, kind: type[T], default: T) -> T:
        return self._of_kind(key, kind, self.values.get(key, default))

    def list_of(self, key: str, kind: type[T]) -> tuple[T, ...]:
        """Return the values of a key. A single value counts as a list of one."""
        found = self.values.get(key, [])
        listed = found if type(found) is list else [found]
        return tuple(self._of_kind(key, kind, value) for value in listed)

    def accepted_by(self, parse: Callable[[T], Any], key: str, value: T) -> T:
        with self.blaming(key):
            parse(value)
        return value

    def _of_kind(self, key: str, kind: type[T], value: Any) -> T:
        if type(value) is not kind:
            raise Mistake((*self.place, key), f"{key} needs {_KINDS[kind]}; got {value!r:.60}")
        return value
