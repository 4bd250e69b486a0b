"""The last step: each word's vector takes in those of its parts.

A part is a vocabulary word of one to three characters inside a longer word, and its family is the words that contain
it. With v the unit vectors, t the trust in a word, and n(p) = 7 + the sum of t over the family of p:

    family(p)    = sum of t(w) v(w) over the family, / n(p)
    coherence(p) = family(p) . v(p) + 0.3 * 7 / n(p), and at least 0.02
    weight(p)    = coherence(p) / n(p) ** 0.3
    finished(w)  = v(w) + mix(w) * the weighted mean of 0.8 v(p) + 1.2 family(p) over the parts of w
    mix(w)       = 0.65 * 120 / (120 + ewf(w))

So a rare word takes more from its parts than a frequent one. 济 says little about 经济, as the words that contain it
are not like it, and ン little about any word, as it is in so many. The constants were chosen on half of the words of
the synonym and similarity sets in docs/vectors.md.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from wne_core.ngrams.lattice import arcs_of
from wne_core.ngrams.matching import Dictionary, longest_words
from wne_core.runtime.pool import Pool
from wne_core.text.codepoints import LINE_END, encode
from wne_core.text.pieces import slices
from wne_core.vectors.algebra import unit_rows
from wne_core.vectors.fusion import trust
from wne_core.vectors.sparse import SparseRows, sparse_rows, stacked

_LONGEST_PART = 3
_PART_SHARE = 0.8
_FAMILY_SHARE = 1.2
# A family counts as if it had this much more trust, in members at zero with this coherence. It steadies small ones.
_FAMILY_PRIOR = 7
_PRIOR_COHERENCE = 0.3
_LEAST_COHERENCE = 0.02
_SIZE_POWER = 0.3
# More of the parts finds more synonyms that share a character, and crowds out those that share none.
_MOST_MIX = 0.65
_HALF_MIX_EWF = 120
_ROWS_PER_TASK = 2**12


def find_parts(
    words: pl.Series, vocabulary: Dictionary, chain: np.ndarray, may_be_part: np.ndarray, pool: Pool
) -> SparseRows:
    """A square matrix with a 1 for each occurrence of a part, in the row of the word that holds it."""

    def block_parts(block: slice) -> SparseRows:
        spelt = encode(words[block])
        arcs = arcs_of(longest_words(vocabulary, spelt, _LONGEST_PART), chain)
        holder = np.cumsum(spelt == LINE_END, dtype=np.int32)[arcs.start]
        is_part = (arcs.word != holder + block.start) & may_be_part[arcs.word]
        ones = np.ones(np.count_nonzero(is_part), np.float32)
        return sparse_rows(holder[is_part], arcs.word[is_part], ones, len(words[block]))

    return stacked(pool.locally(block_parts, slices(len(words), 4 * _ROWS_PER_TASK)))


def composed(vectors: np.ndarray, parts: SparseRows, ewf: np.ndarray, pool: Pool) -> Iterator[np.ndarray]:
    """Finish the unit ``vectors`` in place, as unit rows. Each block is yielded when it is done, to be written."""
    is_part = np.zeros(len(vectors), np.bool_)
    is_part[parts.columns] = True
    part_rows = np.flatnonzero(is_part)
    part_numbers = np.cumsum(is_part, dtype=np.int32) - 1
    parts = parts._replace(columns=part_numbers[parts.columns])
    brought, weights = _what_parts_bring(vectors, parts, part_rows, ewf, pool)

    def mix(block: slice) -> np.ndarray:
        own = parts.rows(block)
        holder = own.row_numbers()
        own_weights = weights[own.columns]
        mix = _MOST_MIX * _HALF_MIX_EWF / (_HALF_MIX_EWF + ewf[block])
        shares = mix[holder] * own_weights / np.bincount(holder, own_weights)[holder]
        from_parts = own._replace(values=shares.astype(np.float32)).times(brought)
        vectors[block] = unit_rows(vectors[block] + from_parts)
        return vectors[block]

    mixing = [pool.start(mix, block) for block in slices(len(vectors), _ROWS_PER_TASK)]
    return (block.result() for block in mixing)


def _what_parts_bring(
    vectors: np.ndarray, parts: SparseRows, part_rows: np.ndarray, ewf: np.ndarray, pool: Pool
) -> tuple[np.ndarray, np.ndarray]:
    """For each part, 0.8 v(p) + 1.2 family(p) and weight(p). A word that was seen once joins no family."""
    holder = parts.row_numbers()
    is_member = (ewf > 1)[holder]
    members = holder[is_member]
    families = sparse_rows(parts.columns[is_member], members, trust(ewf)[members], len(part_rows))
    brought = np.empty((len(part_rows), vectors.shape[1]), np.float32)
    weights = np.empty(len(part_rows))

    def gather(block: slice) -> None:
        own = families.rows(block)
        size = _FAMILY_PRIOR + np.bincount(own.row_numbers(), own.values, own.height)
        family = own.times(vectors) / size.astype(np.float32)[:, None]
        part = vectors[part_rows[block]]
        brought[block] = _PART_SHARE * part + _FAMILY_SHARE * family
        coherence = np.einsum("ij,ij->i", family, part) + _PRIOR_COHERENCE * _FAMILY_PRIOR / size
        weights[block] = coherence.clip(_LEAST_COHERENCE) / size**_SIZE_POWER

    pool.locally(gather, slices(len(part_rows), _ROWS_PER_TASK // 4))
    return brought, weights
