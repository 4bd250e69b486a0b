"""The decorator for every Numba kernel.

Kernels release the GIL, so that a thread pool runs them in parallel, and allocate nothing, so that Numba's
reference counting can stay out of their loops.
"""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba import extending
from numba.core.caching import FunctionCache

# Numba's type stubs know neither the option _nrt nor that an intrinsic is called without its first argument.
_njit: Any = numba.njit
intrinsic: Any = extending.intrinsic
_IMPORT = re.compile(rb"^from wne_core\.([\w.]+) import", re.MULTILINE)


@cache
def _fingerprint(source: Path) -> str:
    """A hash of a module and all that it imports from wne. Numba's own cache key misses callees in other files."""
    code = source.read_bytes()
    imported = (Path(__file__).parent / f"{name.decode().replace('.', '/')}.py" for name in _IMPORT.findall(code))
    return xxhash.xxh3_64_hexdigest(code + "".join(map(_fingerprint, imported)).encode())


@cache
def _cache_folder(source: Path) -> str:
    """Where a module's compiled kernels go, or "" if that place cannot be written."""
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    checked = "-checked" if numba.config.BOUNDSCHECK else ""  # type: ignore[attr-defined]
    folder = Path(root, "wne", f"{source.stem}-{_fingerprint(source)}{checked}")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return ""
    return str(folder) if os.access(folder, os.W_OK) else ""


class _KernelCache(FunctionCache):
    """Numba imports its whole compiler, and SciPy, before it loads cached code. Code with no runtime needs neither."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile ``function`` on first use, and cache it on disk where that is possible."""
    config: Any = numba.config
    users_folder, config.CACHE_DIR = config.CACHE_DIR, _cache_folder(Path(function.__code__.co_filename))
    try:
        dispatcher = _njit(nogil=True, error_model="numpy", _nrt=False)(function)
        if config.CACHE_DIR:
            dispatcher._cache = _KernelCache(function)
        return dispatcher
    finally:
        config.CACHE_DIR = users_folder


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper of kernels, merged into each caller: a real call copies seven words for every array argument."""
    return _njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, _nrt=False)(function)
