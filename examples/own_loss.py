"""A missed label costs three times a wrong one. How bad is each threshold?"""

import proofcheck

COST = "(fp + 3*fn) / n"

for rule in "br", "threshold:1/3", "threshold:1/4":
    worst = proofcheck.worst_case(rule, COST, n=3)
    print(f"{rule}: the worst-case regret is {worst.upper}")
