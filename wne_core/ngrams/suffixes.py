"""Exact n-gram counts and expected word frequencies, by a depth-limited sort of suffixes in partitions.

A position's partition is a hash of its first two characters, so all occurrences of an n-gram of two or more
characters meet in one task. Single characters are totalled while the positions are dealt out.

ewf (Kim et al. 2018, section 4.1) is summed in fixed point, so that no order of addition changes it.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.runtime.prefetch import prefetch
from wne_core.text.codepoints import LINE_END, UNICODE_SIZE, decode, substrings

EWF_UNIT = 2**28
PARTITION = 2**18
_CHUNK = 2**20
_MOST_PARTITIONS = 2**12
_PLACE_BITS = 40
_PLACE = 2**_PLACE_BITS - 1


class Suffixes(NamedTuple):
    """``offsets`` holds each chunk's positions, grouped by partition; ``bounds[chunk, partition]`` starts a group.

    ``boundary`` is empty where only counts are wanted.
    """

    text: np.ndarray
    boundary: np.ndarray
    offsets: np.ndarray
    bounds: np.ndarray

    @property
    def partitions(self) -> range:
        return range(self.bounds.shape[1] - 1)


class Floors(NamedTuple):
    """What an n-gram needs to be listed: ``least[n]`` occurrences, and ``ewf`` in fixed point.

    ``least`` never falls as n grows, and its last index is the greatest length.
    """

    least: np.ndarray
    ewf: int = 0


def deal(text: np.ndarray, boundary: np.ndarray | None, pool: Pool) -> tuple[Suffixes, pl.DataFrame]:
    """Partition the positions. Also returns the word, ewf and count of every single character."""
    text, boundary = _frozen(text, np.uint32, pool), _frozen(np.zeros(0) if boundary is None else boundary, "f4", pool)
    partitions = min(_MOST_PARTITIONS, len(text) // PARTITION + 1)
    chunks = range(0, len(text), _CHUNK)
    offsets = pool.zeros(len(text), np.uint32)
    bounds = pool.zeros((len(chunks), partitions + 1), np.uint32)
    totals = np.zeros((UNICODE_SIZE, 2), np.int64)
    results = pool.track("partitioning", len(text), _deal_chunk, chunks, text, boundary, partitions)
    for number, (order, bounds[number], seen, sums) in enumerate(results):  # noqa: B020
        offsets[chunks[number] : chunks[number] + len(order)] = order
        totals[seen] += sums
    seen = np.flatnonzero(totals[:, 1])
    words = decode(np.column_stack((seen, np.full(len(seen), LINE_END))).astype(np.uint32).ravel())
    characters = pl.DataFrame({"word": words, "ewf": totals[seen, 0], "count": totals[seen, 1]})
    return Suffixes(text, boundary, offsets, bounds), characters


def ngrams(partition: int, suffixes: Suffixes, floors: Floors) -> pl.DataFrame:
    """The word, fixed-point ewf and count of a partition's n-grams that reach the floors, in dictionary order."""
    keys = np.empty(int((suffixes.bounds[:, partition + 1] - suffixes.bounds[:, partition]).sum()), np.int64)
    _gather(suffixes.offsets, suffixes.bounds, partition, keys)
    stack = np.zeros((len(floors.least) + 1, 2), np.int64)
    walk = _Walk(keys, np.empty_like(keys), stack, np.empty(257, np.int64), np.empty((2**16, 4), np.int64))
    stack[0] = 0, len(keys)
    _sort_by_next(suffixes.text, walk, 0, len(keys), 0)
    depth, found = 0, []
    while depth >= 0:
        depth, rows = _descend(suffixes.text, suffixes.boundary, floors, walk, depth)
        start, length, ewf, count = walk.rows[:rows].T.copy()
        found.append(pl.DataFrame({"word": substrings(suffixes.text, start, length), "ewf": ewf, "count": count}))
    return pl.concat(found)


class _Walk(NamedTuple):
    """A key is a character above a position. ``stack[d]`` is what is left of the group that shares d characters."""

    keys: np.ndarray
    spare: np.ndarray
    stack: np.ndarray
    histogram: np.ndarray
    rows: np.ndarray


def _frozen(array: np.ndarray, dtype: type | str, pool: Pool) -> np.ndarray:
    """The array as the one type that the kernels are compiled for."""
    if array.dtype != dtype or not array.flags.c_contiguous:
        array, original = pool.zeros(len(array), dtype), array
        array[:] = original
    view = array.view()
    view.flags.writeable = False
    return view


def _deal_chunk(start: int, text: np.ndarray, boundary: np.ndarray, partitions: int) -> tuple[np.ndarray, ...]:
    stop = min(start + _CHUNK, len(text) - 1)
    order, bounds = np.empty(stop - start, np.uint32), np.zeros(partitions + 2, np.uint32)
    totals = np.zeros((int(text[start : stop + 1].max()) + 1, 2), np.int64)
    _deal(text, boundary, start, order, bounds, totals)
    seen = np.flatnonzero(totals[:, 1])
    return order, bounds[:-1], seen, totals[seen]


