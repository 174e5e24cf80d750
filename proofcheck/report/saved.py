"""Results that a user saved with --json. A file is not believed: what can be checked again is."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from proofcheck import coq, kernel
from proofcheck.data.text import whole_text
from proofcheck.empirical.results import Summary
from proofcheck.errors import InputError
from proofcheck.jobs.folder import Document
from proofcheck.model.assumptions import INDEPENDENT, as_assumptions
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import risk, satisfies
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.question import pose
from proofcheck.model.registry import is_own
from proofcheck.model.rules import as_rule
from proofcheck.papers.index import find
from proofcheck.progress import Clock
from proofcheck.prover.proving import prove
from proofcheck.prover.series import Series, certified_series
from proofcheck.prover.transferring import transfer
from proofcheck.surrogates.consistency import consistency
from proofcheck.surrogates.matrices import is_matrix
from proofcheck.views.blocks import Block
from proofcheck.views.pages.evaluations import summary_page
from proofcheck.views.pages.surrogates import consistency_page
from proofcheck.views.pages.theorems import theorem_page
from proofcheck.views.pages.transfers import bound_page, transfers_page
from proofcheck.views.pages.worst_cases import series_page
from proofcheck.worstcase.result import WorstCase, names_from_json, names_of
from proofcheck.worstcase.search import as_independent
from proofcheck.worstcase.witness import Witness, near

MALFORMED = (KeyError, TypeError, ValueError, AttributeError, IndexError, ZeroDivisionError)


@dataclass(frozen=True)
class Reopened:
    """What one saved file adds to a report. Its `claims` are ids, to be checked again."""

    document: Document | None = None
    page: Sequence[Block] = ()
    certificates: dict[str, str] = field(default_factory=dict)
    claims: Sequence[str] = ()
    has_users_names: bool = False  # which must stay as they are


def reopen(path: Path, clock: Clock) -> Reopened:
    saved = _load(path)
    try:
        return _BY_COMMAND[saved["command"]](saved, clock)
    except MALFORMED as error:
        cause = error if isinstance(error, InputError) else f"a field is missing or wrong: {error}"
        raise InputError(f"{path}: {cause}") from None


def _load(path: Path) -> Document:
    try:
        saved = json.loads(whole_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if isinstance(saved, dict) and saved.get("format") in (1, 2):
        saved = _with_command(saved)
        if str(saved["command"]) in _BY_COMMAND:
            return dict(saved)
    raise InputError(f"{path} is not what {', '.join(_BY_COMMAND)} print with --json")


def _with_command(saved: Document) -> Document:
    """Add the command, which the first release left out for `check` and `evaluate`."""
    unnamed = "evaluate" if "rules" in saved else "check" if saved.get("results") else None
    return {"command": unnamed} | saved


def _claims(saved: Document, clock: Clock) -> Reopened:
    try:
        return Reopened(claims=[find(result["id"]).id for result in saved["results"]])
    except InputError as error:
        raise InputError(f"{error}. For your own claims, name their file instead") from None


def _evaluation(saved: Document, clock: Clock) -> Reopened:
    origin = "These figures are shown as they were saved; the data is not at hand to check them."
    return Reopened(
        saved, list(summary_page(Summary.from_json(saved), origin)), has_users_names=True
    )


def _series(saved: Document, clock: Clock) -> Reopened:
    if saved["format"] > 1 and not saved.get(
        "coq_theorem"
    ):  # the regret of a minimiser is a transfer at the level 0
        losses = {"source": saved["rule"].removeprefix("optimal:"), "target": saved["loss"]}
        results = [{"n": result["n"], "delta": "0"} for result in saved["results"]]
        return _transfers(losses | {"given": saved["given"], "results": results}, clock)
    if not all(result["witness"] for result in saved["results"]):
        raise InputError("some of its sizes rest on Coq alone; save the result of `prove` instead")
    series = Series.from_json(saved)
    is_solved_again = series.command == "regret" and not series.names_code
    for worst in series.results:
        _check_witnesses(worst, is_solved_again)
        _check_certificate(worst)
    if is_solved_again:
        series = _solved_again(series, clock)
        note = "These were computed again for this report, and the kernel verified each bound."
    else:
        note = _left_unchecked(series)
    certificates = {w.file_name: w.certificate for w in series.results if w.certificate}
    document = saved | series.to_json() | {"checked": note}
    return Reopened(document, list(series_page(series, note)), certificates)


def _theorem(saved: Document, clock: Clock) -> Reopened:
    _refuse_code(saved["rule"], saved["loss"])
    start = saved["smaller"][0]["n"] if saved["smaller"] else saved["from"]
    theorem = prove(
        **names_from_json(saved),
        bound=saved.get("bound"),
        where=saved.get("where", ()),
        start=start,
        coq=bool(saved.get("coq_theorem") and saved.get("coq")) and coq.available(),
    )
    page = list(theorem_page(theorem, explain=True))
    return Reopened(theorem.to_json(), page, theorem.certificates())


def _transfers(saved: Document, clock: Clock) -> Reopened:
    _refuse_code(saved["source"], saved["target"], saved.get("link", ""))
    if "bound" in saved:
        losses, sizes = (saved["source"], saved["target"]), saved["sizes"] or None
        claim = transfer(*losses, sizes, bound=saved["bound"], given=saved["given"])
        return Reopened(claim.to_json(), list(bound_page(claim)), claim.certificates())
    levels = list(
        dict.fromkeys(result["delta"] for result in saved["results"] if "delta" in result)
    )
    found = [
        transfer(
            saved["source"],
            saved["target"],
            n,
            at=levels,
            link=saved.get("link"),
            given=saved["given"],
        )
        for n in dict.fromkeys(result["n"] for result in saved["results"])
    ]
    document = found[0].to_json() | {"results": [x for one in found for x in one.results_json()]}
    certificates = {name: text for one in found for name, text in one.certificates().items()}
    return Reopened(document, list(transfers_page(found)), certificates)


def _consistency(saved: Document, clock: Clock) -> Reopened:
    _refuse_code(*(saved[name] for name in ("surrogate", "link", "loss")))
    sizes, options = [result["n"] for result in saved["results"]], ("link", "given")
    found = consistency(saved["surrogate"], saved["loss"], sizes, **{x: saved[x] for x in options})
    return Reopened(found.to_json(), list(consistency_page(found)), found.certificates())


def _refuse_code(*names: str) -> None:
    if any(map(is_matrix, names)):
        raise InputError("it would have to be computed again, and its loss matrix is not at hand")
    if any(map(is_own, names)):
        raise InputError(
            "it would have to be computed again, and a saved file never runs your code"
        )


def _left_unchecked(series: Series) -> str:
    """Return a note on what was checked again and what was not. A user's code is never run."""
    sentences = ["These are lower bounds from a search."] if series.command == "search" else []
    if not is_own(series.loss):
        sentences.append("The risks on each witness were computed again for this report.")
    if any(worst.certificate for worst in series.results):
        sentences.append("The kernel verified each certificate again, and it is in this folder.")
    if not all(worst.certificate for worst in series.results):
        sentences.append("Any other upper bound or verdict is shown as it was saved, unchecked.")
    if series.names_code:
        sentences.append("Your code was not run again: a certificate holds its tree or its table.")
    return " ".join(sentences)


