"""The risks of the reductions."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from proofcheck.checking import (
    Finding,
    Implication,
    Labelling,
    Run,
    Sides,
    Statistics,
    all_labellings,
    claim,
    for_every_distribution,
    mean,
    on_every_labelling,
    spelt,
)

from .measures import NEVER_EMPTY, ONE_INSTANCE, SHARE, Score, at_k, marginal, share, top_sets


def _weights(y: Labelling, is_normalised: bool) -> list[Fraction]:
    return [Fraction(bit, sum(y) if is_normalised and bit else 1) for bit in y]


@claim(
    "proposition-5",
    "The risks of the reductions",
    conventions=[
        "Each risk is linear in the values of the base loss, so their weights are compared.",
        SHARE,
        ONE_INSTANCE,
    ],
    sizes=range(2, 5),
    max_n=6,
)
def proposition_5(run: Run, normalised: Score = share) -> Finding:
    """One-versus-all and pick-all-labels weigh the base loss of each label by its marginal. Their
    normalised forms, and pick-one-label, weigh it by its share.
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        for i, (is_normalised, score) in product(range(P.n), enumerate([marginal, normalised])):
            weight = mean(P, lambda y: _weights(y, bool(is_normalised))[i])  # noqa: B023
            yield Implication(True, weight == score(P, i), f"Label {i + 1} has another weight.")

    return for_every_distribution(run, parts)


@claim(
    "lemma-6",
    "Pick-all-labels overcounts the negatives",
    formula=r"R_{\mathrm{PAL}} = R_{\mathrm{OVA}} + \sum_i (N - 1) \ell(0, f_i)",
    conventions=[
        "Both sides are linear in the values of the binary loss, so each is set to 1 in turn.",
        ONE_INSTANCE,
    ],
    sizes=range(2, 6),
    max_n=10,
)
def lemma_6(run: Run, offset: int = 1) -> Finding:
    """Let pick-all-labels use the one-versus-all multiclass loss. Its risk is that of
    one-versus-all, plus N - 1 times each label's loss as a negative, where N is the expected number
    of relevant labels.
    """

    def sides(y: Labelling) -> Iterator[Sides]:
        labels = range(len(y))
        for charged, bit in product(labels, (0, 1)):
            picking = sum(y[i] * (int(i == charged) == bit) for i in labels)
            stated = int(y[charged] == bit) + (sum(y) - offset) * (bit == 0)
            yield Sides(f"The weight of label {charged + 1}'s loss as a {bit}", picking, stated)

    return on_every_labelling(run, sides)


@claim(
    "corollary-7",
    "The best scores of the reductions",
    conventions=[
        "The squared loss is strictly convex, so its risk is least only where its slope is 0.",
        NEVER_EMPTY,
        SHARE,
        ONE_INSTANCE,
    ],
    sizes=[2, 3],
    max_n=4,
)
def corollary_7(run: Run, normalised: Score = share) -> Finding:
    """Let some label always be relevant. With a strictly proper loss, the best scores of
    one-versus-all are the marginals, and those of pick-all-labels the marginals divided by their
    sum. For the normalised forms they are the shares.
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        for is_normalised, score in enumerate([marginal, normalised]):
            stated = [score(P, i) for i in range(P.n)]
            table = [
                (P.chance(dict(enumerate(y))), _weights(y, bool(is_normalised)))
                for y in all_labellings(P.n)
            ]
            for i, f in enumerate(stated):
                binary = sum(mass * (f - w[i]) for mass, w in table)
                picking = sum(mass * (sum(w) * f - sum(stated) * w[i]) for mass, w in table)
                for slope in binary, picking:
                    yield Implication(True, slope == 0, f"Label {i + 1} has a better score.")

    return for_every_distribution(run, parts).only("the squared loss")


@claim(
    "corollary-8",
    "With the top-k loss, the reductions are precision and recall",
    formula=r"R_{\mathrm{PAL}} = c - k \cdot \mathrm{Prec}@k, \quad "
    r"R_{\mathrm{PAL-N}} = c' - \mathrm{Rec}@k",
    conventions=[NEVER_EMPTY, ONE_INSTANCE],
    sizes=range(2, 6),
    max_n=8,
)
def corollary_8(run: Run, normalised: str = "recall") -> Finding:
    """With the top-k loss, the risk of pick-all-labels is a constant minus k times precision at k.
    That of its normalised form is a constant minus recall at k.
    """

    def sides(y: Labelling) -> Iterator[Sides]:
        for h in top_sets(len(y)) if any(y) else ():
            k, missed = sum(h), sum(a > b for a, b in zip(y, h))
            precision, recall = (1 - at_k(name, k)(y, h) for name in ("precision", normalised))
            yield Sides(f"The risk of {spelt(h)}", missed, sum(y) - k * precision)
            yield Sides(f"The normalised risk of {spelt(h)}", Fraction(missed, sum(y)), 1 - recall)

    return on_every_labelling(run, sides)
