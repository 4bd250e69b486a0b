"""Word acquisition in the seven phases of Xu et al. (2016), section 4.

Each phase repeats word segmentation (II), candidate refinement (III) and localization control (IV).
``threshold`` is the paper's granularity parameter: the evidence that a state needs.
"""

import numpy as np
import polars as pl

from wne_core.acquisition.refinement import LINE_EDGE, A, B, C, D, occurrences, refine
from wne_core.acquisition.selection import LONGEST_WORD
from wne_core.ngrams.matching import CANDIDATE, Dictionary, count_matches, dictionary_at, dictionary_of, piece_tokens
from wne_core.ngrams.trie import Trie, TrieBuilder, find, find_spans, spell
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track
from wne_core.text.pieces import Piece, pieces, slices

_ROUNDS = 3
# What is known of a type besides its state.
_LISTED, _INITIAL, _COMPOSED, _GIVEN = 1, 2, 4, 8


def default_threshold(characters: int) -> int:
    """About 25 for the paper's Chinese corpus, and in proportion to the size."""
    return max(2, round(characters / 75_000))


def acquire(
    text: np.ndarray, initial: pl.Series, threshold: float, pool: Pool, given: pl.DataFrame | None = None
) -> pl.DataFrame:
    """The dictionary: word, state and composed. The words ``given`` stay in it, with at least their states."""
    model = _Model(text, initial, threshold, pool, given)
    phases = [model.phase_1, model.phase_2, model.phase_3, model.phase_4, model.phase_5, model.phase_6, model.phase_7]
    if model.seed(10):  # with no B word, nothing can get a state
        for phase in track(phases, "phases", len(phases), len(phases), "phases"):
            phase()
    return model.table()


def with_counts(words: pl.DataFrame, text: np.ndarray, pool: Pool, given: pl.DataFrame | None = None) -> pl.DataFrame:
    """The words by falling count: their tokens in the whole text, added to any count that was ``given``."""
    count = sum(pool.track("matching", len(text), count_matches, pieces(text), text, dictionary_of(words["word"])))
    words = words.with_columns(count=pl.Series(np.asarray(count)))
    if given is not None:
        earlier = pl.col("word").replace_strict(given["word"], given["count"], default=0)
        words = words.with_columns(pl.col("count") + earlier)
    return words.sort("count", "word", descending=[True, False])


