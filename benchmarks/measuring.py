"""Running each job in a process of its own, so that its CPU time and peak memory are its own."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context


def _measured(job, *arguments):
    start = time.process_time()
    answer = job(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return answer, time.process_time() - start, peak / 2 ** (20 if sys.platform == "darwin" else 10)


def compare(jobs):
    """Each job is (name, size, function, arguments...). Ratios are to the first job's time."""
    print(f"{'job':46}{'size':>8}  {'answer':20}{'CPU s':>7}{'ratio':>10}{'MB':>6}")
    yardstick = None
    # A process that this one starts itself would inherit its peak memory.
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        for name, size, *job in jobs:
            answer, seconds, megabytes = pool.submit(_measured, *job).result()
            yardstick = yardstick or seconds
            figures = f"{seconds:7.2f}{seconds / yardstick:10.2f}{megabytes:6.0f}"
            print(f"{name:46}{size:8}  {answer!s:20}{figures}", flush=True)
