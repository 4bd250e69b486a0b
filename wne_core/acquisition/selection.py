"""Step I of Xu et al. (2016), initial selection: frequent n-grams claim their characters, the longest first."""

import numpy as np
import polars as pl

from wne_core.ngrams.counts import SELECTION_COUNT, Counts
from wne_core.ngrams.trie import Trie, longest, spell
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import Piece, pieces, window

LONGEST_ACQUIRED_WORD = 30  # as in the paper


def initial_selection(text: np.ndarray, counts: Counts, pool: Pool, *, least: int = SELECTION_COUNT) -> pl.Series:
    """The n-grams of 2 to 30 characters that still have ``least`` unclaimed occurrences when their turn comes.

    Within a length, those with the most unclaimed occurrences go first, and ties go by text.
    """
    trie = counts.trie
    nodes = np.concatenate(list(pool.map(_longest, pieces(text), text, trie)))
    depths = trie.depth[nodes].astype(np.uint8)
    claimed = np.zeros(len(text), np.bool_)
    places = np.empty(len(text), np.int64)
    selected = [np.zeros(0, np.int32)]
    for length in range(min(LONGEST_ACQUIRED_WORD, depths.max()), 1, -1):
        free = places[: _free_places(trie.parent, nodes, depths, claimed, length, places)]
        groups = _frequent_groups(trie, nodes[free], free, least)
        if len(groups):
            is_chosen = np.zeros(len(groups), np.bool_)
            ends = groups["size"].to_numpy().astype(np.int64).cumsum()
            _claim(groups["place"].explode().to_numpy(writable=True), ends, length, least, claimed, is_chosen)
            selected.append(groups["node"].to_numpy()[is_chosen])
    return spell(trie, np.concatenate(selected))


def _frequent_groups(trie: Trie, nodes: np.ndarray, places: np.ndarray, least: int) -> pl.DataFrame:
    """A row for each node that has ``least`` places, in the order of their turns: node, its list of place, and size."""
    groups = pl.DataFrame({"node": nodes, "place": places}).group_by("node").agg("place", size=pl.len())
    groups = groups.filter(pl.col("size") >= least)
    groups = groups.with_columns(word=spell(trie, groups["node"].to_numpy()))
    return groups.sort("size", "word", descending=[True, False])


def _longest(piece: Piece, text: np.ndarray, trie: Trie) -> np.ndarray:
    part = window(text, piece)
    return longest(trie, part.text, LONGEST_ACQUIRED_WORD)[part.own]


@inlined
def _is_free(claimed: np.ndarray, place: int, length: int) -> bool:
    # Every claim so far is at least this long, so none fits strictly inside.
    return not (claimed[place] or claimed[place + length - 1])


@kernel
def _free_places(
    parent: np.ndarray, nodes: np.ndarray, depths: np.ndarray, claimed: np.ndarray, length: int, places: np.ndarray
) -> int:
    """Shorten each position's node to ``length``, and list the positions where it lies on unclaimed characters."""
    count = 0
    for place in range(len(nodes)):
        if depths[place] >= length and _is_free(claimed, place, length):
            while depths[place] > length:
                nodes[place] = parent[nodes[place]]
                depths[place] -= 1
            places[count] = place
            count += 1
    return count


@kernel
def _claim(
    places: np.ndarray, ends: np.ndarray, length: int, least: int, claimed: np.ndarray, is_chosen: np.ndarray
) -> None:
    """Let each n-gram in turn claim its free occurrences, if it has ``least`` that do not overlap.

    ``places`` holds the occurrences of one n-gram after the other, each up to its element of ``ends``. It is
    overwritten as scratch.
    """
    for group in range(len(ends)):
        first = ends[group - 1] if group else 0
        usable = 0
        next_free = 0
        for k in range(first, ends[group]):
            place = places[k]
            if place >= next_free and _is_free(claimed, place, length):
                places[first + usable] = place
                usable += 1
                next_free = place + length
        is_chosen[group] = usable >= least
        if is_chosen[group]:
            for place in places[first : first + usable]:
                claimed[place : place + length] = True
