"""The vocabulary: the K n-grams with the highest expected word frequency (Kim et al. 2018, section 4.1).

With no boundary probabilities the order is by raw frequency, which is Oshikiri's FNE.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.limits import BASE_MEMORY
from wne_core.ngrams.suffixes import EWF_UNIT, Floors, Suffixes, deal, ngrams
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track
from wne_core.runtime.resources import require_memory

# What a word costs: in the ranking, with its share of sorting; in ``embed`` at 200 dimensions, with room to spare.
_RANKING_BYTES, _TRAINING_BYTES = 200, 4500
_PROBES = 2


def default_size(characters: int, memory: int) -> int:
    """K for a corpus: it grows about as the number of distinct words does, while the matrices of ``embed`` fit.

    Most of the tail is fragments, but it also holds the rare words that a segmenter would get from its dictionary.
    """
    fitting = (memory - BASE_MEMORY) // _TRAINING_BYTES
    return min(fitting, max(1000, int(round(6.6 * characters**0.7, -2))))


def top_ngrams(
    text: np.ndarray, boundary: np.ndarray | None, pool: Pool, *, size: int | None, by: str, max_length: int
) -> pl.DataFrame:
    """The ``size`` best n-grams by "ewf" or "count" (all above zero for None), with ties broken by text.

    Branches that cannot reach a floor are skipped. A few partitions give a first floor, and it falls until enough
    n-grams pass it, so the result is exact.
    """
    require_memory(f"--size {size}", _RANKING_BYTES * min(size or 0, len(text) * max_length), pool.memory, "lower it")
    suffixes, characters = deal(text, boundary, pool)
    search, partitions = _Search(suffixes, by, max_length, pool), suffixes.partitions
    floor = max(1, len(text) * search.unit // (size * 64)) if size else 1
    if size and len(partitions) >= 8 * _PROBES:
        probe = search.best(
            characters.clear(), partitions[:_PROBES], 3 * size * _PROBES // (2 * len(partitions)) + 1, floor
        )
        floor = probe[by][-1] if len(probe) else 1
    return search.best(characters, partitions, size, floor).with_columns(pl.col("ewf") / EWF_UNIT)


def keeping(best: pl.DataFrame, kept: pl.DataFrame, size: int | None, by: str) -> pl.DataFrame:
    """``best`` with the ``kept`` words in it, in place of its last ones."""
    others = best.join(kept, on="word", how="anti", maintain_order="left")
    return _ranked([kept, others.head(max(0, size - len(kept))) if size else others], None, by)


class _Search(NamedTuple):
    """A search for the best n-grams by "ewf" or "count". A floor is in fixed point for the first."""

    suffixes: Suffixes
    by: str
    max_length: int
    pool: Pool

    @property
    def unit(self) -> int:
        return EWF_UNIT if self.by == "ewf" else 1

    def best(self, characters: pl.DataFrame, partitions: range, size: int | None, floor: int) -> pl.DataFrame:
        while len(best := self._above(characters, partitions, size, floor)) != size and floor > 1:
            floor = max(1, floor // (4 if floor > self.unit // 64 else 256))
        return best

    def _above(self, characters: pl.DataFrame, partitions: range, size: int | None, floor: int) -> pl.DataFrame:
        held, by = [characters.filter(pl.col(self.by) >= floor)], self.by
        # Tasks are handed out lazily, so each sees the floor as it has risen by then.
        items = ((partition, floor) for partition in partitions)
        parts = self.pool.map(_partition_above, items, self.suffixes, by, self.max_length)
        for part in track(parts, "scoring", len(self.suffixes.partitions), len(self.suffixes.text)):
            held.append(part)
            if not size:
                require_memory("--size all", _RANKING_BYTES * sum(map(len, held)), self.pool.memory, "give a number")
            elif sum(map(len, held)) > size * 3 // 2 + 2**18:
                held = [_ranked(held, size, by)]
                floor = held[0][by][-1]
        return _ranked(held, size, by)


def _partition_above(item: tuple[int, int], suffixes: Suffixes, by: str, max_length: int) -> pl.DataFrame:
    partition, floor = item
    counts = np.full(max_length + 1, floor if by == "count" else 1)
    return ngrams(partition, suffixes, Floors(counts, floor if by == "ewf" else 0))


def _ranked(parts: list[pl.DataFrame], size: int | None, by: str) -> pl.DataFrame:
    table = pl.concat(parts)
    if size and len(table) > size:
        table = table.filter(pl.col(by) >= np.partition(table[by].to_numpy(), -size)[-size])
    return table.sort([by, "word"], descending=[True, False])[:size]
