"""The probabilistic predictor of word boundaries: a logistic regression (Kim et al. 2018, section 4.2)."""

import warnings
from typing import NamedTuple

import numpy as np

from wne_core.characters import SCRIPT_MASK, traits_of
from wne_core.features import Features, define_features, feature_values, weighted_sums
from wne_core.rules import CUT, FREE, line_edges, ruling
from wne_core.trie import Trie, node_table

LONGEST_WORD = 16
SCRIPT_PAIRS = (SCRIPT_MASK + 1) ** 2


class Evidence(NamedTuple):
    """What the corpus says about n-grams, and the features drawn from it.

    ``extended`` adds entropies, scripts and the rules of spelling to the paper's association strengths.
    ``letter`` numbers the characters of the trie from 1.
    """

    trie: Trie
    statistics: np.ndarray
    letter: np.ndarray
    features: Features
    characters: int
    window: int
    extended: bool


class Reading(NamedTuple):
    """A stretch of text, looked up. Each array has an element or column per character, or per gap before it."""

    table: np.ndarray
    letters: np.ndarray
    script_pairs: np.ndarray
    gaps: np.ndarray


class Regression(NamedTuple):
    """``by_letter`` has two columns: for the character before the gap, and for the one after it."""

    intercept: float
    weights: np.ndarray
    by_scripts: np.ndarray
    by_letter: np.ndarray


class Examples(NamedTuple):
    values: np.ndarray
    script_pairs: np.ndarray
    letters: np.ndarray


def evidence_of(trie: Trie, statistics: np.ndarray, characters: int, window: int, *, extended: bool) -> Evidence:
    codes = alphabet(trie)
    letter = np.zeros(codes.max(initial=0) + 2, np.int32)
    letter[codes] = np.arange(1, len(codes) + 1)
    features = define_features(window, characters, extended=extended)
    return Evidence(trie, statistics, letter, features, characters, window, extended)


def alphabet(trie: Trie) -> np.ndarray:
    return np.sort(trie.character[trie.depth == 1])


def read(evidence: Evidence, text: np.ndarray) -> Reading:
    longest = max(LONGEST_WORD * evidence.extended, evidence.features.terms[-1, 0])
    table, letters = node_table(evidence.trie, text, longest), evidence.letter.take(text, mode="clip")
    if not evidence.extended:
        return Reading(table, letters, np.zeros(len(text), np.int32), line_edges(text))
    traits = traits_of(text)
    scripts = traits & SCRIPT_MASK
    pairs = np.roll(scripts, 1) * (SCRIPT_MASK + 1) + scripts
    return Reading(table, letters, pairs, ruling(text, traits, table[:LONGEST_WORD], evidence.statistics))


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


def predict(evidence: Evidence, regression: Regression, reading: Reading) -> np.ndarray:
    """P(a boundary before each character)."""
    logit = weighted_sums(evidence.features, regression.weights, reading.table, evidence.statistics)
    logit += np.float32(regression.intercept)
    if evidence.extended:
        before, after = regression.by_letter.T.astype(np.float32)
        logit += regression.by_scripts.astype(np.float32).take(reading.script_pairs) + after.take(reading.letters)
        logit[1:] += before.take(reading.letters[:-1])
    return ruled(1 / (1 + np.exp(-logit.clip(-15, 15))), reading.gaps)


def ruled(probability: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The probabilities with 1 at each forced cut and 0 at each forced join."""
    return probability * (gaps == FREE) + (gaps == CUT)
