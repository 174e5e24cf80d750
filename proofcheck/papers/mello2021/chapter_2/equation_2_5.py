from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from proofcheck.checking import (
    EMPTY_SETS,
    F1,
    Counterexample,
    Distribution,
    ExactStatistics,
    Finding,
    Implication,
    Labelling,
    Quantity,
    Related,
    Run,
    Statistics,
    Truth,
    all_labellings,
    all_of,
    bayes_optimum,
    claim,
    either,
    for_every_distribution,
    implies,
    negation,
    risk,
    risk_line,
    spelt,
)


@dataclass(frozen=True)
class Optimiser:
    """The procedure of section 2.1.7. Each flag turns one printed feature on."""

    conditional: bool = False  # P(Yi = 1 | S = s) in place of P(Yi = 1, S = s)
    halved: bool = False  # 1/(s + k) in place of 2/(s + k)
    one_sort: bool = False  # the order for k = 1 serves for every k

    def worth(self, P: Statistics, i: int, k: int) -> Quantity:
        """Return p_ik, which is what label i adds to a prediction of k labels."""

        def share(s: int) -> Quantity:
            having = (y for y in all_labellings(P.n) if y[i] and sum(y) == s)
            joint, size = sum(P.chance(dict(enumerate(y))) for y in having), P.chance_of_size(s)
            return joint / either(size == 0, 1, size) if self.conditional else joint

        return sum(Fraction(1 if self.halved else 2, s + k) * share(s) for s in range(1, P.n + 1))

    def values(self, P: Statistics) -> dict[Labelling, tuple[Truth, Quantity]]:
        """Return, for each labelling, whether the sort may put its labels first, and its p_k."""
        worth = {(i, k): self.worth(P, i, k) for i, k in product(range(P.n), range(1, P.n + 1))}
        found = {(0,) * P.n: (True, P.chance_of_size(0))}
        for h in filter(any, all_labellings(P.n)):
            k = 1 if self.one_sort else sum(h)
            pairs = ((i, j) for i, j in product(range(P.n), repeat=2) if h[i] > h[j])
            is_first = all_of(worth[i, k] >= worth[j, k] for i, j in pairs)
            found[h] = is_first, sum(worth[i, sum(h)] for i in range(P.n) if h[i])
        return found


PRINTED = Optimiser(conditional=True, halved=True, one_sort=True)


@claim(
    "equation-2.5",
    "The printed F-measure optimiser",
    formula=r"p_{ik} = \sum_{s=1}^{n} \frac{P(Y_i = 1 \mid S = s)}{s + k}, \quad "
    r"k^* = \arg\max_k p_k",
    conventions=[EMPTY_SETS, "A conditional probability on a size that never occurs is 0."],
    sizes=[2, 3],
    max_n=4,
)
def equation_2_5(run: Run, printed: Optimiser = PRINTED) -> Finding:
    """Let p_ik be the sum over s of P(Yi = 1 | s labels are relevant)/(s + k). Sort the labels by
    p_i1. Let p_k be the sum of p_ik over the first k labels, and p_0 the chance of no label.
    Predicting the first k labels, for the k of largest p_k, minimises the F loss.
    """
    alone = {
        "conditional in place of joint probabilities": Optimiser(conditional=True),
        "no factor 2": Optimiser(halved=True),
        "one sort for every k": Optimiser(one_sort=True),
    }
    return (
        is_optimal(run, printed)
        .if_refuted(
            "substantive",
            "Use 2·P(Yi = 1, S = s)/(s + k), and sort afresh for each k. This is the general "
            "F-measure maximiser.",
            lambda: is_optimal(run, Optimiser(), ties=True),
        )
        .with_remarks(
            readings=[
                Related(f"Repaired but for one defect: {defect}", is_optimal(run, optimiser))
                for defect, optimiser in alone.items()
            ]
        )
    )


def is_optimal(run: Run, optimiser: Optimiser, ties: bool = False) -> Finding:
    """Check that the procedure is optimal; without `ties`, only where it has one output."""

    def parts(P: Statistics) -> Iterator[Implication]:
        values = optimiser.values(P)
        risks = {h: P.risk(F1, h) for h in values}
        for h, (is_first, value) in values.items():
            beats = (
                implies(other_first, value >= other if ties else value > other)
                if ties or sum(g) != sum(h)
                else negation(other_first)
                for g, (other_first, other) in values.items()
                if g != h
            )
            is_best = all_of(risks[h] <= other for other in risks.values())
            yield Implication(all_of([is_first, *beats]), is_best, h)

    def explain(P: Distribution, h: Labelling) -> Counterexample:
        best, values = bayes_optimum(F1, P), optimiser.values(ExactStatistics(P))
        scores = (f"{value} for {spelt(g)}" for g, (is_first, value) in values.items() if is_first)
        ours, theirs = (1 - risk(F1, P, output) for output in (h, best))
        return Counterexample(
            f"The procedure predicts {spelt(h)}, whose expected F-measure is {ours}; "
            f"{spelt(best)} has {theirs}.",
            P,
            {"prediction": spelt(h), "best": spelt(best), "regret": str(theirs - ours)},
            (f"p_k is {', '.join(scores)}", risk_line(F1, P, h), risk_line(F1, P, best)),
        )

    return for_every_distribution(run, parts, explain)
