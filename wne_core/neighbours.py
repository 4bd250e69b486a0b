"""Nearest neighbours by cosine, and which of them a reader would call words."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

# An n-gram is listed if it is a word in this share of its occurrences, and is seen often enough to have a fair vector.
_LEAST_SHARE, _LEAST_EWF = 0.25, 8
_OVERLAPPING_SHARE = 0.7


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1. Zeros stay zeros."""
    return matrix / (np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None] + np.float32(1e-30))


def word_shares(labels: pl.DataFrame) -> np.ndarray:
    """The share of each n-gram's occurrences in which it is a word; 1 where the table does not tell."""
    share = (pl.col("ewf") / pl.col("count")).fill_nan(1).fill_null(1).clip(0, 1)
    return labels.select(pl.when(pl.col("ewf").sum() > 0).then(share).otherwise(1)).to_series().to_numpy()


def wordlike(labels: pl.DataFrame) -> np.ndarray:
    """Which rows are words and not fragments."""
    shares, count = word_shares(labels), labels["count"].fill_null(2**40).to_numpy()
    words, ewf = (shares >= _LEAST_SHARE) & (labels["word"] != "␣").to_numpy(), shares * count
    return words & (ewf >= min(_LEAST_EWF, 3 * np.median(ewf[words]))) if words.any() else words


def nearest(
    vectors: np.ndarray, lengths: np.ndarray, target: np.ndarray, allowed: np.ndarray | None
) -> Iterator[tuple[int, float]]:
    """The ``allowed`` rows with their cosines to ``target``, the nearest first."""
    cosines = vectors @ unit_rows(target[None])[0] / lengths
    rows, size = np.arange(len(vectors)) if allowed is None else np.flatnonzero(allowed), 256
    while len(rows):
        order = np.argpartition(-cosines[rows], min(size, len(rows) - 1))
        best, rows, size = rows[order[:size]], rows[order[size:]], size * 8
        for row in best[np.lexsort((best, -cosines[best]))].tolist():
            yield row, float(cosines[row])


def is_fragment(word: str, share: float, queries: Sequence[str]) -> bool:
    """Whether ``word`` is a piece of a query, or overlaps one without clearly being a word of its own."""
    for query in queries:
        overlap = any(word.endswith(query[:k]) or word.startswith(query[-k:]) for k in range(1, len(query) + 1))
        if word in query or ((overlap or query in word) and share < _OVERLAPPING_SHARE):
            return True
    return False
