"""The best segmentations for Dice and IoU, and where the search for their size may stop."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from proofcheck.checking import (
    BR,
    F1,
    Counterexample,
    Distribution,
    Finding,
    Implication,
    Quantity,
    Run,
    Statistics,
    Truth,
    all_of,
    as_loss,
    claim,
    descending,
    exact,
    exhaustively,
    for_every_distribution,
    independent,
    predict,
    spelt,
    top,
)

from .counts import count_chances, marginals, without

Score = Callable[[list[Quantity], int, int], Quantity]  # of the marginals, a size and a smoothing

DICE, IOU = "(2*tp + {0})/(2*tp + fp + fn + {0})", "(tp + {0})/(tp + fp + fn + {0})"
SMOOTHINGS = (0, 1)
CONVENTIONS = [
    "The labels are independent, and one instance is looked at.",
    "The paper allows any smoothing constant from 0 up. As there, 0/0 is 0.",
]


def _over(part: int, whole: int) -> Fraction:
    return Fraction(part, whole) if whole else Fraction(0)


def dice_score(p: list[Quantity], size: int, smoothing: int) -> Quantity:
    """Return the expected Dice of the likeliest labels, by Equation 4."""
    hits = (
        Fraction(2, size + count + smoothing + 1) * p[j] * chance
        for j in range(size)
        for count, chance in enumerate(count_chances(without(p, j)))
    )
    chances = enumerate(count_chances(p))
    return sum(hits) + sum(_over(smoothing, size + count + smoothing) * x for count, x in chances)


def iou_score(p: list[Quantity], size: int, smoothing: int) -> Quantity:
    """Return the expected IoU of the likeliest labels, by Equation 21."""
    chances = enumerate(count_chances(p[size:]))
    inverse = sum(_over(1, size + count + smoothing) * chance for count, chance in chances)
    return (sum(p[:size]) + smoothing) * inverse


def _bayes_rule(run: Run, measure: str, score: Score) -> Finding:
    def parts(P: Statistics) -> Iterator[Implication]:
        p = marginals(P)
        for smoothing, size in product(SMOOTHINGS, range(P.n + 1)):
            loss, h = as_loss(f"1 - {measure.format(smoothing)}"), top(size, P.n)
            is_right = 1 - P.risk(loss, h) == score(p, size, smoothing)
            yield Implication(True, is_right, f"The formula is wrong for {spelt(h)}.")
            if 0 < size < P.n:  # any other set has a label that is less likely than one left out
                swapped = (0, *h[1:-1], 1)
                gains = P.risk(loss, swapped) < P.risk(loss, h)
                yield Implication(p[-1] > p[0], gains, f"{spelt(swapped)} is no better.")

    return for_every_distribution(run, parts, independent=True).only("smoothing 0 and 1")


@claim(
    "theorem-1", "The best segmentation for Dice", conventions=CONVENTIONS, sizes=[2, 3, 4], max_n=6
)
def theorem_1(run: Run, score: Score = dice_score) -> Finding:
    """Exchanging a label for a likelier one raises the expected Dice, and Equation 4 gives that of
    the likeliest labels. So with distinct marginals, the best predictions are the sets of likeliest
    labels whose size maximises that formula.
    """
    return _bayes_rule(run, DICE, score)


@claim(
    "lemma-3",
    "Where the search for Dice may stop",
    conventions=CONVENTIONS,
    sizes=[2, 3],
    max_n=4,
)
def lemma_3(run: Run, weight: int = 1) -> Finding:
    """If the t largest marginals sum to at least (t + n + the smoothing) times the next, no larger
    set of likeliest labels has a higher expected Dice than those t.
    """

    def may_stop(p: list[Quantity], size: int, smoothing: int) -> Truth:
        return weight * sum(p[:size]) >= (size + smoothing + len(p)) * p[size]

    return _stopping(run, dice_score, may_stop)


def _stopping(run: Run, score: Score, may_stop: Score) -> Finding:
    def parts(P: Statistics) -> Iterator[Implication]:
        p = marginals(P)
        for smoothing in SMOOTHINGS:
            scores = [score(p, size, smoothing) for size in range(P.n + 1)]
            for size, larger in product(range(P.n + 1), repeat=2):
                if size < larger and size + smoothing:
                    premise = all_of([descending(p), may_stop(p, size, smoothing)])
                    summary = f"With smoothing {smoothing}, {larger} labels do better than {size}."
                    yield Implication(premise, scores[size] >= scores[larger], summary)

    return for_every_distribution(run, parts, independent=True).only("smoothing 0 and 1")


@claim(
    "lemma-9",
    "Thresholding at 1/2 is not best for Dice",
    conventions=["A classification-calibrated loss leads to br; that step is not checked."],
    sizes=[2],
    max_n=2,
    is_an_example=True,
)
def lemma_9(run: Run, example: Sequence[str] = ("0.45", "0.44")) -> Finding:
    """Without smoothing, br need not maximise the expected Dice of independent labels. With
    marginals of 0.45 and 0.44 it predicts neither label, and both are best.
    """

    def flaw(P: Distribution) -> Counterexample | None:
        found = predict(BR, P).output
        best = {h for loss in (F1, as_loss(f"1 - {DICE.format(0)}")) for h in loss.optima(P)}
        if (found, best) == ((0, 0), {(1, 1)}):
            return None
        return Counterexample(f"br predicts {spelt(found)}, and {spelt(min(best))} is best.", P)

    P = independent(list(map(exact, example)))
    return exhaustively(run, "the printed example", lambda n: [P], flaw)


@claim(
    "lemma-13", "The best segmentation for IoU", conventions=CONVENTIONS, sizes=[2, 3, 4], max_n=6
)
def lemma_13(run: Run, score: Score = iou_score) -> Finding:
    """Exchanging a label for a likelier one raises the expected IoU, and Equation 21 gives that of
    the likeliest labels. So with distinct marginals, the best predictions are the sets of likeliest
    labels whose size maximises that formula.
    """
    return _bayes_rule(run, IOU, score)


@claim(
    "lemma-14",
    "Where the search for IoU may stop",
    conventions=CONVENTIONS,
    sizes=[2, 3, 4],
    max_n=5,
)
def lemma_14(run: Run, weight: int = 1) -> Finding:
    """Let q be the marginal that follows the t largest, and g the smoothing. If g plus those t is
    at least q/(1 - q) times both n + g and ((n - t)q + t + g)²/(t + g), no larger set of likeliest
    labels has a higher expected IoU than those t.
    """

    def may_stop(p: list[Quantity], size: int, smoothing: int) -> Truth:
        q, n = p[size], len(p)
        reach, left = (n - size) * q + size + smoothing, weight * (sum(p[:size]) + smoothing)
        factors = n + smoothing, reach * reach / (size + smoothing)
        return all_of(left * (1 - q) >= q * factor for factor in factors)

    return _stopping(run, iou_score, may_stop)
