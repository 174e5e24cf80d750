"""Rewrites the table in findings.md from a fresh run: `make findings`."""

from pathlib import Path

import proofcheck
from proofcheck.files import write_text

PAGE = Path(__file__).with_suffix(".md")
HEADER = "| Claim | About | Verdict | Scope |\n|---|---|---|---|\n"


def row(result):
    kind = f" ({result.kind}); repair {result.repair.verdict}" if result.repair else ""
    scope = "by sampling" if "sampling" in result.evidence else result.scope
    verdict = f"**{result.verdict}**" if result.verdict == "refuted" else result.verdict
    return f"| `{result.id}` | {result.title} | {verdict}{kind} | {scope} |\n"


if __name__ == "__main__":
    rows = "".join(row(proofcheck.check(claim.id)) for claim in proofcheck.claims())
    write_text(PAGE, PAGE.read_text(encoding="utf-8").partition(HEADER)[0] + HEADER + rows)
