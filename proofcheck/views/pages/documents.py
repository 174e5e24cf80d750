"""A theorem as a document that stands alone: its terms, its statement and its proof."""

from collections.abc import Iterator, Mapping

from proofcheck import __version__
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.names import SET_LOSSES, cutoff_parts, rule_parts, set_loss_formula
from proofcheck.prover.theorem import Theorem
from proofcheck.views.blocks import Block, Command, Heading, InlineMath, Paragraph, section
from proofcheck.views.meanings import LOSSES

from .theorems import theorem_page

SETTING = (
    "There are n labels. A labelling y says which of them are relevant, and is drawn from a "
    "distribution. The marginal of a label is its chance of being relevant. The risk of an output "
    "is its mean loss, and its regret is its risk minus the least risk of any output. The supremum "
    "is over all distributions, and over all outputs that the rule may give on them."
)
COUNTS = (
    "Of the predicted labels, tp are relevant and fp are not. Of the others, fn are relevant and "
    "tn are not. With 0/0 read as 0, the loss"
)
RULES = {
    "threshold": "predicts the labels whose marginal exceeds {}, and perhaps those at that level",
    "top": "predicts {} labels of the largest marginals",
    "marginals": "sorts the labels by their marginals",
    "pick-one-label": "sorts the labels by their mean share of the relevant labels",
    "mode": "predicts a labelling of the largest probability",
    "optimal": "predicts a set of the least risk under the loss {}",
    "clr": "gives a label its marginal, and from each other label the chance that it is the "
    "relevant one where the two differ, or 1/2 if they never do. It predicts the labels whose "
    "total exceeds the expected number of irrelevant labels, and perhaps those at that level",
}


def theorem_document(theorem: Theorem) -> Iterator[Block]:
    title, *page, command = theorem_page(theorem, explain=True)
    assert isinstance(title, Heading) and isinstance(command, Command)  # noqa: PT018
    yield from (Heading(1, title.text), section("Definitions"), Paragraph(SETTING))
    try:
        yield from _definitions(theorem)
    except Rejected:  # a user's function
        yield Paragraph(f"The manual of proofcheck defines {theorem.rule} and {theorem.loss}.")
    yield from page
    yield from how_to_repeat(command) if theorem.certificates() else ()
    if theorem.certificate:
        yield Paragraph("With --coq, the last command has Coq check the proof for every n too.")


def how_to_repeat(command: Command) -> Iterator[Block]:
    yield section("What the machine checked")
    yield Paragraph(
        f"proofcheck {__version__} wrote this text from its certificates, which its kernel "
        "checked in exact arithmetic. These commands write and check them again."
    )
    yield from (Command(f"{command.line} --certificate proof"), Command("proofcheck verify proof"))


def _definitions(theorem: Theorem) -> Iterator[Block]:
    family, argument = rule_parts(theorem.rule, read=str)
    if family in RULES:
        yield Paragraph(f"The rule {theorem.rule} {RULES[family].format(argument)}.")
    yield loss_definition(theorem.loss, dict(theorem.parameters))
    if theorem.ratio:
        yield Paragraph("The supremum is of the risk over the least risk, in place of the regret.")


def loss_definition(loss: str, parameters: Mapping[str, str] = {}) -> Paragraph:
    if loss in LOSSES.keys() - SET_LOSSES:
        return Paragraph(f"The loss {loss} is {LOSSES[loss]}. Rank 1 is best.")
    try:
        count, formula = cutoff_parts(loss, str) or (None, loss)
        term = InlineMath(set_loss_formula(formula, parameters))
    except Rejected:  # a matrix, a user's function or a rarer loss
        return Paragraph(f"The loss {loss} is as its file or the manual of proofcheck defines it.")
    top = f"A ranking predicts its first {count} labels. " if count else ""
    return Paragraph((f"{top}{COUNTS} {loss} is ", term, "."))
