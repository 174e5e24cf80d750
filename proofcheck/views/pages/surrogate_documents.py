"""A surrogate's verdict as a document that stands alone, with the working of a counterexample.

Every number in it comes from the kernel's own definitions.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from proofcheck.checking.calibrated import values_at
from proofcheck.kernel.surrogates.problem import Problem
from proofcheck.kernel.surrogates.vertices import dot
from proofcheck.surrogates.functions import embedded_loss
from proofcheck.surrogates.question import SurrogateQuestion, SurrogateSetting
from proofcheck.surrogates.results import Consistency, ScoredWitness
from proofcheck.views.blocks import (
    Block,
    Bullets,
    Command,
    Heading,
    Math,
    Paragraph,
    Proved,
    Table,
    Text,
    section,
)

from .documents import how_to_repeat, loss_definition
from .surrogates import answer, consistency_page, worst_of

SETTING = (
    "An outcome y says which of n labels are relevant, and is drawn from a distribution. A model "
    "gives scores u, and a link turns them into an output. The risk of an output is its mean loss, "
    "and its regret is its risk minus the least risk of any output. A surrogate is consistent if, "
    "on every distribution, all scores that minimise its mean give outputs without regret."
)
SIGNS = "Let s_i be 1 if label i is relevant, and -1 otherwise. The surrogate {} is"
_SLACK, _PAIRS = r"\max(0, 1 - s_i u_i)", r"\sum_{y_i > y_j}"
_ENTROPY = r"\sum_i y_i \log \sum_j e^{u_j - u_i}"
SURROGATES = {
    "hinge": rf"\frac{{1}}{{n}} \sum_i {_SLACK}",
    "max-hinge": rf"\max_i {_SLACK}",
    "lovasz": r"\int_0^\infty f(\{i : 1 - s_i u_i > t\}) \, dt",
    "pairwise-hinge": rf"{_PAIRS} \max(0, 1 - u_i + u_j)",
    "weston-watkins": rf"{_PAIRS} \max(0, 1 - u_i + u_j)",
    "crammer-singer": r"\max_{y_i > y_j} \max(0, 1 - u_i + u_j)",
    "structured-hinge": r"\max_g \, (f(y, g) + u_g - u_y)",
    "logistic": r"\frac{1}{n} \sum_i W^{y_i} \log(1 + e^{-s_i u_i})",
    "exponential": r"\frac{1}{n} \sum_i e^{-s_i u_i}",
    "squared": r"\frac{1}{n} \sum_i (s_i - u_i)^2",
    "softmax": _ENTROPY,
    "normalized-softmax": rf"\frac{{1}}{{\max(1, \sum_i y_i)}} {_ENTROPY}",
    "pairwise-logistic": rf"{_PAIRS} \log(1 + e^{{u_j - u_i}})",
    "pairwise-exponential": rf"{_PAIRS} e^{{u_j - u_i}}",
    "lsep": rf"\log\Big(1 + {_PAIRS} e^{{u_j - u_i}}\Big)",
    "zlpr": r"\log\Big(1 + \sum_{y_i = 1} e^{-u_i}\Big) + "
    r"\log\Big(1 + \sum_{y_j = 0} e^{u_j}\Big)",
}
ARGUMENTS = {
    "lovasz": "Here f(S) is the loss {} of the output that is wrong on the labels in S.",
    "structured-hinge": "There is a score for each labelling g, and f is the loss {}.",
    "logistic": "Here W is {}.",
}
LINKS = {
    "sign": "predicts the labels whose score is above 0",
    "threshold": "predicts the labels whose score is above {}",
    "sort": "ranks the labels by falling score, and an output lists each label's rank",
    "argmax": "gives the output of the largest score",
    "band": "follows the signs of the scores, but abstains where one is within {} of 0",
}


def consistency_document(found: Consistency, setting: SurrogateSetting) -> Iterator[Block]:
    title, *_, command = consistency_page(found)
    assert isinstance(title, Heading) and isinstance(command, Command)  # noqa: PT018
    yield from (Heading(1, title.text), section("Definitions"), Paragraph(SETTING))
    yield from (*_definitions(found), Bullets(found.conventions), section("Result"))
    if (worst := worst_of(found)) and (witness := worst.witness):
        name = f"{found.surrogate} under {found.loss} loss"
        yield Proved(name, f"At n = {worst.n} the surrogate is not consistent.")
        yield from _counterexample(found, setting.at(worst.n), witness)
        yield Paragraph(answer(found).partition(": ")[2].capitalize())
    else:
        yield from (Paragraph(answer(found)), *_on_trust(found))
    yield from how_to_repeat(command) if found.certificates() else ()


def _on_trust(found: Consistency) -> Iterator[Block]:
    return (Paragraph(f"The kernel does not check this step. {step}") for step in found.trusts)


def _definitions(found: Consistency) -> Iterator[Block]:
    family, _, argument = found.surrogate.partition(":")
    if family in SURROGATES:
        yield from (Paragraph(SIGNS.format(found.surrogate)), Math(SURROGATES[family]))
    if family in ARGUMENTS:
        yield Paragraph(ARGUMENTS[family].format(argument or 1))
    family, _, argument = found.link.partition(":")
    if family in LINKS:
        yield Paragraph(f"The link {found.link} {LINKS[family].format(argument)}.")
    yield loss_definition(found.loss)


def _counterexample(
    found: Consistency, question: SurrogateQuestion, witness: ScoredWitness
) -> Iterator[Block]:
    problem = question.problem
    masses = [witness.distribution.get(y, Fraction(0)) for y in problem.outcomes]

    def table(title: str, rows: Iterable[tuple[str, Sequence[Fraction]]]) -> Table:
        """Each row has a value for each outcome that has mass, and then their mean."""
        shown = [k for k, mass in enumerate(masses) if mass]
        lines: list[list[Text]] = [["probability", *(str(masses[k]) for k in shown), ""]]
        lines += [[name, *(str(x[k]) for k in shown), str(dot(x, masses))] for name, x in rows]
        return Table([title, *(problem.outcomes[k] for k in shown), "mean"], lines)

    scores = f"u = ({', '.join(witness.scores)})"
    yield from (section("Proof"), Paragraph(f"Take the distribution below, and {scores}."))
    if found.trusts:
        yield table("outcome", ())
        yield from _on_trust(found)
    elif problem.kinds <= {"max"}:
        values = values_at(problem.terms, map(Fraction, witness.scores))
        yield table("surrogate at u, by outcome", [(scores, values)])
        least = min(dot(tuple(x.values.values()), masses) for x in embedded_loss(question))
        yield Paragraph(
            "The mean of the surrogate is convex and piecewise linear, so it is least at a vertex "
            f"of its pieces. The least mean over all those vertices is {least}, so u minimises it."
        )
    else:
        slopes = problem.gradients(tuple(_as_checked(problem, x) for x in witness.scores))
        rows = ((f"in score {i}", x) for i, x in enumerate(slopes, start=1))
        yield table("derivative, by outcome", rows)
        yield Paragraph("The mean is convex and has the gradient 0 at u, so u minimises it.")
    own, best = ("".join(map(str, h)) for h in (witness.prediction, witness.best))
    verb = "has a tie, and may give" if witness.tied else "gives"
    yield Paragraph(f"The link {verb} {own}. Compare that with the output {best}.")
    yield table("loss, by outcome", ((f"of {h}", problem.losses[h]) for h in (own, best)))
    yield Paragraph(f"So the regret is {witness.regret}, which is above 0.")


def _as_checked(problem: Problem, score: str) -> Fraction:
    """The kernel takes exp(u) if the surrogate has exponentials."""
    if problem.is_logarithmic and score == "0":
        return Fraction(1)
    return Fraction(score.removeprefix("log(").removesuffix(")"))
