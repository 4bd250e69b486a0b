"""A trained boundary model, and the tasks that apply it to a piece of text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wne_core.boundaries.lookup import NgramStatistics, look_up
from wne_core.boundaries.regression import Regression, predict
from wne_core.boundaries.units import join_units
from wne_core.boundaries.word_model import WordModel, forward_backward
from wne_core.ngrams.matching import Dictionary
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import Piece, pieces, window

# Small enough for a piece's arrays to stay in the cache, and for a megabyte of text to give ten tasks.
_PIECE = 2**15
# The paper's model draws its examples piece by piece, so its files depend on this size.
_PAPER_PIECE = 2**16


class BoundaryModel(NamedTuple):
    """The paper's model is the regression alone."""

    statistics: NgramStatistics
    regression: Regression
    words: WordModel | None = None
    units: Dictionary | None = None


def pieces_for(statistics: NgramStatistics, text: np.ndarray) -> list[Piece]:
    return pieces(text, _PIECE if statistics.extended else _PAPER_PIECE)


def piece_boundaries(piece: Piece, text: np.ndarray, model: BoundaryModel) -> np.ndarray:
    part = window(text, piece)
    lookup = look_up(model.statistics, part.text)
    probability = predict(model.statistics, model.regression, lookup)
    if model.words:
        probability = _tempered(forward_backward(model.words, lookup, probability).boundary)
    if model.units:
        join_units(model.units, part.text, probability)
    return probability[part.own]


def boundaries(model: BoundaryModel, text: np.ndarray) -> np.ndarray:
    """P(a boundary before each character), on the calling thread."""
    return np.concatenate([piece_boundaries(piece, text, model) for piece in pieces_for(model.statistics, text)])


def corpus_boundaries(model: BoundaryModel, text: np.ndarray, pool: Pool) -> Iterator[np.ndarray]:
    """The blocks of ``boundary.npy``."""
    yield from pool.track("predicting", len(text), piece_boundaries, pieces_for(model.statistics, text), text, model)
    yield np.ones(1, np.float32)


def _tempered(probability: np.ndarray) -> np.ndarray:
    """With half the log odds. Self-training is too sure of itself; this moves no cut, and lets ewf rank near misses."""
    root = np.sqrt(probability)
    return root / (root + np.sqrt(1 - probability))
