"""The arcs that an epoch trains when the lattice is not pruned, as in the paper: all that survive subsampling."""

from typing import NamedTuple

import numpy as np

from wne_core.ngrams.lattice import Arcs, arcs_of
from wne_core.runtime.jit import kernel
from wne_core.runtime.prefetch import prefetch
from wne_core.text.codepoints import LINE_END
from wne_core.vectors.generator import uniform

PATH_LINE_END = -1  # on a path, the word of a line end
_SKIP = -1  # in place of an arc: the path steps over one character
_SKIP_WEIGHT = 1e-4  # so low that a path skips only what no word covers
_AHEAD = 16


class FullLattice(NamedTuple):
    """Tables with a row for each word: its ``prefix_chain``, its chance to survive, and its weight on a path."""

    chain: np.ndarray
    keep: np.ndarray
    path_weight: np.ndarray


def subsampled_arcs(
    text: np.ndarray, lattice: np.ndarray, words: FullLattice, path_seed: int | None, arc_seed: int
) -> tuple[Arcs, Arcs]:
    """The surviving arcs of a stretch of the lattice, and those of one random path (none without a seed).

    A path is drawn in proportion to the product of its words' weights, by forward filtering and backward sampling.
    """
    arcs = arcs_of(lattice, words.chain)
    survivors = np.empty((3, len(arcs.word)), np.int32)
    size = _subsample(arcs, words.keep, np.array([arc_seed]), Arcs(*survivors))

    path = np.empty((3, len(text)), np.int32)
    first = len(text)
    if path_seed is not None:
        state = np.array([path_seed])
        last_arc = np.empty(len(text) + 1, np.int32)
        _draw_last_arcs(arcs, words.path_weight, state, np.zeros(len(text) + 1), last_arc)
        first = _trace_back(text, arcs, words.keep, state, last_arc, Arcs(*path))
    return Arcs(*survivors[:, :size]), Arcs(*path[:, first:])


@kernel
def _subsample(arcs: Arcs, keep: np.ndarray, state: np.ndarray, survivors: Arcs) -> int:
    size = 0
    for arc in range(len(arcs.word)):
        prefetch(keep, arcs.word[min(arc + _AHEAD, len(arcs.word) - 1)])
        # Every arc is written and only a survivor is counted, which avoids a branch that cannot be predicted.
        survivors.start[size] = arcs.start[arc]
        survivors.end[size] = arcs.end[arc]
        survivors.word[size] = arcs.word[arc]
        size += uniform(state) < keep[arcs.word[arc]]
    return size


@kernel
def _draw_last_arcs(
    arcs: Arcs, path_weight: np.ndarray, state: np.ndarray, forward: np.ndarray, last_arc: np.ndarray
) -> None:
    """``forward[j]`` sums the weights of the paths to gap j, and ``last_arc[j]`` is drawn among their last arcs."""
    arc = 0
    furthest = 0
    forward[0] = 1
    for gap in range(len(forward) - 1):
        if not 1e-100 < forward[gap] < 1e100:  # rescale the open paths before they leave the range of a float
            scale = 1 / max(forward[gap], 1e-300)
            for ahead in range(gap, furthest + 1):
                forward[ahead] = min(forward[ahead] * scale, 1e150)

        if forward[gap + 1] == 0:
            last_arc[gap + 1] = _SKIP
        skip_weight = forward[gap] * _SKIP_WEIGHT
        forward[gap + 1] += skip_weight
        if uniform(state) * forward[gap + 1] < skip_weight:
            last_arc[gap + 1] = _SKIP

        while arc < len(arcs.word) and arcs.start[arc] == gap:
            end = arcs.end[arc]
            weight = forward[gap] * path_weight[arcs.word[arc]]
            forward[end] += weight
            if uniform(state) * forward[end] <= weight:
                last_arc[end] = arc
            furthest = max(furthest, end)
            arc += 1


@kernel
def _trace_back(
    text: np.ndarray, arcs: Arcs, keep: np.ndarray, state: np.ndarray, last_arc: np.ndarray, path: Arcs
) -> int:
    """Fill ``path`` from its end with the surviving words and the line ends. Returns where it then begins."""
    first = len(text)
    end = len(text)
    while end > 0:
        arc = last_arc[end]
        if arc == _SKIP:
            start = end - 1
            word = PATH_LINE_END
            kept = text[start] == LINE_END
        else:
            start = int(arcs.start[arc])
            word = int(arcs.word[arc])
            kept = uniform(state) < keep[word]
        if kept:
            first -= 1
            path.start[first] = start
            path.end[first] = end
            path.word[first] = word
        end = start
    return first
