"""Verdicts on figures that can only be estimated."""

from collections.abc import Sequence
from statistics import fmean, stdev

from proofcheck.verdicts import Verdict

from .results import Counterexample, Finding

ERRORS = 4  # standard errors on each side of an estimate
OUT_OF_TIME = Finding(verdict=Verdict.UNDECIDED, scope="as time ran out")


def mean_and_error(estimates: Sequence[float]) -> tuple[float, float]:
    return fmean(estimates), ERRORS * stdev(estimates) / len(estimates) ** 0.5


def agrees(
    stated: float, slack: float, estimates: Sequence[float], sizes: tuple[int, ...]
) -> Finding:
    """Compare independent estimates with a stated figure, allowing `slack` for its own error."""
    mean, error = mean_and_error(estimates)
    found = f"{mean:.4f} ± {error:.4f} against the stated {stated} ± {slack}"
    details = {"interval": [mean - error, mean + error], "stated": stated}
    return sampled(abs(mean - stated) <= slack + error, found, sizes, details)


def sampled(holds: bool, found: str, sizes: tuple[int, ...], details: dict[str, object]) -> Finding:
    return Finding(
        verdict=Verdict.SUPPORTED if holds else Verdict.REFUTED,
        scope=f"by sampling: {found}",
        evidence=("sampling",),
        sizes=sizes,
        counterexample=None
        if holds
        else Counterexample("The interval excludes what is stated.", None, details),
    )