def _solved_again(saved: Series, clock: Clock) -> Series:
    questions = [pose(**names_of(saved), n=worst.n) for worst in saved.results]
    bounds = [worst.bound for worst in saved.results]
    splits = int(saved.options["splits"]) if "splits" in saved.options else None
    *_, series = certified_series(questions, bounds, clock, splits=splits)
    for old, new in zip(saved.results, series.results):
        if not (_is_at_most(old.lower, new.upper) and _is_at_most(new.lower, old.upper)):
            raise InputError(f"its bounds at n = {new.n} contradict the certified ones")
    return replace(series, bound=saved.bound, options=saved.options)


def _is_at_most(lower: Fraction, upper: Fraction | None) -> bool:
    return upper is None or lower <= upper


def _check_certificate(worst: WorstCase) -> None:
    if worst.certificate is None:
        return
    try:
        verified = kernel.verify(worst.certificate)
    except kernel.Rejected as error:
        raise InputError(f"its certificate at n = {worst.n} is rejected: {error}") from None
    about = [*names_of(worst), "n", "lower", "upper", "without_ties"]
    if not isinstance(verified, kernel.Verified) or any(
        getattr(verified.claim, name) != getattr(worst, name) for name in about
    ):
        raise InputError(f"its certificate at n = {worst.n} is for another statement")
    if worst.tie_free and not verified.witness_is_tie_free:
        raise InputError(f"it calls n = {worst.n} tie-free, which its certificate does not show")


def _is_in_scope(worst: WorstCase, P: Distribution) -> bool:
    given = as_assumptions(worst.given)
    is_factored = INDEPENDENT not in given or as_independent(P) == P
    return P.n == worst.n and is_factored and satisfies(P, given)


def _check_witnesses(worst: WorstCase, is_solved_again: bool) -> None:
    for witness in filter(None, (worst.witness, worst.counterexample)):
        is_plain = isinstance(witness, Witness) and not worst.error
        if not is_solved_again and not _is_in_scope(worst, witness.distribution):
            raise InputError(f"its witness at n = {worst.n} has another n, or breaks an assumption")
        if is_own(worst.loss) or (is_solved_again and not is_plain):
            continue
        P, h = witness.distribution, witness.prediction
        regret = risk(worst.loss, P, h) - risk(worst.loss, P, witness.best)
        is_made = is_own(worst.rule) or as_rule(worst.rule).may_output(ExactStatistics(P), h)
        reaches = witness is not worst.witness or near(worst.lower, None)(witness.value)
        if regret != witness.regret or not is_made or not reaches:
            raise InputError(f"its witness at n = {worst.n} does not have the regret it states")


_BY_COMMAND: dict[str, Callable[[Document, Clock], Reopened]] = {
    "regret": _series,
    "prove": _theorem,
    "transfer": _transfers,
    "consistency": _consistency,
    "search": _series,
    "check": _claims,
    "evaluate": _evaluation,
}
