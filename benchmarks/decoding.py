"""Decoding is timed beside a plain threshold on the same input, and scored on any named data sets.

python benchmarks/decoding.py [FILE ...]
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from measuring import compare
from scipy import sparse, special

from proofcheck.decoding.decoder import decode

SPARSE_LABELS, STORED = 500_000, 100
TYPED = {  # each formula with its own limit
    "max(fp, fn)^2": 500,
    "fn" + " + fp/(n + fn)" * 21: 500,
    "ceil(fn/3) + fp/n": 242,
    "ceil(fn/3)" + "+fp/(n+fn)" * 29: 93,
}


def mask(side):
    """Return a disc with a soft and noisy edge, as one row."""
    x, y = np.ogrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    noise = np.random.default_rng(0).normal(size=(side, side))
    return special.expit(12 * (0.4 - np.hypot(x, y)) + noise).reshape(1, -1)


def dense(rows, n):
    return np.random.default_rng(0).beta(0.2, 4, size=(rows, n))


def top_scores(rows):
    """Return rows that each store one label from every block of 5,000."""
    rng, block = np.random.default_rng(0), SPARSE_LABELS // STORED
    labels = rng.integers(block, size=(rows, STORED), dtype=np.int32)
    labels += np.arange(0, SPARSE_LABELS, block, dtype=np.int32)
    scores = rng.random(rows * STORED, dtype=np.float32) ** 30 + np.float32(1e-4)
    starts = np.arange(0, rows * STORED + 1, STORED, dtype=np.int32)
    return sparse.csr_array((scores.clip(0, 1), labels.ravel(), starts), (rows, SPARSE_LABELS))


def save(path, make, *arguments):
    scores = make(*arguments)
    if sparse.issparse(scores):
        sparse.save_npz(path, scores, compressed=False)
    else:
        np.save(path, scores)


def thresholded(path):
    scores = sparse.load_npz(path) if path.suffix == ".npz" else np.load(path)
    return f"{(scores > 0.5).sum() / scores.shape[0]:.1f} labels"


def decoded(path, loss):
    predictions = decode(path, loss).predictions
    return f"{predictions.sum() / predictions.shape[0]:.1f} labels"


def beside_a_threshold(title, size, losses, name, *recipe):
    """Every job loads the same file, which another process makes, so that it costs them nothing."""
    print(f"\n{title}")
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as pool:
            pool.submit(save, path := Path(folder) / name, *recipe).result()
        jobs = [(loss[:32], size, decoded, path, loss) for loss in losses]
        compare([("threshold 1/2", size, thresholded, path), *jobs])


def gain(path):
    """A forest's probabilities for each row come from the four folds that do not hold it."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.model_selection import KFold, cross_val_predict

    from proofcheck.learners.datasets import from_file

    data, forest = from_file(path, None), RandomForestClassifier(random_state=0)
    folds = KFold(5, shuffle=True, random_state=0)
    by_label = cross_val_predict(forest, data.X, data.Y, cv=folds, method="predict_proba")
    for loss in "f1", "micro-f1", "macro-f1":
        for method, score in decode(by_label, loss, truth=data.Y).scores.items():
            print(f"{loss:10}{method:20}", *score.shown())


def speed():
    for side in 256, 1000:
        title = f"A mask of {side} by {side} pixels"
        beside_a_threshold(title, side**2, ["dice", "iou"], "p.npy", mask, side)
    beside_a_threshold("1,000 dense rows", 5000, ["f1", "jaccard"], "p.npy", dense, 1000, 5000)
    losses = ["f1", "jaccard", "micro-f1", "macro-f1", "precision@5", "recall@5"]
    for rows, some in (100_000, losses), (1_000_000, ["f1"]):
        title = f"Sparse rows of {STORED} scores among {SPARSE_LABELS:,} labels"
        beside_a_threshold(title, rows, some, "p.npz", top_scores, rows)
    for loss, n in TYPED.items():
        title = f"1,000 rows under a typed loss of {len(loss)} characters, at its limit"
        beside_a_threshold(title, n, [loss], "p.npy", dense, 1000, n)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        gain(Path(name))
    if not sys.argv[1:]:
        speed()
