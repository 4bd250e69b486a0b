"""Planning: which rows the training kernel pairs up in one piece of text.

The weights are one matrix of blocks: an input row for each word, then for each kind of context an output row for each
word that can be one. Lattice contexts are the arcs that touch an arc on its left or right (Kim et al. 2018,
section 3). Wide contexts are the words near it on one sampled path through the lattice.
"""

from typing import NamedTuple

import numpy as np

from wne_core.ngrams.lattice import Arcs
from wne_core.runtime.jit import inlined, kernel
from wne_core.vectors.sgns import CONTEXTS, HEADER, INPUTS, KIND, NEGATIVES
from wne_core.vectors.simd import MOST_INPUTS
from wne_core.vectors.thinning import uniform

LEFT, RIGHT, WIDE = range(3)
MOST_CONTEXTS = 16
# Batches take their negatives in turn from a pool that stays in the cache, and is replaced after a few laps.
_POOL, _LAPS = 64, 8
_SIZE, _USES = 1, 2
_MOST_NEIGHBOURS = 512


class Pairing(NamedTuple):
    """``noise`` lists words in random order, in proportion to their chance of being a negative; its size is 2^n.

    ``offsets[kind]`` is the first row of that kind's outputs, or 0 if the kind is not trained. Only the first
    ``contexts`` words have outputs.
    """

    noise: np.ndarray
    offsets: np.ndarray
    contexts: int
    negative: int
    window: int


class _Plan(NamedTuple):
    """``state`` holds the random state, the size of ``batches`` so far, and each kind's place in the noise."""

    batches: np.ndarray
    state: np.ndarray


def plan_batches(arcs: Arcs, path: Arcs, own: slice, pairing: Pairing, seed: int) -> np.ndarray:
    """The batches of the gaps and path words in ``own``."""
    room = 64 * (len(arcs.word) + len(path.word)) + 1
    while True:
        plan = _Plan(np.empty(room, np.int32), np.random.default_rng(seed).integers(2**40, size=_USES + 3))
        plan.state[_SIZE] = 0
        links = np.full(max(own.stop, arcs.end.max(initial=0)) + 1, -1, np.int32), np.empty(len(arcs.word), np.int32)
        first_arcs, scratch = np.searchsorted(arcs.start, path.start), np.empty(_MOST_NEIGHBOURS, np.int32)
        _plan(arcs, links, path, first_arcs, (own.start, own.stop), pairing, plan, scratch)
        if plan.state[_SIZE] < room:
            return plan.batches[: plan.state[_SIZE]]
        room *= 4


@inlined
def _add_batch(kind: int, inputs: np.ndarray, contexts: np.ndarray, pairing: Pairing, plan: _Plan) -> None:
    """Pair every input with every context that has outputs. A negative that is one of the contexts is left out."""
    batches, offset, at = plan.batches, pairing.offsets[kind], plan.state[_SIZE]
    if at + HEADER + len(inputs) + len(contexts) + pairing.negative >= len(batches):
        plan.state[_SIZE] = len(batches)
        return
    size, first = at + HEADER, plan.state[_USES + kind]
    for word in inputs:
        batches[size], size = word, size + 1
    for word in contexts:
        batches[size], size = offset + word, size + (word < pairing.contexts)
    paired = size - at - HEADER - len(inputs)
    if not paired:
        return
    for use in range(first, first + pairing.negative):
        negative = pairing.noise[(use // (_POOL * _LAPS) * _POOL + use % _POOL) & (len(pairing.noise) - 1)]
        distinct = True
        for word in contexts:
            distinct &= word != negative
        batches[size], size = offset + negative, size + distinct
    batches[at + INPUTS], batches[at + CONTEXTS], batches[at + KIND] = len(inputs), paired, kind
    batches[at + NEGATIVES] = size - at - HEADER - len(inputs) - paired
    plan.state[_SIZE], plan.state[_USES + kind] = size, first + pairing.negative


@inlined
def _add_batches(kind: int, inputs: np.ndarray, contexts: np.ndarray, pairing: Pairing, plan: _Plan) -> None:
    for low in range(0, len(inputs), MOST_INPUTS):
        for first in range(0, len(contexts), MOST_CONTEXTS):
            _add_batch(kind, inputs[low : low + MOST_INPUTS], contexts[first : first + MOST_CONTEXTS], pairing, plan)


@inlined
def _arcs_near(arcs: Arcs, path: Arcs, first_arcs: np.ndarray, token: int, reach: int, found: np.ndarray) -> int:
    """The words of the arcs within ``reach`` path words of a path word, on its line and not overlapping it."""
    low = high = token
    while low > max(0, token - reach) and path.word[low] >= 0:
        low -= 1
    while high < min(len(path.word) - 1, token + reach) and path.word[high] >= 0:
        high += 1
    size, arc = 0, first_arcs[low] if low or token >= reach or path.word[0] < 0 else 0
    while arc < len(arcs.word) and arcs.start[arc] < path.end[high] and size < len(found):
        found[size] = arcs.word[arc]
        size += (arcs.end[arc] <= path.start[token]) | (arcs.start[arc] >= path.end[token])
        arc += 1
    return size


@kernel
def _plan(
    arcs: Arcs,
    links: tuple[np.ndarray, np.ndarray],
    path: Arcs,
    first_arcs: np.ndarray,
    own: tuple[int, int],
    pairing: Pairing,
    plan: _Plan,
    scratch: np.ndarray,
) -> None:
    """Go through the text once, so that a word's lattice and wide batches find its rows in the cache."""
    last_ending, earlier = links
    arc = token = 0
    while arc < len(arcs.word) or token < len(path.word):
        if token < len(path.word) and first_arcs[token] <= arc:
            if 0 <= path.word[token] < pairing.contexts and own[0] <= path.start[token] < own[1]:
                size = _arcs_near(arcs, path, first_arcs, token, 1 + int(uniform(plan.state) * pairing.window), scratch)
                _add_batches(WIDE, scratch[:size], path.word[token : token + 1], pairing, plan)
            token += 1
            continue
        first, gap = arc, arcs.start[arc]
        while arc < len(arcs.word) and arcs.start[arc] == gap:
            earlier[arc], last_ending[arcs.end[arc]] = last_ending[arcs.end[arc]], arc
            arc += 1
        if pairing.offsets[LEFT] and own[0] <= gap < own[1]:
            size, ending = 0, last_ending[gap]
            while ending >= 0 and size < len(scratch):
                scratch[size], size, ending = arcs.word[ending], size + 1, earlier[ending]
            _add_batches(RIGHT, scratch[:size], arcs.word[first:arc], pairing, plan)
            _add_batches(LEFT, arcs.word[first:arc], scratch[:size], pairing, plan)
