"""Exact distributions over labellings, stored by their support."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from types import MappingProxyType
from typing import Any

from proofcheck.errors import InputError
from proofcheck.notebook import html_table

from .arithmetic import exact
from .outputs import Labelling, as_labelling, spelt


class Distribution:
    """An immutable distribution: `Distribution({"011": "1/4", "100": 0.75})`.

    Labellings are bit strings or tuples. Masses are exact as written, so 0.1 is 1/10, and must
    sum to 1 unless `normalize` is set.
    """

    __slots__ = ("_masses", "_n")

    def __init__(self, masses: Mapping[Any, Any], *, normalize: bool = False) -> None:
        table: dict[Labelling, Fraction] = {}
        for key, value in masses.items():
            labelling, mass = as_labelling(key), exact(value)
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
        self._masses = {y: table[y] / total for y in sorted(table) if table[y]}

    @property
    def n(self) -> int:
        """The number of labels."""
        return self._n

    @property
    def masses(self) -> Mapping[Labelling, Fraction]:
        """The labellings that have mass, in lexicographic order."""
        return MappingProxyType(self._masses)

    def prob(self, labelling: str | Sequence[int]) -> Fraction:
        y = as_labelling(labelling)
        if len(y) != self.n:
            raise InputError(f"{labelling!r} does not have {self.n} labels")
        return self._masses.get(y, Fraction(0))

    def marginal(self, i: int) -> Fraction:
        """The probability that label i, counted from 0, is relevant."""
        if i not in range(self.n):
            raise InputError(f"a label index runs from 0 to {self.n - 1}; got {i!r}")
        return sum((mass for y, mass in self._masses.items() if y[i]), Fraction(0))

    def to_json(self) -> dict[str, str]:
        return {spelt(y): str(mass) for y, mass in self._masses.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Distribution) and self._masses == other._masses

    def __hash__(self) -> int:
        return hash(tuple(self._masses.items()))

    def _repr_html_(self) -> str:
        return html_table(["labelling", "probability"], self.to_json().items())

    def __repr__(self) -> str:
        return f"Distribution({self.to_json()})"
