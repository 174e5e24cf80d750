"""Statements about a rule on a construction. They generate obligations, which Z3 decides."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import ClassVar

import sympy

from proofcheck.checking.results import Counterexample, Finding, Row, listed, shown_by
from proofcheck.checking.run import Run
from proofcheck.errors import InputError
from proofcheck.kernel.verdict import Shown
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import Prediction, predict, regret
from proofcheck.model.loss import Loss, SetLoss
from proofcheck.model.outputs import Output, spelt
from proofcheck.model.rule import Rule
from proofcheck.symbolic.constructions import Construction
from proofcheck.symbolic.cross_check import cross_check, labelling_of
from proofcheck.symbolic.grouped import Grouped
from proofcheck.symbolic.lower_bounds import (
    covers,
    excess,
    named,
    no_risk_below,
    predicts,
    statistics_of,
)
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import (
    Term,
    Values,
    epsilon,
    in_n,
    n,
    number,
    written,
    written_values,
)
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import weighed

from .regrets import Regret
from .statement import Statement, without_proof

_WHY_NOT = {
    "fails": "fails",
    "vacuous": "has hypotheses that nothing meets",
    "unknown": "was not decided in time",
}


@dataclass(frozen=True)
class OnConstruction(Statement):
    """A statement about n = start, start + step, ... `output` gives each group a bit or a rank."""

    construction: Construction
    rule: Rule
    output: Output
    start: int = field(kw_only=True)
    step: int = field(default=1, kw_only=True)

    instances_refute: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if self.start < 2 or self.step < 1 or len(self.output) != len(self.construction.groups):
            raise InputError("a statement needs start >= 2, step >= 1 and an output for each group")

    @abstractmethod
    def oblige(self, P: Grouped) -> None:
        """Add what the statement says beyond the rule's output."""

    @property
    def sizes_in_words(self) -> str:
        if self.step == 1:
            return f"n >= {self.start}"
        return f"n = {', '.join(str(self.start + k * self.step) for k in range(3))}, ..."

    @property
    def scope(self) -> str:
        return f"for every {self.sizes_in_words}, with {self.construction.parameters_in_words()}"

    @property
    def conventions(self) -> tuple[str, ...]:
        return self.rule.conventions[1:]  # the first is about ties, and here there are none

    @property
    def allowed_sizes(self) -> range:
        return range(self.start, 11 if self.construction.below else 31)

    def _on_it(self, conclusion: str) -> str:
        return f"{self.construction.in_words()} On it, {conclusion}."

    def flaw(self, P: Distribution, values: Values) -> str | None:
        """Return what is wrong on one instance by the plain definitions, or None if nothing is."""
        sizes = [int(number(size, values)) for size in self.construction.sizes]
        expected = labelling_of([bit * size for bit, size in zip(self.output, sizes)], sizes)
        if (found := predict(self.rule, P)) == Prediction(expected, tied=False):
            return None
        return (
            f"{self.rule.name} {'may predict' if found.tied else 'predicts'} {spelt(found.output)}"
        )

    def at_sizes(self, run: Run) -> Finding:
        """Evaluate a few instances at each size."""
        met, construction = [], self.construction
        in_scope = [k for k in run.sizes if k >= self.start and (k - self.start) % self.step == 0]
        for size in run.clock.each(in_scope, f"evaluating {construction.name}"):
            for values in construction.samples(size):
                if found := self.flaw(P := construction.distribution(values), values):
                    summary = f"At {written_values(values)}, {found}."
                    return Finding(
                        verdict=Verdict.REFUTED,
                        scope=f"at n = {size}",
                        evidence=("exhaustive",),
                        sizes=(size,),
                        counterexample=Counterexample(summary, P, {"n": size}),
                    )
                met.append(size)
        sizes = tuple(dict.fromkeys(met))
        if not sizes:
            return Finding(verdict=Verdict.UNDECIDED, scope="as no instance was evaluated")
        scope = f"on {len(met)} instances at n = {listed(sizes)}"
        return Finding(verdict=Verdict.SUPPORTED, scope=scope, sizes=sizes)

    def check(self, run: Run) -> Finding:
        checked = self.at_sizes(run)
        if checked.verdict == Verdict.REFUTED and self.instances_refute:
            return checked
        proof = self.for_all_n(run)
        obligations, proved = tuple(proof.obligations), [Shown(True, 0, onward=True)]
        if (
            proof.complete
            and weighed([*shown_by(checked), *proved], 0, ()).verdict == Verdict.PROVED
        ):
            return replace(
                checked,
                verdict=Verdict.PROVED,
                established=self.established,
                scope=self.scope,
                evidence=("symbolic", "smt", *checked.evidence),
                rows=(*checked.rows, *self.rows(run)),
                obligations=obligations,
                trusts=tuple(proof.trusts),
            )
        if checked.verdict not in (Verdict.VERIFIED, Verdict.UNDECIDED):
            checked = Finding(verdict=Verdict.UNDECIDED, scope="as instances do not settle it")
        gap = next(o for o in obligations if o.status != "holds")
        why = f'the step "{gap.statement}" {_WHY_NOT[gap.status]}'
        return without_proof(replace(checked, obligations=obligations), why)

    def for_all_n(self, run: Run) -> Proof:
        proof = Proof(run.clock)
        covers(self.construction, self.start, self.step, proof)
        if proof.complete:
            P = statistics_of(self.construction, proof)
            predicts(P, self.rule, self.output)
            self.oblige(P)
            if proof.complete:
                cross_check(P)
        return proof

    def rows(self, run: Run) -> tuple[Row, ...]:
        return ()


