"""Continuing from the vectors of an earlier work folder, whose vocabulary may differ."""

from pathlib import Path

import numpy as np
import polars as pl

from wne_core.errors import WneError
from wne_core.model import load
from wne_core.neighbours import unit_rows
from wne_core.pieces import slices

_STEP = 2**14
_START_LENGTH = 2.0
# The most weight that the earlier vector gets, for a word that occurs in the new text.
_MOST_INERTIA = 0.8


class Earlier:
    """The earlier vectors of today's words.

    Only finished vectors are stored, so training starts from those with fresh output weights. Afterwards the result is
    rotated back onto them, and each old word is a mean of its two vectors, weighted by its evidence in each corpus.
    """

    def __init__(self, workdir: Path, words: pl.Series, dim: int | None) -> None:
        self.model = load(workdir)
        self.dim, self.hash = self.model.vectors.shape[1], self.model.fingerprint
        if dim not in (None, self.dim):
            raise WneError(f"{workdir}: its vectors have {self.dim} dimensions, not {dim}; drop --dim")
        rows = self.model.rows(self.model.normaliser.words(words))
        self.shared = np.flatnonzero(rows >= 0)
        if not len(self.shared):
            raise WneError(f"{workdir}: shares no word with this vocabulary; drop --init-from")
        self.rows = rows[self.shared]
        self.parts = slices(len(self.shared), _STEP)

    def start(self, vectors: np.ndarray) -> None:
        for part in self.parts:
            vectors[self.shared[part]] = _START_LENGTH * self.model.unit_vectors(self.rows[part])

    def align(self, vectors: np.ndarray, vocab: pl.DataFrame) -> float:
        """Rotate and blend ``vectors`` in place. Returns the mean cosine between old words' two vectors."""
        now = vocab["count"].to_numpy()[self.shared] + 1e-9
        before = self.model.labels["count"].fill_null(1).to_numpy()[self.rows] + 1e-9
        inertia = np.minimum(before / (before + now), _MOST_INERTIA + (now < 1))[:, None].astype(np.float32)
        trust, product = np.log1p(np.minimum(now, before))[:, None], np.zeros((self.dim, self.dim))
        for part in self.parts:
            new = trust[part] * unit_rows(vectors[self.shared[part]])
            product += new.T @ self.model.unit_vectors(self.rows[part])
        left, _, right = np.linalg.svd(product)
        rotation, cosines = (left @ right).astype(np.float32), 0.0
        for part in slices(len(vectors), _STEP):
            vectors[part] = unit_rows(vectors[part]) @ rotation
        for part in self.parts:
            old = self.model.unit_vectors(self.rows[part])
            new = unit_rows(inertia[part] * old + (1 - inertia[part]) * vectors[self.shared[part]])
            vectors[self.shared[part]], cosines = new, cosines + float((old * new).sum())
        return cosines / len(self.shared)
