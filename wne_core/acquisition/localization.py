"""Step IV of Xu et al. (2016), localization control: finding the words that are really a word and a separator."""

import numpy as np

from wne_core.acquisition.refinement import A, B
from wne_core.acquisition.selection import LONGEST_ACQUIRED_WORD
from wne_core.ngrams.trie import Trie, find
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import slices

_WORDS_PER_TASK = 2**11


def coupled_words(trie: Trie, state: np.ndarray, nodes: np.ndarray, pool: Pool, *, decompose: bool) -> np.ndarray:
    """Those of the ``nodes`` whose strings are exactly AB, BA or BB, and with ``decompose`` also ABA."""
    is_coupled = np.zeros(len(nodes), np.bool_)

    def examine(part: slice) -> None:
        scratch = np.empty((2, LONGEST_ACQUIRED_WORD + 1), np.int64)
        _mark_coupled(trie, state, nodes[part], decompose, scratch, is_coupled[part])

    pool.locally(examine, slices(len(nodes), _WORDS_PER_TASK))
    return nodes[is_coupled]


@inlined
def _state_of(trie: Trie, state: np.ndarray, characters: np.ndarray) -> int:
    """A or B if the string is a type with that state, and otherwise 0."""
    node = find(trie.slots, characters)
    return state[node] & (A | B) if node else 0


@kernel
def _mark_coupled(
    trie: Trie, state: np.ndarray, nodes: np.ndarray, decompose: bool, scratch: np.ndarray, is_coupled: np.ndarray
) -> None:
    characters = scratch[0]
    prefix_state = scratch[1]  # element n is the state of the word's first n characters
    for k in range(len(nodes)):
        node = nodes[k]
        length = np.int64(trie.depth[node])
        for size in range(length, 0, -1):
            characters[size - 1] = trie.character[node]
            prefix_state[size] = state[node] & (A | B)
            node = trie.parent[node]

        for cut in range(1, length):
            head = prefix_state[cut]
            if head:
                tail = _state_of(trie, state, characters[cut:length])
                is_coupled[k] |= tail != 0 and (head == B or tail == B)
            if decompose and head == A:
                for second_cut in range(cut + 1, length):
                    if _state_of(trie, state, characters[cut:second_cut]) == B:
                        is_coupled[k] |= _state_of(trie, state, characters[second_cut:length]) == A
