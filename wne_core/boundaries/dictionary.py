"""The user's dictionary as evidence about the nodes of the n-gram trie."""

import numpy as np
import polars as pl

from wne_core.boundaries.predictor import LONGEST_WORD
from wne_core.ngrams.counts import Counts
from wne_core.ngrams.trie import find_spans
from wne_core.text.codepoints import encode, line_starts


def known_nodes(counts: Counts, words: pl.Series) -> np.ndarray:
    """For each node, whether it is one of the ``words``."""
    codes = encode(words.filter(words.str.len_chars() <= LONGEST_WORD))
    starts = line_starts(codes)
    is_known = np.zeros(len(counts.frequency), np.bool_)
    is_known[find_spans(counts.trie, codes, starts[:-1], np.diff(starts) - 1)] = True
    is_known[0] = False
    return is_known
