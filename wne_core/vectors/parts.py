"""The parts of words: the strings of one to three characters inside them."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.ngrams.trie import Trie, TrieBuilder, node_table
from wne_core.runtime.pool import Pool
from wne_core.text.codepoints import LINE_END, encode, line_starts
from wne_core.text.pieces import slices
from wne_core.vectors.sparse import SparseRows, stacked

LONGEST_PART = 3
NO_WORD = -1
_WORDS_PER_TASK = 2**14


class Parts(NamedTuple):
    """``of_words`` has a row for each word, with a 1 in the column of each occurrence of a part in it."""

    of_words: SparseRows
    length: np.ndarray  # of each part
    word: np.ndarray  # the row of each part as a word by itself, or NO_WORD


def find_parts(words: pl.Series, is_source: np.ndarray, pool: Pool) -> Parts:
    """Only the strings that occur in the words marked by ``is_source`` are parts. No word is a part of itself."""
    trie = _trie_of_parts(words.filter(is_source))
    word_of_part = np.full(len(trie.depth), NO_WORD, np.int32)

    def block_parts(block: slice) -> SparseRows:
        spelt = encode(words[block])
        starts = line_starts(spelt)
        nodes = node_table(trie, spelt, LONGEST_PART).T.copy()  # of shape (places, lengths)

        lengths = np.diff(starts) - 1
        short = np.flatnonzero((lengths <= LONGEST_PART) & (lengths > 0))
        whole_word = (starts[short], lengths[short] - 1)
        word_of_part[nodes[whole_word]] = short + block.start
        nodes[whole_word] = 0

        places = np.flatnonzero(nodes)
        row_starts = np.searchsorted(places, starts * LONGEST_PART)
        return SparseRows(row_starts, nodes.ravel()[places], np.ones(len(places), np.float32))

    of_words = stacked(pool.locally(block_parts, slices(len(words), _WORDS_PER_TASK)))
    word_of_part[0] = NO_WORD  # the trie's root, which stood for every string that is no part
    return Parts(of_words, trie.depth, word_of_part)


def _trie_of_parts(words: pl.Series) -> Trie:
    """A trie holds the prefixes of its members, so the longest part at each place brings the shorter ones."""
    spelt = encode(words)
    is_end = spelt == LINE_END
    starts = np.flatnonzero(~is_end)
    word_ends = np.flatnonzero(is_end)[np.cumsum(is_end)[starts]]
    builder = TrieBuilder(len(starts))
    builder.add_spans(spelt, starts, np.minimum(word_ends - starts, LONGEST_PART))
    return builder.trie
