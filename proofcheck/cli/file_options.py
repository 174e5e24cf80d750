"""The options that say how a table is laid out."""

from pathlib import Path
from typing import Annotated

import typer

from proofcheck.data.options import names_in

File = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="ARFF, CSV, xlsx, Parquet, JSON, LIBSVM, fastText or NumPy."
    ),
]
Labels = Annotated[
    str | None,
    typer.Option(
        metavar="SPEC", help="Names with commas, first:K, last:K, a column of tags, or FILE.xml."
    ),
]
By = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The ids of a table with a row for each id and label."),
]
Header = Annotated[
    bool | None,
    typer.Option(
        "--header/--no-header",
        help="Say whether the first row names the columns.  [default: by its content]",
        show_default=False,
    ),
]
BlankIsZero = Annotated[bool, typer.Option("--blank-is-zero", help="Read empty cells as 0.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The text's encoding, such as cp1251 or gbk.")
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Leave these columns out. It may be repeated."),
]


def ignored(options: list[str] | None) -> list[str]:
    return [name for option in options or () for name in names_in(option) or [option]]
