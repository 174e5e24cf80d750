from fractions import Fraction

from sympy import Eq, Rational

from proofcheck.catalogue.claim import Run, claim
from proofcheck.catalogue.proved import concluded, on_samples
from proofcheck.catalogue.results import Finding, Related
from proofcheck.catalogue.thesis import SOURCE
from proofcheck.model.conventions import VOTES
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import regret
from proofcheck.model.losses import SUBSET
from proofcheck.model.rules import CLR
from proofcheck.symbolic.cross_check import cross_check
from proofcheck.symbolic.lower_bounds import excess, no_risk_below, on, predicts
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import HALF, Term, epsilon, n, number, written
from proofcheck.symbolic.thesis import P_BAR, φ

from .on_p_bar import LABEL_1, NO_LABEL, P_BAR_IS

FACTOR = HALF - 5 * epsilon


@claim(
    "theorem-4.6",
    "CLR's subset regret on P̄",
    SOURCE,
    formula=r"r_s(\mathbf{h}^{\mathrm{clr}}) = (1/2 - 5\epsilon)(1 - \phi)^{n-2}",
    conventions=[P_BAR_IS, VOTES],
    sizes=range(3, 7),
    min_n=3,
    max_n=10,
)
def theorem_4_6(run: Run, factor: Term = FACTOR) -> Finding:
    """On P̄, CLR's regret under subset loss is (1/2 - 5ε)(1 - φ)^(n-2), which tends to 1/2 as ε
    falls to 0 and n grows.
    """
    proof, small = Proof(run.clock), P_BAR.up_to(Rational(1, 10))
    P = on(small, proof)
    predicts(P, CLR, NO_LABEL)
    lost = excess(P, SUBSET, NO_LABEL, LABEL_1)
    (q,) = P.powers.values()
    P.proof.show(f"That risks ({written(factor)})·q more than label 1.", Eq(lost, factor * q))
    no_risk_below(P, SUBSET, P.risk(SUBSET, LABEL_1), "No output is better, so it is the regret.")
    P.proof.show("Whatever n is, it is within 6ε of 1/2.", lost >= HALF - 6 * epsilon, lost <= HALF)
    cross_check(P)

    def flaw(P: Distribution, values: dict[Term, Fraction]) -> str | None:
        found, stated = regret(CLR, SUBSET, P), number(factor * (1 - φ) ** (n - 2), values)
        return None if found == stated else f"the regret is {found}, and the formula gives {stated}"

    scope = "for every n >= 3, 0 < ε <= 1/10 and 0 <= φ < ε/(3n)"
    return concluded(proof, scope, on_samples(run, small, flaw)).beside(
        readings=[Related("For every ε that leaves P̄ a distribution", on_samples(run, P_BAR, flaw))]
    )
