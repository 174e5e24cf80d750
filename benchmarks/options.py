"""How long each option takes to stop under `--timeout`, at the largest n that it allows.

Usage: options.py [WORD...], where a command must have every word.
"""

import subprocess
import sys
import time

from proofcheck import InputError
from proofcheck.model.question import pose

TIMEOUT, PATIENCE = 2, 30
PAIRS = [(rule, "f1") for rule in ("br", "top:12", "clr", "mode", "gfm", "best-top:f1", "dbr")]
PAIRS += [("cc", "jaccard"), ("rakel:2", "f1"), ("beam:2", "f1"), ("optimal:rank", "coverage")]
PAIRS += [("marginals", "coverage"), ("marginals", "recall@12"), ("rpc", "average-precision")]
OPTIONS = [
    {"ratio": True},
    {"error": "marginal:1/10"},
    {"error": "tv:1/10"},
    {"given": "gap >= 1/10"},
    {"given": "mode >= 1/3"},
    {"given": "size <= 3"},
    {"given": "independent"},
    {"bound": "0"},
]


def largest_n(rule, loss, asked):
    for n in reversed(range(2, 25)):
        try:
            pose(rule, loss, n, **asked).require_solvable()
        except InputError:
            continue
        return n
    return None


def commands():
    for rule, loss in PAIRS:
        for option in OPTIONS:
            flags = [f"--{key}" if x is True else f"--{key}={x}" for key, x in option.items()]
            asked = {key: x for key, x in option.items() if key != "bound"}
            if n := largest_n(rule, loss, asked):
                yield ["regret", rule, loss, f"--n={n}", *flags]
        yield ["prove", rule, loss, "--bound=1/100 + n/2"]
    yield from (["regret", *pair, "--n=5", "--smt"] for pair in [("clr", "f1"), ("rpc", "rank")])
    yield from (
        ["transfer", "f1", "jaccard", *size] for size in [["--n=10"], ["--n=14", "--at=1/10"]]
    )
    yield ["transfer", "rank", "coverage", "--n=5"]


if __name__ == "__main__":
    for words in (words for words in commands() if set(sys.argv[1:]) <= set(words)):
        command, start = [sys.executable, "-m", "proofcheck", *words], time.monotonic()
        try:
            done = subprocess.run(
                [*command, f"--timeout={TIMEOUT}"], capture_output=True, timeout=PATIENCE
            )
            outcome = f"status {done.returncode}"
        except subprocess.TimeoutExpired:
            outcome = "killed"
        print(f"{time.monotonic() - start:5.1f} s  {outcome:9} {' '.join(words)}", flush=True)
