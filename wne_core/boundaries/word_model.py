"""Re-estimation of the boundaries with a word model and a spelling model.

A span w scores U(w) ** 0.5 * H(w) ** 0.75 * Q(w) * a bonus, and a segmentation scores the product of its spans:

- H, the spelling model: the probability of the length, times that of each character given its place in the word;
- U, the word model: w's ewf less one average occurrence, raised or lowered by its nVBE, backed off to H;
- Q, the regression's probability of no cut inside w and a cut at its end.

Forward-backward gives boundary probabilities and expected counts, and the counts give the next U and H.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.entropy import LOG_FREQUENCY
from wne_core.boundaries.predictor import LONGEST_WORD, Evidence, Reading, ruled
from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool
from wne_core.runtime.prefetch import prefetch
from wne_core.text.pieces import slices

SINGLE, FIRST, MIDDLE, LAST = range(4)
_UNIT = 2**20
_BACKOFF = 10_000
_SMOOTHING = 3000
# A string with a positive nVBE is credited with this share of its occurrences, so that it can come back once split.
_CREDIT = 0.2
_NEGLIGIBLE = 1e-4
_LABEL_PRIOR, _LABEL_POWER = 0.3, 4
_MOST_WEIGHT = 1e3


class WordModel(NamedTuple):
    """U(w) = lexicon[node] + backoff * H(w). ``spelling[letter, place]`` and ``lengths[n - 1]`` make up H."""

    lexicon: np.ndarray
    backoff: float
    spelling: np.ndarray
    lengths: np.ndarray


class Tally(NamedTuple):
    """Expected counts in fixed point: ``shares`` of the ``nodes``, of letters by place, and of lengths."""

    nodes: np.ndarray
    shares: np.ndarray
    spelling: np.ndarray
    lengths: np.ndarray


class Posterior(NamedTuple):
    """P(a boundary at j), and ``last[j, n - 1]`` = P(the word before j has n characters | a boundary at j)."""

    boundary: np.ndarray
    last: np.ndarray
    reach: np.ndarray


def posterior(model: WordModel | None, reading: Reading, regression: np.ndarray) -> Posterior:
    """Forward-backward. With no model, the spans have their probabilities under the regression alone."""
    size = len(regression)
    result = Posterior(np.zeros(size, np.float32), np.empty((size, LONGEST_WORD), np.float32), np.zeros(size, np.int8))
    # A forced join keeps a trace of probability, or a run longer than any word would have no segmentation.
    cut, joined = np.maximum(regression, np.float32(1e-12)), 1 - regression
    model = model or WordModel(np.zeros(0, np.float32), 1.0, np.ones((1, 4), np.float32), np.ones(LONGEST_WORD))
    spelling = model.spelling.take(reading.letters, axis=0, mode="clip")
    _forward(model, reading.table, spelling, cut, joined, np.ones(size), result)
    _backward(result)
    return result._replace(boundary=ruled(np.minimum(result.boundary, 1), reading.gaps))


def tally(result: Posterior, reading: Reading, own: slice, letters: int) -> Tally:
    """The expected counts of the words that start in ``own``."""
    room = int(result.reach.sum())
    counts = Tally(
        np.empty(room, np.int32),
        np.empty(room, np.int64),
        np.zeros((letters, 4), np.int64),
        np.zeros(LONGEST_WORD, np.int64),
    )
    size = _tally(result, reading, own.start, own.stop, counts)
    return counts._replace(nodes=counts.nodes[:size].copy(), shares=counts.shares[:size].copy())


class Totals:
    """The sum of tallies, and the model that they give. ``autonomy`` is each node's nVBE."""

    def __init__(
        self, evidence: Evidence, autonomy: np.ndarray, words: np.ndarray, is_known: np.ndarray | None = None
    ) -> None:
        self.is_known = is_known
        self.evidence, self.autonomy, self.words, letters = evidence, autonomy, words, int(evidence.letter.max()) + 1
        self.spelling, self.lengths = np.zeros((letters, 4), np.int64), np.zeros(LONGEST_WORD, np.int64)

    def add(self, counts: Tally) -> None:
        _accumulate(counts.nodes, counts.shares, self.words)
        self.spelling += counts.spelling
        self.lengths += counts.lengths

    def model(self, pool: Pool, share: float, bonus: float) -> WordModel:
        """``share`` is the part of the corpus that was tallied."""
        places, lengths = self.spelling / _UNIT, self.lengths / _UNIT
        seen = places.sum(1, keepdims=True)
        unigram = (seen + 0.5) / (seen + 0.5).sum()
        spelling = (places * (1 - 1 / np.maximum(seen, 1)) + _SMOOTHING * unigram) / (places.sum(0) + _SMOOTHING)
        total = (lengths.sum() + _BACKOFF) / bonus**2  # U carries the bonus
        lexicon = pool.zeros(len(self.words), np.float32)
        by_node = self.words, self.evidence.statistics, self.autonomy, self.evidence.trie.depth, lexicon
        pool.locally(
            lambda part: _weigh(*(array[part] for array in by_node), float(share), total), slices(len(lexicon), 2**17)
        )
        if self.is_known is not None:
            is_long = self.evidence.trie.depth > 1
            known = self.is_known & is_long
            lexicon[known] = 4 * (lexicon[known] + 0.3 * share * np.exp(self.evidence.statistics[known, 0]) / total)
            if self.is_known.sum() > 2000:
                lexicon[is_long & ~known] *= 0.03
        lengths = (lengths + 0.1) / (lengths + 0.1).sum()
        return WordModel(lexicon, _BACKOFF / total, spelling.astype(np.float32), lengths)

    def correct(self, model: WordModel, nodes: np.ndarray, occurrences: np.ndarray, as_word: np.ndarray) -> None:
        """Raise or lower U of the strings in a labelled text, by how often they are words there against the tallies."""
        share = np.minimum(1, self.words[nodes] / _UNIT / np.exp(self.evidence.statistics[nodes, LOG_FREQUENCY]))
        surprise = (as_word + _LABEL_PRIOR) / (occurrences * share + _LABEL_PRIOR)
        model.lexicon[nodes] = np.minimum(model.lexicon[nodes] * surprise**_LABEL_POWER, _MOST_WEIGHT)


