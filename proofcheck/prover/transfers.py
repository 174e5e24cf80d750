"""How much regret under one loss a given regret under another allows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.surrogates.problem import SAME
from proofcheck.model.assumptions import Given
from proofcheck.model.estimates import ErrorBound
from proofcheck.model.losses import LossLike, as_loss
from proofcheck.model.outputs import SETS
from proofcheck.model.question import Question, pose
from proofcheck.model.registry import is_own
from proofcheck.model.rules.best import optimal_for
from proofcheck.notebook import ShownInNotebook
from proofcheck.progress import Clock
from proofcheck.surrogates.functions import at_levels, require_piecewise_linear, whole_function
from proofcheck.surrogates.question import SurrogateQuestion
from proofcheck.surrogates.results import Calibration
from proofcheck.worstcase.envelope import Corner
from proofcheck.worstcase.result import WorstCase, stem_of
from proofcheck.worstcase.supremum import certify, checked_by_kernel
from proofcheck.worstcase.transfer import transfer_certificate

MAX_N_WHOLE = 10


@dataclass(frozen=True, kw_only=True)
class Transfer(ShownInNotebook):
    """The largest regret under `target` of any output whose regret under `source` is at most D.

    `values` has a worst case for each D that was asked for. If none was, `points` are the corners
    (D, value) of the whole function, and `envelope` those of its concave envelope. Two points at
    one D are a jump. Past the last point both stay level.

    If the source is a surrogate with a `link`, or a loss has other outputs than sets or rankings,
    the levels that were asked for are in `calibrations`, and not in `values`.
    """

    _page = "transfers.transfer_page"

    source: str
    target: str
    n: int
    given: tuple[str, ...]
    conventions: tuple[str, ...] = field(repr=False)
    values: dict[Fraction, WorstCase] = field(default_factory=dict, hash=False)
    points: tuple[Corner, ...] = ()
    envelope: tuple[Corner, ...] = ()
    certificate: str | None = field(default=None, repr=False)
    link: str | None = None
    calibrations: tuple[Calibration, ...] = ()

    def certificates(self) -> dict[str, str]:
        """Return the evidence by file name."""
        words = ["transfer", self.source, self.target, *filter(None, [self.link]), *self.given]
        if self.certificate:
            return {f"{stem_of(*words)}-n{self.n}.json": self.certificate}
        files = {f"{stem_of(*words, str(x.level))}-n{self.n}.json": x for x in self.calibrations}
        named = files | {worst.file_name: worst for worst in self.values.values()}
        return {name: str(result.certificate) for name, result in named.items()}

    def results_json(self) -> list[dict[str, Any]]:
        if self.points:
            curves = {"points": self.points, "envelope": self.envelope}
            listed = {name: [list(map(str, x)) for x in curve] for name, curve in curves.items()}
            return [{"n": self.n, **listed, "certified": True}]
        results = [{"delta": str(delta)} | worst.to_json() for delta, worst in self.values.items()]
        results += [{"delta": str(x.level)} | x.to_json() for x in self.calibrations]
        left_out = "tie_free", "constant"
        return [{key: x for key, x in result.items() if key not in left_out} for result in results]

    def to_json(self) -> dict[str, Any]:
        names = {"command": "transfer", "source": self.source, "target": self.target}
        names |= {"link": self.link} if self.link else {}
        terms = {"given": list(self.given), "conventions": list(self.conventions)}
        return {**names, **terms, "results": self.results_json()}


def pose_transfer(
    source: LossLike, target: LossLike, n: int, given: Given, levels: Sequence[Fraction]
) -> Question:
    """Return the question of a transfer, or refuse it. A function takes the other loss's kind."""
    is_named = not callable(target) and not is_own(str(target))
    known = as_loss(source, as_loss(target).outputs if is_named else SETS)
    if is_named and (other := as_loss(target)).outputs != known.outputs:
        raise InputError(f"{known.name} and {other.name} must both be for sets, or for rankings")
    question = pose(optimal_for(known), target, n, given)
    if question.independent:
        raise InputError("a transfer is certified for linear assumptions, and not for independence")
    if min(levels, default=0) < 0:
        raise InputError(f"a regret is at least 0; got {min(levels)}")
    if not levels and n > MAX_N_WHOLE:
        raise LimitError(f"a whole transfer is limited to n <= {MAX_N_WHOLE}; ask for some levels")
    question.require_solvable()
    return question


def transferred(question: Question, levels: Sequence[Fraction], clock: Clock) -> Transfer:
    outline = Transfer(
        source=question.rule.losses[0].name,
        target=question.loss.name,
        n=question.n,
        given=question.assumed,
        conventions=tuple(dict.fromkeys(x for loss in question.losses for x in loss.conventions)),
    )
    if levels:
        questions = {
            level: replace(question, error=ErrorBound("regret", level)) for level in levels
        }
        return replace(outline, values={x: certify(asked, clock) for x, asked in questions.items()})
    question.check_losses()
    certificate = transfer_certificate(question, clock)
    segments = checked_by_kernel(certificate, question, clock).segments
    points = _corners([point for segment in segments for point in (segment[:2], segment[2:])])
    return replace(outline, points=points, envelope=_concave(points), certificate=certificate)


def calibrated(question: SurrogateQuestion, levels: Sequence[Fraction], clock: Clock) -> Transfer:
    """Return the transfer from a surrogate, or from a loss whose outputs are of another kind."""
    claim = question.claim
    if min(levels, default=0) < 0:
        raise InputError(f"a regret is at least 0; got {min(levels)}")
    require_piecewise_linear(question)
    outline = Transfer(
        source=claim["surrogate"],
        target=claim["loss"],
        n=question.n,
        given=tuple(claim["given"]),
        conventions=question.conventions,
        link=None if claim["link"] == SAME else claim["link"],
    )
    if levels:
        return replace(outline, calibrations=tuple(at_levels(question, list(levels), clock)))
    certificate, segments = whole_function(question, clock)
    *points, (end, top) = _corners([x for segment in segments for x in (segment[:2], segment[2:])])
    points.append((min(end, points[-1][0] * 5 / 4 or end), top))  # the last part is level
    return replace(
        outline, points=tuple(points), envelope=_concave(points), certificate=certificate
    )


def _turn(a: Corner, b: Corner, c: Corner) -> Fraction:
    """Return a number that is positive if the way through the three points bends upwards."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _corners(points: Sequence[Corner]) -> tuple[Corner, ...]:
    distinct = list(dict.fromkeys(points))
    bends = (b for (a, b), (_, c) in pairwise(pairwise(distinct)) if _turn(a, b, c))
    return distinct[0], *bends, distinct[-1]


def _concave(points: Sequence[Corner]) -> tuple[Corner, ...]:
    hull: list[Corner] = []
    for point in points:
        while len(hull) > 1 and _turn(hull[-2], hull[-1], point) >= 0:
            hull.pop()
        hull.append(point)
    return tuple(hull)
