from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise, permutations

import z3

from counterexamples.shrinking import simple_tables
from proofcheck.checking import (
    RENAMING,
    RPC,
    Counterexample,
    Finding,
    Implication,
    InternalError,
    Preferences,
    Quantity,
    Ranking,
    Related,
    Run,
    all_of,
    breaking,
    claim,
    either,
    size_by_size,
)

Score = Callable[[Preferences, int], Quantity]


def wins(P: Preferences, i: int) -> Quantity:
    return P.total(lambda j: either(P.vote(i, j) > Fraction(1, 2), 1, 0), without=i)


@claim(
    "rpc-squared-rank-distance",
    "RPC minimises squared rank distance",
    formula=r"L_{\mathrm{srd}}(\mathbf{z}, \hat{\mathbf{z}}) = \sum_i (z_i - \hat{z}_i)^2",
    conventions=["The truth is a ranking, and a vote is the chance that one label is ahead."],
    sizes=range(2, 5),
    max_n=5,
)
def rpc_squared_rank_distance(run: Run, score: Score = RPC.score) -> Finding:
    """The ranking of RPC minimises the expected squared rank distance, and so maximises the
    expected Spearman correlation (section 2.3).
    """
    hard = Related("With hard votes", is_optimal(run.at([3]), wins, ties=False))
    return is_optimal(run, score, ties=True).with_remarks(readings=[hard], trusts=[RENAMING])


def is_optimal(run: Run, score: Score, ties: bool) -> Finding:
    def claimed(P: Preferences) -> Implication:
        pairs = pairwise(score(P, i) for i in range(P.n))
        risks = list(map(P.expected_distance, P.rankings()))
        in_order = all_of(a >= b if ties else a > b for a, b in pairs)
        return Implication(in_order, all_of(risks[0] <= risk for risk in risks))

    def flaw(n: int) -> Counterexample | None:
        rankings = list(permutations(range(1, n + 1)))
        masses = {z: z3.Real(f"p_{'_'.join(map(str, z))}") for z in rankings}
        valid = [z3.Sum(list(masses.values())) == 1, *(p >= 0 for p in masses.values())]
        if (table := breaking(run, [claimed(Preferences(masses))], valid, masses)) is None:
            return None
        for candidate in (*simple_tables(rankings, limit=500), table):
            premise, conclusion, _ = claimed(Preferences(candidate))
            if premise and not conclusion:
                return explain({z: mass for z, mass in candidate.items() if mass})
        raise InternalError(f"exact arithmetic rejects Z3's counterexample {table}")

    return size_by_size(run, "every distribution over rankings", "smt", flaw)


def explain(masses: dict[Ranking, Fraction]) -> Counterexample:
    P = Preferences(masses)
    prediction, best = P.rankings()[0], min(P.rankings(), key=P.expected_distance)
    listed = ", ".join(f"{z}: {mass}" for z, mass in masses.items())
    return Counterexample(
        f"On {listed}, the rule predicts {prediction} at an expected distance of "
        f"{P.expected_distance(prediction)}; {best} has {P.expected_distance(best)}.",
        details={"rankings": [{"ranking": z, "probability": str(p)} for z, p in masses.items()]},
    )
