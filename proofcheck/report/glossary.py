"""The words of a report, for a reader who has not used the tool."""

import re
from collections.abc import Iterator

from proofcheck.views.blocks import Badge, Block, Bullets, Heading, Strong
from proofcheck.views.meanings import LOSSES

VERDICTS = {
    "proved": "holds for every number of labels in its scope",
    "verified": "holds for every instance at the listed sizes, which says nothing of others",
    "supported": "agrees within sampling error, which is no proof",
    "refuted": "has a counterexample",
    "undecided": "was not settled",
    "not run": "needs a library that was not installed where this report was made",
}
TERMS = {
    "labelling": "which of the n labels are relevant, as bits with label 1 first",
    "marginal": "the probability that one label is relevant",
    "F-measure": "twice the relevant predicted labels, over the predicted plus the relevant ones, "
    "or 1 if there are none. It is also called Dice, and F loss is 1 minus it",
    "risk": "the expected loss of an output, under one distribution of labellings",
    "regret": "an output's risk minus the least risk of any output",
    "worst case": "the supremum of a rule's regret over all distributions and tie-breaks",
    "margin": "a quantity that is at least 0 exactly when the rule may make a decision",
    "tie": "a margin of 0, so that the rule has more than one output",
    "witness": "a distribution that reaches the worst case, or approaches it as ε falls to 0",
    "certificate": "a file with the numbers that prove a bound",
    "kernel": "the small program in this folder that checks certificates",
}
RULES = {
    "br": "binary relevance: the labels whose marginal exceeds 1/2",
    "threshold": "the labels whose marginal exceeds a given level",
    "top": "so many labels of largest marginal",
    "mode": "the likeliest labelling",
    "cc": "a classifier chain: each label in turn, given the decisions before it",
    "beam": "the chain, keeping so many of the likeliest prefixes",
    "dbr": "dependent binary relevance: each label again, given br's decisions on the others",
    "rakel": "the likeliest values of each block of consecutive labels",
    "gfm": "the general F-measure maximiser: a labelling of least risk under f1 loss",
    "optimal": "an output of least risk under the named loss",
    "best-top": "the best of the sets of the labels of largest marginal",
    "clr": "calibrated label ranking: the labels whose pairwise votes beat an artificial label's",
    "clr-hard": "clr with votes of 0 or 1",
    "marginals": "the ranking by marginal",
    "pick-one-label": "the ranking by a label's expected share of the relevant labels",
    "rpc": "ranking by pairwise comparison: the ranking by the sum of votes",
    "rpc-hard": "rpc with votes of 0 or 1",
}
EVIDENCE = {
    "certificate": "a file that the kernel has checked, with exact arithmetic and no solver",
    "coq": "a theorem that the Coq proof assistant accepted while this report was made",
    "smt": "the solver Z3 found no counterexample",
    "symbolic": "formulas that SymPy derived from the definitions",
    "exhaustive": "every instance of a size was evaluated exactly",
    "sampling": "an estimate in floating point",
}


def glossary(text: str, verdicts: list[str]) -> Iterator[Block]:
    """Explain those rules, losses and kinds of evidence that the report's text mentions."""
    yield Heading(2, "Glossary", "glossary")
    yield from (_defined(TERMS), Heading(4, "Verdicts"), meanings(verdicts))
    for title, terms in ("Rules", RULES), ("Losses", LOSSES), ("Kinds of evidence", EVIDENCE):
        if used := {x: terms[x] for x in terms if re.search(rf"\b{x}\b", text, re.IGNORECASE)}:
            yield from (Heading(4, title), _defined(used))


def meanings(verdicts: list[str]) -> Bullets:
    return Bullets([(Badge(verdict), f" {VERDICTS[verdict]}.") for verdict in verdicts])


def _defined(terms: dict[str, str]) -> Bullets:
    return Bullets([(Strong(term), f": {meaning}.") for term, meaning in terms.items()])
