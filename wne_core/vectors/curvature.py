"""How sharply the loss curves around each row of the weights, which tells how to merge a cluster's changes to it.

A pair of rows v and u has the Hessian s(1 - s) u u' in v, where s is the sigmoid of their product. Summed over a
shard's pairs and weighted by their rates, this is taken to be

    H = e * c * E[u u'].

The row's *exposure* e is the sum of the rates of its pairs, and c stands for the mean of s(1 - s). The second moments
E[u u'] are the same for all input rows, and those of v are the same for all output rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wne_core.runtime.jit import kernel
from wne_core.vectors.sgns import CONTEXTS, HEADER, INPUTS, KIND, NEGATIVES

# c. With 16 workers on 5 MB of Chinese, 0.09 to 0.12 scored alike, and at 0.06 the merged rows began to overshoot.
_MEAN_SLOPE = 0.1
# Exposure is estimated from one batch in this many. It matters only for rows that are in dozens of them.
_EXPOSURE_EVERY = 5
_SAMPLED_ROWS = 2**12  # for the second moments: some dozens for each dimension


class Curvature(NamedTuple):
    """H for an exposure of 1: its eigenvalues, of shape (width,), and its ``axes`` as columns, (width, width)."""

    eigenvalues: np.ndarray
    axes: np.ndarray


def add_exposures(plan: np.ndarray, rates: np.ndarray, exposures: np.ndarray) -> None:
    """Add to each row's exposure what it gets from a ``plan``. ``rates`` has one for each kind of context."""
    _add_exposures(plan, (rates * _EXPOSURE_EVERY).astype(np.float32), exposures)


def second_moments(rows: np.ndarray, exposures: np.ndarray) -> np.ndarray:
    """The mean of v v' over the rows v, weighted by exposure. It is taken from an evenly spaced sample."""
    cumulative = np.cumsum(exposures, dtype=np.float64)
    places = (np.arange(_SAMPLED_ROWS) + 0.5) / _SAMPLED_ROWS * cumulative[-1]
    sample = rows[np.searchsorted(cumulative, places)]
    with np.errstate(all="ignore"):  # the trainer reports divergence
        return sample.T @ sample / _SAMPLED_ROWS


def curvature_from(partner_moments: Sequence[np.ndarray]) -> Curvature:
    """The curvature for one side of the pairs, from each shard's ``second_moments`` of the other side."""
    with np.errstate(all="ignore"):
        moments = np.mean(partner_moments, axis=0)
    moments[~np.isfinite(moments)] = 0  # eigh would raise before the trainer can report the divergence
    eigenvalues, axes = np.linalg.eigh(moments)
    return Curvature(_MEAN_SLOPE * eigenvalues.clip(0), axes)


@kernel
def _add_exposures(plan: np.ndarray, rates: np.ndarray, exposures: np.ndarray) -> None:
    header = 0
    number = 0
    while header < len(plan):
        inputs = plan[header + INPUTS]
        contexts = plan[header + CONTEXTS]
        negatives = plan[header + NEGATIVES]
        first_input = header + HEADER
        first_context = first_input + inputs
        first_negative = first_context + contexts
        end = first_negative + negatives

        if number % _EXPOSURE_EVERY == 0:
            rate = rates[plan[header + KIND]]
            # The negatives are shared, so each of their pairs counts once for every context.
            for place in range(first_input, first_context):
                exposures[plan[place]] += rate * contexts * (1 + negatives)
            for place in range(first_context, first_negative):
                exposures[plan[place]] += rate * inputs
            for place in range(first_negative, end):
                exposures[plan[place]] += rate * inputs * contexts
        header = end
        number += 1
