"""The last step: each word's vector takes in those of its parts, and a rare word takes more than a frequent one.

A part's family is the words that contain it and have an ewf above 1. With v the unit vectors and t the trust in a word:

    size(p)     = the sum of t(w) over the family of p
    brought(p)  = 0.45 v(p) + the sum of t(w) v(w) over the family, / (size(p) + 7)
    weight(p)   = sqrt(length of p) / (1 + size(p) / (0.003 * the sum of t over all words with an ewf above 1))
    finished(w) = v(w) + mix(w) * the weighted mean of brought(p) over the parts of w

v(p) is zero for a part that is not a word itself, and such a part needs a family of two. The weight is low for a part
such as ン, which is in so many words that it says little about any. ``mix`` has the last formula.

The constants were chosen on half of the words of the synonym and similarity sets in docs/vectors.md. More of the parts
finds more of the synonyms that share a character, and crowds out those that share none.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from wne_core.runtime.pool import Pool
from wne_core.text.pieces import slices
from wne_core.vectors.algebra import unit_rows
from wne_core.vectors.fusion import trust
from wne_core.vectors.parts import NO_WORD, Parts
from wne_core.vectors.sparse import SparseRows, sparse_rows

MEMBER_EWF = 1
_WORD_EWF = 2  # below this, a part's own vector is too noisy to pass on, unless it is a single character's
_WORD_SHARE = 0.45
_FAMILY_PRIOR = 7  # a small family is drawn towards zero, as if it had this much more trust in members there
_COMMON_PART = 0.003

_LEAST_MIX = 0.58
_RARE_MIX = 0.29
_RARE_EWF = 150
_TAIL_MIX = 1.5
_TAIL_RANK = 55_000
_TAIL_EWFS = (2, 10)
_TAIL_STEEPNESS = 4

_ROWS_PER_TASK = 2**11

# From rows of the vocabulary to the unit vectors v of those words.
OwnVectors = Callable[[np.ndarray], np.ndarray]


class _Rows(NamedTuple):
    """Vectors for a few of many items: item k has ``vectors[row[k]]``. All the others share row 0, of zeros."""

    vectors: np.ndarray
    row: np.ndarray

    @classmethod
    def of(cls, is_chosen: np.ndarray, dim: int) -> "_Rows":
        row = np.where(is_chosen, np.cumsum(is_chosen, dtype=np.int32), 0)
        return cls(np.zeros((np.count_nonzero(is_chosen) + 1, dim), np.float32), row)


def mix(ewf: np.ndarray, count: np.ndarray) -> np.ndarray:
    """How much each word takes from its parts: 0.58 + 0.29 * 150 / (150 + ewf) + 1.5 / (1 + (e / tail) ** 4).

    The last term is for words that were seen too seldom for their own vectors to be more than noise. Their evidence e
    is the geometric mean of their count and their ewf plus a half. ``tail`` is the ewf of the 55,000th word, kept
    from 2 to 10: where more words compete, a word needs more occurrences to find its place among them.
    """
    tail_rank = min(_TAIL_RANK, len(ewf))
    tail = np.clip(np.partition(ewf, -tail_rank)[-tail_rank], *_TAIL_EWFS)
    evidence = np.sqrt((ewf + 0.5) * count)
    for_rare = _RARE_MIX * _RARE_EWF / (_RARE_EWF + ewf)
    for_tail = _TAIL_MIX / (1 + (evidence / tail) ** _TAIL_STEEPNESS)
    return _LEAST_MIX + for_rare + for_tail


def composed(
    own_vectors: OwnVectors, dim: int, parts: Parts, ewf: np.ndarray, count: np.ndarray, pool: Pool
) -> Iterator[np.ndarray]:
    """The finished vectors as unit rows, in blocks. Only those that parts are made from are held meanwhile."""
    families = _families(parts, ewf)
    is_word = (parts.word != NO_WORD) & ((ewf[parts.word] >= _WORD_EWF) | (parts.length == 1))
    is_used = is_word | (np.diff(families.starts) > 1)
    sizes = np.bincount(families.row_numbers(), families.values, families.height)
    common_size = _COMMON_PART * trust(ewf)[ewf > MEMBER_EWF].sum() + 1e-9
    weights = is_used * np.sqrt(parts.length) / (1 + sizes / common_size)

    is_held = ewf > MEMBER_EWF
    is_held[parts.word[is_word]] = True
    held = _Rows.of(is_held, dim)

    def hold(words: np.ndarray) -> None:
        held.vectors[held.row[words]] = own_vectors(words)

    pool.locally(hold, _in_blocks(is_held))
    families = families._replace(columns=held.row[families.columns])
    brought = _Rows.of(is_used, dim)

    def gather(used: np.ndarray) -> None:
        family = families.take(used).times(held.vectors)
        family /= (sizes[used, None] + _FAMILY_PRIOR).astype(np.float32)
        as_word = held.vectors[held.row[parts.word[used]]] * (_WORD_SHARE * is_word[used, None]).astype(np.float32)
        brought.vectors[brought.row[used]] = family + as_word

    pool.locally(gather, _in_blocks(is_used))
    mixes = mix(ewf, count)

    def finish(block: slice) -> np.ndarray:
        vectors = held.vectors[held.row[block]]
        others = np.flatnonzero(~is_held[block])
        vectors[others] = own_vectors(others + block.start)

        in_words = parts.of_words.rows(block)
        holders = in_words.row_numbers()
        part_weights = weights[in_words.columns]
        scales = mixes[block] / (np.bincount(holders, part_weights, in_words.height) + 1e-30)
        values = (part_weights * scales[holders]).astype(np.float32)
        shares = SparseRows(in_words.starts, brought.row[in_words.columns], values)
        vectors += shares.times(brought.vectors)
        return unit_rows(vectors)

    return pool.map_locally(finish, slices(len(ewf), _ROWS_PER_TASK))


def _in_blocks(is_chosen: np.ndarray) -> list[np.ndarray]:
    chosen = np.flatnonzero(is_chosen)
    return [chosen[block] for block in slices(len(chosen), _ROWS_PER_TASK)]


def _families(parts: Parts, ewf: np.ndarray) -> SparseRows:
    """A row for each part, with the trust in each of its members."""
    holders = parts.of_words.row_numbers()
    is_member = (ewf > MEMBER_EWF)[holders]
    members = holders[is_member]
    return sparse_rows(parts.of_words.columns[is_member], members, trust(ewf)[members], len(parts.length))
