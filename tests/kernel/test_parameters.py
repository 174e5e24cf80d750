"""A certificate with parameters holds for all their values, or is rejected."""

import pytest
from parameter_certificates import (
    NOT_EMPTY,
    certificate,
    marginals_under_precision,
    subset_bounds_hamming,
    text,
    threshold_under_hamming,
    weights,
)

from proofcheck.kernel import Rejected, verify


def upper_only(bound, where, cuts, sort="real"):
    """The claim that BR's Hamming regret, which is 0, is at most this formula in t."""
    claim = {"rule": "br", "loss": "hamming", "upper": bound}
    claim |= {"parameters": {"t": sort}, "where": where}
    upper = weights(bound, {"e": "2/n", "m": "2/n"}, NOT_EMPTY)
    return text(certificate(claim, {"t": cuts} if sort == "real" else {}, upper=upper))


def test_a_theorem_about_every_threshold_names_its_scope():
    assert str(verify(text(threshold_under_hamming()))) == (
        "for every n >= 2, every real t with 0 < t < 1, the worst-case regret of threshold:t "
        "under hamming loss is exactly abs(1 - 2*t)"
    )


@pytest.mark.parametrize("build", [marginals_under_precision, subset_bounds_hamming])
def test_whole_parameters_and_sandwiches_are_accepted(build):
    assert verify(text(build())).claim.parameters


@pytest.mark.parametrize(
    "bound",
    ["(t - 1)*t", "floor(t) - t", "t - ceil(t)", "(-1)^(2*t)"],
)
def test_what_holds_at_every_whole_value_is_not_accepted_for_a_real(bound):
    assert verify(upper_only(bound, ["t >= 0"], [], "whole"))
    for cuts in ["0"], ["0", "1"], ["0", "1", "2"], ["1", "0"]:
        with pytest.raises(Rejected):
            verify(upper_only(bound, ["t >= 0"], cuts))


def test_a_floor_of_a_real_is_known_between_two_whole_numbers():
    assert verify(upper_only("floor(t) - 1", ["1 <= t <= 2"], ["1", "2"]))
    with pytest.raises(Rejected, match="slack"):
        verify(upper_only("1 - floor(t)", ["1 <= t <= 2"], ["1", "2"]))


@pytest.mark.parametrize("cuts", [["0", "1"], ["0", "1/2", "1"]])
def test_a_divisor_may_not_vanish_inside_the_range(cuts):
    with pytest.raises(Rejected):
        verify(upper_only("1/(2*t - 1)^2", ["0 < t < 1"], cuts))
    assert verify(upper_only("1/(2*t - 1)^2", ["0 < t < 1/2"], ["0", "1/2"]))


@pytest.mark.parametrize(
    ("bound", "holds", "fails"),
    [
        ("ceil(t) - 1", "0 < t <= 1", "0 <= t <= 1"),
        ("-floor(t)", "0 <= t < 1", "0 <= t <= 1"),
        ("t", "t >= 0", "t <= 1"),
        ("1 - t", "t <= 1", "t >= 0"),
        ("-abs(t)", "t == 0", "0 <= t <= 1"),
    ],
)
def test_each_end_of_a_range_is_checked(bound, holds, fails):
    assert verify(upper_only(bound, [holds], ["0", "1"]))
    with pytest.raises(Rejected, match="slack"):
        verify(upper_only(bound, [fails], ["0", "1"]))


def test_a_real_parameter_cannot_be_split_or_count_labels():
    forged = threshold_under_hamming()
    forged["upper"]["splits"] = ["t_", NOT_EMPTY, NOT_EMPTY]
    with pytest.raises(Rejected, match="variables of the goal"):
        verify(text(forged))
    forged = marginals_under_precision("real", ["n >= 2*k", "k > 1", "0 <= d <= 1/2"])
    forged["cuts"]["k"], forged["witness_splits"] = ["1"], None
    with pytest.raises(Rejected, match="must be whole"):
        verify(text(forged))


@pytest.mark.parametrize(
    "forged",
    [
        threshold_under_hamming("1 - 2*t"),
        threshold_under_hamming(where=["0 < t < 2"], cuts=["0", "1/2", "1", "2"]),
        threshold_under_hamming() | {"cuts": {}},
        marginals_under_precision(where=["n >= k", "0 <= d <= 1/2"]),
        marginals_under_precision(where=["n >= 2*k", "0 <= d"]),
        marginals_under_precision(where=["n >= 2*k", "d <= 1/2"]),
        subset_bounds_hamming("1"),
        subset_bounds_hamming("1/3 + d"),
    ],
)
def test_a_claim_beyond_its_evidence_is_rejected(forged):
    with pytest.raises(Rejected):
        verify(text(forged))
