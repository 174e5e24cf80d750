"""Every entry gives the expected verdict, and a different one once its statement is falsified."""

import json
import pickle
from dataclasses import replace
from fractions import Fraction as F

import findings
import pytest
from checked import check
from other_solver import cvc5_answer
from rich.cells import cell_len
from sympy import Rational

import proofcheck
from proofcheck import kernel
from proofcheck.checking import Source, stated
from proofcheck.checking.by_size import Implication, exhaustively, for_every_distribution
from proofcheck.checking.results import Counterexample, Finding
from proofcheck.checking.run import Run
from proofcheck.model.named_losses import COVERAGE
from proofcheck.model.rules import MODE
from proofcheck.papers.dai2023 import bayes_rules
from proofcheck.papers.dembczynski2010 import stand_ins, trained
from proofcheck.papers.index import find, with_distinct_ids
from proofcheck.papers.mello2021.chapter_2.equation_2_5 import Optimiser
from proofcheck.papers.mello2021.chapter_3.section_3_2_partitions import from_b_or_lowest
from proofcheck.papers.mello2021.chapter_5 import algorithm_3
from proofcheck.papers.mello2021.chapter_5.table_1 import PRINTED, column_sum
from proofcheck.papers.mello2021.constructions import P_BAR, P_HAT
from proofcheck.papers.menon2019 import measures
from proofcheck.progress import Clock
from proofcheck.symbolic.constructions import Component
from proofcheck.symbolic.terms import epsilon, n
from reductions import CLIQUE_TO_MAX2SL, CLIQUE_TO_MVB

NUDGE = Rational(1, 1000)
PROVED, VERIFIED, SUPPORTED, REFUTED, UNDECIDED = proofcheck.Verdict


def moved(construction, mass, source, target):
    """The construction with some mass taken from one atom to another."""
    atoms = list(construction.atoms)
    for place, change in (source, -mass), (target, mass):
        atoms[place] = Component(atoms[place].mass + change, atoms[place].patterns)
    return replace(construction, atoms=atoms, epsilon_max=construction.epsilon_max / 2)


def max2sl(**changes):
    return lambda graph, k: replace(CLIQUE_TO_MAX2SL.instance(graph, k), **changes)


def weighing(edge, non_edge):
    def build(graph, k):
        weights = [[(u != v) * (edge if v in graph[u] else non_edge) for v in graph] for u in graph]
        return max2sl(weights=weights)(graph, k)

    return build


def looser(graph, k):
    return CLIQUE_TO_MVB.instance(graph, max(k - 1, 2))


