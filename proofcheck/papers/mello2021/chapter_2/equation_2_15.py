from fractions import Fraction

from proofcheck.checking import (
    LINEARITY,
    MISORDERED,
    NO_PAIRS,
    RANK,
    RANK_NORMALIZED,
    Counterexample,
    Distribution,
    Finding,
    Labelling,
    Ranking,
    Run,
    claim,
    exhaustively,
    labellings_and_rankings,
)


@claim(
    "equation-2.15",
    "A lower bound on normalised rank risk",
    formula=r"R_{\hat{r}}(\mathbf{z}) \geq \frac{R_r(\mathbf{z})}{s_{\max}}",
    conventions=[MISORDERED, NO_PAIRS],
    sizes=range(2, 5),
    max_n=7,
)
def equation_2_15(run: Run, factor: int = 1) -> Finding:
    """Let s_max be the largest s(n - s) over the labellings with mass, s being their number of
    relevant labels. The risk under normalised rank loss is at least the risk under rank loss,
    divided by s_max.
    """

    def flaw(instance: tuple[Labelling, Ranking]) -> Counterexample | None:
        y, z = instance
        pairs = sum(y) * (len(y) - sum(y))
        if not pairs or RANK_NORMALIZED(y, z) >= factor * Fraction(RANK(y, z), pairs):
            return None
        summary = f"{z} has the losses {RANK_NORMALIZED(y, z)} and {RANK(y, z)}."
        return Counterexample(summary, Distribution({y: 1}), {"prediction": list(z)})

    checked = exhaustively(run, "every labelling and ranking", labellings_and_rankings, flaw)
    return checked.with_remarks(trusts=[LINEARITY])
