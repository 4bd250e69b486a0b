"""Word similarity, analogy and text classification. Models are compared on the items that all of them cover."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wne_core.evaluation.quiet import no_warnings
from wne_core.evaluation.subject import Score, Subject, coverage_scores, known_to_all
from wne_core.text.pieces import slices

ANALOGY_CANDIDATES = 30_000  # as in word2vec's own evaluation
_QUESTIONS_AT_ONCE = 512
_LEAST_PAIRS = 3  # two pairs always correlate
_FOLDS = 5
# The inverse strength of the regression's penalty. With 1, a few thousand texts overfit 200 standardised features.
_C = 0.1


def similarity_scores(subjects: Sequence[Subject], pairs: pl.DataFrame) -> list[Score]:
    """Spearman's correlation between cosines and ratings."""
    scores = coverage_scores(subjects, pairs, "word1", "word2")
    common = known_to_all(subjects, pairs, "word1", "word2")
    if len(common) < _LEAST_PAIRS:
        return scores
    for subject in subjects:
        cosines = (subject.unit_vectors(common["word1"]) * subject.unit_vectors(common["word2"])).sum(axis=1)
        spearman = common.select(pl.corr(pl.Series(cosines), "score", method="spearman")).item()
        scores.append(Score(subject.name, "spearman", spearman))
        scores.append(Score(subject.name, "pairs", len(common)))
    return scores


def analogy_scores(subjects: Sequence[Subject], questions: pl.DataFrame) -> list[Score]:
    """How often d is nearest to b - a + c, among the questions' words and the 30,000 best that all models have."""
    scores = coverage_scores(subjects, questions, *questions.columns)
    common = known_to_all(subjects, questions, *questions.columns)
    if common.is_empty():
        return scores
    best = known_to_all(subjects, subjects[0].model.words.to_frame(), "word")["word"].head(ANALOGY_CANDIDATES)
    candidates = pl.concat([best, *common.get_columns()]).unique(maintain_order=True)
    places = common.select(pl.all().replace_strict(candidates, np.arange(len(candidates)))).to_numpy()

    for subject in subjects:
        vectors = subject.unit_vectors(candidates)
        right = 0
        for block in slices(len(places), _QUESTIONS_AT_ONCE):
            a, b, c, d = places[block].T
            cosines = (vectors[b] - vectors[a] + vectors[c]) @ vectors.T
            np.put_along_axis(cosines, places[block, :3], -np.inf, axis=1)  # a, b and c are no answers
            right += int(np.count_nonzero(cosines.argmax(axis=1) == d))
        scores.append(Score(subject.name, "accuracy", right / len(places)))
        scores.append(Score(subject.name, "questions", len(places)))
    return scores


def classification_scores(subjects: Sequence[Subject], texts: pl.DataFrame, seed: int) -> list[Score]:
    """The accuracy on each subject's text vectors. Coverage is the share of texts that hold a known word."""
    scores = []
    for subject in subjects:
        vectors = subject.model.embed(texts["text"])
        scores.append(Score(subject.name, "accuracy", cross_validated(vectors, texts["label"].to_numpy(), seed)))
        scores.append(Score(subject.name, "coverage", vectors.any(axis=1).mean()))
    return scores


def cross_validated(vectors: np.ndarray, labels: np.ndarray, seed: int) -> float:
    """The accuracy of a logistic regression on the standardised ``vectors``, by 5-fold cross-validation."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer, StandardScaler

    # Scaling the features by the root of C is the same as giving C, whose name differs between scikit-learn's versions.
    penalty = FunctionTransformer(lambda features: features * _C**0.5)
    classifier = make_pipeline(StandardScaler(), penalty, LogisticRegression())
    with no_warnings():
        accuracies = cross_val_score(classifier, vectors, labels, cv=KFold(_FOLDS, shuffle=True, random_state=seed))
    return float(np.nanmean(accuracies))  # a fold whose training texts all have one label gives no score
