"""Planning: which rows the training kernel pairs up in one piece of text.

The weights are one matrix of blocks, each with a row per word: the inputs, then an output block for each kind of
context. Lattice contexts are the arcs that touch an arc on its left or right (Kim et al. 2018, section 3). Wide
contexts are the words near it on one sampled path through the lattice.
"""

from typing import NamedTuple

import numpy as np

from wne_core.codepoints import LINE_END, SPACE
from wne_core.jit import inlined, kernel
from wne_core.lattice import Arcs
from wne_core.prefetch import prefetch
from wne_core.sgns import CONTEXTS, HEADER, INPUTS, NEGATIVES, PARTS
from wne_core.simd import MOST_INPUTS
from wne_core.subwords import MOST_PARTS, Subwords

LEFT, RIGHT, WIDE, SUBWORDS = range(4)
import os
SKIP = not os.environ.get("X_NOSKIP")
COMPOSE_ALL = bool(os.environ.get("X_ALL"))
# Columns of ``Sampling.chances``.
KEEP, FLOOR, PATH_WEIGHT = range(3)
MOST_CONTEXTS = 16
SHARED = 8
POOL = 64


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
    spread: int
    subwords: Subwords


class Plan(NamedTuple):
    """``state`` holds the random state, the size of ``batches`` so far, and how often each kind's negatives were used."""

    batches: np.ndarray
    state: np.ndarray


_RANDOM, _SIZE, _USES = range(3)


def plan_piece(
    text: np.ndarray, boundary: np.ndarray, arcs: Arcs, own: slice, sampling: Sampling, seed: int
) -> np.ndarray:
    """The batches for the arcs that start in ``own``. ``boundary`` is empty if it is not to be used."""
    state = np.array([seed, 0, *np.random.default_rng(seed).integers(2**40, size=3)], np.int64)
    path = np.zeros((3, 0), np.int32)
    if sampling.offsets[WIDE]:
        path = _sampled_path(text, boundary, arcs, sampling.chances, state)
    survivors = np.empty((3, len(arcs.word)), np.int32)
    size = _thin(text, arcs, boundary, sampling.chances, state, Arcs(*survivors))
    room = size * (8 * (HEADER + sampling.negative + MOST_CONTEXTS) + 2 * sampling.window + MOST_PARTS)
    plan = Plan(np.empty(room, np.int32), state)
    links = np.full(len(text) + 1, -1, np.int32), np.empty(size, np.int32)
    scratch = np.empty(256, np.int32)
    _plan(Arcs(*survivors[:, :size]), links, Arcs(*path), (own.start, own.stop), sampling, plan, scratch)
    return plan.batches[: state[_SIZE]]


def _sampled_path(
    text: np.ndarray, boundary: np.ndarray, arcs: Arcs, chances: np.ndarray, state: np.ndarray
) -> np.ndarray:
    """The subsampled arcs of one path, with the word -1 for a line end."""
    forward, choice = np.zeros(len(text) + 1), np.empty(len(text) + 1, np.int32)
    path = np.empty((3, len(text)), np.int32)
    _draw_last_arcs(boundary, arcs, chances, state, forward, choice)
    return path[:, _trace_back(text, arcs, chances, state, choice, Arcs(*path)) :]


@inlined
def _uniform(state: np.ndarray) -> float:
    state[_RANDOM] = state[_RANDOM] * 6364136223846793005 + 1442695040888963407
    return ((state[_RANDOM] >> 24) & (2**40 - 1)) * 2.0**-40


@kernel
def _thin(text: np.ndarray, arcs: Arcs, boundary: np.ndarray, chances: np.ndarray, state: np.ndarray, survivors: Arcs) -> int:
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
            end += text[end] == SPACE and SKIP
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
    path: Arcs,
) -> int:
    place = first = len(text)
    while place > 0:
        arc, end = choice[place], place
        word, place = (arcs.word[arc], arcs.start[arc]) if arc >= 0 else (np.int32(-1), np.int32(place - 1))
        if text[place] == LINE_END if arc < 0 else _uniform(state) < chances[word, KEEP]:
            first -= 1
            path.start[first], path.end[first], path.word[first] = place, end, word
    return first


