"""The checker of certificates for every number of labels. Read it in this order:

definitions.py   what the names in a claim mean, in terms of counts of labels
check.py         the claims, and how the parts of a certificate add up to them
upper.py         why no distribution has a larger regret
mode.py          the same for the mode, which no other rule needs
sandwich.py      the same by comparing two losses, for a rule that minimises one of them
lower.py         why a family of distributions approaches the regret
splits.py        how a statement about all natural numbers falls into finitely many leaves
parameters.py    how a statement about all real numbers falls into finitely many stretches
certificate.py   the file format
"""
