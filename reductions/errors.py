"""The package's one error."""


class ReductionError(ValueError):
    """An argument is wrong, or past a stated limit. The message names the cause."""
