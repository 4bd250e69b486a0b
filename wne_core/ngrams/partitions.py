"""Splitting the suffixes of a text into partitions, each of which one task can sort.

A position's partition is a hash of its first two characters, so all occurrences of an n-gram of two or more
characters meet in one task. Single characters are totalled on the way.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.ngrams.probability import fixed_point, word_probability
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.text.codepoints import LINE_END, decode

# The mean number of positions in a partition: its sort keys take 2 MB, which about fits a core's cache.
PARTITION = 2**18
_MOST_PARTITIONS = 2**12
# The text is partitioned a chunk at a time. A position is stored as its offset in its chunk, which takes 32 bits.
_CHUNK = 2**20
_NO_PARTITION = -1
_EWF, _COUNT = range(2)


class Suffixes(NamedTuple):
    """The positions of a text, by partition. ``boundary`` is empty where only counts are wanted.

    ``offsets`` has the text's length, and holds each chunk's positions grouped by partition. ``bounds`` has the shape
    (chunks, partitions + 1), and says where in a chunk each group starts.
    """

    text: np.ndarray
    boundary: np.ndarray
    offsets: np.ndarray
    bounds: np.ndarray

    @property
    def partitions(self) -> range:
        return range(self.bounds.shape[1] - 1)


class _Chunk(NamedTuple):
    """One chunk's share of ``Suffixes``; and its distinct ``characters``, with a row of ewf and count for each."""

    offsets: np.ndarray
    bounds: np.ndarray
    characters: np.ndarray
    totals: np.ndarray


def partition_suffixes(text: np.ndarray, boundary: np.ndarray | None, pool: Pool) -> tuple[Suffixes, pl.DataFrame]:
    """Partition the positions. Also returns the word, fixed-point ewf and count of every single character."""
    text = _read_only(text, np.uint32, pool)
    boundary = _read_only(np.zeros(0) if boundary is None else boundary, np.float32, pool)
    partitions = min(_MOST_PARTITIONS, len(text) // PARTITION + 1)
    starts = range(0, len(text), _CHUNK)
    offsets = pool.zeros(len(text), np.uint32)
    bounds = pool.zeros((len(starts), partitions + 1), np.uint32)
    characters = np.zeros(0, np.int64)
    totals = np.zeros((0, 2), np.int64)

    chunks = pool.track("partitioning", len(text), _partition_chunk, starts, text, boundary, partitions)
    for number, chunk in enumerate(chunks):
        offsets[starts[number] : starts[number] + len(chunk.offsets)] = chunk.offsets
        bounds[number] = chunk.bounds
        characters, totals = _merged(characters, totals, chunk)

    lines = np.column_stack((characters, np.full(len(characters), LINE_END))).astype(np.uint32)
    table = pl.DataFrame({"word": decode(lines.ravel()), "ewf": totals[:, _EWF], "count": totals[:, _COUNT]})
    return Suffixes(text, boundary, offsets, bounds), table


def positions_in(partition: int, suffixes: Suffixes) -> np.ndarray:
    """The positions of a partition, in the order of the text."""
    sizes = suffixes.bounds[:, partition + 1] - suffixes.bounds[:, partition]
    positions = np.empty(int(sizes.sum()), np.int64)
    _gather(suffixes.offsets, suffixes.bounds, partition, positions)
    return positions


def _merged(characters: np.ndarray, totals: np.ndarray, chunk: _Chunk) -> tuple[np.ndarray, np.ndarray]:
    """The sorted characters so far and their totals, with those of a chunk added."""
    union = np.union1d(characters, chunk.characters)
    sums = np.zeros((len(union), 2), np.int64)
    sums[np.searchsorted(union, characters)] = totals
    sums[np.searchsorted(union, chunk.characters)] += chunk.totals
    return union, sums


def _read_only(array: np.ndarray, dtype: type, pool: Pool) -> np.ndarray:
    """The array as the one type that the kernels are compiled for."""
    if array.dtype != dtype or not array.flags.c_contiguous:
        converted = pool.zeros(len(array), dtype)
        converted[:] = array
        array = converted
    view = array.view()
    view.flags.writeable = False
    return view


def _partition_chunk(start: int, text: np.ndarray, boundary: np.ndarray, partitions: int) -> _Chunk:
    stop = min(start + _CHUNK, len(text) - 1)
    offsets = np.empty(stop - start, np.uint32)
    bounds = np.zeros(partitions + 2, np.uint32)
    totals = np.zeros((int(text[start : stop + 1].max()) + 1, 2), np.int64)
    _counting_sort(text, boundary, start, offsets, bounds, totals)
    characters = np.flatnonzero(totals[:, _COUNT])
    return _Chunk(offsets, bounds[:-1], characters, totals[characters])


@inlined
def _partition_of(text: np.ndarray, place: int, partitions: int) -> int:
    if text[place] == LINE_END or text[place + 1] == LINE_END:
        return _NO_PARTITION
    hashed = (np.int64(text[place]) * 0x9E3779B1 + np.int64(text[place + 1])) * 0x85EBCA6B
    return int(((hashed >> 16) & 0xFFFF) * partitions) >> 16


@kernel
def _counting_sort(
    text: np.ndarray, boundary: np.ndarray, start: int, offsets: np.ndarray, bounds: np.ndarray, totals: np.ndarray
) -> None:
    """Fill ``offsets`` with a chunk's positions by partition, and ``totals`` with each character's ewf and count.

    Partition p is counted in ``bounds[p + 2]``. After the running sum, ``bounds[p + 1]`` is the next free place of
    partition p, and it ends up as the start of partition p + 1.
    """
    partitions = len(bounds) - 2
    for place in range(start, start + len(offsets)):
        if text[place] != LINE_END:
            totals[text[place], _COUNT] += 1
            if len(boundary):
                totals[text[place], _EWF] += fixed_point(word_probability(boundary, place, 1)[0])
        partition = _partition_of(text, place, partitions)
        if partition != _NO_PARTITION:
            bounds[partition + 2] += 1
    for partition in range(partitions):
        bounds[partition + 2] += bounds[partition + 1]
    for offset in range(len(offsets)):
        partition = _partition_of(text, start + offset, partitions)
        if partition != _NO_PARTITION:
            offsets[bounds[partition + 1]] = offset
            bounds[partition + 1] += 1


@kernel
def _gather(offsets: np.ndarray, bounds: np.ndarray, partition: int, positions: np.ndarray) -> None:
    size = 0
    for chunk in range(len(bounds)):
        chunk_start = chunk * _CHUNK
        for k in range(np.int64(bounds[chunk, partition]), np.int64(bounds[chunk, partition + 1])):
            positions[size] = chunk_start + np.int64(offsets[chunk_start + k])
            size += 1
