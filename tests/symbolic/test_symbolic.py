"""The proof engine must not prove what is false, and its formulas must match plain evaluation."""

from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from proofcheck import InputError, InternalError, LimitError, predict, risk
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.named_losses import F1, SUBSET
from proofcheck.model.rules import CLR, as_rule
from proofcheck.papers.mello2021.constructions import P_BAR, P_HAT
from proofcheck.progress import Clock
from proofcheck.symbolic import p_bar, p_hat, p_tilde
from proofcheck.symbolic.cross_check import cross_check
from proofcheck.symbolic.lower_bounds import no_risk_below, predicts, statistics_of
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import HALF, epsilon, integer_gap, n, real

x = real("x")


@pytest.fixture
def proof():
    return Proof(Clock())


@pytest.mark.parametrize(
    ("hypotheses", "goal", "status"),
    [
        ([n >= 2], n / (n + 1) >= sympy.Rational(2, 3), "holds"),
        ([n >= 2], n < 12, "fails"),
        ([n >= 2, n <= 1], n > 5, "vacuous"),
        ([n > 2, n < 3], n > 1, "unknown"),  # only a non-integer meets the hypotheses
        ([n >= 0], n * n >= n, "unknown"),  # false for reals, and no integer shows it
        ([n >= 0, integer_gap(n)], n * n >= n, "holds"),
        ([x >= 0], 1 / x > 0, "unknown"),  # nothing is known of 1/0
    ],
)
def test_an_obligation_holds_only_if_it_follows_and_can_be_met(proof, hypotheses, goal, status):
    proof.given(*hypotheses).show("", goal)
    assert [obligation.status for obligation in proof.obligations] == [status]
    assert proof.complete == (status == "holds")


def test_an_empty_proof_is_not_complete(proof):
    assert not proof.complete


def test_only_integers_have_gaps():
    with pytest.raises(InternalError):
        integer_gap(n / 2)


def test_a_division_keeps_its_zero_case(proof):
    assert proof.given(x >= 0).divide(x, x).subs(x, 0) == 0
    assert proof.given(x > 0).divide(x, x) == 1


def test_a_limit_needs_continuity(proof):
    proof.given(epsilon > 0, n >= 2).limit(1 / (epsilon + n - 2))
    assert not proof.complete


def test_a_range_of_epsilon_that_is_empty_for_some_n_proves_nothing(proof):
    statistics_of(P_HAT.up_to((9 - n) / (100 * n)), proof)
    assert not proof.complete


def test_negative_masses_prove_nothing(proof):
    statistics_of(P_BAR.up_to(HALF), proof)
    assert not proof.complete


def test_a_wrong_prediction_or_optimum_is_caught(proof):
    P = statistics_of(P_BAR, proof)
    predicts(P, CLR, (1, 0, 0))
    assert proof.obligations[-1].status == "fails"
    other = statistics_of(P_BAR, Proof(Clock()))
    no_risk_below(other, SUBSET, other.risk(SUBSET, (1, 0, 0)), "")  # false once ε > 1/10
    assert not other.proof.complete


def test_the_cross_check_catches_a_wrong_formula(proof):
    P = statistics_of(P_HAT, proof)
    P.risk(F1, (1, 0))
    cross_check(P)
    (key,) = P.risks
    P.risks[key] += epsilon**2
    with pytest.raises(InternalError, match="was derived as"):
        cross_check(P)


def test_rules_that_look_inside_a_group_are_refused(proof):
    with pytest.raises(InputError, match="more than marginals and votes"):
        predicts(statistics_of(P_HAT, proof), as_rule("cc"), (1, 0))


@pytest.mark.parametrize(
    "instance",
    [p_hat(5, 2, "1/50"), p_tilde(4, "1/50"), p_tilde(8, "1/50"), p_bar(5, "1/20", "1/1000")],
)
@given(data=st.data())
def test_an_instance_agrees_with_its_listed_distribution(instance, data):
    P = instance.distribution()
    i, j = data.draw(st.permutations(range(P.n)))[:2]
    h = data.draw(st.tuples(*[st.integers(0, 1)] * P.n))
    loss = data.draw(st.sampled_from(["hamming", "subset", "f1", "jaccard", "max(fp, fn)"]))
    rule = data.draw(st.sampled_from(["br", "clr", "rpc", "marginals"]))
    assert (instance.marginal(i), instance.vote(i, j)) == (
        P.marginal(i),
        ExactStatistics(P).vote(i, j),
    )
    assert instance.risk(loss, h) == risk(loss, P, h)
    assert instance.predict(rule) == predict(rule, P).output


def test_a_thousand_labels_need_no_list():
    e, none = F(1, 10**6), (0,) * 1000
    hat, tilde, bar = p_hat(1000, 500, e), p_tilde(1000, e), p_bar(1000, e, e / 10**4)
    assert hat.risk("hamming", hat.predict("clr")) - hat.risk("hamming", none) == F(250, 1001) - e
    lost = tilde.risk("rank-normalized", tilde.predict("rpc"))
    assert lost - tilde.risk("rank-normalized", range(1, 1001)) == F(1, 6) - 1000 * e / 3
    assert bar.predict("clr") == none
    assert bar.risk("subset", none) == 1 - 3 * e * (1 - e / 10**4) ** 998
    with pytest.raises(LimitError):
        bar.distribution()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: p_hat(4, 4, "1/100"), "m <= n - 1"),
        (lambda: p_hat(4, 0, "1/100"), "m >= 1"),
        (lambda: p_tilde(6, "1/100"), "whole sizes"),
        (lambda: p_bar(3, "1/100", "1/900"), "φ <"),
    ],
)
def test_parameters_out_of_range_are_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
