"""The best predictions for a model's probabilities."""

from collections.abc import Iterator
from itertools import compress

from proofcheck.data.reading import listed
from proofcheck.decoding.results import Decoding
from proofcheck.views.blocks import Block, Bullets, Table, aside, section, title

MAX_ROWS = 10


def decoding_page(found: Decoding) -> Iterator[Block]:
    rows, n = found.predictions.shape
    yield title(f"{rows:,} rows, {n} labels, expected {found.loss} loss {found.risk.mean():.4f}")
    yield aside(str(found.reading))
    yield section("Predictions" if rows <= MAX_ROWS else f"The first {MAX_ROWS} predictions")
    keys = found.ids or [str(row) for row in range(1, MAX_ROWS + 1)]
    shown = [
        [key, listed(list(compress(found.labels, bits))) or "no label", f"{risk:.4f}"]
        for key, bits, risk in zip(keys, found.predictions[:MAX_ROWS], found.risk)
    ]
    yield Table([found.id_name or "row", "labels", "expected loss"], shown)
    notes = list(found.notes)
    if found.scores:
        yield section(f"Mean {found.loss} loss on the true labels, with its standard error")
        scores = [[name, *score.shown()] for name, score in found.scores.items()]
        yield Table(["method", "loss", "excess over decoded, paired"], scores)
        yield aside(str(found.truth_reading))
        notes.append("Each row's tuned threshold was chosen on other rows.")
    if rows > MAX_ROWS:
        notes.append("--out and --json give every row.")
    yield from (section("Notes"), Bullets(notes))
