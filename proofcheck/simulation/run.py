"""`simulate`: the mean risk of each rule on random trees."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import reduce
from numbers import Integral
from os import PathLike
from pathlib import Path

import numpy as np

from proofcheck.errors import InputError, LimitError
from proofcheck.jobs.folder import Document, Folder
from proofcheck.jobs.runner import Job, run_jobs
from proofcheck.jobs.workers import Workers
from proofcheck.model.loss import Loss, SetLoss
from proofcheck.model.losses import as_set_loss, warn_of_zero_over_zero
from proofcheck.model.registry import one_or_many
from proofcheck.model.rule import Rule
from proofcheck.model.rules import RuleLike
from proofcheck.model.rules.own import Own
from proofcheck.progress import Clock, Progress

from . import compiled
from .batch import Batch
from .controls import from_levels
from .own_rules import (
    Identity,
    detached,
    identify,
    is_recorded,
    record_or_compare,
    require_unchanged,
)
from .results import Estimate, Figures, Simulation
from .rules import as_batched_rule, predictions
from .trees import Configuration, Floats, draw_trees

RULES = ("br", "dbr", "cc", "mode", "optimal:jaccard", "gfm", "clr")
LOSSES = ("hamming", "subset", "f1", "jaccard")
MAX_N = 22
MAX_TREES = 10**12

PHIS = [k / 20 for k in range(1, 10)]
SHARES = [0.025, 0.05, *(k / 10 for k in range(1, 10)), 0.99]  # of the largest possible gamma

# Changing either changes results: blocks settle the random numbers, parts the order of summing.
_NODES_IN_A_BLOCK = 1 << 19
_BLOCKS_IN_A_PART = 8

Sums = tuple[Floats, Floats, Floats]  # of the risks, of their squares, and of the levels' moments


def simulate(
    gamma: float | None = None,
    phi: float | None = None,
    *,
    grid: bool = False,
    n: int = 12,
    trees: int = 1000,
    seed: int = 0,
    mu: float = 0.5,
    theta: float = 0.5,
    min_shape: float = 0.0,
    rules: Iterable[RuleLike] = RULES,
    losses: Iterable[str | Loss] = LOSSES,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Run Algorithm 3 at one `gamma` and `phi`, or on the thesis's `grid` of 108.

    `min_shape` rescales each Beta, keeping its mean, until neither shape is below it. With `out`
    the results and plots go to that folder, and a second run resumes from it.
    """
    for name, value, least in ("n", n, 2), ("trees", trees, 1), ("seed", seed, 0):
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"{name} must be a whole number, at least {least}; got {value!r}")
    if n > MAX_N:
        raise LimitError(f"a tree has 2^n nodes, so n is limited to {MAX_N}; got {n}")
    if trees > MAX_TREES:
        raise LimitError(f"trees is limited to {MAX_TREES:,}, which would take years; got {trees}")
    shared = float(mu), float(theta), float(min_shape)
    configurations = [Configuration(*point, *shared) for point in _points(gamma, phi, grid, mu)]
    known = tuple(dict.fromkeys(as_batched_rule(rule, n) for rule in one_or_many(rules)))
    judged = tuple(dict.fromkeys(as_set_loss(loss, "a simulation") for loss in one_or_many(losses)))
    for loss in judged:
        warn_of_zero_over_zero(loss, n)
    if not judged or not known or len({rule.name for rule in known}) < len(known):
        raise InputError("a simulation needs a loss, and rules with different names")
    workers = Workers(jobs, scheduler)
    parameters = {
        "grid": grid,
        **({} if grid else {"gamma": configurations[0].gamma, "phi": configurations[0].phi}),
        "n": int(n),
        "trees": int(trees),
        "seed": int(seed),
        **dict(zip(("mu", "theta", "min_shape"), shared)),
        "rules": [rule.name for rule in known],
        "losses": [loss.name for loss in judged],
    }
    texts = [rule.code.text_digest() for rule in known if rule.code]
    known = tuple(Own(rule.name, detached(rule.code)) if rule.code else rule for rule in known)
    identities = {rule.name: identify(rule.code, n) for rule in known if rule.code}
    experiments = (
        _Experiment(c, int(n), int(trees), int(seed), known, judged, identities)
        for c in configurations
    )
    listed = [experiment.job() for experiment in experiments]
    folder = None if out is None else Folder(Path(out), parameters | {"own_rules": texts})
    if folder and identities:
        if not is_recorded(folder.path):
            _require_same_results(listed, folder, workers, Clock(None, progress))
        record_or_compare(folder.path, identities)
    documents = run_jobs(listed, "simulating", workers, folder, Clock(None, progress))
    simulation = Simulation(parameters, tuple(map(Estimate.from_json, documents)))
    if folder:
        from .export import export

        export(simulation, folder.path)
    return simulation


