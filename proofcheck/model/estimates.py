"""How far off the distribution that a rule sees may be."""

from dataclasses import dataclass

from proofcheck.errors import InputError, unknown_name

from .arithmetic import Level, as_level, tidy

KINDS = {
    "marginal": "The rule is run on scores that are each within {} of the true ones.",
    "tv": "The rule is run on an estimate within total variation {} of the truth.",
    "regret": "Every output counts whose regret under the rule's own loss is at most {}.",
}


@dataclass(frozen=True)
class ErrorBound:
    kind: str
    level: Level

    def __str__(self) -> str:
        return f"{self.kind}:{self.level}"

    @property
    def convention(self) -> str:
        return KINDS[self.kind].format(self.level)


def as_error(error: "str | ErrorBound") -> ErrorBound:
    """Parse an error from text such as `marginal:1/10`."""
    if isinstance(error, ErrorBound):
        return error
    kind, _, level = (part.strip() for part in tidy(error).partition(":"))
    if not level:
        raise InputError(f"an error is written marginal:D or tv:D, as in tv:1/10; got {error!r}")
    if kind not in KINDS:
        raise unknown_name("kind of error", kind, KINDS)
    return ErrorBound(kind, as_level(level))
