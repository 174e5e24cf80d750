"""Calls of the kernel. What it rejects here is our own work, so that is a bug and not bad input."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from proofcheck import kernel
from proofcheck.errors import InternalError, LimitError
from proofcheck.kernel import verdict
from proofcheck.kernel.errors import TooLarge


def verified(certificate: str, progress: Callable[[int, int], None] | None = None) -> Any:
    """Return what the kernel makes of a certificate. It checks each text once."""
    if not (known := _memory_of(hashlib.sha256(certificate.encode()).digest())):
        try:
            known.append(kernel.verify(certificate, progress))
        except TooLarge as error:
            raise LimitError(f"the kernel will not check the certificate: {error}") from None
        except kernel.Rejected as error:
            raise RejectedCertificate(f"the kernel rejects our certificate: {error}") from error
    return known[0]


class RejectedCertificate(InternalError):
    """The kernel has rejected a certificate."""


@lru_cache(maxsize=256)
def _memory_of(digest: bytes) -> list[Any]:
    return []


def judged(
    statement: verdict.RegretStatement | verdict.LossStatement | verdict.ConsistencyStatement,
    evidence: Iterable[verdict.Evidence],
    sizes: Sequence[int] = (),
) -> verdict.Judgement:
    with _without_contradiction():
        return verdict.judge(statement, evidence, sizes)


def weighed(shown: Iterable[verdict.Shown], start: int, sizes: Sequence[int]) -> verdict.Judgement:
    """Apply the gate's rules to a statement that the kernel cannot express."""
    with _without_contradiction():
        return verdict.weigh(shown, start, sizes)


@contextmanager
def _without_contradiction() -> Iterator[None]:
    try:
        yield
    except verdict.Contradiction as error:
        raise InternalError(f"the evidence contradicts itself: {error}") from None
