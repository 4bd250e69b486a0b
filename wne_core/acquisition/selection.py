"""Step I of Xu et al. (2016), initial selection: frequent n-grams claim their characters, the longest first."""

import numpy as np
import polars as pl

from wne_core.ngrams.counts import SELECTION_COUNT, Counts
from wne_core.ngrams.trie import Trie, longest, spell
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import Piece, pieces, window

LONGEST_WORD = 30


def initial_selection(text: np.ndarray, counts: Counts, pool: Pool, *, least: int = SELECTION_COUNT) -> pl.Series:
    """The n-grams of 2 to 30 characters that still have ``least`` unclaimed occurrences when their turn comes.

    Within a length, those with the most unclaimed occurrences go first, and ties go by text.
    """
    trie = counts.trie
    nodes = np.concatenate(list(pool.map(_longest, pieces(text), text, trie)))
    claimed = np.zeros(len(text), np.bool_)
    places, selected = np.empty(len(text), np.int64), [np.zeros(0, np.int32)]
    depths = trie.depth[nodes].astype(np.uint8)
    for length in range(min(LONGEST_WORD, depths.max()), 1, -1):
        free = places[: _free_places(trie.parent, nodes, depths, claimed, length, places)]
        groups = pl.DataFrame({"node": nodes[free], "place": free}).group_by("node").agg("place", size=pl.len())
        groups = groups.filter(pl.col("size") >= least)
        groups = groups.with_columns(word=spell(trie, groups["node"].to_numpy()))
        groups = groups.sort("size", "word", descending=[True, False])
        if len(groups):
            chosen = np.zeros(len(groups), np.bool_)
            ends = groups["size"].to_numpy().astype(np.int64).cumsum()
            _claim(groups["place"].explode().to_numpy(writable=True), ends, length, least, claimed, chosen)
            selected.append(groups["node"].to_numpy()[chosen])
    return spell(trie, np.concatenate(selected))


def _longest(piece: Piece, text: np.ndarray, trie: Trie) -> np.ndarray:
    part = window(text, piece)
    return longest(trie, part.text, LONGEST_WORD)[part.own]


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
    places: np.ndarray, ends: np.ndarray, length: int, least: int, claimed: np.ndarray, chosen: np.ndarray
) -> None:
    for group in range(len(ends)):
        first = ends[group - 1] if group else 0
        kept, reach = first, 0
        for k in range(first, ends[group]):
            if places[k] >= reach and _is_free(claimed, places[k], length):
                places[kept], reach = places[k], places[k] + length
                kept += 1
        chosen[group] = kept - first >= least
        if chosen[group]:
            for k in range(first, kept):
                claimed[places[k] : places[k] + length] = True
