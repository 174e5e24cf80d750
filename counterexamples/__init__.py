"""Finding and simplifying counterexamples. Distributions here are plain dicts of fractions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import SearchError
from .maximiser import Found, maximise
from .shrinking import shrink

if TYPE_CHECKING:
    from .strategies import distributions, graphs, rankings

__all__ = ["Found", "SearchError", "distributions", "graphs", "maximise", "rankings", "shrink"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in __all__:  # Hypothesis and networkx are slow to import
            return getattr(import_module(".strategies", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
