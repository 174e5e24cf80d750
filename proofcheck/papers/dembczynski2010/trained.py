"""The slides' three experiments with BR and label powerset, on stand-ins for their data."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from proofcheck.checking import (
    OUT_OF_TIME,
    Finding,
    MissingExtra,
    Run,
    Tabulation,
    Verdict,
    claim,
    mean_and_error,
    sampled,
)

from .stand_ins import Truth, dependent, independent, linear_and_xor

STAND_IN = "The slides do not give their generators. Ours are stand-ins, on a uniform square."
LOSSES = ("hamming", "subset")
BR = "BR, linear SVM"
LP = "LP, linear SVM"
TAILORED = "LP, logistic, by marginals"
TREES = "BR, boosted trees"
BAYES = "Bayes-optimal"
SEEDS = range(10)
Losses = Mapping[str, Sequence[float]]  # by learner: Hamming, then subset
Gaps = Callable[[Losses], Mapping[str, float]]  # each should be positive


def experiment(
    run: Run, truth: Truth, rows: int, gaps: Gaps, printed: Mapping[str, Any]
) -> Finding:
    try:
        from proofcheck import learners
    except MissingExtra as error:
        return Finding(
            verdict=Verdict.UNDECIDED, scope="as it needs scikit-learn", lacks=str(error)
        )
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.multiclass import OneVsOneClassifier
    from sklearn.svm import LinearSVC

    models = {
        BR: learners.BinaryRelevance(LinearSVC()),
        LP: learners.LabelPowerset(OneVsOneClassifier(LinearSVC())),
        TAILORED: learners.LabelPowerset(loss="hamming"),
        TREES: learners.BinaryRelevance(GradientBoostingClassifier(max_depth=4, random_state=0)),
    }

    def losses(seed: int) -> Losses:
        """Return mean risks under each test point's true distribution, to spare most noise."""
        rng = np.random.default_rng(seed)
        X, test = rng.uniform(-0.5, 0.5, (rows, 2)), rng.uniform(-0.5, 0.5, (5000, 2))
        labellings, chances = truth(X)
        Y = labellings[(chances.cumsum(axis=1)[:, :-1] <= rng.random((rows, 1))).sum(axis=1)]
        P = learners.Joint(*truth(test))
        made = {name: models[name].fit(X, Y).predict(test) for name in printed if name in models}
        found = {name: [P.risks(loss, h).mean() for loss in LOSSES] for name, h in made.items()}
        return found | {BAYES: [P.risks(loss, P.best(loss)).mean() for loss in LOSSES]}

    trials = list(map(losses, run.clock.each(SEEDS, "training")))
    if len(trials) < len(SEEDS):
        return OUT_OF_TIME
    return judged([gaps(trial) for trial in trials], run).with_remarks(
        tables=[figures(trials, printed)]
    )


def judged(trials: Sequence[Mapping[str, float]], run: Run) -> Finding:
    intervals = {}
    for name in trials[0]:
        mean, error = mean_and_error([trial[name] for trial in trials])
        intervals[name] = [mean - error, mean + error]
    name = min(intervals, key=lambda name: (intervals[name][1] > 0, intervals[name][0]))
    low, high = intervals[name]
    margin = f"a margin of {low:.4f} to {high:.4f}"
    found = f"over {len(trials)} seeds, the closest call ({name}) has {margin}"
    if low <= 0 <= high:
        return Finding(verdict=Verdict.UNDECIDED, scope=f"as {found}", evidence=("sampling",))
    return sampled(low > 0, found, tuple(run.sizes), {"interval": [low, high]})


def figures(trials: Sequence[Losses], printed: Mapping[str, Any]) -> Tabulation:
    def cell(name: str, k: int) -> str:
        stated = f" ({printed[name][k]:.4f})" if printed[name] else ""
        return f"{fmean(trial[name][k] for trial in trials):.4f}{stated}"

    rows = tuple((name, cell(name, 0), cell(name, 1)) for name in printed)
    return Tabulation("Our losses, with the slides' in brackets", ("learner", *LOSSES), rows)


@claim(
    "br-lp-independent",
    "Independent labels: BR and LP do alike",
    conventions=[STAND_IN, "Alike means within 0.01."],
    sizes=[3],
    min_n=3,
    max_n=3,
)
def br_lp_independent(run: Run, truth: Truth = independent) -> Finding:
    """On conditionally independent labels, binary relevance and label powerset have about the same
    Hamming loss and subset loss, close to the best possible.
    """

    def gaps(found: Losses) -> dict[str, float]:
        return {
            f"{name} is near the best {loss} loss": 0.01 - (found[name][k] - found[BAYES][k])
            for name in (BR, LP)
            for k, loss in enumerate(LOSSES)
        }

    printed = {BR: (0.4208, 0.8088), LP: (0.4212, 0.8101), BAYES: (0.4162, 0.8016)}
    return experiment(run, truth, 10_000, gaps, printed)


@claim(
    "br-lp-dependent",
    "Dependent labels: each wins on its own loss",
    conventions=[
        STAND_IN,
        "This one was fitted to the slides' figures: only the crossover counts.",
    ],
    sizes=[3],
    min_n=3,
    max_n=3,
)
def br_lp_dependent(run: Run, truth: Truth = dependent) -> Finding:
    """On conditionally dependent labels, binary relevance has the lower Hamming loss and label
    powerset the lower subset loss. Marginalising tailors label powerset to Hamming loss.
    """

    def gaps(found: Losses) -> dict[str, float]:
        return {
            "BR beats LP on Hamming loss": found[LP][0] - found[BR][0],
            "LP beats BR on subset loss": found[BR][1] - found[LP][1],
            "marginalising lowers LP's Hamming loss": found[LP][0] - found[TAILORED][0],
        }

    printed = {BR: (0.3900, 0.7374), LP: (0.4227, 0.6102), TAILORED: None, BAYES: (0.3897, 0.6029)}
    return experiment(run, truth, 10_000, gaps, printed)


@claim(
    "br-lp-xor",
    "XOR: LP gains from a larger hypothesis space",
    conventions=[STAND_IN, "Gradient-boosted trees stand in for MLRules."],
    sizes=[2],
    max_n=2,
)
def br_lp_xor(run: Run, truth: Truth = linear_and_xor) -> Finding:
    """If one label is linear and the other an XOR, label powerset with a linear SVM is far better
    than binary relevance with one, on both losses. With a non-linear learner, BR is better still.
    """

    def gaps(found: Losses) -> dict[str, float]:
        return {
            f"{better} beats {worse} on {loss} loss": found[worse][k] - found[better][k]
            for better, worse in ((LP, BR), (TREES, LP))
            for k, loss in enumerate(LOSSES)
        }

    printed = {BR: (0.2399, 0.4751), LP: (0.0143, 0.0195), TREES: (0.0011, 0.0020), BAYES: (0, 0)}
    return experiment(run, truth, 1000, gaps, printed)
