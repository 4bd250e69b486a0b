"""New words and word vectors from raw text. docs/python.md describes the names exported here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wne_core.api.commands import discover, evaluate, export, report
    from wne_core.api.model import Model, load
    from wne_core.api.training import train
    from wne_core.errors import WneError, WneWarning
    from wne_core.transformer import TextVectorizer

__all__ = [
    "Model",
    "TextVectorizer",
    "WneError",
    "WneWarning",
    "discover",
    "evaluate",
    "export",
    "load",
    "report",
    "train",
]
_MODULE_OF = {
    "Model": "api.model",
    "TextVectorizer": "transformer",
    "WneError": "errors",
    "WneWarning": "errors",
    "discover": "api.commands",
    "evaluate": "api.commands",
    "export": "api.commands",
    "load": "api.model",
    "report": "api.commands",
    "train": "api.training",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a command starts quickly."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
