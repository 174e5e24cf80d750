"""The long commands by the clock, on all cores. Each ratio is to the first command of its group.

Usage: commands.py [GROUP...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from proofcheck import coq

CLAIM = """
[[claim]]
id = "claim-{k}"
rule = "br"
loss = "subset"
relation = "<="
bound = "1/2 + {k}/1000"
"""
GROUPS = {
    "catalogue": ["check --all", "check --all --jobs 2", "report --out plain"],
    "coq": ["check --all --coq --jobs 2", "report --coq --out with-coq"],
    "coq-checks": [
        "prove br f1 --certificate proofs",
        "verify proofs",
        *["verify proofs --coq"] * 2,
        *["prove cc subset --coq"] * 2,
    ],
    "own": ["check claims.toml", "report claims.toml --jobs 1 --out own"],
    "votes": [f"regret clr hamming --n {n}" for n in (12, 13, 17, 21, 24)],
    "proofs": ["prove mode hamming", "prove mode f1", "prove gfm subset", "prove br fbeta:b"],
    "table": ["simulate --grid --min-shape 0.1 --trees 10000"],
}


def seconds_of(words, folder):
    command, start = [sys.executable, "-m", "proofcheck", *words.split()], time.monotonic()
    # Each group's cache starts empty, so Coq's files are compiled when they are first needed.
    environment = os.environ | {"XDG_CACHE_HOME": str(Path(folder, "cache"))}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1) or not done.stdout:  # some published claims are refuted
        sys.exit(f"{words} ended with the status {done.returncode}: {done.stderr[-500:]}")
    return time.monotonic() - start


def run(group):
    with tempfile.TemporaryDirectory() as folder:
        claims = "".join(CLAIM.format(k=k) for k in range(200))
        Path(folder, "claims.toml").write_text(f'[source]\nkey = "mine"\ntitle = "Mine"\n{claims}')
        first = None
        for words in GROUPS[group]:
            seconds = seconds_of(words, folder)
            first = first or seconds
            print(f"{words:48}{seconds:8.1f} s{seconds / first:7.2f}", flush=True)


if __name__ == "__main__":
    for group in sys.argv[1:] or [x for x in GROUPS if "coq" not in x or coq.available()]:
        run(group)
