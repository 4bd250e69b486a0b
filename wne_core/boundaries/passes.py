"""Passes over a text in which the model counts its own words: the E step of self-training."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from wne_core.boundaries.estimation import CountTotals
from wne_core.boundaries.fitting import Examples, examples_at
from wne_core.boundaries.lookup import Lookup, NgramStatistics, look_up
from wne_core.boundaries.model import BoundaryModel, pieces_for
from wne_core.boundaries.regression import Regression, predict
from wne_core.boundaries.rules import FREE
from wne_core.boundaries.units import NO_CANDIDATES, JointCounts, unit_candidates
from wne_core.boundaries.word_model import ExpectedCounts, expected_counts, forward_backward
from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import Piece, Window, window

T = TypeVar("T")


class PassResult(NamedTuple):
    """``labels`` are the model's cuts at a sample's example gaps."""

    totals: CountTotals
    labels: np.ndarray
    joints: JointCounts


class _PieceResult(NamedTuple):
    counts: ExpectedCounts
    labels: np.ndarray
    candidates: np.ndarray


class LookedUpPiece:
    """A piece of text with all that several passes can share.

    ``gaps`` are its examples: this ``share`` of its characters, drawn from the gaps that no rule decides.
    """

    def __init__(self, part: Window, lookup: Lookup, share: float = 0) -> None:
        self.part, self.lookup = part, lookup
        self.gaps = np.zeros(0, np.int64)
        if share:
            free = np.flatnonzero(lookup.rulings[part.own] == FREE) + part.own.start
            shuffled = np.random.default_rng(part.start + part.own.start).permutation(free)
            self.gaps = np.sort(shuffled[: round(share * (part.own.stop - part.own.start))])
        self._regression: Regression | None = None
        self._predicted = np.zeros(0, np.float32)

    def count(self, model: BoundaryModel, *, with_candidates: bool) -> _PieceResult:
        if model.regression is not self._regression:
            self._regression = model.regression
            self._predicted = predict(model.statistics, model.regression, self.lookup)
        posterior = forward_backward(model.words, self.lookup, self._predicted)
        counts = expected_counts(posterior, self.lookup, self.part.own, model.statistics.letter_count)
        cuts = posterior.boundary > 0.5
        candidates = NO_CANDIDATES
        if with_candidates:
            candidates = unit_candidates(self.part.text, self.lookup, cuts, self.part.own)
        return _PieceResult(counts, cuts[self.gaps], candidates)


class Sample:
    """A text that is looked up once, for the regression's examples and for many passes.

    It is a few million characters at most, so it stays on this machine's threads even with a cluster.
    """

    def __init__(self, statistics: NgramStatistics, text: np.ndarray, examples: int, pool: Pool) -> None:
        self._statistics, self._pool = statistics, pool

        def prepare(piece: Piece) -> LookedUpPiece:
            part = window(text, piece)
            return LookedUpPiece(part, look_up(statistics, part.text, pool.zeros), examples / len(text))

        self.pieces = pool.locally(prepare, pieces_for(statistics, text))

    def map(self, work: Callable[[LookedUpPiece], T]) -> Iterator[T]:
        """The result for each piece, in order and as soon as it is there."""
        return self._pool.map_locally(work, self.pieces)

    def examples(self) -> Examples:
        by_piece = list(self.map(lambda piece: examples_at(self._statistics, piece.lookup, piece.gaps)))
        return Examples(*(np.concatenate(arrays) for arrays in zip(*by_piece, strict=True)))

    def example_gaps(self) -> np.ndarray:
        """Their places in the whole text."""
        return np.concatenate([piece.part.start + piece.gaps for piece in self.pieces])

    def nodes(self) -> np.ndarray:
        """For each node of the trie, whether it occurs here."""
        occurs = np.zeros(len(self._statistics.values), np.bool_)
        self._pool.locally(lambda piece: _mark(piece.lookup.table, occurs), self.pieces)
        return occurs

    def count(self, model: BoundaryModel, share: float, *, with_candidates: bool) -> PassResult:
        """One pass. The sample is this ``share`` of the corpus."""
        results = self.map(lambda piece: piece.count(model, with_candidates=with_candidates))
        return _summed(results, CountTotals(self._statistics, share, self._pool))


def count_corpus(model: BoundaryModel, text: np.ndarray, pool: Pool) -> PassResult:
    """One pass over a text of any size."""
    results = pool.track("re-estimating", len(text), _count_piece, pieces_for(model.statistics, text), text, model)
    return _summed(results, CountTotals(model.statistics, 1.0, pool))


def _count_piece(piece: Piece, text: np.ndarray, model: BoundaryModel) -> _PieceResult:
    part = window(text, piece)
    return LookedUpPiece(part, look_up(model.statistics, part.text)).count(model, with_candidates=True)


def _summed(results: Iterable[_PieceResult], totals: CountTotals) -> PassResult:
    labels = []
    joints = JointCounts()
    for result in results:
        totals.add(result.counts)
        labels.append(result.labels)
        joints.add(result.candidates)
    return PassResult(totals, np.concatenate(labels), joints)


@kernel
def _mark(table: np.ndarray, occurs: np.ndarray) -> None:
    for nodes in table:
        for node in nodes:
            if node:
                occurs[node] = True
