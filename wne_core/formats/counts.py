"""``counts.tsv``: n-grams and how often each occurs."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from wne_core.formats.tsv import distinct_words, numbers, reject_repeated, scan_written, table_blocks
from wne_core.ngrams.counts import Counts
from wne_core.ngrams.trie import TrieBuilder
from wne_core.runtime.pool import Pool
from wne_core.text.normaliser import Normaliser


def read_counts(
    path: Path, normaliser: Normaliser | None, pool: Pool, *, max_length: int, min_count: int = 0
) -> Counts:
    """The rows that are short and frequent enough. ``normaliser`` is None for a file that stands as wne wrote it."""
    builder = TrieBuilder(path.stat().st_size // (10 + 3 * min_count), pool.zeros)
    count = np.zeros(1, np.float32)
    wanted = (pl.col("count") >= min_count) & (pl.col("ngram").str.len_chars() <= max_length)
    for table in _blocks(path, normaliser, wanted):
        nodes = builder.add(table["ngram"])
        if builder.size > len(count):
            count, earlier = pool.zeros(builder.capacity, np.float32), count
            count[: len(earlier)] = earlier
        if count[nodes].any():
            reject_repeated(path, table, pl.Series(count[nodes] > 0), "ngram")
        count[nodes] = table["count"].to_numpy()
    return Counts(builder.trie, count[: builder.size])


def _blocks(path: Path, normaliser: Normaliser | None, wanted: pl.Expr) -> Iterator[pl.DataFrame]:
    written = None if normaliser else scan_written(path, ngram=pl.String, count=pl.Int64)
    if written is not None:
        yield from written.filter(wanted).collect_batches()
        return
    for table in table_blocks(path, ["ngram", "count"]):
        table = table.with_columns(numbers(path, table, "count", whole=True))
        yield distinct_words(path, table, normaliser, "ngram").filter(wanted)
