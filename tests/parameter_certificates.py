"""Certificates with parameters that were written out by the developers, and not by the prover."""

import json

from all_n_certificates import up_to


def certificate(claim, cuts, witnesses=(), upper=None, witness_splits=None):
    claim = {"given": [], "from": 2, "lower": None, "upper": None, "where": []} | claim
    parts = {"cuts": cuts, "witness_splits": witness_splits, "witnesses": list(witnesses)}
    return {"format": 2, "kind": "all-n", "claim": claim, **parts, "upper": upper}


def weights(bound, chosen, splits=None):
    fields = {"bound": bound, "from": 2, "period": 1, "steady": 2}
    return fields | {"weights": chosen, "splits": splits}


def family(groups, atoms):
    return {
        "from": 2,
        "step": 1,
        "groups": [{"size": size, "predicted": h, "rival": g} for size, h, g in groups],
        "atoms": [{"relevant": counts, "mass": [mass]} for counts, mass in atoms],
    }


NOT_EMPTY = None
for _name in reversed(["b1", "b0", "e1", "e0", "m1", "m0", "z1", "z0"]):
    NOT_EMPTY = [_name, NOT_EMPTY, None]


def threshold_under_hamming(bound="abs(1 - 2*t)", where=("0 < t < 1",), cuts=("0", "1/2", "1")):
    """The worst case is that all n labels have the marginal t."""
    claim = {"rule": "threshold:t", "loss": "hamming", "lower": bound, "upper": bound}
    claim |= {"parameters": {"t": "real"}, "where": list(where)}
    atoms = [(["n"], "t"), (["0"], "1 - t")]
    witnesses = [family([("n", h, not h)], atoms) for h in (True, False)]
    upper = weights(bound, {"e": "2/n", "m": "2/n"}, NOT_EMPTY)
    return certificate(claim, {"t": list(cuts)}, witnesses, upper)


def marginals_under_precision(sort="whole", where=("n >= 2*k", "0 <= d <= 1/2")):
    """With the chance 2d, exactly k labels that the rule leaves out are relevant."""
    claim = {"rule": "marginals", "loss": "precision@k", "error": "marginal:d", "lower": "2*d"}
    claim |= {"parameters": {"k": sort, "d": "real"}, "where": list(where)}
    both = [("k", True, False), ("k", False, True)]
    witnesses = [
        family(both, [(["0", "k"], "2*d"), (["0", "0"], "1 - 2*d")]),
        family(
            [*both, ("n - 2*k", False, False)],
            [(["0", "k", "0"], "2*d"), (["0", "0", "0"], "1 - 2*d")],
        ),
    ]
    at_least_twice = ["k k_", ["k", None, None], None]
    splits = ["k k_", at_least_twice, None]
    return certificate(claim, {"d": ["0", "1/2"]}, witnesses, witness_splits=splits)


def subset_bounds_hamming(bound="1 + d"):
    """Subset loss less Hamming loss lies between 0 and 1."""
    claim = {"rule": "optimal:hamming", "loss": "subset", "error": "regret:d", "upper": bound}
    claim |= {"parameters": {"d": "real"}, "where": ["d >= 0"]}
    splits = ["fp", ["fn", ["tp", ["tn", None, None], None], None], None]
    return certificate(claim, {"d": ["0"]}, upper={"rate": "1", "low": "0", "splits": splits})


def trivial(cuts=None, **claim):
    """The loss 0 has no regret, whatever t is."""
    asked = {"rule": "br", "loss": "0", "upper": "0", "parameters": {"t": "real"}}
    cuts = {"t": ["0"]} if cuts is None else cuts
    return text(certificate(asked | claim, cuts, upper=weights("0", {}, NOT_EMPTY)))


def by_itself(**claim):
    """A rule has no regret under the loss that it minimises."""
    asked = {"rule": "optimal:hamming", "loss": "hamming", "upper": "0", "parameters": {}}
    return text(certificate(asked | claim, {}, upper=subset_bounds_hamming()["upper"]))


def tolerant_without_ties():
    claim = {"rule": "optimal:0", "loss": "0", "error": "regret:1", "lower": "0", "tie_free": True}
    witness = family([("n", False, False)], [(["0"], "1")])
    witness["splits"] = up_to(2, ["in", "out"])
    return text(certificate(claim | {"parameters": {}}, {}, [witness]))


def text(document):
    return json.dumps(document)