@dataclass(frozen=True)
class Predicts(OnConstruction):
    """The rule gives this labelling, without a tie."""

    @property
    def text(self) -> str:
        output = named(self.construction, self.rule, self.output)
        return self._on_it(f"{self.rule.name} predicts {output}")

    def oblige(self, P: Grouped) -> None:
        if not self.rule.outputs.has_groups:
            raise InputError("a ranking rule has ties within a group; state its regret instead")


@dataclass(frozen=True)
class Compared(OnConstruction):
    """The output is compared with a rival under a loss."""

    loss: Loss
    rival: Output

    @property
    def conventions(self) -> tuple[str, ...]:
        return (*super().conventions, *self.loss.conventions)

    @property
    def whose(self) -> str:
        return f"regret of {self.rule.name} under {self.loss.name} loss"

    def no_rival_gains_more(self, P: Grouped, most: Term, statement: str) -> None:
        if not isinstance(self.loss, SetLoss):
            raise InputError(f"all outputs can be compared only under a set loss, not {self.loss}")
        no_risk_below(P, self.loss, P.risk(self.loss, self.output) - most, statement)


@dataclass(frozen=True)
class RegretEquals(Compared):
    value: Term

    @property
    def text(self) -> str:
        return self._on_it(f"the {self.whose} is {written(self.value)}")

    def flaw(self, P: Distribution, values: Values) -> str | None:
        found, stated = regret(self.rule, self.loss, P), number(self.value, values)
        return None if found == stated else f"the regret is {found}, and the formula gives {stated}"

    def oblige(self, P: Grouped) -> None:
        lost = excess(P, self.loss, self.output, self.rival)
        value = P.with_named_powers(self.value)
        rival = named(self.construction, self.rule, self.rival)
        P.proof.show(f"That risks {written(value)} more than {rival}.", sympy.Eq(lost, value))
        self.no_rival_gains_more(P, lost, "No output is better, so it is the regret.")


@dataclass(frozen=True)
class RegretTendsTo(Compared):
    """The regret tends to the limit as ε falls to 0, since it stays within rate·ε below it."""

    limit: Term
    rate: int

    instances_refute = False  # they could only contradict the rate

    @property
    def text(self) -> str:
        limit = written(self.limit)
        return self._on_it(f"the {self.whose} tends to {limit}, staying within {self.rate}ε of it")

    def flaw(self, P: Distribution, values: Values) -> str | None:
        found = regret(self.rule, self.loss, P)
        close = abs(found - number(self.limit, values)) <= self.rate * values[epsilon]
        return None if close else f"the regret is {found}"

    def oblige(self, P: Grouped) -> None:
        if not sympy.sympify(self.limit).free_symbols <= {n}:
            raise InputError(f"a limit may depend on n alone; got {self.limit}")
        least = self.limit - self.rate * epsilon
        rival = named(self.construction, self.rule, self.rival)
        P.proof.show(
            f"That risks at least {written(least)} more than {rival}.",
            excess(P, self.loss, self.output, self.rival) >= least,
        )
        self.no_rival_gains_more(
            P, self.limit, f"No output risks more than {written(self.limit)} less."
        )


@dataclass(frozen=True)
class Approaches(Compared):
    """The worst-case regret is at least the bound. The construction is only the means of proof."""

    bound: Term

    def __post_init__(self) -> None:
        super().__post_init__()
        free = self.construction.symbols() | sympy.sympify(self.bound).free_symbols
        if not free <= {n, epsilon} or sympy.sympify(self.bound).has(epsilon):
            raise InputError("a witness may depend on n and ε alone, and its bound on n")
        if self.construction.conditions_on_parameters():
            raise InputError("a witness may have conditions on n alone")

    @property
    def text(self) -> str:
        claimed = f"the worst-case {self.whose} is at least {written(self.bound)}"
        return f"For every {self.sizes_in_words}, {claimed}."

    @property
    def scope(self) -> str:
        return f"for every {self.sizes_in_words}"

    @property
    def conventions(self) -> tuple[str, ...]:
        return (*self.rule.conventions, *self.loss.conventions)

    @property
    def allowed_sizes(self) -> range:
        return range(2, 1001)

    def at_sizes(self, run: Run) -> Finding:
        """Check the least n with the solver. The values at larger n come from the proof."""
        least = str(in_n(self.bound)(self.start))
        there = Regret(self.rule, self.loss, ">=", least, start=self.start)
        return there.at_sizes(run.at([self.start]))

    def rows(self, run: Run) -> tuple[Row, ...]:
        larger = (k for k in run.sizes if k > self.start and (k - self.start) % self.step == 0)
        values: dict[int, Fraction] = {k: in_n(self.bound)(k) for k in larger}
        return tuple(Row(k, value, value, None) for k, value in values.items())

    def oblige(self, P: Grouped) -> None:
        lost = excess(P, self.loss, self.output, self.rival)
        rival = named(self.construction, self.rule, self.rival)
        P.proof.show(
            f"That risks {written(lost)} more than {rival}. As ε falls to 0, the limit is at "
            f"least {written(self.bound)}.",
            P.proof.limit(lost) >= self.bound,
        )
