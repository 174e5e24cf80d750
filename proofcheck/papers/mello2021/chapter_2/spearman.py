from fractions import Fraction
from itertools import permutations

from proofcheck.checking import (
    Counterexample,
    Finding,
    Ranking,
    Run,
    claim,
    exhaustively,
    squared_rank_distance,
)


@claim(
    "spearman-formula",
    "Spearman's correlation from squared rank distance",
    formula=r"\rho = 1 - \frac{6 L_{\mathrm{srd}}}{n(n^2 - 1)}",
    sizes=range(2, 7),
    max_n=8,
)
def spearman_formula(run: Run, factor: int = 6) -> Finding:
    """The Pearson correlation of two rankings is 1 - 6d/(n(n² - 1)), where d is their squared
    rank distance (section 2.2).
    """

    def flaw(z: Ranking) -> Counterexample | None:
        size, first = len(z), tuple(sorted(z))
        centred = [[Fraction(2 * r - size - 1, 2) for r in ranking] for ranking in (first, z)]
        pearson = sum(x * y for x, y in zip(*centred)) / sum(x * x for x in centred[0])
        stated = 1 - Fraction(factor * squared_rank_distance(first, z), size**3 - size)
        summary = f"{first} and {z} have the correlation {pearson}, not {stated}."
        return None if pearson == stated else Counterexample(summary)

    return exhaustively(run, "all rankings", lambda size: permutations(range(1, size + 1)), flaw)
