"""What the name of a rule or an assumption means. This restates the model on purpose.

A rule may output a prediction exactly when all its margins are >= 0. An assumption holds exactly
when all its constraints are >= 0. Names count labels from 1.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise, permutations, product

from ..errors import Rejected
from ..names import Bound, Error, rule_parts
from .cells import Cells
from .certificate import Case
from .forms import Form, Size, Statistics, combination
from .losses import Loss, SetLoss, Table, loss_named, risk
from .outputs import RANKINGS, SETS, Output, Outputs, digits
from .trees import Path

Constraints = dict[str, Form]
Score = Callable[[Cells, int], Form]
HALF = Fraction(1, 2)

# Rules


def _towards(bit: int, lead: Form) -> Form:
    """Return the margin of a choice that is 1 when `lead` is positive and 0 when it is negative."""
    return lead if bit else -1 * lead


def _threshold(level: Fraction, error: Fraction, P: Cells, case: Case) -> Constraints:
    leads = {i: P.marginal(i) - level * P.one for i in P.leaders}
    h = case.prediction
    return {f"label {i + 1}": _towards(h[i], lead) + error * P.one for i, lead in leads.items()}


def _over(score: Score, error: Fraction, P: Cells, pairs: list[tuple[int, int]]) -> Constraints:
    """Return the margins by which each i outscores its j, if each score may be off by the error."""
    return {
        f"{i + 1} over {j + 1}": score(P, i) - score(P, j) + 2 * error * P.one for i, j in pairs
    }


def _top(score: Score, count: int, error: Fraction, P: Cells, case: Case) -> Constraints:
    h = case.prediction
    if sum(h) != count:
        return {"count": -1 * P.one}
    return _over(score, error, P, [(i, j) for i, j in product(P.leaders, repeat=2) if h[i] > h[j]])


def _share(hit_share: SetLoss, P: Cells, i: int) -> Form:
    """Return E[Yi / the number of relevant labels], which is the recall of label i alone."""
    return risk(hit_share, tuple(int(j == i) for j in range(P.n)))


def _likelier(P: Cells, i: int, bit: int, known: dict[int, int]) -> Form:
    """Return the margin by which `bit` is the likelier value of label i, given the known labels."""
    return P.chance(known | {i: bit}) - P.chance(known | {i: 1 - bit})


def _chain(P: Cells, case: Case) -> Constraints:
    h = case.prediction
    return {f"label {i + 1}": _likelier(P, i, h[i], dict(enumerate(h[:i]))) for i in P.leaders}


def _dependent(P: Cells, case: Case) -> Constraints:
    h, first = case.prediction, dict(enumerate(case.first))
    return {f"first {i + 1}": _likelier(P, i, first[i], {}) for i in P.leaders} | {
        f"label {i + 1}": _likelier(P, i, h[i], first) for i in P.leaders
    }


def _mode(P: Cells, case: Case) -> Constraints:
    h = case.prediction
    mass = {y: P.chance(dict(enumerate(y))) for y in P.representatives()}
    return {f"beats {digits(y)}": mass[h] - mass[y] for y in mass if y != h}


def _rakel(size: int, P: Cells, case: Case) -> Constraints:
    margins = {}
    for start in range(0, P.n, size):
        chosen = case.prediction[start : start + size]
        mass = P.chance(dict(enumerate(chosen, start)))
        for other in set(product((0, 1), repeat=len(chosen))) - {chosen}:
            name = f"beats {'.' * start}{digits(other)}{'.' * (P.n - start - len(other))}"
            margins[name] = mass - P.chance(dict(enumerate(other, start)))
    return margins


def _optimal(loss: Loss, slack: Fraction, P: Cells, case: Case) -> Constraints:
    h = case.prediction
    others = P.representatives() if loss.outputs.has_groups else loss.outputs.every(P.n)
    gains = {g: risk(loss, g) - risk(loss, h) for g in others if g != h}
    return {f"beats {loss.outputs.spelt(g)}": gain + slack * P.one for g, gain in gains.items()}


def _votes(P: Cells, i: int) -> Form:
    """Return the sum of the votes for leader i. Each vote within its own group is 1/2."""
    return combination(
        (Fraction(len(group) - 1, 2), P.one) if i in group else (len(group), P.vote(i, group[0]))
        for group in P.groups
    )


def _calibrated(P: Cells, case: Case) -> Constraints:
    calibration = combination((len(group), P.one - P.marginal(group[0])) for group in P.groups)
    return {
        f"label {i + 1}": _towards(case.prediction[i], _votes(P, i) + P.marginal(i) - calibration)
        for i in P.leaders
    }


def _sorted_by(score: Score, error: Fraction, P: Cells, case: Case) -> Constraints:
    """Return the margins of a sorting. Without an error, neighbouring labels suffice."""
    order = sorted(range(P.n), key=lambda i: case.prediction[i])
    return _over(score, error, P, list(combinations(order, 2) if error else pairwise(order)))


def _beam(width: int, P: Statistics, kept: list[Output]) -> Iterator[tuple[str, Path]]:
    """Yield the beam's paths. Each lists the prefixes kept at each length, and last the best."""
    longer = [(*prefix, bit) for prefix in kept for bit in (0, 1)]
    is_last, mass = len(longer[0]) == P.n, {y: P.chance(dict(enumerate(y))) for y in longer}
    for chosen in combinations(longer, 1 if is_last else min(width, len(longer))):
        pairs = product(chosen, [y for y in longer if y not in chosen])
        margins = {f"{digits(a)} over {digits(b)}": mass[a] - mass[b] for a, b in pairs}
        name = ",".join(map(digits, chosen))
        if is_last:
            yield name, Path(chosen[0], margins)
        else:
            for rest, path in _beam(width, P, list(chosen)):
                yield f"{name}/{rest}", Path(path.output, margins | path.margins)


