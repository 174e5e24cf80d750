"""The best rankings for precision and for recall."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import compress

from proofcheck.checking import (
    Finding,
    Implication,
    Labelling,
    Regret,
    Related,
    Run,
    Sides,
    Statistics,
    Truth,
    all_labellings,
    all_of,
    any_of,
    claim,
    descending,
    for_every_distribution,
    implies,
    on_every_labelling,
    spelt,
    top,
)

from .measures import NEVER_EMPTY, ONE_INSTANCE, SHARE, Score, at_k, marginal, share, top_sets

CREDIT = "The paper credits it to Wydmuch and others (2018)."


@claim(
    "lemma-1",
    "Precision at k is a mean of marginals",
    formula=r"\mathrm{Prec}@k = \frac{1}{k} \sum_{i \in \mathrm{Top}_k} P(y_i = 1)",
    conventions=[CREDIT, ONE_INSTANCE],
    sizes=range(2, 6),
    max_n=8,
)
def lemma_1(run: Run, measure: str = "precision") -> Finding:
    """The expected precision at k is the mean of the marginals of the top k labels."""

    def sides(y: Labelling) -> Iterator[Sides]:
        for h in top_sets(len(y)):
            true = 1 - at_k(measure, sum(h))(y, h)
            yield Sides(f"The {measure} of {spelt(h)}", true, Fraction(sum(compress(y, h)), sum(h)))

    return on_every_labelling(run, sides)


def _only_the_top_is_best(run: Run, measure: str, score: Score) -> Finding:
    def parts(P: Statistics) -> Iterator[Implication]:
        scores = (score(P, i) for i in range(P.n))
        premise = all_of([P.chance_of_size(0) == 0, descending(scores, strictly=True)])
        for k in range(1, P.n):
            loss, h = at_k(measure, k), top(k, P.n)
            others = (g for g in all_labellings(P.n) if sum(g) == k and g != h)
            wins = all_of(P.risk(loss, h) < P.risk(loss, g) for g in others)
            yield Implication(premise, wins, f"{spelt(h)} is not the one best set for {loss.name}.")

    return for_every_distribution(run, parts)


@claim(
    "corollary-2",
    "Marginals are best for precision",
    conventions=[CREDIT, NEVER_EMPTY, ONE_INSTANCE],
    sizes=range(2, 6),
    max_n=7,
)
def corollary_2(run: Run, score: Score = marginal) -> Finding:
    """If the marginals are distinct, a ranking maximises precision at k exactly when its top k are
    the labels of largest marginal.
    """
    at_2 = Regret("marginals", "precision@2", "==", "0").as_remark(run.up_to(3))
    return _only_the_top_is_best(run, "precision", score).with_remarks(extensions=[at_2])


@claim(
    "lemma-3",
    "Recall at k is a sum of shares",
    formula=r"\mathrm{Rec}@k = \sum_{i \in \mathrm{Top}_k} P(y'_i = 1)",
    conventions=[NEVER_EMPTY, ONE_INSTANCE],
    sizes=range(2, 6),
    max_n=8,
)
def lemma_3(run: Run, offset: int = 1) -> Finding:
    """The expected recall at k is a sum over the top k labels: each one's marginal, times the mean
    of 1/(1 + the number of other relevant labels) given that it is relevant.
    """

    def sides(y: Labelling) -> Iterator[Sides]:
        for h in top_sets(len(y)) if any(y) else ():
            shares = (Fraction(1, offset + sum(y) - bit) for bit in compress(y, h) if bit)
            yield Sides(f"The recall of {spelt(h)}", 1 - at_k("recall", sum(h))(y, h), sum(shares))

    return on_every_labelling(run, sides)


@claim(
    "corollary-4",
    "Shares are best for recall",
    conventions=[SHARE, NEVER_EMPTY, ONE_INSTANCE],
    sizes=range(2, 6),
    max_n=7,
)
def corollary_4(run: Run, score: Score = share) -> Finding:
    """If the shares are distinct, a ranking maximises recall at k exactly when its top k are the
    labels of largest share.
    """
    at_2 = Regret("pick-one-label", "recall@2", "==", "0").as_remark(run.up_to(3))
    return _only_the_top_is_best(run, "recall", score).with_remarks(extensions=[at_2])


def _orders_agree(P: Statistics, premise: Truth = True) -> Implication:
    """State that marginals and shares order two labels alike. The first two stand for any."""
    by_marginal, by_share = (score(P, 0) >= score(P, 1) for score in (marginal, share))
    agree = all_of([implies(by_marginal, by_share), implies(by_share, by_marginal)])
    return Implication(premise, agree, "Marginals and shares order labels 1 and 2 differently.")


@claim(
    "orders-differ",
    "Marginals and shares can order the labels differently",
    conventions=["This is the second half of Corollary 4, with the example of its proof.", SHARE],
    sizes=[3],
    min_n=3,
    max_n=3,
)
def orders_differ(run: Run, below: Fraction = Fraction(2, 3)) -> Finding:
    """Give p to 110 and the rest to 001, for p between 1/2 and 2/3. Label 3 has the smallest
    marginal and the largest share.
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        p, rest = (P.chance(dict(enumerate(y))) for y in [(1, 1, 0), (0, 0, 1)])
        leads = [marginal(P, i) > marginal(P, 2) for i in (0, 1)]
        leads += [share(P, 2) > share(P, i) for i in (0, 1)]
        premise = all_of([p + rest == 1, 2 * p > 1, p < below])
        yield Implication(
            premise, all_of(leads), "Label 3 is not last by one and first by the other."
        )

    return for_every_distribution(run, parts)


@claim(
    "constant-size",
    "A constant number of relevant labels: precision and recall order the labels alike",
    conventions=[
        "The remark after Corollary 4, on page 4, says that each share then equals its marginal. "
        "The verdict is on the introduction's weaker reading, that their orders agree. The "
        "equality of the values is listed as another reading.",
        SHARE,
    ],
    sizes=range(2, 5),
    max_n=7,
)
def constant_size(run: Run, certainty: Fraction = Fraction(1)) -> Finding:
    """If the number of relevant labels is constant, marginals and shares order the labels alike."""

    def is_constant(P: Statistics) -> Truth:
        return any_of(P.chance_of_size(size) >= certainty for size in range(1, P.n + 1))

    def equal(P: Statistics) -> Iterator[Implication]:
        yield Implication(is_constant(P), marginal(P, 0) == share(P, 0), "Label 1's two differ.")

    checked = for_every_distribution(run, lambda P: [_orders_agree(P, is_constant(P))])
    literally = Related("Each share equals its marginal", for_every_distribution(run, equal))
    return checked.with_remarks(readings=[literally])


@claim(
    "independent-labels",
    "Independent labels: precision and recall agree",
    conventions=["This is the other case that the introduction excepts.", SHARE],
    sizes=range(2, 5),
    max_n=6,
)
def independent_labels(run: Run, independent: bool = True) -> Finding:
    """If the labels are independent, marginals and shares order them alike."""
    return for_every_distribution(run, lambda P: [_orders_agree(P)], independent=independent)
