"""The gate gives a verdict only for evidence that is about the statement and within its scope."""

import json
import random
from dataclasses import replace
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import pytest
from solved import certificate_text

from proofcheck import kernel
from proofcheck.kernel import Verified, VerifiedForAllN
from proofcheck.kernel.all_n.certificate import LossClaim, RegretClaim
from proofcheck.kernel.names import UNBOUNDED, Topic
from proofcheck.kernel.one_n.certificate import ClaimAtOneN
from proofcheck.kernel.verdict import (
    AtSize,
    Contradiction,
    Counts,
    LossStatement,
    RegretStatement,
    Shown,
    judge,
    weigh,
)

TOPIC = Topic("br", "subset")
FORMAT_2 = Path(__file__).parents[1] / "formats" / "certificate-2"


def says(relation="<=", bound="1/2", start=2, **changes):
    return RegretStatement(TOPIC, relation, bound, start, **changes)


def at(n, lower, upper=None, tie_free=False, exact=False, **changes):
    """The gate believes what the kernel returns, so these tests need no certificates."""
    lower, upper = (x if x in (None, UNBOUNDED) else F(x) for x in (lower, upper))
    claim = ClaimAtOneN("br", "subset", n, (), lower, upper)
    return Verified(replace(claim, **changes), tie_free, exact)


def onward(start, lower, upper, **changes):
    claim = RegretClaim("br", "subset", (), start, lower, upper, False, False, None, False)
    return VerifiedForAllN(replace(claim, **changes))


def verdict(statement, *evidence, sizes=(2,)):
    return judge(statement, evidence, sizes).verdict


def test_the_four_rules_agree_with_a_table_of_what_is_known_at_each_size():
    rng, seen = random.Random(0), set()
    for _ in range(3000):
        start, parts = rng.choice([2, 3]), rng.choice(["a", "ab"])
        sizes = rng.sample(range(2, 6), rng.randint(0, 2))
        shown = [
            Shown(holds, rng.randint(1, 5), holds and rng.random() < 0.4, rng.choice("aabc"))
            for holds in rng.choices([True, False], [6, 1], k=rng.randint(0, 7))
        ]
        scope = set(product(parts, range(start, 9)))
        true = {
            (x.part, n) for x in shown if x.holds for n in range(x.n, 9 if x.onward else x.n + 1)
        }
        false = {(x.part, x.n) for x in shown if not x.holds} & scope
        if true & false:
            with pytest.raises(Contradiction):
                weigh(shown, start, sizes, parts)
            continue
        held = tuple(n for n in sizes if set(product(parts, [n])) <= true & scope)
        otherwise = "verified" if sizes and list(held) == sizes else "undecided"
        expected = "refuted" if false else "proved" if scope <= true else otherwise
        found = weigh(shown, start, sizes, parts)
        assert (found.verdict, found.holds_at) == (expected, held)
        assert (found.failure and found.failure.n) == min((n for _, n in false), default=None)
        seen.add(expected)
    assert len(seen) == 4


def test_a_statement_without_parts_gets_no_verdict():
    assert weigh([Shown(True, 2, True)], 2, [2], parts=[]).verdict == "undecided"
    assert verdict(says(bound="unbounded"), onward(2, "unbounded", "unbounded")) == "undecided"
    assert weigh([Shown(True, 2)], 2, [2]).verdict == "verified"


@pytest.mark.parametrize(
    ("lower", "upper", "verdicts"),
    [
        ("1/2", "1/2", "verified verified verified"),
        ("1/4", "1/2", "verified undecided undecided"),
        ("1/2", "3/4", "undecided verified undecided"),
        ("1/2", None, "undecided verified undecided"),
        ("1/4", "1/3", "verified refuted refuted"),
        ("2/3", "3/4", "refuted verified refuted"),
    ],
)
def test_each_relation_needs_its_own_bound(lower, upper, verdicts):
    found = [verdict(says(relation), at(2, lower, upper)) for relation in ("<=", ">=", "==")]
    assert found == verdicts.split()


