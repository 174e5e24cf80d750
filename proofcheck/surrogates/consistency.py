"""`consistency`: whether every minimiser of a training loss is best under the user's measure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofcheck.errors import InputError, OutOfTime
from proofcheck.kernel.check import read
from proofcheck.kernel.names import Topic
from proofcheck.kernel.surrogates.certificate import SurrogateCertificate, Witness
from proofcheck.kernel.surrogates.problem import SAME
from proofcheck.kernel.surrogates.vertices import dot
from proofcheck.kernel.verdict import ConsistencyStatement, Judgement
from proofcheck.model.assumptions import Given
from proofcheck.model.own.running import stopping_users_code
from proofcheck.model.question import Question, pose
from proofcheck.model.registry import one_or_many
from proofcheck.progress import Clock, Progress
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import judged, verified
from proofcheck.worstcase.supremum import certify

from .names import NameOrFunction
from .piecewise import Solver, is_tied
from .question import SurrogateQuestion, SurrogateSetting, as_input
from .results import Calibration, Consistency, ScoredWitness
from .smooth import MINIMISERS, logarithm, minimiser_on, rule_of_minimisers, stationary_point


def consistency(
    surrogate: NameOrFunction,
    loss: NameOrFunction,
    n: int | Iterable[int] | None = None,
    *,
    link: NameOrFunction | None = None,
    given: Given = (),
    encoding: str | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Consistency:
    """Judge whether scores that minimise a surrogate are best under a loss, at some sizes.

    For example, `consistency("hinge", "f1", [2, 3])`. A loss matrix needs no `n`.
    """
    with stopping_users_code(timeout):
        setting = SurrogateSetting.of(surrogate, loss, link, given, encoding)
        sizes = setting.sizes([] if n is None else one_or_many(n))
        *_, found = growing(setting, sizes, Clock(timeout, progress))
    return found


def growing(setting: SurrogateSetting, sizes: Sequence[int], clock: Clock) -> Iterator[Consistency]:
    """Yield the result after each size. Whatever can be refused is refused before any work."""
    questions = [setting.at(n) for n in sizes]
    names, rule = setting.names, rule_of_minimisers(questions[0])
    posed = [pose(rule, setting.loss, n, setting.given) for n in sizes] if rule else []
    for as_a_rule in posed:
        as_a_rule.require_solvable()
    found = Consistency(
        surrogate=names["surrogate"],
        link=names["link"],
        loss=names["loss"],
        given=setting.given,
        verdict=Verdict.UNDECIDED,
        results=(),
        conventions=setting.conventions,
    )
    if posed:
        score = MINIMISERS[found.surrogate.partition(":")[0]]
        rule = posed[0].rule.name
        step = f"Each score of a minimiser is {score}. So the link gives what {rule} does."
        found = replace(found, rule=rule, trusts=(step,))
    for place, question in enumerate(questions):
        result = (
            _by_rule(found.surrogate, posed[place], clock)
            if posed
            else calibration(question, clock)
        )
        found = replace(found, results=(*found.results, result))
        yield (found := replace(found, verdict=judgement_on(found, sizes).verdict))


def judgement_on(found: Consistency, sizes: Sequence[int], is_consistent: bool = True) -> Judgement:
    """Ask the gate whether the surrogate is consistent, or else inconsistent, at each size."""
    topic = Topic(found.rule, found.loss, found.given) if found.rule else None
    names = found.surrogate, found.link, found.loss, found.given
    statement = ConsistencyStatement(*names, min(sizes), is_consistent, topic)
    return judged(
        statement, [verified(x.certificate) for x in found.results if x.certificate], sizes
    )


def _by_rule(surrogate: str, question: Question, clock: Clock) -> Calibration:
    worst = certify(question, clock)
    shown, P = worst.witness, worst.witness.distribution
    h, g = (shown.outputs.to_json(x) for x in (shown.prediction, shown.best))
    witness = ScoredWitness(
        {y: Fraction(mass) for y, mass in P.to_json().items()},
        minimiser_on(surrogate, P),
        h if isinstance(h, str) else tuple(h),
        g if isinstance(g, str) else tuple(g),
        shown.regret,
        shown.tied,
    )
    result = Calibration(n=worst.n, lower=worst.lower, upper=worst.upper, witness=witness)
    return replace(
        result, certificate=worst.certificate, reason="Time ran out." if worst.timed_out else None
    )


def calibration(question: SurrogateQuestion, clock: Clock) -> Calibration:
    unknown = Calibration(n=question.n, lower=Fraction(0), upper=None)
    if question.problem.kinds <= {"max"}:
        try:
            return result_of(
                question, Solver(question, clock).at_level(Fraction(0), with_constant=True)
            )
        except OutOfTime:
            return replace(unknown, reason="Time ran out.")
    try:
        witness = as_input(lambda: stationary_point(question, clock))
    except InputError as error:
        return replace(unknown, reason=f"No exact check applies: {error}.")
    if witness:
        return result_of(question, question.certificate([witness._asdict()]))
    if clock.is_up:
        return replace(unknown, reason="Time ran out.")
    return replace(unknown, reason="No stationary point that was tried errs, which proves nothing.")


def result_of(question: SurrogateQuestion, certificate: str) -> Calibration:
    """Return what the kernel finds in a certificate about one level."""
    fact, proof = verified(certificate), read(certificate)
    assert isinstance(proof, SurrogateCertificate)
    witness = _shown(question, proof.witnesses[0])
    level, lower = fact.segments[0][:2] if fact.segments else (Fraction(0), fact.at_zero)
    return Calibration(
        n=question.n,
        level=level,
        lower=lower,
        upper=lower if fact.segments else None,
        constant=fact.constant,
        witness=witness,
        certificate=certificate,
    )


def _shown(question: SurrogateQuestion, witness: Witness) -> ScoredWitness:
    problem = question.problem
    masses = problem.regret_on(witness)[0]
    risks = {output: dot(row, masses) for output, row in problem.losses.items()}
    best = min([witness.rival, *risks], key=risks.__getitem__)

    def output(spelt: str) -> Any:
        return tuple(map(int, spelt)) if question.has_rankings else spelt

    if problem.claim.link == SAME:
        own = {h: dot(values, masses) for _, values, h in problem.options}
        tied = sum(risk <= own[witness.prediction] for risk in own.values()) > 1
    else:
        tied = is_tied(problem, witness.scores, witness.prediction)
    scores = tuple(map(logarithm if problem.is_logarithmic else str, witness.scores))
    regret = risks[witness.prediction] - risks[best]
    return ScoredWitness(
        witness.masses, scores, output(witness.prediction), output(best), regret, tied
    )
