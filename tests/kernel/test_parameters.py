"""A certificate with parameters holds for all their values, or is rejected."""

import parameter_certificates as general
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

from proofcheck import kernel
from proofcheck.kernel import Rejected, verify
from proofcheck.kernel.names import OUTCOMES
from proofcheck.progress import Clock
from proofcheck.prover.splitting import find_splits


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


def sandwiched(claim, **proof):
    document = general.subset_bounds_hamming()
    document["claim"] |= claim
    return general.text(document | {"upper": document["upper"] | proof})


@pytest.mark.parametrize(
    ("claim", "proof", "reason"),
    [
        ({"rule": "br", "error": "marginal:d"}, {}, "minimises a loss"),
        ({"upper": "2 - d"}, {"rate": "-1"}, "the rate"),
        ({"upper": "1/2 + d"}, {"low": "1/2"}, "its lower end"),
        ({}, {"low": "-1"}, "the slack"),
    ],
)
def test_each_side_of_a_sandwich_is_checked(claim, proof, reason):
    with pytest.raises(kernel.Rejected, match=reason):
        kernel.verify(sandwiched(claim, **proof))


def test_a_claim_says_nothing_below_its_start():
    splits = find_splits(_two_labels, OUTCOMES, Clock())
    assert kernel.verify(sandwiched({"upper": "1 + d + (n - 2)/n", "from": 2}, splits=splits))


def test_the_number_of_stretches_is_limited():
    cuts = {name: [str(k) for k in range(20)] for name in "tu"}
    with pytest.raises(kernel.Rejected, match="number of stretches"):
        kernel.verify(general.trivial(cuts, parameters=dict.fromkeys("tu", "real")))


def _two_labels(outcomes):
    """Ask for splits that settle whether there are two labels, and whether each count is 0."""
    for value in [sum(outcomes.values()) - 2, *(x - 1 for x in outcomes.values())]:
        value.is_negative()
    return []
