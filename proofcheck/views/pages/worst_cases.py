"""The worst case of one rule under one loss, at one n or several."""

import math
import shlex
from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofcheck.model.losses import as_loss
from proofcheck.model.registry import is_own
from proofcheck.model.working import marginals_line, risk_line
from proofcheck.prover.series import ByTheorem, Series
from proofcheck.verdicts import Verdict
from proofcheck.views.blocks import (
    Badge,
    Block,
    Bullets,
    Code,
    Command,
    Paragraph,
    Table,
    Text,
    section,
    title,
)
from proofcheck.views.figures import by_size
from proofcheck.worstcase.result import Asked, WorstCase, about_rounding, interval, stem_of
from proofcheck.worstcase.witness import Witness

from .distributions import witness_page

CONJECTURE = "Fitted to the first exact values, and tested on the rest. Not a proof."
PROVED = "The kernel has checked a proof for all these n; `prove` shows it."
IN_COQ = "The Coq library has a proof for every n, which --coq checks."
BY_COQ = "Coq has checked the library's proof for all these n."
TIE_FREE = {True: "yes", False: "no", None: "not known"}
SEARCHED = "The lower bound was evaluated exactly; the true worst case may be larger."


def worst_case_page(worst: WorstCase) -> Iterator[Block]:
    yield from (title(subject(worst)), results_table([worst]))
    yield from worst_witness([worst]) if worst.upper != 0 or worst.counterexample else ()
    yield section("Evidence")
    yield from map(Paragraph, _evidence([worst]))


def series_page(series: Series, checked: str | None = None) -> Iterator[Block]:
    """Yield a series's page. `checked` says what was checked of one that was read from a file."""
    results = series.results
    yield title(subject(series))
    yield results_table(results, series.beyond)
    if len(results) > 1 and all(worst.lower < math.inf for worst in results):
        name = stem_of(series.command, *reproducing(series))
        yield by_size(name, [(w.n, w.bound, w.lower, w.upper) for w in results], "bound")
    if any(worst.upper != 0 or worst.counterexample for worst in results):
        yield from worst_witness(results)
    if form := series.closed_form:
        yield section("Theorem" if form.is_proved else "Conjecture")
        has_range = form.is_proved or form.start > results[0].n
        scope = f" for n >= {form.start}" if has_range else ""
        yield Paragraph(
            (Code(form.formula), scope, *(f", with a whole k and {x}" for x in form.where))
        )
        if form.in_coq:
            yield Paragraph(BY_COQ if form.is_proved else IN_COQ)
        else:
            yield Paragraph(PROVED if form.is_proved else CONJECTURE)
    yield from (section("Conventions"), Bullets(series.conventions))
    opinions = (f"n = {n}: {opinion}" for n, opinion in series.opinions.items())
    in_coq = [f"n = {size.n}: the value comes from the theorem alone." for size in series.beyond]
    in_coq += ["Coq has checked the certificate too."] if series.coq and series.proof else []
    yield section("Evidence")
    yield from map(Paragraph, [checked] if checked else [*_evidence(results), *opinions, *in_coq])
    yield Command(shlex.join(["proofcheck", series.command, *reproducing(series)]))


def subject(asked: Asked) -> str:
    measure = "ratio to the least risk" if asked.ratio else "regret"
    error = f", with the error {asked.error}" if asked.error else ""
    given = f", given {' and '.join(asked.given)}" if asked.given else ""
    return f"Worst-case {measure} of {asked.rule} under {asked.loss} loss{error}{given}"


def arguments(asked: Asked, bound: str | None) -> list[str]:
    """Return the arguments of a command that asks the same question."""
    words = [asked.rule, asked.loss, *given_options(asked.given)]
    words += ["--error", asked.error] if asked.error else []
    words += ["--ratio"] if asked.ratio else []
    return [*words, "--bound", bound] if bound else words


def given_options(given: Sequence[str]) -> list[str]:
    return [word for assumption in given for word in ("--given", assumption)]


def reproducing(series: Series) -> list[str]:
    sizes = [*(worst.n for worst in series.results), *(size.n for size in series.beyond)]
    words = [*arguments(series, series.bound), "--n", ",".join(map(str, sizes))]
    words += ["--coq"] if series.coq else []
    words[:2] = series.typed or words[:2]
    return [*words, *(x for name, value in series.options.items() for x in (f"--{name}", value))]


def worst_witness(results: Sequence[WorstCase]) -> Iterator[Block]:
    """Yield the first counterexample if there is one, and else the witness for the largest n."""
    refuted = next((worst for worst in results if worst.verdict == Verdict.REFUTED), None)
    worst = refuted or results[-1]
    witness = worst.counterexample or worst.witness
    yield section(f"{'Counterexample' if refuted else 'Worst distribution found'}, n = {worst.n}")
    yield from witness_page(witness, worst.rule)
    if "independent" in worst.given:
        P = witness.distribution
        yield Paragraph(f"{marginals_line(P)}. The labels are independent.")
    if refuted and isinstance(witness, Witness) and not is_own(worst.loss):
        loss, P = as_loss(worst.loss), witness.distribution
        yield Bullets([risk_line(loss, P, h) for h in (witness.prediction, witness.best)])


def results_table(results: Sequence[WorstCase], beyond: Sequence[ByTheorem] = ()) -> Table:
    known = [(x.n, (x.lower, x.upper), x.tie_free, x.bound, x.verdict) for x in results]
    known += [(x.n, (x.value, x.value), None, x.bound, x.verdict) for x in beyond]
    is_judged = all(verdict for *_, verdict in known)
    rows: list[list[Text]] = []
    for n, bounds, tie_free, bound, verdict in known:
        rows.append([str(n), interval(*bounds), _decimal(*bounds), TIE_FREE[tie_free]])
        rows[-1] += [str(bound), Badge(str(verdict))] if is_judged else []
    judged = ["bound", "verdict"] if is_judged else []
    return Table(["n", "supremum", "", "tie-free", *judged], rows)


def _decimal(lower: Fraction, upper: Fraction | None) -> str:
    if lower == math.inf:
        return ""
    if lower == upper:
        return f"{float(lower):.4f}"
    return f"{float(lower):.5f} to {'?' if upper is None else f'{float(upper):.5f}'}"


def _evidence(results: Sequence[WorstCase]) -> Iterator[str]:
    searched = [worst for worst in results if not worst.certificate]
    yield from (f"n = {worst.n}: {worst.note or 'searched'}. {SEARCHED}" for worst in searched)
    if len(searched) < len(results):
        whose = "the other bounds" if searched else "every bound shown"
        about = ", for the traced tree" if any(worst.traced for worst in results) else ""
        yield f"The kernel has verified {whose}{about}."
    for worst in results:
        if worst.verdict != Verdict.VERIFIED and (why := about_rounding(worst, worst.bound)):
            yield f"n = {worst.n}: {why}"
        if worst.certificate and worst.timed_out:
            yield f"n = {worst.n}: time ran out; these are the bounds so far."
        elif worst.certificate and worst.upper is None:
            yield f"n = {worst.n}: no upper bound is proved."
        elif worst.certificate and worst.lower != worst.upper:
            yield f"n = {worst.n}: a gap remains, and the supremum lies within it."