# id: the verdict, a change that falsifies the statement (or mends it), and the verdict then
ENTRIES = {
    "equation-2.5": (REFUTED, {"printed": Optimiser()}, VERIFIED),
    "equation-2.10": (PROVED, {"chains": ["jaccard == 2*hamming/(1 + hamming)"]}, REFUTED),
    "equation-2.13": (PROVED, {"rule": "threshold:49/100"}, REFUTED),
    "equation-2.14": (VERIFIED, {"loss": COVERAGE}, REFUTED),
    "equation-2.15": (VERIFIED, {"factor": 2}, REFUTED),
    "mode-minimises-subset": (PROVED, {"rule": "cc"}, REFUTED),
    "rakel-extremes": (VERIFIED, {"single": MODE}, REFUTED),
    "rank-loss-definition": (REFUTED, {"sign": -1}, VERIFIED),
    "rpc-squared-rank-distance": (VERIFIED, {"score": lambda P, i: P.vote(i, 0)}, REFUTED),
    "spearman-formula": (VERIFIED, {"factor": 5}, REFUTED),
    "proposition-3.1": (VERIFIED, {"empty_occurs": True}, REFUTED),
    "corollary-3.1": (VERIFIED, {"empty_occurs": True}, REFUTED),
    "proposition-3.2": (VERIFIED, {"total_mass": 2}, REFUTED),
    "proposition-3.3": (VERIFIED, {"order": 2}, REFUTED),
    "equation-3.3": (VERIFIED, {"direction": -1}, REFUTED),
    "lemma-3.1": (REFUTED, {"offset": 0}, VERIFIED),
    "equation-3.5": (VERIFIED, {"divisor": 20}, REFUTED),
    "lemma-3.2": (VERIFIED, {"build": weighing(-1, -1)}, REFUTED),
    "lemma-3.3": (REFUTED, {"moves": from_b_or_lowest}, VERIFIED),
    "lemma-3.4": (VERIFIED, {"build": weighing(1, 0)}, REFUTED),
    "theorem-3.1": (
        VERIFIED,
        {"reduction": replace(CLIQUE_TO_MAX2SL, instance=max2sl(padding=9))},
        REFUTED,
    ),
    "equation-3.8": (VERIFIED, {"factor": 2}, REFUTED),
    "equation-3.9": (VERIFIED, {"factor": -1}, REFUTED),
    "equation-3.10": (VERIFIED, {"exponent": 1}, REFUTED),
    "central-moment-iff": (REFUTED, {"only_if": False}, VERIFIED),
    "proposition-3.4": (VERIFIED, {"start": 2}, REFUTED),
    "independent-coverage": (VERIFIED, {"independent": False}, REFUTED),
    "equation-3.11": (REFUTED, {"as_printed": False}, VERIFIED),
    "theorem-3.2": (VERIFIED, {"reduction": replace(CLIQUE_TO_MVB, instance=looser)}, REFUTED),
    "proposition-4.1": (PROVED, {"construction": moved(P_HAT, 1 / (100 * n), 0, 2)}, REFUTED),
    "proposition-4.2": (PROVED, {"construction": moved(P_BAR, 2 * epsilon, 0, 1)}, REFUTED),
    "theorem-4.1": (PROVED, {"bound": "n/(4*(n + 1))"}, REFUTED),
    "theorem-4.2": (PROVED, {"bound": "n/(n + 1) + 1/1000"}, REFUTED),
    "theorem-4.3": (PROVED, {"bound": "1"}, REFUTED),
    "theorem-4.4": (PROVED, {"bound": "1 - (n + 2)/(n + 1)^2"}, REFUTED),
    "theorem-4.5": (PROVED, {"bound": Rational(1, 6) + NUDGE}, REFUTED),
    "theorem-4.6": (PROVED, {"value": Rational(1, 2) - 4 * epsilon}, REFUTED),
    "theorem-4.7": (PROVED, {"limit": Rational(1, 2) + NUDGE}, UNDECIDED),
    "theorem-4.8": (PROVED, {"limit": Rational(2, 3) - NUDGE}, UNDECIDED),
    "br-on-p-bar": (PROVED, {"limit": Rational(1, 3)}, UNDECIDED),
    "theorem-c.1": (VERIFIED, {"stated": algorithm_3.MU_BAR}, REFUTED),
    "equation-5.6": (VERIFIED, {"factor": 1}, REFUTED),
    "equation-5.9": (VERIFIED, {"last_factor": algorithm_3.MU_BAR}, REFUTED),
    "equation-5.10": (REFUTED, {"gamma_share": Rational(1, 2)}, VERIFIED),
    "clr-equal-marginals": (VERIFIED, {"level": F(2, 5)}, REFUTED),
    "noh-correlation": (SUPPORTED, {"stated": -0.97}, REFUTED),
    "logistic-chain-dependence": (SUPPORTED, {"stated": 0.41}, REFUTED),
    "table-1": (SUPPORTED, {"printed": PRINTED | {"br": (7, 4, 3, 3)}, "trees": 2}, REFUTED),
    "independent-labels-agree": (VERIFIED, {"independent": False}, REFUTED),
    "heavy-mode-agrees": (VERIFIED, {"level": F(49, 100)}, REFUTED),
    "br-lp-independent": (SUPPORTED, {"truth": stand_ins.dependent}, REFUTED),
    "br-lp-dependent": (SUPPORTED, {"truth": stand_ins.linear_and_xor}, REFUTED),
    "br-lp-xor": (SUPPORTED, {"truth": stand_ins.dependent}, REFUTED),
    "loss-sandwich": (PROVED, {"chains": ["2*subset/n <= hamming"]}, REFUTED),
    "subset-regret-of-br": (PROVED, {"bound": "499/1000"}, REFUTED),
    "hamming-regret-of-mode": (PROVED, {"bound": "(n - 1)/(n + 2)"}, REFUTED),
    "waegeman2014/theorem-1": (REFUTED, {"bound": "2/3"}, PROVED),
    "waegeman2014/theorem-2": (PROVED, {"bound": "13/24"}, REFUTED),
    "waegeman2014/theorem-3": (VERIFIED, {"share": F(11, 10)}, REFUTED),
    "waegeman2014/theorem-4": (VERIFIED, {"independent": False, "n": 4}, REFUTED),
    "waegeman2014/chai-recurrence": (REFUTED, {"starts_at_n": False}, VERIFIED),
    "waegeman2014/marginals-example": (VERIFIED, {"maximisers": ["1000", "1000"]}, REFUTED),
    "waegeman2014/theorem-5": (VERIFIED, {"factor": F(201, 100)}, REFUTED),
    "waegeman2014/corollary-1": (SUPPORTED, {"limit": F(1, 2)}, REFUTED),
    "waegeman2014/theorem-6": (VERIFIED, {"offset": 2}, REFUTED),
    "waegeman2014/theorem-7": (VERIFIED, {"bound": "max(0, 1/6 - 2/(3*n + 8))"}, REFUTED),
    "waegeman2014/threshold-example": (VERIFIED, {"alone": "0.25"}, REFUTED),
    "waegeman2014/theorem-8": (VERIFIED, {"factor": 1}, REFUTED),
    "menon2019/lemma-1": (VERIFIED, {"measure": "recall"}, REFUTED),
    "menon2019/corollary-2": (VERIFIED, {"score": measures.share}, REFUTED),
    "menon2019/lemma-3": (VERIFIED, {"offset": 2}, REFUTED),
    "menon2019/corollary-4": (VERIFIED, {"score": measures.marginal}, REFUTED),
    "menon2019/orders-differ": (VERIFIED, {"below": F(67, 100)}, REFUTED),
    "menon2019/constant-size": (VERIFIED, {"certainty": F(9, 10)}, REFUTED),
    "menon2019/independent-labels": (VERIFIED, {"independent": False}, REFUTED),
    "menon2019/proposition-5": (VERIFIED, {"normalised": measures.marginal}, REFUTED),
    "menon2019/lemma-6": (VERIFIED, {"offset": 0}, REFUTED),
    "menon2019/corollary-7": (VERIFIED, {"normalised": measures.marginal}, REFUTED),
    "menon2019/corollary-8": (VERIFIED, {"normalised": "precision"}, REFUTED),
    "menon2019/proposition-10": (REFUTED, {"bound": "1/5"}, PROVED),
    "dai2023/theorem-1": (VERIFIED, {"score": bayes_rules.iou_score}, REFUTED),
    "dai2023/lemma-3": (VERIFIED, {"weight": 2}, REFUTED),
    "dai2023/lemma-9": (VERIFIED, {"example": ["0.45", "0.2"]}, REFUTED),
    "dai2023/lemma-13": (VERIFIED, {"score": bayes_rules.dice_score}, REFUTED),
    "dai2023/lemma-14": (VERIFIED, {"weight": 4}, REFUTED),
    "dai2023/lemma-16": (VERIFIED, {"shift": 0}, REFUTED),
    "dai2023/lemma-17": (VERIFIED, {"likelier": 1}, REFUTED),
    "dai2023/lemma-18": (VERIFIED, {"offset": F(99, 100)}, REFUTED),
    "dembczynski2013/equation-8": (VERIFIED, {"power": 1}, REFUTED),
    "dembczynski2013/theorem-2": (VERIFIED, {"masses": ["0.51", "0.19", "0.3"]}, REFUTED),
    "gao2011/lemma-4": (VERIFIED, {"factor": 2}, REFUTED),
    "gao2011/lemma-5": (REFUTED, {"as_printed": False}, VERIFIED),
    "gao2011/equation-6": (VERIFIED, {"tie": F(51, 100)}, REFUTED),
    "gao2011/corollary-11": (VERIFIED, {"holds": True}, REFUTED),
    "gao2011/lemma-13": (REFUTED, {"margin": "subset", "level": F(1, 3), "n": 2}, VERIFIED),
    "gao2011/theorem-15": (VERIFIED, {"loss": "subset"}, REFUTED),
    "gao2011/theorem-14": (VERIFIED, {"level": F(1, 3)}, REFUTED),
    "dembczynski2010chains/rank-loss-pairs": (REFUTED, {"divisor": 1}, VERIFIED),
    "dembczynski2010chains/theorem-3.1": (VERIFIED, {"tie": F(51, 100)}, REFUTED),
    "dembczynski2010chains/heavy-mode": (VERIFIED, {"level": F(49, 100)}, REFUTED),
    "dembczynski2010chains/greedy-example": (VERIFIED, {"rule": "beam:2"}, REFUTED),
    "pedregosa2017/lemma-3": (VERIFIED, {"level": F(49, 100)}, REFUTED),
    "pedregosa2017/equation-16": (REFUTED, {"as_printed": False}, VERIFIED),
    "pedregosa2017/least-hinge-risk": (VERIFIED, {"factor": 2}, REFUTED),
    "pedregosa2017/least-squared-risk": (REFUTED, {"as_printed": False}, VERIFIED),
    "pedregosa2017/theorem-5": (VERIFIED, {"slope_matters": False}, REFUTED),
    "pedregosa2017/theorem-6": (VERIFIED, {"factor": F(101, 100)}, REFUTED),
    "pedregosa2017/hinge-bound": (VERIFIED, {"factor": F(99, 100)}, REFUTED),
    "pedregosa2017/theorem-9": (VERIFIED, {"power": 2}, REFUTED),
    "pedregosa2017/lemma-10": (VERIFIED, {"half": F(49, 100)}, REFUTED),
    "pedregosa2017/theorem-11": (VERIFIED, {"power": 1}, REFUTED),
    "ramaswamy2015/theorem-1": (VERIFIED, {"level": F(49, 100)}, REFUTED),
    "ramaswamy2015/abstain-rule": (VERIFIED, {"level": F(49, 100)}, REFUTED),
    "ramaswamy2015/theorem-2": (VERIFIED, {"factor": F(201, 100)}, REFUTED),
    "ramaswamy2015/lemma-3": (REFUTED, {"as_printed": False}, VERIFIED),
    "ramaswamy2015/corollary-7": (VERIFIED, {"half": F(-1, 2)}, REFUTED),
    "ravikumar2011/lemma-4": (VERIFIED, {"normalised": False}, REFUTED),
    "ravikumar2011/normalisation-example": (VERIFIED, {"printed": ["0.3217", "0.7533"]}, REFUTED),
    "ravikumar2011/proposition-7": (VERIFIED, {"mass": F(3, 4)}, REFUTED),
    "finocchiaro2022/lemma-7": (VERIFIED, {"cap": F(9, 10)}, REFUTED),
    "finocchiaro2022/proposition-10": (VERIFIED, {"grid": (-1, 1)}, REFUTED),
    "finocchiaro2022/theorem-11": (VERIFIED, {"factor": 2}, REFUTED),
    "finocchiaro2022/lemma-12": (VERIFIED, {"factor": 1}, REFUTED),
    "finocchiaro2022/lemma-13": (VERIFIED, {"share": F(49, 100)}, REFUTED),
    "finocchiaro2022/theorem-15": (VERIFIED, {"modular": "subset"}, REFUTED),
    "finocchiaro2022/theorem-23": (VERIFIED, {"epsilon": F(1)}, REFUTED),
    "finocchiaro2024/bep-embeds": (VERIFIED, {"factor": 1}, REFUTED),
    "finocchiaro2024/equation-6": (VERIFIED, {"level": F(1)}, REFUTED),
    "finocchiaro2024/equation-7": (VERIFIED, {"level": F(2)}, REFUTED),
    "finocchiaro2024/bep-zero-one": (VERIFIED, {"given": ("mode>=3/5",)}, REFUTED),
    "finocchiaro2024/weston-watkins": (VERIFIED, {"holds": True}, REFUTED),
    "finocchiaro2024/equation-10": (VERIFIED, {"margin": 0}, REFUTED),
}