@inlined
def _add_batch(kind: int, inputs: np.ndarray, contexts: np.ndarray, sampling: Sampling, plan: Plan) -> None:
    """Pair every input with every context. A negative that is one of the contexts is left out."""
    batches, offset = plan.batches, sampling.offsets[kind]
    first = plan.state[_USES + kind]
    wanted = sampling.negative * (min(len(contexts), sampling.spread) if kind == WIDE else 1)
    plan.state[_USES + kind] += wanted
    at = plan.state[_SIZE]
    size = at + HEADER
    for word in inputs:
        batches[size], size = word, size + 1
    for word in contexts:
        batches[size], size = offset + word, size + 1
    for use in range(first, first + wanted):
        negative, distinct = sampling.noise[(use // (POOL * SHARED) * POOL + use % POOL) & (len(sampling.noise) - 1)], True
        for word in contexts:
            distinct &= word != negative
        batches[size], size = offset + negative, size + distinct
    batches[at + INPUTS], batches[at + CONTEXTS], batches[at + PARTS] = len(inputs), len(contexts), 0
    batches[at + NEGATIVES], plan.state[_SIZE] = size - at - HEADER - len(inputs) - len(contexts), size
    if (kind == WIDE or COMPOSE_ALL) and sampling.subwords.count and len(inputs) == 1:
        (starts, parts, _), word = sampling.subwords, inputs[0]
        batches[at + HEADER], batches[size], batches[size + 1], size = 0, 0, word, size + 2
        for k in range(starts[word], starts[word + 1]):
            batches[size], size = sampling.offsets[SUBWORDS] + parts[k], size + 1
        batches[at + PARTS], plan.state[_SIZE] = size - plan.state[_SIZE], size


@inlined
def _add_batches(kind: int, inputs: np.ndarray, contexts: np.ndarray, sampling: Sampling, plan: Plan) -> None:
    step = 1 if COMPOSE_ALL else MOST_INPUTS
    for low in range(0, len(inputs), step):
        for first in range(0, len(contexts), MOST_CONTEXTS):
            _add_batch(kind, inputs[low : low + step], contexts[first : first + MOST_CONTEXTS], sampling, plan)


@inlined
def _wide_contexts(path: Arcs, token: int, start: int, end: int, reach: int, contexts: np.ndarray) -> int:
    """Up to ``reach`` path words on each side of a span, within its line. ``token`` is the first to end after it starts."""
    size, other = 0, token - 1
    while size < reach and other >= 0 and path.word[other] >= 0:
        contexts[size], size, other = path.word[other], size + 1, other - 1
    while token < len(path.word) and path.start[token] < end:
        token += 1
    for other in range(token, min(token + reach, len(path.word))):
        if path.word[other] < 0:
            break
        contexts[size], size = path.word[other], size + 1
    return size


@kernel
def _plan(
    arcs: Arcs,
    links: tuple[np.ndarray, np.ndarray],
    path: Arcs,
    own: tuple[int, int],
    sampling: Sampling,
    plan: Plan,
    scratch: np.ndarray,
) -> None:
    """Go through the text once, so that a word's lattice and wide batches find its rows in the cache."""
    last_ending, earlier = links
    arc = token = 0
    while arc < len(arcs.word):
        first, gap = arc, arcs.start[arc]
        while arc < len(arcs.word) and arcs.start[arc] == gap:
            earlier[arc], last_ending[arcs.end[arc]] = last_ending[arcs.end[arc]], arc
            arc += 1
        if not own[0] <= gap < own[1]:
            continue
        if sampling.offsets[LEFT] and last_ending[gap] >= 0:
            size, ending = 0, last_ending[gap]
            while ending >= 0 and size < len(scratch):
                scratch[size], size, ending = arcs.word[ending], size + 1, earlier[ending]
            _add_batches(RIGHT, scratch[:size], arcs.word[first:arc], sampling, plan)
            _add_batches(LEFT, arcs.word[first:arc], scratch[:size], sampling, plan)
        if sampling.offsets[WIDE]:
            while token < len(path.word) and path.end[token] <= gap:
                token += 1
            for centre in range(first, arc):
                prefetch(sampling.subwords.starts, arcs.word[min(centre + 8, len(arcs.word) - 1)])
                prefetch(sampling.subwords.parts, sampling.subwords.starts[arcs.word[min(centre + 3, len(arcs.word) - 1)]])
                reach = 1 + np.int64(_uniform(plan.state) * sampling.window)
                size = _wide_contexts(path, token, gap, arcs.end[centre], reach, scratch)
                _add_batches(WIDE, arcs.word[centre : centre + 1], scratch[:size], sampling, plan)
