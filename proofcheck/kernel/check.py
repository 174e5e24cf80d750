"""The five kinds of certificate. `verify` is the only way to a verified claim."""

from collections.abc import Callable
from typing import Any

from .all_n.certificate import (
    InequalityCertificate,
    RegretCertificate,
    read_inequality,
    read_regret,
)
from .all_n.check import VerifiedForAllN, verify_inequality, verify_regret
from .errors import Rejected, quoted
from .one_n.certificate import CertificateAtOneN, TransferCertificate, read_one_n, read_transfer
from .one_n.check import Verified, verify_at_one_n
from .one_n.transfer import VerifiedTransfer, verify_transfer
from .one_n.upper import Progress
from .reading import FORMAT, load
from .surrogates.certificate import SurrogateCertificate, read_surrogate
from .surrogates.check import VerifiedSurrogate, verify_surrogate

Certificate = (
    SurrogateCertificate
    | CertificateAtOneN
    | TransferCertificate
    | RegretCertificate
    | InequalityCertificate
)


_READERS: dict[str, Callable[[dict[str, Any]], Certificate]] = {
    CertificateAtOneN.kind: read_one_n,
    TransferCertificate.kind: read_transfer,
    RegretCertificate.kind: read_regret,
    InequalityCertificate.kind: read_inequality,
    SurrogateCertificate.kind: read_surrogate,
}


def read(text: str | bytes) -> Certificate:
    """Parse a certificate without checking it."""
    document = load(text)
    kind = _kind_by_keys(document) if document["format"] == FORMAT else document.pop("kind", None)
    if kind not in list(_READERS):
        raise Rejected(f"the kind must be one of {', '.join(_READERS)}, found {quoted(kind)}")
    return _READERS[kind](document)


def _kind_by_keys(document: dict[str, Any]) -> str:
    """Return the kind of a file in the first format, which only its claim's keys show."""
    keys = document["claim"] if isinstance(document.get("claim"), dict) else {}
    if "from" in keys:
        return "inequality" if "smaller" in keys else "all-n"
    return "transfer" if "segments" in keys else "one-n"


def verify(
    text: str | bytes, progress: Progress | None = None
) -> Verified | VerifiedForAllN | VerifiedTransfer | VerifiedSurrogate:
    """Check a certificate's JSON text, or raise `Rejected`. `progress` hears (done, total)."""
    match certificate := read(text):
        case CertificateAtOneN():
            return verify_at_one_n(certificate, progress)
        case TransferCertificate():
            return verify_transfer(certificate, progress)
        case RegretCertificate():
            return verify_regret(certificate)
        case InequalityCertificate():
            return verify_inequality(certificate)
        case SurrogateCertificate():
            return verify_surrogate(certificate, progress)
