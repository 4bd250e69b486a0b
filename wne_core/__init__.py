"""New words and word vectors from raw text. docs/python.md describes the names exported here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wne_core.api import discover, export, report
    from wne_core.errors import WneError
    from wne_core.model import Model, load
    from wne_core.transformer import TextVectorizer

__all__ = ["Model", "TextVectorizer", "WneError", "discover", "export", "load", "report"]
_MODULES = {"Model": "model", "load": "model", "TextVectorizer": "transformer", "WneError": "errors"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)
