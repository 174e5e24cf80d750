"""Instances as JSON."""

import json
from fractions import Fraction

from .errors import ReductionError
from .max2sl import Max2SL
from .mvb import MinCoverage, TwoCorrelated

FORMAT = 1


def dump_instance(instance: Max2SL | MinCoverage) -> str:
    if isinstance(instance, Max2SL):
        fields = {"problem": "max2sl", "padding": instance.padding, "weights": instance.weights}
    else:
        P = instance.distribution
        covariances = [[i, j, str(delta)] for (i, j), delta in P.covariances.items()]
        marginals = list(map(str, P.marginals))
        fields = {"problem": "mvb", "marginals": marginals, "covariances": covariances}
    return json.dumps({"format": FORMAT, **fields, "threshold": str(instance.threshold)}) + "\n"


def load_instance(text: str) -> Max2SL | MinCoverage:
    try:
        fields = json.loads(text)
        if fields["format"] != FORMAT or fields["problem"] not in ("max2sl", "mvb"):
            raise ValueError(f"it is not a max2sl or mvb instance of format {FORMAT}")
        if fields["problem"] == "max2sl":
            return Max2SL(fields["weights"], fields["padding"], int(fields["threshold"]))
        covariances = {(i, j): Fraction(delta) for i, j, delta in fields["covariances"]}
        P = TwoCorrelated(tuple(map(Fraction, fields["marginals"])), covariances)
        return MinCoverage(P, Fraction(fields["threshold"]))
    except (ValueError, KeyError, TypeError, ZeroDivisionError) as error:
        raise ReductionError(f"cannot read the instance: {error}") from None
