"""A set of n-grams in flat arrays. Every prefix of a member is a node, and node 0 is the empty string.

One node per position, the longest that starts there, gives every n-gram of the set in a text: the others are
its ancestors.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.prefetch import prefetch
from wne_core.text.codepoints import LINE_END, decode, encode, line_starts

Allocator = Callable[..., np.ndarray]
_AHEAD = 16
_BLOCK = 4096


class Trie(NamedTuple):
    """``slots`` is a hash table of (parent, character, child). A parent's number is below its child's."""

    slots: np.ndarray
    parent: np.ndarray
    character: np.ndarray
    depth: np.ndarray


class TrieBuilder:
    """A trie that grows. Nodes keep their numbers."""

    def __init__(self, capacity: int = 1024, zeros: Allocator = np.zeros) -> None:
        self.zeros, self.size = zeros, 1
        self._room = _empty(capacity + 1, zeros)

    @property
    def capacity(self) -> int:
        return len(self._room.parent)

    @property
    def trie(self) -> Trie:
        return Trie(self._room.slots, *(array[: self.size] for array in self._room[1:]))

    def add(self, words: pl.Series) -> np.ndarray:
        """Insert words, and return their nodes."""
        codes = encode(words)
        starts = line_starts(codes)
        return self.add_spans(codes, starts[:-1], np.diff(starts) - 1)

    def add_spans(self, text: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Insert ``text[start : start + length]`` for each pair, and return the nodes."""
        nodes, done = np.zeros(len(starts), np.int32), 0
        starts, lengths = starts.astype(np.int64), lengths.astype(np.int64)
        while True:
            self.size, done = _insert(self._room, self.size, text, starts, lengths, nodes, done)
            if done == len(nodes):
                return nodes
            capacity = self.size * 3 // 2 + int(lengths[done]) + 1
            self._room = rebuilt(self.trie.parent, self.trie.character, capacity, self.zeros)


def rebuilt(parent: np.ndarray, character: np.ndarray, capacity: int = 0, zeros: Allocator = np.zeros) -> Trie:
    """The trie with these nodes."""
    trie = _empty(max(capacity, len(parent)), zeros)
    trie.parent[: len(parent)], trie.character[: len(parent)] = parent, character
    _index(trie, len(parent))
    return trie


def longest(trie: Trie, text: np.ndarray, limit: int = 2**31 - 1) -> np.ndarray:
    """For each position, the longest node of at most ``limit`` characters that starts there."""
    nodes = np.zeros(len(text), np.int32)
    _walk(trie.slots, text, limit, nodes, np.empty((0, len(text)), np.int32), np.empty(_BLOCK, np.int64))
    return nodes


def node_table(trie: Trie, text: np.ndarray, limit: int) -> np.ndarray:
    """Element [n - 1, i] is the node of ``text[i : i + n]``, or 0."""
    table = np.zeros((limit, len(text)), np.int32)
    _walk(trie.slots, text, limit, np.zeros(len(text), np.int32), table, np.empty(_BLOCK, np.int64))
    return table


