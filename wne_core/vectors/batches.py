"""Planning: which rows the training kernel pairs up in one piece of text.

The weights are one matrix of blocks: an input row for each word, then for each kind of context an output row for each
word that can be one. Lattice contexts are the arcs that touch an arc on its left or right (Kim et al. 2018,
section 3). Wide contexts are the words near it on one path through the lattice.
"""

from typing import NamedTuple

import numpy as np

from wne_core.ngrams.lattice import Arcs
from wne_core.runtime.jit import inlined, kernel
from wne_core.vectors.generator import uniform
from wne_core.vectors.sgns import CONTEXTS, HEADER, INPUTS, KIND, NEGATIVES
from wne_core.vectors.simd import MOST_INPUTS
from wne_core.vectors.subsampling import PATH_LINE_END

LEFT, RIGHT, WIDE = range(3)
MOST_CONTEXTS = 16
_MOST_NEIGHBOURS = 512
# Batches take their negatives in turn from a pool of words whose rows stay in the cache. After a few laps the pool
# moves on to the next words of the noise table.
_POOL_SIZE = 64
_POOL_LAPS = 8
# Places in a plan's state. The generator's is first, and each kind of context counts the negatives that it has drawn.
_PLAN_SIZE = 1
_NEGATIVES_DRAWN = 2
_NO_ARC = -1


class Pairing(NamedTuple):
    """How arcs are paired, and where their rows are."""

    noise: np.ndarray  # 2^n words in random order, each in proportion to its chance of being a negative
    offsets: np.ndarray  # for each kind of context the first of its output rows, or 0 if the kind is not trained
    contexts: int  # only the words below this have output rows
    negative: int
    window: int


class _Plan(NamedTuple):
    """The batches so far, the planner's state, and room for the words of one batch."""

    batches: np.ndarray
    state: np.ndarray
    scratch: np.ndarray


class _Endings(NamedTuple):
    """For each gap, the arcs that end there as a linked list: the ``last`` one, and each arc's ``previous`` one."""

    last: np.ndarray
    previous: np.ndarray


def plan_batches(arcs: Arcs, path: Arcs, own: slice, pairing: Pairing, seed: int) -> np.ndarray:
    """The batches of the gaps and path words in ``own``, in the layout that sgns.py describes."""
    first_arcs = np.searchsorted(arcs.start, path.start)
    gaps = max(own.stop, arcs.end.max(initial=0)) + 1
    room = 64 * (len(arcs.word) + len(path.word)) + 1
    while True:
        state = np.random.default_rng(seed).integers(2**40, size=_NEGATIVES_DRAWN + 3)
        state[_PLAN_SIZE] = 0
        plan = _Plan(np.empty(room, np.int32), state, np.empty(_MOST_NEIGHBOURS, np.int32))
        endings = _Endings(np.full(gaps, _NO_ARC, np.int32), np.empty(len(arcs.word), np.int32))
        _plan(arcs, endings, path, first_arcs, (own.start, own.stop), pairing, plan)
        if state[_PLAN_SIZE] < room:
            return plan.batches[: state[_PLAN_SIZE]]
        room *= 4


@inlined
def _add_batch(kind: int, inputs: np.ndarray, contexts: np.ndarray, pairing: Pairing, plan: _Plan) -> None:
    """Pair every input with every context that has output rows. A negative that is one of the contexts is left out.

    Each row is written and only a wanted one is counted, which avoids branches that cannot be predicted.
    """
    batches = plan.batches
    header = plan.state[_PLAN_SIZE]
    if header + HEADER + len(inputs) + len(contexts) + pairing.negative >= len(batches):
        plan.state[_PLAN_SIZE] = len(batches)  # tells plan_batches to begin again with more room
        return

    size = header + HEADER
    for word in inputs:
        batches[size] = word
        size += 1

    offset = pairing.offsets[kind]
    first_context = size
    for word in contexts:
        batches[size] = offset + word
        size += word < pairing.contexts
    if size == first_context:
        return

    first_negative = size
    drawn = plan.state[_NEGATIVES_DRAWN + kind]
    for draw in range(drawn, drawn + pairing.negative):
        pool_start = draw // (_POOL_SIZE * _POOL_LAPS) * _POOL_SIZE
        negative = pairing.noise[(pool_start + draw % _POOL_SIZE) & (len(pairing.noise) - 1)]
        distinct = True
        for word in contexts:
            distinct &= word != negative
        batches[size] = offset + negative
        size += distinct

    batches[header + INPUTS] = len(inputs)
    batches[header + CONTEXTS] = first_negative - first_context
    batches[header + NEGATIVES] = size - first_negative
    batches[header + KIND] = kind
    plan.state[_PLAN_SIZE] = size
    plan.state[_NEGATIVES_DRAWN + kind] = drawn + pairing.negative