@pytest.mark.parametrize(
    "other",
    [
        {"rule": "mode"},
        {"loss": "f1"},
        {"given": ("size <= 1",)},
        {"error": "tv:1"},
        {"ratio": True},
    ],
)
def test_evidence_about_something_else_shows_nothing(other):
    for evidence in at(2, 1, 1, **other), at(2, 0, 0, **other), onward(2, "1/2", "1/2", **other):
        assert verdict(says(), evidence) == "undecided"
    assert verdict(says(), AtSize(onward(2, "1", None, **other), 5)) == "undecided"


def test_evidence_of_another_kind_shows_nothing():
    inequality = VerifiedForAllN(LossClaim("0", "1", 2))
    assert verdict(says(), inequality, Counts(1, 1, 0, 0)) == "undecided"
    assert verdict(LossStatement((("0", "1"),), 2), at(2, 0, 0), onward(2, "0", "1")) == "undecided"


def test_a_counterexample_refutes_at_any_size_in_the_scope_and_at_no_other():
    assert judge(says(), [at(2, 0, 0), at(7, 1), at(5, 1)], [2]).failure.n == 5
    assert verdict(says(start=3), at(2, 1), at(3, 0, 0), sizes=[3]) == "verified"
    assert verdict(says(start=3), at(3, 1), sizes=[]) == "refuted"


def test_a_proof_needs_the_statements_formula_and_every_smaller_size():
    proof = onward(4, None, "1/2")
    assert verdict(says(), proof, at(2, 0, 0), at(3, 0, "1/2")) == "proved"
    assert verdict(says(), proof, at(2, 0, 0)) == "verified"
    assert verdict(says(), proof, at(2, 0, 0), at(3, 0, 1)) == "verified"
    assert verdict(says(), onward(2, None, "1/3")) == "verified"
    assert verdict(says(">="), onward(2, "2/3", "2/3")) == "verified"
    assert verdict(says("=="), onward(2, None, "1/2")) == "undecided"
    assert verdict(says("=="), onward(2, None, "1/2"), onward(2, "1/2", None)) == "proved"


def test_a_theorem_refutes_only_where_it_holds():
    growing = onward(4, "n/10", "n/10")
    assert verdict(says(), AtSize(growing, 5)) == "undecided"
    assert judge(says(), [AtSize(growing, 6)]).failure.by == AtSize(growing, 6)
    assert [verdict(says(">="), AtSize(growing, n)) for n in (3, 4)] == ["undecided", "refuted"]


def test_a_theorem_is_compared_with_every_size_that_other_evidence_names():
    with pytest.raises(Contradiction):
        judge(says(), [onward(2, None, "1/3"), at(9, 1)])
    with pytest.raises(Contradiction):
        judge(says(), [onward(2, "1", None), at(9, 0, 0)])


def test_a_bound_without_a_value_is_neither_met_nor_missed():
    for evidence in at(2, 1, 1), onward(2, "1", "1"):
        assert verdict(says(bound="(n - 2)/(n - 2)"), evidence) == "undecided"


@pytest.mark.parametrize("tie_free", [False, True])
def test_only_a_witness_without_a_tie_counts_for_a_statement_without_ties(tie_free):
    for evidence in at(2, 1, tie_free=tie_free), AtSize(onward(2, "1", None, tie_free=tie_free), 2):
        assert verdict(says(tie_free=True), evidence) == ("refuted" if tie_free else "undecided")
        found = verdict(says(">=", tie_free=True), evidence)
        assert found == ("verified" if tie_free else "undecided")
        assert verdict(says(), evidence) == "refuted"
    found = verdict(says(">=", tie_free=True), onward(2, "1/2", None, tie_free=tie_free))
    assert found == ("proved" if tie_free else "undecided")
    assert verdict(says(">="), onward(2, "1/2", None, tie_free=tie_free)) == "proved"


