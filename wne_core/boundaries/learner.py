"""Fitting the predictor's logistic regression."""

import warnings
from typing import NamedTuple

import numpy as np

from wne_core.boundaries.features import feature_values
from wne_core.boundaries.predictor import SCRIPT_PAIRS, Evidence, Reading, Regression


class Examples(NamedTuple):
    values: np.ndarray
    script_pairs: np.ndarray
    letters: np.ndarray


def examples_at(evidence: Evidence, reading: Reading, gaps: np.ndarray) -> Examples:
    values = feature_values(evidence.features, reading.table, evidence.statistics, gaps)
    return Examples(values, reading.script_pairs[gaps], reading.letters[gaps[:, None] + [-1, 0]])


class Learner:
    """Fits regressions to one set of examples, standardised and decorrelated. ``c`` is scikit-learn's C.

    Each fit starts from the one before. It runs on one BLAS thread, so that ``--threads`` changes no sum.
    """

    def __init__(self, evidence: Evidence, examples: Examples, *, c: float = 1, letter_scale: float = 1) -> None:
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import ThreadpoolController

        self.letter_scale, self.indicators = letter_scale, SCRIPT_PAIRS + 2 * (int(evidence.letter.max()) + 1)
        self.model = LogisticRegression(C=c, max_iter=100, tol=3e-4, warm_start=True)
        self.blas = ThreadpoolController()
        size = len(examples.values)
        self.mean = examples.values.sum(0) / max(size, 1)
        with self.blas.limit(limits=1):
            centred = examples.values - self.mean
            self.basis = _decorrelating(centred)
            self.design = centred @ self.basis
        if evidence.extended:
            from scipy import sparse

            dense = self.basis.shape[1]
            columns = np.empty((size, dense + 3), np.int32)
            columns[:, :dense], columns[:, dense] = np.arange(dense), dense + examples.script_pairs
            columns[:, dense + 1 :] = dense + SCRIPT_PAIRS + 2 * examples.letters + [0, 1]
            values = np.column_stack((self.design, np.tile([1, letter_scale, letter_scale], (size, 1))))
            rows = np.arange(size + 1) * (dense + 3)
            self.design = sparse.csr_matrix((values.ravel(), columns.ravel(), rows), (size, dense + self.indicators))

    def fit(self, labels: np.ndarray) -> Regression:
        """The weights are those of the features as they are."""
        from sklearn.exceptions import ConvergenceWarning

        dense = self.basis.shape[1]
        found = np.zeros(dense + self.indicators)
        intercept = np.log((labels.sum() + 1) / (len(labels) - labels.sum() + 1))
        if labels.any() and not labels.all():
            with self.blas.limit(limits=1), warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)
                self.model.fit(self.design, labels)
            found[: self.design.shape[1]], intercept = self.model.coef_[0], self.model.intercept_[0]
        rotated, by_scripts, by_letter = np.split(found, [dense, dense + SCRIPT_PAIRS])
        weights = (self.basis * rotated).sum(1)
        intercept -= (weights * self.mean).sum()
        return Regression(float(intercept), weights, by_scripts, self.letter_scale * by_letter.reshape(-1, 2))


def _decorrelating(centred: np.ndarray) -> np.ndarray:
    """A basis in which the solver converges in a few steps. Many features are sums of others."""
    covariance = centred.T @ centred / max(len(centred), 1)
    spread = np.maximum(np.sqrt(covariance.diagonal()), 1e-3)
    variances, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
    kept = (variances > 1e-6) | (variances == variances[-1])
    return axes[:, kept] / np.sqrt(variances[kept] + 0.05) / spread[:, None] / 4
