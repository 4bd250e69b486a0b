"""Operations on the rows of a matrix of vectors."""

from collections.abc import Iterator

import numpy as np

from wne_core.runtime.jit import kernel


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """The rows scaled to length 1. Zeros stay zeros."""
    return matrix / (np.sqrt(np.einsum("ij,ij->i", matrix, matrix))[:, None] + np.float32(1e-30))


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
