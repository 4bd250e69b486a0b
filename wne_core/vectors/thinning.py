"""Which arcs an epoch trains: a random share of the lattice, and one random path through it."""

import numpy as np

from wne_core.ngrams.lattice import Arcs
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.prefetch import prefetch
from wne_core.text.codepoints import LINE_END, SPACE

# Columns of ``chances``: a word's chance to survive subsampling, the least share of its arcs to train, and its weight
# on a path.
KEEP, FLOOR, PATH_WEIGHT = range(3)
NO_ARCS = Arcs(*np.zeros((3, 0), np.int32))


def thinned(text: np.ndarray, boundary: np.ndarray, arcs: Arcs, chances: np.ndarray, seed: int) -> Arcs:
    """The arcs that survive. ``boundary`` is empty if it is not to be used."""
    survivors = np.empty((3, len(arcs.word)), np.int32)
    return Arcs(*survivors[:, : _thin(text, arcs, boundary, chances, np.array([seed]), Arcs(*survivors))])


def sampled_path(text: np.ndarray, boundary: np.ndarray, arcs: Arcs, chances: np.ndarray, seed: int) -> Arcs:
    """The subsampled arcs of one path, with the word -1 for a line end.

    A path is drawn in proportion to the product of its words' weights and of the odds of its cuts.
    """
    state, choice, path = np.array([seed]), np.empty(len(text) + 1, np.int32), np.empty((3, len(text)), np.int32)
    _draw_last_arcs(boundary, arcs, chances, state, np.zeros(len(text) + 1), choice)
    return Arcs(*path[:, _trace_back(text, arcs, chances, state, choice, Arcs(*path)) :])


@inlined
def uniform(state: np.ndarray) -> float:
    """The next number of a linear congruential generator, whose state is ``state[0]``."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return ((state[0] >> 24) & (2**40 - 1)) * 2.0**-40


@kernel
def _thin(
    text: np.ndarray, arcs: Arcs, boundary: np.ndarray, chances: np.ndarray, state: np.ndarray, survivors: Arcs
) -> int:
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
            end += text[end] == SPACE  # the word after a space is a neighbour
        survivors.start[size], survivors.end[size], survivors.word[size] = start, end, word
        size += uniform(state) < chances[word, KEEP] * max(chance, chances[word, FLOOR])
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
        if uniform(state) * forward[place + 1] < skip:
            choice[place + 1] = -1
        while arc < len(arcs.word) and arcs.start[arc] == place:
            end, weight = arcs.end[arc], forward[place] * chances[arcs.word[arc], PATH_WEIGHT]
            forward[end] += weight
            choice[end] = arc if uniform(state) * forward[end] <= weight else choice[end]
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
        word, place = (int(arcs.word[arc]), int(arcs.start[arc])) if arc >= 0 else (-1, place - 1)
        if text[place] == LINE_END if arc < 0 else uniform(state) < chances[word, KEEP]:
            first -= 1
            path.start[first], path.end[first], path.word[first] = place, end, word
    return first
