"""The arithmetic of a cluster's round: the rows that a shard changed, and the rule that merges such changes.

Along an axis on which the loss has the curvature h, training takes a row about h / (1 + h) of the way to its best
place. Let a shard have the exposure e, all shards together E, and the axis the eigenvalue k (see curvature.py). One
machine would then go Ek / (1 + Ek) of the way, and the shards' changes add up to Ek / (1 + ek). So

    merged change = sum of the changes * (1 + ek) / (1 + Ek), along each axis.

That is their sum for a rare word or a flat axis, and their mean for a frequent word on a steep axis. Where the shards'
exposures differ, e is sum(e^2) / E, so a row that one shard alone trained keeps its whole change.

Rows travel as bfloat16, which is the upper half of a float32, held here in a uint16. Its rounding error of at most
0.4% is far below the noise of training, and it halves the traffic.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wne_core.runtime.jit import inlined, kernel
from wne_core.vectors.curvature import Curvature

BFLOAT16 = np.uint16
_TINY = np.float32(1e-30)


class Changes(NamedTuple):
    """What one shard added to a block."""

    rows: np.ndarray  # (n,) int32: the rows that it changed
    amounts: np.ndarray  # (n, width) bfloat16
    exposures: np.ndarray  # (n,) float32


def to_bfloat16(weights: np.ndarray) -> np.ndarray:
    block = np.empty(weights.shape, BFLOAT16)
    _narrow_all(weights.reshape(-1), block.reshape(-1))
    return block


def from_bfloat16(block: np.ndarray, weights: np.ndarray) -> None:
    """Fill ``weights``, which is contiguous and of the same shape."""
    _widen_all(block.reshape(-1), weights.reshape(-1))


def changes_between(block: np.ndarray, trained: np.ndarray, exposures: np.ndarray) -> Changes:
    """How the float32 rows ``trained`` differ from the bfloat16 ``block`` that they began as."""
    rows = np.empty(len(block), np.int32)
    amounts = np.empty(block.shape, BFLOAT16)
    size = _subtract(block, trained, rows, amounts)
    return Changes(rows[:size], amounts[:size], exposures[rows[:size]])


def merged(block: np.ndarray, shards: Iterable[Changes], curvature: Curvature) -> np.ndarray:
    """A new bfloat16 block, in which each row has moved about as far as if one machine had trained all the shards."""
    sums = np.zeros(block.shape, np.float32)
    exposures = np.zeros(len(block), np.float32)
    squared_exposures = np.zeros(len(block), np.float32)
    for changes in shards:
        _add_amounts(changes, sums)
        exposures[changes.rows] += changes.exposures
        squared_exposures[changes.rows] += changes.exposures**2
    shard_exposures = squared_exposures / np.maximum(exposures, _TINY)

    with np.errstate(all="ignore"):  # the trainer reports divergence
        along_axes = sums @ curvature.axes
        _damp(along_axes, exposures, shard_exposures, curvature.eigenvalues)
        np.matmul(along_axes, curvature.axes.T, out=sums)
    result = np.empty(block.shape, BFLOAT16)
    _add_all(block.reshape(-1), sums.reshape(-1), result.reshape(-1))
    return result


@inlined
def _narrow(number: float) -> np.uint16:
    """The nearest bfloat16."""
    return np.uint16((np.float32(number).view(np.uint32) + np.uint32(0x8000)) >> np.uint32(16))


@inlined
def _widen(number: np.uint16) -> np.float32:
    return np.uint32(np.uint32(number) << np.uint32(16)).view(np.float32)


@kernel
def _narrow_all(numbers: np.ndarray, result: np.ndarray) -> None:
    for place in range(len(numbers)):
        result[place] = _narrow(numbers[place])


@kernel
def _widen_all(numbers: np.ndarray, result: np.ndarray) -> None:
    for place in range(len(numbers)):
        result[place] = _widen(numbers[place])


@kernel
def _subtract(block: np.ndarray, trained: np.ndarray, rows: np.ndarray, amounts: np.ndarray) -> int:
    """Fill ``rows`` and ``amounts`` from their starts, and return the number of changed rows."""
    size = 0
    for row in range(len(block)):
        before = block[row]
        after = trained[row]
        change = amounts[size]
        is_changed = False
        for column in range(len(change)):
            amount = after[column] - _widen(before[column])
            change[column] = _narrow(amount)
            is_changed |= amount != 0
        rows[size] = row
        size += is_changed
    return size


@kernel
def _add_amounts(changes: Changes, sums: np.ndarray) -> None:
    for number, row in enumerate(changes.rows):
        amounts = changes.amounts[number]
        row_sums = sums[row]
        for column in range(len(amounts)):
            row_sums[column] += _widen(amounts[column])


@kernel
def _damp(along_axes: np.ndarray, exposures: np.ndarray, shard_exposures: np.ndarray, eigenvalues: np.ndarray) -> None:
    """Multiply each row's summed change, of shape (axes,), by (1 + ek) / (1 + Ek)."""
    one = np.float32(1)
    for row in range(len(along_axes)):
        change = along_axes[row]
        exposure = exposures[row]
        shard_exposure = shard_exposures[row]
        for axis in range(len(change)):
            change[axis] *= (one + shard_exposure * eigenvalues[axis]) / (one + exposure * eigenvalues[axis])


@kernel
def _add_all(numbers: np.ndarray, amounts: np.ndarray, result: np.ndarray) -> None:
    for place in range(len(numbers)):
        result[place] = _narrow(_widen(numbers[place]) + amounts[place])
