"""Exact counts of the character n-grams that are frequent enough to be worth a row."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.ngrams.suffixes import Floors, Suffixes, deal, ngrams
from wne_core.ngrams.trie import Trie
from wne_core.runtime.pool import Pool

# Xu et al.'s initial selection needs n-grams of up to 30 characters that occur this often.
SELECTION_COUNT = 10
_BYTES_PER_CHARACTER = 11
_PROBES = 2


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
    """Count the n-grams that lie inside a line."""
    suffixes, characters = deal(text, None, pool)
    floors = (
        np.full(max_length + 1, min_count) if min_count else _default_floors(suffixes, max_length, floor_scale, pool)
    )

    def rows() -> Iterator[pl.DataFrame]:
        yield characters.filter(pl.col("count") >= floors[1]).select(ngram="word", count="count")
        for part in pool.track("counting", len(text), ngrams, suffixes.partitions, suffixes, Floors(floors)):
            yield part.select(ngram="word", count="count")

    return Counted(floors, characters.sort("count", descending=True)["word"].head(20).to_list(), rows())


def _default_floors(suffixes: Suffixes, max_length: int, floor_scale: float, pool: Pool) -> np.ndarray:
    """From 2, and higher for long n-grams and large corpora, so that the table stays in proportion to the corpus."""
    size, lengths = len(suffixes.text), np.arange(max_length + 1)
    base = max(2, round(math.sqrt(size / floor_scale)))
    floors = np.select([lengths <= 1, lengths <= 4, lengths <= 8, lengths <= 16], [2, base, base + 1, 2 * base], 0)
    floors[lengths > 16] = max(SELECTION_COUNT, 2 * base)
    if len(suffixes.partitions) <= _PROBES:
        return floors
    # Near-duplicate lines repeat far more long n-grams. A few partitions show whether the table would be too large.
    probe = pl.concat(pool.map(ngrams, range(_PROBES), suffixes, Floors(floors)))
    length, count = probe["word"].str.len_chars().to_numpy(), probe["count"].to_numpy()
    row_bytes = probe["word"].str.len_bytes().to_numpy() + 3
    allowed = _BYTES_PER_CHARACTER * size * _PROBES / len(suffixes.partitions)
    while row_bytes[count >= floors[length]].sum() > allowed:
        floors[5:] += floors[5:] // 4 + 1
    return floors
