"""Exact distributions over labellings, stored by their support."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress
from math import lcm
from types import MappingProxyType
from typing import Any, NamedTuple

from proofcheck.errors import InputError
from proofcheck.notebook import ShownInNotebook

from .arithmetic import exact
from .outputs import Labelling, as_labelling, spelt


class Support(NamedTuple):
    """A sparse form of a distribution, with whole weights, that is quick for many labels."""

    labelsets: list[tuple[int, ...]]  # the relevant labels of each
    weights: list[int]  # their masses times the scale
    scale: int
    label_weights: list[int]  # the marginals times the scale


class Distribution(ShownInNotebook):
    """An immutable distribution: `Distribution({"011": "1/4", "100": 0.75})`.

    Labellings are bit strings or tuples. Masses are exact as written, so 0.1 is 1/10, and must
    sum to 1 unless `normalize` is set.
    """

    _page = "distributions.distribution_page"

    __slots__ = ("_masses", "_n", "_support")
    _support: Support

    def __init__(self, masses: Mapping[Any, Any], *, normalize: bool = False) -> None:
        table: dict[Labelling, Fraction] = {}
        for key, value in masses.items():
            labelling, mass = _labelling_of(key), exact(value)
            if labelling in table:
                raise InputError(f"the labelling {key!r} is given twice")
            if mass < 0:
                raise InputError(f"the mass of {key!r} is negative: {mass}")
            table[labelling] = mass
        lengths = sorted({len(labelling) for labelling in table})
        if len(lengths) > 1:
            raise InputError(f"labellings must have one length, found lengths {lengths}")
        total = sum(table.values())
        if total == 0 or (total != 1 and not normalize):
            raise InputError(f"masses must sum to 1, but sum to {total}")
        if lengths[0] < 2:
            raise InputError(f"a distribution needs at least 2 labels, found {lengths[0]}")
        self._n = lengths[0]
        self._masses = {y: mass / total for y, mass in sorted(table.items()) if mass}

    @property
    def n(self) -> int:
        """The number of labels."""
        return self._n

    @property
    def masses(self) -> Mapping[Labelling, Fraction]:
        """The labellings that have mass, in lexicographic order."""
        return MappingProxyType(self._masses)

    def support(self) -> Support:
        """Return the sparse form, with the labellings in the order of `masses`."""
        if not hasattr(self, "_support"):
            labels, masses = list(range(self.n)), self._masses.values()
            scale = lcm(*(mass.denominator for mass in masses))
            labelsets = [tuple(compress(labels, y)) for y in self._masses]
            weights = [mass.numerator * (scale // mass.denominator) for mass in masses]
            label_weights = [0] * self.n
            for labelset, weight in zip(labelsets, weights):
                for i in labelset:
                    label_weights[i] += weight
            self._support = Support(labelsets, weights, scale, label_weights)
        return self._support

    def prob(self, labelling: str | Sequence[int]) -> Fraction:
        y = as_labelling(labelling)
        if len(y) != self.n:
            raise InputError(f"{labelling!r} does not have {self.n} labels")
        return self._masses.get(y, Fraction(0))

    def marginal(self, i: int) -> Fraction:
        """Return the probability that label i, counted from 0, is relevant."""
        if i not in range(self.n):
            raise InputError(f"a label index runs from 0 to {self.n - 1}; got {i!r}")
        return Fraction(self.support().label_weights[int(i)], self.support().scale)

    def to_json(self) -> dict[str, str]:
        return {spelt(y): str(mass) for y, mass in self._masses.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._masses == other._masses

    def __hash__(self) -> int:
        return hash(tuple(self._masses.items()))

    def __repr__(self) -> str:
        return f"Distribution({self.to_json()})"


def _labelling_of(key: Any) -> Labelling:
    """Parse a labelling. A tuple is checked as bytes, which is quick for thousands of bits."""
    if isinstance(key, tuple):
        with suppress(TypeError, ValueError):
            if not (packed := bytes(key)).translate(None, delete=b"\0\1"):
                return tuple(packed)
    return as_labelling(key)


def independent(marginals: Sequence[Fraction]) -> Distribution:
    """Return the distribution of independent labels with these marginals."""
    masses: dict[Labelling, Fraction] = {(): Fraction(1)}
    for p in marginals:
        factors = [(bit, factor) for bit, factor in enumerate([1 - p, p]) if factor]
        masses = {(*y, bit): mass * factor for y, mass in masses.items() for bit, factor in factors}
    return Distribution(masses)
