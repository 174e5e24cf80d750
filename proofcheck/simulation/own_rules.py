"""Telling whether a user's rule is the one that a run, or a folder, was started with.

Its text does not settle that: a closure's value or an imported helper may have changed.
"""

import hashlib
import json
import types
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from proofcheck.errors import InputError
from proofcheck.files import read_bytes, write_json
from proofcheck.jobs.folder import FORMAT
from proofcheck.model.own.function import UserFunction
from proofcheck.model.own.state import reachable_values
from proofcheck.model.rules.own import Own

from .batch import Batch
from .rules import predictions

MAX_PROBES, MAX_PROBED_MASSES = 128, 1 << 17


@dataclass(frozen=True)
class Identity:
    """What a rule predicts on fixed distributions, and the values that it refers to.

    A rule that answers them in two ways has no `behaviour`. `values` leaves out those that calls
    change, such as a cache.
    """

    behaviour: str | None
    values: dict[str, str]

    def difference(self, other: "Identity") -> str | None:
        for name in sorted(self.values.keys() & other.values.keys()):
            if self.values[name] != other.values[name]:
                return f"{name} has changed"
        return None if self.behaviour == other.behaviour else "it predicts otherwise"


def identify(function: UserFunction, n: int) -> Identity:
    before = reachable_values(function.call)
    first, second = behaviour(function, n), behaviour(function, n)
    steady = before.items() & reachable_values(function.call).items()
    return Identity(first if first == second else None, dict(sorted(steady)))


def behaviour(function: UserFunction, n: int) -> str:
    rng = np.random.RandomState(0)  # unlike NumPy's newer streams, this one never changes
    count = min(max(MAX_PROBED_MASSES >> n, 1), MAX_PROBES)
    weights = rng.random_sample((count, 1 << n)) ** rng.choice([1, 4, 2 << n], (count, 1))
    predicted = predictions(
        Own(function.name, function), Batch(weights / weights.sum(axis=1, keepdims=True))
    )
    return hashlib.sha256(repr(predicted.tolist()).encode()).hexdigest()[:16]


def detached(function: UserFunction) -> UserFunction:
    """Return a copy that later changes to the function's globals and closure do not reach."""
    if function.origin or not isinstance(function.call, types.FunctionType):
        return function
    import cloudpickle

    # A function that cannot be found by its name is copied, with the values that it refers to.
    with suppress(Exception):  # if one cannot be, `require_unchanged` still watches the original
        original = function.call
        unnamed = types.FunctionType(
            original.__code__,
            original.__globals__,
            None,
            original.__defaults__,
            original.__closure__,
        )
        unnamed.__kwdefaults__, unnamed.__dict__ = original.__kwdefaults__, vars(original)
        copied = cloudpickle.loads(cloudpickle.dumps(unnamed))
        return replace(function, call=copied)
    return function


def require_unchanged(function: UserFunction, n: int, identity: Identity) -> None:
    if identity.behaviour is not None and behaviour(function, n) != identity.behaviour:
        raise InputError(
            f"{function.name} no longer predicts what it did when the run began. If it uses a "
            "module or a file that was edited, start Python again"
        )


def record_or_compare(folder: Path, identities: dict[str, Identity]) -> None:
    """Refuse a folder that was started with other rules of the same names."""
    file = folder / "rules.json"
    if not file.exists():
        rules = {name: asdict(identity) for name, identity in identities.items()}
        write_json(file, {"format": FORMAT, "rules": rules})
        return
    for name, stored in _stored(file, list(identities)):
        if difference := stored.difference(identities[name]):
            raise InputError(
                f"{folder} was made with another version of {name}: {difference}; "
                "name another folder"
            )


def is_recorded(folder: Path) -> bool:
    return (folder / "rules.json").exists()


def _stored(file: Path, names: Sequence[str]) -> Iterator[tuple[str, Identity]]:
    try:
        rules = json.loads(read_bytes(file))["rules"]
        for name in names:
            yield name, Identity(rules[name]["behaviour"], dict(rules[name]["values"]))
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged; name another folder") from None
