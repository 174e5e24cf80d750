"""A question about a surrogate: its setting at any n, and the claim of a certificate at one."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from numbers import Integral
from typing import Any, TypeVar

from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.limits import MAX_N_SURROGATE
from proofcheck.kernel.reading import LATEST_FORMAT
from proofcheck.kernel.surrogates.certificate import surrogate_claim
from proofcheck.kernel.surrogates.definitions import FOR_ONE_LABEL, loss_of_errors, subsets
from proofcheck.kernel.surrogates.problem import SAME, Problem
from proofcheck.model.assumptions import INDEPENDENT, Given, as_assumptions
from proofcheck.model.evaluation import require_labels_for
from proofcheck.model.outputs import RANKINGS, SETS, all_labellings, spelt
from proofcheck.model.own.function import UserFunction

from .matrices import LossMatrix
from .names import (
    SURROGATES,
    NameOrFunction,
    as_link,
    as_surrogate,
    as_target,
    usual_link,
)
from .own import regions_of_link, terms_on

T = TypeVar("T")

MAX_N_OWN, MAX_N_ABSTAINING = 4, 3


@dataclass(frozen=True)
class SurrogateQuestion:
    """The fields of a certificate's claim, with what is needed to show its results."""

    claim: dict[str, Any]
    has_rankings: bool
    conventions: tuple[str, ...]
    target: Any = field(repr=False, default=None)  # the model's loss, if there is one

    @property
    def n(self) -> int:
        return int(self.claim["n"])

    @cached_property
    def problem(self) -> Problem:
        return as_input(lambda: Problem(surrogate_claim(self.claim)))

    def certificate(self, witnesses: list[Any], **parts: Any) -> str:
        head = {"format": LATEST_FORMAT, "kind": "surrogate", "claim": self.claim}
        fields = (
            head | {"segments": [], "constant": None, "witnesses": witnesses, "proofs": []} | parts
        )
        lines = (f"{json.dumps(key)}: {json.dumps(x, default=str)}" for key, x in fields.items())
        return "{" + ",\n ".join(lines) + "}\n"


def as_input(compute: Callable[[], T]) -> T:
    """Compute a value. Whatever the kernel's definitions refuse there is the question's mistake."""
    try:
        return compute()
    except TooLarge as error:
        raise LimitError(f"{error}; try a smaller n") from None
    except Rejected as error:
        raise InputError(str(error)) from None


