"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer

from proofcheck.errors import InputError, LimitError

MAX_SIZES = 1000

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
SIZES = typer.Option("--n", metavar="SIZES", help="Numbers of labels: 4, 2..8 or 4,8.")
Sizes = Annotated[str | None, SIZES]
Splits = Annotated[
    int | None, typer.Option(metavar="K", min=0, help="Splits to narrow a gap of clr or rpc.")
]
OnlyRules = Annotated[
    list[str] | None, typer.Option("--rule", help="Use only these rules. May be repeated.")
]
OnlyLosses = Annotated[
    list[str] | None, typer.Option("--loss", help="Use only these losses. May be repeated.")
]
Certificates = Annotated[
    Path | None,
    typer.Option("--certificate", metavar="DIR", help="Save the evidence in this folder."),
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="Stop searching then, and report the bounds so far."),
]
Latex = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write the result and its proof as LaTeX.")
]
Jobs = Annotated[int | None, typer.Option(metavar="J", help="Processes.  [default: every core]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
]
Coq = Annotated[bool, typer.Option("--coq", help="Have Coq check the proofs for all n.")]
Explain = Annotated[bool, typer.Option("--explain", help="Print the proof, step by step.")]

RULES = (
    "br, mode, cc, beam:W, dbr, rakel:K, gfm, clr, clr-hard, threshold:T, top:K, best-top:LOSS, "
    "optimal:LOSS; for rankings marginals, pick-one-label, rpc, rpc-hard; or FILE.py:FUNCTION."
)
LOSSES = (
    "hamming, subset, f1, fbeta:B, jaccard, or a formula in tp fp fn tn n; for rankings rank, "
    "rank-normalized, coverage, search-length, precision@K, recall@K, one-error, "
    "average-precision, reciprocal-rank; or FILE.py:FUNCTION."
)
GIVEN = (
    "Assume 'marginal <= 1/2', 'cardinality <= n/2', 'size == 1', 'gap >= 1/10', 'mode >= 1/3' or "
    "'independent'. May be repeated."
)

RuleName = Annotated[str, typer.Argument(help=RULES)]
LossName = Annotated[str, typer.Argument(help=LOSSES)]
Given = Annotated[list[str] | None, typer.Option(metavar="TEXT", help=GIVEN)]
Link = Annotated[
    str | None,
    typer.Option(
        "--link",
        metavar="LINK",
        help="What the scores give: sign, threshold:T, sort, argmax, band:T or FILE.py:FUNCTION.",
    ),
]
MatrixEncoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The encoding of a loss matrix.")
]
Bound = Annotated[
    str | None, typer.Option(metavar="EXPR", help="Judge regret <= EXPR, a formula in n.")
]
Error = Annotated[
    str | None,
    typer.Option(metavar="KIND:D", help="The rule sees an estimate: marginal:D or tv:D."),
]
Ratio = Annotated[bool, typer.Option("--ratio", help="Bound the ratio of risk to least risk.")]


def parse_sizes(text: str) -> list[int]:
    sizes: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,18})\s*(?:\.\.\s*([0-9]{1,18})\s*)?", part)
        if not match:
            raise InputError(f"--n takes 4, 2..8 or 4,8; got {text!r}")
        first, last = int(match[1]), int(match[2] or match[1])
        if last < first:
            raise InputError(f"--n {part.strip()} is empty: the smaller number comes first")
        if last - first >= MAX_SIZES:
            raise LimitError(f"--n is limited to {MAX_SIZES} sizes; got {part.strip()}")
        sizes.update(range(first, last + 1))
    return sorted(sizes)
