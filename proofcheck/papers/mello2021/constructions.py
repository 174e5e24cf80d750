"""The distributions that chapter 4 of Mello's thesis constructs."""

from sympy import Rational

from proofcheck.checking import (
    HALF,
    Component,
    Construction,
    Independently,
    Instance,
    Number,
    Relevant,
    epsilon,
    exact,
    n,
    real,
    whole,
)

NONE, ONE, ALL = Relevant.NONE, Relevant.ONE, Relevant.ALL
ε, m, φ = epsilon, whole("m"), real("φ")

_all = (m + 1) / (2 * (n + 1))
P_HAT = Construction(
    "P̂",
    groups={"A": m, "B": n - m},
    atoms=[
        Component(_all, (ALL, ALL)),
        Component(m * ε, (ONE, NONE)),
        Component(1 - _all - m * ε, (NONE, NONE)),
    ],
    conditions=[m >= 1, m <= n - 1],
    epsilon_max=(1 - _all) / m,
)

P_TILDE = Construction(
    "P̃",
    groups={"A": n / 4, "B": n / 4, "C": n / 2},
    atoms=[
        Component(Rational(3, 4) - n * ε, (ALL, NONE, NONE)),
        Component(Rational(1, 4), (NONE, ALL, ALL)),
        Component(n / 4 * 2 * ε, (ONE, NONE, NONE)),
        Component(n / 4 * 2 * ε, (NONE, ONE, NONE)),
    ],
    conditions=[n >= 4],
    epsilon_max=3 / (4 * n),
)

P_BAR = Construction(
    "P̄",
    groups={"label 1": 1, "label 2": 1, "the rest": n - 2},
    atoms=[
        Component(3 * ε, (NONE, NONE, Independently(φ))),
        Component(ε, (ALL, ALL, Independently(φ))),
        Component(HALF - 2 * ε, (ALL, NONE, Independently(φ))),
        Component(HALF - 2 * ε, (NONE, ALL, Independently(φ))),
    ],
    conditions=[n >= 3],
    epsilon_max=Rational(1, 4),
    below=[(φ, ε / (3 * n))],
)


def p_hat(n: int, m: int, epsilon: Number) -> Instance:
    """Return P̂, where a mass of ε on each of the first m labels makes CLR predict them all."""
    return Instance(P_HAT, {whole("n"): exact(n), whole("m"): exact(m), ε: exact(epsilon)})


def p_tilde(n: int, epsilon: Number) -> Instance:
    """Return P̃, where RPC ranks the second quarter of the labels first. 4 must divide n."""
    return Instance(P_TILDE, {whole("n"): exact(n), ε: exact(epsilon)})


def p_bar(n: int, epsilon: Number, phi: Number = 0) -> Instance:
    """Return P̄, where labels 1 and 2 nearly exclude each other, and the rest have the chance φ."""
    return Instance(P_BAR, {whole("n"): exact(n), ε: exact(epsilon), φ: exact(phi)})
