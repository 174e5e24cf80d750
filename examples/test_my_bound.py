"""A bound as part of your own test suite: run it with pytest."""

from fractions import Fraction

import pytest
from hypothesis import given, settings

from counterexamples import distributions
from proofcheck import Distribution, regret, worst_case


def my_rule(P):
    return [P.marginal(i) >= 0.4 for i in range(P.n)]


@pytest.mark.parametrize("n", [2, 3, 4])
def test_hamming_regret_is_at_most_a_fifth(n):
    """For every distribution on n labels."""
    worst = worst_case(my_rule, "hamming", n, bound="1/5")
    assert worst.verdict == "verified", worst.counterexample


@settings(derandomize=True, database=None, deadline=None)
@given(distributions(30))
def test_no_sample_on_thirty_labels_breaks_it(masses):
    assert regret(my_rule, "hamming", Distribution(masses)) <= Fraction(1, 5)
