"""`report`: check what was asked for, and write the folder."""

import json
import warnings
from collections.abc import Sequence
from pathlib import Path

from proofcheck import kernel
from proofcheck.checking.claim import Claim
from proofcheck.checking.evidence import coq_files
from proofcheck.checking.files import is_claims_file
from proofcheck.coq.library import require_coq
from proofcheck.errors import InputError, InternalError, ProofcheckError, WorkLost
from proofcheck.files import make_folder, read_bytes, write_files
from proofcheck.jobs.folder import FORMAT
from proofcheck.jobs.workers import Workers
from proofcheck.papers.batches import outcomes
from proofcheck.papers.index import claims, named
from proofcheck.progress import Clock
from proofcheck.prover.atlas import atlas
from proofcheck.surrogates.table import surrogate_table
from proofcheck.views.blocks import Figure
from proofcheck.views.renderers.html import as_html
from proofcheck.views.renderers.latex import as_latex, as_theorems
from proofcheck.views.renderers.markdown import as_markdown
from proofcheck.worstcase.result import stem_of

from .contents import Report
from .layout import MADE_BY, report_blocks
from .saved import MALFORMED, reopen

_OURS = (
    "index.html",
    "report.md",
    "report.tex",
    "theorems.tex",
    "results.json",
    "kernel",
    "certificates",
    "coq",
)


def write_report(
    subjects: Sequence[str],
    out: Path,
    with_atlas: bool,
    workers: Workers,
    clock: Clock,
    *,
    coq: bool = False,
) -> Report:
    """Write a report on ids, claims files and saved results, or by default on the catalogue."""
    if coq:
        require_coq()
    files = dict.fromkeys(filter(_is_saved_result, subjects))
    others = [subject for subject in subjects if subject not in files]
    chosen = named(others, clock) if subjects else claims()
    earlier = _earlier_files(out)
    report = Report([reopen(Path(file), clock) for file in files])
    again = named(id for saved in report.saved for id in saved.claims)
    make_folder(out)

    distinct = list({claim.id: claim for claim in (*chosen, *again)}.values())
    checked = zip(outcomes(distinct, workers, clock.quiet(), coq=coq), distinct)
    for done, (outcome, claim) in enumerate(checked, start=1):
        clock.report("checking claims", done, len(distinct))
        if isinstance(outcome, Exception):
            report.errors.append(_named_error(claim, outcome))
        else:
            report.results.append(outcome)
    for result in (result for result in report.results if result.lacks):
        warnings.warn(f"{result.id} is marked as not run: {result.lacks}", stacklevel=2)
    if with_atlas:
        proofs = [text for result in report.results for text in result.certificates.values()]
        findings = (finding for result in report.results for finding in result.with_related())
        # A question has one file, so a cell shows the bounds of the claim that wrote it.
        solved = (worst for finding in findings for worst in finding.worst_cases)
        report.atlas = atlas(workers=workers, clock=clock, known=proofs, coq=coq).with_results(
            solved
        )
    if with_atlas and not subjects:
        report.surrogates = surrogate_table(workers, clock)
    clock.report("writing", 0, 0)
    contents = _contents(report)
    write_files(out, contents)
    for stale in (
        file for file in out.glob("*/**/*") if file.relative_to(out).as_posix() in earlier
    ):
        if stale.relative_to(out).as_posix() not in contents:
            stale.unlink()
    return report


def _earlier_files(out: Path) -> list[str]:
    """Return the files of an earlier report in this folder. No other file is ever touched."""
    if not (taken := [name for name in _OURS if (out / name).exists()]):
        return []
    try:
        return list(json.loads(read_bytes(out / "results.json"))["files"])
    except MALFORMED:
        raise InputError(
            f"{out} already has {taken[0]} and is no report; name another folder"
        ) from None


def _is_saved_result(subject: str) -> bool:
    is_file = subject.lower().endswith(".json") or Path(subject).is_file()
    return is_file and not is_claims_file(subject)


def _named_error(claim: Claim, error: Exception) -> ProofcheckError:
    if claim.origin.file and isinstance(error, InputError):
        return InputError(f"{claim.id}: {error}")
    kind = WorkLost if isinstance(error, WorkLost) else InternalError
    return kind(f"{claim.id}: {type(error).__name__}: {error}")


def _contents(report: Report) -> dict[str, bytes]:
    blocks = report_blocks(report)
    texts = {
        f"{'certificates' if name.endswith('.json') else 'obligations'}/{name}": text
        for name, text in report.evidence().items()
    }
    texts |= {f"coq/{name}": text for name, text in coq_files(report.results).items()}
    for entry in report.atlas.entries if report.atlas else ():
        name = stem_of(entry.rule, entry.loss).replace("-", "_")
        texts |= {f"coq/Atlas_{name}.v": entry.coq.source} if entry.coq else {}
    texts |= {"index.html": as_html(blocks), "report.md": as_markdown(blocks)}
    texts["report.tex"] = as_latex(blocks)
    texts["theorems.tex"] = as_theorems(
        blocks, f"Proved by {MADE_BY}. It needs a theorem environment."
    )
    contents = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
    contents |= {f"figures/{b.name}.png": b.draw() for b in blocks if isinstance(b, Figure)}
    package = Path(kernel.__file__).parents[1]
    sources = sorted((package / "kernel").rglob("*.py"))
    contents |= {source.relative_to(package).as_posix(): source.read_bytes() for source in sources}
    document = {"format": FORMAT, **report.to_json(), "files": list(contents)}
    # First, so that a report that was cut short can be written over.
    return {"results.json": json.dumps(document, indent=1).encode() + b"\n"} | contents
