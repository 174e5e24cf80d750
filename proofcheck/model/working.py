"""Lines that let a reader redo a computation by hand."""

from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import Output

from .loss import Loss

MAX_TERMS = 8


def risk_line(loss: Loss, P: Distribution, output: Output) -> str:
    """Return the risk as a sum of masses times losses, with labellings in lexicographic order."""
    terms = [(mass, loss(y, output)) for y, mass in P.masses.items()]
    total = sum(mass * value for mass, value in terms)
    shown = " + ".join(
        f"({mass})·({value})" if value.denominator > 1 else f"({mass})·{value}"
        for mass, value in terms
    )
    steps = f"{shown} = {total}" if len(terms) <= MAX_TERMS else str(total)
    return f"Risk of {loss.outputs.spelt(output)} under {loss.name} loss: {steps}"


def marginals_line(P: Distribution) -> str:
    return f"Marginals: {', '.join(str(P.marginal(i)) for i in range(P.n))}"
