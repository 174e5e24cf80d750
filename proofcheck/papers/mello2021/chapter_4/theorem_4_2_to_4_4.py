"""CLR's worst cases under subset, Jaccard and F loss. The thesis reaches all three on one P̂."""

from dataclasses import replace

from sympy import Eq

from proofcheck.checking import (
    CLR,
    F1,
    JACCARD,
    SUBSET,
    Proof,
    Regret,
    RegretEquals,
    Related,
    Remarks,
    Run,
    SetLoss,
    Step,
    Term,
    epsilon,
    n,
    statistics_of,
    step,
    written,
)
from proofcheck.papers.mello2021.constructions import P_HAT, m

from .hard_votes import with_hard_votes

P_HAT_1 = P_HAT.where({m: 1}).up_to(n / (2 * (n + 1)))
LABEL_1, NO_LABEL = (1, 0), (0, 0)


def risk_on_p_hat(run: Run, where: str, loss: SetLoss, printed: Term) -> Step:
    risk = statistics_of(P_HAT_1, Proof(run.clock)).risk(loss, LABEL_1)
    return step(run, where, f"CLR risks {written(printed)}.", Eq(risk, printed), P_HAT_1.hypotheses)


def on_4_2(run: Run, statement: Regret) -> Remarks:
    value = n / (n + 1) - 2 * epsilon
    on_p_hat = RegretEquals(P_HAT_1, CLR, LABEL_1, SUBSET, NO_LABEL, value, start=2)
    return Remarks(
        readings=[with_hard_votes(run, statement)],
        extensions=[replace(statement, relation="==").as_remark(run)],
        steps=[Step.of("Section 4.1", on_p_hat.text, on_p_hat.check(run.up_to(4)))],
    )


def on_4_3(run: Run, statement: Regret) -> Remarks:
    return Remarks(
        readings=[with_hard_votes(run, statement)],
        extensions=[replace(statement, relation="==").as_remark(run)],
        steps=[risk_on_p_hat(run, "B.3", JACCARD, 1 - epsilon - 1 / (n * (n + 1)))],
    )


def on_4_4(run: Run, statement: Regret) -> Remarks:
    larger = run.at([size for size in run.sizes if size >= 4] or [4])
    equality = replace(statement, relation="==").at_sizes(larger)
    return Remarks(
        readings=[with_hard_votes(run, statement)],
        extensions=[Related("The bound is the supremum.", equality)],
        steps=[risk_on_p_hat(run, "B.4", F1, 1 - epsilon - 2 / (n + 1) ** 2)],
    )


REMARKS = {"theorem-4.2": on_4_2, "theorem-4.3": on_4_3, "theorem-4.4": on_4_4}
