"""Running jobs that are made of parts, and keeping each job's result as it is finished."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from proofcheck.errors import WorkLost
from proofcheck.progress import Clock

from .folder import Document, Folder
from .workers import Workers


@dataclass(frozen=True)
class Job:
    """Work in parts. `part` takes a number below `parts`; `combine` makes JSON of the results."""

    key: str
    part: Callable[[int], Any]
    parts: int = 1
    combine: Callable[[Iterator[Any]], Document] = next


def run_jobs(
    jobs: Sequence[Job], task: str, workers: Workers, folder: Folder | None, clock: Clock
) -> list[Document]:
    """Return each job's result, which depends neither on the workers nor on interruptions."""
    done = {job.key: found for job in jobs if folder and (found := folder.load(job.key))}
    left = [job for job in jobs if job.key not in done]
    total, count = sum(job.parts for job in jobs), sum(job.parts for job in left)

    def reported(results: Iterable[Any]) -> Iterator[Any]:
        for finished, result in enumerate(results, start=total - count + 1):
            clock.report(task, finished, total)
            yield result

    with saying_how_to_resume(folder), workers.started(count) as call_all:
        results = reported(call_all(partial(job.part, k) for job in left for k in range(job.parts)))
        for job in left:
            done[job.key] = job.combine(islice(results, job.parts))
            if folder:
                folder.save(job.key, done[job.key])
    return [done[job.key] for job in jobs]


@contextmanager
def saying_how_to_resume(folder: Folder | None) -> Iterator[None]:
    try:
        yield
    except WorkLost as error:
        advice = "Run the command again"
        if folder:
            advice = f"What was finished is in {folder.path}; run the same command to resume"
        raise WorkLost(f"{error}. {advice}") from None
