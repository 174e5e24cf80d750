"""Certificates about surrogates, and one forgery for each check of the kernel."""

import json
from fractions import Fraction
from functools import cache

import proofcheck


@cache
def _text(surrogate, loss, n):
    return proofcheck.consistency(surrogate, loss, n).results[0].certificate


def changed(asked, claim=None, witness=None, **fields):
    """Return a true certificate with these changes. `witness` changes each witness."""
    document = json.loads(_text(*asked))
    document["claim"] |= claim or {}
    document["witnesses"] = [x | (witness or {}) for x in document["witnesses"]]
    return json.dumps(document | fields)


HAMMING, F1, SMOOTH = ("hinge", "hamming", 2), ("hinge", "f1", 2), ("zlpr", "hamming", 2)


def part(asked, name):
    return json.loads(_text(*asked))[name]


def at_zero(value):
    return [["0", value, "0", value]]


def stationary(terms, scores=("0", "0"), link="sign", **claim):
    """An own surrogate that is the same on each outcome, and a witness with the regret 1."""
    claim |= {"surrogate": "own.py:f", "link": link, "terms": [terms] * 4}
    witness = {"masses": {"11": "1"}, "scores": list(scores), "prediction": "00", "rival": "11"}
    return changed(SMOOTH, claim, witness)


def term(kind, *parts, weight="1"):
    return {"kind": kind, "weight": weight, "parts": [list(map(str, x)) for x in parts]}


def nearly_stationary():
    (witness,) = part(SMOOTH, "witnesses")
    (first, mass), (second, other), *_ = witness["masses"].items()
    tiny = Fraction(1, 10**30)
    moved = {first: str(Fraction(mass) + tiny), second: str(Fraction(other) - tiny)}
    return changed(SMOOTH, witness={"masses": witness["masses"] | moved})


def falling():
    """This surrogate has no minimiser, though its one vertex seems to be one."""
    claim = {"surrogate": "own.py:f", "loss": "0", "terms": [[term("max", (1, 0, 0))]] * 4}
    witness = {"masses": {"00": "1"}, "scores": ["0", "0"], "prediction": "00", "rival": "00"}
    return changed(HAMMING, claim, witnesses=[witness] * 2, constant=None, proofs=[{}])


def in_two_cases():
    first = {"masses": {"00": "1"}, "scores": ["-1", "-1"], "prediction": "00", "rival": "00"}
    last = {"masses": {"11": "1"}, "scores": ["1", "1"], "prediction": "11", "rival": "11"}
    return changed(HAMMING, witnesses=[first, last], constant=None)


def in_classes():
    """With one relevant label the hinge is consistent, but the claim does not say that."""
    found = proofcheck.consistency("hinge", "subset", 2, link="argmax", given="size == 1")
    document = json.loads(found.results[0].certificate)
    document["claim"] |= {"given": [], "classes": ["10", "01"]}
    return json.dumps(document)


def consistent_for_f1(**fields):
    return changed(F1, segments=at_zero("0"), **fields)


def with_any_ray(multipliers):
    return [{"ray": multipliers}] * len(part(F1, "proofs"))


def with_one_output():
    claim = {"surrogate": "hamming", "link": "same", "loss": "own.csv"}
    claim["tables"] = {"own.csv": {"00": ["0"] * 4}}
    witness = {"masses": {"00": "1"}, "scores": [], "prediction": "00", "rival": "00"}
    return changed(HAMMING, claim, witnesses=[witness] * 2, constant=None)


# Each of these states something false or unproved, and passes every other check.
FALSE = {
    "convex by its form": lambda: stationary([term("square", (1, 0, 0), weight="-1")]),
    "classes only under": in_classes,
    "not bounded below": falling,
    "gradient is rational": lambda: stationary([term("max", (0, 0, 0), (-1, 0, 1))]),
    "small whole slopes": lambda: stationary([term("exp", (1, 0, 1), (-1, 0, 0))], ["1", "1"]),
    "distribution that meets": lambda: changed(SMOOTH, {"given": ["marginal <= 0"]}),
    "does not give a witness's prediction": lambda: stationary(
        [term("square", (1, 0, -1))], ["1", "0"]
    ),
    "does not reach the constant": lambda: changed(HAMMING, constant="2"),
    "cases needs a proof": lambda: consistent_for_f1(proofs=[]),
    "gradient at the witness's scores": nearly_stationary,
    "at the level 0 does not reach 3/4": lambda: changed(F1, segments=at_zero("3/4")),
    "runs forwards": in_two_cases,
    "keeps a case below the segment": consistent_for_f1,
    "keeps a case below the constant": lambda: changed(HAMMING, constant="1/2"),
}
MALFORMED = {
    "needs 4 numbers": lambda: changed(F1, segments=[["0", "1"]]),
    "unknown surrogate": lambda: changed(F1, {"surrogate": "luck"}),
    "does not fit these scores": lambda: changed(F1, {"link": "band:-1"}),
    "a possible outcome": lambda: changed(F1, {"given": ["size >= 3"]}),
    "an entry for each outcome": lambda: changed(F1, {"surrogate": "own.py:f"}),
    "a slope for each score": lambda: stationary([term("square", (1, 0))]),
    "only a piecewise-linear": lambda: changed(F1, {"surrogate": "squared"}),
    "has no value for the output": with_one_output,
    "needs each score": lambda: changed(SMOOTH, witness={"scores": ["-1", "1"]}),
    "needs two witnesses, and a constant": lambda: changed(F1, witnesses=[]),
    "belong to a constraint": lambda: consistent_for_f1(proofs=with_any_ray([["0", "-1"]])),
}
