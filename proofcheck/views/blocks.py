"""The parts of a document. Their text is plain: each renderer escapes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from proofcheck.formulas.typeset import for_reading
from proofcheck.kernel.expression import Expression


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
class FileLink:
    text: str
    path: str  # within a report's folder


@dataclass(frozen=True)
class Badge:
    text: str  # a verdict


@dataclass(frozen=True)
class InlineMath:
    formula: Expression

    @property
    def text(self) -> str:
        return for_reading(self.formula)


Inline = str | Strong | Code | Link | FileLink | Badge | InlineMath
Text = Inline | tuple[Inline, ...]


def inlines(text: Text) -> tuple[Inline, ...]:
    return text if isinstance(text, tuple) else (text,)


def words_of(text: Text) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in inlines(text))


def printable(text: str) -> str:
    """Spell out control characters, so that no name steers a terminal or reverses a line."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


@dataclass(frozen=True)
class Heading:
    level: int  # 1 and 2 are a report's own
    text: str
    anchor: str = ""
    badge: Badge | None = None
    is_folded: bool = False  # in HTML, until the next heading of its level; it needs an anchor


@dataclass(frozen=True)
class Paragraph:
    text: Text
    is_aside: bool = False


@dataclass(frozen=True)
class Proved:
    """A statement that LaTeX sets as a theorem."""

    name: str
    text: Text


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True)
class Math:
    latex: str  # always our own, never a user's


@dataclass(frozen=True)
class Command:
    line: str


@dataclass(frozen=True)
class Listing:
    text: str  # formal text of our own, whose lines are kept


@dataclass(frozen=True)
class Figure:
    name: str
    description: str
    draw: Callable[[], bytes]  # a PNG; only the formats with pictures wait for it
    inches: float


Block = Heading | Paragraph | Proved | Bullets | Table | Math | Command | Listing | Figure


def title(text: str, anchor: str = "") -> Heading:
    """Return the heading of a page."""
    return Heading(3, text, anchor)


def section(text: str) -> Heading:
    return Heading(4, text)


def aside(text: Text) -> Paragraph:
    return Paragraph(text, is_aside=True)
