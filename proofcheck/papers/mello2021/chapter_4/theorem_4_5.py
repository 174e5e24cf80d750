from dataclasses import replace

from sympy import Rational

from proofcheck.checking import (
    RANK_NORMALIZED,
    RPC,
    Approaches,
    Proof,
    Regret,
    Related,
    Remarks,
    Run,
    Step,
    Tabulation,
    Verdict,
    all_labellings,
    epsilon,
    interval,
    n,
    stated,
    statistics_of,
    step,
)
from proofcheck.papers.mello2021.constructions import P_TILDE

from .hard_votes import with_hard_votes

SMALL = P_TILDE.up_to(1 / (2 * n))
A, B, C = range(3)
B_FIRST, A_FIRST = (2, 1, 3), (1, 2, 3)


def remarks(run: Run, statement: Approaches) -> Remarks:
    at_least = Regret("rpc", statement.loss.name, ">=", str(statement.bound))
    equality = replace(at_least, relation="==").at_sizes(run.at([3, 4]))
    suprema = tuple(
        (str(row.n), interval(row.lower, row.upper)) for row in at_least.at_sizes(run).rows
    )
    return Remarks(
        readings=[with_hard_votes(run.at([4]), at_least)],
        extensions=[Related("The bound is the supremum.", equality)],
        steps=steps(run),
        tables=[Tabulation("The certified supremum", ("n", "computed"), suprema)]
        if suprema
        else [],
    )


THEOREM_4_5 = stated(
    "theorem-4.5",
    "RPC's worst case under normalised rank loss",
    Approaches(SMALL, RPC, B_FIRST, RANK_NORMALIZED, A_FIRST, Rational(1, 6), start=4, step=4),
    formula=r"\sup_{P} r_{\hat{r}}(\mathbf{h}^{\mathrm{rpc}}) \geq \frac{1}{6}",
    sizes=[3, 4, 8, 12],
    remarks=remarks,
)


def steps(run: Run) -> list[Step]:
    P, given = statistics_of(SMALL, Proof(run.clock)), SMALL.hypotheses
    total = sum(RANK_NORMALIZED(y, (1, 2, 3, 4)) for y in all_labellings(4))
    return [
        step(
            run,
            "B.5, the scores",
            "A label of A gets a vote of at most 3/4 against one of C.",
            P.vote(A, C) <= Rational(3, 4),
            given,
        ),
        step(
            run,
            "B.5, the scores",
            "A label of A gets a vote of at most 3/4 against one of B.",
            P.vote(A, B) <= Rational(3, 4),
            given,
        ),
        step(
            run,
            "B.5, the scores",
            "A label of B leads one of A by at least 2ε|A|.",
            RPC.score(P, B) - RPC.score(P, A) >= 2 * epsilon * n / 4,
            given,
        ),
        Step(
            "B.5, before (B.13)",
            "The losses of all labellings sum to 2^n.",
            Verdict.UNDECIDED if total == 2**4 else Verdict.REFUTED,
            f"At n = 4 they sum to {total}. The proof needs only an upper bound.",
        ),
    ]
