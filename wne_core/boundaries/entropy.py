"""Branching entropy, and the segmentation by its normalised variation (nVBE) of Magistry and Sagot (2012).

Every neighbour that is punctuation, a line edge or too rare to be listed counts as distinct from all others.
"""

import numpy as np

from wne_core.boundaries.rules import CUT, JOIN
from wne_core.ngrams.counts import Counts
from wne_core.ngrams.trie import Trie, suffix_links
from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool
from wne_core.text.characters import SEPARATOR, traits_of
from wne_core.text.pieces import slices

LOG_FREQUENCY, LEFT_ENTROPY, RIGHT_ENTROPY = range(3)
_LONGEST = 8
_IMPOSSIBLE = -1e4


def log_frequencies(counts: Counts, pool: Pool) -> np.ndarray:
    """A row of statistics for each node, with its first column filled. A missing n-gram counts as 1."""
    statistics = pool.zeros((len(counts.frequency), 3), np.float32)
    np.log(counts.frequency, out=statistics[:, LOG_FREQUENCY], where=counts.frequency > 1)
    return statistics


def add_entropies(counts: Counts, statistics: np.ndarray, pool: Pool) -> np.ndarray:
    """Fill in the entropies of ``statistics``, and return each node's nVBE."""
    trie, links = counts.trie, suffix_links(counts.trie, pool.zeros)
    separator = pool.zeros(len(links), np.uint8)
    for part in slices(len(links), 2**20):
        separator[part] = traits_of(trie.character[part]) & SEPARATOR != 0
    _entropies(trie, counts.frequency, links, separator, statistics)
    autonomy = pool.zeros(len(links), np.float32)
    _variations(trie, links, statistics, np.zeros((_LONGEST + 1, 2)), autonomy)
    return autonomy


def entropy_cuts(table: np.ndarray, gaps: np.ndarray, autonomy: np.ndarray) -> np.ndarray:
    """The cuts that maximise the sum of length times nVBE over the words."""
    cuts = np.zeros(len(gaps), np.bool_)
    _viterbi(table, gaps, autonomy, np.zeros(len(gaps)), np.ones(len(gaps), np.int64), cuts)
    return cuts


@kernel
def _entropies(trie: Trie, count: np.ndarray, links: np.ndarray, separator: np.ndarray, statistics: np.ndarray) -> None:
    """H = log n - sum(c log c) / n, to which a neighbour seen once adds nothing.

    Bit 0 of ``separator`` is about a node's last character; bit 1 becomes that of its first.
    """
    for node in range(1, len(count)):
        parent, weight = trie.parent[node], count[node] * statistics[node, LOG_FREQUENCY]
        separator[node] |= np.int64(separator[parent]) & 2 if parent else 2 * np.int64(separator[node])
        if parent and not separator[node] & 1:
            statistics[parent, RIGHT_ENTROPY] += weight
        if links[node] > 0 and not separator[node] & 2:
            statistics[links[node], LEFT_ENTROPY] += weight
    for node in range(1, len(count)):
        for side in (LEFT_ENTROPY, RIGHT_ENTROPY):
            entropy = statistics[node, LOG_FREQUENCY] - statistics[node, side] / max(count[node], 1)
            statistics[node, side] = entropy if entropy > 1e-4 else 0


@kernel
def _variations(trie: Trie, links: np.ndarray, statistics: np.ndarray, sums: np.ndarray, autonomy: np.ndarray) -> None:
    for node in range(1, len(links)):
        left, right = statistics[node, LEFT_ENTROPY], statistics[node, RIGHT_ENTROPY]
        shorter_left = statistics[max(links[node], 0), LEFT_ENTROPY]
        autonomy[node] = left - shorter_left + right - statistics[trie.parent[node], RIGHT_ENTROPY]
        if trie.depth[node] <= _LONGEST and left + right > 0:
            sums[trie.depth[node], 0] += autonomy[node]
            sums[trie.depth[node], 1] += 1
    for node in range(1, len(links)):
        depth = min(trie.depth[node], _LONGEST)
        autonomy[node] -= sums[depth, 0] / max(sums[depth, 1], 1)
        if depth > 1 and statistics[node, LEFT_ENTROPY] + statistics[max(links[node], 0), LEFT_ENTROPY] == 0:
            autonomy[node] = _IMPOSSIBLE


@kernel
def _viterbi(
    table: np.ndarray, gaps: np.ndarray, autonomy: np.ndarray, best: np.ndarray, last: np.ndarray, cuts: np.ndarray
) -> None:
    for end in range(1, len(gaps)):
        best[end], indivisible = -np.inf, True
        for length in range(1, min(_LONGEST, len(table), end) + 1):
            start = end - length
            node = table[length - 1, start]
            if node or indivisible:
                score = best[start] + length * autonomy[node] + (_IMPOSSIBLE if gaps[end] == JOIN else 0)
                if score > best[end]:
                    best[end], last[end] = score, length
            if gaps[start] == CUT:
                break
            indivisible &= gaps[start] == JOIN
    end = len(gaps) - 1
    while end >= 0:
        cuts[end] = gaps[end] != JOIN
        end -= last[end]