SLOW = {
    "br-lp-xor",
    "dembczynski2013/theorem-2",
    "equation-3.11",
    "finocchiaro2022/theorem-23",
    "gao2011/lemma-13",
    "gao2011/theorem-14",
    "menon2019/proposition-10",
    "ramaswamy2015/corollary-7",
    "table-1",
    "theorem-4.7",
    "theorem-4.8",
    "waegeman2014/theorem-7",
}
IDS = [pytest.param(id, marks=[pytest.mark.slow] * (id in SLOW)) for id in ENTRIES]


def test_every_published_entry_is_listed_here():
    assert {claim.id for claim in proofcheck.claims() if claim.origin.key != "ours"} == set(ENTRIES)


@pytest.mark.parametrize("id", IDS)
def test_verdict(id):
    result = find(id).check(trees=50) if id == "table-1" else check(id)  # a quarter of the time
    assert result.verdict == ENTRIES[id][0], result.scope
    assert result.evidence
    assert json.loads(json.dumps(result.to_json()))["id"] == id
    for finding in result.with_related():
        assert finding.verdict != UNDECIDED, finding.scope
        assert bool(finding.counterexample) == (finding.verdict == REFUTED)
        if finding.verdict == PROVED:
            statuses = {obligation.status for obligation in finding.obligations}
            assert all(map(kernel.verify, finding.certificates.values()))
            assert statuses == (set() if finding.certificates else {"holds"})
    assert all(step.verdict != UNDECIDED for step in result.other_steps)
    if result.verdict == REFUTED:
        assert result.kind
        assert result.repair.verdict in (PROVED, VERIFIED, SUPPORTED)
    assert findings.row(result) in findings.PAGE.read_text(encoding="utf-8")
    assert findings_of(result) == FINDINGS.get(id, {})


