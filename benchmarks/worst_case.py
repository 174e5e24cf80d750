"""Solving and verifying worst cases, beside Z3 in the same run.

Each job runs in a process of its own, so that its CPU time and peak memory are its own.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction

from z3_baseline import br_subset, clr_hamming_given_rare_labels, clr_subset, mode_hamming

from proofcheck import worst_case

RARE = ("marginal <= 1/2",)
YARDSTICK = (clr_hamming_given_rare_labels, 12, Fraction(3, 13))
BASELINES = [
    (clr_subset, 9, Fraction(9, 10)),
    (br_subset, 12, Fraction(1, 2)),
    (mode_hamming, 10, Fraction(2, 3)),
]
JOBS = [
    ("clr", "hamming", 20, RARE),
    ("clr", "subset", 20, ()),
    ("br", "subset", 20, ()),
    ("mode", "hamming", 20, ()),
    ("gfm", "jaccard", 12, ()),
    ("optimal:jaccard", "f1", 12, ()),
    ("cc", "f1", 6, ()),
    ("dbr", "f1", 6, ()),
    ("marginals", "coverage", 6, ()),
    ("clr", "hamming", 6, ()),
    ("clr", "f1", 6, ()),
    ("rpc", "rank-normalized", 4, ()),
]


def ours(rule, loss, n, given):
    worst = worst_case(rule, loss, n, given=given)
    assert worst.certified
    return str(worst.lower) if worst.lower == worst.upper else f"[{worst.lower}, {worst.upper}]"


def z3(claim, n, bound):
    return {True: f"<= {bound}", False: "violated", None: "unknown"}[claim(n, bound, 600)]


def measured(job, *arguments):
    start = time.process_time()
    answer = job(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return answer, time.process_time() - start, peak / 2 ** (20 if sys.platform == "darwin" else 10)


def main():
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        jobs = [(f"Z3 {c.__name__}", n, z3, c, n, bound) for c, n, bound in [YARDSTICK, *BASELINES]]
        jobs += [(" ".join([r, loss, *g]), n, ours, r, loss, n, g) for r, loss, n, g in JOBS]
        print(f"{'job':34}{'n':>3}  {'answer':12}{'CPU s':>7}{'ratio':>7}{'MB':>6}")
        yardstick = None
        for name, n, *job in jobs:
            answer, seconds, megabytes = pool.submit(measured, *job).result()
            yardstick = yardstick or seconds
            figures = f"{seconds:7.1f}{seconds / yardstick:7.2f}{megabytes:6.0f}"
            print(f"{name:34}{n:3}  {answer:12}{figures}", flush=True)


if __name__ == "__main__":
    main()