def _best_top(loss: Loss, P: Statistics, up_to_symmetry: bool) -> Iterator[tuple[str, Path]]:
    """Yield the paths of best-top: an order of the marginals, and how many labels are taken."""
    for order in [tuple(range(P.n))] if up_to_symmetry else permutations(range(P.n)):
        falls = {f"{i + 1} over {j + 1}": P.marginal(i) - P.marginal(j) for i, j in pairwise(order)}
        tops = [tuple(int(i in order[:k]) for i in range(P.n)) for k in range(P.n + 1)]
        for k, h in enumerate(tops):
            beats = {f"beats {digits(g)}": risk(loss, g) - risk(loss, h) for g in tops if g != h}
            yield f"{','.join(str(i + 1) for i in order)}/{k}", Path(h, falls | beats)


@dataclass(frozen=True)
class Rule:
    """A rule, given by margins that are a function of the case, or else by a list of paths."""

    max_n: int
    margins: Callable[[Cells, Case], Constraints] | None = None
    paths: Callable[[Statistics, bool], Iterator[tuple[str, Path]]] | None = None
    outputs: Outputs = SETS
    votes: bool = False
    two_stages: bool = False
    symmetric: bool = True  # permuting the labels permutes the admissible outputs
    loss: Loss | None = None  # if it consults one
    tolerates: str | None = None  # the kind of error that its margins allow for


MAX_N, MAX_N_TREE = 24, 7


def rule_named(
    name: str,
    n: int,
    error: Error | None = None,
    tables: Mapping[str, Table] = {},
    cutoff: int | None = None,
) -> Rule:
    """Return the rule of this name. With a cutoff, a linear sorting outputs its top set."""
    family, argument = rule_parts(name, n)
    slack = error.level if error and error.kind != "tv" else Fraction(0)
    match family:
        case "threshold":
            # At 0 or 1 no estimate lies beyond the threshold, so a slack would hide a tie.
            tolerates = "marginal" if 0 < argument < 1 else None
            return Rule(MAX_N, partial(_threshold, argument, slack), tolerates=tolerates)
        case "top":
            return Rule(MAX_N, partial(_top, Cells.marginal, argument, slack), tolerates="marginal")
        case "marginals" | "pick-one-label":
            share = partial(_share, SetLoss("tp / (tp + fn)", n))
            score: Score = Cells.marginal if family == "marginals" else share
            if cutoff:
                return Rule(MAX_N, partial(_top, score, cutoff, slack), tolerates="marginal")
            return Rule(
                7, partial(_sorted_by, score, slack), outputs=RANKINGS, tolerates="marginal"
            )
        case "optimal":
            loss = loss_named(argument, n, tables)
            margins, limit = partial(_optimal, loss, slack), {SETS: 14, RANKINGS: 5}[loss.outputs]
            return Rule(limit, margins, outputs=loss.outputs, loss=loss, tolerates="regret")
        case "best-top":
            if (loss := loss_named(argument, n, tables)).outputs != SETS:
                raise Rejected("best-top needs a set loss")
            return Rule(10, paths=partial(_best_top, loss), loss=loss)
    return {
        "clr": Rule(MAX_N, _calibrated, votes=True),
        "mode": Rule(20, _mode),
        "dbr": Rule(8, _dependent, two_stages=True),
        "cc": Rule(7, _chain, symmetric=False),
        "rakel": Rule(7, partial(_rakel, argument), symmetric=False),
        "beam": Rule(5, paths=lambda P, _: _beam(argument, P, [()]), symmetric=False),
        "rpc": Rule(6, partial(_sorted_by, _votes, Fraction(0)), outputs=RANKINGS, votes=True),
    }[family]


# Assumptions. Each treats all labels alike.


def _marginals(P: Cells, bound: Bound) -> Constraints:
    _, side, sign, level = bound
    excesses = {i: P.marginal(i) - level * P.one for i in P.leaders}
    return {f"marginal {i + 1} {side} {level}": sign * excess for i, excess in excesses.items()}


def _cardinality(P: Cells, bound: Bound) -> Constraints:
    mean = combination((len(group), P.marginal(group[0])) for group in P.groups)
    return {f"cardinality {bound.side} {bound.level}": bound.sign * (mean - bound.level * P.one)}


def _size(P: Cells, bound: Bound) -> Constraints:
    outside = [k for k in range(P.n + 1) if bound.sign * (k - bound.level) < 0]
    return {f"size {bound.side} {bound.level}": Form({Size(k): -1 for k in outside})}


def _gap(P: Cells, bound: Bound, sides: Output) -> Constraints:
    leads = {i: _towards(sides[i], P.marginal(i) - HALF * P.one) for i in P.leaders}
    return {f"gap {i + 1} >= {bound.level}": x - bound.level * P.one for i, x in leads.items()}


def _heavy(P: Cells, bound: Bound, mode: Output) -> Constraints:
    return {f"mode >= {bound.level}": P.chance(dict(enumerate(mode))) - bound.level * P.one}


CONVEX = {"marginal": _marginals, "cardinality": _cardinality, "size": _size}

# Each of these holds exactly when its constraints do for some choice of a bit for each label. The
# choice is part of a case.
WITH_A_CHOICE = {"gap": _gap, "mode": _heavy}
