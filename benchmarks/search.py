"""How much of the certified worst case `search` reaches, beside plain Hypothesis.

Each gets the same seconds. The black box is the same rule behind a function, without the polish.
Usage: search.py [SECONDS [N [RULE...]]]
"""

import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product
from statistics import median

from hypothesis import HealthCheck, Verbosity, given, settings, target
from hypothesis.errors import HypothesisException

from counterexamples import distributions
from proofcheck import Distribution, predict, regret, search, worst_case
from proofcheck.model.rules import as_rule

RULES = ["clr", "br", "mode", "cc", "dbr", "gfm", "optimal:jaccard", "threshold:1/3"]
RULES += ["beam:2", "rakel:2"]  # their witnesses are one heavy labelling beside a uniform block
LOSSES = ["hamming", "subset", "f1", "jaccard"]


class TimeIsUp(BaseException):
    pass


def _time_is_up(*_):
    raise TimeIsUp


def by_hypothesis(rule, loss, n, seconds):
    values = []

    @settings(
        max_examples=1000,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(distributions(n))
    def attempt(table):
        values.append(regret(rule, loss, Distribution(table)))
        target(float(values[-1]))

    # An alarm, as Hypothesis can climb for minutes on cached examples without calling the test.
    signal.signal(signal.SIGALRM, _time_is_up)
    # Python drops an alarm that lands in a callback of the collector, so the alarm repeats.
    sys.unraisablehook = lambda lost: lost.exc_type is TimeIsUp or sys.__unraisablehook__(lost)
    signal.setitimer(signal.ITIMER_REAL, seconds, 1)
    with suppress(TimeIsUp, HypothesisException):  # it calls an interrupted draw flaky
        while True:
            attempt()
    signal.setitimer(signal.ITIMER_REAL, 0)
    return max(values)


def shares(rule, loss, n, seconds):
    def black_box(P):
        return predict(rule, P._P.P).output

    n = min(n, as_rule(rule).max_n)
    if best := worst_case(rule, loss, n).lower:
        found = [search(r, loss, n, seconds=seconds).lower for r in (rule, black_box)]
        return [float(value / best) for value in (*found, by_hypothesis(rule, loss, n, seconds))]
    return None


def show(name, row):
    print(f"{name:26}{row[0]:8.1%}{row[1]:11.1%}{row[2]:12.1%}", flush=True)


if __name__ == "__main__":
    seconds, n = float((sys.argv[1:] or [15])[0]), int((sys.argv[2:] or [6])[0])
    print(f"{'n = ' + str(n):26}{'search':>8}{'black box':>11}{'Hypothesis':>12}")
    with ProcessPoolExecutor() as pool:
        jobs = {
            pair: pool.submit(shares, *pair, n, seconds)
            for pair in product(sys.argv[3:] or RULES, LOSSES)
        }
        rows = []
        for pair, job in jobs.items():
            if row := job.result():
                rows.append(row)
                show(" ".join(pair), row)
    for summary in min, median:
        show(f"{summary.__name__} of {len(rows)} pairs", list(map(summary, zip(*rows))))
