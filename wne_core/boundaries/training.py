"""Training the boundary model: a regression on labels, then re-estimation with a word and a spelling model.

With no labels, the first ones are the cuts of ``words.tsv`` and of branching entropy together. The model is then
self-trained on a sample: each pass counts the words that it finds, and now and then the regression is fitted again
to its own cuts. A last pass counts the words of the whole corpus.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.boundaries import dictionary
from wne_core.boundaries.entropy import entropy_cuts
from wne_core.boundaries.estimation import (
    CountTotals,
    correct_by_labels,
    estimate,
    model_without_lexicon,
    node_evidence,
)
from wne_core.boundaries.fitting import RegressionFitter, fit_association_strengths
from wne_core.boundaries.known_weights import Weighing, with_known_weights
from wne_core.boundaries.labels import attested
from wne_core.boundaries.lookup import NgramStatistics
from wne_core.boundaries.model import BoundaryModel
from wne_core.boundaries.passes import LookedUpPiece, Sample, count_corpus
from wne_core.boundaries.units import corpus_units
from wne_core.boundaries.word_model import WordModel
from wne_core.ngrams.matching import Dictionary, dictionary_of, matched_cuts
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track
from wne_core.text.pieces import sample
from wne_core.text.segmented import Segmented


class _Schedule(NamedTuple):
    """The settings of self-training. They were tuned for word F on the gold sets that docs/boundaries.md names."""

    passes: int
    refits: tuple[int, ...]  # the passes, from 0, after which the regression is fitted again
    examples: int  # the gaps that it is fitted to
    c: float  # the inverse of its penalty
    letter_scale: float  # the model's own labels are noisy, so the weights of single letters are held back
    sharpening: float  # what its log odds are multiplied by
    bonus: float  # the factor for each word, in a sample of the full size


_RAW_TEXT = _Schedule(passes=8, refits=(2, 5), examples=30_000, c=0.5, letter_scale=0.7, sharpening=1.0, bonus=1.7)
# A dictionary makes the model settle sooner, and favours long words, which the higher bonus offsets.
_DICTIONARY = _Schedule(passes=6, refits=(1, 3), examples=20_000, c=0.2, letter_scale=0.5, sharpening=1.1, bonus=2.3)
# In characters. It is enough for the regression and the common words; the last pass counts the rare ones.
_SAMPLE_SIZE = 2_000_000
# With little text the model splits rare words, and with much it glues common phrases. So the bonus for each word
# grows with the size of the sample, to this power.
_BONUS_GROWTH = 0.48
# Real labels can bear weights that are penalised less. Tuned on People's Daily with 1% of its labels.
_LABELLED_EXAMPLES, _LABELLED_C, _LABELLED_BONUS = 100_000, 10, 7.0


class BoundaryTrainer:
    """Trains on one corpus. The paper's model needs no ``nvbe``, and takes no ``known`` words."""

    def __init__(
        self,
        statistics: NgramStatistics,
        nvbe: np.ndarray,
        known: dictionary.KnownWords | None,
        text: np.ndarray,
        pool: Pool,
    ) -> None:
        self._statistics, self._nvbe, self._known = statistics, nvbe, known
        self._text, self._pool = text, pool
        self._is_general: bool | None = None  # what the dictionary is, which the first pass shows

    def from_labels(self, labelled: Segmented) -> BoundaryModel:
        statistics, pool = self._statistics, self._pool
        labelled_sample = Sample(statistics, labelled.text, _LABELLED_EXAMPLES, pool)
        examples, labels = labelled_sample.examples(), labelled.cuts[labelled_sample.example_gaps()]
        del labelled_sample
        if not statistics.extended:
            return BoundaryModel(statistics, fit_association_strengths(examples, labels))

        fitter = RegressionFitter(examples, statistics.letter_count, pool, c=_LABELLED_C, letter_scale=1.0)
        model = BoundaryModel(statistics, fitter.fit(labels))
        totals = count_corpus(model, self._text, pool).totals
        words = self._estimate(totals, _LABELLED_BONUS)
        correct_by_labels(words, node_evidence(statistics, self._nvbe, totals), *attested(statistics.trie, labelled))
        # The labels say how to cut at punctuation and between alphabets, so the corpus adds no units.
        return model._replace(words=words, units=self._units(pl.Series(dtype=pl.String)))

    def from_raw_text(self, acquired: Dictionary) -> BoundaryModel:
        """``acquired`` holds the words of ``words.tsv``."""
        statistics, pool = self._statistics, self._pool
        schedule = _DICTIONARY if self._known and self._known.is_long else _RAW_TEXT
        text = sample(self._text, _SAMPLE_SIZE)
        share = len(text) / len(self._text)
        bonus = schedule.bonus * (len(text) / _SAMPLE_SIZE) ** _BONUS_GROWTH

        looked_up = Sample(statistics, text, schedule.examples, pool)
        new_fitter = partial(RegressionFitter, c=schedule.c, letter_scale=schedule.letter_scale)
        preparing = pool.start(new_fitter, looked_up.examples(), statistics.letter_count, pool)
        first_labels = np.concatenate(list(looked_up.map(lambda piece: self._first_labels(piece, acquired))))
        in_sample = looked_up.nodes() if self._known else None
        fitter = preparing.result()
        model = BoundaryModel(statistics, fitter.fit(first_labels, schedule.sharpening))

        for number in track(range(schedule.passes), "self-training", schedule.passes, schedule.passes * len(text)):
            is_last = number == schedule.passes - 1
            result = looked_up.count(model, share, with_candidates=is_last and share == 1)
            model = model._replace(words=self._estimate(result.totals, bonus, None if is_last else in_sample))
            if number in schedule.refits:
                model = model._replace(regression=fitter.fit(result.labels, schedule.sharpening))
        del looked_up

        if share < 1:
            result = count_corpus(model, self._text, pool)
            model = model._replace(words=self._estimate(result.totals, bonus))
        found = corpus_units(result.joints, statistics.trie, result.totals.of_nodes, result.totals.words)
        return model._replace(units=self._units(found))

    def _first_labels(self, piece: LookedUpPiece, acquired: Dictionary) -> np.ndarray:
        """Each of the two methods misses boundaries more often than it adds them, so a cut of either counts."""
        by_entropy = entropy_cuts(piece.lookup.table, piece.lookup.rulings, self._nvbe)
        return (by_entropy | matched_cuts(acquired, piece.part.text))[piece.gaps]

    def _estimate(self, totals: CountTotals, bonus: float, wanted: np.ndarray | None = None) -> WordModel:
        """The next word model. With a large dictionary it pays to weigh only the ``wanted`` nodes."""
        evidence = node_evidence(self._statistics, self._nvbe, totals)
        known = self._known
        if known is None:
            return estimate(evidence, totals, bonus, self._pool)
        if self._is_general is None:
            self._is_general = dictionary.is_general(known, totals)
            dictionary.weigh_tags(known, totals)
        if wanted is None:
            wanted = np.ones(len(known.prior), np.bool_)
        model, unit = model_without_lexicon(totals, bonus, self._pool)
        weighing = Weighing(self._statistics.letter_of_code, wanted, self._is_general, unit, max(totals.words, 1.0))
        return with_known_weights(model, evidence, known, weighing, self._pool)

    def _units(self, from_corpus: pl.Series) -> Dictionary:
        """A list of terms is kept whole. So are the words of a general dictionary that the model cannot keep."""
        lists = [from_corpus]
        if self._known and self._is_general:
            lists += [self._known.kept, dictionary.words_with_marks(self._known)]
        elif self._known:
            lists.append(self._known.entries["word"])
        words = pl.concat(lists)
        return dictionary_of(words.filter(words.str.len_chars() > 1).unique(maintain_order=True))
