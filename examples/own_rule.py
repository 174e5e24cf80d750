"""The exact worst case of a rule of your own, and a guess at its formula."""

import proofcheck


def cautious(P):
    """Predict a label only if it is twice as likely as not."""
    return [P.marginal(i) > 2 * (1 - P.marginal(i)) for i in range(P.n)]


values = {n: proofcheck.worst_case(cautious, "f1", n).upper for n in range(2, 6)}
print("worst cases:", ", ".join(map(str, values.values())))
print("conjecture:", proofcheck.guess_formula(values))
