"""Skip-gram with negative sampling (Mikolov et al. 2013), in batches that share their negatives.

A batch pairs m inputs with n contexts. Each input is scored against the n contexts and k negatives, whose gradient
counts n times: m(n + k) dot products instead of mn(1 + k).
"""

from typing import NamedTuple

import numpy as np

from wne_core.runtime.jit import kernel
from wne_core.vectors.simd import LANES, MOST_INPUTS, apply_steps, sigmoid_scores

# A batch is this header, then the rows of its inputs, contexts and negatives.
INPUTS, CONTEXTS, NEGATIVES, KIND, HEADER = range(5)
_LOSS_EVERY = 64


class Loss(NamedTuple):
    """The summed loss of a sample of the batches, and their number of pairs."""

    total: float
    pairs: float


def padded(dim: int) -> int:
    """The width of the weight matrix: its extra columns stay zero."""
    return -(-dim // LANES) * LANES


def train_batches(weights: np.ndarray, plan: np.ndarray, rates: np.ndarray, most_outputs: int) -> Loss:
    """Take one gradient step for each batch of ``plan``, at the rate for its kind."""
    table = np.zeros(MOST_INPUTS * (most_outputs + 2 * LANES), np.float32)
    return Loss(*_train(weights, plan, rates.astype(np.float32), table))


@kernel
def _train(weights: np.ndarray, plan: np.ndarray, rates: np.ndarray, table: np.ndarray) -> tuple[float, float]:
    loss = pairs = 0.0
    at = number = 0
    while at < len(plan):
        inputs, contexts = plan[at + INPUTS], plan[at + CONTEXTS]
        outputs, rate, first = contexts + plan[at + NEGATIVES], rates[plan[at + KIND]], at + HEADER
        at = first + inputs + outputs
        sigmoid_scores(weights, plan, first, inputs, outputs, table)
        if number % _LOSS_EVERY == 0:
            pairs += inputs * contexts
            for k in range(inputs * outputs):
                loss -= np.log(table[k] + 1e-4) if k < inputs * contexts else contexts * np.log(1.0001 - table[k])
        number += 1
        for k in range(np.uint32(inputs * contexts)):
            table[k] = rate * (np.float32(1) - table[k])
        for k in range(np.uint32(inputs * contexts), np.uint32(inputs * outputs)):
            table[k] *= -rate * np.float32(contexts)
        coming = plan[at + INPUTS] + plan[at + CONTEXTS] + plan[at + NEGATIVES] if at < len(plan) else 0
        apply_steps(weights, plan, first, inputs, outputs, table, at + HEADER, at + HEADER + coming)
    return loss, pairs
