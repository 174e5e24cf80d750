"""Trained models on a user's data."""

from collections.abc import Iterator

from proofcheck.learners import Comparison
from proofcheck.views.blocks import Block, Paragraph, Table, aside, section, title


def comparison_page(found: Comparison) -> Iterator[Block]:
    yield title(f"{found.rows:,} rows, {found.features:,} features, {len(found.labels)} labels")
    if found.reading:
        yield aside(str(found.reading))
    rows = [
        [name, *(f"{x:.4f} ±{found.standard_errors[name][loss]:.4f}" for loss, x in row.items())]
        for name, row in found.losses.items()
    ]
    yield section(f"Mean loss over {found.folds} folds, with its standard error")
    yield Table(["learner", *next(iter(found.losses.values()))], rows)
    yield Paragraph(f"Every learner is built on the {found.base} model, and none is tuned.")
