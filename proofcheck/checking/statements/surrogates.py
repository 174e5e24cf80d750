"""Statements that a surrogate is consistent, or that it is not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.checking.certified import unsettled
from proofcheck.checking.results import Counterexample, Finding, listed
from proofcheck.checking.run import Run
from proofcheck.surrogates.consistency import growing, judgement_on
from proofcheck.surrogates.question import SurrogateSetting
from proofcheck.surrogates.results import Calibration

from .statement import Statement


@dataclass(frozen=True)
class Consistent(Statement):
    """For each n >= start, every minimiser of a surrogate is best; unless `holds`, some is not."""

    surrogate: str
    loss: str
    holds: bool = True
    link: str | None = None
    given: Sequence[str] = ()
    start: int = 2

    def __post_init__(self) -> None:
        self.setting.at(self.start)

    @cached_property
    def setting(self) -> SurrogateSetting:
        return SurrogateSetting.of(self.surrogate, self.loss, self.link, self.given)

    @property
    def scope(self) -> str:
        return f"for every n >= {self.start}"

    @property
    def text(self) -> str:
        names, given = self.setting.names, " and ".join(self.setting.given)
        scope = f"For every n >= {self.start}{given and f' and given {given}'}"
        subject = f"{names['surrogate']} with the link {names['link']}"
        quality = "consistent" if self.holds else "inconsistent"
        return f"{scope}, {subject} is {quality} for {names['loss']} loss."

    @property
    def conventions(self) -> tuple[str, ...]:
        return self.setting.conventions

    @property
    def allowed_sizes(self) -> range:
        return range(self.start, self.setting.max_n + 1)

    @property
    def quick_sizes(self) -> Sequence[int]:
        return self.allowed_sizes[: 2 if self.start == 2 else 1]

    def at_sizes(self, run: Run) -> Finding:
        *_, found = growing(self.setting, run.sizes, run.clock)
        verdict, holds_at, failure = judgement_on(found, run.sizes, self.holds)
        proofs = {f"n{x.n}": x.certificate for x in found.results if x.certificate}
        finding = Finding(
            verdict=verdict,
            scope=f"at n = {listed(holds_at)}",
            evidence=("certificate",) if proofs else (),
            certificates=proofs,
            sizes=holds_at,
            trusts=found.trusts,
        )
        if failure:
            shown = counterexample_in(next(x for x in found.results if x.n == failure.n))
            return replace(
                finding, scope=f"at n = {failure.n}", sizes=(failure.n,), counterexample=shown
            )
        if why := next((x.reason for x in found.results if x.reason), None):
            return replace(
                finding, scope=unsettled(run.sizes, holds_at, why[0].lower() + why[1:-1])
            )
        return finding

    def check(self, run: Run) -> Finding:
        """Check the sizes alone, since a surrogate is known at one n at a time."""
        return self.at_sizes(run)


def counterexample_in(result: Calibration) -> Counterexample:
    if not result.lower or not (witness := result.witness):
        summary = f"A certificate shows that at n = {result.n} no minimiser has a regret."
        return Counterexample(summary, details={"n": result.n}, is_an_argument=True)
    masses = ", ".join(f"{y}: {mass}" for y, mass in witness.distribution.items())
    summary = (
        f"On {masses}, the scores ({', '.join(witness.scores)}) minimise the surrogate. The link "
        f"{'may give' if witness.tied else 'gives'} {witness.prediction} where {witness.best} is "
        f"best, with the regret {witness.regret}."
    )
    return Counterexample(summary, details=witness.to_json() | {"n": result.n})
