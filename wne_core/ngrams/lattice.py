"""The n-gram lattice (Oshikiri 2017): every occurrence of a vocabulary word is an arc.

It takes one number per character. A row of the vocabulary stands for that word and each of its prefixes that is a
word too; ``alone(row)`` stands for that word only; ``NO_ARC`` for none.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wne_core.ngrams.matching import Dictionary, longest_words
from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool
from wne_core.runtime.prefetch import prefetch
from wne_core.text.pieces import Piece, pieces, window

NO_ARC = -1
# The columns of ``prefix_chain``.
_LENGTH, _PREFIX = range(2)
_PREFETCH_DISTANCE = 16


class Arcs(NamedTuple):
    """Word occurrences, in order of their start."""

    start: np.ndarray
    end: np.ndarray
    word: np.ndarray


def alone(row: np.ndarray) -> np.ndarray:
    """The code for a word without its prefixes. It is its own inverse."""
    return -2 - row


def prefix_chain(dictionary: Dictionary) -> np.ndarray:
    """Of shape (words, 2): each word's length and the row of its longest proper prefix in the vocabulary (or -1)."""
    return np.column_stack((dictionary.length, _longest_prefix(dictionary, slice(None))))


def lattice_blocks(
    text: np.ndarray, dictionary: Dictionary, pool: Pool, path: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    """The blocks of the lattice. With boundary probabilities as ``path``, only the words between its cuts."""
    return pool.track("matching", len(text), _piece_lattice, pieces(text), text, dictionary, path)


def arcs_of(lattice: np.ndarray, chain: np.ndarray) -> Arcs:
    """The arcs that lie wholly inside this stretch of a lattice."""
    room = 4 * len(lattice)  # enough for most texts
    while True:
        arcs = Arcs(*np.empty((3, room), np.int32))
        size = _expand(lattice, chain, arcs)
        if size >= 0:
            return Arcs(*(array[:size] for array in arcs))
        room *= 4


def _longest_prefix(dictionary: Dictionary, rows: np.ndarray | slice) -> np.ndarray:
    return dictionary.member[dictionary.trie.parent[dictionary.nodes[rows]]]


def _piece_lattice(piece: Piece, text: np.ndarray, dictionary: Dictionary, path: np.ndarray | None) -> np.ndarray:
    part = window(text, piece)
    lattice = longest_words(dictionary, part.text)
    if path is not None:
        lattice = _single_path(lattice, np.flatnonzero(part.beside(path)[:-1] > 0.5), dictionary)
    return lattice[part.own]


def _single_path(rows: np.ndarray, cuts: np.ndarray, dictionary: Dictionary) -> np.ndarray:
    """From the longest word at each position, the lattice of the words that reach from one cut to the next."""
    token_length = np.zeros(len(rows), np.int64)
    token_length[cuts[:-1]] = np.diff(cuts)
    while True:
        too_long = np.flatnonzero((rows >= 0) & (dictionary.length[rows] > token_length))
        if not len(too_long):
            break
        rows[too_long] = _longest_prefix(dictionary, rows[too_long])
    is_token = (rows >= 0) & (dictionary.length[rows] == token_length)
    return np.where(is_token, alone(rows), NO_ARC)


@kernel
def _expand(lattice: np.ndarray, chain: np.ndarray, arcs: Arcs) -> int:
    """Fill ``arcs``. Returns their number, or -1 if there is no room for them."""
    size = 0
    for start in range(len(lattice)):
        prefetch(chain, 2 * lattice[min(start + _PREFETCH_DISTANCE, len(lattice) - 1)])
        is_alone = lattice[start] < NO_ARC
        word = -2 - lattice[start] if is_alone else lattice[start]
        while word >= 0:
            if size == len(arcs.word):
                return -1
            end = start + chain[word, _LENGTH]
            arcs.start[size] = start
            arcs.end[size] = end
            arcs.word[size] = word
            size += end < len(lattice)  # an arc that leaves the stretch is overwritten; a branch would be slower
            word = -1 if is_alone else chain[word, _PREFIX]
    return size
