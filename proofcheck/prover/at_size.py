"""Reading the worst case at one n, and its witness, off a theorem for every n."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from proofcheck.errors import InternalError
from proofcheck.kernel.algebra import Ratio
from proofcheck.kernel.all_n.certificate import Atom, Family
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.lower import CHOICE, Mixture, Rivals, size_of
from proofcheck.kernel.all_n.splits import Goal
from proofcheck.kernel.expression import evaluate
from proofcheck.model.arithmetic import UNBOUNDED, bound_at
from proofcheck.worstcase.grouped import GroupedWitness
from proofcheck.worstcase.result import WorstCase, names_of
from proofcheck.worstcase.witness import near

from .certificates import regret_certificate
from .theorem import Theorem


def witness_at_size(
    subject: Subject, family: Family, n: int, tie_free: bool, above: Fraction | None = None
) -> GroupedWitness:
    """Return the witness at an ε that meets the kernel's goals, near its limit and `above`."""
    groups, at = family.groups.values(), {"n": n}
    sizes = tuple(int(evaluate(group.size, at)) for group in groups)
    counts = [tuple(int(evaluate(x, at)) for x in atom.relevant) for atom in family.atoms]
    polynomials = [[evaluate(c, at) for c in atom.mass] for atom in family.atoms]
    is_near = near(_measured(subject, Mixture(family, Ratio(n)))[1], above)
    is_nudged = any(len(polynomial) > 1 for polynomial in polynomials)
    for epsilon in (Fraction(1, 10**k) for k in range(4, 80)) if is_nudged else [Fraction(0)]:
        masses = [sum((c * epsilon**k for k, c in enumerate(p)), Fraction(0)) for p in polynomials]
        atoms = [atom._replace(mass=[mass]) for atom, mass in zip(family.atoms, masses)]
        P = Mixture(replace(family, atoms=atoms), Ratio(n))
        regret, value = _measured(subject, P)
        if is_near(value) and all(goal.is_shown() for goal in _goals(subject, P, tie_free)):
            labels = [group for group, size in zip(groups, sizes) for _ in range(size)]
            return GroupedWitness(
                groups=sizes,
                atoms=tuple(Atom(*atom) for atom in zip(counts, masses) if atom[1]),
                prediction=tuple(int(label.predicted) for label in labels),
                best=tuple(int(label.in_rival) for label in labels),
                regret=regret,
                tied=not tie_free,
                epsilon=epsilon,
                ratio=value if subject.ratio else None,
            )
    raise InternalError(f"no ε makes a witness at n = {n} of a family that the kernel accepted")


def _measured(subject: Subject, P: Mixture) -> tuple[Fraction, Fraction]:
    """Return the regret, and the value that was asked for: the regret again, or the ratio."""
    risk, least = (Fraction(x.scale) for x in P.risks(subject.loss))
    if not subject.ratio:
        return risk - least, risk - least
    return risk - least, risk / least if least else UNBOUNDED


def _goals(subject: Subject, P: Mixture, tie_free: bool) -> Iterator[Goal]:
    yield from P.goals(subject, tie_free)
    if subject.rule.minimises:
        at_every_n = Mixture(P.family, size_of(P.family, Ratio.variable("k")))
        rivals = Rivals(subject.rule, at_every_n, tie_free)
        growing = int(P.n.scale) - sum(rivals.fixed.values())
        for inside in range(growing + 1):
            yield from rivals.goals(dict(zip(CHOICE, map(Ratio, (inside, growing - inside)))))


def at_size(theorem: Theorem, n: int, bound: Fraction | None = None) -> WorstCase:
    """Return the worst case at one n >= `theorem.start`, certified by the theorem's bounds."""
    assert theorem.lower
    family = next(
        x
        for x in regret_certificate(theorem.certificate).families
        if n == x.start or (x.step and n > x.start and (n - x.start) % x.step == 0)
    )
    subject, lower = Subject(**names_of(theorem)), bound_at(theorem.lower, n)
    witness = witness_at_size(subject, family, n, bool(theorem.tie_free), above=bound)
    upper = None if theorem.upper is None else bound_at(theorem.upper, n)
    return WorstCase(
        **names_of(theorem),
        n=n,
        lower=lower,
        upper=upper,
        certified=upper is not None,
        tie_free=theorem.tie_free if lower == upper else None,
        timed_out=False,
        witness=witness,
        certificate=theorem.certificate,
        bound=bound,
        counterexample=witness if bound is not None and lower > bound else None,
    )
