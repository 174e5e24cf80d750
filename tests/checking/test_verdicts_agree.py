"""Generated claims get the verdict that brute force allows, by whichever route they are asked."""

import json
import os
import random
from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import combinations_with_replacement
from math import inf

import pytest
import textbook

from proofcheck import InputError, prove, worst_case
from proofcheck.checking import Run
from proofcheck.checking.files import claims_in
from proofcheck.model.arithmetic import bound_at
from proofcheck.progress import Clock

SEEDS = range(int(os.environ.get("PROOFCHECK_SEEDS", "12")))  # more make a longer hunt
SIZES = [2, 3]
PAIRS = [(r, x) for r in ("br", "threshold:1/3", "top:1", "mode") for x in ("hamming", "subset")]
PAIRS += [("cc", "subset"), ("dbr", "hamming"), ("marginals", "coverage"), ("br", "f1")]
GIVEN = ["marginal <= 1/2", "size >= 1", "cardinality <= 1", "gap >= 1/6", "mode >= 1/2"]
EMPTY_ASSUMPTIONS = ["gap >= 0", "mode >= 0", "marginal <= 1", "size >= 0"]
REPAIRABLE = ["relation", "bound", "given", "error", "ratio", "from", "strict", "tie_free"]


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr("proofcheck.prover.prover.SEARCHED_UP_TO", 3)
    monkeypatch.setattr("proofcheck.prover.prover.SOLVED_UP_TO", 3)
    monkeypatch.setattr("proofcheck.prover.upper.MAX_REGIONS", 3)


# Brute force


@cache
def grid(n):
    parts = {2: 6, 3: 3}[n]
    draws = combinations_with_replacement(textbook.labellings(n), parts)
    return [{y: F(k, parts) for y, k in Counter(draw).items()} for draw in draws]


def distance(kind, P, Q):
    if kind == "tv":
        return sum(max(mass - Q.get(y, 0), 0) for y, mass in P.items())
    return max(abs(a - b) for a, b in zip(*map(textbook.ASSUMPTIONS["marginal"], (P, Q))))


def value(claim, P, h):
    risk, regret = textbook.risk(claim["loss"], P, h), textbook.regret(claim["loss"], P, h)
    if not claim["ratio"]:
        return regret
    return risk / (risk - regret) if risk > regret else inf if risk else 0


def values(claim, n):
    """Yield each value on the grid, and whether the rule has a tie there."""
    kind, _, level = claim.get("error", "tv:0").partition(":")
    outputs = [textbook.admissible(claim["rule"], Q) for Q in grid(n)]
    for P in (P for P in grid(n) if all(textbook.meets(text, P) for text in claim["given"])):
        near = (x for Q, x in zip(grid(n), outputs) if distance(kind, P, Q) <= F(level))
        for h, tied in {(h, len(admissible) > 1) for admissible in near for h in admissible}:
            yield value(claim, P, h), tied


def breaks(claim, n, found, tied):
    bound = bound_at(claim["bound"], n)
    exceeds = claim["relation"] != ">=" and found > bound and not (tied and claim["tie_free"])
    return exceeds or (claim["strict"] and not tied and found >= bound)


def require_agreement(claim, result):
    sizes = [n for n in SIZES if n >= claim["from"]]
    on_grid = {n: list(values(claim, n)) for n in sizes}
    if any(breaks(claim, n, *found) for n in sizes for found in on_grid[n]):
        # The solver's witness need not be one that reaches a bound exactly, or that has no tie.
        may_miss = claim["strict"] or (claim["tie_free"] and claim["rule"] == "dbr")
        assert result.verdict == "refuted" or (may_miss and result.verdict == "undecided")
    if result.verdict in ("proved", "verified") and claim["relation"] != "<=":
        for n in sizes:
            witnesses = [worst.witness for worst in result.worst_cases if worst.n == n]
            untied = (x for x in witnesses if not (x.tied and claim["tie_free"]))
            reached = [value(claim, dict(x.distribution.masses), x.prediction) for x in untied]
            assert max(reached, default=inf) >= bound_at(claim["bound"], n) - F(1, 1000)
    if result.verdict == "refuted":
        require_a_true_refutation(claim, result.counterexample, on_grid)


def require_a_true_refutation(claim, found, on_grid):
    n = found.details["n"]
    assert n >= claim["from"]
    if "upper" in found.details:
        assert claim["relation"] != "<="
        assert F(found.details["upper"]) < bound_at(claim["bound"], n)
        counted = (x for x, tied in on_grid.get(n, []) if not (tied and claim["tie_free"]))
        assert max(counted, default=0) <= F(found.details["upper"])
    elif found.distribution and n <= 6:
        P, h = dict(found.distribution.masses), tuple(map(int, found.details["prediction"]))
        assert all(textbook.meets(text, P) for text in claim["given"])
        admissible = {h} if "error" in claim else textbook.admissible(claim["rule"], P)
        assert h in admissible
        assert breaks(claim, n, value(claim, P, h), len(admissible) > 1)


