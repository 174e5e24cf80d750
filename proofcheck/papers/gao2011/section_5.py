"""Whether the structured hinge loss is consistent for Hamming loss, given a heavy mode."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from counterexamples.shrinking import simple_tables
from proofcheck.checking import (
    HAMMING,
    SUBSET,
    Counterexample,
    Distribution,
    Finding,
    Labelling,
    Run,
    SizeUndecided,
    Step,
    Verdict,
    all_labellings,
    claim,
    exhaustively,
    hinge_risk,
    least_hinge_risk,
    top,
)

Margin = Callable[[Labelling, Labelling], Fraction]

MAJORITY = Fraction(1, 2)
TRIED = 100  # distributions, in the search for an inconsistency
CONVENTIONS = [
    "The hinge loss has one score for each labelling, and predicts the one of highest score.",
    "It is consistent if on each distribution, scores with a prediction that is not best for "
    "Hamming loss stay above the least hinge risk by some gap.",
]


def wrong_labels(y: Labelling, rival: Labelling) -> Fraction:
    return len(y) * HAMMING(y, rival)


def _has_gap(run: Run, margin: Margin, n: int) -> bool:
    """Return whether missing a mode of mass p >= 1/2 risks 2p - 1 more than some fixed scores.

    For fixed scores that is linear in the distribution, so the corners settle it: the mode alone,
    and half of it with half of another. Flipping and permuting labels leaves n + 1 of those.
    """
    mode, *others = all_labellings(n)
    fixed = {y: -margin(mode, y) for y in all_labellings(n)}
    halves = (Distribution({mode: MAJORITY, top(size, n): MAJORITY}) for size in range(1, n + 1))
    return all(
        least_hinge_risk(run, margin, P, others)
        >= hinge_risk(margin, P, fixed) + 2 * P.prob(mode) - 1
        for P in (Distribution({mode: 1}), *halves)
    )


def _inconsistent_on(run: Run, margin: Margin, n: int, level: Fraction) -> Distribution | None:
    """Return a distribution with a mass above the level on which the loss is inconsistent."""
    if level >= MAJORITY and _has_gap(run, margin, n):
        return None
    labellings = list(all_labellings(n))
    for P in map(Distribution, simple_tables(labellings, TRIED)):
        wrong = [h for h in labellings if h not in set(HAMMING.optima(P))]
        if wrong and max(P.masses.values()) > level:
            least = least_hinge_risk(run, margin, P, labellings)
            if least_hinge_risk(run, margin, P, wrong) == least:
                return P
    raise SizeUndecided


def _by_z3(run: Run, what: str, flaw: Callable[[int], Counterexample | None]) -> Finding:
    """Check each size with Z3, as one instance, so that a repair can be checked on it."""
    checked = exhaustively(run, what, lambda n: [n], flaw)
    return replace(checked, evidence=checked.evidence and ("smt",))


def _consistent(run: Run, margin: Margin, level: Fraction) -> Finding:
    def flaw(n: int) -> Counterexample | None:
        P = _inconsistent_on(run, margin, n, level)
        return Counterexample("Scores of least hinge risk can predict wrongly.", P) if P else None

    return _by_z3(run, "every such distribution and all scores", flaw)


@claim(
    "lemma-13",
    "The Hamming hinge is inconsistent with a heavy mode (the authors seem to have corrected this)",
    conventions=[
        *CONVENTIONS,
        "The paper's proof takes two labels. Read as being about some number of labels, the lemma "
        "fails at each size at which its repair is checked.",
    ],
    sizes=range(2, 5),
    max_n=6,
)
def lemma_13(run: Run, level: Fraction = MAJORITY) -> Finding:
    """Let the margin of the structured hinge loss be the number of wrong labels. It is inconsistent
    for Hamming loss, even among distributions in which one labelling has more than half the mass.
    """

    def flaw(n: int) -> Counterexample | None:
        if _inconsistent_on(run, wrong_labels, n, level):
            return None
        summary = (
            "The lemma says that some distribution exists, so no single one refutes it. At "
            f"n = {n} there is none: if the mode has mass p, scores that may predict anything "
            "else risk at least 2p - 1 more than those that give each labelling minus its "
            "distance from the mode."
        )
        return Counterexample(summary, details={"n": n}, is_an_argument=True)

    checked = _by_z3(run, "some distribution", flaw)
    repair = "With such a labelling it is consistent."
    checked = checked.if_refuted(
        "substantive", repair, lambda: _consistent(run, wrong_labels, level)
    )
    return checked.with_remarks(steps=_least_risk_of_the_proof())


def _least_risk_of_the_proof() -> Iterator[Step]:
    P = Distribution({"00": "3/5", "01": "3/10", "11": "1/10"})
    printed = 2 * P.prob("00") + 2 * P.prob("11")
    scores = {y: -wrong_labels((0, 0), y) for y in all_labellings(2)}
    if (found := hinge_risk(wrong_labels, P, scores)) < printed:
        yield Step(
            "Section 6.5",
            "If P(01) + P(11) < P(00) < 2P(01) + P(11), the least hinge risk is 2P(00) + 2P(11).",
            Verdict.REFUTED,
            f"On 00: 3/5, 01: 3/10, 11: 1/10 that is {printed}. The scores 0, -1, -1, -2 for 00, "
            f"01, 10, 11 risk {found}, and predict rightly.",
        )


@claim(
    "theorem-14",
    "The hinge with 0/1 margins is consistent, given a heavy mode",
    conventions=CONVENTIONS,
    sizes=range(2, 5),
    max_n=6,
)
def theorem_14(run: Run, level: Fraction = MAJORITY) -> Finding:
    """Let the margin of the structured hinge loss be 1 for every wrong labelling. It is consistent
    for Hamming loss, among distributions in which one labelling has more than half the mass.
    """
    return _consistent(run, SUBSET, level)
