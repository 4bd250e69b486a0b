"""Training the boundary model: a regression on labels, then re-estimation with a word and a spelling model.

With no labels, the first ones are the cuts of ``words.tsv`` and of branching entropy together, and the regression
is then fitted again to the model's own cuts. All but the last pass work on a sample.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.entropy import entropy_cuts
from wne_core.boundaries.labels import attested
from wne_core.boundaries.learner import Examples, Learner, examples_at
from wne_core.boundaries.model import PIECE, BoundaryModel
from wne_core.boundaries.predictor import Evidence, predict, read
from wne_core.boundaries.rules import FREE
from wne_core.boundaries.word_model import Tally, Totals, posterior, tally
from wne_core.ngrams.matching import Dictionary, matched_cuts
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track
from wne_core.text.pieces import Piece, pieces, sample, window
from wne_core.text.segmented import Segmented

FIT_SIZE = 2_000_000
EXAMPLES = 40_000
LABELLED_EXAMPLES = 100_000
BONUS = 1.35
PASSES = 8
REFITS = (2, 5)
LABELLED_BONUS = 5.0
# Real labels can bear weights that are regularised less. Without them, the indicator of a character is scaled down.
LABELLED_C, LETTER_SCALE = 10, 0.4


class Lesson(NamedTuple):
    """Gaps of a text that no rule decides, and their features."""

    gaps: np.ndarray
    examples: Examples


class Teacher:
    """Trains on one corpus. ``autonomy`` is each node's nVBE; the paper's model needs none."""

    def __init__(self, evidence: Evidence, autonomy: np.ndarray, text: np.ndarray, pool: Pool) -> None:
        self.evidence, self.autonomy, self.text, self.pool = evidence, autonomy, text, pool
        self.is_known: np.ndarray | None = None

    def from_labels(self, labelled: Segmented) -> BoundaryModel:
        gaps, examples = self._lesson(labelled.text, LABELLED_EXAMPLES)
        learner = Learner(self.evidence, examples, c=LABELLED_C if self.evidence.extended else 1)
        model = BoundaryModel(self.evidence, learner.fit(labelled.cuts[gaps]), None)
        if not self.evidence.extended:
            return model
        totals = self._totals(model, self.text, "re-estimating")
        words = totals.model(self.pool, 1.0, LABELLED_BONUS)
        totals.correct(words, *attested(self.evidence.trie, labelled))
        return model._replace(words=words)

    def from_raw_text(self, dictionary: Dictionary) -> BoundaryModel:
        part = sample(self.text, FIT_SIZE)
        # With little text the model splits rare words, and with much it glues common phrases. The bonus offsets both.
        bonus = BONUS * (len(part) / FIT_SIZE) ** 0.4
        gaps, examples = self._lesson(part, EXAMPLES)
        cuts = list(self.pool.map(_first_cuts, pieces(part, PIECE), part, self.evidence, dictionary, self.autonomy))
        learner = Learner(self.evidence, examples, letter_scale=LETTER_SCALE)
        model = BoundaryModel(self.evidence, learner.fit(np.concatenate(cuts)[gaps]), None)
        for number in track(range(PASSES), "self-training", PASSES, PASSES * len(part)):
            cuts = []
            words = self._totals(model, part, cuts=cuts).model(self.pool, len(part) / len(self.text), bonus)
            model = model._replace(words=words)
            if number in REFITS:
                model = model._replace(regression=learner.fit(np.concatenate(cuts)[gaps]))
        if len(part) == len(self.text):
            return model
        return model._replace(words=self._totals(model, self.text, "re-estimating").model(self.pool, 1.0, bonus))

    def _lesson(self, text: np.ndarray, size: int) -> Lesson:
        parts = list(self.pool.map(_piece_lesson, pieces(text, PIECE), text, self.evidence, size / len(text)))
        examples = Examples(*map(np.concatenate, zip(*(part.examples for part in parts), strict=True)))
        return Lesson(np.concatenate([part.gaps for part in parts]), examples)

    def _totals(
        self, model: BoundaryModel, text: np.ndarray, label: str = "", cuts: list[np.ndarray] | None = None
    ) -> Totals:
        """One pass, which counts the words that the model finds. The cuts that it makes are added to ``cuts``."""
        nodes, pool = len(self.autonomy), self.pool
        totals = Totals(self.evidence, self.autonomy, pool.zeros(nodes, np.int64), self.is_known)
        for counts, piece_cuts in pool.track(label, len(text), _piece_tally, pieces(text, PIECE), text, model):
            totals.add(counts)
            if cuts is not None:
                cuts.append(piece_cuts)
        return totals


def _piece_lesson(piece: Piece, text: np.ndarray, evidence: Evidence, share: float) -> Lesson:
    part = window(text, piece)
    reading = read(evidence, part.text)
    free = np.flatnonzero(reading.gaps[part.own] == FREE) + part.own.start
    gaps = np.sort(np.random.default_rng(piece.start).permutation(free)[: round(share * (piece.stop - piece.start))])
    return Lesson(gaps + part.start, examples_at(evidence, reading, gaps))


def _first_cuts(
    piece: Piece, text: np.ndarray, evidence: Evidence, dictionary: Dictionary, autonomy: np.ndarray
) -> np.ndarray:
    part = window(text, piece)
    reading = read(evidence, part.text)
    return (entropy_cuts(reading.table, reading.gaps, autonomy) | matched_cuts(dictionary, part.text))[part.own]


def _piece_tally(piece: Piece, text: np.ndarray, model: BoundaryModel) -> tuple[Tally, np.ndarray]:
    part = window(text, piece)
    reading = read(model.evidence, part.text)
    result = posterior(model.words, reading, predict(model.evidence, model.regression, reading))
    return tally(result, reading, part.own, len(model.regression.by_letter)), result.boundary[part.own] > 0.5
