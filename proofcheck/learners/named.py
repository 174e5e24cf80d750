"""The learners and base models that `compare` knows by name."""

from collections.abc import Callable, Iterable
from typing import Any

from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from proofcheck.errors import unknown_name
from proofcheck.model.registry import one_or_many

from .pairwise import CalibratedLabelRanking
from .powerset import LabelPowerset, RAkEL
from .relevance import BinaryRelevance, DependentBinaryRelevance, ProbabilisticClassifierChain

DEFAULT_BASE = "logistic"
_BASES: dict[str, Callable[[int], Any]] = {
    DEFAULT_BASE: lambda seed: None,  # every learner's own default
    "forest": lambda seed: RandomForestClassifier(random_state=seed),
    "tree": lambda seed: DecisionTreeClassifier(random_state=seed),
    "boosting": lambda seed: GradientBoostingClassifier(random_state=seed),
}
_USUAL = ("br", "cc", "pcc", "dbr", "lp", "lp:hamming", "rakel:3", "clr")
_USUALLY_UP_TO = {"pcc": 10, "clr": 60}  # labels; past that they run only if asked for


def base_model(base: Any, seed: int) -> Any:
    """Return the base classifier of this name. A classifier is returned as it is."""
    if not isinstance(base, str):
        return base
    if (name := base.strip().lower()) not in _BASES:
        raise unknown_name("base model", name, _BASES)
    return _BASES[name](seed)


def named_learners(names: Iterable[str] | None, n: int, base: Any, seed: int) -> dict[str, Any]:
    """Return the learners of these names, or without names the usual ones for n labels."""
    usual = [name for name in _USUAL if n <= _USUALLY_UP_TO.get(name, n)]
    asked = [name.strip().lower() for name in one_or_many(names or usual)]
    learners = {name: _learner(name, base, seed) for name in asked}
    for learner in learners.values():
        learner._check_parameters(n)  # before any of them is trained
    return learners


def _learner(name: str, base: Any, seed: int) -> Any:
    match name.split(":", maxsplit=1):
        case ["br", *loss]:
            return BinaryRelevance(base, loss=loss[0] if loss else "hamming")
        case ["dbr"]:
            return DependentBinaryRelevance(base)
        case ["clr"]:
            return CalibratedLabelRanking(base)
        case ["cc"]:
            return ProbabilisticClassifierChain(base, loss=None)
        case ["pcc", *loss]:
            return ProbabilisticClassifierChain(base, loss=loss[0] if loss else "subset")
        case ["lp", *loss]:
            return LabelPowerset(base, loss=loss[0] if loss else "subset")
        case ["rakel", k] if k.isdecimal():
            return RAkEL(base, k=int(k), random_state=seed)
    raise unknown_name("learner", name, [*_USUAL, "br:f1", "lp:f1", "pcc:f1"])
