"""A certificate for all n, as a Coq file that states its claim and proves it by computation."""

from textwrap import TextWrapper

from proofcheck.formulas.trees import substituted
from proofcheck.kernel import Rejected
from proofcheck.kernel.all_n.certificate import InequalityCertificate, RegretCertificate, UpperBound
from proofcheck.kernel.check import read
from proofcheck.kernel.expression import parse
from proofcheck.kernel.names import COUNTS, OUTCOMES, SET_LOSSES, set_loss_formula

from . import claims, evidence
from .checking import CoqCheck, check_source
from .formulas import as_data
from .library import ROOT, require_coq

_WRAPPER = TextWrapper(100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def check_certificate(text: str | bytes, timeout: float | None = None) -> CoqCheck:
    """Have Coq prove the claim of a certificate for all n. The kernel's verdict plays no part.

    `timeout` is in seconds, and does not count the first compilation of the library.
    """
    require_coq()
    try:
        source = translated(text)
    except Rejected as error:
        return CoqCheck(False, f"it cannot be translated: {error}", (), "")
    return check_source(source, timeout)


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
    return _file([claims.loss_statement(claim)], data, proofs)


def _on_regret(certificate: RegretCertificate) -> str:
    claim, upper = certificate.claim, certificate.claim.finite_upper
    if claim.lower is None and upper is None:
        raise Rejected("no bound is claimed")
    if certificate.cuts is not None:
        raise Rejected("a certificate with parameters has no translation")
    if claim.ratio and claim.strict:
        raise Rejected("a strict bound on a ratio has no translation")

    data, proofs = {"asked": evidence.question(claim)}, []
    if claim.lower is not None:
        data["witnesses"] = evidence.families(claim, certificate.families)
        about = f"asked {evidence.boolean(claim.tie_free)} {claim.start}"
        if claims.is_unbounded(claim):
            proofs.append(f"no_upper_bound {about} witnesses")
        else:
            data["lower"] = as_data(parse(claim.lower, ["n"]), "n") + "%fm"
            proofs.append(f"lower_bound {about} lower witnesses")
    if upper is not None and isinstance(certificate.upper, UpperBound):
        data["upper"] = as_data(parse(upper, ["n"]), "n") + "%fm"
        data["reasons"] = evidence.upper_proof(claim, certificate.upper)
        theorem = "strict_upper_bound" if claim.strict else "upper_bound"
        proofs.append(f"{theorem} asked {claim.start} upper reasons")
    return _file(claims.regret_statements(claim), data, proofs)


def _file(statements: list[str], data: dict[str, str], proofs: list[str]) -> str:
    """The claim comes first, while Definitions.v alone is in scope."""
    claim = " /\\\n  ".join(f"({statement})" for statement in statements)
    definitions = (_WRAPPER.fill(f"Definition {name} := {value}.") for name, value in data.items())
    # The computation is left to Qed, where Coq's kernel runs it once.
    steps = [f"refine ({proof} _). vm_cast_no_check (eq_refl true)." for proof in proofs]
    lines = [
        f"From {ROOT} Require Import Definitions.\n",
        f"Definition claim : Prop :=\n  {claim}.\n",
        f"From {ROOT} Require Import Certificates.Checker.\n",
        *definitions,
        "\nTheorem checked : claim.",
        "Proof.",
        *(["  split.", *(f"  - {x}" for x in steps)] if len(steps) > 1 else [f"  {steps[0]}"]),
        "Qed.\n",
    ]
    return "\n".join(lines)
