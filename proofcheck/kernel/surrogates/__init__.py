"""Certificates about a surrogate loss at one n: how much regret its own regret allows.

Read these files in this order:

    certificate.py   the file format
    definitions.py   what the names of surrogates, links, losses and assumptions mean
    vertices.py      the finitely many scores that stand for all scores
    problem.py       the cases of a claim, and what a witness shows
    check.py         why an accepted certificate proves its claim
"""