class _Model:
    """Types are nodes of one trie. ``types`` and ``starts`` describe the tokens of the current segmentation."""

    def __init__(
        self, text: np.ndarray, initial: pl.Series, threshold: float, pool: Pool, given: pl.DataFrame | None
    ) -> None:
        self.text, self.pieces, self.threshold, self.pool = text, pieces(text, 2**17), threshold, pool
        self.builder = TrieBuilder(len(text) // 4)
        self.state, self.flags = np.full(1, B, np.uint8), np.zeros(1, np.uint8)
        self.with_cd = False
        self._mark(self.builder.add(initial), _LISTED | _INITIAL)
        self.given, self.given_state = np.zeros(0, np.int32), np.zeros(0, np.uint8)
        if given is not None:
            self.given, self.given_state = self.builder.add(given["word"]), given["state"].to_numpy()
            self._mark(self.given, _LISTED | _GIVEN)
            self._mark(self.given[given["composed"].to_numpy()], _COMPOSED)
            self.state[self.given] = self.given_state
        self.segment()

    def phase_1(self) -> None:
        """Search for A and B."""
        self.search()

    def phase_2(self) -> None:
        """Also decompose and compose AA."""
        self.search(decompose=True)
        self.compose((A, A))

    def phase_3(self) -> None:
        """Reset the states; only very frequent words start as B."""
        self.state[1:] = 0
        self.state[self.given] = self.given_state
        self.seed(20)
        self.search()

    def phase_4(self) -> None:
        """Rerun phases 1 and 2."""
        self.phase_1()
        self.phase_2()

    def phase_5(self) -> None:
        """Search for A, B, C and D; decompose and compose AA."""
        self.with_cd = True
        self.phase_2()

    def phase_6(self) -> None:
        """Compose ABA."""
        self.search()
        self.compose((A, B, A))

    def phase_7(self) -> None:
        """Compose ABB and BBA."""
        self.search()
        self.compose((A, B, B), (B, B, A))
        self.refine()

    def seed(self, factor: int) -> bool:
        """Make the most frequent types B, and say whether any type is."""
        self.state[np.bincount(self.types, minlength=len(self.state)) >= factor * self.threshold] = B
        return bool((self.state[1:] == B).any())

    def search(self, *, decompose: bool = False) -> None:
        for _ in range(_ROUNDS):
            self.refine()
            if not self.localize(decompose):
                break

    def segment(self) -> None:
        """Step II. A stretch between words is registered as a candidate."""
        dictionary = dictionary_at(self.builder.trie, np.flatnonzero(self.flags & _LISTED != 0).astype(np.int32))
        parts = self.pool.map(_piece_types, self.pieces, self.text, dictionary)
        self.starts, self.types = map(np.concatenate, zip(*parts, strict=True))
        new = np.flatnonzero(self.types == CANDIDATE)
        self.types[new] = self._register(new, 1)

    def refine(self) -> None:
        """Step III. A word of the initial selection is A unless it is B."""
        initial = (self.flags & (_INITIAL | _COMPOSED) != 0) & (self.flags & _LISTED != 0)
        self.state[initial & (self.state != B)] |= A
        refine(self.types, self.state, self.builder.trie.depth, self.threshold, with_cd=self.with_cd)

    def localize(self, decompose: bool) -> bool:
        """Step IV: delete the words that couple an A or B with a B, and list the other A and B. Says if any went."""
        trie, listed = self.builder.trie, self.flags & _LISTED != 0
        exempt = (self.state == B) | (self.flags & (_COMPOSED | _GIVEN) != 0) | (trie.depth > LONGEST_WORD)
        suspects = np.flatnonzero((listed | (self.state != 0)) & ~exempt)
        coupled = np.zeros(len(suspects), np.bool_)

        def examine(part: slice) -> None:
            scratch = np.empty((2, LONGEST_WORD + 1), np.int64)
            _find_coupled(trie, self.state, suspects[part], decompose, scratch, coupled[part])

        self.pool.locally(examine, slices(len(suspects), 2**12))
        self.flags[suspects[coupled]], self.state[suspects[coupled]] = 0, 0
        self.flags[(self.state & (A | B) != 0) & (trie.depth > 0) & (trie.depth <= LONGEST_WORD)] |= _LISTED
        if ((self.flags & _LISTED != 0) != listed).any():
            self.segment()
        return bool(coupled.any())

    def compose(self, *patterns: tuple[int, ...]) -> None:
        """A run of tokens with these states that recurs often enough becomes one A word, the paper's [A+]."""
        composed = []
        for pattern in patterns:
            first = occurrences(self.types, self.state, pattern)
            runs = pl.DataFrame({str(k): self.types[first + k] for k in range(len(pattern))} | {"first": first})
            runs = runs.group_by(pl.exclude("first")).agg(pl.col("first").min(), size=pl.len())
            frequent = runs.filter(pl.col("size") >= self.threshold)["first"].sort().to_numpy()
            composed.append(self._register(frequent, len(pattern)))
        nodes = np.concatenate(composed)
        nodes = nodes[(self.builder.trie.depth[nodes] <= LONGEST_WORD) & (self.state[nodes] != B)]
        if len(nodes):
            self._mark(nodes, _LISTED | _COMPOSED)
            self.state[nodes] |= A
            self.segment()

    def table(self) -> pl.DataFrame:
        short = self.builder.trie.depth <= LONGEST_WORD
        nodes = np.flatnonzero((self.flags & _LISTED != 0) | ((self.state & (C | D) != 0) & short))
        return pl.DataFrame(
            {
                "word": spell(self.builder.trie, nodes),
                "state": self.state[nodes],
                "composed": self.flags[nodes] & _COMPOSED != 0,
            }
        )

    def _register(self, first: np.ndarray, tokens: int) -> np.ndarray:
        """The types of runs of tokens. A run too long to be a word is cut to one character past the limit."""
        lengths = np.minimum(self.starts[first + tokens] - self.starts[first], LONGEST_WORD + 1)
        nodes = self.builder.add_spans(self.text, self.starts[first], lengths)
        self._mark(nodes[:0], 0)
        return nodes

    def _mark(self, nodes: np.ndarray, flags: int) -> None:
        room = (0, self.builder.size - len(self.state))
        self.state, self.flags = np.pad(self.state, room), np.pad(self.flags, room)
        self.flags[nodes] |= flags


def _piece_types(piece: Piece, text: np.ndarray, dictionary: Dictionary) -> tuple[np.ndarray, np.ndarray]:
    """The starts and types of a piece's tokens. A candidate that is not known to have a type stays ``CANDIDATE``."""
    start, word = piece_tokens(piece, text, dictionary)
    types = np.append(dictionary.nodes, np.array([LINE_EDGE, CANDIDATE], np.int32))[word]
    candidates = np.flatnonzero(word[:-1] == CANDIDATE)
    found = find_spans(dictionary.trie, text, start[candidates], start[candidates + 1] - start[candidates])
    types[candidates] = np.where(found, found, CANDIDATE)
    return start, types


@inlined
def _state_of(trie: Trie, state: np.ndarray, characters: np.ndarray, start: int, stop: int) -> int:
    node = find(trie.slots, characters[start:stop])
    return state[node] & (A | B) if node else 0


@kernel
def _find_coupled(
    trie: Trie, state: np.ndarray, suspects: np.ndarray, decompose: bool, scratch: np.ndarray, coupled: np.ndarray
) -> None:
    """Mark the words that are exactly AB, BA or BB, and with ``decompose`` ABA."""
    characters, head = scratch[0], scratch[1]
    for k in range(len(suspects)):
        node = suspects[k]
        length = np.int64(trie.depth[node])
        for place in range(length, 0, -1):
            characters[place - 1], head[place] = trie.character[node], state[node] & (A | B)
            node = trie.parent[node]
        for cut in range(1, length):
            if head[cut]:
                tail = _state_of(trie, state, characters, cut, length)
                coupled[k] |= tail != 0 and (head[cut] == B or tail == B)
            if decompose and head[cut] == A:
                for second in range(cut + 1, length):
                    if _state_of(trie, state, characters, cut, second) == B:
                        coupled[k] |= _state_of(trie, state, characters, second, length) == A
