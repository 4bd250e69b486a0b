"""Nearest neighbours by cosine, and which of them a reader would call words."""

from collections.abc import Sequence

import numpy as np
import polars as pl

# An n-gram is listed if it is a word in this share of its occurrences, and is seen often enough to have a fair vector.
_LEAST_SHARE, _LEAST_EWF = 0.25, 8
_OVERLAPPING_SHARE = 0.7


def word_shares(labels: pl.DataFrame) -> np.ndarray:
    """The share of each n-gram's occurrences in which it is a word; 1 where the table does not tell."""
    share = (pl.col("ewf") / pl.col("count")).fill_nan(1).fill_null(1).clip(0, 1)
    return labels.select(pl.when(pl.col("ewf").sum() > 0).then(share).otherwise(1)).to_series().to_numpy()


def wordlike(labels: pl.DataFrame) -> np.ndarray:
    """Which rows are words and not fragments."""
    shares, count = word_shares(labels), labels["count"].fill_null(2**40).to_numpy()
    words, ewf = (shares >= _LEAST_SHARE) & (labels["word"] != "␣").to_numpy(), shares * count
    return words & (ewf >= min(_LEAST_EWF, 3 * np.median(ewf[words]))) if words.any() else words


def is_fragment(word: str, share: float, queries: Sequence[str]) -> bool:
    """Whether ``word`` is a piece of a query, or overlaps one without clearly being a word of its own."""
    for query in queries:
        overlap = any(word.endswith(query[:k]) or word.startswith(query[-k:]) for k in range(1, len(query) + 1))
        if word in query or ((overlap or query in word) and share < _OVERLAPPING_SHARE):
            return True
    return False
