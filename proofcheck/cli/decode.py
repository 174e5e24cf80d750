"""`decode`: the best predictions for a model's probabilities."""

import re
from pathlib import Path
from typing import Annotated

import typer

from proofcheck.errors import InputError

from .file_options import BlankIsZero, By, Encoding, Header, Ignore, ignored
from .invocation import invocation
from .options import Json

_LOSSES = (
    "f1 or dice, fbeta:B, jaccard or iou, micro-f1, macro-f1, precision@K, recall@K, hamming, "
    "subset, or a formula in tp fp fn tn n."
)


def decode(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A model's output: a table, an array, JSON, or top-k lines."
        ),
    ],
    loss: Annotated[
        str,
        typer.Option("--loss", metavar="LOSS", help=_LOSSES),
    ],
    labels: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Names with commas, first:K or last:K.")
    ] = None,
    header: Header = None,
    blank_is_zero: BlankIsZero = False,
    ignore: Ignore = None,
    encoding: Encoding = None,
    array: Annotated[
        str | None, typer.Option(metavar="NAME", help="Read this array of an npz file.")
    ] = None,
    logits: Annotated[
        bool, typer.Option("--logits", help="Apply a sigmoid to the scores.")
    ] = False,
    min_labels: Annotated[
        int | None, typer.Option(metavar="K", help="Predict at least K labels in each row.")
    ] = None,
    max_labels: Annotated[
        int | None, typer.Option(metavar="K", help="Predict at most K labels in each row.")
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Pair the rows with the truth by this column of ids."),
    ] = None,
    truth: Annotated[
        Path | None, typer.Option(metavar="FILE", help="True labels, to score the predictions.")
    ] = None,
    truth_labels: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Choose the columns of the truth.")
    ] = None,
    truth_header: Annotated[
        bool | None,
        typer.Option(
            "--truth-header/--no-truth-header",
            help="Say if the truth has a header.",
            show_default=False,
        ),
    ] = None,
    by: By = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the predictions as CSV.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up then, with status 3.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Turn a model's probabilities into the best predictions for a loss."""
    with invocation(as_json) as run:
        from proofcheck.decoding import decoder, results
        from proofcheck.views.pages.decodings import decoding_page

        if out:
            _require_usable(out, [file, truth] if truth else [file])
        found = decoder.decode(
            file,
            loss,
            labels=labels,
            header=header,
            blank_is_zero=blank_is_zero,
            ignore=ignored(ignore),
            encoding=encoding,
            array=array,
            logits=logits,
            key=key,
            min_labels=min_labels,
            max_labels=max_labels,
            timeout=timeout,
            truth=truth,
            truth_labels=truth_labels,
            truth_header=truth_header,
            by=by,
            progress=run.progress,
        )
        if as_json:
            run.document |= found.to_json()
        run.show(decoding_page(found))
        if out:
            results.save_predictions(found, out, run.progress)
            run.line(f"The predictions are in {out}")


def _require_usable(out: Path, inputs: list[Path]) -> None:
    if out.is_dir() or not out.parent.is_dir():
        raise InputError(f"cannot write {out}: --out names a file in a folder that exists")
    if out.exists() and any(file.exists() and out.samefile(file) for file in inputs):
        raise InputError(f"{out} is an input, and would be lost; name another file for --out")
    if re.fullmatch(r"(?i)\.(xlsx|parquet|np[yz]|jsonl?|gz|zip)", out.suffix):
        raise InputError(f"--out writes CSV, so {out} would be misnamed; end it in .csv")
