"""Vectors for any string, from the words that the lattice finds in it."""

import numpy as np
import polars as pl

from wne_core.ngrams.lattice import Arcs, arcs_of, prefix_chain
from wne_core.ngrams.matching import dictionary_of, longest_words
from wne_core.text.codepoints import LINE_END
from wne_core.text.pieces import pieces, window
from wne_core.use.neighbours import word_shares
from wne_core.vectors.algebra import add_rows

_SMOOTHING = 1e-2


class Parts:
    """A vocabulary, ready to be found in strings.

    A part weighs by how often it is a word where it occurs, and less if it is very frequent.
    """

    def __init__(self, labels: pl.DataFrame, vectors: np.ndarray, lengths: np.ndarray) -> None:
        self.dictionary, self.vectors = dictionary_of(labels["word"]), vectors
        self.chain = prefix_chain(self.dictionary)
        count, shares = labels["count"].fill_null(1).to_numpy() + 1.0, word_shares(labels) + 0.01
        self.weights = np.sqrt(shares) * _SMOOTHING / (_SMOOTHING + count / (shares @ count)) / lengths

    def sums(self, text: np.ndarray) -> np.ndarray:
        """For each line, the weighted sum of its parts' unit vectors."""
        ends = np.flatnonzero(text == LINE_END)
        sums = np.zeros((len(ends), self.vectors.shape[1]), np.float32)
        for piece in pieces(text) if len(text) else ():
            part = window(text, piece)
            arcs = arcs_of(longest_words(self.dictionary, part.text), self.chain)
            arcs = Arcs(*(array[(arcs.start >= part.own.start) & (arcs.start < part.own.stop)] for array in arcs))
            lines = np.searchsorted(ends, part.start + arcs.start.astype(np.int64))
            add_rows(self.vectors, arcs.word, self.weights[arcs.word], lines, sums)
        return sums
