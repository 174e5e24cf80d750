"""A witness by groups of labels, for when its labellings are too many to list."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, combinations, product
from math import comb, prod
from typing import Any

from proofcheck.errors import LimitError
from proofcheck.kernel.all_n.certificate import Atom
from proofcheck.model.arithmetic import bound_from_text
from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import SETS, Labelling, spelt
from proofcheck.notebook import ShownInNotebook

MAX_LISTED_BITS = 200_000
AtomAtOneN = Atom[int, Fraction]


@dataclass(frozen=True)
class GroupedWitness(ShownInNotebook):
    """On these atoms the rule may output `prediction`, which risks `regret` more than `best`.

    The groups are runs of consecutive labels, of these sizes. `best` is the best output once
    `epsilon`, the share of the mass that only breaks ties, has fallen to 0.
    """

    _page = "distributions.witness_page"
    outputs = SETS

    groups: tuple[int, ...]
    atoms: tuple[AtomAtOneN, ...]
    prediction: Labelling
    best: Labelling
    regret: Fraction
    tied: bool
    epsilon: Fraction
    ratio: Fraction | None = None

    @property
    def value(self) -> Fraction:
        return self.regret if self.ratio is None else self.ratio

    @property
    def is_listable(self) -> bool:
        most = MAX_LISTED_BITS // sum(self.groups)
        # A cell with more than a few labels on each side is large, and so is its exact size.
        sides = (
            min(k, size - k) for atom in self.atoms for k, size in zip(atom.relevant, self.groups)
        )
        return max(sides) <= 20 and sum(map(self._labellings_in, self.atoms)) <= most

    @property
    def distribution(self) -> Distribution:
        """The labellings that have mass, if they are few enough to list."""
        if not self.is_listable:
            raise LimitError("this witness has too many labellings to list; see its `atoms`")
        masses: dict[Labelling, Fraction] = {}
        for atom in self.atoms:
            for parts in product(*map(_choices, self.groups, atom.relevant)):
                y = sum(parts, ())
                masses[y] = masses.get(y, 0) + atom.mass / self._labellings_in(atom)
        return Distribution(masses)

    def _labellings_in(self, atom: AtomAtOneN) -> int:
        return prod(map(comb, self.groups, atom.relevant))

    def labels_of_groups(self) -> list[str]:
        ends = accumulate(self.groups)
        return [
            f"label {end}" if size == 1 else f"labels {end - size + 1}..{end}"
            for size, end in zip(self.groups, ends)
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            **({"distribution": self.distribution.to_json()} if self.is_listable else {}),
            "groups": list(self.groups),
            "atoms": [{"relevant": list(a.relevant), "mass": str(a.mass)} for a in self.atoms],
            "prediction": spelt(self.prediction),
            "best": spelt(self.best),
            "regret": str(self.regret),
            "tied": self.tied,
            "epsilon": str(self.epsilon),
            **({} if self.ratio is None else {"ratio": str(self.ratio)}),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "GroupedWitness":
        return cls(
            tuple(map(int, saved["groups"])),
            tuple(
                Atom(tuple(map(int, a["relevant"])), Fraction(a["mass"])) for a in saved["atoms"]
            ),
            tuple(map(int, saved["prediction"])),
            tuple(map(int, saved["best"])),
            Fraction(saved["regret"]),
            bool(saved["tied"]),
            Fraction(saved["epsilon"]),
            bound_from_text(saved["ratio"]) if "ratio" in saved else None,
        )


def _choices(size: int, count: int) -> Iterator[Labelling]:
    usual = int(2 * count > size)
    for odd in map(set, combinations(range(size), min(count, size - count))):
        yield tuple(usual ^ (i in odd) for i in range(size))
