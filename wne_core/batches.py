"""Planning: which rows the training kernel pairs up in one piece of text.

The weights are one matrix of blocks, each with a row per word: the inputs, then an output block for each kind of
context. Lattice contexts are the arcs that touch an arc on its left or right (Kim et al. 2018, section 3). Wide
contexts are the words near it on one sampled path through the lattice.
"""

from typing import NamedTuple

import numpy as np

from wne_core.codepoints import LINE_END
from wne_core.jit import kernel
from wne_core.lattice import Arcs
from wne_core.prefetch import prefetch
from wne_core.sgns import CONTEXTS, HEADER, INPUTS, KIND, NEGATIVES
from wne_core.simd import MOST_INPUTS

LEFT, RIGHT, WIDE = range(3)
# Columns of ``Sampling.chances``.
KEEP, FLOOR, PATH_WEIGHT = range(3)
MOST_CONTEXTS = 16
SHARED = 8


class Sampling(NamedTuple):
    """``chances[word]``: its chance to survive subsampling, the least share of its arcs to train, and its path weight.

    ``noise`` lists words in proportion to their chance of being a negative. ``offsets[kind]`` is the first row of that
    kind's outputs.
    """

    chances: np.ndarray
    noise: np.ndarray
    offsets: np.ndarray
    negative: int
    window: int
    shared: int


class Plan(NamedTuple):
    """``state`` holds the random state, the size of ``batches`` so far, and how often each kind's negatives were used."""

    batches: np.ndarray
    negatives: np.ndarray
    state: np.ndarray


_RANDOM, _SIZE, _USES = range(3)


