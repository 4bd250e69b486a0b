"""Skip-gram with negative sampling (Mikolov et al. 2013), in batches that share their negatives.

A batch pairs m inputs with n contexts. Each input is scored against the n contexts and k negatives, whose gradient
counts n times: m(n + k) dot products instead of mn(1 + k).

A plan is a flat int32 array of batches. Each is a header of m, n, k and the kind of context, and then the m + n + k
rows of the weight matrix.
"""

from typing import NamedTuple

import numpy as np

from wne_core.runtime.jit import inlined, kernel
from wne_core.vectors.simd import MOST_INPUTS, TABLE_SLACK, apply_steps, score_batch

INPUTS, CONTEXTS, NEGATIVES, KIND, HEADER = range(5)
_LOSS_EVERY = 64  # logarithms for every batch would cost as much as the training
_LEAST_PROBABILITY = 1e-4  # the error of the kernel's sigmoid


class Loss(NamedTuple):
    """The summed loss of a sample of the batches, and their number of pairs."""

    total: float
    pairs: float


def train_batches(weights: np.ndarray, plan: np.ndarray, rates: np.ndarray, most_outputs: int, lanes: int) -> Loss:
    """Take one gradient step for each batch of ``plan``, at the rate for its kind.

    The width of ``weights`` must be a multiple of ``lanes``, which is how many numbers are worked on at once.
    """
    sigmoids, steps = np.zeros((2, MOST_INPUTS * most_outputs + TABLE_SLACK), np.float32)
    register = (0,) * lanes  # a tuple's length is part of its type, so Numba compiles a kernel for each
    return Loss(*_train(weights, plan, rates.astype(np.float32), sigmoids, steps, register))


@inlined
def _batch_size(plan: np.ndarray, header: int) -> int:
    return HEADER + plan[header + INPUTS] + plan[header + CONTEXTS] + plan[header + NEGATIVES]


@kernel
def _train(
    weights: np.ndarray,
    plan: np.ndarray,
    rates: np.ndarray,
    sigmoids: np.ndarray,
    steps: np.ndarray,
    register: tuple[int, ...],
) -> tuple[float, float]:
    loss = 0.0
    pairs = 0.0
    header = 0
    number = 0
    while header < len(plan):
        inputs = np.int64(plan[header + INPUTS])
        contexts = np.int64(plan[header + CONTEXTS])
        outputs = contexts + plan[header + NEGATIVES]
        batch = (header + HEADER, inputs, outputs)
        positives = inputs * contexts
        rate = rates[plan[header + KIND]]
        score_batch(weights, plan, batch, steps, register, sigmoids, positives, rate, rate * np.float32(contexts))

        if number % _LOSS_EVERY == 0:
            pairs += positives
            for pair in range(positives):
                loss -= np.log(sigmoids[pair] + _LEAST_PROBABILITY)
            for pair in range(positives, inputs * outputs):
                loss -= contexts * np.log(1 + _LEAST_PROBABILITY - sigmoids[pair])

        number += 1
        header += _batch_size(plan, header)
        next_end = header + _batch_size(plan, header) if header < len(plan) else header
        apply_steps(weights, plan, batch, steps, register, header + HEADER, next_end)
    return loss, pairs
