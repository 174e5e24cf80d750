from proofcheck.catalogue.certified import supremum_is
from proofcheck.catalogue.claim import Run, claim
from proofcheck.catalogue.results import Finding
from proofcheck.model.conventions import TIES, VOTES

from . import SOURCE


@claim(
    "theorem-4.1",
    "CLR's worst case under Hamming loss",
    SOURCE,
    conventions=[VOTES, TIES],
    sizes=range(2, 11),
    max_n=24,
)
def theorem_4_1(run: Run, even: str = "n / (4*(n+1))", odd: str = "(n-1) / (4*n)") -> Finding:
    """Over the distributions in which no label's marginal exceeds 1/2, the supremum of CLR's
    regret under Hamming loss is n/(4(n+1)) for even n, and (n-1)/(4n) for odd n.
    """
    is_odd = "(n - 2*floor(n/2))"
    stated = f"(1 - {is_odd}) * ({even}) + {is_odd} * ({odd})"
    return supremum_is(run, "clr", "hamming", "==", stated, given=["marginal <= 1/2"])
