"""What Coq adds to a finding: a proof from its library, or a second check of the certificates."""

import warnings
from dataclasses import replace

from proofcheck.coq import CoqTheorem, check_certificate, check_theorem
from proofcheck.kernel import VerifiedForAllN
from proofcheck.kernel.verdict import Shown
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import verified, weighed

from .results import Established, Finding, shown_by

SECONDS = 600  # for one file


def with_offer(finding: Finding, theorem: CoqTheorem) -> Finding:
    """Mention in the scope of a verified finding that `--coq` can check a proof."""
    if finding.verdict != Verdict.VERIFIED:
        return finding
    return replace(finding, scope=f"{finding.scope}; --coq checks its proof {theorem.scope}")


def with_theorem(finding: Finding, theorem: CoqTheorem, clock: Clock) -> Finding:
    """Run Coq on the theorem. If it passes, the finding is proved, with the theorem's scope."""
    is_proved = finding.verdict == Verdict.PROVED
    if is_proved and finding.certificates:  # Coq checks those instead
        return finding
    clock.report(f"Coq: {theorem.name}", 0, 0)
    if not (checked := check_theorem(theorem, clock.allowance(SECONDS), clock)):
        scope = f"{finding.scope}; its proof did not pass: {checked.reason}"
        return replace(
            finding, scope=finding.scope if is_proved else scope, coq_reason=checked.reason
        )
    return replace(
        finding,
        verdict=weighed([*shown_by(finding), Shown(True, 0, onward=True)], 0, ()).verdict,
        established=Established(theorem.statement, theorem.scope),
        scope=theorem.scope,
        evidence=(*finding.evidence, "coq") if is_proved else ("coq",),
        trusts=theorem.trusts,
        coq_sources={"theorem": checked.source},
        coq_module=theorem.module,
    )


def with_certificates_rechecked(finding: Finding, clock: Clock) -> Finding:
    """Add Coq to the evidence if every certificate is for all n, and Coq accepts each one."""
    proof = finding.certificates
    if not proof or not all(isinstance(verified(x), VerifiedForAllN) for x in proof.values()):
        return finding
    sources: dict[str, str] = {}
    for part, text in proof.items():
        clock.report("Coq: certificates", len(sources), len(proof))
        if not (checked := check_certificate(text, clock.allowance(SECONDS), clock)):
            reason = f"a certificate rests on the kernel alone: {checked.reason}"
            warnings.warn(reason, stacklevel=2)
            return replace(finding, coq_reason=reason)
        sources[part] = checked.source
    return replace(finding, evidence=(*finding.evidence, "coq"), coq_sources=sources)
