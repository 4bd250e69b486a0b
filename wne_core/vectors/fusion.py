"""A word's own vector: its trained vector, set beside two views of its counted contexts and reduced by PCA.

Training leaves a rare word's vector noisy, and pulls together words that occur together. Counts pull together words
that can stand in each other's place. The sum of the two finds more synonyms than either.

1. T is the trained vector plus a share of the word's wide output vector, centred and slightly whitened.
2. With A the matrix of positive PMI for one side, each context gets the vector A'T, the sum of the words that it goes
   with. A word's view of that side is the sum of its contexts' vectors, A A'T, whitened. This is one step
   of subspace iteration towards the SVD of A. Begun from T it scores higher than the SVD, for less work.
3. T and the two views stand side by side and are centred, and their leading principal components are kept.
4. A fixed rotation spreads the variance evenly over the columns, and changes no cosine. Without it, a classifier that
   standardises its features would magnify the last and noisiest components.

Every mean and every axis is fitted on the best words, whose vectors are the least noisy. The constants were chosen on
half of the words of the synonym and similarity sets in docs/vectors.md.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from wne_core.runtime.pool import Pool
from wne_core.text.pieces import slices
from wne_core.vectors.algebra import aligned_zeros, principal_axes, unit_rows
from wne_core.vectors.counting import SIDES, CountedContexts
from wne_core.vectors.sampling import Ranking
from wne_core.vectors.sparse import SparseRows

_SAMPLE = 30_000
_OUTPUT_SHARE = 0.15
# Each axis is scaled by its variance to the power minus these. 0.5 would make all variances equal.
_TRAINED_WHITENING = 0.2
_FUSED_WHITENING = 0.1
# A A'T has the singular values of A squared; this leaves them to the power 0.1.
_VIEW_WHITENING = 0.95
# Axes with less than this share of the mean variance are noise, and are not magnified further.
_LEAST_VARIANCE = 0.05
# The length of the two views together, beside a T of length 1. More finds more synonyms, and fewer related words.
_VIEWS_LENGTH = 0.8
# A word's weight in a mean is the root of its ewf, up to that of this one; a word that was seen once has next to none.
_TRUSTED_EWF = 50
_ROWS_PER_TASK = 2**12
_SAMPLE_ROWS_PER_TASK = 2**10  # the best words have hundreds of contexts each
_CONTEXTS_PER_TASK = 2**9  # the first contexts go with thousands of words each


class _Moments(NamedTuple):
    """Of some rows X with the weights w: X'X, the sum of the rows, w'X, the sum of w, and the number of rows."""

    scatter: np.ndarray
    total: np.ndarray
    weighted_total: np.ndarray
    weight: float
    rows: int


def trust(ewf: np.ndarray) -> np.ndarray:
    """How much each word counts in a mean of vectors."""
    return (np.sqrt(np.minimum(ewf, _TRUSTED_EWF)) * (ewf > 1) + 1e-3).astype(np.float32)


def whitened(trained: np.ndarray, wide_outputs: np.ndarray | None, ewf: np.ndarray, pool: Pool) -> np.ndarray:
    """T, as unit rows. The arrays are in the order of the ranking, and only contexts have ``wide_outputs``."""
    vectors = np.empty(trained.shape, np.float32)

    def add_outputs(part: slice) -> None:
        block = trained[part].copy()
        if wide_outputs is not None:
            outputs = wide_outputs[part]
            block[: len(outputs)] += _OUTPUT_SHARE * outputs
        vectors[part] = unit_rows(block)

    parts = slices(len(vectors), _ROWS_PER_TASK)
    pool.locally(add_outputs, parts)
    best = np.argsort(-ewf[: len(vectors)], kind="stable")[:_SAMPLE]
    samples = [best[part] for part in slices(len(best), _ROWS_PER_TASK)]
    centre, scatter = _centre_and_scatter(pool.locally(lambda rows: _moments(vectors[rows], ewf[rows]), samples))
    whitening = _whitening(scatter, _TRAINED_WHITENING)

    def whiten(part: slice) -> None:
        vectors[part] = unit_rows((vectors[part] - centre) @ whitening)

    pool.locally(whiten, parts)
    return vectors


class Fusion:
    """Makes the own vectors of any words on request, so that those of all words need never be in memory together."""

    def __init__(
        self, trained: np.ndarray, counted: CountedContexts, ranking: Ranking, ewf: np.ndarray, dim: int, pool: Pool
    ) -> None:
        """``trained`` is T, and ``ewf`` is by rank."""
        self._trained = trained
        self._pmi = counted.pmi
        self._ranks = ranking.ranks
        sample = np.arange(min(_SAMPLE, ranking.contexts))
        self._context_vectors = _context_vectors(trained[: len(sample)], counted, pool)

        samples = [sample[part] for part in slices(len(sample), _SAMPLE_ROWS_PER_TASK)]
        moments = pool.locally(lambda ranks: _moments(self._features(ranks), ewf[ranks]), samples)
        self._centre, scatter = _centre_and_scatter(moments)
        self._projection = _whitening(scatter, _FUSED_WHITENING)[:, :dim] @ _rotation(dim)

    def vectors(self, words: np.ndarray) -> np.ndarray:
        """Unit vectors of shape (words, dim), for these rows of the vocabulary."""
        features = self._features(self._ranks[words])
        is_seen = features.any(axis=1, keepdims=True)  # a word that never occurs takes all from its parts
        features -= self._centre
        return unit_rows(features @ self._projection) * is_seen

    def _features(self, ranks: np.ndarray) -> np.ndarray:
        """Of shape (words, 3 * trained dim). An untrained word has zeros for T, and a side with no contexts too."""
        trained_words, width = self._trained.shape
        side_by_side = np.zeros((len(ranks), 1 + len(SIDES), width), np.float32)
        is_trained = ranks < trained_words
        side_by_side[is_trained, 0] = self._trained[ranks[is_trained]]

        rows_by_side = len(SIDES) * ranks[:, None] + SIDES  # each word's left row, then its right one
        pmi = self._pmi.take(rows_by_side.ravel())
        views = unit_rows(pmi.times(self._context_vectors)).reshape(len(ranks), len(SIDES), width)
        side_by_side[:, 1:] = views * np.float32(_VIEWS_LENGTH / len(SIDES) ** 0.5)
        return side_by_side.reshape(len(ranks), (1 + len(SIDES)) * width)


def _context_vectors(sample: np.ndarray, counted: CountedContexts, pool: Pool) -> np.ndarray:
    """A'T for both sides, of shape (width, trained dim), times the matrix that whitens each side's A A'T.

    ``sample`` holds the first rows of T.
    """
    width = counted.width
    basis = sample @ _whitening(sample.T @ sample, 0.5)  # with orthogonal columns of equal length
    by_word = counted.pmi.rows(slice(len(SIDES) * len(basis)))
    by_word = SparseRows(by_word.starts[:: len(SIDES)].copy(), by_word.columns, by_word.values)  # a row for both sides
    by_context = by_word.transposed(width)
    vectors = aligned_zeros((width, basis.shape[1]))

    def gather(part: slice) -> np.ndarray:
        vectors[part] = by_context.rows(part).times(basis)
        return vectors[part].T @ vectors[part]

    def whiten(whitening: np.ndarray, part: slice) -> None:
        vectors[part] = vectors[part] @ whitening

    side_width = width // len(SIDES)
    for side in SIDES:
        edges = [*range(side * side_width, (side + 1) * side_width, _CONTEXTS_PER_TASK), (side + 1) * side_width]
        parts = list(map(slice, edges, edges[1:]))
        whitening = _whitening(np.sum(pool.locally(gather, parts), axis=0), _VIEW_WHITENING)
        pool.locally(partial(whiten, whitening), parts)
    return vectors


def _moments(rows: np.ndarray, ewf: np.ndarray) -> _Moments:
    weights = trust(ewf)
    return _Moments(rows.T @ rows, rows.sum(axis=0), weights @ rows, float(weights.sum()), len(rows))


def _centre_and_scatter(parts: Sequence[_Moments]) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean c of all the rows, and (X - c)'(X - c). One row alone is not centred, as nothing would stay."""
    whole = _Moments(*(np.sum(values, axis=0) for values in zip(*parts, strict=True)))
    centre = whole.weighted_total / whole.weight * (whole.rows > 1)
    cross = np.outer(centre, whole.total)
    scatter = whole.scatter - cross - cross.T + whole.rows * np.outer(centre, centre)
    return centre.astype(np.float32), scatter


def _rotation(dim: int) -> np.ndarray:
    orthogonal, _ = np.linalg.qr(np.random.default_rng(0).normal(size=(dim, dim)))
    return orthogonal.astype(np.float32)


def _whitening(scatter: np.ndarray, power: float) -> np.ndarray:
    """The matrix that turns rows onto their principal axes, largest first, and scales each by variance ** -power."""
    variances, axes = principal_axes(scatter)
    return (axes * variances.clip(_LEAST_VARIANCE) ** -power).astype(np.float32)
