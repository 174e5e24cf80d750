"""Markdown with tables and $$ mathematics, as GitHub and Pandoc read it."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from proofcheck.views.blocks import (
    Badge,
    Block,
    Bullets,
    Code,
    Command,
    Figure,
    FileLink,
    Heading,
    Inline,
    InlineMath,
    Link,
    Listing,
    Math,
    Paragraph,
    Proved,
    Strong,
    Table,
    Text,
    inlines,
    printable,
)


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def _block(block: Block) -> str:
    match block:
        case Heading(level, text, anchor):
            target = f'<a id="{quote(anchor)}"></a>\n\n' if anchor else ""
            return f"{target}{'#' * level} {_escaped(text)}"
        case Paragraph(text) | Proved(_, text):
            return _line(text)
        case Bullets(items, numbered):
            marks = (f"{k}." if numbered else "-" for k in range(1, len(items) + 1))
            return "\n".join(f"{mark} {_line(item)}" for mark, item in zip(marks, items))
        case Table(header, rows):
            header = header or [""] * len(rows[0])
            lines = [map(_text, header), ["---"] * len(header), *(map(_text, row) for row in rows)]
            return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        case Math(latex):
            return f"$$\n{latex}\n$$"
        case Command(line):
            return f"```\n{printable(line)}\n```"
        case Listing(text):
            return f"```\n{text}\n```"
        case Figure(name, description):
            return f"![{_escaped(description)}](figures/{name}.png)"


def _line(text: Text) -> str:
    """Escape a line of text. At its start, a few more characters have a meaning."""
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", _text(text).lstrip())


def _text(text: Text) -> str:
    return "".join(map(_inline, inlines(text)))


def _inline(part: Inline) -> str:
    match part:
        case Strong(text) | Badge(text):
            return f"**{_escaped(text)}**"
        case Code(text):
            return f"`{printable(text)}`" if re.fullmatch("[^`|<]+", text) else _escaped(text)
        case Link(text, anchor):
            return f"[{_escaped(text)}](#{quote(anchor)})"
        case FileLink(text, path):
            return f"[{_escaped(text)}]({quote(path)})"
        case InlineMath(text=text):
            return _escaped(text)
    return _escaped(part)


def _escaped(text: str) -> str:
    plain = re.sub(r"[\\`*_\[\]|$#~^]", r"\\\g<0>", printable(re.sub(r"[ \t\n]", " ", text)))
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
