"""The atlas: the worst case of every built-in rule under every loss that fits it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from proofcheck.coq.library import require_coq
from proofcheck.errors import InputError, LimitError
from proofcheck.jobs.folder import Document, Folder
from proofcheck.jobs.runner import Job, run_jobs
from proofcheck.jobs.workers import Workers
from proofcheck.kernel.all_n.certificate import RegretClaim
from proofcheck.kernel.check import read
from proofcheck.kernel.names import Topic
from proofcheck.model.evaluation import fits
from proofcheck.model.losses import as_loss
from proofcheck.model.question import Question, pose
from proofcheck.model.rules import as_rule
from proofcheck.progress import Clock
from proofcheck.worstcase.result import WorstCase, file_stem, stem_of
from proofcheck.worstcase.supremum import certify

from .obstacles import obstacle_to_any_proof
from .prover import Prover
from .series import Series

RULES = (
    *("br", "mode", "cc", "dbr", "rakel:2", "gfm", "optimal:jaccard", "clr", "clr-hard"),
    *("threshold:1/3", "top:1", "marginals", "rpc", "rpc-hard"),
)
LOSSES = (
    *("hamming", "subset", "f1", "fbeta:2", "jaccard"),
    *("rank", "rank-normalized", "coverage", "search-length"),
)
SIZES = range(2, 6)
SPLITS = 300
SECONDS = 60  # for each proof


@dataclass(frozen=True)
class Atlas:
    """A series for each rule and loss."""

    entries: tuple[Series, ...]

    def certificates(self) -> dict[str, str]:
        """Return every certificate in the atlas, by file name."""
        results = (worst for entry in self.entries for worst in entry.results)
        proofs = {proof_name(entry): entry.proof for entry in self.entries if entry.proof}
        return {worst.file_name: str(worst.certificate) for worst in results} | proofs

    def with_results(self, others: Iterable[WorstCase]) -> "Atlas":
        """Return the atlas with these results in place of its own on the same questions."""
        by_name = {
            worst.file_name: replace(worst, bound=None, counterexample=None)
            for worst in others
            if worst.certificate
        }
        entries = (
            replace(entry, results=tuple(by_name.get(w.file_name, w) for w in entry.results))
            for entry in self.entries
        )
        return Atlas(tuple(entries))

    def to_json(self) -> list[Document]:
        return [
            {
                "rule": entry.rule,
                "loss": entry.loss,
                **(entry.closed_form.to_json() if entry.closed_form else {"formula": None}),
                **({"certificate": proof_name(entry)} if entry.proof else {}),
                **({} if entry.coq is None else {"coq": entry.coq.accepted}),
                "results": [w.to_json() | {"certificate": w.file_name} for w in entry.results],
            }
            for entry in self.entries
        ]


def proof_name(entry: Series) -> str:
    return f"{stem_of(entry.rule, entry.loss)}-all-n.json"


def atlas(
    sizes: Sequence[int] = SIZES,
    rules: Sequence[str] = RULES,
    losses: Sequence[str] = LOSSES,
    *,
    splits: int = SPLITS,
    proofs: bool = True,
    known: Sequence[str] = (),
    coq: bool = False,
    workers: Workers,
    out: Path | None = None,
    clock: Clock,
) -> Atlas:
    """Compute the atlas, without the sizes that are past a rule's limit.

    A formula is not proved again if one of the `known` certificates proves it.
    """
    listed, judged = dict.fromkeys(map(as_rule, rules)), dict.fromkeys(map(as_loss, losses))
    if any(rule.code for rule in listed) or any(loss.is_tabled for loss in judged):
        raise InputError("the atlas is of built-in rules and losses; give your own to `regret`")
    if max(sizes) > (limit := max(rule.max_n for rule in listed)):
        raise LimitError(f"these rules are limited to n <= {limit}; got n = {max(sizes)}")
    questions = [
        pose(rule, loss, n)
        for rule in listed
        for loss in judged
        for n in sizes
        if fits(rule, loss) and n <= rule.max_n
    ]
    if coq:
        require_coq()
    if not questions:
        raise InputError("no rule fits any of the losses at these sizes")
    jobs = [Job(file_stem(question), partial(_cell, question, splits)) for question in questions]
    folder = None if out is None else Folder(out, {"command": "atlas", "splits": splits})
    cells = run_jobs(jobs, "computing the atlas", workers, folder, clock)

    entries: dict[Question, Series] = {}
    for question, cell in zip(questions, cells):
        series = entries.get(key := replace(question, n=2)) or Series.about("regret", question)
        worst = WorstCase.from_json(
            cell["result"], certificate=cell["certificate"], **question.names
        )
        entries[key] = series.with_result(worst)
    formulas = {asked: text for text in known if (asked := _formula_proved_by(text))}
    for question, entry in entries.items():
        entries[question] = replace(entry, proof=formulas.get((entry.rule, entry.loss)))
    unproved = (question for question, entry in entries.items() if proofs and not entry.proof)
    provable = [question for question in unproved if not obstacle_to_any_proof(question)]
    jobs = [Job(proof_name(entries[q]).removesuffix(".json"), partial(_proof, q)) for q in provable]
    for question, found in zip(provable, run_jobs(jobs, "proving", workers, folder, clock)):
        entries[question] = replace(entries[question], proof=found["certificate"])
    if coq:
        listed_entries = clock.every(list(entries.values()), "checking in Coq")
        return Atlas(tuple(x.checked_in_coq(clock) if x.closed_form else x for x in listed_entries))
    return Atlas(tuple(entries.values()))


def _formula_proved_by(certificate: str) -> tuple[str, str] | None:
    """Return the rule and the loss, if it has both bounds on their plain regret for all large n."""
    claim = read(certificate).claim
    if not isinstance(claim, RegretClaim) or claim.lower != claim.upper:
        return None
    return (claim.rule, claim.loss) if Topic.of(claim) == Topic(claim.rule, claim.loss) else None


def _cell(question: Question, splits: int, part: int) -> Document:
    worst = certify(question, Clock(), splits=splits)
    return {"result": worst.to_json(), "certificate": worst.certificate}


def _proof(question: Question, part: int) -> Document:
    theorem = Prover(question, Clock(SECONDS)).supremum(2)
    return {"certificate": theorem.certificate}
