"""A trained boundary model, and the tasks that apply it to a piece of text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wne_core.boundaries.predictor import Evidence, Regression, predict, read
from wne_core.boundaries.word_model import WordModel, posterior
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import Piece, pieces, window

# Small enough for a piece's tables to stay in the cache.
PIECE = 2**16


class BoundaryModel(NamedTuple):
    """The paper's model is the regression alone."""

    evidence: Evidence
    regression: Regression
    words: WordModel | None


def piece_boundaries(piece: Piece, text: np.ndarray, model: BoundaryModel) -> np.ndarray:
    part = window(text, piece)
    reading = read(model.evidence, part.text)
    probability = predict(model.evidence, model.regression, reading)
    if model.words:
        # Self-training is too sure of itself. Halving the log odds moves no cut, and lets ewf rank the near misses.
        probability = posterior(model.words, reading, probability).boundary
        probability = np.sqrt(probability) / (np.sqrt(probability) + np.sqrt(1 - probability))
    return probability[part.own]


def boundaries(model: BoundaryModel, text: np.ndarray) -> np.ndarray:
    """P(a boundary before each character), on the calling thread."""
    return np.concatenate([piece_boundaries(piece, text, model) for piece in pieces(text, PIECE)])


def corpus_boundaries(model: BoundaryModel, text: np.ndarray, pool: Pool) -> Iterator[np.ndarray]:
    """The blocks of ``boundary.npy``."""
    yield from pool.track("predicting", len(text), piece_boundaries, pieces(text, PIECE), text, model)
    yield np.ones(1, np.float32)