def test_an_upper_bound_without_ties_counts_only_for_a_statement_without_ties():
    evidence = at(2, 0, 0, tie_free=True, without_ties=True)
    for relation, expected in ("<=", "verified"), (">=", "refuted"):
        assert verdict(says(relation), evidence) == "undecided"
        assert verdict(says(relation, tie_free=True), evidence) == expected
        assert verdict(says(relation), onward(2, None, "0")) == expected


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ([at(2, 0, "1/3")], "verified"),
        ([at(2, 0, "1/2")], "undecided"),
        ([at(2, 0, "1/2"), at(2, 0, "1/3", without_ties=True)], "verified"),
        ([at(2, "1/2", "1/2", tie_free=True)], "undecided"),
        ([at(2, "1/2", "1/2", exact=True)], "undecided"),
        ([at(2, "1/3", "1/2", tie_free=True, exact=True)], "undecided"),
        ([at(2, "1/2", "1/2", tie_free=True, exact=True)], "refuted"),
        ([onward(2, "1/2", "1/2", tie_free=True)], "undecided"),
        ([onward(2, "1/2", "1/2", tie_free=True, strict=True)], "proved"),
        ([onward(2, None, "2/4", strict=True)], "verified"),
        ([at(2, 0, "1/2"), onward(2, None, "2/3", strict=True)], "undecided"),
    ],
)
def test_a_strict_bound_is_not_reached_without_a_tie(evidence, expected):
    assert verdict(says(strict=True), *evidence) == expected


def test_an_excess_without_a_tie_contradicts_a_strict_bound():
    evidence = [at(2, 0, 0, without_ties=True), at(2, 1, tie_free=True)]
    with pytest.raises(Contradiction):
        judge(says(strict=True), evidence)


def test_an_excess_within_the_rounding_decides_nothing():
    for relation, near, far in ("<=", "3/5", "61/100"), (">=", "2/5", "39/100"):
        statement = says(relation, rounding=F(1, 10))
        assert verdict(statement, at(2, near, near)) == "undecided"
        assert verdict(statement, at(2, far, far)) == "refuted"
        assert verdict(statement, at(2, "1/2", "1/2")) == "verified"


def test_a_ratio_is_unbounded_by_its_lower_bound_alone():
    statement = says("==", "unbounded", rounding=F(1, 10))
    assert verdict(statement, at(2, UNBOUNDED)) == "verified"
    assert verdict(statement, at(2, 9, UNBOUNDED)) == "undecided"
    assert verdict(statement, at(2, 9, 10**400)) == "refuted"
    assert verdict(statement, onward(2, "unbounded", None)) == "proved"
    assert verdict(says(bound="10^150"), AtSize(onward(2, "unbounded", None), 2)) == "refuted"


def pairs(n):
    return [Counts(*x) for x in product(range(n + 1), repeat=4) if sum(x) == n]


def test_an_inequality_holds_at_a_size_only_on_all_its_counts():
    statement = LossStatement((("f1", "jaccard"), ("hamming", "subset")), 2)
    assert verdict(statement, *pairs(2), *pairs(3), sizes=[2, 3]) == "verified"
    for impostor in pairs(3)[1], Counts(-1, 4, 0, 0), Counts(0, 0, 0, 4):
        assert verdict(statement, *pairs(3)[1:], impostor, sizes=[3]) == "undecided"


def test_an_inequality_is_refuted_by_counts_in_its_scope():
    statement = LossStatement((("0", "1"), ("jaccard", "f1 + 6/35")), 2)
    failure = judge(statement, [*pairs(2), Counts(5, 0, 7, 0)], [2]).failure
    assert (failure.n, failure.part, failure.by) == (12, statement.parts[1], (5, 0, 7, 0))
    assert verdict(replace(statement, start=13), Counts(5, 0, 7, 0), sizes=[]) == "undecided"
    assert verdict(LossStatement((("0", "tp"),), 2), Counts(-1, 3, 0, 0)) == "undecided"


def test_an_inequality_is_proved_by_a_theorem_for_each_part():
    statement = LossStatement((("f1", "jaccard"), ("hamming", "subset")), 2)
    first, second = (VerifiedForAllN(LossClaim(*part, 2)) for part in statement.parts)
    assert verdict(statement, first, second) == "proved"
    assert (
        verdict(statement, first, VerifiedForAllN(LossClaim("subset", "hamming", 2))) == "undecided"
    )
    assert verdict(statement, first, VerifiedForAllN(replace(second.claim, start=3))) == "undecided"


