"""What a claim about one n is about: its cases, their constraints, and which symmetry is valid."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, product

from ..errors import Rejected, quoted
from ..limits import MAX_DISJUNCTIONS, MAX_PATHS, MAX_PICKED_TERMS, require_at_most
from ..names import OWN, assumption_parts, cutoff_parts, error_parts, rule_parts
from .cells import Cells
from .certificate import Case, ClaimAtOneN
from .definitions import CONVEX, MAX_N, MAX_N_TREE, WITH_A_CHOICE, Constraints, Rule, rule_named
from .forms import MOVED, Form, Statistics, of_estimate
from .losses import SetLoss, loss_named, risk
from .outputs import SETS
from .trees import Path, sees_only_marginals, terms_to_build, walk

MAX_N_WITH_CHOICES = 8


class Problem:
    def __init__(self, claim: ClaimAtOneN) -> None:
        self.claim, self.n = claim, claim.n
        if not 2 <= self.n <= MAX_N:
            raise Rejected(f"n is at most {MAX_N} and at least 2, found {quoted(self.n)}")
        self.error = None if claim.error is None else error_parts(claim.error, self.n)
        self.independent = "independent" in claim.given
        linear = (text for text in claim.given if text != "independent")
        self.bounds = [bound for text in linear for bound in assumption_parts(text, self.n)]
        self.disjunctions = [bound for bound in self.bounds if bound.quantity in WITH_A_CHOICE]
        require_at_most(MAX_DISJUNCTIONS, len(self.disjunctions), "assumptions on gap and mode")
        self._read_rule_and_loss()

        losses = [self.loss, self.rule.loss or self.loss]
        self.symmetric = self.rule.symmetric and all(loss.symmetric for loss in losses)
        # A ranking tells all labels apart, so its groups are single labels anyway.
        by_cells = not self.rule.outputs.has_groups or all(loss.by_counts for loss in losses)
        self.can_group = self.symmetric and by_cells and not self.rule.paths
        self.paths: dict[str, Path] = {}
        for name, path in (
            self.rule.paths(Statistics(self.n), self.symmetric) if self.rule.paths else ()
        ):
            self.paths[name] = path
            require_at_most(MAX_PATHS, len(self.paths), "the number of paths of a rule")
        # An error that the margins do not allow for needs an estimate beside the truth.
        self.has_estimate = self.error is not None and self.error.kind != self.rule.tolerates
        self._require_meaning()

    def _read_rule_and_loss(self) -> None:
        claim, n, tree = self.claim, self.n, self.claim.tree
        if bool(re.fullmatch(OWN, claim.rule)) != (tree is not None):
            raise Rejected("a tree must be given exactly when the rule is named FILE.py:FUNCTION")
        self.loss = loss_named(claim.loss, n, claim.tables)
        self.cutoff = None  # if set, each output stands for the rankings with this set on top
        if tree is not None:
            require_at_most(MAX_PICKED_TERMS, terms_to_build(tree), "the size of a tree's picks")
            self.rule = Rule(MAX_N_TREE, paths=lambda P, _: walk(tree, n), symmetric=False)
            self.rule = replace(self.rule, outputs=self.loss.outputs)
        else:
            at_k = cutoff_parts(claim.loss)
            if at_k and rule_parts(claim.rule, n)[0] in ("marginals", "pick-one-label"):
                self.cutoff, self.loss = at_k[0], SetLoss(at_k[1], n)
            self.rule = rule_named(claim.rule, n, self.error, claim.tables, self.cutoff)
        limit = min(self.rule.max_n, MAX_N_WITH_CHOICES if self.disjunctions else MAX_N)
        if n > limit:
            raise Rejected(f"n is at most {limit} for this claim, found {n}")

    def _require_meaning(self) -> None:
        if self.rule.outputs != self.loss.outputs:
            raise Rejected("the rule and the loss must both be for sets, or both for rankings")
        if self.claim.ratio and self.loss.is_ever_negative:
            raise Rejected("a ratio needs a loss that is never negative")
        if self.error and self.has_estimate:
            tree = self.claim.tree
            on_marginals = tree is not None and sees_only_marginals(tree)
            kinds = ("tv", "marginal") if on_marginals else ("tv",)
            if self.error.kind not in kinds or self.rule.votes:
                raise Rejected(f"the error {self.error.kind} has no meaning for this rule")
        if self.claim.without_ties and not self._zero_margin_is_a_tie():
            raise Rejected("ties cannot be left out for this rule, loss and error")

    def _zero_margin_is_a_tie(self) -> bool:
        """Return whether a zero margin is a tie: always in a tree, else if it adds an output."""
        if self.independent or (self.error and self.error.kind == "regret"):
            return False
        hides_ties = self.rule.two_stages or self.rule.paths
        ignores_ties = cutoff_parts(self.claim.loss) and not self.cutoff
        return self.claim.tree is not None or not (hides_ties or ignores_ties)

    def required_cases(self) -> Iterator[Case]:
        """Yield every case; if the problem is symmetric, up to a permutation of the labels."""
        by_columns = self.rule.outputs == SETS and not self.rule.paths
        return self._cases_of_sets() if by_columns else self._listed_cases()

    def _listed_cases(self) -> Iterator[Case]:
        labellings, outputs = list(SETS.every(self.n)), list(self.rule.outputs.every(self.n))
        decisions = [(path.output, name) for name, path in self.paths.items()]
        if not self.rule.paths:
            decisions = [(z, "") for z in (outputs[:1] if self.symmetric else outputs)]
        for (h, path), g in product(decisions, outputs):
            for choices in product(labellings, repeat=len(self.disjunctions)):
                yield Case(h, g, (), path, choices)

    def _cases_of_sets(self) -> Iterator[Case]:
        """Yield the cases by columns. A column has one label's bit in each labelling of a case."""
        n, count, two_stages = self.n, len(self.disjunctions), self.rule.two_stages
        columns = list(product((1, 0), repeat=2 + count + two_stages))
        tables = (
            combinations_with_replacement(columns, n)
            if self.symmetric
            else product(columns, repeat=n)
        )
        for h, g, *rest in (zip(*table) for table in tables):
            if not self.cutoff or sum(h) == sum(g) == self.cutoff:
                yield Case(h, g, rest[count] if two_stages else (), "", tuple(rest[:count]))

    def margins(self, P: Cells, case: Case) -> Constraints:
        """Return the rule's margins, in terms of the distribution that it sees."""
        return self.rule.margins(P, case) if self.rule.margins else self.paths[case.path].margins

    def strict_margins(self, P: Cells, case: Case) -> frozenset[str]:
        """Return the names of the margins that have to be positive. The others may be 0."""
        if self.claim.without_ties:
            return frozenset(self.margins(P, case))
        return self.paths[case.path].strict if self.paths else frozenset()

    def assumptions(self, P: Cells, case: Case) -> Constraints:
        each = [CONVEX[b.quantity](P, b) for b in self.bounds if b.quantity in CONVEX]
        each += [
            WITH_A_CHOICE[b.quantity](P, b, x) for b, x in zip(self.disjunctions, case.choices)
        ]
        # Two assumptions with one name would be the same, and either's constraints imply it.
        return {name: form for constraints in each for name, form in constraints.items()}

    def constraints(self, P: Cells, case: Case) -> Constraints:
        """Return every constraint of a case, on the truth and on any estimate."""
        margins = self.margins(P, case)
        if self.has_estimate:
            margins = {name: of_estimate(form) for name, form in margins.items()} | self.nearness(P)
        return margins | self.assumptions(P, case)

    def nearness(self, P: Cells) -> Constraints:
        """Return the constraints that keep the estimate within the error of the truth."""
        assert self.error
        room = self.error.level * P.one
        if self.error.kind == "tv":
            return {"error": room - Form({MOVED: 1})}
        offsets = {i: of_estimate(P.marginal(i)) - P.marginal(i) for i in P.leaders}
        sides = product(offsets.items(), [("low", 1), ("high", -1)])
        return {f"error {i + 1} {side}": room + sign * x for (i, x), (side, sign) in sides}

    def risks(self, case: Case) -> tuple[Form, Form]:
        return risk(self.loss, case.prediction), risk(self.loss, case.rival)
