"""The certificates in a report's folder: what each says, and the command that checks it."""

import math
from collections.abc import Mapping

from proofcheck.kernel.all_n.certificate import InequalityCertificate, RegretClaim
from proofcheck.kernel.check import Certificate, read
from proofcheck.kernel.one_n.certificate import TransferCertificate
from proofcheck.kernel.surrogates.certificate import SurrogateCertificate
from proofcheck.views.blocks import Bullets, Code, FileLink, Text

KERNEL = "python -S -m kernel"
FOLDER = "certificates"


def certificate_link(text: str, file: str) -> FileLink:
    return FileLink(text, f"{FOLDER}/{file}")


def certificate_list(certificates: Mapping[str, str]) -> Bullets:
    """Return a list of the certificates, which are given by file name."""
    items: list[Text] = []
    for file, text in certificates.items():
        subject, bounds = _claimed(read(text))
        command = Code(f"{KERNEL} {FOLDER}/{file}")
        items.append((certificate_link(subject, file), f": {bounds}. ", command))
    return Bullets(items)


def _claimed(certificate: Certificate) -> tuple[str, str]:
    """Return what a certificate is about, and what it says."""
    if isinstance(certificate, InequalityCertificate):
        sides = certificate.claim
        return f"n >= {sides.start}", f"{sides.smaller} <= {sides.larger}"
    if isinstance(certificate, SurrogateCertificate):
        asked, corners = certificate.claim, certificate.segments
        subject = ", ".join(
            [f"{asked.surrogate} under {asked.loss}", *asked.given, f"n = {asked.n}"]
        )
        if corners and corners[0].start == corners[-1].end:
            return subject, f"exactly {corners[0].start_value} at the level {corners[0].start}"
        return subject, "the whole transfer function" if corners else "a stationary point"
    claim = certificate.claim
    scope = f"n >= {claim.start}" if isinstance(claim, RegretClaim) else f"n = {claim.n}"
    options = [
        *claim.given,
        *getattr(claim, "where", ()),
        claim.error,
        "as a ratio" if claim.ratio else None,
    ]
    subject = ", ".join(filter(None, [f"{claim.rule} under {claim.loss}", *options, scope]))
    if isinstance(certificate, TransferCertificate):
        return subject, "the whole transfer function"
    ends = ("unbounded" if x == math.inf else x for x in (claim.lower, claim.upper))
    lower, upper = (None if x is None else str(x) for x in ends)
    if lower == upper:
        return subject, f"exactly {lower}"
    bounds = {"at least": lower, "at most": upper}
    return subject, " and ".join(f"{side} {bound}" for side, bound in bounds.items() if bound)