def find_spans(trie: Trie, text: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The node of each ``text[start : start + length]``, or 0."""
    nodes = np.zeros(len(starts), np.int32)
    _find_spans(trie.slots, text, starts, lengths, nodes)
    return nodes


def nearest_member(trie: Trie, nodes: np.ndarray) -> np.ndarray:
    """For each node of the trie, the index in ``nodes`` of its longest prefix among them (itself too), or -1."""
    member = np.full(len(trie.parent), -1, np.int32)
    member[nodes] = np.arange(len(nodes), dtype=np.int32)
    _inherit(trie.parent, member)
    return member


def suffix_links(trie: Trie, zeros: Allocator = np.zeros) -> np.ndarray:
    """For each node, the node of the same string without its first character; -1 if the trie lacks it."""
    links = zeros(len(trie.parent), np.int32)
    _link(trie, links)
    return links


def spell(trie: Trie, nodes: np.ndarray) -> pl.Series:
    ends = np.cumsum(trie.depth[nodes].astype(np.int64) + 1) - 1
    codes = np.full(ends[-1] + 1 if len(ends) else 0, LINE_END, np.uint32)
    _spell(trie, nodes.astype(np.int32), ends, codes)
    return decode(codes)


def _empty(capacity: int, zeros: Allocator) -> Trie:
    slots = zeros((2 * capacity + 1, 3), np.int32)
    return Trie(slots, zeros(capacity, np.int32), zeros(capacity, np.int32), zeros(capacity, np.int32))


@inlined
def _home(slots: np.ndarray, parent: int, character: int) -> np.int64:
    mixed = np.uint64((np.int64(parent) << 21) + character) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(((mixed >> np.uint64(32)) * np.uint64(len(slots))) >> np.uint64(32))


@inlined
def _slot(slots: np.ndarray, parent: int, character: int) -> int:
    """The slot that holds this edge, or the empty one where it belongs."""
    slot = _home(slots, parent, character)
    while slots[slot, 2] != 0 and (slots[slot, 0] != parent or slots[slot, 1] != character):
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@inlined
def child(slots: np.ndarray, parent: int, character: int) -> int:
    """The node one character longer, or 0."""
    return slots[_slot(slots, np.int64(parent), np.int64(character)), 2]


@inlined
def find(slots: np.ndarray, characters: np.ndarray) -> int:
    """The node of a string, or 0."""
    node = 0
    for character in characters:
        node = child(slots, node, character)
        if node == 0:
            break
    return node


@inlined
def _attach(trie: Trie, node: int) -> None:
    parent, character = np.int64(trie.parent[node]), np.int64(trie.character[node])
    slot = _slot(trie.slots, parent, character)
    trie.slots[slot, 0], trie.slots[slot, 1], trie.slots[slot, 2] = parent, character, node
    trie.depth[node] = trie.depth[parent] + 1


@kernel
def _index(trie: Trie, size: int) -> None:
    for node in range(1, size):
        ahead = min(node + _AHEAD, size - 1)
        prefetch(trie.slots, 3 * _home(trie.slots, np.int64(trie.parent[ahead]), np.int64(trie.character[ahead])))
        _attach(trie, node)


@kernel
def _insert(
    trie: Trie, size: int, text: np.ndarray, starts: np.ndarray, lengths: np.ndarray, nodes: np.ndarray, first: int
) -> tuple[int, int]:
    """Insert spans from ``first`` on while there is room. Returns the new size and the first span left over."""
    for span in range(first, len(starts)):
        start, length = starts[span], lengths[span]
        if size + length > len(trie.parent):
            return size, span
        node, shared = 0, 0
        if span:  # in a sorted list, most of a word's path is that of the word before
            most = min(length, lengths[span - 1])
            while shared < most and text[start + shared] == text[starts[span - 1] + shared]:
                shared += 1
            node = nodes[span - 1] if shared else 0
            while trie.depth[node] > shared:
                node = trie.parent[node]
        for place in range(start + shared, start + length):
            parent, node = node, child(trie.slots, node, text[place])
            if node == 0:
                node, size = size, size + 1
                trie.parent[node], trie.character[node] = parent, text[place]
                _attach(trie, node)
        nodes[span] = node
    return size, len(starts)


@kernel
def _walk(
    slots: np.ndarray, text: np.ndarray, limit: int, nodes: np.ndarray, table: np.ndarray, alive: np.ndarray
) -> None:
    """Advance a block of positions one character at a time, so that their cache misses overlap."""
    for block in range(0, len(text), _BLOCK):
        count = min(_BLOCK, len(text) - block)
        for k in range(count):
            alive[k] = block + k
        depth = 0
        while count and depth < limit:
            if alive[count - 1] + depth == len(text):
                count -= 1
            kept = 0
            for k in range(count):
                ahead = alive[min(k + _AHEAD, count - 1)]
                prefetch(slots, 3 * _home(slots, np.int64(nodes[ahead]), np.int64(text[ahead + depth])))
                place = alive[k]
                node = child(slots, nodes[place], text[place + depth])
                if len(table):
                    table[depth, place] = node
                nodes[place] = max(node, nodes[place])
                alive[kept] = place
                kept += node != 0
            count, depth = kept, depth + 1


@kernel
def _find_spans(
    slots: np.ndarray, text: np.ndarray, starts: np.ndarray, lengths: np.ndarray, nodes: np.ndarray
) -> None:
    for span in range(len(nodes)):
        nodes[span] = find(slots, text[starts[span] : starts[span] + lengths[span]])


@kernel
def _inherit(parent: np.ndarray, member: np.ndarray) -> None:
    for node in range(1, len(parent)):
        if member[node] < 0:
            member[node] = member[parent[node]]


@kernel
def _link(trie: Trie, links: np.ndarray) -> None:
    for node in range(1, len(links)):
        if trie.depth[node] > 1:
            shorter = links[trie.parent[node]]
            found = child(trie.slots, shorter, trie.character[node]) if shorter >= 0 else 0
            links[node] = found if found else -1


@kernel
def _spell(trie: Trie, nodes: np.ndarray, ends: np.ndarray, codes: np.ndarray) -> None:
    for k in range(len(nodes)):
        node, place = nodes[k], ends[k]
        while node:
            place -= 1
            codes[place], node = trie.character[node], trie.parent[node]
