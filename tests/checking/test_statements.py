"""There is one route to `proved`, and no false statement gets through it."""

from dataclasses import replace
from functools import partial

import pytest
from sympy import Piecewise, Rational, S

from proofcheck import InputError, InternalError, Verdict
from proofcheck.checking import (
    Approaches,
    Finding,
    LossRelation,
    Predicts,
    Regret,
    RegretEquals,
    claim,
    stated,
)
from proofcheck.checking.run import Run
from proofcheck.model.named_losses import JACCARD, SUBSET
from proofcheck.model.rules import BR
from proofcheck.progress import Clock
from proofcheck.prover.prover import Prover
from proofcheck.symbolic.constructions import Component, Construction, Relevant
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import HALF, epsilon, n, whole

NONE, ALL = Relevant.NONE, Relevant.ALL
EITHER = Construction(
    "Q",
    groups={"A": 1, "B": n - 1},
    atoms=[
        Component(HALF - epsilon, (ALL, NONE)),
        Component(HALF - epsilon, (NONE, ALL)),
        Component(2 * epsilon, (NONE, NONE)),
    ],
    conditions=[n >= 2],
    epsilon_max=Rational(1, 10),
)
REACHES_HALF = Approaches(EITHER, BR, (0, 0), JACCARD, (1, 0), HALF, start=2)


def checked(statement, sizes=(2, 3)):
    return statement.check(Run(sizes, Clock()))


def on(**changes):
    return replace(REACHES_HALF, construction=replace(EITHER, **changes))


def test_a_true_statement_is_proved_for_the_scope_that_it_derives():
    finding = checked(REACHES_HALF)
    assert (finding.verdict, finding.scope) == ("proved", "for every n >= 2")
    assert finding.established.text == REACHES_HALF.text


def test_an_entry_cannot_assert_that_it_is_proved():
    with pytest.raises(InternalError, match="formal statement"):
        Finding(verdict=Verdict.PROVED, scope="for every n")


def test_an_entry_cannot_widen_the_scope_of_a_proof():
    with pytest.raises(InternalError, match="formal statement"):
        replace(checked(replace(REACHES_HALF, start=4)), scope="for every n >= 2")


def test_the_proof_of_something_irrelevant_proves_no_claim():
    @claim("false", "A false claim", sizes=[2], max_n=2)
    def false(run):
        """BR is optimal for every loss."""
        return LossRelation(["0 <= n"]).check(run)

    with pytest.raises(InternalError, match="not the statement"):
        false.check()


def test_a_condition_on_the_construction_does_not_hide_the_other_sizes():
    bounded = on(conditions=[n >= 2, n <= 30])
    finding = checked(replace(bounded, bound=Piecewise((HALF, n <= 30), (7, True))))
    assert finding.verdict == "verified"
    assert "is defined for each n in question" in finding.scope


@pytest.mark.parametrize("groups", [{"A": n / 2, "B": n / 2}, {"A": 1, "B": n}, {"A": 1, "B": 1}])
def test_groups_must_be_whole_and_sum_to_n(groups):
    finding = checked(on(groups=groups))
    assert finding.verdict == "verified"
    assert "whole numbers that sum to n" in finding.scope


def test_halves_will_do_for_even_n():
    finding = checked(replace(on(groups={"A": n / 2, "B": n / 2}), step=2))
    assert (finding.verdict, finding.scope) == ("proved", "for every n = 2, 4, 6, ...")


@pytest.mark.parametrize(
    "changes",
    [
        {"groups": {"A": whole("m"), "B": n - whole("m")}},
        {"conditions": [n >= 2, epsilon * n >= 1]},
        {"below": [(whole("x"), epsilon)]},
    ],
)
def test_a_witness_has_no_parameters_that_might_not_exist(changes):
    with pytest.raises(InputError, match="a witness may"):
        on(**changes)


def test_conditions_on_parameters_stand_in_the_scope():
    m = whole("m")
    some = replace(EITHER, groups={"A": m, "B": n - m}, conditions=[m >= 1, m <= 1, m <= n - 1])
    finding = checked(Predicts(some, BR, (0, 0), start=2))
    assert finding.verdict == "proved"
    assert "m <= 1" in finding.scope