def findings_of(result):
    found = {
        "kind": result.kind,
        "readings": [reading.verdict for reading in result.readings],
        "extensions": [extension.verdict for extension in result.extensions],
        "steps": len(result.steps),
    }
    return {name: value for name, value in found.items() if value}


FINDINGS = {
    "equation-2.5": {"kind": "substantive", "readings": [REFUTED] * 3},
    "rakel-extremes": {"readings": [REFUTED]},
    "rank-loss-definition": {"kind": "misprint", "extensions": [VERIFIED]},
    "rpc-squared-rank-distance": {"readings": [REFUTED]},
    "proposition-3.1": {"readings": [REFUTED], "extensions": [VERIFIED] * 2},
    "corollary-3.1": {"readings": [REFUTED], "extensions": [VERIFIED] * 2},
    "proposition-3.3": {"steps": 2},
    "lemma-3.1": {"kind": "misprint"},
    "lemma-3.2": {"readings": [REFUTED]},
    "lemma-3.3": {"kind": "substantive", "readings": [REFUTED]},
    "lemma-3.4": {"steps": 2},
    "theorem-3.1": {"steps": 1},
    "equation-3.8": {"readings": [REFUTED]},
    "central-moment-iff": {"kind": "substantive"},
    "equation-3.11": {"kind": "misprint"},
    "theorem-3.2": {"steps": 2},
    "proposition-4.1": {"steps": 1},
    "proposition-4.2": {"steps": 1},
    "theorem-4.1": {"readings": [REFUTED] * 2, "extensions": [VERIFIED], "steps": 4},
    "theorem-4.2": {"readings": [REFUTED], "extensions": [PROVED]},
    "theorem-4.3": {"readings": [REFUTED], "extensions": [PROVED]},
    "theorem-4.4": {"readings": [REFUTED], "extensions": [VERIFIED]},
    "theorem-4.5": {"readings": [REFUTED], "extensions": [VERIFIED], "steps": 1},
    "theorem-4.6": {"readings": [REFUTED]},
    "theorem-4.8": {"steps": 1},
    "equation-5.6": {"readings": [REFUTED]},
    "equation-5.10": {"kind": "misprint"},
    "logistic-chain-dependence": {"readings": [REFUTED, REFUTED]},
    "table-1": {"readings": [REFUTED], "steps": 1},
    "heavy-mode-agrees": {"readings": [REFUTED]},
    "subset-regret-of-br": {"readings": [REFUTED]},
    "hamming-regret-of-mode": {"readings": [REFUTED, REFUTED]},
    "waegeman2014/theorem-1": {"kind": "substantive", "steps": 1},
    "waegeman2014/theorem-2": {"steps": 1},
    "waegeman2014/theorem-3": {"readings": [VERIFIED], "steps": 1},
    "waegeman2014/theorem-7": {"steps": 1},
    "waegeman2014/chai-recurrence": {"kind": "misprint"},
    "menon2019/corollary-2": {"extensions": [PROVED]},
    "menon2019/corollary-4": {"extensions": [PROVED]},
    "menon2019/constant-size": {"readings": [REFUTED]},
    "menon2019/proposition-10": {
        "kind": "substantive",
        "readings": [PROVED],
        "extensions": [VERIFIED],
    },
    "gao2011/lemma-5": {"kind": "edge-case"},
    "gao2011/lemma-13": {"kind": "substantive", "steps": 1},
    "dembczynski2010chains/rank-loss-pairs": {"kind": "misprint"},
    "pedregosa2017/equation-16": {"kind": "edge-case"},
    "pedregosa2017/least-squared-risk": {"kind": "misprint"},
    "pedregosa2017/theorem-6": {"steps": 1},
    "ramaswamy2015/lemma-3": {"kind": "edge-case", "readings": [VERIFIED, REFUTED]},
    "finocchiaro2022/theorem-15": {"steps": 1},
    "finocchiaro2022/theorem-23": {"readings": [REFUTED]},
}


