"""Step II of Xu et al. (2016), word segmentation: forward maximum matching."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.ngrams.trie import Allocator, Trie, TrieBuilder, longest, nearest_member
from wne_core.runtime.jit import kernel
from wne_core.text.codepoints import LINE_END
from wne_core.text.pieces import Piece, window

# What a token is if it is no word of the dictionary.
CANDIDATE, EDGE = -1, -2


class Dictionary(NamedTuple):
    """Words in a trie. ``nodes`` and ``length`` have an element for each word.

    ``member`` has one for each node: the index of its longest prefix that is a word, or -1.
    """

    trie: Trie
    member: np.ndarray
    nodes: np.ndarray
    length: np.ndarray


class Tokens(NamedTuple):
    """Where each token starts, and its word: an index, ``EDGE`` for a line end, or ``CANDIDATE``.

    A candidate is a whole stretch of text in which no word starts.
    """

    start: np.ndarray
    word: np.ndarray


def dictionary_of(words: pl.Series, zeros: Allocator = np.zeros) -> Dictionary:
    """The dictionary whose word i is ``words[i]``."""
    builder = TrieBuilder(2 * len(words), zeros)
    nodes = builder.add(words)
    return dictionary_at(builder.trie, nodes)


def dictionary_at(trie: Trie, nodes: np.ndarray) -> Dictionary:
    """The dictionary whose words are these nodes of a trie."""
    return Dictionary(trie, nearest_member(trie, nodes), nodes, trie.depth[nodes])


def longest_words(dictionary: Dictionary, text: np.ndarray, limit: int = 2**31 - 1) -> np.ndarray:
    """For each position, the index of the longest word that starts there, or -1."""
    return dictionary.member[longest(dictionary.trie, text, limit)]


def match(dictionary: Dictionary, text: np.ndarray) -> Tokens:
    """From the left, take the longest word each time."""
    nodes = longest(dictionary.trie, text)
    tokens = Tokens(np.empty(len(text), np.int64), np.empty(len(text), np.int32))
    count = _match(text, nodes, dictionary.member, dictionary.length, tokens)
    return Tokens(tokens.start[:count], tokens.word[:count])


def matched_cuts(dictionary: Dictionary, text: np.ndarray) -> np.ndarray:
    """Whether a token starts at each position."""
    cuts = np.zeros(len(text), np.bool_)
    cuts[match(dictionary, text).start] = True
    return cuts


def piece_tokens(piece: Piece, text: np.ndarray, dictionary: Dictionary) -> Tokens:
    """The tokens that start in a piece, with their places in the whole text."""
    part = window(text, piece)
    start, word = match(dictionary, part.text)
    own = slice(*np.searchsorted(start, [part.own.start, part.own.stop]))
    return Tokens(start[own] + part.start, word[own])


def count_matches(piece: Piece, text: np.ndarray, dictionary: Dictionary) -> np.ndarray:
    """How often each word is a token in a piece."""
    word = piece_tokens(piece, text, dictionary).word
    return np.bincount(word[word >= 0], minlength=len(dictionary.length))


@kernel
def _match(text: np.ndarray, nodes: np.ndarray, member: np.ndarray, length: np.ndarray, tokens: Tokens) -> int:
    """Fill ``tokens``, and return their number."""
    place = 0
    count = 0
    while place < len(text):
        word = EDGE if text[place] == LINE_END else member[nodes[place]]
        continues_candidate = word == CANDIDATE and count > 0 and tokens.word[count - 1] == CANDIDATE
        if not continues_candidate:
            tokens.start[count] = place
            tokens.word[count] = word
            count += 1
        place += length[word] if word >= 0 else 1
    return count
