"""The `proofcheck` command. Commands import the solvers only once they run."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from . import claims, regret, verify

app = typer.Typer(
    help="Exact, certified worst-case regret in multi-label learning.",
    epilog="Exit status: 0 holds or done, 1 refuted or rejected, 2 bad input, 3 undecided, "
    "4 internal error.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(regret.regret)
app.command()(verify.verify)
for name in ("search", "reduce", "simulate", "evaluate", "compare"):
    if find_spec(f"{__package__}.{name}"):
        app.command()(getattr(import_module(f"{__package__}.{name}"), name))
app.command("list")(claims.list_claims)
app.command()(claims.check)
for kind in ("theorem", "lemma", "proposition", "corollary", "equation"):
    app.command(kind)(claims.short_form(kind))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that lack an ε
    app(prog_name="proofcheck")
