"""A certificate for all n, as a Coq file that states its claim and proves it by computation."""

from textwrap import TextWrapper

from proofcheck.formulas.trees import substituted
from proofcheck.kernel import Rejected
from proofcheck.kernel.all_n.certificate import (
    Cuts,
    InequalityCertificate,
    RegretCertificate,
    Sandwich,
    UpperBound,
    in_evidence,
)
from proofcheck.kernel.check import read
from proofcheck.kernel.expression import parse
from proofcheck.kernel.names import COUNTS, OUTCOMES, SET_LOSSES, set_loss_formula
from proofcheck.progress import Clock

from . import claims, evidence
from .checking import CoqCheck, check_source
from .formulas import as_data
from .library import ROOT, require_coq

_WRAPPER = TextWrapper(100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def check_certificate(
    text: str | bytes, timeout: float | None = None, clock: Clock | None = None
) -> CoqCheck:
    """Have Coq prove the claim of a certificate for all n. The kernel's verdict plays no part.

    `timeout` is in seconds, and does not count the first compilation of the library.
    """
    require_coq()
    try:
        source = translated(text)
    except Rejected as error:
        return CoqCheck(False, f"it cannot be translated: {error}", (), "")
    return check_source(source, timeout, clock)


def translated(text: str | bytes) -> str:
    match certificate := read(text):
        case InequalityCertificate():
            return _between_losses(certificate)
        case RegretCertificate():
            return _on_regret(certificate)
    raise Rejected("it is not a certificate for all n")


def _between_losses(certificate: InequalityCertificate) -> str:
    claim = certificate.claim
    losses = {name: set_loss_formula(name) for name in SET_LOSSES}
    smaller, larger = (as_data(substituted(side, losses), COUNTS) for side in claims.sides(claim))
    splits = evidence.splits(certificate.splits, OUTCOMES)
    data = {"smaller": f"{smaller}%fm", "larger": f"{larger}%fm", "cases": splits}
    proofs = [f"loss_inequality {claim.start} smaller larger cases"]
    return _file([claims.loss_statement(claim)], data, list(map(_computed, proofs)))


def _on_regret(certificate: RegretCertificate) -> str:
    claim, upper = certificate.claim, certificate.claim.finite_upper
    if claim.lower is None and upper is None:
        raise Rejected("no bound is claimed")
    if claim.ratio and claim.strict:
        raise Rejected("a strict bound on a ratio has no translation")
    if certificate.cuts is not None:
        return _with_parameters(certificate, certificate.cuts)

    terms = claims.Terms(claim)
    data, proofs = {"asked": evidence.question(terms)}, []
    if claim.lower is not None:
        data["witnesses"] = evidence.families(terms, certificate.families)
        about = f"asked {evidence.boolean(claim.tie_free)} {claim.start}"
        if terms.is_unbounded:
            proofs.append(f"no_upper_bound {about} witnesses")
        else:
            data["lower"] = as_data(parse(claim.lower, ["n"]), "n") + "%fm"
            proofs.append(f"lower_bound {about} lower witnesses")
    if upper is not None and isinstance(certificate.upper, UpperBound):
        data["upper"] = as_data(parse(upper, ["n"]), "n") + "%fm"
        data["reasons"] = evidence.upper_proof(terms, certificate.upper)
        theorem = "strict_upper_bound" if claim.strict else "upper_bound"
        proofs.append(f"{theorem} asked {claim.start} upper reasons")
    return _file(terms.statements(), data, list(map(_computed, proofs)))


def _with_parameters(certificate: RegretCertificate, cuts: Cuts) -> str:
    """Return the file for a claim with parameters. Its evidence is a function of them."""
    claim, proof = certificate.claim, certificate.upper
    terms = claims.Terms(claim, is_ranged=True, order=list(cuts))
    data, proofs, values = {"asked": evidence.question(terms)}, [], " ".join(terms.names)

    def named(name: str, value: str) -> str:
        data[name] = value
        return f"({name} {values})"

    def formula(name: str, text: str) -> str:
        return named(name, evidence.data(terms, terms.formula(text)))

    if claim.lower is not None:
        choices = evidence.choices(terms, certificate.families, certificate.witness_splits)
        tie_free, witnesses = evidence.boolean(claim.tie_free), named("witnesses", choices)
        if terms.is_unbounded:
            proofs.append(("no_upper_bound", f"{tie_free} {witnesses} _ _"))
        else:
            proofs.append(
                ("lower_bound", f"{tie_free} {formula('lower', claim.lower)} {witnesses} _")
            )
    if isinstance(proof, Sandwich):
        if claim.strict:
            raise Rejected("a sandwich does not show a strict bound")
        rate, low = (evidence.data(terms, x) for x in (proof.rate, proof.low))
        cases = evidence.splits(proof.splits, [*OUTCOMES, *map(in_evidence, terms.wholes)])
        upper = formula("upper", str(claim.upper))
        proofs.append(("sandwich", f"{upper} {rate} {low} {named('cases', cases)}"))
    elif proof:
        upper, reasons = formula("upper", str(claim.upper)), evidence.argument(terms, proof)
        by_weights = f"{upper} {named('reasons', reasons)}"
        proofs.append(("upper_bound", f"{evidence.boolean(claim.strict)} {by_weights}"))
        proofs += [("below_bound", f"{by_weights} _")] if claim.strict else []
    about = f"the_range n [{'; '.join(terms.wholes)}] [{'; '.join(terms.reals)}] (asked {values})"
    steps = [
        f"intros {values}. intros.\n    refine ({theorem}_within {about}\n"
        f"      {arguments} _ _ _); by_computation."
        for theorem, arguments in proofs
    ]
    parts = {f"{name} {terms.binders}": value for name, value in data.items()}
    parts["the_range"] = evidence.the_range(terms, cuts)
    return _file(terms.statements(), parts, steps, checker="Parameters")


def _computed(proof: str) -> str:
    """Return a step that leaves its computation to Qed, where Coq's kernel runs it once."""
    return f"refine ({proof} _). vm_cast_no_check (eq_refl true)."


def _file(
    statements: list[str], data: dict[str, str], steps: list[str], checker: str = "Checker"
) -> str:
    """Return a Coq file. Its claim comes first, while Definitions.v alone is in scope."""
    claim = " /\\\n  ".join(f"({statement})" for statement in statements)
    definitions = (_WRAPPER.fill(f"Definition {name} := {value}.") for name, value in data.items())
    splitting = "  split." if len(steps) == 2 else "  split; [|split]."
    lines = [
        f"From {ROOT} Require Import Definitions.\n",
        f"Definition claim : Prop :=\n  {claim}.\n",
        f"From {ROOT} Require Import Certificates.{checker}.\n",
        *definitions,
        "\nTheorem checked : claim.",
        "Proof.",
        *([splitting, *(f"  - {x}" for x in steps)] if len(steps) > 1 else [f"  {steps[0]}"]),
        "Qed.\n",
    ]
    return "\n".join(lines)
