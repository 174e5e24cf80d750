"""A family's witness at one n."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from proofcheck.errors import InternalError
from proofcheck.kernel.algebra import Ratio
from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.lower import CHOICE, Mixture, Rivals
from proofcheck.kernel.all_n.splits import Goal
from proofcheck.model.arithmetic import UNBOUNDED, bound_at
from proofcheck.worstcase.grouped import Atom, GroupedWitness
from proofcheck.worstcase.witness import near


def witness_at_size(
    subject: Subject, witness: dict[str, Any], n: int, tie_free: bool, above: Fraction | None = None
) -> GroupedWitness:
    """With an ε at which the kernel's goals hold, and the regret is near its limit and `above`."""
    sizes = tuple(int(bound_at(group["size"], n)) for group in witness["groups"])
    counts = [tuple(int(bound_at(x, n)) for x in atom["relevant"]) for atom in witness["atoms"]]
    polynomials = [[bound_at(c, n) for c in atom["mass"]] for atom in witness["atoms"]]
    family = Mixture(certificate.family(witness), Ratio(n))
    is_near = near(_measured(subject, family)[1], above)
    is_nudged = any(len(polynomial) > 1 for polynomial in polynomials)
    for epsilon in (Fraction(1, 10**k) for k in range(4, 80)) if is_nudged else [Fraction(0)]:
        masses = [sum((c * epsilon**k for k, c in enumerate(p)), Fraction(0)) for p in polynomials]
        atoms = [atom | {"mass": [str(mass)]} for atom, mass in zip(witness["atoms"], masses)]
        P = Mixture(certificate.family(witness | {"atoms": atoms}), Ratio(n))
        regret, value = _measured(subject, P)
        if is_near(value) and all(goal.is_shown() for goal in _goals(subject, P, tie_free)):
            prediction, best = (
                tuple(int(g[key]) for g, size in zip(witness["groups"], sizes) for _ in range(size))
                for key in ("predicted", "rival")
            )
            kept = tuple(Atom(*atom) for atom in zip(counts, masses) if atom[1])
            return GroupedWitness(
                sizes,
                kept,
                prediction,
                best,
                regret,
                not tie_free,
                epsilon,
                value if subject.ratio else None,
            )
    raise InternalError(f"no ε makes a witness at n = {n} of a family that the kernel accepted")


def _measured(subject: Subject, P: Mixture) -> tuple[Fraction, Fraction]:
    """The regret, and that or the ratio."""
    risk, least = (Fraction(x.scale) for x in P.risks(subject.loss))
    if not subject.ratio:
        return risk - least, risk - least
    return risk - least, risk / least if least else UNBOUNDED


def _goals(subject: Subject, P: Mixture, tie_free: bool) -> Iterator[Goal]:
    yield from P.goals(subject, tie_free)
    if loss := subject.rule.minimises:
        rivals = Rivals(
            loss, Mixture(P.family, P.family.start + P.family.step * Ratio.variable("k")), tie_free
        )
        growing = int(P.n.scale) - sum(rivals.fixed.values())
        for inside in range(growing + 1):
            yield from rivals.goals(dict(zip(CHOICE, map(Ratio, (inside, growing - inside)))))
