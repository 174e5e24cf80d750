"""The package's one error."""


class SearchError(ValueError):
    """A search cannot be run as asked. The message names the cause."""
