"""Operations on the rows of a matrix of vectors."""

from collections.abc import Iterator

import numpy as np

from wne_core.runtime.jit import kernel

_CACHE_LINE = 64  # in bytes


def row_lengths(matrix: np.ndarray) -> np.ndarray:
    """The length along the last axis. It is never quite zero, so that it can be divided by."""
    return np.sqrt(np.einsum("...i,...i->...", matrix, matrix)) + np.float32(1e-30)


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1. Zeros stay zeros."""
    return matrix / row_lengths(matrix)[..., None]


def principal_axes(scatter: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For ``X.T @ X``: the variances as multiples of their mean, largest first, and the axes as columns."""
    variances, axes = np.linalg.eigh(scatter.astype(np.float64))
    return variances[::-1] / (variances.mean() + 1e-30), axes[:, ::-1]


def aligned_zeros(shape: tuple[int, int]) -> np.ndarray:
    """A float32 matrix that starts on a cache line, so that no vector load spans two."""
    size = 4 * shape[0] * shape[1]
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(np.float32).reshape(shape)


def add_rows(vectors: np.ndarray, rows: np.ndarray, weights: np.ndarray, targets: np.ndarray, sums: np.ndarray) -> None:
    """``sums[target] += weight * vectors[row]`` for each row, weight and target."""
    source = vectors.view()
    source.flags.writeable = False
    _add_rows(source, rows.astype(np.int64), weights.astype(np.float32), targets.astype(np.int64), sums)


@kernel
def _add_rows(
    vectors: np.ndarray, rows: np.ndarray, weights: np.ndarray, targets: np.ndarray, sums: np.ndarray
) -> None:
    for k in range(len(rows)):
        vector, total, weight = vectors[rows[k]], sums[targets[k]], weights[k]
        for column in range(len(total)):
            total[column] += weight * vector[column]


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
