"""The rules or the losses that have a name, and finding one by its spelling."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from proofcheck.errors import InputError, unknown_name

from .arithmetic import exact


def is_own(spelling: str) -> bool:
    """Return whether the text names a user's function, as FILE.py:FUNCTION does."""
    return bool(re.search(r"(?i)\.py(:[^:]*)?$", spelling))


def one_or_many(given: Any) -> list[Any]:
    """Return a list. A single name, function, rule or loss stands for a list of one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named, covariant=True)


@dataclass(frozen=True)
class WithArgument(Generic[T]):
    """Entries that take an argument, as `top:2` does."""

    name: str
    separator: str
    example: str
    build: Callable[[str], T]

    @classmethod
    def counted(
        cls, name: str, separator: str, build: Callable[[str, int], T]
    ) -> "WithArgument[T]":
        """Make entries whose argument counts labels. `build` takes the full name and the count."""

        def with_count(argument: str) -> T:
            if (count := exact(argument)).denominator != 1 or not 1 <= count < 10**6:
                raise InputError(
                    f"{name}{separator}K needs a whole number, at least 1; got {count}"
                )
            return build(f"{name}{separator}{count}", int(count))

        return cls(name, separator, "2", with_count)

    def __str__(self) -> str:
        return f"{self.name}{self.separator}{self.example}"


@dataclass(frozen=True)
class Registry(Generic[T]):
    kind: str
    entries: Sequence[T]
    families: Sequence[WithArgument[T]]

    def __iter__(self) -> Iterator[T]:
        """Yield every entry, and an example of each family."""
        yield from self.entries
        yield from (family.build(family.example) for family in self.families)

    def named(self, text: str) -> T:
        for entry in self.entries:
            if entry.name == text:
                return entry
        for family in self.families:
            name, _, argument = (part.strip() for part in text.partition(family.separator))
            if name == family.name:
                if not argument:
                    raise InputError(f"{name} needs an argument, as in {family}")
                return family.build(argument)
        raise unknown_name(self.kind, text, [entry.name for entry in self])
