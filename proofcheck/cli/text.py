"""Building blocks of terminal output. Text is never read as markup."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from proofcheck.verdicts import Verdict

_COLOURS = {Verdict.REFUTED: "red", Verdict.UNDECIDED: "yellow", Verdict.SUPPORTED: "cyan"}


def plain(text: str, style: str = "") -> Text:
    """Control characters are spelt out, so that a file name cannot steer the terminal."""
    return Text("".join(c if c.isprintable() else repr(c)[1:-1] for c in text), style=style)


def heading(text: str) -> Text:
    return Text.assemble("\n", plain(text, "bold"))


def verdict_text(verdict: Verdict, rest: str = "") -> Text:
    return Text.assemble((verdict, f"bold {_COLOURS.get(verdict, 'green')}"), plain(rest))


def indented(block: RenderableType) -> Padding:
    return Padding(plain(block) if isinstance(block, str) else block, (0, 0, 0, 2), expand=False)


def table(rows: Iterable[Sequence[str | Text]], header: Sequence[str] = ()) -> Table:
    rows = list(rows)
    grid = Table(box=None, pad_edge=False, show_header=bool(header), header_style="dim")
    for title in header or [""] * len(rows[0]):
        grid.add_column(plain(title), overflow="fold")
    for row in rows:
        grid.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
    return grid


def bullets(items: Iterable[str | Text], numbered: bool = False) -> Padding:
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(overflow="fold")
    for place, item in enumerate(items, start=1):
        grid.add_row(
            f"{place}." if numbered else "-", plain(item) if isinstance(item, str) else item
        )
    return indented(grid)
