"""Writing a certificate for all n, and reading it back."""

import json
from collections.abc import Mapping
from typing import Any

from proofcheck.kernel.all_n.certificate import RegretCertificate
from proofcheck.kernel.check import read
from proofcheck.kernel.reading import FORMAT, LATEST_FORMAT


def certificate_text(
    claim: dict[str, Any],
    witnesses: list[Any],
    upper: dict[str, Any] | None,
    cuts: Mapping[str, list[str]] | None = None,
    witness_splits: Any = None,
) -> str:
    """Return JSON with one part to a line. It is in the earliest format that can hold it."""
    listed = ",\n".join(f"  {json.dumps(witness)}" for witness in witnesses)
    parts = ",\n".join(f"  {json.dumps(key)}: {json.dumps(x)}" for key, x in (upper or {}).items())
    ranging = {"cuts": cuts, "witness_splits": witness_splits}
    is_new = any(text.startswith(("gap", "mode", "independent")) for text in claim["given"])
    lines = [
        f'{{"format": {LATEST_FORMAT}, "kind": "all-n",'
        if is_new or cuts is not None
        else f'{{"format": {FORMAT},',
        f' "claim": {json.dumps(claim)},',
        *(
            f" {json.dumps(key)}: {json.dumps(x)},"
            for key, x in ranging.items()
            if cuts is not None
        ),
        f' "witnesses": [\n{listed}],' if witnesses else ' "witnesses": [],',
        f' "upper": {{\n{parts}}}}}' if upper else ' "upper": null}',
    ]
    return "\n".join(lines) + "\n"


def regret_certificate(text: str | None) -> RegretCertificate:
    certificate = read(str(text))
    assert isinstance(certificate, RegretCertificate)
    return certificate