def test_a_regret_needs_the_best_rival():
    against_all = RegretEquals(EITHER, BR, (0, 0), SUBSET, (1, 1), -2 * epsilon, start=2)
    assert checked(against_all).verdict == "refuted"
    assert not against_all.for_all_n(Run([], Clock())).complete
    assert checked(replace(against_all, rival=(1, 0), value=HALF - 3 * epsilon)).verdict == "proved"


def test_a_complete_proof_beside_a_counterexample_is_a_bug(monkeypatch):
    monkeypatch.setattr(Approaches, "instances_refute", False)
    monkeypatch.setattr(Proof, "complete", True)
    with pytest.raises(InternalError, match="contradict"):
        checked(replace(REACHES_HALF, bound=S.One))


def settling(monkeypatch, change):
    """Whatever the prover calls its result, only the certificates count."""
    settle = Prover.settle

    def changed(self, claim):
        return replace(change(partial(settle, self), claim), verdict=Verdict.PROVED)

    monkeypatch.setattr(Prover, "settle", changed)


@pytest.mark.parametrize("side", ["<=", ">="])
def test_an_equality_needs_both_bounds(side, monkeypatch):
    def without_certificate(settle, claim):
        found = settle(claim)
        return replace(found, certificate=None) if claim.relation == side else found

    settling(monkeypatch, without_certificate)
    assert checked(Regret("br", "subset", "==", "2/4 + 0*n")).verdict == "verified"


@pytest.mark.parametrize("other", [{"bound": "1"}, {"start": 4}])
def test_a_certificate_for_another_bound_or_for_later_sizes_proves_nothing(other, monkeypatch):
    settling(monkeypatch, lambda settle, claim: settle(replace(claim, **other)))
    assert checked(Regret("br", "subset", "<=", "1/2"), sizes=[2]).verdict == "verified"


@pytest.mark.parametrize(
    ("statement", "scope"),
    [
        (Regret("threshold:1/3", "f1", "<=", "20/31"), "at n = 31"),
        (Regret("br", "subset", ">=", "n/100"), "at n = 51"),
        (Regret("br", "subset", "==", "min(1/2, 50/n)"), "at n = 101"),
        (Regret("br", "subset", "<=", "min(1/2, 1e9/n)"), "at n = 2000000001"),
        (Regret("br", "subset", ">=", "n/1e9"), "at n = 500000001"),
        (LossRelation(["subset/40 <= hamming"]), "at n = 41"),
        (LossRelation(["subset/4000 <= hamming"]), "at n = "),
        (LossRelation(["jaccard <= f1 + 6/35"]), "at n = 12"),
    ],
)
def test_a_bound_that_fails_only_at_large_n_is_refuted_there(statement, scope):
    finding = checked(statement)
    assert finding.verdict == "refuted"
    assert finding.scope == scope or (scope.endswith(" ") and finding.scope.startswith(scope))


def test_a_bound_that_is_reached_without_a_tie_is_not_strict():
    finding = checked(Regret("br", "hamming", "<=", "0", strict=True))
    assert (finding.verdict, finding.counterexample.details["tied"]) == ("refuted", False)


def test_a_counterexample_at_a_size_that_was_not_asked_for_refutes():
    finding = checked(Regret("cc", "subset", ">=", "min(1/4, 1/4) + (n - 2)/4"), sizes=[2])
    assert (finding.verdict, finding.scope) == ("refuted", "at n = 3")


def test_sentences_name_the_ratio_the_assumption_and_the_convention():
    short = checked(Regret("br", "subset", ">=", "100", ratio=True))
    assert "no ratio at n = 2 exceeds" in short.counterexample.summary
    assumed = Regret("cc", "hamming", "<=", "1", given=["size <= 1"])
    assert "given size <= 1" in assumed.at_sizes(Run([2], Clock())).scope
    assert assumed.conventions[0].startswith("Given size <= 1, ")
    assert any("0/0 is 0" in text for text in LossRelation(["tp/(tp + fp) <= 1"]).conventions)


def test_the_text_follows_the_statement():
    entry = stated("mine", "A bound", Regret("br", "subset", "<=", "1/2"))
    assert "at most 3/5" in entry.check([2], bound="3/5").statement