def plan_piece(
    text: np.ndarray, boundary: np.ndarray, arcs: Arcs, own: slice, sampling: Sampling, seed: int
) -> np.ndarray:
    """The batches for the gaps and words in ``own``. ``boundary`` is empty if it is not to be used."""
    state = np.array([seed, 0, 0, 0, 0], np.int64)
    plan = Plan(np.empty(0, np.int32), np.zeros((3, sampling.negative), np.int32), state)
    fixed, pair = HEADER + sampling.negative, (np.zeros(0, np.int32),) * 2
    survivors, path, room = Arcs(*pair, pair[0]), pair, 0
    if sampling.offsets[LEFT]:
        survivors = Arcs(*np.empty((3, len(arcs.word)), np.int32))
        size = _thin(arcs, boundary, sampling.chances, state, survivors)
        survivors = Arcs(*(array[:size] for array in survivors))
        room += 4 * size * (fixed + MOST_CONTEXTS)
    if sampling.offsets[WIDE]:
        path = _sampled_path(text, boundary, arcs, sampling.chances, state)
        room += len(path[0]) * (2 * sampling.window // MOST_INPUTS + 1) * (fixed + MOST_INPUTS + 1)
    plan = plan._replace(batches=np.empty(room, np.int32))
    links = np.full(len(text), -1, np.int32), np.empty(len(survivors.word), np.int32)
    _plan(survivors, links, path, (own.start, own.stop), sampling, plan, np.empty(2 * sampling.window + 256, np.int32))
    return plan.batches[: state[_SIZE]]


def _sampled_path(
    text: np.ndarray, boundary: np.ndarray, arcs: Arcs, chances: np.ndarray, state: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The subsampled words of one path, with -1 for a line end, and where each starts."""
    forward, choice = np.zeros(len(text) + 1), np.empty(len(text) + 1, np.int32)
    words, starts = np.empty((2, len(text)), np.int32)
    _draw_last_arcs(boundary, arcs, chances, state, forward, choice)
    first = _trace_back(text, arcs, chances, state, choice, words, starts)
    return words[first:], starts[first:]


@kernel
def _uniform(state: np.ndarray) -> float:
    state[_RANDOM] = state[_RANDOM] * 6364136223846793005 + 1442695040888963407
    return ((state[_RANDOM] >> 24) & (2**40 - 1)) * 2.0**-40


@kernel
def _thin(arcs: Arcs, boundary: np.ndarray, chances: np.ndarray, state: np.ndarray, survivors: Arcs) -> int:
    """Subsample frequent words, and keep an arc about as often as it is a word there."""
    size = 0
    for arc in range(len(arcs.word)):
        prefetch(chances, 3 * arcs.word[min(arc + 16, len(arcs.word) - 1)])
        start, end, word = arcs.start[arc], arcs.end[arc], arcs.word[arc]
        chance = np.float32(1)
        if len(boundary):
            chance = boundary[start] * boundary[end]
            for gap in range(start + 1, end):
                chance *= np.float32(1) - boundary[gap]
        survivors.start[size], survivors.end[size], survivors.word[size] = start, end, word
        size += _uniform(state) < chances[word, KEEP] * max(chance, chances[word, FLOOR])
    return size


@kernel
def _draw_last_arcs(
    boundary: np.ndarray, arcs: Arcs, chances: np.ndarray, state: np.ndarray, forward: np.ndarray, choice: np.ndarray
) -> None:
    """Forward filtering. ``choice[j]`` is drawn among the arcs that end at j; -1 skips a character with no word."""
    arc = reach = 0
    forward[0] = 1
    for place in range(len(forward) - 1):
        if len(boundary):
            forward[place] *= (boundary[place] + 0.002) / (1.002 - boundary[place])
        if not 1e-100 < forward[place] < 1e100:
            scale = 1 / max(forward[place], 1e-300)
            for ahead in range(place, reach + 1):
                forward[ahead] = min(forward[ahead] * scale, 1e150)
        if forward[place + 1] == 0:
            choice[place + 1] = -1
        skip = forward[place] * 1e-4
        forward[place + 1] += skip
        if _uniform(state) * forward[place + 1] < skip:
            choice[place + 1] = -1
        while arc < len(arcs.word) and arcs.start[arc] == place:
            end, weight = arcs.end[arc], forward[place] * chances[arcs.word[arc], PATH_WEIGHT]
            forward[end] += weight
            choice[end] = arc if _uniform(state) * forward[end] <= weight else choice[end]
            arc, reach = arc + 1, max(reach, end)


@kernel
def _trace_back(
    text: np.ndarray,
    arcs: Arcs,
    chances: np.ndarray,
    state: np.ndarray,
    choice: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
) -> int:
    place = first = len(text)
    while place > 0:
        arc = choice[place]
        word, place = (arcs.word[arc], arcs.start[arc]) if arc >= 0 else (np.int32(-1), np.int32(place - 1))
        if text[place] == LINE_END if arc < 0 else _uniform(state) < chances[word, KEEP]:
            first -= 1
            words[first], starts[first] = word, place
    return first


@kernel
def _add_batches(kind: int, inputs: np.ndarray, contexts: np.ndarray, sampling: Sampling, plan: Plan) -> None:
    """Pair every input with every context. A negative that is one of the contexts is left out."""
    batches, negatives, offset = plan.batches, plan.negatives[kind], sampling.offsets[kind]
    for low in range(0, len(inputs), MOST_INPUTS):
        for first in range(0, len(contexts), MOST_CONTEXTS):
            if plan.state[_USES + kind] % sampling.shared == 0:
                for k in range(len(negatives)):
                    negatives[k] = sampling.noise[np.int64(_uniform(plan.state) * len(sampling.noise))]
            plan.state[_USES + kind] += 1
            at = plan.state[_SIZE]
            words, targets = inputs[low : low + MOST_INPUTS], contexts[first : first + MOST_CONTEXTS]
            size = at + HEADER
            for word in words:
                batches[size], size = word, size + 1
            for word in targets:
                batches[size], size = offset + word, size + 1
            for negative in negatives:
                distinct = True
                for word in targets:
                    distinct &= word != negative
                batches[size], size = offset + negative, size + distinct
            batches[at + INPUTS], batches[at + CONTEXTS], batches[at + KIND] = len(words), len(targets), kind
            batches[at + NEGATIVES], plan.state[_SIZE] = size - at - HEADER - len(words) - len(targets), size


@kernel
def _plan(
    arcs: Arcs,
    links: tuple[np.ndarray, np.ndarray],
    path: tuple[np.ndarray, np.ndarray],
    own: tuple[int, int],
    sampling: Sampling,
    plan: Plan,
    scratch: np.ndarray,
) -> None:
    """Go through the text once, so that a word's lattice and wide batches find its rows in the cache."""
    (last_ending, earlier), (words, starts) = links, path
    arc = token = 0
    for gap in range(own[1]):
        first = arc
        while arc < len(arcs.word) and arcs.start[arc] == gap:
            earlier[arc], last_ending[arcs.end[arc]] = last_ending[arcs.end[arc]], arc
            arc += 1
        if gap >= own[0] and arc > first and last_ending[gap] >= 0:
            size, ending = 0, last_ending[gap]
            while ending >= 0 and size < len(scratch):
                scratch[size], size, ending = arcs.word[ending], size + 1, earlier[ending]
            _add_batches(RIGHT, scratch[:size], arcs.word[first:arc], sampling, plan)
            _add_batches(LEFT, arcs.word[first:arc], scratch[:size], sampling, plan)
        if token < len(words) and starts[token] == gap:
            if gap >= own[0] and words[token] >= 0:
                size, reach = 0, 1 + np.int64(_uniform(plan.state) * sampling.window)
                for step in (-1, 1):
                    other = token + step
                    while abs(other - token) <= reach and 0 <= other < len(words) and words[other] >= 0:
                        scratch[size], size, other = words[other], size + 1, other + step
                _add_batches(WIDE, scratch[:size], words[token : token + 1], sampling, plan)
            token += 1
