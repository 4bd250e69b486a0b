"""From trained weights to finished vectors: centre, whiten a little, and mix in each word's parts.

A part is a vocabulary word of one to three characters inside a longer one. It brings its own vector, and the mean
vector of the words that contain it. A rare word takes more from its parts than a frequent one.
"""

import numpy as np

from wne_core.ngrams.lattice import arcs_of, prefix_chain
from wne_core.ngrams.matching import Dictionary, longest_words
from wne_core.runtime.pool import Pool
from wne_core.text.codepoints import LINE_END
from wne_core.text.pieces import slices
from wne_core.vectors.algebra import add_rows, unit_rows

_CONTEXT_SHARE, _WHITENING = 0.3, 0.2
_LONGEST_PART = 3
_PART_SHARE, _FAMILY_SHARE, _FAMILY_PRIOR = 0.8, 1.2, 7
# Parts weigh 1.5 in a word that is never seen, and 0.2 in a frequent one, whose neighbours they would only blur.
_FREQUENT_MIX, _RARE_MIX, _RARE = 0.2, 1.3, 80
_STEP, _SAMPLE = 2**13, 40_000


def compose(
    vectors: np.ndarray, outputs: np.ndarray, ewf: np.ndarray, spelt: np.ndarray, vocabulary: Dictionary, pool: Pool
) -> None:
    """Finish ``vectors`` in place, as unit rows. ``spelt`` is the words as a text.

    ``outputs`` has a block for each kind of context, and is used up: its rows then hold what the first words bring as
    parts, and later words are no parts.
    """
    contexts, brought = outputs[-1], outputs.reshape(-1, outputs.shape[2])[: len(vectors)]
    blocks = slices(len(vectors), _STEP)
    trust = (np.sqrt(np.minimum(ewf, 50)) * (ewf > 1) + 1e-3).astype(np.float32)

    best = np.argsort(-ewf[: len(contexts)], kind="stable")[:_SAMPLE]
    sample = unit_rows(vectors[best] + _CONTEXT_SHARE * contexts[best])
    centre = trust[best] @ sample / trust[best].sum() * np.float32(len(best) > 1)
    sample -= centre
    variances, axes = np.linalg.eigh(sample.T @ sample)
    whitening = (axes * (variances / (variances.mean() + 1e-30)).clip(0.05) ** -_WHITENING @ axes.T).astype(np.float32)

    def whiten(block: slice) -> None:
        vectors[block][: len(contexts[block])] += _CONTEXT_SHARE * contexts[block]
        vectors[block] = unit_rows((unit_rows(vectors[block]) - centre) @ whitening)

    found = pool.start(_parts, spelt, vocabulary, len(brought))
    pool.locally(whiten, blocks)
    word, part, by_part = found.result()

    def gather_families(block: slice) -> None:
        own = by_part[slice(*np.searchsorted(part, np.array([block.start, block.stop], part.dtype), sorter=by_part))]
        members, families = word[own], part[own]
        sizes = np.bincount(families - block.start, trust[members])[families - block.start]
        brought[block] = _PART_SHARE * vectors[: len(brought)][block]
        add_rows(vectors, members, _FAMILY_SHARE * trust[members] / (sizes + _FAMILY_PRIOR), families, brought)

    def mix(block: slice) -> None:
        own = slice(*np.searchsorted(word, np.array([block.start, block.stop], word.dtype)))
        words, sizes = word[own], np.bincount(word[own] - block.start)[word[own] - block.start]
        add_rows(brought, part[own], (_FREQUENT_MIX + _RARE_MIX * _RARE / (_RARE + ewf[words])) / sizes, words, vectors)
        vectors[block] = unit_rows(vectors[block])

    pool.locally(gather_families, blocks)
    pool.locally(mix, blocks)


def _parts(spelt: np.ndarray, vocabulary: Dictionary, limit: int) -> tuple[np.ndarray, ...]:
    """Pairs of a word and one of its parts among the first ``limit`` words, by word; and their order by part."""
    arcs = arcs_of(longest_words(vocabulary, spelt, _LONGEST_PART), prefix_chain(vocabulary))
    word = np.cumsum(spelt == LINE_END, dtype=np.int32)[arcs.start]
    proper = (arcs.word != word) & (arcs.word < limit)
    return word[proper], arcs.word[proper], np.argsort(arcs.word[proper], kind="stable")