# What the kernel tells the gate about a certificate


def test_a_witness_is_exact_only_if_it_does_not_move_with_epsilon():
    assert not kernel.verify(certificate_text("br", "subset", 2)).witness_is_exact
    assert kernel.verify(stored("independent-example")).witness_is_exact
    assert not kernel.verify(certificate_text("br", "f1", 2, "independent")).witness_is_exact
    assert not Verified(at(2, 0).claim, True).witness_is_exact


def stored(name, witness=None, **claim):
    document = json.loads((FORMAT_2 / f"{name}.json").read_text())
    document["claim"] |= claim
    document["witness"] |= witness or {}
    return json.dumps(document)


def test_a_bound_without_ties_is_no_bound_with_them():
    verified = kernel.verify(stored("mode-without-ties"))
    assert verified.claim.upper < F(1, 3)  # which ties reach
    assert str(verified).endswith("over the distributions without a tie")
    assert "without a tie" not in str(kernel.verify(certificate_text("br", "subset", 2)))
    with pytest.raises(kernel.Rejected, match="a ray must be negative"):
        kernel.verify(stored("mode-without-ties", without_ties=False))


@pytest.mark.parametrize(
    ("question", "options", "allowed"),
    [
        (("br", "hamming", 2), {}, True),
        (("br", "hamming", 2), {"error": "marginal:1/10"}, True),
        (("marginals", "precision@1", 2), {}, True),
        (("marginals", "rank", 2), {}, True),
        (("optimal:precision@1", "precision@1", 3), {}, False),
        (("beam:1", "hamming", 2), {}, False),
        (("br", "hamming", 2, "independent"), {}, False),
        (("gfm", "hamming", 2), {"error": "regret:1/10"}, False),
    ],
)
def test_ties_are_left_out_only_where_a_zero_margin_is_one(question, options, allowed):
    document = json.loads(certificate_text(*question, **options))
    document["claim"]["without_ties"] = True
    if allowed:
        assert kernel.verify(json.dumps(document)).claim.without_ties
    else:
        with pytest.raises(kernel.Rejected, match="ties cannot be left out"):
            kernel.verify(json.dumps(document))


def test_a_tree_may_leave_out_ties_and_its_witness_then_has_none():
    assert kernel.verify(stored("tree-without-ties")).claim.upper == 0
    tied = {"masses": {"00": ["1/2"], "11": ["1/2"]}, "groups": [[1], [2]]}
    tied |= {"prediction": "11", "path": "nn"}
    with pytest.raises(kernel.Rejected, match="is 0, and not positive"):
        kernel.verify(stored("tree-without-ties", tied))


def test_listed_masses_are_independent_only_if_they_are_a_product():
    product_masses = {"00": ["1/6"], "01": ["1/3"], "10": ["1/6"], "11": ["1/3"]}
    witness = {"prediction": "01", "rival": "01", "masses": product_masses}
    assert kernel.verify(stored("independent-example", witness, lower="0"))
    witness["masses"] = {"00": ["1/4"], "01": ["1/4"], "10": ["1/12"], "11": ["5/12"]}
    with pytest.raises(kernel.Rejected, match="not independent"):
        kernel.verify(stored("independent-example", witness, lower="0"))


@pytest.mark.parametrize(
    ("file", "kind"),
    [
        ("certificate-1/gfm-subset-n4", "one-n"),
        ("questions-1/transfer", "transfer"),
        ("all-n-1/br-f1", "all-n"),
        ("all-n-1/f1-jaccard", "inequality"),
    ],
)
def test_the_second_format_names_the_kind_that_the_first_shows_by_its_keys(file, kind):
    text = (FORMAT_2.parent / f"{file}.json").read_text()
    named = json.dumps(json.loads(text) | {"format": 2, "kind": kind})
    assert kernel.verify(named) == kernel.verify(text)
