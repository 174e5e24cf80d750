"""The whole transfer function, against its single values and against brute force."""

from fractions import Fraction as F
from itertools import pairwise

import pytest
import textbook
from hypothesis import given

from counterexamples import distributions
from proofcheck import InputError, transfer

LEVELS = [0, F(1, 20), F(1, 10), F(1, 4), F(1, 2)]


def value_at(points, level):
    inside = ((a, b) for a, b in pairwise(points) if a[0] <= level < b[0])
    (x, y), (end, last) = next(inside, (points[-1], (level + 1, points[-1][1])))
    return y + (last - y) * (level - x) / (end - x)


@pytest.mark.parametrize(
    ("source", "target", "values"),
    [("f1", "jaccard", "1/6 13/60 4/15 5/12 2/3"), ("subset", "hamming", "1/3 2/5 7/15 5/8 3/4")],
)
def test_known_values(source, target, values):
    single, whole = transfer(source, target, 4, at=LEVELS).values, transfer(source, target, 4)
    for level, value in zip(LEVELS, map(F, values.split())):
        assert single[level].lower == single[level].upper == value == value_at(whole.points, level)


@pytest.mark.parametrize(
    ("source", "target", "assumed"),
    [
        ("f1", "jaccard", []),
        ("hamming", "subset", ["marginal <= 1/3"]),
        ("jaccard", "hamming", ["mode >= 1/2"]),
        ("rank", "recall@2", []),
    ],
)
def test_the_function_is_exact_at_and_between_its_corners(source, target, assumed):
    found = transfer(source, target, 3, given=assumed)
    levels = {x for (a, _), (b, _) in pairwise(found.points) for x in (a, (a + b) / 2, b, 2 * b)}
    for level, worst in transfer(source, target, 3, at=levels, given=assumed).values.items():
        assert worst.upper == value_at(found.points, level) <= value_at(found.envelope, level)
    slopes = [(d - b) / (c - a) for (a, b), (c, d) in pairwise(found.envelope)]
    assert slopes == sorted(set(slopes), reverse=True)
    assert set(found.envelope) <= set(found.points)

    @given(distributions(3))
    def no_output_is_above_it(P):
        outputs = textbook.rankings(3) if source == "rank" else textbook.labellings(3)
        for h in outputs if all(textbook.meets(text, P) for text in assumed) else ():
            allowed = value_at(found.points, textbook.regret(source, P, h))
            assert textbook.regret(target, P, h) <= allowed

    no_output_is_above_it()


def test_a_jump_has_two_points():
    points = transfer("hamming", "subset", 3, given="marginal <= 1/3").points
    assert points[1:3] == ((F(1, 9), F(1, 3)), (F(1, 9), F(2, 3)))


def test_the_command_gives_a_table_a_plot_and_certificates(cli, tmp_path):
    options = "--n=2..3", "--plot", tmp_path / "p.png", "--certificate", tmp_path / "c", "--json"
    results = cli("transfer", "subset", "hamming", *options).json["results"]
    assert [(r["n"], r["points"][0], r["envelope"][-1]) for r in results] == [
        (2, ["0", "1/6"], ["1", "1"]),
        (3, ["0", "2/9"], ["1", "1"]),
    ]
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert len(cli("verify", tmp_path / "c", "--json").json["results"]) == 2
    (result,) = cli("transfer", "f1", "jaccard", "--n=4", "--at=0.1", "--json").json["results"]
    assert (result["delta"], result["upper"], result["certified"]) == ("1/10", "4/15", True)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("f1", "rank", 3), {}, "both be for sets"),
        (("f1", "jaccard", 3), {"at": -1}, "at least 0"),
        (("f1", "jaccard", 11), {}, "ask for some levels"),
        (("f1", "jaccard", 3), {"given": "independent"}, "linear assumptions"),
        (("f1", "jaccard", 3), {"given": "marginal >= 2"}, "no distribution"),
    ],
)
def test_what_cannot_be_asked_is_refused(arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        transfer(*arguments, **options)


def test_a_timeout_keeps_the_bounds_at_a_level_and_gives_up_a_whole_function(cli):
    at_level = cli("transfer", "f1", "jaccard", "--n=6", "--at=1/10", "--timeout=0", "--json")
    (result,) = at_level.json["results"]
    assert (at_level.status, result["timed_out"], result["upper"]) == (0, True, None)
    whole = cli("transfer", "f1", "jaccard", "--n=6", "--timeout=0")
    assert (whole.status, "time ran out (n = 6" in whole.err) == (3, True)
