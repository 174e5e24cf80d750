"""`list`, `check`, and the short forms such as `theorem 4.1`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from proofcheck.errors import InputError
from proofcheck.files import make_folder
from proofcheck.progress import Clock

from .invocation import Status, invocation
from .options import (
    Certificates,
    Coq,
    Explain,
    Json,
    Sizes,
    Timeout,
    parse_sizes,
)

if TYPE_CHECKING:
    from proofcheck.checking.results import Result


def list_claims(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="List only claims with all these words."),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="KEY", help="Only this source, such as menon2019.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the claims that can be checked."""
    with invocation(as_json) as run:
        from proofcheck.papers.index import matching
        from proofcheck.views.pages.catalogue import list_page

        found = matching(words or [], source)
        run.document["claims"] = [
            {"id": c.id, "title": c.title, "source": c.source} for c in found if not c.same_as
        ]
        run.document["repeats"] = [{"id": c.id, "same_as": c.same_as} for c in found if c.same_as]
        run.show(list_page(found))


def check(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID|FILE...", help="An id from `list`, FILE.toml or FILE.py."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Check every claim.")] = False,
    n: Sizes = None,
    certificates: Certificates = None,
    explain: Explain = False,
    coq: Coq = False,
    timeout: Timeout = None,
    as_json: Json = False,
    jobs: Annotated[int, typer.Option(metavar="J", help="Check so many claims at a time.")] = 1,
) -> None:
    """Compute the verdict on published claims, or on your own."""
    with invocation(as_json, timeout) as run:
        from proofcheck.checking.evidence import save_evidence
        from proofcheck.checking.files import is_claims_file
        from proofcheck.coq import require_coq
        from proofcheck.jobs.workers import Workers
        from proofcheck.papers.batches import outcomes
        from proofcheck.papers.index import claims, named
        from proofcheck.views.pages.catalogue import summary_page
        from proofcheck.views.pages.claims import claim_page

        if everything == bool(ids):
            raise InputError("name the claims to check, or give --all; `list` shows their ids")
        sizes, clock = None if n is None else parse_sizes(n), Clock(timeout, run.progress)
        chosen = named(ids, clock) if ids else claims()
        for claim in named(id for id in ids or [] if not is_claims_file(id)):
            claim.sizes_for(sizes)
        if coq:
            require_coq()
        if certificates:
            make_folder(certificates)

        results: list[Result] = []
        run.document |= {"command": "check", "results": []}
        checked = outcomes(chosen, Workers(jobs), clock, sizes=sizes, coq=coq)
        for done, (result, claim) in enumerate(zip(checked, chosen), start=1):
            run.progress(claim.id, done, len(chosen))
            with run.reporting_errors(about=f"{claim.id}: "):
                if isinstance(result, Exception):
                    raise result
                run.document["results"].append(result.to_json())
                run.judge(result.verdict)
                if any(finding.coq_reason for finding in result.with_related()):
                    run.worsen(Status.UNDECIDED)
                if result.lacks:
                    run.tell("warning", f"{result.id} was not run: {result.lacks}")
                if results:
                    run.line("")
                run.show(claim_page(result, explain))
                results.append(result)
                if certificates:
                    save_evidence(result, certificates)
        if len(results) > 1:
            run.show(summary_page(results))


def short_form(kind: str) -> Callable[..., None]:
    def command(
        number: Annotated[str, typer.Argument(help="Its number in the thesis.")],
        n: Sizes = None,
        certificates: Certificates = None,
        explain: Explain = False,
        coq: Coq = False,
        timeout: Timeout = None,
        as_json: Json = False,
    ) -> None:
        check([f"{kind}-{number}"], False, n, certificates, explain, coq, timeout, as_json)

    command.__doc__ = f"Short for `check {kind}-NUMBER`."
    return command
