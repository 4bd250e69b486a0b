"""The vocabulary: the K n-grams with the highest expected word frequency (Kim et al. 2018, section 4.1).

With no boundary probabilities the order is by raw frequency, which is Oshikiri's FNE.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.limits import BASE_MEMORY
from wne_core.ngrams.partitions import Suffixes, partition_suffixes
from wne_core.ngrams.probability import EWF_UNIT
from wne_core.ngrams.suffixes import Floors, ngrams
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track
from wne_core.runtime.resources import require_memory

# What a word costs: in the ranking, with its share of sorting; in ``embed`` at 200 dimensions, with room to spare.
_RANKING_BYTES = 200
_TRAINING_BYTES = 4500
# The first floor comes from this many partitions, if there are at least eight times as many.
_PROBED_PARTITIONS = 2
# The candidates are cut back to K whenever they pass 1.5 K by this many rows, so that a small K is seldom sorted.
_SPARE_ROWS = 2**18


def default_size(characters: int, memory: int) -> int:
    """K for a corpus: it grows about as the number of distinct words does, while the matrices of ``embed`` fit.

    Most of the tail is fragments, but it also holds the rare words that a segmenter would get from its dictionary.
    With half as many, the vocabulary holds fewer of Experiment 2's nouns than a segmenter finds.
    """
    by_heaps_law = max(1000, int(round(6.6 * characters**0.7, -2)))
    return min(by_heaps_law, (memory - BASE_MEMORY) // _TRAINING_BYTES)


def top_ngrams(
    text: np.ndarray, boundary: np.ndarray | None, pool: Pool, *, size: int | None, by: str, max_length: int
) -> pl.DataFrame:
    """The ``size`` best n-grams by "ewf" or "count" (all above zero for None), with ties broken by text.

    Branches that cannot reach a floor are skipped. A few partitions give a first floor, and it falls until enough
    n-grams pass it, so the result is exact.
    """
    require_memory(f"--size {size}", _RANKING_BYTES * min(size or 0, len(text) * max_length), pool.memory, "lower it")
    suffixes, characters = partition_suffixes(text, boundary, pool)
    search = _Search(suffixes, by, max_length, pool)
    floor = search.first_floor(characters.clear(), size) if size else 1
    best = search.best(characters, suffixes.partitions, size, floor)
    return best.with_columns(pl.col("ewf") / EWF_UNIT)


def keeping(best: pl.DataFrame, kept: pl.DataFrame, size: int | None, by: str) -> pl.DataFrame:
    """``best`` with the ``kept`` words in it, in place of its last ones."""
    others = best.join(kept, on="word", how="anti", maintain_order="left")
    if size:
        others = others.head(max(0, size - len(kept)))
    return _ranked([kept, others], None, by)


class _Search(NamedTuple):
    """A search for the best n-grams by "ewf" or "count". A floor is in fixed point for the first."""

    suffixes: Suffixes
    by: str
    max_length: int
    pool: Pool

    @property
    def one(self) -> int:
        """An ewf or a count of 1, as a floor."""
        return EWF_UNIT if self.by == "ewf" else 1

    def first_floor(self, no_characters: pl.DataFrame, size: int) -> int:
        """A floor that somewhat more than ``size`` n-grams are likely to pass. A wrong guess costs only time."""
        partitions = self.suffixes.partitions
        guess = max(1, len(self.suffixes.text) * self.one // (size * 64))
        if len(partitions) < 8 * _PROBED_PARTITIONS:
            return guess
        wanted = int(1.5 * size * _PROBED_PARTITIONS / len(partitions)) + 1
        probe = self.best(no_characters, partitions[:_PROBED_PARTITIONS], wanted, guess)
        return probe[self.by][-1] if len(probe) else 1

    def best(self, characters: pl.DataFrame, partitions: range, size: int | None, floor: int) -> pl.DataFrame:
        """Lower the floor until ``size`` n-grams pass it, or until all do."""
        while True:
            best = self._above(characters, partitions, size, floor)
            if len(best) == size or floor == 1:
                return best
            is_tiny = floor <= self.one // 64  # the tail is thin there, so the floor falls faster
            floor = max(1, floor // (256 if is_tiny else 4))

    def _above(self, characters: pl.DataFrame, partitions: range, size: int | None, floor: int) -> pl.DataFrame:
        candidates = [characters.filter(pl.col(self.by) >= floor)]
        # Tasks are handed out lazily, so each sees the floor as it has risen by then.
        items = ((partition, floor) for partition in partitions)
        parts = self.pool.map(_partition_above, items, self.suffixes, self.by, self.max_length)
        for part in track(parts, "scoring", len(self.suffixes.partitions), len(self.suffixes.text)):
            candidates.append(part)
            rows = sum(map(len, candidates))
            if not size:
                require_memory("--size all", _RANKING_BYTES * rows, self.pool.memory, "give a number")
            elif rows > size * 3 // 2 + _SPARE_ROWS:
                candidates = [_ranked(candidates, size, self.by)]
                floor = candidates[0][self.by][-1]
        return _ranked(candidates, size, self.by)


def _partition_above(item: tuple[int, int], suffixes: Suffixes, by: str, max_length: int) -> pl.DataFrame:
    partition, floor = item
    if by == "count":
        return ngrams(partition, suffixes, Floors(np.full(max_length + 1, floor)))
    return ngrams(partition, suffixes, Floors(np.full(max_length + 1, 1), floor))


def _ranked(parts: list[pl.DataFrame], size: int | None, by: str) -> pl.DataFrame:
    table = pl.concat(parts)
    if size and len(table) > size:
        least = np.partition(table[by].to_numpy(), -size)[-size]
        table = table.filter(pl.col(by) >= least)
    return table.sort([by, "word"], descending=[True, False])[:size]
