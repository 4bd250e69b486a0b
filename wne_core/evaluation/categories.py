"""Experiment 2 of Kim et al.: predicting a noun's category from its vector.

The words are split 60/40. A linear SVM is tuned by 5-fold cross-validation and trained on the words that have a
vector; a test word with none is an error. This is done on the union of the vocabularies and on their intersection.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from wne_core.evaluation.subject import Score, Subject
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track

C_GRID = (0.5, 1, 5, 10, 50)
REPEATS, QUICK_REPEATS, FOLDS = 10, 3, 5


def category_scores(
    subjects: Sequence[Subject], table: pl.DataFrame, pool: Pool, *, sample: int, seed: int, full: bool
) -> list[Score]:
    """``full`` is the paper's grid and 10 repeats; otherwise it is one-vs-rest with C = 1, 3 times."""
    table = table.sort("word")
    rows = np.array([subject.model.rows(table["word"]) for subject in subjects])
    labels = table["category"].rank("dense").to_numpy()
    scores = [Score(subject.name, "coverage", (own >= 0).mean()) for subject, own in zip(subjects, rows, strict=True)]
    sets = {"union": (rows >= 0).any(0), "intersection": (rows >= 0).all(0)}
    accuracies: dict[bytes, list[float]] = {}
    for name, members in sets.items():
        words = np.random.default_rng(seed).permutation(np.flatnonzero(members))[:sample]
        if len(words) < 2 * FOLDS:
            continue
        if words.tobytes() not in accuracies:
            splits = range(seed, seed + (REPEATS if full else QUICK_REPEATS))
            accuracies[words.tobytes()] = []
            for subject, own in track(zip(subjects, rows[:, words], strict=True), name, len(rows), len(rows), "models"):
                results = pool.map(_accuracy, splits, subject.model.unit_vectors(own), own >= 0, labels[words], full)
                accuracies[words.tobytes()].append(float(np.mean(list(results))))
        for subject, accuracy in zip(subjects, accuracies[words.tobytes()], strict=True):
            scores += [
                Score(subject.name, f"{name} accuracy", accuracy),
                Score(subject.name, f"{name} words", len(words)),
            ]
    return scores


def _accuracy(seed: int, vectors: np.ndarray, seen: np.ndarray, labels: np.ndarray, full: bool) -> float:
    train, test = np.split(np.random.default_rng(seed).permutation(len(labels)), [round(0.6 * len(labels))])
    train, known = train[seen[train]], test[seen[test]]
    if not len(train) or not len(known):
        return 0.0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        predicted = _classify(vectors[train].astype(np.float64), labels[train], vectors[known], full)
    return np.count_nonzero(predicted == labels[known]) / len(test)


def _classify(vectors: np.ndarray, labels: np.ndarray, unknown: np.ndarray, full: bool) -> np.ndarray:
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.svm import LinearSVC

    if len(np.unique(labels)) < 2:
        return np.full(len(unknown), labels[0])
    classifier: Any = LinearSVC(dual=False, tol=1e-2)  # the primal solver draws no random numbers
    if full and len(labels) >= FOLDS:
        schemes = [OneVsOneClassifier(classifier), OneVsRestClassifier(classifier)]
        grid = {"scheme": schemes, "scheme__estimator__C": C_GRID}
        classifier = GridSearchCV(Pipeline([("scheme", classifier)]), grid, cv=KFold(FOLDS))
    return classifier.fit(vectors, labels).predict(unknown)
