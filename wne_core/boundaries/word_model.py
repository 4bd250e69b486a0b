"""The word model, and forward-backward over all the ways to cut a text.

A span w scores U(w) ** 0.5 * H(w) ** 0.75 * Q(w), and a segmentation scores the product of its spans:

- H, the spelling model: the probability of w's length, times that of each character given its place in the word;
- U, the word model: w's weight in the lexicon, backed off to H;
- Q, the regression's probability of no cut inside w and a cut at its end.

The three are learnt from the same text, so their powers were tuned on the gold sets and do not add up to 1.
Forward-backward gives boundary probabilities and expected counts; ``estimation`` turns those into the next U and H.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.lookup import LONGEST_SPAN, Lookup
from wne_core.boundaries.rules import with_rulings
from wne_core.runtime.jit import kernel
from wne_core.runtime.prefetch import prefetch

# The places of a character in a word.
SINGLE, FIRST, MIDDLE, LAST = range(4)
PLACES = 4
# Expected counts are integers in this unit, so that their sums do not depend on the order of adding.
COUNT_UNIT = 2**20
# The highest weight in a lexicon. A long known word comes near it, as its weight makes up for a tiny H.
MOST_WEIGHT = 1e30
# A span is left out when the regression gives less than this to there being no cut inside it.
_NEGLIGIBLE_SPAN = 1e-4
# A word is not counted at a place where it is less probable than this.
_NEGLIGIBLE_COUNT = 1e-3
# A forced join keeps this much probability of a cut, or a run longer than any span would have no segmentation.
_TRACE_OF_CUT = 1e-12
# Limits that keep float32 from overflowing, and from the slow arithmetic of numbers near 0.
_MOST_RATIO, _LEAST_PROBABILITY = 1e30, 1e-15
_PREFETCH_DISTANCE, _PREFETCHED_LENGTHS = 12, 3


class WordModel(NamedTuple):
    """U(w) = lexicon[w's node] + backoff * H(w).

    H is made of ``lengths[n - 1]``, the probability of n characters, and of ``spelling[letter, place]``.
    """

    lexicon: np.ndarray
    backoff: float
    spelling: np.ndarray
    lengths: np.ndarray


class Posterior(NamedTuple):
    """``boundary[j]`` is P(a boundary at gap j).

    ``last_word[j, n - 1]`` is P(the word before j has n characters | a boundary at j), for n up to ``reach[j]``.
    """

    boundary: np.ndarray
    last_word: np.ndarray
    reach: np.ndarray


class ExpectedCounts(NamedTuple):
    """In ``COUNT_UNIT``: of the word ``nodes[k]`` in ``of_nodes[k]``, of each letter by place, and of each length.

    A node is listed once for each occurrence.
    """

    nodes: np.ndarray
    of_nodes: np.ndarray
    spelling: np.ndarray
    lengths: np.ndarray


# With this one, spans have their probabilities under the regression alone.
_NO_MODEL = WordModel(np.zeros(0, np.float32), 1.0, np.ones((1, PLACES), np.float32), np.ones(LONGEST_SPAN))


def forward_backward(model: WordModel | None, lookup: Lookup, predicted: np.ndarray) -> Posterior:
    """``predicted`` is the regression's probability of a boundary at each gap."""
    size = len(predicted)
    boundary = np.zeros(size, np.float32)
    posterior = Posterior(boundary, np.empty((size, LONGEST_SPAN), np.float32), np.zeros(size, np.int8))
    _forward(model or _NO_MODEL, lookup.table, lookup.letters, predicted, np.ones(size), posterior)
    _backward(posterior)
    return posterior._replace(boundary=with_rulings(np.minimum(boundary, 1), lookup.rulings))


def expected_counts(posterior: Posterior, lookup: Lookup, own: slice, letter_count: int) -> ExpectedCounts:
    """Those of the words that start in ``own``."""
    room = int(posterior.reach.sum())
    counts = ExpectedCounts(
        nodes=np.empty(room, np.int32),
        of_nodes=np.empty(room, np.int32),
        spelling=np.zeros((letter_count, PLACES), np.int64),
        lengths=np.zeros(LONGEST_SPAN, np.int64),
    )
    size = _count(posterior, lookup.table, lookup.letters, own.start, own.stop, counts)
    return counts._replace(nodes=counts.nodes[:size].copy(), of_nodes=counts.of_nodes[:size].copy())


@kernel
def _forward(
    model: WordModel,
    table: np.ndarray,
    letters: np.ndarray,
    predicted: np.ndarray,
    ratios: np.ndarray,
    posterior: Posterior,
) -> None:
    """Fill in ``last_word`` and ``reach``.

    With a(j) for the sum of the scores of all segmentations up to gap j, ``ratios[j]`` becomes a(j - 1) / a(j).
    The sums themselves would underflow.
    """
    has_words = len(model.lexicon) > 0
    for end in range(1, len(predicted)):
        inner_spelling = 1.0  # the part of H for the characters after the first
        if has_words:
            inner_spelling = np.float64(model.spelling[letters[end - 1], LAST])
            for row in range(_PREFETCHED_LENGTHS):
                prefetch(model.lexicon, table[row, min(end + _PREFETCH_DISTANCE, len(predicted) - 1)])

        uncut = 1.0  # the regression's probability of no cut inside the span
        context = max(np.float64(predicted[end]), _TRACE_OF_CUT)  # Q times a(start) / a(end - 1)
        scale = 1.0  # scores are kept relative to that of the single character
        total = 0.0
        row = 0  # the span's length less 1
        while row < min(LONGEST_SPAN, end) and uncut > _NEGLIGIBLE_SPAN:
            start = np.uint64(end - row - 1)  # unsigned indices need no test for negative ones
            score = context
            if has_words:
                letter = np.uint32(letters[start])
                if row == 0:
                    spelling = model.lengths[row] * model.spelling[letter, SINGLE]
                else:
                    spelling = model.lengths[row] * inner_spelling * model.spelling[letter, FIRST]
                    inner_spelling *= model.spelling[letter, MIDDLE]
                word = model.lexicon[np.uint32(table[row, start])] + model.backoff * spelling
                score *= np.sqrt(word * spelling * np.sqrt(spelling))
            if row == 0:
                scale = 1 / score
            posterior.last_word[end, row] = min(score * scale, _MOST_RATIO)
            total += posterior.last_word[end, row]
            uncut *= 1 - predicted[start]
            context *= (1 - predicted[start]) * ratios[start]
            row += 1

        posterior.reach[end] = row
        ratios[end] = scale / total
        for shorter in range(row):
            posterior.last_word[end, shorter] *= 1 / total


@kernel
def _backward(posterior: Posterior) -> None:
    """Each boundary passes its probability on to the starts of the words that can end there."""
    boundary = posterior.boundary
    boundary[-1] = 1
    for end in range(len(boundary) - 1, 0, -1):
        if boundary[end] > _LEAST_PROBABILITY:
            for row in range(posterior.reach[end]):
                boundary[np.uint64(end - row - 1)] += boundary[end] * posterior.last_word[end, row]


@kernel
def _count(
    posterior: Posterior, table: np.ndarray, letters: np.ndarray, first: int, stop: int, counts: ExpectedCounts
) -> int:
    """Count the words that start from ``first`` to ``stop``, and return how many nodes were listed."""
    listed = 0
    for end in range(first + 1, len(posterior.boundary)):
        if posterior.boundary[end] < _NEGLIGIBLE_COUNT:
            continue
        for row in range(posterior.reach[end]):
            start = end - row - 1
            probability = posterior.boundary[end] * posterior.last_word[end, row]
            if probability < _NEGLIGIBLE_COUNT or not first <= start < stop:
                continue
            node = table[row, start]
            if row == 0 and node == 0:
                continue  # a line end, or a character that the corpus has once
            count = np.int64(probability * COUNT_UNIT)
            counts.lengths[row] += count
            if row == 0:
                counts.spelling[letters[start], SINGLE] += count
            else:
                counts.spelling[letters[start], FIRST] += count
                counts.spelling[letters[end - 1], LAST] += count
                for place in range(start + 1, end - 1):
                    counts.spelling[letters[place], MIDDLE] += count
            counts.nodes[listed] = node
            counts.of_nodes[listed] = count
            listed += node != 0
    return listed