@kernel
def _forward(
    model: WordModel,
    table: np.ndarray,
    spelling: np.ndarray,
    cut: np.ndarray,
    joined: np.ndarray,
    shrink: np.ndarray,
    result: Posterior,
) -> None:
    """``shrink[j]`` is the forward sum at j - 1 over that at j, which keeps every number in range."""
    for end in range(1, len(cut)):
        if len(model.lexicon):
            for ahead in range(3):
                prefetch(model.lexicon, table[ahead, min(end + 12, len(cut) - 1)])
        total, inside, carried, tail, length = 0.0, 1.0, np.float64(cut[end]), np.float64(spelling[end - 1, LAST]), 0
        scores = result.last[end]
        while length < min(LONGEST_WORD, end) and inside > _NEGLIGIBLE:
            start = end - length - 1
            score = carried
            if len(model.lexicon):
                spelt = model.lengths[length] * (tail * spelling[start, FIRST] if length else spelling[start, SINGLE])
                word = model.lexicon[table[length, start]] + model.backoff * spelt
                score *= np.sqrt(word * spelt * np.sqrt(spelt))
                tail *= spelling[start, MIDDLE] if length else 1
            if length == 0:
                unit = 1 / score
            scores[length] = min(score * unit, 1e30)
            total += scores[length]
            inside *= joined[start]
            carried *= joined[start] * shrink[start]
            length += 1
        result.reach[end], shrink[end] = length, unit / total
        for n in range(length):
            scores[n] *= 1 / total


@kernel
def _backward(result: Posterior) -> None:
    result.boundary[-1] = 1
    for end in range(len(result.boundary) - 1, 0, -1):
        if result.boundary[end] > 1e-15:
            for n in range(result.reach[end]):
                result.boundary[end - n - 1] += result.boundary[end] * result.last[end, n]


@kernel
def _tally(result: Posterior, reading: Reading, first: int, stop: int, counts: Tally) -> int:
    size = 0
    for end in range(first + 1, len(result.boundary)):
        for n in range(result.reach[end]):
            start, probability = end - n - 1, result.boundary[end] * result.last[end, n]
            if probability < 1e-3 or start < first or start >= stop or reading.table[0, start] + n == 0:
                continue
            share = np.int64(probability * _UNIT)
            counts.lengths[n] += share
            counts.spelling[reading.letters[start], FIRST if n else SINGLE] += share
            for place in range(start + 1, end):
                counts.spelling[reading.letters[place], MIDDLE if place < end - 1 else LAST] += share
            if reading.table[n, start]:
                counts.nodes[size], counts.shares[size] = reading.table[n, start], share
                size += 1
    return size


@kernel
def _accumulate(nodes: np.ndarray, shares: np.ndarray, words: np.ndarray) -> None:
    for k in range(len(nodes)):
        prefetch(words, nodes[min(k + 16, len(nodes) - 1)])
        words[nodes[k]] += shares[k]


@kernel
def _weigh(
    words: np.ndarray,
    statistics: np.ndarray,
    autonomy: np.ndarray,
    depth: np.ndarray,
    lexicon: np.ndarray,
    share: float,
    total: float,
) -> None:
    for node in range(len(words)):
        free = min(max(autonomy[node], -4), 4) if depth[node] > 1 else 0
        if words[node] or free > 0:
            ewf = words[node] / _UNIT
            occurrences = max(1.0, ewf, share * np.exp(statistics[node, LOG_FREQUENCY]))
            credit = _CREDIT * (occurrences - 1) if free > 0 else 0
            lexicon[node] = (ewf - ewf / occurrences + credit) * np.exp(free / 2) / total
