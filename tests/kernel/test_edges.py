"""Checks of the kernel at the edges of what it accepts."""

import json
from fractions import Fraction

import parameter_certificates as general
import pytest

from proofcheck import kernel
from proofcheck.kernel.expression import evaluate, parse
from proofcheck.kernel.names import Topic
from proofcheck.kernel.one_n.losses import TableLoss


@pytest.mark.parametrize(
    ("text", "value"), [("(-1)^601", -1), ("0^601", 0), ("1^601", 1), ("0^0", 1), ("2^(-1)", "1/2")]
)
def test_a_power_of_a_trivial_base_may_have_any_exponent(text, value):
    assert evaluate(parse(text), {}) == Fraction(value)


@pytest.mark.parametrize("base", ["2", "(-2)"])
def test_another_base_has_a_limit_on_its_exponent(base):
    with pytest.raises(kernel.Rejected, match="exponent may be"):
        evaluate(parse(f"{base}^513"), {})


def test_a_table_that_reaches_0_is_not_negative():
    rows = {(a, b): [Fraction(0)] * 4 for a in (0, 1) for b in (0, 1)}
    assert not TableLoss(rows, 2).is_ever_negative


def test_the_first_format_has_no_cuts():
    document = general.threshold_under_hamming() | {"format": 1}
    del document["kind"]
    with pytest.raises(kernel.Rejected, match="unknown field 'cuts'"):
        kernel.verify(json.dumps(document))


def test_any_of_several_families_may_be_the_one_that_serves():
    document = general.threshold_under_hamming()
    first, second = document["witnesses"]
    assert kernel.verify(json.dumps(document | {"witnesses": [first, second, first]}))


@pytest.mark.parametrize(("level", "is_valid"), [("1", True), ("1/4", False)])
def test_a_witness_may_use_the_regret_that_the_rule_tolerates(level, is_valid):
    claim = {"rule": "optimal:hamming", "loss": "hamming", "error": f"regret:{level}"}
    witness = general.family([("n", True, False)], [(["0"], "1")])
    witness["splits"] = general.up_to(2, ["in", "out"])
    text = general.text(
        general.certificate(claim | {"lower": "1", "parameters": {}}, {}, [witness])
    )
    if is_valid:
        assert kernel.verify(text).claim.lower == "1"
    else:
        with pytest.raises(kernel.Rejected, match="another output's risk"):
            kernel.verify(text)


def test_values_take_the_place_of_the_letters_in_each_name():
    topic = Topic("threshold:t", "fbeta:t", ("marginal <= t",), "marginal:t")
    assert topic.at({"t": Fraction(1)}) == Topic(
        "threshold:1", "fbeta:1", ("marginal <= 1",), "marginal:1"
    )


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ({"parameters": dict.fromkeys("abcdefg", "whole")}, "number of parameters"),
        ({"parameters": {"n": "whole"}}, "a letter other than n"),
        ({"where": ["t > 0"] * 101}, "number of conditions"),
    ],
)
def test_a_range_has_a_limited_shape(claim, reason):
    with pytest.raises(kernel.Rejected, match=reason):
        kernel.verify(general.trivial(**claim))


def test_a_cut_may_use_a_whole_parameter_but_not_its_own():
    assert kernel.verify(general.trivial({"t": ["k"]}, parameters={"k": "whole", "t": "real"}))
    with pytest.raises(kernel.Rejected, match="found 't'"):
        kernel.verify(general.trivial({"t": ["t"]}))


def test_a_sandwich_needs_its_fields_and_the_second_format():
    document = json.loads(general.by_itself())
    with pytest.raises(kernel.Rejected, match="lacks the field 'low'"):
        kernel.verify(json.dumps(document | {"upper": {"rate": "1", "splits": None}}))
    claim = {key: x for key, x in document["claim"].items() if key not in ("parameters", "where")}
    first = {"format": 1, "claim": claim, "witnesses": [], "upper": document["upper"]}
    with pytest.raises(kernel.Rejected, match="the upper bound lacks"):
        kernel.verify(json.dumps(first))
