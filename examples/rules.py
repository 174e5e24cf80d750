"""Own rules. Try: proofcheck regret examples/rules.py:at_least_one f1 --n 2..4"""


def at_least_one(P):
    """BR, but if that predicts nothing, the likeliest label."""
    marginals = [P.marginal(i) for i in range(P.n)]
    chosen = [p > 0.5 for p in marginals]
    if not any(chosen):
        chosen[marginals.index(max(marginals))] = True
    return chosen


def relevance(P):
    """The same as the built-in `br`."""
    return [P.marginal(i) > 0.5 for i in range(P.n)]


def chain(P):
    """The same as the built-in `cc`."""
    decided = {}
    for i in range(P.n):
        decided[i] = P.chance(decided | {i: 1}) / P.chance(decided) > 0.5
    return list(decided.values())


def likeliest(P):
    """The same as the built-in `mode`."""
    return max(P.labellings(), key=P.prob)


def by_squares(P):
    """Not piecewise linear, so it gets a searched lower bound."""
    mean = sum(P.marginal(i) ** 2 for i in range(P.n)) / P.n
    return [P.marginal(i) ** 2 > mean for i in range(P.n)]
