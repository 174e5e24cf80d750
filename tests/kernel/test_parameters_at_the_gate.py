"""What the gate makes of evidence about a statement with parameters."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from parameter_certificates import text, threshold_under_hamming

import proofcheck
from proofcheck import kernel
from proofcheck.kernel.names import Topic
from proofcheck.kernel.verdict import (
    AlongSegments,
    AtValues,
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
