"""How suites are scored. Methods take plain values, so that `verify` and the Python API can use them too."""

from scoring.methods.base import Description, Method
from scoring.methods.panel import Panel
from scoring.methods.pelican import Pelican

METHODS: dict[str, Method] = {method.name: method for method in (Pelican(), Panel())}


def method_of(description: Description) -> Method:
    """The method of an engine's description, or of a board's setup."""
    return METHODS[description["method"]]
