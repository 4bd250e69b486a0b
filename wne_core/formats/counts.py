"""``counts.tsv``: n-grams and how often each occurs."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.formats.tsv import distinct_words, numbers, reject, table_blocks
from wne_core.normaliser import Normaliser
from wne_core.pool import Pool
from wne_core.trie import Trie, TrieBuilder


class Counts(NamedTuple):
    """``frequency`` has an element for each node: 0 for an n-gram that is not listed."""

    trie: Trie
    frequency: np.ndarray


def read_counts(
    path: Path, normaliser: Normaliser | None, pool: Pool, *, max_length: int, min_count: int = 0
) -> Counts:
    """The rows that are short and frequent enough."""
    builder = TrieBuilder(path.stat().st_size // (10 + 10 * min_count), pool.zeros)
    count = np.zeros(1, np.float32)

    def checked(table: pl.DataFrame) -> pl.DataFrame:
        table = table.with_columns(numbers(path, table, "count", whole=True))
        if normaliser:
            table = distinct_words(path, table, normaliser, "ngram")
        return table.filter(pl.col("count") >= min_count, pl.col("ngram").str.len_chars() <= max_length)

    for table in pool.ahead(map(checked, table_blocks(path, ["ngram", "count"]))):
        nodes = builder.add(table["ngram"])
        if builder.size > len(count):
            count, earlier = pool.zeros(builder.capacity, np.float32), count
            count[: len(earlier)] = earlier
        if count[nodes].any():
            reject(path, table, pl.Series(count[nodes] > 0), "is repeated; keep one of its rows", "ngram")
        count[nodes] = table["count"].to_numpy()
    return Counts(builder.trie, count[: builder.size])
