"""`regret`: the worst case of a rule under a loss."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proofcheck.errors import InternalError
from proofcheck.files import make_folder, write_text
from proofcheck.progress import Clock

from .invocation import Invocation, invocation
from .options import SIZES, Certificates, Json, Timeout, parse_sizes
from .text import bullets, heading, indented, plain

if TYPE_CHECKING:
    from proofcheck.worstcase.problem import Problem
    from proofcheck.worstcase.supremum import WorstCase

RULES = (
    "br, mode, cc, dbr, rakel:K, gfm, clr, clr-hard, threshold:T, top:K, optimal:LOSS; "
    "for rankings marginals, rpc, rpc-hard."
)
LOSSES = (
    "hamming, subset, f1, fbeta:B, jaccard, or a formula in tp fp fn tn n; "
    "for rankings rank, rank-normalized, coverage, search-length."
)
GIVEN = "Assume 'marginal <= 1/2', 'cardinality >= 2' or 'size == 1'. May be repeated."


def regret(
    rule: Annotated[str, typer.Argument(help=RULES)],
    loss: Annotated[str, typer.Argument(help=LOSSES)],
    n: Annotated[str, SIZES],
    given: Annotated[list[str] | None, typer.Option(metavar="TEXT", help=GIVEN)] = None,
    bound: Annotated[
        str | None, typer.Option(metavar="EXPR", help="Judge the claim regret <= EXPR, in n.")
    ] = None,
    certificates: Certificates = None,
    smt: Annotated[bool, typer.Option("--smt", help="Ask Z3 for a second opinion.")] = False,
    smt_lib: Annotated[
        Path | None, typer.Option(metavar="DIR", help="As --smt, and save the questions here.")
    ] = None,
    splits: Annotated[
        int | None, typer.Option(metavar="K", min=0, help="Effort on a gap, for clr and rpc.")
    ] = None,
    timeout: Timeout = None,
    as_json: Json = False,
) -> None:
    """Certify the worst-case regret of a rule under a loss."""
    with invocation(as_json) as run:
        from proofcheck.model.conventions import conventions
        from proofcheck.worstcase.problem import pose
        from proofcheck.worstcase.supremum import bound_at, certify, file_stem

        # Whatever can be refused is refused before any work.
        problems = [pose(rule, loss, size, given or ()) for size in parse_sizes(n)]
        bounds = [None if bound is None else bound_at(bound, problem.n) for problem in problems]
        if smt or smt_lib:
            from proofcheck.worstcase.second_opinion import require_small_enough

            require_small_enough(problems[-1])
        clock, first = Clock(timeout, run.progress), problems[0]
        for folder in filter(None, (certificates, smt_lib)):
            make_folder(folder)

        run.document |= {
            "rule": first.rule.name,
            "loss": first.loss.name,
            "given": list(map(str, first.given)),
            "conventions": conventions(first.rule, first.loss),
            "results": [],
        }
        results: list[WorstCase] = []
        notes: list[str] = []
        try:
            for problem, claimed in zip(problems, bounds):
                worst = certify(problem, clock, bound=claimed, splits=splits)
                results.append(worst)
                run.document["results"].append(worst.to_json())
                run.judge(worst.verdict)
                if certificates:
                    write_text(certificates / f"{file_stem(worst)}.json", worst.certificate)
                if smt or smt_lib:
                    notes.append(_ask_z3(run, problem, worst, clock, smt_lib))
        finally:
            if results:
                _show(run, results, notes, certificates)


def _ask_z3(
    run: Invocation, problem: "Problem", worst: "WorstCase", clock: Clock, folder: Path | None
) -> str:
    from proofcheck.worstcase.second_opinion import second_opinion
    from proofcheck.worstcase.supremum import file_stem

    opinion = second_opinion(problem, worst.lower, worst.upper, clock)
    run.document["results"][-1]["smt"] = opinion.to_json()
    if folder:
        for side, question in opinion.questions.items():
            write_text(folder / f"{file_stem(worst)}-{side}.smt2", question.script)
    if opinion.agrees is False:
        raise InternalError(f"Z3 contradicts the certificate for {problem}")
    answers = (
        f"{'could not decide' if question.answer == 'unknown' else 'confirms'} the {side} bound"
        for side, question in opinion.questions.items()
    )
    return f"n = {worst.n}: Z3 {' and '.join(answers)}."


def _show(
    run: Invocation, results: Sequence["WorstCase"], notes: list[str], folder: Path | None
) -> None:
    from .views import worst_case_table, worst_witness

    first = results[0]
    given = f", given {' and '.join(first.given)}" if first.given else ""
    title = f"Worst-case regret of {first.rule} under {first.loss} loss{given}"
    run.show(plain(title, "bold"), "", worst_case_table(results), *worst_witness(results))
    run.show(heading("Conventions"), bullets(run.document["conventions"]))
    checked = ["The kernel has verified every bound shown."]
    for worst in results:
        if worst.timed_out:
            checked.append(f"n = {worst.n}: time ran out; these are the bounds so far.")
        elif worst.lower != worst.upper:
            checked.append(f"n = {worst.n}: a gap remains, and the supremum lies within it.")
    run.show(heading("Evidence"), *map(indented, [*checked, *notes]))
    if folder:
        run.line(f"  Certificates are in {folder}")
