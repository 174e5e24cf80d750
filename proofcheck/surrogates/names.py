"""The names of surrogates, links and their losses, and reading them as a user types them."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from proofcheck.errors import InputError, unknown_name
from proofcheck.kernel.surrogates.definitions import FOR_ONE_LABEL
from proofcheck.model.arithmetic import exact, tidy
from proofcheck.model.losses import as_loss, as_set_loss
from proofcheck.model.outputs import RANKINGS
from proofcheck.model.own.function import UserFunction
from proofcheck.model.registry import is_own

from .matrices import LossMatrix, is_matrix, read_loss_matrix

NameOrFunction = str | Callable[..., Any]
# The largest n for each built-in surrogate. Those that end in a colon take a loss.
SURROGATES = {
    "hinge": 4,
    "max-hinge": 4,
    "lovasz:": 4,
    "pairwise-hinge": 4,
    "crammer-singer": 5,
    "weston-watkins": 5,
    "structured-hinge:": 2,
    **dict.fromkeys(["logistic", "exponential", "squared", "softmax", "normalized-softmax"], 6),
    **dict.fromkeys(["pairwise-logistic", "pairwise-exponential", "lsep", "zlpr"], 4),
}
LINKS = ("sign", "threshold:", "sort", "argmax", "band:")


def is_surrogate(name: Any) -> bool:
    family = tidy(name).partition(":")[0].strip() if isinstance(name, str) else ""
    return family in SURROGATES or f"{family}:" in SURROGATES


def has_other_outputs(loss: Any) -> bool:
    """Return whether a loss is for neither sets nor rankings."""
    return is_matrix(loss) or (isinstance(loss, str) and tidy(loss).startswith("abstain"))


def _function(given: NameOrFunction) -> UserFunction | None:
    if callable(given):
        return UserFunction.of(given)
    return UserFunction.load(given) if isinstance(given, str) and is_own(given) else None


def _parts(name: Any, kind: str, known: Sequence[str]) -> tuple[str, str]:
    family, _, argument = (part.strip() for part in tidy(name).partition(":"))
    if f"{family}:" in known and family not in known and not argument:
        raise InputError(f"{family} needs an argument after a colon")
    if family + ":" * bool(argument) not in known:
        raise unknown_name(kind, tidy(name), list(dict.fromkeys(x.rstrip(":") for x in known)))
    return family, argument


def as_surrogate(name: NameOrFunction) -> Any:
    if function := _function(name):
        return function
    family, argument = _parts(name, "surrogate", [*SURROGATES, "logistic:"])
    if family != "logistic" or not argument:
        return f"{family}:{as_set_loss(argument, family).name}" if argument else family
    if (weight := exact(argument)) <= 0:
        raise InputError(f"logistic:W needs a positive weight; got {weight}")
    return f"logistic:{weight}"


def as_link(name: NameOrFunction) -> Any:
    if function := _function(name):
        return function
    family, argument = _parts(name, "link", LINKS)
    return f"{family}:{exact(argument)}" if argument else family


def as_target(name: NameOrFunction, outputs: Any, encoding: str | None) -> Any:
    if is_matrix(name):
        return read_loss_matrix(str(name), encoding)
    if not has_other_outputs(name):
        return as_loss(name, outputs)
    if not (cost := re.fullmatch("abstain *:(.+)", tidy(str(name)))) or exact(cost[1]) < 0:
        raise InputError(f"abstain:C needs a cost of at least 0, as in abstain:1/4; got {name!r}")
    return f"abstain:{exact(cost[1])}"


def usual_link(surrogate: Any, loss: Any) -> str:
    if getattr(loss, "outputs", None) == RANKINGS:
        return "sort"
    has_classes = isinstance(loss, LossMatrix) and not loss.labels
    if has_classes or surrogate in FOR_ONE_LABEL or str(surrogate).startswith("structured"):
        return "argmax"
    return "band:1/2" if isinstance(loss, str) else "sign"
