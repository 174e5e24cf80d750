"""Writing a solution in the kernel's format."""

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from proofcheck.kernel.reading import FORMAT
from proofcheck.model.outputs import Output, Outputs, spelt
from proofcheck.model.question import Question
from proofcheck.model.rule import Case
from proofcheck.worstcase.lp.approach import Approach
from proofcheck.worstcase.lp.layers import BALANCE
from proofcheck.worstcase.lp.region import Symmetry
from proofcheck.worstcase.lp.space import Point
from proofcheck.worstcase.solver import Solution
from proofcheck.worstcase.votes.branching import Proof, Split


def certificate_text(
    question: Question, solution: Solution, found: Approach, rival: Output, lower: Fraction
) -> str:
    witness = witness_json(found, rival)
    return written(
        claim_json(question, lower, solution.upper), witness, cases_json(question, solution.proofs)
    )


def written(claim: dict[str, Any], witness: dict[str, Any], cases: Iterable[Any] = ()) -> str:
    """JSON with one case to a line, so that it can be read and compared by eye."""
    lines = [
        f'{{"format": {FORMAT},',
        f' "claim": {json.dumps(claim)},',
        f' "witness": {json.dumps(witness)},',
        ' "cases": [',
        ",\n".join(f"  {json.dumps(case)}" for case in cases),
        " ]}\n",
    ]
    return "\n".join(lines)


def subject_json(question: Question) -> dict[str, Any]:
    """The fields of a claim that say what it is about, but for n."""
    tables = {name: x for loss in question.losses for name, x in loss.tables(question.n).items()}
    names = {key: value for key, value in question.names.items() if value or key == "given"}
    return names | question.rule.definition() | ({"tables": tables} if tables else {})


def claim_json(question: Question, lower: Fraction, upper: Fraction | None) -> dict[str, Any]:
    bounds = {"lower": str(lower), "upper": None if upper is None else str(upper)}
    head = dict.fromkeys(["rule", "loss", "n", "given"]) | {"n": question.n} | bounds
    return head | subject_json(question)


def cases_json(question: Question, proofs: Mapping[Case, tuple[Symmetry, Proof]]) -> list[Any]:
    return [
        _case(case, question.loss.outputs) | {"symmetry": symmetry, "proof": _proof(proof)}
        for case, (symmetry, proof) in proofs.items()
    ]


def _case(case: Case, outputs: Outputs) -> dict[str, Any]:
    optional = {
        "first": case.decision.first and spelt(case.decision.first),
        "path": case.decision.path,
        "choices": list(map(spelt, case.choices)),
    }
    prediction, rival = outputs.to_json(case.decision.output), outputs.to_json(case.rival)
    return {"prediction": prediction, "rival": rival} | {
        name: value for name, value in optional.items() if value
    }


def witness_json(found: Approach, rival: Output) -> dict[str, Any]:
    space = found.region.space

    def polynomials(limit: Point, nudge: Point) -> dict[str, list[str]]:
        masses = {}
        for cell in sorted({*limit, *nudge}):
            constant = limit.get(cell, 0)
            mass = [constant, nudge.get(cell, 0) - constant] if nudge else [constant]
            masses[spelt(space.cells.representatives[cell])] = list(map(str, mass))
        return masses

    witness = _case(found.region.case._replace(rival=rival), found.region.question.loss.outputs)
    witness["groups"] = [[label + 1 for label in group] for group in space.groups]
    witness["masses"] = polynomials(space.truth(found.limit), space.truth(found.nudge))
    if found.region.question.has_estimate:
        witness["estimate"] = polynomials(space.estimate(found.limit), space.estimate(found.nudge))
    return witness


def _proof(proof: Proof) -> dict[str, Any]:
    if isinstance(proof, Split):
        pair, at, of = proof.cut
        cut = {"split": [label + 1 for label in pair], "at": str(at)}
        cut |= {} if of == "vote" else {"of": of}
        return cut | {"below": _proof(proof.below), "above": _proof(proof.above)}
    # The kernel pairs the truth with the estimate in a way that needs no balance.
    weights = {name: str(weight) for name, weight in proof.weights.items() if name not in BALANCE}
    return {"ray" if proof.bound is None else "multipliers": weights}
