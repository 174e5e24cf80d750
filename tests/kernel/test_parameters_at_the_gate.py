"""What the gate makes of evidence about a statement with parameters."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from parameter_certificates import text, threshold_under_hamming

import proofcheck
from proofcheck import kernel
from proofcheck.kernel.all_n.certificate import LossClaim
from proofcheck.kernel.names import Topic
from proofcheck.kernel.one_n.certificate import Segment
from proofcheck.kernel.verdict import (
    AlongSegments,
    AtValues,
    Counts,
    LossStatement,
    RegretStatement,
    applies,
    instance,
    judge,
)

REAL = (("t", "real"),)


@cache
def recall():
    return proofcheck.prove("marginals", "recall@k", where="n >= 2*k").certificate


@pytest.mark.parametrize(
    "changes",
    [
        {"start": 5},
        {"start": 1, "values": {"k": Fraction(1, 2)}},
        {"values": {"k": Fraction(5, 2)}},
        {"values": {}},
        {"lower": "3/4"},
        {"upper": "1/2"},
    ],
)
def test_an_instance_says_no_more_than_its_theorem(changes):
    theorem = kernel.verify(recall())
    asked = {"values": {"k": Fraction(3)}, "start": 6, "lower": "1/2", "upper": "3/4"}
    assert instance(theorem, **asked).claim.loss == "recall@3"
    with pytest.raises(kernel.Rejected):
        instance(theorem, **asked | changes)
    for side in "lower", "upper":
        with pytest.raises(kernel.Rejected):
            instance(replace(theorem, claim=replace(theorem.claim, **{side: None})), **asked)


def test_a_theorem_proves_only_its_own_range():
    fact = kernel.verify(text(threshold_under_hamming()))
    topic = Topic("threshold:t", "hamming", parameters=REAL, where=("0 < t < 1",))
    statement = RegretStatement(topic, "==", "abs(1 - 2*t)", 2)
    assert judge(statement, [fact]).verdict == "proved"
    wider = replace(statement, topic=topic._replace(where=("0 <= t < 1",)))
    assert judge(wider, [fact]).verdict == "undecided"


@pytest.mark.parametrize(
    ("bound", "where", "value", "verdict"),
    [
        ("t", "t <= 1/4", "1/4", "refuted"),
        ("t", "t < 1/4", "1/4", "undecided"),
        ("t", "n >= 3", "1/4", "undecided"),
        ("t", "t <= 1/3", "1/3", "undecided"),
        ("2*t", "t <= 1/4", "1/4", "undecided"),
    ],
)
def test_one_value_refutes_only_inside_the_range(bound, where, value, verdict):
    document = json.loads(proofcheck.worst_case("threshold:1/4", "hamming", 2).certificate)
    document["claim"]["rule"] = "threshold:(1/4)"
    fact = AtValues((("t", Fraction(value)),), kernel.verify(json.dumps(document)))
    topic = Topic("threshold:t", "hamming", parameters=REAL, where=(where,))
    assert judge(RegretStatement(topic, "<=", bound, 2), [fact], [2]).verdict == verdict


@pytest.mark.parametrize(
    ("values", "holds"),
    [({"k": 1}, True), ({"k": 0}, False), ({"k": "3/2"}, False), ({"k": 3}, False), ({}, False)],
)
def test_a_whole_parameter_is_a_positive_whole_number(values, holds):
    topic = Topic("top:k", "f1", parameters=(("k", "whole"),), where=("k*(3 - k)/(3 - k) >= 0",))
    assert applies(topic, 4, {name: Fraction(x) for name, x in values.items()}) == holds


@pytest.mark.parametrize(
    ("bound", "where", "changes", "verdict"),
    [
        ("d + 1/6", "0 <= d <= 1", {}, "verified"),
        ("d + 1/7", "0 <= d <= 1", {}, "undecided"),
        ("min(1, d + 1/6)", "0 <= d <= 1", {}, "verified"),
        ("1/6 + d/2", "0 <= d <= 1", {}, "undecided"),
        ("1", "0 <= d <= 1", {}, "verified"),
        ("2 - d/2", "d >= 0", {}, "undecided"),
        ("1", "-1 <= d <= 1", {}, "undecided"),
        ("1", "0 <= d <= 1", {"loss": "subset"}, "undecided"),
        ("1", "0 <= d <= 1", {"ratio": True}, "undecided"),
    ],
)
def test_a_bound_is_compared_with_each_segment(bound, where, changes, verdict):
    fact = kernel.verify(proofcheck.transfer("f1", "jaccard", 2).certificate)
    cuts = sorted({Fraction(5, 6), *(x for s in fact.segments for x in (s.start, s.end))})
    topic = Topic("optimal:f1", "jaccard", (), "regret:d", False, (("d", "real"),), (where,))
    statement = RegretStatement(topic._replace(**changes), "<=", bound, 2)
    assert judge(statement, [AlongSegments(fact, tuple(cuts))], [2]).verdict == verdict
    assert judge(statement, [AlongSegments(fact, ())], [2]).verdict == "undecided"


def test_an_instance_needs_its_conditions_at_every_n():
    theorem = kernel.verify(recall())
    assert instance(theorem, {"k": Fraction(1)}, 2, "0", None).claim.start == 2
    with pytest.raises(kernel.Rejected, match="a condition's margin"):
        instance(theorem, {"k": Fraction(3)}, 5, "0", None)
    for where in "(n - 3)^2 > 0", "n/2 <= floor(n/2)":
        narrower = replace(theorem, claim=replace(theorem.claim, where=(where,)))
        with pytest.raises(kernel.Rejected):
            instance(narrower, {"k": Fraction(1)}, 2, "0", None)


def test_an_inequality_between_losses_says_nothing_of_a_worst_case():
    fact = kernel.VerifiedForAllN(LossClaim("f1", "jaccard", 2))
    statement = RegretStatement(Topic("threshold:t", "f1", parameters=REAL), "<=", "1", 2)
    assert judge(statement, [fact]).verdict == "undecided"


RISING = [("1/4", "0", "3/4", "1")]
JUMPING = [("0", "0", "1", "0"), ("1", "1", "2", "1")]


@pytest.mark.parametrize(
    ("segments", "bound", "where", "is_above"),
    [
        (RISING, "2*d - 1/2", "1/4 <= d <= 3/4", True),
        (RISING, "3*(d - 1/4)/2", "1/4 <= d <= 3/4", False),
        (JUMPING, "0", "0 <= d < 1", True),
        (JUMPING, "0", "0 <= d <= 1", False),
        (JUMPING, "1", "0 <= d <= 2", True),
        (JUMPING, "0", "1 < d < 2", False),
        ([("0", "0", "0", "0"), *JUMPING], "1", "0 <= d <= 2", True),
        ([("0", "0", "0", "0")], "1", "d == 0", False),
    ],
)
def test_a_segment_counts_between_its_ends_only(segments, bound, where, is_above):
    listed = tuple(Segment(*map(Fraction, segment)) for segment in segments)
    fact = replace(
        kernel.verify(proofcheck.transfer("f1", "jaccard", 2).certificate), segments=listed
    )
    cuts = tuple(sorted({x for segment in listed for x in (segment.start, segment.end)}))
    topic = Topic("optimal:f1", "jaccard", (), "regret:d", False, (("d", "real"),), (where,))
    found = judge(RegretStatement(topic, "<=", bound, 2), [AlongSegments(fact, cuts)], [2])
    assert found.verdict == ("verified" if is_above else "undecided")


def test_every_condition_must_hold_at_a_value():
    topic = Topic("threshold:t", "f1", parameters=REAL, where=("0 < t < 1/2",))
    assert [applies(topic, 2, {"t": Fraction(k, 3)}) for k in (1, 2)] == [True, False]


def test_an_instance_compares_its_bounds_at_every_n():
    with pytest.raises(kernel.Rejected):
        instance(kernel.verify(recall()), {"k": Fraction(1)}, 2, None, "(1 + (-1)^n)/2")


def test_a_counterexample_to_an_inequality_is_about_its_own_n():
    statement = LossStatement((("jaccard", "f1"),), 2)
    assert judge(statement, [Counts(1, 1, 0, 0)]).failure[:3] == (False, 2, False)
