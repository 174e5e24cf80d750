from dataclasses import replace

from sympy import Eq, floor

from proofcheck.checking import (
    HAMMING,
    Distribution,
    Finding,
    Labelling,
    Proof,
    Regret,
    Related,
    Remarks,
    Run,
    Step,
    Verdict,
    epsilon,
    exact,
    excess,
    n,
    real,
    statistics_of,
    step,
    whole,
)
from proofcheck.papers.mello2021.constructions import P_HAT, m

from .hard_votes import with_hard_votes

EVEN = n / (4 * (n + 1))


def remarks(run: Run, statement: Regret) -> Remarks:
    unassumed, needed = without_the_assumption(statement, three_groups(1, 6, 6))
    return Remarks(
        readings=[with_hard_votes(run, statement), *unassumed],
        extensions=[needed],
        steps=steps(run),
    )


REMARKS = {"theorem-4.1": remarks}


def three_groups(missed: int, predicted: int, others: int) -> Distribution:
    """Return masses on which group 1 is likelier than not, and yet loses its votes to group 2."""

    def only(*bits: int) -> Labelling:
        return (bits[0],) * missed + (bits[1],) * predicted + (bits[2],) * others

    masses = {only(0, 1, 1): exact("0.2737"), only(1, 0, 0): exact("0.6447")}
    masses[only(0, 1, 0)] = exact("1e-6")  # it wins the second group its votes against the third
    return Distribution(masses | {only(0, 0, 0): 1 - sum(masses.values())})


def without_the_assumption(statement: Regret, P: Distribution) -> tuple[list[Related], Related]:
    """Ask the gate whether P refutes the theorem without its assumption, which is then needed."""
    text = f"The assumption on the marginals is needed: without it, the bound fails at n = {P.n}."
    if not (found := replace(statement, given=()).broken_by(P)):
        return [], Related(text, Finding(verdict=Verdict.UNDECIDED, scope="as P is within it"))
    needed = Finding(
        verdict=Verdict.VERIFIED,
        scope=f"by one distribution at n = {P.n}, whose regret is {found.instance.lower}",
        evidence=("witness",),
        sizes=(P.n,),
        worst_cases=(found.instance,),
    )
    refuted = replace(needed, verdict=Verdict.REFUTED, scope=f"at n = {P.n}", counterexample=found)
    return [Related("Without the assumption on the marginals", refuted)], Related(text, needed)


def steps(run: Run) -> list[Step]:
    a, p, lower = whole("a"), real("p"), real("lower")
    sizes, tight = [n >= 2, a >= 0, a <= n], P_HAT.where({m: n / 2})
    lost = excess(statistics_of(tight, Proof(run.clock)), HAMMING, (1, 0), (0, 0))
    return [
        step(
            run,
            "B.2, the table of cases",
            "If label i is optimal but not predicted, P(Yi = 1) - P(Yi = 0) is given as 1 - 2p, "
            "for p its marginal.",
            Eq(p - (1 - p), 1 - 2 * p),
            [p >= 0, p <= 1],
            instead=("The two cases are swapped; (B.7) is right.", Eq((1 - p) - p, 1 - 2 * p)),
        ),
        step(
            run,
            "B.2, from (B.11)",
            "The marginals of the a predicted labels sum to at least a(a+1)/(2(n+1)).",
            lower >= a * (a + 1) / (2 * (n + 1)),
            [*sizes, -a * (a + 1) / 2 + (n - a + 1) * lower >= -a * lower],
        ),
        step(
            run,
            "B.2, the upper bound",
            "1 - (a+1)/(n+1) = (n-1+a+1)/(n+1).",
            Eq(1 - (a + 1) / (n + 1), (n - 1 + a + 1) / (n + 1)),
            sizes,
            instead=(
                "It is (n-a)/(n+1), as the next line has it.",
                Eq(1 - (a + 1) / (n + 1), (n - a) / (n + 1)),
            ),
        ),
        step(
            run,
            "B.2, tightness",
            "Tightness is shown for m = n/2 alone, which has to be whole.",
            Eq(floor(n / 2), n / 2),
            [n >= 2],
        ),
        step(
            run,
            "B.2, the last line",
            "On P̂ with m = n/2 the regret is n/(4(n+1)) - ε/2.",
            Eq(lost, EVEN - epsilon / 2),
            tight.hypotheses,
            instead=("It is n/(4(n+1)) - ε.", Eq(lost, EVEN - epsilon)),
        ),
    ]
