"""What the corpus says about its n-grams, and a stretch of text looked up in that."""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.emoticons import join_emoticons
from wne_core.boundaries.entropy import IS_KNOWN
from wne_core.boundaries.features import Features, define_features
from wne_core.boundaries.rules import line_edges, spelling_rulings
from wne_core.ngrams.trie import Allocator, Trie, node_table
from wne_core.text.characters import traits_of

# The longest word that the word model weighs.
LONGEST_SPAN = 16


class NgramStatistics(NamedTuple):
    """``values`` has a row for each node of the trie, and the columns that ``entropy`` names.

    ``letter_of_code`` numbers the trie's single characters from 1, and gives 0 for any other. ``characters`` is the
    size of the corpus, and ``window`` the paper's s. ``extended`` adds entropies, scripts and the rules of spelling
    to the paper's association strengths.
    """

    trie: Trie
    values: np.ndarray
    letter_of_code: np.ndarray
    letter_count: int
    features: Features
    characters: int
    window: int
    extended: bool


class Lookup(NamedTuple):
    """A stretch of text, looked up. Each array has an element for each character, or for the gap before it.

    ``table[n - 1, i]`` is the node of the n characters from i, or 0.
    """

    table: np.ndarray
    letters: np.ndarray
    traits: np.ndarray
    rulings: np.ndarray


def ngram_statistics(
    trie: Trie, values: np.ndarray, characters: int, window: int, *, extended: bool
) -> NgramStatistics:
    codes = alphabet(trie.parent, trie.character)
    letter_of_code = np.zeros(codes.max(initial=0) + 2, np.int32)  # the last element stands for all higher codes
    letter_of_code[codes] = np.arange(1, len(codes) + 1)
    features = define_features(window, characters, extended=extended, with_dictionary=values.shape[1] > IS_KNOWN)
    return NgramStatistics(trie, values, letter_of_code, len(codes) + 1, features, characters, window, extended)


def alphabet(parent: np.ndarray, character: np.ndarray) -> np.ndarray:
    """The code points of the letters numbered 1, 2 and so on, from the nodes of a trie. Node 0 is its root."""
    return np.sort(character[1:][parent[1:] == 0])


def longest_needed(window: int, *, extended: bool) -> int:
    """The longest n-gram that a model looks up."""
    return max(2 * window, LONGEST_SPAN) if extended else 2 * window


def look_up(statistics: NgramStatistics, text: np.ndarray, zeros: Allocator = np.zeros) -> Lookup:
    """``text`` ends in a line end. ``zeros`` makes the table."""
    table = node_table(statistics.trie, text, longest_needed(statistics.window, extended=statistics.extended), zeros)
    letters = statistics.letter_of_code.take(text, mode="clip")
    if not statistics.extended:
        return Lookup(table, letters, np.zeros(len(text), np.int32), line_edges(text))
    traits = traits_of(text)
    rulings = spelling_rulings(text, traits)
    join_emoticons(text, traits, table[:LONGEST_SPAN], statistics.values, rulings)
    return Lookup(table, letters, traits, rulings)
