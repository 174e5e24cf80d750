"""The values of n and of the parameters that a claim ranges over.

Sample points stand for a range wherever a proof is searched for. The kernel checks all of it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, product
from typing import Any

from proofcheck.formulas.symbols import in_sympy, shortest, to_sympy
from proofcheck.kernel.algebra import REAL, SYMBOLIC, Ratio, Unsettled
from proofcheck.kernel.all_n.certificate import RegretClaim
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.parameters import Scope
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import STRICT, Expression, evaluate, parse
from proofcheck.kernel.names import PARAMETER, Topic, conditions_in

Point = dict[str, Fraction]  # n and the parameters
Cuts = dict[str, list[str]]

SIZES = (0, 1, 2, 3, 4, 5, 10, 22, 99, 10_000)  # past the start
SHARES = [Fraction(x) for x in ("1/2", "1", "0", "1/10", "9/10", "1/4", "3/4", "1/100", "99/100")]
STEPS = [Fraction(x) for x in ("1", "0", "1/4", "3", "1/2", "2", "8", "1/20", "40")]
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


def sides(comparison: str) -> list[str]:
    """Return the formulas of a chain of comparisons, with the relations between them."""
    return [part.strip() for part in re.split("([<>]=?|==)", comparison)]


def comparisons(chain: str) -> Iterator[str]:
    """Yield the links of a chain. A letter that stands alone is put on the left."""
    parts = sides(chain)
    for left, relation, right in zip(parts[::2], parts[1::2], parts[2::2]):
        is_mirrored = right.isalpha() and not left.isalpha()
        yield (
            f"{right} {MIRRORED[relation]} {left}" if is_mirrored else f"{left} {relation} {right}"
        )


def opposite(comparison: str) -> str:
    left, relation, right = sides(comparison)
    return f"{left} {OPPOSITE[relation]} {right}"


@dataclass(frozen=True)
class Range:
    """Each n from `start` on, with the parameters that meet the comparisons in `asked.where`."""

    asked: Topic
    start: int

    @cached_property
    def topic(self) -> Topic:
        """The topic as a theorem spells it, with both ends of a parameter in one chain."""
        links = [sides(text) for text in self.asked.where]
        for name in self.letters:
            ends = ([x for x in links if x[0] == name and x[1][0] == side] for side in "><")
            for low, high in zip(*ends):
                links[links.index(low)] = [low[2], MIRRORED[low[1]], *high]
                links.remove(high)
        links.sort(key=lambda link: not (link[0] in self.reals or link[2] in self.reals))
        return self.asked._replace(where=tuple(map(" ".join, links)))

    @property
    def names(self) -> dict[str, Any]:
        return dict(zip(Topic._fields[:5], self.asked))

    @cached_property
    def letters(self) -> list[str]:
        return [*self.wholes, *self.reals]

    @cached_property
    def variables(self) -> list[str]:
        return ["n", *self.letters]

    @cached_property
    def wholes(self) -> list[str]:
        return [name for name, sort in self.asked.parameters if sort == "whole"]

    @cached_property
    def reals(self) -> list[str]:
        return [name for name, sort in self.asked.parameters if sort == "real"]

    @cached_property
    def subject(self) -> Subject:
        """The subject in SymPy. The kernel rejects one that has no certificates for all n."""
        symbols = {name: self.term(name) for name in self.variables}
        return Subject(**self.names, operations=in_sympy(with_cases=True), values=symbols)

    def term(self, formula: Expression | str) -> Any:
        return to_sympy(formula, self.variables)

    def text(self, term: Any) -> str:
        return shortest(term, self.reals)

    def value(self, formula: str, point: Mapping[str, Fraction]) -> Fraction:
        return Fraction(evaluate(parse(formula, self.variables), point, STRICT))

    # Narrower ranges

    def where(self, *texts: str) -> "Range":
        """Return the part in which these comparisons hold too."""
        start, kept = self.start, list(self.asked.where)
        for text in texts:
            if least := re.fullmatch(r"n >(=?) (\d{1,4})", text):
                start = max(start, int(least[2]) + (not least[1]))
            elif (text := self._without_plus_one(text)) not in kept:
                kept.append(text)
        return Range(self.asked._replace(where=tuple(kept)), start)

    def _without_plus_one(self, comparison: str) -> str:
        """Return n < k + 1 as n <= k, if both are whole numbers."""
        whole = f"[n{''.join(self.wholes)}]"
        return re.sub(rf"^({whole}) < ({whole}) \+ 1$", r"\1 <= \2", comparison)

    def pruned(self, keep: Sequence[str] = ()) -> "Range":
        """Return this without comparisons that the others seem to imply. It can only be wider."""
        found = self
        for text in (text for text in self.asked.where if text not in keep):
            others = tuple(x for x in found.asked.where if x != text)
            wider = replace(found, asked=found.asked._replace(where=others))
            if "==" not in text and not wider.where(opposite(text)).points:
                found = wider
        return found

    def holds(self, comparison: str, point: Mapping[str, Fraction]) -> bool:
        """Return whether a comparison has a value and holds. A missing letter is a `KeyError`."""
        with suppress(Rejected):
            return all(
                (x := evaluate(margin, point, STRICT)) > 0 or (x == 0 and not is_strict)
                for margin, is_strict in conditions_in([comparison], self.letters)
            )
        return False

    def has(self, point: Point) -> bool:
        """Return whether no comparison fails at a point. It may lack some of the parameters."""
        for comparison in self.asked.where:
            with suppress(KeyError):
                if not self.holds(comparison, point):
                    return False
        return True

    def is_free_of_n(self, formula: str) -> bool:
        return not re.search(r"\bn\b", formula)

    def implies(self, comparison: str) -> bool:
        """Return whether a comparison holds at each sample point."""
        return not self.where(opposite(comparison)).points

    def comparison(self, margin: Any, is_strict: bool = False) -> str | None:
        """Return a simple way to say that a margin is not negative here, or None if it never is."""
        import sympy

        if self.implies(f"{self.text(margin)} >{'' if is_strict else '='} 0"):
            return None
        top, bottom = sympy.fraction(sympy.factor(margin))
        kept = sympy.S.One
        for factor in sympy.Mul.make_args(sympy.factor(top * bottom)):
            if self.implies(f"{self.text(factor)} <= 0"):
                kept = -kept
            elif not self.implies(f"{self.text(factor)} >= 0"):
                kept *= factor
        relation = ">" if is_strict else ">="
        for name in [*reversed(self.reals), *self.variables]:
            if found := self._solved(kept, name):
                root, rises = found
                return f"{name} {relation if rises else MIRRORED[relation]} {self.text(root)}"
        return f"{self.text(kept)} {relation} 0"

    def _solved(self, margin: Any, name: str) -> tuple[Any, bool] | None:
        """Return the root of a margin that is linear in a letter, and whether it rises with it."""
        import sympy

        symbol = sympy.Symbol(name)
        slope = sympy.factor(sympy.diff(margin, symbol))
        if slope == 0 or slope.has(symbol):
            return None
        typical = slope.subs({x: 1000 if str(x) == "n" else 1 for x in slope.free_symbols})
        if not typical.is_Rational:
            return None
        return sympy.factor(symbol - margin / slope), bool(typical > 0)

    # The ends of each real parameter

    @cached_property
    def _ends(self) -> dict[str, tuple[list[str], list[str]]]:
        """Each has lower and upper ends, as formulas in n and the parameters before it."""
        ends: dict[str, tuple[list[str], list[str]]] = {name: ([], []) for name in self.reals}
        for margin, _ in conditions_in(self.asked.where, self.letters):
            term = self.term(margin)
            if (name := self._last_real(term)) and (found := self._solved(term, name)):
                ends[name][not found[1]].append(self.text(found[0]))
        return ends

    def _last_real(self, term: Any) -> str | None:
        return next((x for x in reversed(self.reals) if x in map(str, term.free_symbols)), None)

    def has_a_lower_end(self, name: str) -> bool:
        return bool(self._ends[name][0])

    def cuts(self, kinks: Iterable[str] = ()) -> Cuts:
        """Return cuts at the ends of each real parameter, and where these comparisons turn."""
        turning = [self.term(x.margin) for x in conditions_in(kinks, self.letters)]
        cuts: Cuts = {}
        for name in reversed(self.reals):
            lows, highs = self._ends[name]
            solved = (self._solved(x, name) for x in turning if self._last_real(x) == name)
            inner = list(dict.fromkeys(self.text(found[0]) for found in solved if found))
            inner = [x for x in inner if x not in lows + highs]
            inner.sort(key=lambda cut: self.value(cut, self.points[-1]))
            cuts[name] = [*_extreme("max", lows), *inner, *_extreme("min", highs)] or ["0"]
            turning += [self.term(f"{x} - ({y})") for x, y in combinations(lows + inner + highs, 2)]
        return dict(reversed(cuts.items()))

    # Sample points

    @cached_property
    def points(self) -> list[Point]:
        """These are few labels first. They have the ends of each parameter, and values between."""
        named = (k + step for k in self._numbers for step in (-1, 0, 1))
        sizes = sorted({*(self.start + extra for extra in SIZES), *named})
        return [point for n in sizes if n >= self.start for point in self.points_at(n)]

    @cached_property
    def _numbers(self) -> list[int]:
        return [int(k) for text in self.counting for k in re.findall(r"\d+", text)]

    def points_at(
        self, n: int, fixed: Mapping[str, int] = {}, shares: Sequence[Fraction] = ()
    ) -> list[Point]:
        """Return points with these whole numbers. Reals lie at `shares` of their way, if given."""
        return self._points_at(n, tuple(fixed.items()), tuple(shares))

    @lru_cache(maxsize=4096)  # noqa: B019
    def _points_at(
        self, n: int, counted: tuple[tuple[str, int], ...], shares: tuple[Fraction, ...]
    ) -> list[Point]:
        fixed = dict(counted)
        found = [{"n": Fraction(n)} | {name: Fraction(k) for name, k in fixed.items()}]
        counts = {1, 2, 3, 7, n // 2, n // 2 + 1, n - 1, n, n + 1}
        counts |= {k + step for k in self._numbers for step in (-1, 0, 1)}
        for name in (name for name in self.wholes if name not in fixed):
            found = [x | {name: Fraction(k)} for x, k in product(found, sorted(counts)) if k >= 1]
        found = list(filter(self.has, found))
        most = {1: len(SHARES), 2: 5}.get(len(self.reals), 3)  # values of each real parameter
        for name in self.reals:
            lines = ([x | {name: v} for v in self._between_ends(name, x, shares)] for x in found)
            found = [x for line in lines for x in list(filter(self.has, line))[:most]]
        return found

    def _between_ends(self, name: str, point: Point, shares: Sequence[Fraction]) -> list[Fraction]:
        try:
            lows, highs = ([self.value(x, point) for x in ends] for ends in self._ends[name])
        except Rejected:
            return []
        if lows and highs:
            low, width = max(lows), min(highs) - max(lows)
            return list(dict.fromkeys(low + width * x for x in shares or SHARES))
        steps = [x / (1 - x) for x in shares] or STEPS
        if lows or highs:
            return [max(lows) + x if lows else min(highs) - x for x in steps]
        return list(dict.fromkeys(sign * x for x in steps for sign in (1, -1)))

    # As the kernel sees it

    def scope(self, cuts: Cuts, lower: str | None = None, tie_free: bool = False) -> Scope:
        claim = RegretClaim(
            **self.topic._asdict(),
            start=self.start,
            lower=lower,
            upper=None,
            tie_free=tie_free,
            strict=False,
        )
        parsed = {name: [parse(x, self.variables) for x in listed] for name, listed in cuts.items()}
        return Scope(claim, parsed)

    @cached_property
    def counting(self) -> list[str]:
        """These comparisons are between whole numbers."""
        return [x for x in self.asked.where if not set(re.findall(PARAMETER, x)) & {*self.reals}]

    def require_settled(self, subject: Subject, more: Iterable[Expression] = ()) -> None:
        """Ask for a split, if a leaf lies on both sides of a margin in whole numbers."""
        margins = (x.margin for x in conditions_in(self.asked.where, self.letters))
        for margin in [*margins, *more]:
            value = Ratio.of(evaluate(margin, subject.values, SYMBOLIC))
            variables = {v for monomial, _ in value.numerator() for v in monomial}
            is_whole = not any(v.startswith(REAL) for v in variables)
            if is_whole and len(value.signs()) > 1 and value.signs() != {0, 1}:
                raise Unsettled(value)


def _extreme(function: str, ends: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(ends))
    return [f"{function}({', '.join(distinct)})"] if len(distinct) > 1 else distinct
