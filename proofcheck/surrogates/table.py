"""Every built-in surrogate under every loss that fits it, at small sizes."""

from collections.abc import Iterator
from functools import partial

from proofcheck.jobs.folder import Document
from proofcheck.jobs.runner import Job, run_jobs
from proofcheck.jobs.workers import Workers
from proofcheck.progress import Clock

from .consistency import consistency
from .results import Consistency

SIZES = (2, 3)
SET_LOSSES = ("hamming", "subset", "f1", "jaccard")
RANKING_LOSSES = (
    *("rank", "rank-normalized", "coverage", "search-length", "one-error"),
    *("average-precision", "reciprocal-rank", "precision@2", "recall@2"),
)
FOR_BOTH = (
    *("hinge", "max-hinge", "lovasz:jaccard", "crammer-singer", "weston-watkins"),
    *("logistic", "exponential", "squared", "zlpr"),
)
# Their minimisers can be shifted, so the sign of a score means nothing.
FOR_RANKINGS = (
    *("pairwise-hinge", "softmax", "normalized-softmax"),
    *("pairwise-logistic", "pairwise-exponential", "lsep"),
)


def pairs() -> Iterator[tuple[str, str, tuple[int, ...]]]:
    for surrogate in FOR_BOTH:
        yield from ((surrogate, loss, SIZES) for loss in (*SET_LOSSES, *RANKING_LOSSES))
    for surrogate in FOR_RANKINGS:
        yield from ((surrogate, loss, SIZES) for loss in RANKING_LOSSES)
    yield from ((f"structured-hinge:{loss}", loss, SIZES[:1]) for loss in SET_LOSSES)


def surrogate_table(workers: Workers, clock: Clock) -> list[Consistency]:
    jobs = [Job(f"{pair[0]} {pair[1]}", partial(_cell, *pair)) for pair in pairs()]
    done = run_jobs(jobs, "judging surrogates", workers, None, clock)
    by_names = {(x.surrogate, x.loss): x for found in done for x in found["cells"]}
    return [by_names[pair[:2]] for pair in pairs()]


def _cell(surrogate: str, loss: str, sizes: tuple[int, ...], part: int) -> Document:
    return {"cells": [consistency(surrogate, loss, sizes)]}
