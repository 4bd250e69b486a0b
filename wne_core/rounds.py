"""One round of training on a cluster: each worker trains its own copy on a shard, and the changes are merged."""

from collections.abc import Sequence

import numpy as np

from wne_core.embedding import Corpus, Step, plan_step, train_plan
from wne_core.jit import kernel
from wne_core.mapped import Mapped
from wne_core.pool import Pool
from wne_core.sgns import CONTEXTS, HEADER, INPUTS, NEGATIVES, Loss


def train_round(steps: Sequence[Step], corpus: Corpus, weights: np.ndarray, pool: Pool) -> tuple[list[Loss], int]:
    """Update ``weights``, a mapped file. Returns the steps' losses, and the bytes that the workers sent."""
    shards = [steps[worker :: pool.workers] for worker in range(min(pool.workers, len(steps)))]
    results = list(pool.map(_train_shard, shards, corpus, weights))
    merge(weights, [(rows, changes) for rows, changes, _ in results])
    sent = sum(rows.nbytes + changes.nbytes for rows, changes, _ in results)
    return [loss for *_, losses in results for loss in losses], sent


def merge(weights: np.ndarray, shards: list[tuple[np.ndarray, np.ndarray]]) -> None:
    """Add to each row the sum of its changes d, times min(1, sum |d|^2 / |sum d|^2).

    Changes that agree, as those of a frequent word do, are thereby averaged. Changes that are unrelated, as those of
    a rare word are, add up.
    """
    step = 2**14
    for low in range(0, len(weights), step):
        total = np.zeros_like(weights[low : low + step])
        squares = np.zeros(len(total), np.float32)
        for rows, changes in shards:
            _add_changes(rows, changes, *np.searchsorted(rows, [low, low + step]), low, total, squares)
        touched = np.flatnonzero(squares)
        total = total[touched]
        weights[low + touched] += share_of_sum(squares[touched], np.einsum("ij,ij->i", total, total))[:, None] * total


def share_of_sum(sum_of_squares: np.ndarray, square_of_sum: np.ndarray) -> np.ndarray:
    return np.minimum(1, sum_of_squares / np.maximum(square_of_sum, 1e-30))


def _train_shard(
    steps: Sequence[Step], corpus: Corpus, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, list[Loss]]:
    """The rows that changed, by how much, and the losses. ``weights`` is a copy-on-write view of the file."""
    losses, file = [], Mapped.of(weights)
    assert file is not None
    touched = np.zeros(len(weights), np.bool_)
    for step in steps:
        plan = plan_step(step, corpus)
        _mark_rows(plan, touched)
        losses.append(train_plan(plan, step, corpus, weights))
    rows = np.flatnonzero(touched)
    changes = weights[rows]
    changes -= file.open()[rows]
    return rows, changes, losses


@kernel
def _mark_rows(plan: np.ndarray, touched: np.ndarray) -> None:
    at = 0
    while at < len(plan):
        first, at = at + HEADER, at + HEADER + plan[at + INPUTS] + plan[at + CONTEXTS] + plan[at + NEGATIVES]
        for row in plan[first:at]:
            touched[row] = True


@kernel
def _add_changes(
    rows: np.ndarray, changes: np.ndarray, first: int, stop: int, low: int, total: np.ndarray, squares: np.ndarray
) -> None:
    for k in range(first, stop):
        for column in range(total.shape[1]):
            total[rows[k] - low, column] += changes[k, column]
            squares[rows[k] - low] += changes[k, column] ** 2
