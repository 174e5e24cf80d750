"""Running each job in a process of its own, so that its CPU time and peak memory are its own."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor


def _measured(job, *arguments):
    start = time.process_time()
    answer = job(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return answer, time.process_time() - start, peak / 2 ** (20 if sys.platform == "darwin" else 10)


def compare(jobs):
    """Each job is (name, size, function, arguments...). Ratios are to the first job's time."""
    print(f"{'job':34}{'size':>8}  {'answer':14}{'CPU s':>7}{'ratio':>7}{'MB':>6}")
    yardstick = None
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, size, *job in jobs:
            answer, seconds, megabytes = pool.submit(_measured, *job).result()
            yardstick = yardstick or seconds
            figures = f"{seconds:7.2f}{seconds / yardstick:7.2f}{megabytes:6.0f}"
            print(f"{name:34}{size:8}  {answer!s:14}{figures}", flush=True)
