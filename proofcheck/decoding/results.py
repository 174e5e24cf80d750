"""These are the results of `decode`, and the forms in which they are saved."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from proofcheck.data.grid import text_of
from proofcheck.data.reading import Reading
from proofcheck.files import write_csv
from proofcheck.notebook import ShownInNotebook
from proofcheck.progress import Clock, Progress

from .losses import Array

MAX_SPELT_CELLS = 10_000_000  # of sparse predictions that JSON also spells out as bits


@dataclass(frozen=True)
class Score:
    """A score is a loss on the true labels, and its `excess` over that of the decoded predictions.

    The excess is paired by row, so its standard error is the one that tells two methods apart.
    Standard errors are None for a single row. A tuned `threshold` is the best one on all rows,
    while its loss comes from thresholds that were tuned on other rows.
    """

    loss: float
    standard_error: float | None
    excess: float
    excess_standard_error: float | None
    threshold: float | None = None

    def shown(self) -> tuple[str, str]:
        def with_error(figure: str, error: float | None) -> str:
            return figure if error is None else f"{figure} ±{error:.4f}"

        excess = with_error(f"{self.excess:+.4f}", self.excess_standard_error)
        is_baseline = not self.excess and not self.excess_standard_error
        return with_error(f"{self.loss:.4f}", self.standard_error), "" if is_baseline else excess

    def to_json(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k != "threshold" or v is not None}


@dataclass(frozen=True, eq=False)
class Decoding(ShownInNotebook):
    """Each row has its best `predictions` as bits, and their `risk` if the probabilities are true.

    The predictions for sparse scores are a sparse matrix past 5,000 labels or 10^8 cells. For
    micro-F1 and macro-F1, every row has the risk of the whole matrix. `scores` and `measures` are
    keyed by method, and need the true labels. `ids` are the rows' own, if they have any.
    """

    _page = "decodings.decoding_page"

    loss: str
    labels: tuple[str, ...]
    predictions: Array
    risk: Array = field(repr=False)
    scores: Mapping[str, Score] | None
    notes: tuple[str, ...]
    id_name: str | None = field(repr=False)
    ids: tuple[str, ...] = field(repr=False)
    reading: Reading = field(repr=False)
    truth_reading: Reading | None = field(repr=False)
    measures: Mapping[str, Mapping[str, float]] | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        document = {
            "loss": self.loss,
            "labels": self.labels,
            "predictions": None,
            "risk": self.risk.tolist(),
            "notes": self.notes,
            "reading": self.reading.to_json(),
        }
        bits = self.predictions
        if sparse.issparse(bits):
            document["predicted"] = list(predicted_labels(self))
            bits = bits.toarray() if len(self.risk) * len(self.labels) <= MAX_SPELT_CELLS else None
        if bits is not None:
            digits = bits.astype(np.uint8) + ord("0")
            document["predictions"] = [row.tobytes().decode() for row in digits]
        if self.ids:
            document["ids"] = self.ids
        if self.scores and self.truth_reading:
            document["scores"] = {name: score.to_json() for name, score in self.scores.items()}
            document["measures"] = self.measures
            document["truth_reading"] = self.truth_reading.to_json()
        return document


def predicted_labels(found: Decoding, rows: int | None = None) -> Iterator[list[str]]:
    """Yield the names of the predicted labels, for each row or for the first few."""
    bits = sparse.csr_array(found.predictions[:rows])
    for start, end in pairwise(bits.indptr.tolist()):
        yield [found.labels[i] for i in bits.indices[start:end].tolist()]


def save_predictions(found: Decoding, path: Path, progress: Progress) -> None:
    """Write CSV with any ids, and then a 0/1 column for each label or a column that lists them."""
    header, rows = list(found.labels), (row.tolist() for row in found.predictions)
    if sparse.issparse(found.predictions):
        header, rows = ["labels"], ([text_of(names)] for names in predicted_labels(found))
    if found.id_name:
        header, rows = [found.id_name, *header], ([key, *row] for key, row in zip(found.ids, rows))
    write_csv(path, header, Clock(None, progress).each(rows, f"writing {path.name}"))
