"""Training the boundary model: a regression on labels, then re-estimation with a word and a spelling model.

With no labels, the first ones are the cuts of ``words.tsv`` and of branching entropy together, and the regression
is then fitted again to the model's own cuts. All but the last pass work on a sample.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundary_model import PIECE, BoundaryModel
from wne_core.console import track
from wne_core.entropy import entropy_cuts
from wne_core.formats.gold import Segmented
from wne_core.matching import Dictionary, matched_cuts
from wne_core.pieces import Piece, pieces, sample, window
from wne_core.pool import Pool
from wne_core.predictor import Evidence, Examples, Regression, examples_at, fit, predict, read
from wne_core.rules import FREE
from wne_core.word_model import Tally, Totals, WordModel, posterior, tally

FIT_SIZE = 2_000_000
EXAMPLES = 40_000
MOST_LABELS = 200_000
BONUS = 1.25
PASSES = 8
REFITS = (2, 5)
LABELLED_BONUS = 4.0
# The indicator of a character has this value: real labels can bear weights that are regularised less.
LETTER_SCALE, LABELLED_LETTER_SCALE = 0.4, 2.0


class Lesson(NamedTuple):
    """Gaps of a text that no rule decides, and their features."""

    gaps: np.ndarray
    examples: Examples


def train_labelled(evidence: Evidence, text: np.ndarray, labelled: Segmented, pool: Pool) -> BoundaryModel:
    lesson = _lesson(evidence, labelled.text, MOST_LABELS, pool)
    model = BoundaryModel(evidence, fit(evidence, lesson.examples, labelled.cuts[lesson.gaps], LABELLED_LETTER_SCALE), None)
    if not evidence.extended:
        return model
    return _reestimate(model, text, 1.0, LABELLED_BONUS, pool, whole=True)[0]


def train_unlabelled(
    evidence: Evidence, text: np.ndarray, dictionary: Dictionary, autonomy: np.ndarray, pool: Pool
) -> BoundaryModel:
    part = sample(text, FIT_SIZE)
    # With little text the model splits rare words, and with much it glues common phrases. The bonus offsets both.
    bonus = BONUS * (len(part) / FIT_SIZE) ** 0.4
    lesson = _lesson(evidence, part, EXAMPLES, pool)
    cuts = np.concatenate(list(pool.map(_first_cuts, pieces(part, PIECE), part, evidence, dictionary, autonomy)))
    model = BoundaryModel(evidence, fit(evidence, lesson.examples, cuts[lesson.gaps], LETTER_SCALE), None)
    for number in track(range(PASSES), "self-training", PASSES, PASSES * len(part)):
        model, cuts = _reestimate(model, part, len(part) / len(text), bonus, pool)
        if number in REFITS:
            model = model._replace(regression=fit(evidence, lesson.examples, cuts[lesson.gaps], LETTER_SCALE))
    return _reestimate(model, text, 1.0, bonus, pool, whole=True)[0] if len(part) < len(text) else model


def _lesson(evidence: Evidence, text: np.ndarray, size: int, pool: Pool) -> Lesson:
    parts = list(pool.map(_piece_lesson, pieces(text, PIECE), text, evidence, size / len(text)))
    examples = Examples(*map(np.concatenate, zip(*(part.examples for part in parts), strict=True)))
    return Lesson(np.concatenate([part.gaps for part in parts]), examples)


def _reestimate(
    model: BoundaryModel, text: np.ndarray, share: float, bonus: float, pool: Pool, *, whole: bool = False
) -> tuple[BoundaryModel, np.ndarray]:
    """One pass: the model with new word and spelling models, and the cuts that it made (unless it is ``whole``)."""
    nodes, letters = len(model.evidence.statistics), len(model.regression.by_letter)
    totals, cuts = Totals(model.evidence, pool.zeros(nodes, np.int64), letters), [np.zeros(0, np.bool_)]
    label = "re-estimating" if whole else ""
    for counts, piece_cuts in pool.track(label, len(text), _piece_tally, pieces(text, PIECE), text, model):
        totals.add(counts)
        cuts += [] if whole else [piece_cuts]
    words: WordModel = totals.model(pool.zeros(nodes, np.float32), share, bonus)
    return model._replace(words=words), np.concatenate(cuts)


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
