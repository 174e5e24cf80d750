"""A construction at concrete sizes, evaluated without listing its labellings."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from proofcheck.errors import InputError
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import as_output, risk
from proofcheck.model.loss import SetLoss
from proofcheck.model.losses import as_loss
from proofcheck.model.outputs import Output, ranking_of
from proofcheck.model.rules import as_rule
from proofcheck.model.rules.labelwise import Labelwise
from proofcheck.model.rules.sorting import Sorting
from proofcheck.progress import Clock

from .constructions import Construction
from .cross_check import ranking_by_groups
from .grouped import Grouped, require_pairwise
from .proof import Proof
from .terms import Values, number


class Instance:
    """A construction at concrete values. Labels count from 0, and all numbers are exact."""

    def __init__(self, construction: Construction, values: Values) -> None:
        construction.require_valid(values)
        self._P = Grouped(construction.where(values), Proof(Clock()))
        self._sizes = list(map(int, self._P.sizes))
        self._ends = list(accumulate(self._sizes))
        self.n: int = self._ends[-1]

    def marginal(self, i: int) -> Fraction:
        return number(self._P.marginal(self._group(i)))

    def vote(self, i: int, j: int) -> Fraction:
        return number(self._P.vote(self._group(i), self._group(j)))

    def predict(self, rule: str) -> Output:
        """Run a rule that needs only marginals and votes. Ties go to 0, and to the lower index."""
        known, P = as_rule(rule), self._P
        require_pairwise(known)
        if isinstance(known, Sorting):
            order = sorted(P.labels(), key=lambda group: -known.score(P, group))
            return ranking_by_groups(ranking_of(order), self._sizes)
        assert isinstance(known, Labelwise)
        bits = tuple(int(number(known.lead(P, group, ())) > 0) for group in P.labels())
        return tuple(bit for bit, size in zip(bits, self._sizes) for _ in range(size))

    def risk(self, loss: str, output: str | Sequence[int]) -> Fraction:
        """Return an output's risk. Only a ranking loss needs the labellings to be listed."""
        known = as_loss(loss)
        h = as_output(output, known, self.n)
        if isinstance(known, SetLoss):
            counts = [sum(h[end - size : end]) for size, end in zip(self._sizes, self._ends)]
            return number(self._P.risk_of_counts(known, counts))
        return risk(known, self.distribution(), h)

    def distribution(self) -> Distribution:
        """Return the labellings that have mass, if they are few enough to list."""
        return self._P.construction.distribution({})

    def _group(self, label: int) -> int:
        if label not in range(self.n):
            raise InputError(f"a label index runs from 0 to {self.n - 1}; got {label!r}")
        return bisect_right(self._ends, label)
