"""The claim of a certificate, as a Coq statement about Definitions.v.

This is the part of a translation that a reader has to compare with the claim. An error in any
other part can only make Coq reject a true theorem.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

from proofcheck.kernel import Rejected
from proofcheck.kernel.all_n.certificate import LossClaim, RegretClaim
from proofcheck.kernel.expression import Call, Expression, parse
from proofcheck.kernel.names import (
    COUNTS,
    SET_LOSSES,
    Bound,
    conditions_in,
    cutoff_parts,
    error_parts,
    parts_for_all_n,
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
_WITHOUT_A_SIDE = {"gap": "gap_at_least", "mode": "mode_at_least"}
_RANKING_LOSSES = {"rank": "rank_loss", "coverage": "coverage", "search-length": "search_length"}
_SCORES = {"marginals": "marginal", "pick-one-label": "label_share"}
UNBOUNDED = "unbounded"


class AtCutoff(NamedTuple):
    """A rule that sorts by a score, under precision or recall at k."""

    rule: str
    measure: str
    k: int | str


class Terms:
    """The parts of a claim. If it `is_ranged`, its levels are formulas in n and the parameters.

    `order` is that of the real parameters, each of whose cuts may depend on those before it.
    """

    def __init__(
        self, claim: RegretClaim, is_ranged: bool = False, order: Sequence[str] = ()
    ) -> None:
        self.claim, self.is_ranged, sorts = claim, is_ranged, dict(claim.parameters)
        self.wholes = [name for name in sorts if sorts[name] == "whole"]
        self.reals = list(order)
        if set(order) != sorts.keys() - self.wholes:
            raise Rejected("cuts must be given for the real parameters, and for no others")
        self.letters = [*self.wholes, *self.reals]
        self.names = {x: f"(INR {x})" for x in ["n", *self.wholes]} | {x: x for x in self.reals}
        self.read = self.formula if is_ranged else None

    def formula(self, text: str) -> Expression:
        return parse(text, self.names)

    def real(self, formula: Expression | int) -> str:
        return as_real(Fraction(formula) if isinstance(formula, int) else formula, self.names)

    @property
    def binders(self) -> str:
        """They name n and the parameters."""
        groups = [(["n", *self.wholes], "nat"), (self.reals, "R")]
        return " ".join(f"({' '.join(names)} : {sort})" for names, sort in groups if names)

    @property
    def comparisons(self) -> list[tuple[Expression, bool, Expression]]:
        """Each has its smaller side, whether it is strict, and its larger side."""
        conditions = conditions_in(self.claim.where, self.letters)
        sides = (cast(Call, condition.margin).arguments for condition in conditions)
        return [(low, x.is_strict, high) for x, (high, low) in zip(conditions, sides)]

    @property
    def conditions(self) -> list[Bound]:
        return [x for text in self.claim.given for x in parts_for_all_n(text, self.read)]

    @property
    def rule(self) -> tuple[str, Any]:
        """The rule's family and argument, if Definitions.v has it as a rule for sets."""
        family, argument = rule_parts(self.claim.rule, read=self.read)
        if family not in ("threshold", "top", "optimal", "clr", "mode", "cc", "dbr", "rakel"):
            raise Rejected(f"the rule {self.claim.rule!r} has no translation")
        return family, Fraction(argument) if isinstance(argument, int) else argument

    @property
    def at_cutoff(self) -> AtCutoff | None:
        claim = self.claim
        if not (parts := cutoff_parts(claim.loss, self.read)):
            return None
        if (rule := rule_parts(claim.rule, read=self.read)[0]) not in _SCORES:
            raise Rejected(f"the rule {claim.rule!r} has no translation under a loss at K")
        if parts[0] in self.reals:
            raise Rejected("a parameter that counts labels must be whole")
        return AtCutoff(
            rule, "recall" if claim.loss.startswith("recall@") else "precision", parts[0]
        )

    @property
    def error(self) -> Expression | None:
        """By how much each score may be off, or else the risk of a rule that minimises one."""
        claim = self.claim
        if claim.error is None:
            return None
        kind, level = error_parts(claim.error, read=self.read)
        rules = {"marginal": ("threshold", "top", *_SCORES), "regret": ("optimal",)}
        if rule_parts(claim.rule, read=self.read)[0] not in rules.get(kind, ()):
            raise Rejected(f"the error {claim.error!r} has no translation for this rule")
        return level

    @property
    def is_unbounded(self) -> bool:
        return self.claim.ratio and self.claim.lower == UNBOUNDED

    def statements(self) -> list[str]:
        """Return one for the lower bound and one for the upper, and one more if that is strict."""
        claim, statements = self.claim, []
        if claim.lower is not None:
            statements.append(self._statement("approaches", claim.lower, claim.tie_free))
        if (upper := claim.finite_upper) is not None:
            statements.append(self._statement("at_most", upper, untied=False))
            if claim.strict:
                statements.append(self._statement("below", upper, untied=True))
        return statements

    def equality(self) -> str:
        """Return one statement that says that the supremum of the regret is the upper bound."""
        claim, given = self.claim, "; ".join(map(self._assumption, self.conditions))
        if claim.loss in _RANKING_LOSSES:
            rule = self._on_scores(_SCORES[claim.rule], "sorts")
            risks = f"(ranking_risks {rule} {_RANKING_LOSSES[claim.loss]} [{given}] n)"
        else:
            risks = f"(set_risks {self._set_rule(False)} {self._loss(claim.loss)} [{given}] n)"
        about = f"{risks} ({self.real(self.formula(str(claim.upper)))})"
        return (
            f"{self._scope().rstrip()}\n  excess_approaches {about} /\\\n  excess_at_most {about}"
        )

    def _scope(self) -> str:
        if not self.is_ranged:
            return f"forall n, ({self.claim.start} <= n)%nat ->\n   "
        premises = [f"({self.claim.start} <= n)%nat", *(f"(1 <= {k})%nat" for k in self.wholes)]
        premises += [f"({at_k.k} <= n)%nat"] if (at_k := self.at_cutoff) else []
        premises += [
            f"{self.real(low)} {'<' if is_strict else '<='} {self.real(high)}"
            for low, is_strict, high in self.comparisons
        ]
        return f"forall {self.binders}, {' -> '.join(premises)} ->\n   "

    def _statement(self, relation: str, bound: str, untied: bool) -> str:
        claim, scope = self.claim, self._scope()
        given = "; ".join(map(self._assumption, self.conditions))
        if at_k := self.at_cutoff:
            sorts = f"(sorts_without_tie_at {at_k.k})" if untied else "sorts"
            rule = self._on_scores(_SCORES[at_k.rule], sorts)
            risks = f"(ranking_risks {rule} ({at_k.measure}_loss_at {at_k.k}) [{given}] n)"
        else:
            subject = f"{self._set_rule(untied)} {self._loss(claim.loss)} [{given}] n"
            risks = f"(set_risks {subject})"
        if claim.ratio and bound == UNBOUNDED:
            return f"{scope} ratio_unbounded {risks}"
        value = self.real(self.formula(bound))
        if claim.ratio or at_k:
            return f"{scope} {'ratio' if claim.ratio else 'excess'}_{relation} {risks} ({value})"
        return f"{scope} regret_{relation} {subject} ({value})"

    def _on_scores(self, score: str, decision: str) -> str:
        if self.error is None:
            return f"(on_true {score} {decision})"
        return f"(on_estimated {score} ({self.real(self.error)}) {decision})"

    def _set_rule(self, untied: bool) -> str:
        """Return the rule in Coq. With an error in the scores, a tie is one among the estimates."""
        resolved, (family, argument) = "(without_ties {})" if untied else "{}", self.rule
        if self.error is None:
            return resolved.format(self._exact_rule())
        if family == "optimal":
            if untied:
                raise Rejected("ties have no meaning where every output within some regret counts")
            return f"(nearly_optimal ({self.real(self.error)}) {self._loss(argument)})"
        decision = f"({'largest' if family == 'top' else 'exceeding'} ({self.real(argument)}))"
        return self._on_scores("marginal", resolved.format(decision))

    def _exact_rule(self) -> str:
        match self.rule:
            case "threshold", level:
                return "br" if self.real(level) == "1 / 2" else f"(threshold ({self.real(level)}))"
            case "top", count:
                return f"(top {self.real(count)})"
            case "optimal", loss:
                return f"(optimal {self._loss(loss)})"
            case "rakel", size:
                return f"(rakel {size})"
        return self.rule[0]

    def _loss(self, name: str) -> str:
        if name in _NAMED_LOSSES:
            return name
        return _own_loss(set_loss_formula(name, self.letters), self.names)

    def _assumption(self, part: Bound) -> str:
        level, x = self.real(part.level), "amount" if "x" in self.letters else "x"
        if part.quantity not in _ASSUMPTIONS:
            name = _WITHOUT_A_SIDE.get(part.quantity)
            return f"{name} ({level})" if name else part.quantity
        relation = f"{level} <= {x}" if part.sign > 0 else f"{x} <= {level}"
        return f"{_ASSUMPTIONS[part.quantity]} (fun {x} => {relation})"


def loss_statement(claim: LossClaim) -> str:
    smaller, larger = (f"loss_on n {_own_loss(side)} y h" for side in sides(claim))
    return (
        f"forall n, ({claim.start} <= n)%nat -> forall y h, length y = n -> length h = n ->\n"
        f"    {smaller}\n    <= {larger}"
    )


def sides(claim: LossClaim) -> list[Expression]:
    return [parse(side, [*COUNTS, *SET_LOSSES]) for side in (claim.smaller, claim.larger)]


def _own_loss(formula: Expression, parameters: Mapping[str, str] = {}) -> str:
    return f"(fun {_OUTCOMES} => {as_real(formula, {**parameters} | _IN_A_LOSS)})"