@pytest.mark.parametrize("id", IDS)
def test_a_changed_statement_changes_the_verdict(id, monkeypatch):
    monkeypatch.setattr(trained, "SEEDS", range(3))
    _, changes, verdict = ENTRIES[id]
    claim = find(id)
    if claim.formal:  # without its remarks, which are slow and do not bear on the verdict
        claim = stated(id, claim.title, claim.formal, sizes=claim.sizes)
    assert claim.check(**{"n": claim.sizes[:4], **changes}).verdict == verdict


def test_a_bound_that_fails_only_past_the_sizes_checked_is_not_proved():
    result = replace(find("theorem-4.4").formal, bound="n/10").check(Run([2, 3], Clock()))
    assert (result.verdict, result.sizes) == (VERIFIED, (2, 3))
    assert "no proof for all n" in result.scope


@pytest.mark.parametrize("id", IDS)
def test_nothing_holds_when_there_is_no_time(id):
    assert proofcheck.check(id, timeout=0).verdict == UNDECIDED


def test_the_search_finds_the_smallest_counterexamples_of_chapter_3():
    lemma, equation = (check(id).counterexample.details for id in ("lemma-3.3", "equation-3.11"))
    assert (lemma["graph"]["vertices"], lemma["before"], lemma["after"]) == (5, 1226, 1222)
    assert (equation["graph"]["vertices"], len(equation["graph"]["edges"])) == (8, 8)
    assert proofcheck.check("equation-3.11", 7).verdict == VERIFIED


