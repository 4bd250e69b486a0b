"""Exact counts of the character n-grams that are frequent enough to be worth a row."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.ngrams.partitions import Suffixes, partition_suffixes
from wne_core.ngrams.suffixes import Floors, ngrams
from wne_core.ngrams.trie import Trie
from wne_core.runtime.pool import Pool

# Xu et al.'s initial selection needs n-grams of up to 30 characters that occur this often.
SELECTION_COUNT = 10
# counts.tsv should stay under about four times the corpus, whose characters take nearly three bytes each.
_TABLE_BYTES_PER_CHARACTER = 11
_BYTES_BESIDE_NGRAM = 3  # a tab, a digit and a line end
_PROBED_PARTITIONS = 2
# The boundary model rests on the n-grams up to this length, so their floors are never raised for the table's size.
_ESSENTIAL_LENGTH = 4
_SHOWN_CHARACTERS = 20


class Counts(NamedTuple):
    """``frequency`` has an element for each node: 0 for an n-gram that is not listed."""

    trie: Trie
    frequency: np.ndarray


class Counted(NamedTuple):
    """The least count listed for each length, the commonest characters, and the rows a partition at a time."""

    floors: np.ndarray
    commonest: list[str]
    rows: Iterator[pl.DataFrame]


def count_ngrams(
    text: np.ndarray, pool: Pool, *, max_length: int, min_count: int | None, floor_scale: float
) -> Counted:
    """Count the n-grams that lie inside a line. With no ``min_count``, the floors follow from the text's size."""
    suffixes, characters = partition_suffixes(text, None, pool)
    if min_count:
        floors = np.full(max_length + 1, min_count)
    else:
        floors = _floors_by_size(len(text), max_length, floor_scale)
        _raise_floors_for_repeats(floors, suffixes, pool)

    def rows() -> Iterator[pl.DataFrame]:
        yield characters.filter(pl.col("count") >= floors[1]).select(ngram="word", count="count")
        for part in pool.track("counting", len(text), ngrams, suffixes.partitions, suffixes, Floors(floors)):
            yield part.select(ngram="word", count="count")

    commonest = characters.sort("count", descending=True)["word"].head(_SHOWN_CHARACTERS).to_list()
    return Counted(floors, commonest, rows())


def _floors_by_size(characters: int, max_length: int, floor_scale: float) -> np.ndarray:
    """From 2, and higher for long n-grams and large corpora, so that the table stays in proportion to the corpus."""
    base = max(2, round(math.sqrt(characters / floor_scale)))
    floors = np.full(max_length + 1, 2)
    floors[2:5] = base
    floors[5:9] = base + 1
    floors[9:17] = 2 * base
    floors[17:] = max(SELECTION_COUNT, 2 * base)
    return floors


def _raise_floors_for_repeats(floors: np.ndarray, suffixes: Suffixes, pool: Pool) -> None:
    """Near-duplicate lines repeat far more long n-grams. A few partitions show whether the table would be too large."""
    if len(suffixes.partitions) <= _PROBED_PARTITIONS:
        return
    probe = pl.concat(pool.map(ngrams, range(_PROBED_PARTITIONS), suffixes, Floors(floors)))
    length = probe["word"].str.len_chars().to_numpy()
    count = probe["count"].to_numpy()
    row_bytes = probe["word"].str.len_bytes().to_numpy() + _BYTES_BESIDE_NGRAM
    allowed = _TABLE_BYTES_PER_CHARACTER * len(suffixes.text) * _PROBED_PARTITIONS / len(suffixes.partitions)
    while True:
        listed = count >= floors[length]
        # The second test ends the search where the short n-grams alone pass the limit.
        if row_bytes[listed].sum() <= allowed or not (length[listed] > _ESSENTIAL_LENGTH).any():
            return
        long_floors = floors[_ESSENTIAL_LENGTH + 1 :]
        long_floors += long_floors // 4 + 1
