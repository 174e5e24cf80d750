"""`prove` beside Z3 on the same inequality.

Z3 gets the weights that `prove` found, and only has to confirm that no slack is negative. `prove`
also has to find the formula, the witnesses and the weights, and its time includes the kernel's.
"""

import operator
from fractions import Fraction
from functools import partial

import z3
from measuring import compare

from proofcheck import kernel, prove
from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.definitions import Group, Subject, most_favourable_votes
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL
from proofcheck.kernel.expression import evaluate

SECONDS = 30
QUESTIONS = [("br", "subset"), ("br", "f1"), ("threshold:1/3", "f1"), ("clr", "jaccard")]


def _real(x):
    return z3.RealVal(str(x)) if isinstance(x, int | Fraction) else x


def _divide(top, bottom):
    return z3.If(bottom == 0, 0, top / bottom)


_PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide, "^": operator.pow}
IN_Z3 = {sign: lambda *xs, f=f: f(*map(_real, xs)) for sign, f in _PLAIN.items()}


def by_z3(rule, loss, upper):
    proof, subject = certificate.upper_bound(upper), Subject(rule, loss, (), operations=IN_Z3)
    counts = {g: z3.Ints(f"{g}1 {g}0") for g in certificate.SIZES}
    groups = {g: Group(*map(z3.ToReal, counts[g]), g in PREDICTED) for g in counts}
    sizes = {g: group.size for g, group in groups.items()}
    sizes["n"] = sum(sizes.values())
    margins = subject.rule.margins(groups, partial(most_favourable_votes, groups))

    def value(formula):
        return _real(evaluate(formula, sizes, IN_Z3))

    def weighted(weights):
        if isinstance(weights, certificate.Choice):
            condition, then, otherwise = weights
            return z3.If(value(condition) >= 0, weighted(then), weighted(otherwise))
        return sum((value(w) * margins[name]() for name, w in weights.items()), z3.RealVal(0))

    excess = subject.loss.of(groups, PREDICTED) - subject.loss.of(groups, RIVAL)
    solver = z3.Solver()
    solver.set(timeout=1000 * SECONDS)
    solver.add(*(x >= 0 for pair in counts.values() for x in pair), sizes["n"] >= proof.start)
    solver.add(excess + weighted(proof.weights) > value(proof.bound))
    return {"unsat": "proved"}.get(answer := str(solver.check()), answer)


def by_prove(rule, loss):
    return prove(rule, loss).verdict


def at_k(count):
    where = "n >= 2*k" if count == "k" else ()
    return prove("marginals", f"precision@{count}", error="marginal:1/10", where=where).verdict


def by_kernel(text):
    return "proved" if kernel.verify(text) else None


if __name__ == "__main__":
    jobs = []
    for rule, loss in QUESTIONS:
        theorem = prove(rule, loss)
        jobs += [
            (f"prove {rule} {loss}", "all", by_prove, rule, loss),
            ("  the kernel alone", "all", by_kernel, theorem.certificate),
            ("  Z3, given the weights", "all", by_z3, rule, loss, theorem.proof()["upper"]),
        ]
    for count in "2", "100", "k":
        jobs.append((f"prove marginals precision@{count}, with an error", "all", at_k, count))
    compare(jobs)
