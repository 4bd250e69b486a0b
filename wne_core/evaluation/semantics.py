"""Word similarity, analogy and text classification. Models are compared on the items that all of them cover."""

import warnings
from collections.abc import Sequence

import numpy as np
import polars as pl

from wne_core.evaluation.subject import Score, Subject, known_to_all

ANALOGY_CANDIDATES = 30_000


def similarity_scores(subjects: Sequence[Subject], pairs: pl.DataFrame) -> list[Score]:
    """Spearman's correlation between cosines and ratings."""
    common, scores = known_to_all(subjects, pairs, "word1", "word2"), _coverage(subjects, pairs, "word1", "word2")
    for subject in subjects if len(common) > 2 else ():
        a, b = (subject.model.unit_vectors(subject.model.rows(common[name])) for name in ("word1", "word2"))
        spearman = common.select(pl.corr(pl.Series((a * b).sum(1)), "score", method="spearman")).item()
        scores += [Score(subject.name, "spearman", spearman), Score(subject.name, "pairs", len(common))]
    return scores


def analogy_scores(subjects: Sequence[Subject], questions: pl.DataFrame) -> list[Score]:
    """How often d is nearest to b - a + c, among the questions' words and the 30,000 best that all models have."""
    common, scores = known_to_all(subjects, questions, *"abcd"), _coverage(subjects, questions, *"abcd")
    best = known_to_all(subjects, subjects[0].model.words.to_frame(), "word")["word"][:ANALOGY_CANDIDATES]
    candidates = pl.concat([best, *common]).unique(maintain_order=True)
    asked = common.select(pl.all().replace_strict(candidates, np.arange(len(candidates)))).to_numpy()
    for subject in subjects if len(common) else ():
        vectors, right = subject.model.unit_vectors(subject.model.rows(candidates)), 0
        for block in np.split(asked, range(512, len(asked), 512)):
            a, b, c, d = block.T
            cosines = (vectors[b] - vectors[a] + vectors[c]) @ vectors.T
            np.put_along_axis(cosines, block[:, :3], -np.inf, axis=1)
            right += int(np.count_nonzero(cosines.argmax(1) == d))
        scores += [Score(subject.name, "accuracy", right / len(asked)), Score(subject.name, "questions", len(asked))]
    return scores


def classification_scores(subjects: Sequence[Subject], texts: pl.DataFrame, seed: int) -> list[Score]:
    """Logistic regression on standardised text vectors, by 5-fold cross-validation.

    Coverage is the share of texts that hold a known word.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    classifier, scores = make_pipeline(StandardScaler(), LogisticRegression(C=0.1)), []
    for subject in subjects:
        vectors = subject.model.embed(texts["text"])
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            folds = cross_val_score(
                classifier, vectors, texts["label"].to_numpy(), cv=KFold(5, shuffle=True, random_state=seed)
            )
        scores += [
            Score(subject.name, "accuracy", np.nanmean(folds)),
            Score(subject.name, "coverage", vectors.any(1).mean()),
        ]
    return scores


def _coverage(subjects: Sequence[Subject], table: pl.DataFrame, *columns: str) -> list[Score]:
    return [Score(each.name, "coverage", len(known_to_all([each], table, *columns)) / len(table)) for each in subjects]
