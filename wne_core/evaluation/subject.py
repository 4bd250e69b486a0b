"""What is evaluated: a work folder, or a word2vec file from another tool."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.formats.word2vec import read_word2vec
from wne_core.text.normaliser import Normaliser
from wne_core.use.word_vectors import WordVectors
from wne_core.workspace.folder import Folder


class Score(NamedTuple):
    """One row of ``evaluation.tsv``, less the task and the data."""

    model: str
    metric: str
    value: float


class Subject:
    def __init__(self, name: str, source: Folder | Path, normaliser: Normaliser) -> None:
        self.name, self.source, self.normaliser = name, source, normaliser

    @cached_property
    def model(self) -> WordVectors:
        if isinstance(self.source, Folder):
            return WordVectors.of(self.source)
        words, vectors = read_word2vec(self.source)
        labels = pl.DataFrame({"word": self.normaliser.words(words)})
        usable = labels.select(pl.col("word").is_first_distinct() & (pl.col("word") != "")).to_series()
        # Such files list words by falling frequency and give no counts, so Zipf's law stands in for them.
        zipf = pl.Series(len(labels) / np.arange(1, len(labels) + 1))
        labels = labels.with_columns(ewf=zipf, count=zipf.cast(pl.Int64)).filter(usable)
        return WordVectors(labels, vectors[usable.to_numpy()], self.normaliser)

    @cached_property
    def vocabulary(self) -> pl.Series:
        """The words, best first. A folder needs no vectors for this."""
        return self.source.vocab()["word"] if isinstance(self.source, Folder) else self.model.words


def known_to_all(subjects: Sequence[Subject], table: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """The rows whose words have a vector in every subject."""
    known = [subject.model.rows(table[column]) >= 0 for subject in subjects for column in columns]
    return table.filter(np.logical_and.reduce(known))
