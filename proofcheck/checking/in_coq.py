"""What Coq adds to a finding: a proof from its library, or a second check of the certificates."""

import json
import warnings
from dataclasses import replace

from proofcheck.coq import CoqTheorem, check_certificate, check_theorem
from proofcheck.kernel.verdict import Shown
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import weighed

from .results import Established, Finding, shown_by

SECONDS = 600  # for one file


def with_offer(finding: Finding, theorem: CoqTheorem) -> Finding:
    """Coq has not run, so the verdict stays."""
    if finding.verdict != Verdict.VERIFIED:
        return finding
    return replace(finding, scope=f"{finding.scope}; --coq checks its proof {theorem.scope}")


def with_theorem(finding: Finding, theorem: CoqTheorem, clock: Clock) -> Finding:
    """Proved, with the theorem's own statement and scope, if Coq accepts it now."""
    if finding.verdict == Verdict.PROVED or not (seconds := clock.allowance(SECONDS)):
        return finding
    clock.report(f"Coq: {theorem.name}", 0, 0)
    if not (checked := check_theorem(theorem, seconds)):
        return replace(finding, scope=f"{finding.scope}; its proof did not pass: {checked.reason}")
    return replace(
        finding,
        verdict=weighed([*shown_by(finding), Shown(True, 0, onward=True)], 0, ()).verdict,
        established=Established(theorem.statement, theorem.scope),
        scope=theorem.scope,
        evidence=("coq",),
        trusts=theorem.trusts,
        coq_sources={"theorem": checked.source},
    )


def with_certificates_rechecked(finding: Finding, clock: Clock) -> Finding:
    """Coq is evidence only if it accepts all of a proof. It does not see one n at a time."""
    proof = finding.certificates
    if not proof or not all("from" in json.loads(text)["claim"] for text in proof.values()):
        return finding
    sources = {}
    for part, text in clock.each(proof.items(), "Coq: certificates"):
        if not (checked := check_certificate(text, clock.allowance(SECONDS))):
            warnings.warn(
                f"a certificate rests on the kernel alone: {checked.reason}", stacklevel=2
            )
            return finding
        sources[part] = checked.source
    if len(sources) < len(proof):
        return finding
    return replace(finding, evidence=(*finding.evidence, "coq"), coq_sources=sources)
