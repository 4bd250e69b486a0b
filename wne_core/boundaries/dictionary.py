"""The user's dictionary: its words join the trie of n-grams, each with a prior count.

``known_weights`` then uses it in the word model, and ``features`` in the regression.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.boundaries.entropy import IMPOSSIBLE_NVBE, IS_KNOWN
from wne_core.boundaries.estimation import CountTotals
from wne_core.boundaries.lookup import LONGEST_SPAN
from wne_core.boundaries.word_model import COUNT_UNIT
from wne_core.ngrams.trie import Allocator, Trie, TrieBuilder

# A list up to this long is taken for the user's own terms, which are kept whole. Tokenizers' dictionaries have 60,000
# entries or more, and many of those are phrases that no standard of segmentation would keep.
LONGEST_LIST_OF_TERMS = 20_000
# A longer one is a general dictionary if it has this share of the words of two or more characters that the first pass
# finds. Only then is a string's absence from it any evidence.
_LEAST_COVERAGE = 0.25
# A word's prior count is scaled by its listed frequency over the median one, and by how often the words of its tag
# occur over how often all do. Each ratio is taken to this power, and kept within these limits.
_RATIO_POWER = 0.5
_RATIO_LIMITS = (0.1, 30)
# What a word adds to a trie, on average. A poor guess only costs time.
_NODES_PER_ENTRY = 2.5


class KnownWords(NamedTuple):
    """``trie`` has the corpus's n-grams and the known words. ``prior`` is 0 at an unknown node, and about 1 otherwise.

    ``entries`` has the columns word, tag and node, which is 0 for a word too long for the word model. The ``kept``
    words are never to be cut.
    """

    trie: Trie
    prior: np.ndarray
    entries: pl.DataFrame
    kept: pl.Series

    @property
    def is_long(self) -> bool:
        return len(self.entries) > LONGEST_LIST_OF_TERMS


def known_words(trie: Trie, entries: pl.DataFrame, kept: pl.Series, zeros: Allocator) -> KnownWords:
    """``entries`` has the columns word, frequency and tag. The nodes of ``trie`` keep their numbers."""
    fits = (entries["word"].str.len_chars() <= LONGEST_SPAN).to_numpy()
    builder = TrieBuilder.extending(trie, int(_NODES_PER_ENTRY * len(entries)), zeros)
    nodes = np.zeros(len(entries), np.int32)
    nodes[fits] = builder.add(entries["word"].filter(fits))

    frequency = pl.col("frequency")
    prior = zeros(builder.size, np.float32)
    prior[nodes] = _scales(entries, frequency / frequency.filter(frequency > 0).median())
    prior[0] = 0
    return KnownWords(builder.trie, prior, entries.select("word", "tag", node=nodes), kept)


def widened(known: KnownWords, values: np.ndarray, nvbe: np.ndarray, zeros: Allocator) -> tuple[np.ndarray, np.ndarray]:
    """The statistics and the nVBE with rows for the added nodes, and the statistics with their column ``IS_KNOWN``."""
    counted = len(values)
    all_values = zeros((len(known.prior), IS_KNOWN + 1), np.float32)
    all_values[:counted, :IS_KNOWN] = values
    all_values[:, IS_KNOWN] = known.prior > 0
    all_nvbe = zeros(len(known.prior), np.float32)
    all_nvbe[:counted] = nvbe
    all_nvbe[counted:][known.trie.depth[counted:] > 1] = IMPOSSIBLE_NVBE
    return all_values, all_nvbe


def is_general(known: KnownWords, first_pass: CountTotals) -> bool:
    """Whether the dictionary covers the language, and is not just a list of terms."""
    nodes = known.entries["node"].to_numpy()
    of_known = first_pass.of_nodes[nodes[known.trie.depth[nodes] > 1]].sum()
    return known.is_long and bool(of_known >= _LEAST_COVERAGE * first_pass.lengths[1:].sum())


def weigh_tags(known: KnownWords, first_pass: CountTotals) -> None:
    """Scale the prior counts by tag, so that a particle counts for more than one of 100,000 place names."""
    if known.entries["tag"].null_count() == len(known.entries):
        return
    tagged = known.entries.filter(pl.col("tag").is_not_null() & (pl.col("node") > 0))
    nodes = tagged["node"].to_numpy()
    tagged = tagged.with_columns(use=np.log1p(first_pass.of_nodes[nodes] / COUNT_UNIT))
    use = pl.col("use")
    # One more word of average use in each tag keeps a small tag from being judged on too little.
    ratio = (use.sum().over("tag") / use.mean() + 1) / (pl.len().over("tag") + 1)
    known.prior[nodes] *= _scales(tagged, ratio)


def words_with_marks(known: KnownWords) -> pl.Series:
    """Those that the rules or the regression would cut: words with inner punctuation, or in two alphabets."""
    words = known.entries["word"]
    words = words.filter(words.str.contains(r"[\p{P}\p{S}\p{Cased}]"))
    has_mark = words.str.contains(r"^[\p{L}\p{N}].*[\p{P}\p{S}].*[\p{L}\p{N}\p{M}]$|^[\p{L}\p{N}]+[+#]+$")
    is_mixed = words.str.contains(r"\p{Cased}\p{Lo}|[\p{Lo}\p{N}]\p{Cased}")
    return words.filter(has_mark | is_mixed)


def _scales(entries: pl.DataFrame, ratio: pl.Expr) -> np.ndarray:
    scale = (ratio**_RATIO_POWER).fill_nan(None).clip(*_RATIO_LIMITS).fill_null(1)
    return entries.select(scale).to_series().to_numpy()
