"""The checker of certificates for one number of labels. Read it in this order:

losses.py        what the name of a loss means
definitions.py   what the name of a rule or an assumption means
problem.py       the cases of a claim, their constraints, and the symmetry that is valid
check.py         how the parts of a certificate add up to its claim
lower.py         why a witness approaches the lower bound
upper.py         why no case exceeds the upper bound
shapes.py        what both bounds ask of a case
cells.py         the value of a statistic on each kind of labelling
forms.py         linear combinations of statistics
certificate.py   the file format

Four more files serve one kind of claim each: votes.py for `clr` and `rpc`, trees.py for a user's
rule, independent.py for independent labels, and transfer.py for a whole transfer function.
"""
