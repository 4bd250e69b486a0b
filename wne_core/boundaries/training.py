"""Training the boundary model: a regression on labels, then re-estimation with a word and a spelling model.

With no labels, the first ones are the cuts of ``words.tsv`` and of branching entropy together. The model is then
self-trained on a sample: each pass counts the words that it finds, and now and then the regression is fitted again
to its own cuts. A last pass counts the words of the whole corpus.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.boundaries import dictionary
from wne_core.boundaries.entropy import entropy_cuts
from wne_core.boundaries.estimation import CountTotals, correct_by_labels, estimate, node_evidence
from wne_core.boundaries.fitting import RegressionFitter, fit_association_strengths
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
    """``refits`` are the passes, from 0, after which the regression is fitted again. ``c`` is its inverse penalty."""

    passes: int
    refits: tuple[int, ...]
    examples: int
    c: float
    bonus: float


# These were tuned for word F on the gold sets that docs/boundaries.md names. A dictionary settles sooner.
_SAMPLE_SIZE = 2_000_000
_RAW_TEXT = _Schedule(passes=8, refits=(2, 5), examples=40_000, c=1, bonus=1.35)
_WITH_DICTIONARY = _Schedule(passes=6, refits=(1, 3), examples=20_000, c=0.5, bonus=1.6)
# With little text the model splits rare words, and with much it glues common phrases. So the bonus for each word
# grows with the size of the sample, to this power.
_BONUS_GROWTH = 0.4
# The model's own labels are noisy, so the weights of single letters are held back.
_LETTER_SCALE = 0.4
# Real labels can bear weights that are penalised less.
_LABELLED_EXAMPLES, _LABELLED_C, _LABELLED_BONUS = 100_000, 10, 5.0


class Knowledge(NamedTuple):
    """The user's dictionary: its words in the trie, all its ``words``, and those that are to be ``kept`` whole."""

    known: dictionary.KnownWords
    words: pl.Series
    kept: pl.Series


class BoundaryTrainer:
    """Trains on one corpus. The paper's model needs no ``nvbe``, and takes no ``knowledge``."""

    def __init__(
        self, statistics: NgramStatistics, nvbe: np.ndarray, knowledge: Knowledge | None, text: np.ndarray, pool: Pool
    ) -> None:
        self._statistics, self._nvbe, self._knowledge = statistics, nvbe, knowledge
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
        has_long_list = self._knowledge and len(self._knowledge.words) > dictionary.LONGEST_LIST_OF_TERMS
        schedule = _WITH_DICTIONARY if has_long_list else _RAW_TEXT
        text = sample(self._text, _SAMPLE_SIZE)
        share = len(text) / len(self._text)
        bonus = schedule.bonus * (len(text) / _SAMPLE_SIZE) ** _BONUS_GROWTH

        looked_up = Sample(statistics, text, schedule.examples, pool)
        examples = looked_up.examples()
        fitter = pool.start(
            lambda: RegressionFitter(examples, statistics.letter_count, pool, c=schedule.c, letter_scale=_LETTER_SCALE)
        )
        first_labels = np.concatenate(list(looked_up.map(lambda piece: self._first_labels(piece, acquired))))
        in_sample = looked_up.nodes() if self._knowledge else None
        model = BoundaryModel(statistics, fitter.result().fit(first_labels))

        for number in track(range(schedule.passes), "self-training", schedule.passes, schedule.passes * len(text)):
            is_last = number == schedule.passes - 1
            result = looked_up.count(model, share, with_candidates=is_last and share == 1)
            model = model._replace(words=self._estimate(result.totals, bonus, None if is_last else in_sample))
            if number in schedule.refits:
                model = model._replace(regression=fitter.result().fit(result.labels))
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
        if self._knowledge is None:
            return estimate(evidence, totals, bonus, self._pool)
        known = self._knowledge.known
        if self._is_general is None:
            self._is_general = dictionary.is_general(known, totals)
        if wanted is None:
            wanted = np.ones(len(known.prior), np.bool_)
        return dictionary.estimate_with_dictionary(
            self._statistics,
            evidence,
            totals,
            bonus,
            self._pool,
            prior=known.prior,
            wanted=wanted,
            general=self._is_general,
        )

    def _units(self, from_corpus: pl.Series) -> Dictionary:
        lists = [from_corpus]
        if self._knowledge and self._is_general:
            lists += [self._knowledge.kept, dictionary.with_marks(self._knowledge.words)]
        elif self._knowledge:
            lists.append(self._knowledge.words)
        words = pl.concat(lists)
        return dictionary_of(words.filter(words.str.len_chars() > 1).unique(maintain_order=True))
