"""Vectors for any string, from the words that the lattice finds in it.

A string's vector is the sum of the unit vectors of all the vocabulary's words in it. With s the share of its
occurrences in which a word is one, plus 0.01, and f its count over the number of words in the corpus, it weighs

    sqrt(s) * 0.01 / (0.01 + f).

The second factor is the smooth inverse frequency of Arora, Liang and Ma (2017).
"""

import numpy as np
import polars as pl

from wne_core.ngrams.lattice import arcs_of, prefix_chain
from wne_core.ngrams.matching import dictionary_of, longest_words
from wne_core.text.codepoints import LINE_END
from wne_core.text.pieces import pieces, window
from wne_core.use.neighbours import word_shares
from wne_core.vectors.algebra import row_lengths
from wne_core.vectors.sparse import SparseRows

_LEAST_SHARE = 0.01
_SMOOTHING = 0.01
_PIECE = 2**16


class TextEmbedder:
    """A vocabulary and its vectors, ready to be found in strings."""

    def __init__(self, labels: pl.DataFrame, vectors: np.ndarray) -> None:
        self._dictionary = dictionary_of(labels["word"])
        self._chain = prefix_chain(self._dictionary)
        self._vectors = vectors
        counts = labels["count"].fill_null(1).to_numpy() + 1.0
        shares = word_shares(labels) + _LEAST_SHARE
        frequencies = counts / (shares * counts).sum()
        self._weights = (np.sqrt(shares) * _SMOOTHING / (_SMOOTHING + frequencies)).astype(np.float32)
        # A length is measured when its word is first found, so that one text does not read the whole matrix.
        self._lengths = np.zeros(len(labels), np.float32)

    def sums(self, text: np.ndarray) -> np.ndarray:
        """For each line, the weighted sum of its words' unit vectors."""
        line_ends = np.flatnonzero(text == LINE_END)
        sums = np.zeros((len(line_ends), self._vectors.shape[1]), np.float32)
        for piece in pieces(text, _PIECE) if len(text) else ():
            part = window(text, piece)
            arcs = arcs_of(longest_words(self._dictionary, part.text), self._chain)
            # The piece's lines, of which the first and the last may go on in other pieces.
            first, last = np.searchsorted(line_ends, (piece.start, piece.stop - 1))
            edges = np.concatenate(([piece.start], line_ends[first:last], [piece.stop])) - part.start
            starts = np.searchsorted(arcs.start, edges.astype(np.int32))
            values = self._weights[arcs.word] / self._lengths_of(arcs.word)
            sums[first : last + 1] += SparseRows(starts, arcs.word, values).times(self._vectors)
        return sums

    def _lengths_of(self, rows: np.ndarray) -> np.ndarray:
        unmeasured = rows[self._lengths[rows] == 0]
        if len(unmeasured):
            unmeasured = np.unique(unmeasured)
            self._lengths[unmeasured] = row_lengths(self._vectors[unmeasured])
        return self._lengths[rows]
