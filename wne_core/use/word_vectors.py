"""Trained vectors: looking words up, embedding texts and finding neighbours."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from wne_core.errors import WneError, missing_extra
from wne_core.text.normaliser import Normaliser
from wne_core.use.neighbours import is_fragment, word_shares, wordlike
from wne_core.vectors.algebra import nearest, unit_rows
from wne_core.workspace.folder import Folder

if TYPE_CHECKING:
    from wne_core.use.text_vectors import Parts


class WordVectors:
    """``labels`` and their ``vectors``, row for row. A string that is passed in is normalised as the corpus was.

    ``fingerprint`` holds the hashes of the files that they were read from.
    """

    def __init__(
        self, labels: pl.DataFrame, vectors: np.ndarray, normaliser: Normaliser, fingerprint: Sequence[str] = ()
    ) -> None:
        self.labels, self.words, self.vectors = labels, labels["word"], vectors
        self.normaliser, self.fingerprint = normaliser, list(fingerprint)

    @classmethod
    def of(cls, folder: Folder) -> "WordVectors":
        """The vectors of a work folder. They are memory-mapped, so this is quick for any size."""
        labels, vectors = folder.vectors()
        return cls(labels, vectors, folder.normaliser, [folder.inputs[role][1] for role in ("vectors", "labels")])

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self._row(word) >= 0

    def __getitem__(self, text: str) -> np.ndarray:
        """A word's own vector, or for any other string one made from its parts. KeyError if it has no known part."""
        row = self._row(text)
        vector = self.vectors[row] if row >= 0 else self.embed([text])[0]
        if row < 0 and not vector.any():
            raise KeyError(text)
        return vector

    def embed(self, texts: Iterable[str]) -> np.ndarray:
        """A unit vector for each text, from the words found in it; zeros for a text with none."""
        return unit_rows(self._parts.sums(self.normaliser.text(self.normaliser.lines(texts))))

    def similar(
        self, positive: Sequence[str], negative: Sequence[str] = (), *, top: int = 10, fragments: bool = False
    ) -> list[tuple[str, float]]:
        """The words nearest to the sum of ``positive`` less that of ``negative``, with their cosines.

        Pieces of a query, and n-grams that are seldom words, are left out unless ``fragments`` is set.
        """
        queries = [*positive, *negative]
        try:
            units = unit_rows(np.array([self[query] for query in queries]))
        except KeyError as error:
            raise WneError(f"no part of {error} is in the vocabulary; try another word") from None
        target = units[: len(positive)].sum(0) - units[len(positive) :].sum(0)
        asked = self.normaliser.words(self.normaliser.lines(queries)).to_list()
        found: list[tuple[str, float]] = []
        for row, cosine in nearest(self.vectors, self._lengths, target, None if fragments else self._wordlike):
            if len(found) == top:
                break
            word = self.words[row]
            if word not in asked and (fragments or not is_fragment(word, self._share[row], asked)):
                found.append((word, cosine))
        return found

    def to_gensim(self, *, fragments: bool) -> Any:
        """A copy as ``gensim.models.KeyedVectors``, with or without the n-grams that are seldom words."""
        try:
            from gensim.models import KeyedVectors
        except ImportError:
            raise missing_extra("to_gensim", "gensim") from None
        rows = np.arange(len(self)) if fragments else np.flatnonzero(self._wordlike)
        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.vectors = self.vectors[rows]
        keyed.index_to_key = self.words.gather(rows).to_list()
        keyed.key_to_index = {word: row for row, word in enumerate(keyed.index_to_key)}
        keyed.expandos["count"] = self.labels["count"].gather(rows).fill_null(0).to_numpy(writable=True)
        return keyed

    def rows(self, words: pl.Series) -> np.ndarray:
        """The row of each normalised word, or -1."""
        found = words.to_frame("word").join(
            self.words.to_frame().with_row_index(), "word", "left", maintain_order="left"
        )
        return found["index"].cast(pl.Int64).fill_null(-1).to_numpy()

    def unit_vectors(self, rows: np.ndarray) -> np.ndarray:
        return unit_rows(self.vectors[rows])

    def _row(self, word: str) -> int:
        if word not in self._index:
            word = self.normaliser.words(self.normaliser.lines([word]))[0]
        return self._index.get(word, -1)

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self.words.to_list(), range(len(self)), strict=True))

    @cached_property
    def _parts(self) -> "Parts":
        from wne_core.use.text_vectors import Parts

        return Parts(self.labels, self.vectors, self._lengths)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors)) + 1e-30

    @cached_property
    def _share(self) -> np.ndarray:
        return word_shares(self.labels)

    @cached_property
    def _wordlike(self) -> np.ndarray:
        return wordlike(self.labels)