def test_theorem_4_1_shows_stated_beside_computed():
    result = check("theorem-4.1").to_json()
    assert [(r["stated"], r["lower"], r["upper"]) for r in result["rows"]] == [
        (value,) * 3 for value in ("1/6", "1/6", "1/5", "1/5")
    ]


def test_explain_prints_the_derived_formulas_within_80_columns(cli):
    outcome = cli("theorem", "4.5", "--n", 4, "--explain")
    assert "That risks 1/6 - n·ε/3 more" in outcome.out
    assert max(map(cell_len, outcome.out.splitlines())) <= 80


def test_a_refuted_claim_exits_with_1_and_shows_its_working(cli):
    outcome = cli("check", "rank-loss-definition", "loss-sandwich", "--n", 2)
    assert outcome.status == 1
    assert "Marginals: 0, 1" in outcome.out


def test_saved_evidence_convinces_the_kernel_and_another_solver(cli, tmp_path):
    assert (
        cli("check", "theorem-4.4", "proposition-4.1", "--n", "4", "--certificate", tmp_path).status
        == 0
    )
    assert cli("verify", tmp_path).status == 0
    scripts = sorted(tmp_path.glob("*.smt2"))
    assert len(scripts) > 3
    assert {cvc5_answer(script.read_text()) for script in scripts} == {"unsat"}


