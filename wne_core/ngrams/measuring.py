"""The ewf and count of words that a user gives."""

import numpy as np
import polars as pl

from wne_core.ngrams.probability import EWF_UNIT, fixed_point, word_probability
from wne_core.ngrams.trie import Trie, TrieBuilder, longest
from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import PIECE, Piece, pieces, window


def measure(words: pl.Series, text: np.ndarray, boundary: np.ndarray | None, pool: Pool) -> pl.DataFrame:
    """The ewf and count of given words."""
    builder = TrieBuilder(len(words), pool.zeros)
    nodes = builder.add(words)
    totals = np.zeros((builder.size, 2), np.int64)
    parts = pieces(text, max(PIECE, builder.size))  # each task clears a table as large as the trie
    for seen, sums in pool.track("measuring", len(text), _measure, parts, text, boundary, builder.trie):
        totals[seen] += sums
    return pl.DataFrame({"word": words, "ewf": totals[nodes, 0] / EWF_UNIT, "count": totals[nodes, 1]})


def completed(vocab: pl.DataFrame, text: np.ndarray, boundary: np.ndarray | None, pool: Pool) -> pl.DataFrame:
    """A user's vocabulary with the numbers that it lacks measured."""
    if not (vocab["ewf"].has_nulls() or vocab["count"].has_nulls()):
        return vocab
    measured = measure(vocab["word"], text, boundary, pool)
    return vocab.with_columns(pl.col(name).fill_null(measured[name]) for name in ("ewf", "count"))


def _measure(piece: Piece, text: np.ndarray, boundary: np.ndarray | None, trie: Trie) -> tuple[np.ndarray, ...]:
    """The nodes that occur in a piece, and a row of fixed-point ewf and count for each."""
    part = window(text, piece)
    probabilities = np.zeros(len(part.text) + 1, np.float32) if boundary is None else part.beside(boundary)
    totals = np.zeros((len(trie.parent), 2), np.int64)
    _add_occurrences(trie, longest(trie, part.text)[part.own], probabilities[part.own.start :], totals)
    seen = np.flatnonzero(totals[:, 1])
    return seen, totals[seen]


@kernel
def _add_occurrences(trie: Trie, nodes: np.ndarray, boundary: np.ndarray, totals: np.ndarray) -> None:
    """``nodes`` has the longest n-gram at each position; its ancestors are the shorter ones there."""
    for place in range(len(nodes)):
        node = nodes[place]
        while node:
            totals[node, 0] += fixed_point(word_probability(boundary, place, np.int64(trie.depth[node]))[0])
            totals[node, 1] += 1
            node = trie.parent[node]
