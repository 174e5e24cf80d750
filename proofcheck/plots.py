"""What all plots share. Nothing here touches matplotlib's global state."""

from io import BytesIO
from itertools import cycle, islice
from typing import Any

# Okabe and Ito's colours, with a marker each, so that no series rests on colour alone.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888"]
STYLES: list[dict[str, Any]] = [
    {"color": colour, "marker": marker, "markersize": 5, "fillstyle": "none", "linewidth": 1.2}
    for colour, marker in islice(zip(cycle(_COLOURS), cycle("os^vDxP*<")), 72)
]


def new_figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def literal(text: str) -> str:
    """Escape text, so that matplotlib does not read a user's name as mathematics."""
    return text.replace("$", r"\$")


def png(figure: Any, dpi: int = 110) -> bytes:
    figure.savefig(buffer := BytesIO(), format="png", dpi=dpi, metadata={"Software": None})
    return buffer.getvalue()
