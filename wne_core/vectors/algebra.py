"""Operations on the rows of a matrix of vectors."""

import numpy as np

_CACHE_LINE = 64  # in bytes
_GROUP = 32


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


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """For each row of ``scores``, the columns of its ``count`` highest, best first; all if there are no more.

    The columns are dealt into groups. The highest scores all lie in the groups with the highest maxima, and finding
    those is far quicker than a partial sort of the whole row.
    """
    queries, width = scores.shape
    groups = width // _GROUP
    if groups > count > 0:
        maxima = scores[:, : groups * _GROUP].reshape(queries, _GROUP, groups).max(axis=1)
        best_groups = np.argpartition(maxima, -count, axis=1)[:, -count:]
        members = (best_groups[:, :, None] + groups * np.arange(_GROUP)).reshape(queries, -1)
        left_over = np.tile(np.arange(groups * _GROUP, width), (queries, 1))
        columns = np.hstack((members, left_over))
        best = np.argpartition(np.take_along_axis(scores, columns, axis=1), -count, axis=1)[:, -count:]
        columns = np.sort(np.take_along_axis(columns, best, axis=1), axis=1)
    else:
        columns = np.tile(np.arange(width), (queries, 1))
    order = np.argsort(-np.take_along_axis(scores, columns, axis=1), axis=1, kind="stable")[:, :count]
    return np.take_along_axis(columns, order, axis=1)
