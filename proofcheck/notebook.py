"""The HTML in which results show themselves in a notebook. All text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape


def html_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(c))}</{tag}>" for c in cells) + "</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"


def html_paragraph(text: str, title: str = "") -> str:
    return f"<p>{f'<b>{escape(title)}</b> ' if title else ''}{escape(text)}</p>"