def _require_same_results(jobs: list[Job], folder: Folder, workers: Workers, clock: Clock) -> None:
    """Recompute to compare, since a folder without `rules.json` knows only its rules' text."""
    stored = {job.key: found for job in jobs if (found := folder.load(job.key))}
    finished = [job for job in jobs if job.key in stored]
    for job, fresh in zip(
        finished, run_jobs(finished, "checking the folder", workers, None, clock)
    ):
        for rule, risks in fresh["risks"].items():
            if not np.allclose(
                list(risks.values()), list(stored[job.key]["risks"][rule].values()), 0, 1e-12
            ):
                raise InputError(
                    f"{folder.path} was made with another version of {rule}; name another folder"
                )


def _points(
    gamma: float | None, phi: float | None, grid: bool, mu: float
) -> list[tuple[float, float]]:
    if gamma is not None and phi is not None and not grid:
        return [(float(gamma) + 0.0, float(phi) + 0.0)]
    if not grid or gamma is not None or phi is not None:
        raise InputError("give both gamma and phi, or else the grid")
    if not mu * (1 - mu) > PHIS[-1] ** 2:
        raise InputError(f"the grid reaches phi = {PHIS[-1]}, so mu must be in 0.283..0.717")
    return [(share * math.sqrt(mu * (1 - mu) - p**2), p) for p in PHIS for share in SHARES]


def risks_on(trees: Floats, rules: Sequence[Rule], losses: Sequence[SetLoss]) -> Floats:
    """Return the risks by tree, rule and loss. The trees are overwritten."""
    batch = Batch(compiled.into_masses(trees, trees.shape[1].bit_length() - 1))
    predicted = np.stack([predictions(rule, batch) for rule in rules], axis=1)
    return np.stack([batch.risks(loss, predicted) for loss in losses], axis=2)


@dataclass(frozen=True)
class _Experiment:
    configuration: Configuration
    n: int
    trees: int
    seed: int
    rules: tuple[Rule, ...]
    losses: tuple[SetLoss, ...]
    identities: dict[str, Identity]  # of the user's rules, as the run began

    @property
    def starts(self) -> range:
        """The first tree of each block."""
        return range(0, self.trees, min(max(_NODES_IN_A_BLOCK >> self.n, 1), 1024))

    def job(self) -> Job:
        key = f"phi-{self.configuration.phi!r}-gamma-{self.configuration.gamma!r}"
        return Job(key, self.part, -(-len(self.starts) // _BLOCKS_IN_A_PART), self.combine)

    def part(self, number: int) -> Sums:
        starts = self.starts[number * _BLOCKS_IN_A_PART :][:_BLOCKS_IN_A_PART]
        sums = reduce(_added, map(self._block, starts))
        for rule in self.rules:
            if rule.code:
                require_unchanged(rule.code, self.n, self.identities[rule.name])
        return sums

    def _block(self, start: int) -> Sums:
        point = np.array(astuple(self.configuration)[:2], dtype="<f8").view("<u4").tolist()
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(*point, start)))
        count = min(self.starts.step, self.trees - start)
        trees = draw_trees(self.configuration, self.n, count, rng)
        moments = compiled.level_moments(trees, self.n)
        risks = risks_on(trees, self.rules, self.losses)
        return risks.sum(axis=0), (risks**2).sum(axis=0), moments

    def combine(self, parts: Iterator[Sums]) -> Document:
        means, squares, moments = (total / self.trees for total in reduce(_added, parts))
        errors = np.sqrt(np.maximum(squares - means**2, 0) / max(self.trees - 1, 1))
        return Estimate(
            self.configuration.gamma,
            self.configuration.phi,
            from_levels(*moments.tolist()),
            self._named(means),
            self._named(errors) if self.trees > 1 else None,
        ).to_json()

    def _named(self, figures: Floats) -> Figures:
        names = [loss.name for loss in self.losses]
        return {rule.name: dict(zip(names, row)) for rule, row in zip(self.rules, figures.tolist())}


def _added(a: Sums, b: Sums) -> Sums:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
