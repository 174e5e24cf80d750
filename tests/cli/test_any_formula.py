"""Any formula that the parser accepts gets an answer or an input error, and never a crash."""

import os
import random

import pytest

SEEDS = range(int(os.environ.get("PROOFCHECK_SEEDS", "10")))  # more make a longer hunt
NUMBERS = ["0", "1", "2", "3", "1/2", "0.1", "7", "1e3", "1e-9", "1e400", "50%"]


def formula(rng, variables, depth=3):
    if not depth or rng.random() < 0.15:
        return rng.choice(variables if rng.random() < 0.6 else NUMBERS)
    shape = rng.choice(
        ["({} + {})", "({} - {})", "{}*{}", "{}/({})", "{}/(n + {})", "{}/2^n", "(-1)^n*{}"]
        + ["({})^2", "({})^-1", "2^({})", "n^({})", "min({}, {})", "max({}, {})"] * (depth < 3)
        + ["floor({})", "ceil({}/2)", "abs({})", "-{}"]
    )
    return shape.format(*(formula(rng, variables, depth - 1) for _ in range(2)))


def commands(rng, folder):
    loss, bound = formula(rng, ["tp", "fp", "fn", "tn", "n"]), formula(rng, ["n"], 2)
    level, sides = (
        formula(rng, ["n"], 1),
        [formula(rng, ["f1", "subset", "tp", "n"], 2) for _ in "ab"],
    )
    rule, relation = rng.choice(["br", "top:1", "mode"]), rng.choice(["<=", ">=", "=="])
    tables = [
        f'rule = "{rule}"\nloss = "subset"\nrelation = "{relation}"\nbound = "{bound}"',
        f'pointwise = "{sides[0]} <= {sides[1]}"',
    ]
    claims = "".join(f'[[claim]]\nid = "c{k}"\nsizes = [2]\n{x}\n' for k, x in enumerate(tables))
    (folder / "claims.toml").write_text(f'[source]\nkey = "k"\ntitle = "t"\n{claims}')
    yield "check", folder / "claims.toml"
    yield "prove", rng.choice([rule, f"optimal:0*n + {loss}"]), f"0*n + {loss}"
    yield "prove", rule, "hamming", f"--bound={bound}", *rng.choice([[], ["--ratio"]])
    yield "regret", rule, f"0*n + {loss}", "--n=2..4", f"--bound={bound}", "--json"
    option = rng.choice([f"--given=cardinality <= {level}", f"--error=marginal:{level}"])
    yield "regret", f"threshold:1/(2 + abs({level}))", "f1", "--n=2,3", option


@pytest.mark.filterwarnings("ignore:.* meets 0/0")
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_a_generated_formula_gets_an_answer_or_an_input_error(cli, seed, tmp_path):
    for command in commands(random.Random(seed), tmp_path):
        outcome = cli(*command, "--timeout=3")
        assert outcome.status in (0, 1, 2, 3), (command, outcome.err)


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        (("prove", "br", "fp/2^n+fn"), 3, "undecided"),
        (("prove", "optimal:1/2^n", "1/2^n"), 3, "too large for the search"),
        (("prove", "br", "subset", "--bound=1 - 1/2^n"), 3, "undecided"),
        (("prove", "br", "f1", "--bound=2n/(3(n+1))"), 2, "write * for a product"),
        (("regret", "br", "subset", "--n=600", "--bound=(-1)^n"), 0, "verified"),
    ],
)
def test_a_power_of_n_or_a_missing_sign_is_no_crash(cli, command, status, words):
    outcome = cli(*command)
    assert (outcome.status, words in outcome.out + outcome.err) == (status, True)
