"""What the minimisers of the Lovász hinge are, and which links suit them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from proofcheck.checking import (
    Calibrated,
    Counterexample,
    Finding,
    LossMatrix,
    Related,
    Run,
    Step,
    SurrogateSetting,
    UserFunction,
    Verdict,
    all_labellings,
    claim,
    embedded_loss,
    exhaustively,
    loss_of_errors,
    on_surrogates,
    spelt,
    subsets,
    terms_of,
    values_at,
)

from .set_functions import ABSTAINING, SetFunction, abstaining_loss

MODULAR, OTHERS = "hamming", ("subset", "min(fp + fn, 3/2)")
INSTANCES = "f as Hamming loss, subset loss and min(errors, 3/2)"


def _set_function(loss: str, n: int) -> SetFunction:
    return {frozenset(S): loss_of_errors(loss, (1,) * n, S) for S in subsets(range(n))}


@claim(
    "proposition-10", "Scores of -1, 0 and 1 suffice for the Lovász hinge", sizes=[2, 3], max_n=3
)
def proposition_10(run: Run, grid: Sequence[int] = (-1, 0, 1)) -> Finding:
    """On every distribution, some scores of -1, 0 and 1 minimise the risk of the Lovász hinge."""

    def flaw(instance: tuple[int, str]) -> Counterexample | None:
        n, name = instance[0], f"lovasz:{instance[1]}"
        terms = [terms_of(name, y) for y in all_labellings(n)]
        on_grid = {values_at(terms, scores) for scores in product(grid, repeat=n)}
        for report in embedded_loss(SurrogateSetting.of(name, "hamming", None).at(n)):
            if tuple(report.values.values()) not in on_grid:
                scores = ", ".join(map(str, report.scores))
                return Counterexample(f"For {name}, the scores ({scores}) are needed.")
        return None

    def instances(n: int) -> Iterator[tuple[int, str]]:
        return ((n, loss) for loss in (MODULAR, *OTHERS))

    return exhaustively(run, "every distribution", instances, flaw).only(INSTANCES)


@claim(
    "theorem-15",
    "The Lovász hinge is consistent only for modular losses",
    conventions=["A score of 0 may give either sign."],
    sizes=[2, 3],
    max_n=3,
)
def theorem_15(run: Run, modular: str = MODULAR) -> Finding:
    """For an increasing submodular f, the Lovász hinge with the sign as its link is consistent for
    the loss f(the wrong labels) exactly if f is modular.
    """

    def cases(n: int) -> Iterator[Calibrated]:
        for loss in modular, *OTHERS:
            yield Calibrated(SurrogateSetting.of(f"lovasz:{loss}", loss, None), loss == modular)

    f = _set_function("subset", 2)
    average = sum(f.values()) / len(f)
    mass = average / (2 * average - f[frozenset({0, 1})])
    step = Step(
        "Proof of Theorem 15",
        "With ε = (the average of f)/(twice that average - f(all labels)), the mixture of ε of a "
        "point and 1 - ε of the uniform distribution is a distribution.",
        Verdict.REFUTED if mass > 1 else Verdict.UNDECIDED,
        f"For subset loss on two labels ε is {mass}. Any small enough ε serves the argument.",
    )
    checked = on_surrogates(run, "every distribution", cases).only(INSTANCES)
    return checked.with_remarks(steps=[step])


def _at_a_gap(pick: Callable[[list[int]], int], epsilon: Fraction, clips: bool) -> UserFunction:
    """Return a link of Definition 22, which abstains on the scores below a gap in their sizes."""

    def link(u: Any) -> list[int | None]:
        signs = [bool(score > 0) for score in u]
        sizes = [score if sign else -score for score, sign in zip(u, signs)]
        sizes = [1 if clips and size > 1 else size for size in sizes]
        order = sorted(range(len(u)), key=sizes.__getitem__, reverse=True)
        steps = pairwise([1 + epsilon, *(sizes[i] for i in order), -epsilon])
        kept = order[: pick([k for k, (a, b) in enumerate(steps) if a - b >= 2 * epsilon] or [0])]
        return [int(sign) if i in kept else None for i, sign in enumerate(signs)]

    return UserFunction.of(link)


@claim(
    "theorem-23",
    "Two links make the Lovász hinge consistent for abstaining",
    conventions=[
        ABSTAINING,
        "The scores are first clipped to the range from -1 to 1, as in Figure 1. Definition 22 "
        "prints the gaps without that, which is listed as another reading. The link of the first "
        "gap fails then.",
    ],
    sizes=[2],
    max_n=2,
)
def theorem_23(run: Run, epsilon: Fraction = Fraction(1, 4), loss: str = "subset") -> Finding:
    """Sort the sizes of the scores, between 1 + ε and -ε, and abstain below the first gap of 2ε, or
    below the last. For 0 < ε <= 1/(2n), either link is consistent for the structured abstain loss.
    """

    def cases(n: int, clips: bool = True) -> Iterator[Calibrated]:
        outcomes, f = {spelt(y): y for y in all_labellings(n)}, _set_function(loss, n)
        for pick in min, max:
            rows = {
                "".join("0?1"[v + 1] for v in report): {
                    name: abstaining_loss(f, report, y) for name, y in outcomes.items()
                }
                for report in product((-1, 0, 1), repeat=n)
            }
            target = LossMatrix("structured-abstain.csv", tuple(outcomes), rows)
            name = SurrogateSetting.of(f"lovasz:{loss}", loss, None).surrogate
            yield Calibrated(SurrogateSetting(name, target, _at_a_gap(pick, epsilon, clips), ()))

    checked = on_surrogates(run, "every distribution", cases).only(
        f"ε = {epsilon}, and f as {loss} loss"
    )
    literally = on_surrogates(run, "every distribution", lambda n: cases(n, clips=False))
    return checked.with_remarks(
        readings=[Related("Without clipping the scores, for both links", literally)]
    )
