"""Skip-gram with negative sampling (Mikolov et al. 2013), in batches that share their negatives.

A batch pairs m inputs with n contexts. Each input is scored against the n contexts and k negatives, whose gradient
counts n times: m(n + k) dot products instead of mn(1 + k).
"""

from typing import NamedTuple

import numpy as np

from wne_core.jit import inlined, kernel
from wne_core.prefetch import prefetch
from wne_core.simd import LANES, MOST_INPUTS, apply_steps, sigmoid_scores

# A batch is this header, then the rows of its inputs, contexts, negatives and parts.
# A batch with parts has one input, numbered 0, which is their mean. The list of the parts starts with that 0 too.
INPUTS, CONTEXTS, NEGATIVES, PARTS, HEADER = range(5)
_LOSS_EVERY = 64
_CACHE_LINE = 16


class Loss(NamedTuple):
    """The summed loss of a sample of the batches, and their number of pairs."""

    total: float
    pairs: float


def padded(dim: int) -> int:
    """The width of the weight matrix: its extra columns stay zero."""
    return -(-dim // LANES) * LANES


def train_batches(weights: np.ndarray, plan: np.ndarray, rate: float, negative: int) -> Loss:
    """Take one gradient step for each batch of ``plan``."""
    table = np.zeros(MOST_INPUTS * (16 + 16 * negative + 2 * LANES), np.float32)
    return Loss(*_train(weights, plan, np.float32(rate), negative, table, np.zeros((2, weights.shape[1]), np.float32)))


@inlined
def batch_end(plan: np.ndarray, at: int) -> int:
    return at + HEADER + plan[at + INPUTS] + plan[at + CONTEXTS] + plan[at + NEGATIVES] + plan[at + PARTS]


@kernel
def _train(
    weights: np.ndarray, plan: np.ndarray, rate: np.float32, negative: int, table: np.ndarray, mean: np.ndarray
) -> tuple[float, float]:
    loss = pairs = 0.0
    at = number = 0
    while at < len(plan):
        inputs, contexts, first = plan[at + INPUTS], plan[at + CONTEXTS], at + HEADER
        outputs, at = contexts + plan[at + NEGATIVES], batch_end(plan, at)
        parts = at - first - inputs - outputs - 1
        if at < len(plan):
            _fetch(weights, plan[at + HEADER : batch_end(plan, at)])
        if parts > 0:
            mean[0] = 0
            _exchange(mean, weights, plan, at - parts - 1, parts, 1 / parts, table)
            for column in range(mean.shape[1]):
                mean[1, column] = mean[0, column]
        weight = np.float32(contexts * negative / max(outputs - contexts, negative))
        source = mean if parts > 0 else weights
        sigmoid_scores(source, weights, plan, first, inputs, outputs, table)
        if number % _LOSS_EVERY == 0:
            pairs += inputs * contexts
            for k in range(inputs * outputs):
                loss -= np.log(table[k] + 1e-4) if k < inputs * contexts else weight * np.log(1.0001 - table[k])
        number += 1
        for k in range(np.uint32(inputs * contexts)):
            table[k] = rate * (np.float32(1) - table[k])
        for k in range(np.uint32(inputs * contexts), np.uint32(inputs * outputs)):
            table[k] *= -rate * weight
        apply_steps(source, weights, plan, first, inputs, outputs, table)
        if parts > 0:
            for column in range(mean.shape[1]):
                mean[0, column] -= mean[1, column]
            _exchange(mean, weights, plan, at - parts - 1, parts, 1.0, table)
    return loss, pairs


@inlined
def _fetch(weights: np.ndarray, rows: np.ndarray) -> None:
    width = weights.shape[1]
    for row in rows:
        for column in range(0, width, _CACHE_LINE):
            prefetch(weights, row * width + column)


@inlined
def _exchange(
    mean: np.ndarray, weights: np.ndarray, plan: np.ndarray, first: int, parts: int, share: float, table: np.ndarray
) -> None:
    """Add ``share`` of each part to row 0 of ``mean``, and of that row to each part."""
    table[:parts] = share
    apply_steps(mean, weights, plan, first, 1, parts, table)