# Claims


def generated(rng, pair=None):
    rule, loss = pair or rng.choice(PAIRS)
    claim = {"rule": rule, "loss": loss, "from": rng.choice([2, 2, 3])}
    claim |= {"given": rng.sample(GIVEN, rng.choice([0, 0, 1])), "ratio": rng.random() < 0.2}
    if rng.random() < 0.3:
        kinds = ["tv"] if rule in ("mode", "cc", "dbr") else ["tv", "marginal", "marginal"]
        claim["error"] = f"{rng.choice(kinds)}:1/6"
    claim["relation"] = rng.choice(["<=", "<=", "==", ">="])
    claim["strict"] = claim["relation"] != ">=" and rng.random() < 0.25
    claim["tie_free"] = rng.random() < 0.3
    near = rng.choice([max, max, max, min])(min(x, 9) for x, _ in values(claim, claim["from"]))
    shape = rng.choice(["{}", "{}", "{} + 1/12", "{} - 1/100", "{} + (n - 3)/2", "{}*3/n"])
    return claim | {"bound": shape.format(near)}


def in_toml(folder, *tables):
    def line(key, x):
        inline = isinstance(x, dict) and ", ".join(line(*item) for item in x.items())
        return f"{key} = {f'{{ {inline} }}' if inline else json.dumps(x)}"

    lines = ['[source]\nkey = "generated"\ntitle = "Generated claims"']
    for place, table in enumerate(tables):
        lines += ["[[claim]]", *(line(*item) for item in ({"id": f"c{place}"} | table).items())]
    (folder / "claims.toml").write_text("\n".join(lines))
    return claims_in(folder / "claims.toml")


def in_python(folder, table):
    keys = {"start" if key == "from" else key: x for key, x in table.items()}
    source = 'SOURCE = {"key": "generated", "title": "Generated claims"}'
    text = f"from proofcheck import statement\n{source}\nCLAIMS = [statement('c', **{keys!r})]"
    (folder / "claims.py").write_text(text)
    return claims_in(folder / "claims.py")


def sized(claim):
    return claim | {"sizes": [n for n in SIZES if n >= claim["from"]], "splits": 10}


@pytest.mark.filterwarnings("ignore:.*every size competes")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_a_claim_has_one_verdict_and_brute_force_agrees(seed, tmp_path):
    rng = random.Random(seed)
    claim = generated(rng)
    false = generated(rng, (claim["rule"], claim["loss"])) | {"relation": "<=", "bound": "-1"}
    false = {key: x for key, x in false.items() if key != "error" or "error" in claim}
    repair = {key: claim[key] for key in REPAIRABLE if key in claim} | {"kind": "misprint"}
    false |= {"from": 2, "strict": False, "tie_free": False, "repair": repair}
    padded = claim | {"given": [*claim["given"], rng.choice(EMPTY_ASSUMPTIONS)]}
    try:
        alone, repaired, assumed = (
            x.check() for x in in_toml(tmp_path, *map(sized, [claim, false, padded]))
        )
    except InputError as error:
        assert "is 0/0" in str(error)  # noqa: PT017
        return
    require_agreement(claim, alone)
    require_agreement(padded, assumed)
    assert (repaired.verdict, repaired.repair.verdict) == ("refuted", alone.verdict)
    assert in_python(tmp_path, sized(claim))[0].check().verdict == alone.verdict
    # A gap or a mode puts a claim outside the prover's reach, so the sizes must agree.
    at_sizes = [
        claim.formal.at_sizes(Run(SIZES, Clock())) for claim in in_toml(tmp_path, claim, padded)
    ]
    assert at_sizes[0].rows == at_sizes[1].rows
    assert at_sizes[0].verdict == at_sizes[1].verdict or claim["strict"]

    if claim["relation"] == "<=" and not (claim["strict"] or claim["tie_free"]):
        options = {key: claim.get(key) for key in ("given", "error", "ratio", "bound")}
        theorem = prove(claim["rule"], claim["loss"], start=claim["from"], **options)
        assert theorem.verdict == alone.verdict.replace("verified", "undecided")


@pytest.mark.parametrize("empty", EMPTY_ASSUMPTIONS)
@pytest.mark.parametrize(("rule", "loss"), [("br", "jaccard"), ("mode", "f1"), ("top:1", "subset")])
def test_an_assumption_that_excludes_nothing_changes_nothing(rule, loss, empty):
    plain, assumed = (worst_case(rule, loss, 3, given=given) for given in ((), empty))
    assert (assumed.lower, assumed.upper, assumed.tie_free) == (plain.lower, plain.upper, True)
