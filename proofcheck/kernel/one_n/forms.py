"""Statistics of a distribution, and linear combinations of them."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from .outputs import Output

Scalar = int | Fraction


class Event(NamedTuple):
    """The probability of a pattern: `1.0` is P(Y1 = 1, Y3 = 0), and `...` is 1."""

    pattern: str


class Size(NamedTuple):
    """The probability that exactly this many labels are relevant."""

    relevant: int


class Risk(NamedTuple):
    """The expected loss of an output."""

    loss: Any
    output: Output


class Vote(NamedTuple):
    """P(Yi = 1 | Yi != Yj), or 1/2 if they never differ. The one statistic not linear in P."""

    i: int
    j: int


class Estimated(NamedTuple):
    """A statistic of the estimate that the rule sees, and not of the true distribution."""

    statistic: Hashable
    of: str = "estimate"  # so that it equals no other statistic, all of which are tuples


MOVED = "moved"  # the share of the mass that the estimate has on another labelling


class Form:
    """A linear combination of statistics. It has no constant term: a constant c is c·P(...)."""

    __slots__ = ("terms",)

    def __init__(self, terms: dict[Hashable, Scalar]) -> None:
        self.terms = terms

    def __add__(self, other: "Form") -> "Form":
        return combination([(1, self), (1, other)])

    def __sub__(self, other: "Form") -> "Form":
        return combination([(1, self), (-1, other)])

    def __rmul__(self, factor: Scalar) -> "Form":
        return combination([(factor, self)])

    def parts(self) -> tuple["Form", "Form", dict[Vote, Scalar]]:
        """Return the terms in the truth, those in the estimate, and the votes' coefficients."""
        terms = self.terms.items()
        return (
            Form({s: c for s, c in terms if not isinstance(s, Estimated | Vote)}),
            Form({s.statistic: c for s, c in terms if isinstance(s, Estimated)}),
            {s: c for s, c in terms if isinstance(s, Vote)},
        )


def combination(parts: Iterable[tuple[Scalar, Form]]) -> Form:
    terms: dict[Hashable, Scalar] = {}
    for factor, form in parts:
        for statistic, coefficient in form.terms.items():
            term = coefficient if factor == 1 else factor * coefficient
            terms[statistic] = terms[statistic] + term if statistic in terms else term
    return Form(terms)


def of_estimate(form: Form) -> Form:
    return Form({Estimated(statistic): c for statistic, c in form.terms.items()})


class Statistics:
    """The basic statistics of n labels, as forms."""

    def __init__(self, n: int) -> None:
        self.n = n
        self.one = self.chance({})

    def chance(self, event: dict[int, int]) -> Form:
        pattern = ["."] * self.n
        for label, bit in event.items():
            pattern[label] = str(bit)
        return Form({Event("".join(pattern)): 1})

    def marginal(self, i: int) -> Form:
        return self.chance({i: 1})

    def vote(self, i: int, j: int) -> Form:
        """Return the vote for label i against label j. The two votes of a pair add up to 1."""
        return Form({Vote(i, j): 1}) if i < j else self.one - self.vote(j, i)
