"""The parts of a document. Their text is plain: each renderer escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str


@dataclass(frozen=True)
class Badge:
    verdict: str


Inline = str | Strong | Code | Link | Badge
Text = Inline | tuple[Inline, ...]


def inlines(text: Text) -> tuple[Inline, ...]:
    return text if isinstance(text, tuple) else (text,)


@dataclass(frozen=True)
class Heading:
    level: int  # from 1, the title
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: Text
    is_aside: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True)
class Formula:
    latex: str  # always our own, never a user's


@dataclass(frozen=True)
class Command:
    line: str


@dataclass(frozen=True)
class Figure:
    name: str
    description: str
    png: bytes
    inches: float


Block = Heading | Paragraph | Bullets | Table | Formula | Command | Figure
