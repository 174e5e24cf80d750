"""Conjecture: the chain's regret under F loss never exceeds 1/2."""

import proofcheck

for n in 2, 3:
    worst = proofcheck.worst_case("cc", "f1", n, bound="1/2")
    print(f"n = {n}: {worst.verdict}")
    if worst.counterexample:
        print(f"regret {worst.counterexample.regret} on {worst.counterexample.distribution}")
