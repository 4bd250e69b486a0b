"""The state of a word acquisition: the dictionary, each type's states, and the current segmentation of the text."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wne_core.acquisition.localization import coupled_words
from wne_core.acquisition.refinement import LINE_EDGE, A, B, C, D, occurrences, refine
from wne_core.acquisition.selection import LONGEST_ACQUIRED_WORD
from wne_core.ngrams.matching import CANDIDATE, Dictionary, dictionary_at, piece_tokens
from wne_core.ngrams.trie import TrieBuilder, find_spans, spell
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import Piece, pieces

# What is known of a type besides its state: it is in the dictionary now; it came from the initial selection; it was
# composed from other words; the user gave it.
_LISTED, _INITIAL, _COMPOSED, _GIVEN = 1, 2, 4, 8
_CHARACTERS_PER_TASK = 2**17


class Lexicon:
    """Types are the nodes of one trie. ``state`` and ``flags`` have an element for each type.

    ``types`` and ``starts`` have one for each token of the current segmentation. The words that are ``given`` stay in
    the dictionary, with at least their states.
    """

    def __init__(
        self, text: np.ndarray, initial: pl.Series, threshold: float, pool: Pool, given: pl.DataFrame | None
    ) -> None:
        self.text, self.threshold, self.pool = text, threshold, pool
        self.pieces = pieces(text, _CHARACTERS_PER_TASK)
        self.builder = TrieBuilder(len(text) // 4)
        self.state = np.full(1, B, np.uint8)  # that of LINE_EDGE
        self.flags = np.zeros(1, np.uint8)
        self.with_cd = False
        self._mark(self.builder.add(initial), _LISTED | _INITIAL)

        self.given = np.zeros(0, np.int32)
        self.given_state = np.zeros(0, np.uint8)
        if given is not None:
            self.given = self.builder.add(given["word"])
            self.given_state = given["state"].to_numpy()
            self._mark(self.given, _LISTED | _GIVEN)
            self._mark(self.given[given["composed"].to_numpy()], _COMPOSED)
        self.reset_states()
        self.segment()

    def reset_states(self) -> None:
        self.state[LINE_EDGE + 1 :] = 0
        self.state[self.given] = self.given_state

    def seed(self, factor: int) -> bool:
        """Make the types with ``factor`` times the threshold of tokens B, and say whether any type is B."""
        tokens = np.bincount(self.types, minlength=len(self.state))
        self.state[tokens >= factor * self.threshold] = B
        return bool((self.state[LINE_EDGE + 1 :] == B).any())

    def segment(self) -> None:
        """Step II. A stretch between words is registered as a candidate."""
        dictionary = dictionary_at(self.builder.trie, np.flatnonzero(self._has(_LISTED)).astype(np.int32))
        parts = list(self.pool.map(_piece_types, self.pieces, self.text, dictionary))
        self.starts = np.concatenate([starts for starts, _ in parts])
        self.types = np.concatenate([types for _, types in parts])
        new_candidates = np.flatnonzero(self.types == CANDIDATE)
        self.types[new_candidates] = self._register(new_candidates, 1)

    def refine(self) -> None:
        """Step III. A word that was selected or composed is A unless it is B."""
        self.state[self._has(_INITIAL | _COMPOSED) & self._has(_LISTED) & (self.state != B)] |= A
        refine(self.types, self.state, self.builder.trie.depth, self.threshold, self.pool, with_cd=self.with_cd)

    def localize(self, *, decompose: bool) -> bool:
        """Step IV: delete the words that couple an A or B with a B, and list the other A and B. Says if any went."""
        trie = self.builder.trie
        was_listed = self._has(_LISTED)
        fits = (trie.depth > 0) & (trie.depth <= LONGEST_ACQUIRED_WORD)
        is_exempt = (self.state == B) | self._has(_COMPOSED | _GIVEN)
        suspects = np.flatnonzero((was_listed | (self.state != 0)) & fits & ~is_exempt)

        coupled = coupled_words(trie, self.state, suspects, self.pool, decompose=decompose)
        self.flags[coupled] = 0
        self.state[coupled] = 0
        self.flags[(self.state & (A | B) != 0) & fits] |= _LISTED
        if (self._has(_LISTED) != was_listed).any():
            self.segment()
        return len(coupled) > 0

    def compose(self, *patterns: Sequence[int]) -> None:
        """A run of tokens with these states that recurs often enough becomes one A word, the paper's [A+]."""
        nodes = np.concatenate([self._register(self._recurring_runs(pattern), len(pattern)) for pattern in patterns])
        nodes = nodes[(self.builder.trie.depth[nodes] <= LONGEST_ACQUIRED_WORD) & (self.state[nodes] != B)]
        if len(nodes):
            self._mark(nodes, _LISTED | _COMPOSED)
            self.state[nodes] |= A
            self.segment()

    def table(self) -> pl.DataFrame:
        """The dictionary with the C and D words: the columns word, state and composed."""
        trie = self.builder.trie
        is_adposition = (self.state & (C | D) != 0) & (trie.depth <= LONGEST_ACQUIRED_WORD)
        nodes = np.flatnonzero(self._has(_LISTED) | is_adposition)
        columns = {"word": spell(trie, nodes), "state": self.state[nodes], "composed": self._has(_COMPOSED)[nodes]}
        return pl.DataFrame(columns)

    def _recurring_runs(self, pattern: Sequence[int]) -> np.ndarray:
        """For each sequence of types with these states that reaches the threshold, the token where it first starts."""
        first = occurrences(self.types, self.state, pattern)
        types = {f"type {offset}": self.types[first + offset] for offset in range(len(pattern))}
        runs = pl.DataFrame(types | {"first": first}).group_by(list(types)).agg(pl.col("first").min(), size=pl.len())
        return runs.filter(pl.col("size") >= self.threshold)["first"].sort().to_numpy()

    def _register(self, first: np.ndarray, tokens: int) -> np.ndarray:
        """The types of runs of tokens. A run too long to be a word is cut to one character past the limit."""
        lengths = np.minimum(self.starts[first + tokens] - self.starts[first], LONGEST_ACQUIRED_WORD + 1)
        nodes = self.builder.add_spans(self.text, self.starts[first], lengths)
        self._grow()
        return nodes

    def _has(self, flags: int) -> np.ndarray:
        """For each type, whether it has any of the ``flags``."""
        return self.flags & flags != 0

    def _mark(self, nodes: np.ndarray, flags: int) -> None:
        self._grow()
        self.flags[nodes] |= flags

    def _grow(self) -> None:
        """Give the trie's new nodes no state and no flags."""
        new_nodes = self.builder.size - len(self.state)
        self.state = np.pad(self.state, (0, new_nodes))
        self.flags = np.pad(self.flags, (0, new_nodes))


def _piece_types(piece: Piece, text: np.ndarray, dictionary: Dictionary) -> tuple[np.ndarray, np.ndarray]:
    """The starts and types of a piece's tokens. A candidate that is not known to have a type stays ``CANDIDATE``."""
    start, word = piece_tokens(piece, text, dictionary)
    # The word of a line end is -2 and that of a candidate -1, so they index the two elements that are appended.
    types = np.append(dictionary.nodes, np.array([LINE_EDGE, CANDIDATE], np.int32))[word]
    candidates = np.flatnonzero(word[:-1] == CANDIDATE)
    found = find_spans(dictionary.trie, text, start[candidates], start[candidates + 1] - start[candidates])
    types[candidates] = np.where(found, found, CANDIDATE)
    return start, types
