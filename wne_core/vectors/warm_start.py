"""Continuing from the vectors of an earlier work folder, whose vocabulary may differ."""

import numpy as np
import polars as pl

from wne_core.text.pieces import slices
from wne_core.vectors.algebra import unit_rows

_STEP = 2**14
_START_LENGTH = 2.0
# The most weight that the earlier vector gets, for a word that occurs in the new text.
_MOST_INERTIA = 0.8


class WarmStart:
    """The earlier vectors of today's words.

    Only finished vectors are stored, so training starts from those with fresh output weights. Afterwards the result is
    rotated back onto them, and each old word is a mean of its two vectors, weighted by its evidence in each corpus.
    """

    def __init__(self, old_vectors: np.ndarray, old_counts: np.ndarray, old_rows: np.ndarray) -> None:
        """``old_rows`` gives each of today's words its row in the earlier vectors, or -1."""
        self.old_vectors, self.old_counts = old_vectors, old_counts
        self.dim = old_vectors.shape[1]
        self.shared = np.flatnonzero(old_rows >= 0)
        self.rows = old_rows[self.shared]
        self.parts = slices(len(self.shared), _STEP)

    def start(self, vectors: np.ndarray) -> None:
        for part in self.parts:
            vectors[self.shared[part]] = _START_LENGTH * unit_rows(self.old_vectors[self.rows[part]])

    def align(self, vectors: np.ndarray, vocab: pl.DataFrame) -> float:
        """Rotate and blend ``vectors`` in place. Returns the mean cosine between old words' two vectors."""
        now = vocab["count"].to_numpy()[self.shared] + 1e-9
        before = self.old_counts[self.rows] + 1e-9
        inertia = np.minimum(before / (before + now), _MOST_INERTIA + (now < 1))[:, None].astype(np.float32)
        trust, product = np.log1p(np.minimum(now, before))[:, None], np.zeros((self.dim, self.dim))
        for part in self.parts:
            new = trust[part] * unit_rows(vectors[self.shared[part]])
            product += new.T @ unit_rows(self.old_vectors[self.rows[part]])
        left, _, right = np.linalg.svd(product)
        rotation, cosines = (left @ right).astype(np.float32), 0.0
        for part in slices(len(vectors), _STEP):
            vectors[part] = unit_rows(vectors[part]) @ rotation
        for part in self.parts:
            old = unit_rows(self.old_vectors[self.rows[part]])
            new = unit_rows(inertia[part] * old + (1 - inertia[part]) * vectors[self.shared[part]])
            vectors[self.shared[part]], cosines = new, cosines + float((old * new).sum())
        return cosines / len(self.shared)
