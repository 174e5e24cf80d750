"""With these options a user overrules what the content of a file suggests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from proofcheck.progress import Clock

MAX_LABELS = 5000  # of a distribution

LabelSpec = str | Sequence[str] | None


@dataclass(frozen=True)
class Options:
    labels: LabelSpec = None  # the columns to read; all of them by default
    by: str | None = None  # the column of ids in a long table
    header: bool | None = None  # whether the first row names the columns
    blank_is_zero: bool = False
    ignore: str | Sequence[str] = ()  # columns to leave out
    encoding: str | None = None
    key: str | None = None  # the column that names the rows
    array: str | None = None  # the array to read from an npz file
    prefix: str = ""  # of the flags that messages advise, as in --truth-labels
    label_limit: int = MAX_LABELS
    clock: Clock = field(default_factory=Clock)

    @property
    def column_names(self) -> list[str]:
        """Return the names that the user expects in the header."""
        return [*names_in(self.labels), *names_in(self.ignore), *filter(None, [self.by, self.key])]


def end_of(spec: LabelSpec) -> tuple[str, int] | None:
    """Return ("last", 6) for `last:6`, and None for a list of names."""
    if isinstance(spec, str) and (
        end := re.fullmatch(r"(?i)\s*(first|last)\s*:\s*(\d{1,9})\s*", spec)
    ):
        return end[1].lower(), int(end[2])
    return None


def names_in(spec: LabelSpec) -> list[str]:
    """Return the names in a spec. Text is split at the commas outside double quotes."""
    if spec is None or end_of(spec):
        return []
    if not isinstance(spec, str):
        return list(map(str, spec))
    return [a or b.strip() for a, b in re.findall(r'\s*"([^"]+)"|([^,]+)', spec) if a or b.strip()]
