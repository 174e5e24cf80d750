"""How a result shows itself in a notebook."""

from importlib import import_module
from typing import ClassVar


class ShownInNotebook:
    """A result that renders itself in a notebook. The views import it, so it loads them late."""

    _page: ClassVar[str]  # MODULE.FUNCTION, in views/pages

    def _repr_html_(self) -> str:
        module, function = self._page.split(".")
        page = getattr(import_module(f"proofcheck.views.pages.{module}"), function)
        return str(import_module("proofcheck.views.renderers.html").for_notebook(page(self)))
