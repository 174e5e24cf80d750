"""The words in which proofcheck answers."""

from enum import StrEnum


class Verdict(StrEnum):
    PROVED = "proved"  # for every n
    VERIFIED = "verified"  # for every instance at the listed sizes
    SUPPORTED = "supported"  # survived a search, or agrees within sampling error: not a proof
    REFUTED = "refuted"  # by a counterexample, evaluated again by the plain definitions
    UNDECIDED = "undecided"  # a time-out, a solver's `unknown`, or a gap between the bounds
