"""Every entry of a registry has a brute-force twin, and means the same to the kernel."""

import pytest
import textbook

from proofcheck import InputError
from proofcheck.kernel.one_n.definitions import MAX_N_TREE, rule_named
from proofcheck.model.assumptions import BOUNDS, INDEPENDENT
from proofcheck.model.losses import as_loss
from proofcheck.model.named_losses import LOSSES
from proofcheck.model.outputs import RANKINGS
from proofcheck.model.question import pose
from proofcheck.model.rules import RULES, as_rule
from proofcheck.model.rules.own import Own

SYNONYMS = {"pcc": "mode", "lp": "mode"}


@pytest.mark.parametrize("rule", list(RULES), ids=lambda rule: rule.name)
def test_a_rule_has_a_twin_and_the_kernel_agrees_on_its_properties(rule):
    twins = textbook.RANKING_RULES if rule.outputs == RANKINGS else textbook.SET_RULES
    assert SYNONYMS.get(rule.name, rule.name) in twins
    assert as_rule(rule.name) == rule
    theirs = rule_named(rule.name, 2)
    ours = rule.max_n, rule.outputs == RANKINGS, rule.uses_votes, rule.two_stages, rule.symmetric
    assert ours == (
        theirs.max_n,
        theirs.outputs.name == "ranking",
        theirs.votes,
        theirs.two_stages,
        theirs.symmetric,
    )


def test_own_rules_have_the_kernels_limit():
    assert Own.max_n == MAX_N_TREE


@pytest.mark.parametrize("loss", list(LOSSES), ids=lambda loss: loss.name)
def test_a_loss_has_a_twin(loss):
    assert loss.name in (
        textbook.RANKING_LOSSES if loss.outputs == RANKINGS else textbook.SET_LOSSES
    )
    assert as_loss(loss.name) == loss


def test_every_assumption_has_a_twin():
    assert {*BOUNDS, INDEPENDENT.word} == set(textbook.ASSUMPTIONS)


@pytest.mark.parametrize(
    ("rule", "loss", "given", "symmetric", "can_average"),
    [
        ("br", "f1", ["marginal <= 1/2"], True, True),
        ("br", "f1", ["independent"], True, False),
        ("cc", "f1", [], False, False),
        ("best-top:f1", "f1", [], True, False),
        ("br", lambda y, h: y[0] != h[0], [], False, False),
        ("br", lambda y, h: y != h, [], True, False),
    ],
)
def test_a_question_knows_its_symmetry(rule, loss, given, symmetric, can_average):
    question = pose(rule, loss, 3, given)
    assert (question.symmetric, question.can_average) == (symmetric, can_average)


@pytest.mark.parametrize("asked", [("oracle", "f1"), ("br", "auc"), ("br", "f1", "entropy <= 1")])
def test_an_unknown_kind_is_an_error(asked):
    with pytest.raises(InputError, match="unknown"):
        pose(*asked[:2], 3, asked[2:])
