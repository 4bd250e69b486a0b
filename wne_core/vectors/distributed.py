"""One round of training on a cluster: each worker trains its own copy on a shard, and the changes are merged."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import slices
from wne_core.vectors.sgns import CONTEXTS, HEADER, INPUTS, NEGATIVES, Loss
from wne_core.vectors.steps import Corpus, Schedule, Step, plan_step, train_plan

# Shards stop short of where one machine would get, so their mean is stretched. From 2 on, frequent rows oscillate.
_STRETCH = 1.6
# The rounds grow as the rate falls: shards drift apart fastest at the start.
_ROUNDS = 64
_MOST_STEPS_PER_WORKER = 512


class ClusterEngine:
    """The ``Engine`` of trainer.py for a cluster."""

    def __init__(self, schedule: Schedule, corpus: Corpus, shape: tuple[int, int], pool: Pool) -> None:
        self.schedule = schedule
        self.corpus = corpus
        self.pool = pool
        self.weights = pool.mapped(shape, np.float32)
        self.traffic: list[int] = []

    def train(self, first: int, pause: Callable[[], bool]) -> Iterator[Loss]:
        steps = self.schedule.steps(first)
        workers = self.pool.workers
        done = first
        while done < len(self.schedule) and (done == first or not pause()):
            each = math.ceil(2 * math.sqrt((done + 1) * len(self.schedule)) / _ROUNDS / workers)
            round_steps = list(itertools.islice(steps, min(each, _MOST_STEPS_PER_WORKER) * workers))
            losses, sent = train_round(round_steps, self.corpus, self.weights, self.pool)
            self.traffic.append(sent)
            done += len(losses)
            yield from losses


class Changes(NamedTuple):
    """Rows in order, and what a shard added to each, as bfloat16: the upper half of a float32."""

    rows: np.ndarray
    halves: np.ndarray


def train_round(steps: Sequence[Step], corpus: Corpus, weights: np.ndarray, pool: Pool) -> tuple[list[Loss], int]:
    """Update ``weights``, a mapped file. Returns the steps' losses, and the bytes that the workers sent."""
    shards = [steps[worker :: pool.workers] for worker in range(min(pool.workers, len(steps)))]
    changes, losses = zip(*pool.map(_train_shard, shards, corpus, weights), strict=True)
    merge(weights, changes, pool)
    return [loss for shard in losses for loss in shard], sum(array.nbytes for shard in changes for array in shard)


def changes_of(weights: np.ndarray, copy: np.ndarray, places: np.ndarray) -> Changes:
    """``places`` gives each row of ``weights`` its row in ``copy``, or -1."""
    rows = np.flatnonzero(places >= 0).astype(np.int32)
    changes = Changes(rows, np.empty((len(rows), weights.shape[1]), np.uint16))
    _subtract(weights, copy, places, changes)
    return changes


def merge(weights: np.ndarray, shards: Sequence[Changes], pool: Pool) -> None:
    """Add to each row the sum of its changes d, times min(1, 1.6 sum |d|^2 / |sum d|^2).

    Changes that agree, as those of a frequent word do, thereby give 1.6 times their mean. Changes that are unrelated,
    as those of a rare word are, add up.
    """

    def merge_rows(part: slice) -> None:
        total = np.zeros_like(weights[part])
        squares = np.zeros(len(total), np.float32)
        for rows, halves in shards:
            own = slice(*np.searchsorted(rows, np.array([part.start, part.stop], rows.dtype)))
            _add_changes(rows[own] - part.start, halves[own], total, squares)
        touched = np.flatnonzero(squares)
        shares = share_of_sum(squares[touched], np.einsum("ij,ij->i", total, total)[touched])
        weights[part][touched] += shares[:, None] * total[touched]

    pool.locally(merge_rows, slices(len(weights), 2**12))


def share_of_sum(sum_of_squares: np.ndarray, square_of_sum: np.ndarray) -> np.ndarray:
    return np.minimum(1, _STRETCH * sum_of_squares / np.maximum(square_of_sum, 1e-30))


def _train_shard(steps: Sequence[Step], corpus: Corpus, weights: np.ndarray) -> tuple[Changes, list[Loss]]:
    """Train a copy of the rows that the steps use, packed together so that memory is taken only for those."""
    copy, places = np.empty(weights.shape, np.float32), np.full(len(weights), -1, np.int32)
    losses, size = [], 0
    for step in steps:
        plan = plan_step(step, corpus)
        size = _copy_rows(plan, weights, places, copy, size)
        losses.append(train_plan(plan, step, corpus, copy))
    return changes_of(weights, copy, places), losses


@kernel
def _copy_rows(plan: np.ndarray, weights: np.ndarray, places: np.ndarray, copy: np.ndarray, size: int) -> int:
    """Renumber a plan for ``copy``, which has ``size`` rows so far and gets those that it lacks."""
    at = 0
    while at < len(plan):
        first, at = at + HEADER, at + HEADER + plan[at + INPUTS] + plan[at + CONTEXTS] + plan[at + NEGATIVES]
        for k in range(first, at):
            if places[plan[k]] < 0:
                source, target = weights[plan[k]], copy[size]
                for column in range(len(target)):
                    target[column] = source[column]
                places[plan[k]], size = size, size + 1
            plan[k] = places[plan[k]]
    return size


@kernel
def _subtract(weights: np.ndarray, copy: np.ndarray, places: np.ndarray, changes: Changes) -> None:
    for k, row in enumerate(changes.rows):
        old, new, halves = weights[row], copy[places[row]], changes.halves[k]
        for column in range(len(halves)):
            halves[column] = (np.float32(new[column] - old[column]).view(np.uint32) + 0x8000) >> 16


@kernel
def _add_changes(rows: np.ndarray, halves: np.ndarray, total: np.ndarray, squares: np.ndarray) -> None:
    for k, row in enumerate(rows):
        sums, square = total[row], np.float32(0)
        for column in range(len(sums)):
            change = np.uint32(halves[k, column] << 16).view(np.float32)
            sums[column] += change
            square += change * change
        squares[row] += square
