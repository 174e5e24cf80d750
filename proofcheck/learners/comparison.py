"""`compare`: cross-validated learners on one data set."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from statistics import fmean, stdev
from typing import Any
from urllib.parse import quote

from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from threadpoolctl import threadpool_limits

from proofcheck.data.options import LabelSpec
from proofcheck.data.reading import Reading
from proofcheck.decoding.losses import row_losses
from proofcheck.errors import InputError
from proofcheck.files import read_bytes, write_bytes, write_json
from proofcheck.jobs.folder import FORMAT, Document, Folder
from proofcheck.jobs.runner import Job, run_jobs
from proofcheck.jobs.workers import Workers
from proofcheck.model.named_losses import F1, HAMMING, JACCARD, SUBSET
from proofcheck.notebook import ShownInNotebook
from proofcheck.plots import STYLES, literal, new_figure, png
from proofcheck.progress import Clock, Progress

from .bits import Array, as_bits
from .datasets import Dataset, from_arrays, from_file
from .named import DEFAULT_BASE, base_model, named_learners


@dataclass(frozen=True)
class Comparison(ShownInNotebook):
    """`losses` has the means over the folds, and is keyed by learner and then by loss."""

    _page = "comparisons.comparison_page"

    labels: tuple[str, ...]
    rows: int
    features: int
    folds: int
    seed: int
    losses: Mapping[str, Mapping[str, float]]
    standard_errors: Mapping[str, Mapping[str, float]]
    base: str = DEFAULT_BASE  # the model under the learners that were asked for by name
    reading: Reading | None = field(default=None, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"reading": self.reading and self.reading.to_json()}


def compare(
    X: Array,
    Y: Array,
    learners: Iterable[str] | Mapping[str, Any] | None = None,
    *,
    base: Any = DEFAULT_BASE,
    ignore: str | Sequence[str] = (),
    folds: int = 5,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Cross-validate learners on the same folds. They are names, or a dict of your estimators.

    `base` is a classifier or its name, and `ignore` names columns of a data frame X. Within each
    fold, a missing feature gets its mean, and each is divided by its largest size.
    """
    data = from_arrays(X, Y, ignore)
    return _compare(
        data, _models(data, learners, base, folds, seed), base, folds, seed, jobs, None, progress
    )


def compare_file(
    path: str | PathLike[str],
    labels: LabelSpec = None,
    learners: Iterable[str] | None = None,
    *,
    base: str = DEFAULT_BASE,
    by: str | None = None,
    header: bool | None = None,
    blank_is_zero: bool = False,
    ignore: str | Sequence[str] = (),
    encoding: str | None = None,
    folds: int = 5,
    seed: int = 0,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Run `compare` on a file, as the command does. The folder `out` keeps the results."""
    layout = {"by": by, "header": header, "blank_is_zero": blank_is_zero, "ignore": ignore}
    data, folder = from_file(path := Path(path), labels, encoding=encoding, **layout), None
    models = _models(data, learners, base, folds, seed)
    if out is not None:
        digest = hashlib.sha256(read_bytes(path)).hexdigest()
        parameters = {"data": digest, "labels": data.names, "folds": folds, "seed": seed}
        # Defaults are left out, so that folders from before these options still resume.
        parameters |= {name: x for name, x in layout.items() if x or (name, x) == ("header", False)}
        if base != DEFAULT_BASE:
            parameters["base"] = _name_of(base)
        folder = Folder(Path(out), parameters)
    found = _compare(data, models, base, folds, seed, jobs, folder, progress)
    if folder:
        write_json(folder.path / "results.json", {"format": FORMAT, **found.to_json()})
        write_bytes(folder.path / "hamming-subset.png", _plot(found, path.name))
    return found


def _name_of(base: Any) -> str:
    return base.strip().lower() if isinstance(base, str) else " ".join(repr(base).split())


def _models(
    data: Dataset,
    learners: Iterable[str] | Mapping[str, Any] | None,
    base: Any,
    folds: int,
    seed: int,
) -> Mapping[str, Any]:
    if not 2 <= folds <= len(data.Y) or not 0 <= seed < 2**32:
        raise InputError(
            f"folds must be from 2 to the number of rows, and the seed from 0 to 2^32 - 1; got "
            f"{folds} folds, {len(data.Y)} rows, and the seed {seed}"
        )
    if isinstance(learners, Mapping):
        return learners
    return named_learners(learners, len(data.names), base_model(base, seed), seed)


def _compare(
    data: Dataset,
    models: Mapping[str, Any],
    base: Any,
    folds: int,
    seed: int,
    jobs: int | None,
    folder: Folder | None,
    progress: Progress | None,
) -> Comparison:
    splits = list(KFold(folds, shuffle=True, random_state=seed).split(data.Y))
    listed = [
        Job(
            _key(name) if folder else name,
            partial(_fold, name, model, data.X, data.Y, splits),
            folds,
            _summary,
        )
        for name, model in models.items()
    ]
    found = dict(
        zip(models, run_jobs(listed, "training", Workers(jobs), folder, Clock(None, progress)))
    )
    means, errors = ({name: found[name][part] for name in found} for part in ("mean", "error"))
    sizes = len(data.Y), data.X.shape[1], folds, seed
    return Comparison(tuple(data.names), *sizes, means, errors, _name_of(base), data.reading)


def _key(name: str) -> str:
    """Return the name of a learner in a form that can name a file."""
    return quote(name.replace(":", "-"), safe="")


def _fold(
    name: str, model: Any, X: Array, Y: Array, splits: list[Any], number: int
) -> dict[str, float]:
    train, test = splits[number]
    prepare = make_pipeline(SimpleImputer(keep_empty_features=True), MaxAbsScaler()).fit(X[train])
    with threadpool_limits(1):  # so that the sums do not depend on the number of cores
        fitted = clone(model).fit(prepare.transform(X[train]), Y[train])
        predicted = as_bits(fitted.predict(prepare.transform(X[test])), f"what {name!r} predicts")
    if predicted.shape != Y[test].shape:
        raise InputError(f"{name!r} predicts the shape {predicted.shape}, and not {Y[test].shape}")
    losses = HAMMING, SUBSET, F1, JACCARD
    return {loss.name: fmean(row_losses(loss, Y[test], predicted)) for loss in losses}


def _summary(folds: Iterable[dict[str, float]]) -> Document:
    listed = list(folds)
    by_loss = {loss: [fold[loss] for fold in listed] for loss in listed[0]}
    return {
        "mean": {loss: fmean(values) for loss, values in by_loss.items()},
        "error": {loss: stdev(values) / len(values) ** 0.5 for loss, values in by_loss.items()},
    }


def _plot(found: Comparison, title: str) -> bytes:
    figure = new_figure(7, 4.8)
    axes = figure.subplots()
    for (name, losses), style in zip(found.losses.items(), STYLES):
        x, y = ((losses[loss], found.standard_errors[name][loss]) for loss in ("hamming", "subset"))
        look = style | {"markersize": 9, "linestyle": "none", "elinewidth": 0.5}
        axes.errorbar(x[0], y[0], y[1], x[1], label=literal(name), **look)
    axes.set(xlabel="Hamming loss", ylabel="subset loss", title=literal(title))
    figure.legend(loc="outside right center")
    return png(figure)
