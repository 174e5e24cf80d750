from proofcheck.catalogue.certified import supremum_is
from proofcheck.catalogue.claim import Run, claim
from proofcheck.catalogue.proved import concluded
from proofcheck.catalogue.results import Finding, Related
from proofcheck.catalogue.thesis import SOURCE
from proofcheck.model.conventions import TIES, VOTES
from proofcheck.model.losses import SUBSET
from proofcheck.model.rules import CLR
from proofcheck.symbolic.cross_check import cross_check
from proofcheck.symbolic.lower_bounds import no_risk_below
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import Term, in_n, n
from proofcheck.symbolic.upper_bounds import where_they_differ

from .approached import NO_LABEL, lower_bound_on_p_hat_1, with_hard_votes

STATED = n / (n + 1)


@claim(
    "theorem-4.2",
    "CLR's worst case under subset loss",
    SOURCE,
    formula=r"\sup_{P} r_s(\mathbf{h}^{\mathrm{clr}}) \geq \frac{n}{n+1}",
    conventions=[VOTES, TIES],
    sizes=range(2, 11),
    max_n=24,
)
def theorem_4_2(run: Run, stated: Term = STATED) -> Finding:
    """The supremum of CLR's regret under subset loss is at least n/(n+1)."""
    lower, upper = Proof(run.clock), Proof(run.clock)
    P = lower_bound_on_p_hat_1(lower, SUBSET, stated)
    no_risk_below(P, SUBSET, P.risk(SUBSET, NO_LABEL), "No output is better, so it is the regret.")
    cross_check(P)
    where_they_differ(upper, CLR, SUBSET, stated, lambda s: 2 / ((n + 1) * s * (s + 1)))

    at_least, at_most = (supremum_is(run, "clr", "subset", r, in_n(stated)) for r in (">=", "<="))
    equality = concluded(upper, "for every n >= 2", at_most)
    return concluded(lower, "for every n >= 2, on P̂ with 0 < ε <= n/(2(n+1))", at_least).beside(
        readings=[with_hard_votes(run, "clr", "subset", ">=", stated)],
        extensions=[Related("No regret exceeds the bound, so it is the supremum.", equality)],
    )
