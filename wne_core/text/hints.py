"""Costly rewriting is done only on the strings in which a cheap pattern, the hint, finds a reason for it.

A hint must mean the same to Python's ``re`` and to polars, so it spells out its ranges of characters.
"""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from wne_core.text.codepoints import FEW_STRINGS

# Python's engine is the slower for each character, and holds the interpreter's lock.
_FEW_BYTES = 2**12


def hinted_rows(strings: pl.Series, hint: str) -> np.ndarray:
    """The indices of the strings in which ``hint`` matches."""
    if len(strings) <= FEW_STRINGS and strings.estimated_size() <= _FEW_BYTES:
        rows = [row for row, string in enumerate(strings.to_list()) if string and re.search(hint, string)]
        return np.array(rows, np.int64)
    return strings.str.contains(hint).arg_true().to_numpy()


def rewrite_hinted(strings: pl.Series, hint: str, rewrite: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """``strings``, with ``rewrite`` applied to those in which ``hint`` matches."""
    rows = hinted_rows(strings, hint)
    if len(rows) == 0:
        return strings
    if len(rows) == len(strings):
        return rewrite(strings).alias(strings.name)
    return strings.clone().scatter(rows, rewrite(strings.gather(rows)))
