"""The claim of a certificate, as a Coq statement about Definitions.v.

This is the part of a translation that a reader has to compare with the claim. An error in any
other part can only make Coq reject a true theorem.
"""

from fractions import Fraction
from typing import Any, NamedTuple

from proofcheck.kernel import Rejected
from proofcheck.kernel.all_n.certificate import LossClaim, RegretClaim
from proofcheck.kernel.expression import Expression, parse
from proofcheck.kernel.names import (
    COUNTS,
    SET_LOSSES,
    Bound,
    assumption_parts,
    cutoff_parts,
    error_parts,
    rule_parts,
    set_loss_formula,
)

from .formulas import as_real

_OUTCOMES = "tp fp fn tn"
_NAMED_LOSSES = "hamming", "subset", "f1", "jaccard"  # those that Definitions.v has
_IN_A_LOSS = (
    {name: name for name in _OUTCOMES.split()}
    | {"n": "(tp + fp + fn + tn)"}
    | {name: f"({name} {_OUTCOMES})" for name in _NAMED_LOSSES}
)
_ASSUMPTIONS = {"marginal": "marginals_are", "cardinality": "cardinality_is", "size": "sizes_are"}
_SCORES = {"marginals": "marginal", "pick-one-label": "label_share"}
UNBOUNDED = "unbounded"


class AtCutoff(NamedTuple):
    """A rule that sorts by a score, under precision or recall at k."""

    rule: str
    measure: str
    k: int


def regret_statements(claim: RegretClaim) -> list[str]:
    """One for the lower bound and one for the upper, and one more if that is strict."""
    statements = []
    if claim.lower is not None:
        statements.append(_statement(claim, "approaches", claim.lower, claim.tie_free))
    if (upper := claim.finite_upper) is not None:
        statements.append(_statement(claim, "at_most", upper, untied=False))
        if claim.strict:
            statements.append(_statement(claim, "below", upper, untied=True))
    return statements


def is_unbounded(claim: RegretClaim) -> bool:
    return claim.ratio and claim.lower == UNBOUNDED


def _statement(claim: RegretClaim, relation: str, bound: str, untied: bool) -> str:
    given = "; ".join(map(_assumption, conditions(claim)))
    if at_k := at_cutoff(claim):
        sorts = f"(sorts_without_tie_at {at_k.k})" if untied else "sorts"
        rule = _on_scores(_SCORES[at_k.rule], error_level(claim), sorts)
        risks = f"(ranking_risks {rule} ({at_k.measure}_loss_at {at_k.k}) [{given}] n)"
    else:
        subject = f"{_set_rule(claim, untied)} {_loss(claim.loss)} [{given}] n"
        risks = f"(set_risks {subject})"

    scope = f"forall n, ({claim.start} <= n)%nat ->\n   "
    if claim.ratio and bound == UNBOUNDED:
        return f"{scope} ratio_unbounded {risks}"
    value = as_real(parse(bound, ["n"]), {"n": "(INR n)"})
    if claim.ratio or at_k:
        return f"{scope} {'ratio' if claim.ratio else 'excess'}_{relation} {risks} ({value})"
    return f"{scope} regret_{relation} {subject} ({value})"


def loss_statement(claim: LossClaim) -> str:
    smaller, larger = (f"loss_on n {_own_loss(side)} y h" for side in sides(claim))
    return (
        f"forall n, ({claim.start} <= n)%nat -> forall y h, length y = n -> length h = n ->\n"
        f"    {smaller}\n    <= {larger}"
    )


def sides(claim: LossClaim) -> list[Expression]:
    return [parse(side, [*COUNTS, *SET_LOSSES]) for side in (claim.smaller, claim.larger)]


def conditions(claim: RegretClaim) -> list[Bound]:
    parts = [part for text in claim.given for part in assumption_parts(text)]
    if not all(x.quantity in _ASSUMPTIONS and isinstance(x.level, Fraction) for x in parts):
        raise Rejected(f"the assumptions {' and '.join(claim.given)} have no translation")
    return parts


def known_rule(name: str) -> tuple[str, Any]:
    """The rule's family and argument, if Definitions.v has the rule."""
    match parts := rule_parts(name):
        case ("threshold", Fraction()) | ("top", int()) | ("optimal", str()):
            return parts
        case ("clr" | "mode", None):
            return parts
    raise Rejected(f"the rule {name!r} has no translation")


def at_cutoff(claim: RegretClaim) -> AtCutoff | None:
    if not (parts := cutoff_parts(claim.loss)):
        return None
    if (rule := rule_parts(claim.rule)[0]) not in _SCORES:
        raise Rejected(f"the rule {claim.rule!r} has no translation under a loss at K")
    return AtCutoff(rule, "recall" if claim.loss.startswith("recall@") else "precision", parts[0])


def error_level(claim: RegretClaim) -> Fraction | None:
    """By how much each score may be off, if the rule is run on estimates."""
    if claim.error is None:
        return None
    kind, level = error_parts(claim.error)
    if kind != "marginal" or rule_parts(claim.rule)[0] not in ("threshold", "top", *_SCORES):
        raise Rejected(f"the error {claim.error!r} has no translation for this rule")
    return level


def _on_scores(score: str, error: Fraction | None, decision: str) -> str:
    if error is None:
        return f"(on_true {score} {decision})"
    return f"(on_estimated {score} ({as_real(error)}) {decision})"


def _set_rule(claim: RegretClaim, untied: bool) -> str:
    """With an error, a tie is one among the estimates."""
    resolved = "(without_ties {})" if untied else "{}"
    if (error := error_level(claim)) is None:
        return resolved.format(_rule(claim.rule))
    family, argument = known_rule(claim.rule)
    decision = f"({'largest' if family == 'top' else 'exceeding'} ({as_real(Fraction(argument))}))"
    return _on_scores("marginal", error, resolved.format(decision))


def _rule(name: str) -> str:
    match known_rule(name):
        case "threshold", level:
            return "br" if level == Fraction(1, 2) else f"(threshold ({as_real(level)}))"
        case "top", count:
            return f"(top {count})"
        case "optimal", loss:
            return f"(optimal {_loss(loss)})"
    return known_rule(name)[0]


def _loss(name: str) -> str:
    return name if name in _NAMED_LOSSES else _own_loss(set_loss_formula(name))


def _own_loss(formula: Expression) -> str:
    return f"(fun {_OUTCOMES} => {as_real(formula, _IN_A_LOSS)})"


def _assumption(part: Bound) -> str:
    level = as_real(part.level)
    relation = f"{level} <= x" if part.sign > 0 else f"x <= {level}"
    return f"{_ASSUMPTIONS[part.quantity]} (fun x => {relation})"
