"""The pictures. Each is drawn once, when a renderer asks for it."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from io import BytesIO
from typing import Any

from proofcheck.plots import STYLES, literal, new_figure, png
from proofcheck.prover.transfers import Transfer
from proofcheck.worstcase.result import WorstCase

from .blocks import Figure

AtSize = tuple[int, Fraction | None, Fraction, Fraction | None]  # n, stated, lower and upper

_FILLS = {"A": "#ffffff", "B": "#fdecb8"}


def typeset(latex: str) -> bytes:
    """Return a formula as SVG outlines, which need no font."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.mathtext import math_to_image

    font = FontProperties(size=14, math_fontfamily="cm")
    displayed = latex.replace(r"\frac", r"\dfrac")
    math_to_image(f"${displayed}$", buffer := BytesIO(), prop=font, format="svg")
    return re.sub(b"<metadata>.*</metadata>", b"", buffer.getvalue(), flags=re.S)  # it has the date


def _figure(
    name: str, description: str, width: float, height: float, paint: Callable[[Any], None]
) -> Figure:
    @cache
    def draw() -> bytes:
        figure = new_figure(width, height)
        paint(figure.subplots())
        return png(figure, 150)

    return Figure(name, description, draw, width)


def by_size(name: str, rows: Sequence[AtSize], stated_as: str) -> Figure:
    def paint(axes: Any) -> None:
        sizes, colour = [row[0] for row in rows], STYLES[0]["color"]
        if claimed := [(n, float(stated)) for n, stated, _, _ in rows if stated is not None]:
            axes.plot(*zip(*claimed), label=stated_as, **STYLES[1] | {"markersize": 9})
        for n, _, lower, upper in rows:
            axes.plot([n, n], [lower, lower if upper is None else upper], color=colour)
        is_exact = all(lower == upper for _, _, lower, upper in rows)
        label = "computed" if is_exact else "computed lower bound"
        axes.plot(sizes, [row[2] for row in rows], "o", color=colour, ms=4, label=label)
        axes.set(xlabel="labels", ylabel="worst case", xticks=sizes[:: 1 + len(sizes) // 13])
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize=9)

    return _figure(name, "The worst case against the number of labels", 4.8, 2.5, paint)


def transfer_plot(name: str, transfers: Sequence[Transfer]) -> Figure:
    def paint(axes: Any) -> None:
        for found, style in zip(transfers, STYLES):
            curve = found.points or [(level, w.lower) for level, w in sorted(found.values.items())]
            curve = curve or sorted((x.level, x.lower) for x in found.calibrations)
            line = "-" if found.points else ""
            axes.plot(*zip(*curve), label=f"n = {found.n}", linestyle=line, **style)
            if found.envelope != found.points:
                dotted = {"color": style["color"], "linestyle": ":"}
                axes.plot(*zip(*found.envelope), label="its concave envelope", **dotted)
        axes.set_xlabel(literal(f"regret under {transfers[0].source}"))
        axes.set_ylabel(literal(f"worst regret under {transfers[0].target}"))
        axes.set_ylim(bottom=0)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize=9)

    return _figure(
        name, "The worst regret under one loss against that under another", 4.8, 3.2, paint
    )


def drawing(
    name: str,
    vertices: int,
    edges: Sequence[Sequence[int]],
    parts: Mapping[str, Sequence[int]] = {},
    moved: Sequence[int] = (),
) -> Figure:
    part_of = {v: part for part, members in parts.items() for v in members}

    def paint(axes: Any) -> None:
        import networkx as nx

        graph = nx.empty_graph(vertices)
        graph.add_edges_from(edges)
        turn = {v: 2 * math.pi * k / vertices for k, v in enumerate(nx.dfs_preorder_nodes(graph))}
        places = {v: (math.sin(t), math.cos(t)) for v, t in turn.items()}
        for u, v in edges:
            axes.plot(*zip(places[u], places[v]), color="#56616c", linewidth=1.3)
        for v, (x, y) in places.items():
            ink = STYLES[1 if v in moved else 0]["color"]
            fill = _FILLS.get(part_of.get(v, ""), "#d9edf9")
            disc = {"boxstyle": "circle", "fc": fill, "ec": ink, "lw": 2.5 if v in moved else 1}
            axes.text(x, y, str(v), ha="center", va="center", bbox=disc)
            note = part_of.get(v, "") + (", moves" if v in moved else "")
            axes.text(
                1.1 * x, y + math.copysign(0.32, y), note, ha="center", va="center", color=ink
            )
        axes.set(xlim=(-1.5, 1.5), ylim=(-1.5, 1.5), aspect="equal")
        axes.set_axis_off()

    return _figure(name, f"A graph on {vertices} vertices", 3, 3, paint)


def heat_map(name: str, results: Sequence[WorstCase]) -> Figure:
    """Draw one result for each rule and loss. Colours run from 0 to 1, or to a loss's largest."""
    rules = list(dict.fromkeys(worst.rule for worst in results))
    losses = list(dict.fromkeys(worst.loss for worst in results))
    n = max(worst.n for worst in results)

    def paint(axes: Any) -> None:
        shades = [[math.nan] * len(losses) for _ in rules]
        for worst in results:
            row, column, lower = rules.index(worst.rule), losses.index(worst.loss), worst.lower
            top = max(Fraction(1), *(other.lower for other in results if other.loss == worst.loss))
            shade = shades[row][column] = float(lower / top)
            rounded = f"{float(lower):.2f}" if lower else "0"
            text = rounded if lower == worst.upper else f"≥{math.floor(lower * 100) / 100:.2f}"
            text += "" if worst.n == n else f"\nn = {worst.n}"
            ink = "white" if shade > 0.55 else "black"
            axes.text(column, row, text, ha="center", va="center", fontsize=11, color=ink)
        axes.imshow(shades, cmap="Blues", vmin=0, vmax=1, aspect="auto")
        axes.set_xticks(range(len(losses)), [literal(x).replace("-", "-\n") for x in losses])
        axes.set_yticks(range(len(rules)), list(map(literal, rules)))
        axes.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=10)
        axes.spines[:].set_visible(False)
        axes.set_title(f"Worst-case regret on {n} labels", fontsize=11)

    description = f"A heat map of worst-case regret on {n} labels"
    return _figure(
        name, description, max(4.8, 1.2 + 0.72 * len(losses)), 1 + 0.38 * len(rules), paint
    )