@pytest.mark.parametrize(("last", "verdict"), [(4.035, "verified"), (4.036, "refuted")])
def test_a_printed_column_may_miss_its_sum_by_rounding_alone(last, verdict):
    assert column_sum("f1", [4.0] * 6 + [last]).verdict == verdict


def test_a_repair_that_holds_only_below_the_counterexample_is_refuted():
    def below(limit, sizes):
        def flaw(number):
            return Counterexample("Too large.") if number >= limit else None

        return exhaustively(Run(sizes, Clock()), "a number", lambda n: [n], flaw)

    refuted = below(8, [7, 8])
    assert refuted.if_refuted("misprint", "", lambda: below(8, [7])).repair.verdict == REFUTED
    assert refuted.if_refuted("misprint", "", lambda: below(9, [7])).repair.verdict == VERIFIED
    with pytest.raises(proofcheck.InternalError, match="cannot be checked on the counterexample"):
        refuted.if_refuted("misprint", "", lambda: Finding(verdict=VERIFIED, scope=""))


def test_a_result_can_be_pickled():
    assert pickle.loads(pickle.dumps(check("lemma-3.1"))).to_json() == check("lemma-3.1").to_json()


def test_two_claims_cannot_share_an_id():
    first, second = proofcheck.claims()[:2]
    with pytest.raises(proofcheck.InputError, match="two claims have the id"):
        with_distinct_ids([first, replace(second, id=first.id)])


def test_another_source_may_use_the_same_name():
    theirs = find("theorem-4.1").published_in(Source(key="other", title="Another paper"))
    assert with_distinct_ids([*proofcheck.claims(), theirs])[-1].id == "other/theorem-4.1"


def test_theorem_4_1_needs_its_assumption_at_13_labels():
    (extension,) = check("theorem-4.1").extensions
    assert "is needed" in extension.statement
    P = check("theorem-4.1").readings[1].finding.counterexample.distribution
    assert (P.n, proofcheck.predict("clr", P).tied) == (13, False)
    assert proofcheck.regret("clr", "hamming", P) == F(751247, 3250000) > F(3, 13)
    (example,) = (worst.example for worst in extension.finding.worst_cases)
    assert kernel.verify(example).claim.lower == F(751247, 3250000)


def test_a_distribution_within_the_bound_does_not_show_that_the_assumption_is_needed():
    from proofcheck.papers.mello2021.chapter_4 import theorem_4_1

    P = theorem_4_1.three_groups(1, 5, 6)
    readings, needed = theorem_4_1.without_the_assumption(find("theorem-4.1").formal, P)
    assert (readings, needed.verdict) == ([], "undecided")


@pytest.mark.parametrize("id", ["theorem-4.4", "proposition-3.1", "menon2019/proposition-10"])
def test_a_remark_that_is_only_verified_names_its_sizes(id):
    verified = [x for x in (*check(id).extensions, *check(id).readings) if x.verdict == VERIFIED]
    assert verified
    assert all("(checked only at n = " in related.statement for related in verified)


@pytest.mark.slow
def test_the_refutation_of_lemma_13_names_the_journal_version(cli):
    printed = " ".join(cli("check", "gao2011/lemma-13", "--n=2").out.split())
    assert "Only that abstract was seen" in printed
    assert ("What refutes it" in printed, "Counterexample" in printed) == (True, False)


@pytest.mark.parametrize(
    ("levels", "verdict"), [((2, 3), UNDECIDED), ((2, 0), VERIFIED), ((2, -1), REFUTED)]
)
def test_a_claim_needs_one_premise_that_can_be_met(levels, verdict):
    def parts(P):
        return [Implication(P.marginal(0) > level, P.marginal(0) > 0) for level in levels]

    assert for_every_distribution(Run([2], Clock()), parts).verdict == verdict


def test_a_failed_identity_is_written_for_a_reader():
    (reading,) = check("equation-3.8").readings
    assert "The sum of the masses is 1 - 4δ₁₂, and not 1." in str(reading)
