"""The largest of some piecewise-linear functions, each of which belongs to one case."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from proofcheck.kernel.one_n.certificate import Segment
from proofcheck.progress import Clock

Corner = tuple[Fraction, Fraction]  # a level and a value
Owner = TypeVar("Owner")


def slope_of(left: Corner, right: Corner) -> Fraction:
    return (right[1] - left[1]) / (right[0] - left[0])


class Piece(NamedTuple, Generic[Owner]):
    """A straight part of one case's function."""

    left: Corner
    end: Fraction
    slope: Fraction
    case: Owner

    def at(self, level: Fraction) -> Fraction:
        return self.left[1] + self.slope * (level - self.left[0])

    def overtaken_by(self, other: "Piece[Owner]", level: Fraction) -> Fraction:
        """Return the first level, from this one on, past which the other is higher, or the end."""
        first = max(level, other.left[0])
        lead, gain = self.at(first) - other.at(first), other.slope - self.slope
        crossing = first if lead < 0 else first + lead / gain if gain > 0 else self.end
        return crossing if crossing < other.end else self.end


def upper_envelope(
    pieces: Sequence[Piece[Owner]], last: Fraction, clock: Clock, task: str
) -> Iterator[tuple[Segment, Owner]]:
    level = Fraction(0)
    for _ in clock.every(count(), task):
        if level >= last:
            return
        present = [piece for piece in pieces if piece.left[0] <= level < piece.end]
        top = max(present, key=lambda piece: (piece.at(level), piece.slope, piece.end))
        end = min(top.end, *(top.overtaken_by(piece, level) for piece in pieces))
        yield Segment(level, top.at(level), end, top.at(end)), top.case
        level = end