@dataclass(frozen=True)
class SurrogateSetting:
    """What is asked, at any n. Files are read once. With the link "same", a loss is the source."""

    surrogate: Any
    loss: Any
    link: Any
    given: tuple[str, ...]

    @classmethod
    def of(
        cls,
        surrogate: NameOrFunction,
        loss: NameOrFunction,
        link: NameOrFunction | None,
        given: Given = (),
        encoding: str | None = None,
        *,
        is_a_loss: bool = False,
    ) -> "SurrogateSetting":
        if INDEPENDENT in (assumptions := as_assumptions(given)):
            raise InputError("a surrogate is judged under linear assumptions, and not independence")
        link = SAME if is_a_loss else link and as_link(link)
        outputs = RANKINGS if link == "sort" else SETS
        target = as_target(loss, outputs, encoding)
        if link == SAME:
            source = as_target(surrogate, getattr(target, "outputs", SETS), encoding)
            has_a_table = isinstance(source, LossMatrix) or getattr(source, "is_tabled", False)
            if has_a_table and source.name == getattr(target, "name", None):
                source = replace(source, name=f"first-{source.name}")  # each has its own table
        else:
            source = as_surrogate(surrogate)
        return cls(source, target, link or usual_link(source, target), tuple(map(str, assumptions)))

    @property
    def names(self) -> dict[str, str]:
        parts = {"surrogate": self.surrogate, "link": self.link, "loss": self.loss}
        return {key: getattr(x, "name", x) for key, x in parts.items()}

    @property
    def matrix(self) -> LossMatrix | None:
        return next((x for x in (self.loss, self.surrogate) if isinstance(x, LossMatrix)), None)

    def sizes(self, asked: Sequence[int]) -> list[int]:
        """Return the sizes that were asked for. A matrix has its own."""
        if not (matrix := self.matrix):
            if not asked:
                raise InputError("the number of labels is needed, unless the loss is a matrix")
            return list(asked)
        n = matrix.labels or len(matrix.outcomes)
        if set(asked) - {n}:
            raise InputError(f"{matrix.name} is for n = {n}, so leave the sizes out")
        return [n]

    @property
    def max_n(self) -> int:
        family, colon, _ = self.names["surrogate"].partition(":")
        if self.link == SAME:
            limit = 10**6 if isinstance(self.surrogate, LossMatrix) else MAX_N_SURROGATE - 1
        else:
            limit = SURROGATES.get(family, SURROGATES.get(family + colon, MAX_N_OWN))
        abstains = any(str(x).startswith("abstain:") for x in (self.surrogate, self.loss))
        return min(limit, MAX_N_ABSTAINING + (self.link == SAME)) if abstains else limit

    def at(self, n: int) -> SurrogateQuestion:
        if not isinstance(n, Integral) or n < 2:
            raise InputError(f"n must be a whole number of labels, at least 2; got {n!r}")
        if n > self.max_n:
            raise LimitError(
                f"this question about {self.names['surrogate']} is limited to n <= {self.max_n}; "
                f"got n = {n}"
            )
        matrix, n = self.matrix, int(n)
        classes = list(matrix.outcomes) if matrix and not matrix.labels else []
        units = [tuple(int(i == k) for i in range(n)) for k in range(n)]
        labellings = units if classes else list(all_labellings(n))
        outcomes = dict(zip(classes or map(spelt, labellings), labellings))
        losses = [self.loss, *([self.surrogate] if self.link == SAME else [])]
        claim: dict[str, Any] = {**self.names, "n": n, "given": self.given, "classes": classes}
        claim["tables"] = {
            name: x for loss in losses for name, x in _tables(loss, outcomes, n).items()
        }
        if isinstance(self.surrogate, UserFunction):
            claim["terms"] = [
                [x._asdict() for x in terms_on(self.surrogate, y)] for y in labellings
            ]
        elif str(self.surrogate).startswith("lovasz:"):
            _require_submodular(self.surrogate.removeprefix("lovasz:"), n)
        if isinstance(self.link, UserFunction):
            count = 2**n if str(self.surrogate).startswith("structured") else n
            names = list(matrix.rows) if matrix else []
            claim["regions"] = [x._asdict() for x in regions_of_link(self.link, count, names)]
        claim = json.loads(
            json.dumps({k: x for k, x in claim.items() if x or k == "given"}, default=str)
        )
        has_rankings = getattr(self.loss, "outputs", None) == RANKINGS
        question = SurrogateQuestion(claim, has_rankings, self.conventions, self.loss)
        self._require_fitting_outputs(question)
        return question

    def _require_fitting_outputs(self, question: SurrogateQuestion) -> None:
        problem, names = question.problem, self.names
        if self.link == SAME:
            given, giver = [h for _, _, h in as_input(lambda: problem.options)], names["surrogate"]
        else:
            given, giver = (
                [region.output for region in problem.regions],
                f"the link {names['link']}",
            )
        if unknown := [output for output in given if output not in problem.losses]:
            raise InputError(
                f"{giver} gives outputs such as {unknown[0]!r}, but {names['loss']} judges those "
                f"such as {next(iter(problem.losses))!r}"
            )

    @property
    def conventions(self) -> tuple[str, ...]:
        found = (
            []
            if self.link == SAME
            else ["Scores on a boundary of the link may give either output."]
        )
        found += ["Exactly one label is relevant."] if self.surrogate in FOR_ONE_LABEL else []
        found += [
            x for loss in (self.loss, self.surrogate) for x in getattr(loss, "conventions", ())
        ]
        return tuple(dict.fromkeys(found))


def _tables(loss: Any, outcomes: dict[str, Any], n: int) -> dict[str, Any]:
    if isinstance(loss, str):
        return {}
    if isinstance(loss, LossMatrix):
        if set(loss.outcomes) != set(outcomes):
            odd = min(set(loss.outcomes) ^ set(outcomes))
            raise InputError(
                f"the two matrices must have the same outcomes, but only one has {odd!r}"
            )
        return {loss.name: {h: [row[y] for y in outcomes] for h, row in loss.rows.items()}}
    require_labels_for(loss, n)
    outputs = loss.outputs.every(n) if loss.is_tabled else ()
    rows = {spelt(h): [loss(y, h) for y in outcomes.values()] for h in outputs}
    return {loss.name: rows} if rows else {}


def _require_submodular(loss: str, n: int) -> None:
    """Refuse a loss unless it rises from 0 by less and less, which makes its extension convex."""
    for y in ((1,) * size + (0,) * (n - size) for size in range(n + 1)):
        f = {frozenset(S): as_input(lambda: loss_of_errors(loss, y, S)) for S in subsets(range(n))}  # noqa: B023
        for A, B in combinations(f, 2):
            where = f"on the labelling {spelt(y)}, with the errors {_listed(A)} and {_listed(B)}"
            if f[A] + f[B] < f[A | B] + f[A & B]:
                raise InputError(
                    f"{loss} is not submodular, so lovasz:{loss} is not convex: see {where}"
                )
            if f[A & B] > min(f[A], f[B]) or f[frozenset()]:
                raise InputError(
                    f"lovasz needs a loss that rises from 0 with the errors: see {where}"
                )


def _listed(labels: frozenset[int]) -> str:
    return "{" + ", ".join(str(label + 1) for label in sorted(labels)) + "}"
