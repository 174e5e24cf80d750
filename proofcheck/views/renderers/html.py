"""One HTML page that needs no network and runs no script."""

import html
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from urllib.parse import quote

from proofcheck.formulas.typeset import as_mathml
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
    words_of,
)

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body id="{everything}">
{body}
{way_back}</body>
</html>
"""


CONTENTS = "contents"  # the anchor that every part of a long page leads back to
EVERYTHING = "everything"  # the anchor at which every fold is open
PHONE = 40  # characters of a table that fit across one


def as_html(blocks: Sequence[Block]) -> str:
    headings = [block for block in blocks if isinstance(block, Heading)]
    has_contents = any(heading.anchor == CONTENTS for heading in headings)
    links: tuple[Inline, ...] = (Link("↑ Contents", CONTENTS),)
    if any(heading.is_folded for heading in headings):
        links = (Link("Open all", EVERYTHING), " ", *links)
    return _PAGE.format(
        title=escape(headings[0].text),
        style=files(__package__).joinpath("style.css").read_text(encoding="utf-8"),
        everything=EVERYTHING,
        body="\n".join(_with_folds(blocks)),
        way_back=f"<nav>{_text(links)}</nav>\n" if has_contents else "",
    )


def _with_folds(blocks: Sequence[Block]) -> Iterator[str]:
    """A fold is open while the address names it or a part of it, so Back finds it as it was."""
    fold: Heading | None = None
    for block in blocks:
        if fold and isinstance(block, Heading) and block.level <= fold.level:
            yield "</div></section>"
            fold = None
        if isinstance(block, Heading) and block.is_folded and not fold:
            fold, anchor = block, escape(block.anchor)
            link = f'<a class="opener" href="#{anchor}">{_block(replace(block, anchor=""))}</a>'
            yield f'<section class="fold" id="{anchor}">{link}<div>'
        else:
            yield _block(block)
    yield "</div></section>" if fold else ""


def escape(text: str) -> str:
    return html.escape(printable(re.sub(r"[\t\n]", " ", text)))


def for_notebook(blocks: Iterable[Block]) -> str:
    """Return HTML without the page around it, and without what would keep a notebook waiting."""
    return "\n".join(_block(b) for b in blocks if not isinstance(b, Figure | Math | Command))


def _block(block: Block) -> str:
    match block:
        case Heading(level, text, anchor, badge):
            named = f' id="{escape(anchor)}"' if anchor else ""
            return (
                f"<h{level}{named}>{escape(text)}{f' {_inline(badge)}' if badge else ''}</h{level}>"
            )
        case Proved(_, text):
            return f'<p class="theorem">{_text(text)}</p>'
        case Paragraph(text, is_aside):
            return ('<p class="aside">' if is_aside else "<p>") + f"{_text(text)}</p>"
        case Bullets(items, numbered):
            return _tag("ol" if numbered else "ul", *(_tag("li", _text(item)) for item in items))
        case Table():
            return _table(block)
        case Math(latex):
            from proofcheck.views.figures import typeset

            return f'<div class="wide formula">{_image("svg+xml", typeset(latex), latex)}</div>'
        case Command(line) | Listing(line):
            return _tag("pre", "\n".join(map(escape, line.splitlines())))
        case Figure(_, description, draw, inches):
            image = _image("png", draw(), description)
            return f'<figure style="max-width: {inches * 6:g}rem">{image}</figure>'


def _table(table: Table) -> str:
    """On a phone, a table that is too wide has each cell named instead, so that none is cut."""
    titles = table.header or [""] * len(table.rows[0])
    words = (" ".join(map(words_of, column)).split() for column in zip(titles, *table.rows))
    is_wide = sum(max(map(len, column), default=0) + 1 for column in words) > PHONE
    lines = [_tag("tr", *(_tag("th", escape(title)) for title in titles))] if table.header else []
    for row in table.rows:
        named = (f' data-title="{escape(title)}"' if is_wide and title else "" for title in titles)
        lines.append(_tag("tr", *(f"<td{x}>{_text(cell)}</td>" for x, cell in zip(named, row))))
    return f'<div class="{"wide stacked" if is_wide else "wide"}">{_tag("table", *lines)}</div>'


def _tag(name: str, *content: str) -> str:
    return f"<{name}>{''.join(content)}</{name}>"


def _image(kind: str, content: bytes, description: str) -> str:
    source = f"data:image/{kind};base64,{b64encode(content).decode()}"
    return f'<img alt="{escape(description)}" src="{source}">'


def _text(text: Text) -> str:
    return "".join(map(_inline, inlines(text)))


def _inline(part: Inline) -> str:
    match part:
        case Strong(text):
            return _tag("strong", escape(text))
        case Code(text):
            return _tag("code", escape(text))
        case Link(text, anchor):
            return f'<a href="#{escape(anchor)}">{escape(text)}</a>'
        case FileLink(text, path):
            return f'<a href="{quote(path)}">{escape(text)}</a>'
        case InlineMath(formula):
            options = f'displaystyle="true" alttext="{escape(part.text)}"'
            return f"<math {options}>{as_mathml(formula)}</math>"
        case Badge(verdict):
            return f'<span class="badge {escape(verdict)}">{escape(verdict)}</span>'
    return escape(part)