@inlined
def word_probability(boundary: np.ndarray, start: int, length: int) -> tuple[float, float]:
    """P(i, j) of Kim et al.; and the same without the cut at the end, which bounds P for every longer span."""
    opened = np.float64(boundary[start])
    for gap in range(start + 1, start + length):
        opened *= 1.0 - boundary[gap]
    return opened * boundary[start + length], opened


@inlined
def fixed(probability: float) -> np.int64:
    return np.int64(probability * EWF_UNIT + 0.5)


@inlined
def _partition(text: np.ndarray, place: int, partitions: int) -> int:
    if text[place] == LINE_END or text[place + 1] == LINE_END:
        return -1
    mixed = (np.int64(text[place]) * 0x9E3779B1 + np.int64(text[place + 1])) * 0x85EBCA6B
    return int(((mixed >> 16) & 0xFFFF) * partitions) >> 16


@kernel
def _deal(
    text: np.ndarray, boundary: np.ndarray, start: int, order: np.ndarray, bounds: np.ndarray, totals: np.ndarray
) -> None:
    partitions = len(bounds) - 2
    for place in range(start, start + len(order)):
        if text[place] != LINE_END:
            totals[text[place], 1] += 1
            if len(boundary):
                totals[text[place], 0] += fixed(word_probability(boundary, place, 1)[0])
        partition = _partition(text, place, partitions)
        if partition >= 0:
            bounds[partition + 2] += 1
    for partition in range(partitions):
        bounds[partition + 2] += bounds[partition + 1]
    for offset in range(len(order)):
        partition = _partition(text, start + offset, partitions)
        if partition >= 0:
            order[bounds[partition + 1]] = offset
            bounds[partition + 1] += 1


@kernel
def _gather(offsets: np.ndarray, bounds: np.ndarray, partition: int, keys: np.ndarray) -> None:
    size = 0
    for chunk in range(len(bounds)):
        for k in range(np.int64(bounds[chunk, partition]), np.int64(bounds[chunk, partition + 1])):
            keys[size] = chunk * _CHUNK + np.int64(offsets[chunk * _CHUNK + k])
            size += 1


@kernel
def _sort_by_next(text: np.ndarray, walk: _Walk, low: int, high: int, depth: int) -> None:
    """Order a group by the character ``depth`` after each position: insertion sort, or radix sort if it is large."""
    keys, varying = walk.keys, 0
    for k in range(low, high):
        prefetch(text, (keys[min(k + 16, high - 1)] & _PLACE) + depth)
        place = keys[k] & _PLACE
        keys[k] = np.int64(text[place + depth]) << _PLACE_BITS | place
        varying |= keys[k] ^ keys[low]
    if high - low <= 48:
        for k in range(low + 1, high):
            key, to = keys[k], k
            while to > low and keys[to - 1] > key:
                keys[to], to = keys[to - 1], to - 1
            keys[to] = key
        return
    for shift in range(_PLACE_BITS, 64, 8):
        if (varying >> shift) & 255:
            walk.histogram[:] = 0
            for k in range(low, high):
                walk.histogram[((keys[k] >> shift) & 255) + 1] += 1
            for digit in range(256):
                walk.histogram[digit + 1] += walk.histogram[digit]
            for k in range(low, high):
                digit = (keys[k] >> shift) & 255
                walk.spare[walk.histogram[digit]] = keys[k]
                walk.histogram[digit] += 1
            for k in range(high - low):
                keys[low + k] = walk.spare[k]


@kernel
def _descend(text: np.ndarray, boundary: np.ndarray, floors: Floors, walk: _Walk, depth: int) -> tuple[int, int]:
    """Go on with the depth-first walk until ``rows`` is full. Returns the depth (-1 at the end) and the rows filled."""
    keys, stack, rows = walk.keys, walk.stack, 0
    while depth >= 0 and rows < len(walk.rows):
        low, end = stack[depth, 0], stack[depth, 1]
        if low == end:
            depth -= 1
            continue
        character, high, length = keys[low] >> _PLACE_BITS, low + 1, depth + 1
        while high < end and keys[high] >> _PLACE_BITS == character:
            high += 1
        stack[depth, 0] = high
        if character == LINE_END or length >= len(floors.least) or high - low < floors.least[length]:
            continue
        ewf, bound = 0, floors.ewf if length == 1 else 0
        if length > 1 and len(boundary):
            for k in range(low, high):
                prefetch(boundary, keys[min(k + 16, end - 1)] & _PLACE)
                closed, opened = word_probability(boundary, keys[k] & _PLACE, length)
                ewf, bound = ewf + fixed(closed), bound + fixed(opened)
        if length > 1 and ewf >= floors.ewf:
            row = walk.rows[rows]
            row[0], row[1], row[2], row[3] = keys[low] & _PLACE, length, ewf, high - low
            rows += 1
        if length + 1 < len(floors.least) and high - low >= floors.least[length + 1] and bound >= floors.ewf:
            _sort_by_next(text, walk, low, high, length)
            depth += 1
            stack[depth, 0], stack[depth, 1] = low, high
    return depth, rows
