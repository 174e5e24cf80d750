"""The four kinds of certificate. `verify` is the only way to a verified claim."""

from .all_n.certificate import (
    InequalityCertificate,
    RegretCertificate,
    read_inequality,
    read_regret,
)
from .all_n.check import VerifiedForAllN, verify_inequality, verify_regret
from .one_n.certificate import CertificateAtOneN, TransferCertificate, read_one_n, read_transfer
from .one_n.check import Verified, verify_at_one_n
from .one_n.transfer import VerifiedTransfer, verify_transfer
from .one_n.upper import Progress
from .reading import load

Certificate = CertificateAtOneN | TransferCertificate | RegretCertificate | InequalityCertificate


def read(text: str | bytes) -> Certificate:
    """Parse a certificate without checking it. A file shows its kind by its claim's keys."""
    document = load(text)
    keys = document["claim"] if isinstance(document.get("claim"), dict) else {}
    if "from" in keys:
        return read_inequality(document) if "smaller" in keys else read_regret(document)
    return read_transfer(document) if "segments" in keys else read_one_n(document)


def verify(
    text: str | bytes, progress: Progress | None = None
) -> Verified | VerifiedForAllN | VerifiedTransfer:
    """Check a certificate's JSON text, or raise `Rejected`. `progress` hears (done, total)."""
    match certificate := read(text):
        case CertificateAtOneN():
            return verify_at_one_n(certificate, progress)
        case TransferCertificate():
            return verify_transfer(certificate)
        case RegretCertificate():
            return verify_regret(certificate)
        case InequalityCertificate():
            return verify_inequality(certificate)
