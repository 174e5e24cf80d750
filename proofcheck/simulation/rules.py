"""The rules, on a batch. Ties go as in the model; values within `CLOSE` count as tied."""

import re
from dataclasses import dataclass

import numpy as np

from proofcheck.errors import InputError, LimitError
from proofcheck.model.arithmetic import level_at, tidy
from proofcheck.model.loss import Loss, SetLoss
from proofcheck.model.losses import as_set_loss
from proofcheck.model.named_losses import F1, HAMMING, JACCARD, SUBSET
from proofcheck.model.outputs import SETS, Output
from proofcheck.model.rule import Rule
from proofcheck.model.rules import BR, RuleLike, as_rule
from proofcheck.model.rules.best import Mode, Optimal
from proofcheck.model.rules.labelwise import CalibratedRanking, Chain, DependentRelevance, Threshold
from proofcheck.model.rules.sorting import Top
from proofcheck.model.statistics import Event, Statistics

from . import compiled
from .batch import Batch, Indices
from .trees import Floats

CLOSE = 1e-12
MAX_N_ANY_OPTIMUM = 14  # every prediction is tried on every labelling
_QUICK = (HAMMING, SUBSET, F1, JACCARD)


@dataclass(frozen=True)
class OrderedChain(Chain):
    """A chain in a given order, such as `cc:3,1,2`. Only the simulation takes an order."""

    order: tuple[int, ...]


def as_batched_rule(rule: RuleLike, n: int) -> Rule:
    if isinstance(rule, str) and (match := re.fullmatch(r"cc:([0-9, ]*)", tidy(rule))):
        order = [int(label) for label in re.findall("[0-9]+", match[1])]
        if sorted(order) != list(range(1, n + 1)):
            raise InputError(f"cc:ORDER needs the labels 1 to {n}, each once; got {rule!r}")
        return OrderedChain(f"cc:{','.join(map(str, order))}", tuple(i - 1 for i in order))
    known = as_rule(rule)
    known.require_size(n)
    if (kind := known.outputs) != SETS:
        raise InputError(f"{known.name} outputs {kind.singular}; the simulation is of label sets")
    if known.has_paths or not all(loss.by_counts for loss in known.losses):
        raise InputError(f"the simulation does not have {known.name}; write it as an own rule")
    if isinstance(known, Optimal) and known.loss not in _QUICK and n > MAX_N_ANY_OPTIMUM:
        raise LimitError(f"simulating {known.name} is limited to n <= {MAX_N_ANY_OPTIMUM}")
    return known


def predictions(rule: Rule, batch: Batch) -> Indices:
    match rule:
        case Threshold():
            return batch.packed(batch.marginals > float(level_at(rule.level, batch.n)) + CLOSE)
        case Top():
            order = np.argsort(-batch.marginals.round(12), axis=1, kind="stable")
            return np.asarray(batch.bits[order[:, : rule.count]].sum(axis=1))
        case Chain():
            labels = list(rule.order if isinstance(rule, OrderedChain) else range(batch.n))
            return np.asarray(compiled.chain(batch.masses, batch.bits[labels]))
        case DependentRelevance():
            first = predictions(BR, batch)[:, None]
            with_it = batch.masses[batch.rows, first | batch.bits]
            return batch.packed(with_it > batch.masses[batch.rows, first & ~batch.bits])
        case CalibratedRanking():
            return _calibrated(batch)
        case Mode():
            return _block_modes(batch, rule.blocks(batch.n))
        case Optimal():
            return _optimal(batch, as_set_loss(rule.loss, "a simulation"))
    if not rule.code:
        raise InputError(f"the simulation does not have the rule {rule.name}")
    return batch.packed(np.array([rule.code.run(_Row(row), float) for row in batch.masses]))


def _calibrated(batch: Batch) -> Indices:
    differ = batch.pairs + batch.pairs.transpose(0, 2, 1)
    votes = np.divide(batch.pairs, differ, out=np.full_like(differ, 0.5), where=differ > 0)
    scores = votes.sum(axis=2) - 0.5 + batch.marginals  # the diagonal votes 1/2
    return batch.packed(scores > (1 - batch.marginals).sum(axis=1, keepdims=True) + CLOSE)


def _block_modes(batch: Batch, blocks: list[range]) -> Indices:
    if len(blocks) == 1:
        return np.asarray(batch.masses.argmax(axis=1))
    found = np.zeros(len(batch.masses), dtype=np.int64)
    for block in blocks:
        shaped = batch.masses.reshape(len(found), 1 << block.start, 1 << len(block), -1)
        found = found << len(block) | shaped.sum(axis=(1, 3)).argmax(axis=1)
    return found


def _optimal(batch: Batch, loss: SetLoss) -> Indices:
    if loss == HAMMING:
        return predictions(BR, batch)
    if loss == SUBSET:
        return _block_modes(batch, [range(batch.n)])
    if loss == JACCARD:
        return _first_least(batch.jaccard_risks)
    if loss != F1:
        everything = np.broadcast_to(np.arange(1 << batch.n), batch.masses.shape)
        return _first_least(batch.risks(loss, np.ascontiguousarray(everything)))
    # The best k labels for each k. Reversed, so that of tied labels the later is taken.
    order = np.argsort(-batch.f_gains[..., ::-1].round(12), axis=2, kind="stable")
    taken = np.arange(batch.n) < np.arange(batch.n + 1)[:, None]
    candidates = np.sort(((1 << order) * taken).sum(axis=2), axis=1)
    return np.asarray(candidates[batch.rows[:, 0], _first_least(batch.risks(F1, candidates))])


def _first_least(risks: Floats) -> Indices:
    return np.asarray((risks <= risks.min(axis=1, keepdims=True) + CLOSE).argmax(axis=1))


class _Row(Statistics):
    """One distribution, for a user's rule."""

    def __init__(self, masses: Floats) -> None:
        self._batch = Batch(masses[None])
        self.n = self._batch.n
        self._cube = masses.reshape((2,) * self.n)

    def chance(self, event: Event) -> float:
        return float(self._cube[tuple(event.get(i, slice(None)) for i in range(self.n))].sum())

    def risk(self, loss: Loss, output: Output) -> float:
        assert isinstance(loss, SetLoss)
        return float(self._batch.risks(loss, self._batch.packed(np.array([[output]])))[0, 0])