@inlined
def _add_batches(kind: int, inputs: np.ndarray, contexts: np.ndarray, pairing: Pairing, plan: _Plan) -> None:
    for first_input in range(0, len(inputs), MOST_INPUTS):
        some_inputs = inputs[first_input : first_input + MOST_INPUTS]
        for first_context in range(0, len(contexts), MOST_CONTEXTS):
            _add_batch(kind, some_inputs, contexts[first_context : first_context + MOST_CONTEXTS], pairing, plan)


@inlined
def _add_lattice_pairs(
    arcs: Arcs, first: int, endings: _Endings, own: tuple[int, int], pairing: Pairing, plan: _Plan
) -> int:
    """Pair the arcs that start where arc ``first`` does with those that end there. Returns the next gap's first arc."""
    gap = arcs.start[first]
    stop = first
    while stop < len(arcs.word) and arcs.start[stop] == gap:
        endings.previous[stop] = endings.last[arcs.end[stop]]
        endings.last[arcs.end[stop]] = stop
        stop += 1

    if pairing.offsets[LEFT] and own[0] <= gap < own[1]:
        size = 0
        arc = endings.last[gap]
        while arc != _NO_ARC and size < len(plan.scratch):
            plan.scratch[size] = arcs.word[arc]
            size += 1
            arc = endings.previous[arc]
        before = plan.scratch[:size]
        after = arcs.word[first:stop]
        _add_batches(RIGHT, before, after, pairing, plan)
        _add_batches(LEFT, after, before, pairing, plan)
    return stop


@inlined
def _arcs_near(arcs: Arcs, path: Arcs, first_arcs: np.ndarray, token: int, reach: int, found: np.ndarray) -> int:
    """List the words of the arcs within ``reach`` path words of a path word, on its line and not overlapping it."""
    low = token
    while low > max(0, token - reach) and path.word[low] != PATH_LINE_END:
        low -= 1
    high = token
    while high < min(len(path.word) - 1, token + reach) and path.word[high] != PATH_LINE_END:
        high += 1

    # A window that is longer than the path before it also takes in the arcs before the path's first word.
    passes_the_start = low == 0 and token < reach and path.word[0] != PATH_LINE_END
    arc = 0 if passes_the_start else first_arcs[low]
    size = 0
    while arc < len(arcs.word) and arcs.start[arc] < path.end[high] and size < len(found):
        found[size] = arcs.word[arc]
        size += (arcs.end[arc] <= path.start[token]) | (arcs.start[arc] >= path.end[token])
        arc += 1
    return size


@kernel
def _plan(
    arcs: Arcs,
    endings: _Endings,
    path: Arcs,
    first_arcs: np.ndarray,
    own: tuple[int, int],
    pairing: Pairing,
    plan: _Plan,
) -> None:
    """Go through the text once, so that a word's lattice and wide batches find its rows in the cache.

    ``first_arcs`` gives each path word the first arc that starts at or after it.
    """
    arc = 0
    token = 0
    while arc < len(arcs.word) or token < len(path.word):
        if token < len(path.word) and first_arcs[token] <= arc:
            is_context = 0 <= path.word[token] < pairing.contexts
            if pairing.window and is_context and own[0] <= path.start[token] < own[1]:
                reach = 1 + int(uniform(plan.state) * pairing.window)  # word2vec's shrinking window
                size = _arcs_near(arcs, path, first_arcs, token, reach, plan.scratch)
                _add_batches(WIDE, plan.scratch[:size], path.word[token : token + 1], pairing, plan)
            token += 1
        else:
            arc = _add_lattice_pairs(arcs, arc, endings, own, pairing, plan)
