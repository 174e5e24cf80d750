"""The page that shows the best predictions for a model's probabilities."""

from collections.abc import Iterator

from proofcheck.data.reading import listed
from proofcheck.decoding.objectives import Over, as_objective
from proofcheck.decoding.results import Decoding, predicted_labels
from proofcheck.views.blocks import Block, Bullets, Table, aside, section, title

MAX_ROWS = 10


def decoding_page(found: Decoding) -> Iterator[Block]:
    (rows, n), notes = found.predictions.shape, list(found.notes)
    sizes = f"{rows:,} {'row' if rows == 1 else 'rows'}, {n:,} labels"
    yield title(f"{sizes}, expected {found.loss} loss {found.risk.mean():.4f}")
    yield aside(str(found.reading))
    yield section("Predictions" if rows <= MAX_ROWS else f"The first {MAX_ROWS} predictions")
    yield _predictions(found)
    if found.scores and found.measures:
        yield section(f"The {found.loss} loss on the true labels, with its standard error")
        scores = [[name, *score.shown()] for name, score in found.scores.items()]
        yield Table(["method", "loss", "excess over decoded, paired"], scores)
        yield section("The usual measures on the true labels")
        methods = found.measures.values()
        measures = [
            [name, *(f"{m[name]:.4f}" for m in methods)] for name in found.measures["decoded"]
        ]
        yield Table(["measure", *found.measures], measures)
        yield aside(str(found.truth_reading))
        if tuned := found.scores.get("tuned threshold"):
            notes.append(
                f"The tuned threshold is {tuned.threshold:g}, which is best on all rows. For its "
                "figures, each row got the threshold that was best on other rows."
            )
    if rows > MAX_ROWS:
        notes.append("--out and --json give every row.")
    yield from (section("Notes"), Bullets(notes))


def _predictions(found: Decoding) -> Table:
    keys = found.ids or [str(row) for row in range(1, MAX_ROWS + 1)]
    header = [found.id_name or "row", "labels", "expected loss"]
    shown = [
        [key, listed(names) or "no label", f"{risk:.4f}"]
        for key, names, risk in zip(keys, predicted_labels(found, MAX_ROWS), found.risk)
    ]
    width = 3 if as_objective(found.loss).over is Over.ROWS else 2  # else a row has no loss
    return Table(header[:width], [row[:width] for row in shown])
