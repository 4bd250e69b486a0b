"""The word model that a pass's expected counts give: the M step of self-training.

For a string w with the expected count ewf, which occurs n times, the weight in the lexicon is

    (ewf - ewf / n + 0.2 * (n - 1) if its nVBE is positive) * exp(0.7 * nVBE) * bonus ** 2 / (N + 10,000),

where N is the expected number of words. Taking one average occurrence away keeps a rare string from being its own
evidence. The second term lets a likely word come back after a pass has split it everywhere. The remaining
10,000 / (N + 10,000) goes to the spelling model. With a dictionary, ``known_weights`` has other formulas.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.entropy import LOG_FREQUENCY
from wne_core.boundaries.lookup import LONGEST_SPAN, NgramStatistics
from wne_core.boundaries.word_model import COUNT_UNIT, PLACES, ExpectedCounts, WordModel
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.runtime.prefetch import prefetch
from wne_core.text.pieces import slices

# These were tuned for word F on the gold sets that docs/boundaries.md names.
_BACKOFF_COUNT = 10_000
_CREDITED_SHARE = 0.2
_NVBE_POWER = 0.7
_MOST_NVBE = 4
# How many characters' worth of the plain letter frequencies smooth each place of the spelling model.
_SPELLING_SMOOTHING = 3000
# Labels multiply a weight by ((times a word + prior) / (times expected + prior)) ** power, up to a limit.
_LABEL_PRIOR, _LABEL_POWER, _MOST_LABEL_WEIGHT = 0.3, 4, 1e3
NODES_PER_TASK = 2**16
_PREFETCH_DISTANCE = 16


class CountTotals:
    """The sum of the expected counts of one pass, in ``COUNT_UNIT``. The pass covers this ``share`` of the corpus."""

    def __init__(self, statistics: NgramStatistics, share: float, pool: Pool) -> None:
        self.share = share
        self.of_nodes = pool.zeros(len(statistics.values), np.int64)
        self.spelling = np.zeros((statistics.letter_count, PLACES), np.int64)
        self.lengths = np.zeros(LONGEST_SPAN, np.int64)

    def add(self, counts: ExpectedCounts) -> None:
        _accumulate(counts.nodes, counts.of_nodes, self.of_nodes)
        self.spelling += counts.spelling
        self.lengths += counts.lengths

    @property
    def words(self) -> float:
        """N, the expected number of words."""
        return float(self.lengths.sum() / COUNT_UNIT)


class NodeEvidence(NamedTuple):
    """What is known of each node. ``share`` is the part of the corpus that ``counts`` are from."""

    counts: np.ndarray
    statistics: np.ndarray
    nvbe: np.ndarray
    depth: np.ndarray
    share: float


def node_evidence(statistics: NgramStatistics, nvbe: np.ndarray, totals: CountTotals) -> NodeEvidence:
    return NodeEvidence(totals.of_nodes, statistics.values, nvbe, statistics.trie.depth, totals.share)


def model_without_lexicon(totals: CountTotals, bonus: float, pool: Pool) -> tuple[WordModel, float]:
    """A model whose lexicon is all zeros, and the weight there of one occurrence.

    ``bonus`` multiplies the score of every word, so a higher one gives more and shorter words.
    """
    by_place = totals.spelling / COUNT_UNIT
    by_letter = by_place.sum(1, keepdims=True)
    letter_frequency = (by_letter + 0.5) / (by_letter + 0.5).sum()
    less_one_occurrence = by_place * (1 - 1 / np.maximum(by_letter, 1))
    smoothed = less_one_occurrence + _SPELLING_SMOOTHING * letter_frequency
    spelling = smoothed / (by_place.sum(0) + _SPELLING_SMOOTHING)
    by_length = totals.lengths / COUNT_UNIT + 0.1  # no length is impossible

    unit = bonus**2 / (totals.words + _BACKOFF_COUNT)  # squared, as a span scores the square root of U
    lexicon = pool.zeros(len(totals.of_nodes), np.float32)
    return WordModel(lexicon, _BACKOFF_COUNT * unit, spelling.astype(np.float32), by_length / by_length.sum()), unit


def estimate(evidence: NodeEvidence, totals: CountTotals, bonus: float, pool: Pool) -> WordModel:
    model, unit = model_without_lexicon(totals, bonus, pool)

    def weigh(nodes: slice) -> None:
        _weigh(evidence, nodes.start, nodes.stop, unit, model.lexicon)

    pool.locally(weigh, slices(len(model.lexicon), NODES_PER_TASK))
    return model


def correct_by_labels(
    model: WordModel, evidence: NodeEvidence, nodes: np.ndarray, occurrences: np.ndarray, as_word: np.ndarray
) -> None:
    """Raise or lower the weights of the ``nodes`` of a labelled text, by how often they are words there."""
    frequency = np.exp(evidence.statistics[nodes, LOG_FREQUENCY])
    expected = occurrences * np.minimum(1, evidence.counts[nodes] / COUNT_UNIT / frequency)
    factor = ((as_word + _LABEL_PRIOR) / (expected + _LABEL_PRIOR)) ** _LABEL_POWER
    before = model.lexicon[nodes]
    model.lexicon[nodes] = np.minimum(before * factor, np.maximum(before, _MOST_LABEL_WEIGHT))


@inlined
def clipped_nvbe(evidence: NodeEvidence, node: int) -> float:
    """A single character has no inside for the entropy to fall in, so it gets 0."""
    return min(max(evidence.nvbe[node], -_MOST_NVBE), _MOST_NVBE) if evidence.depth[node] > 1 else 0


@inlined
def credited_count(evidence: NodeEvidence, node: int, credit: float) -> float:
    """The ewf less one average occurrence; with this share of the other occurrences added if the nVBE is positive."""
    is_credited = clipped_nvbe(evidence, node) > 0
    if evidence.counts[node] == 0 and not is_credited:
        return 0.0
    ewf = evidence.counts[node] / COUNT_UNIT
    occurrences = max(1.0, ewf, evidence.share * np.exp(evidence.statistics[node, LOG_FREQUENCY]))
    return ewf - ewf / occurrences + (credit * (occurrences - 1) if is_credited else 0)


@inlined
def weight_from_corpus(evidence: NodeEvidence, node: int) -> float:
    """The formula at the top, in occurrences."""
    count = credited_count(evidence, node, _CREDITED_SHARE)
    return count * np.exp(_NVBE_POWER * clipped_nvbe(evidence, node)) if count else 0.0


@kernel
def _accumulate(nodes: np.ndarray, counts: np.ndarray, totals: np.ndarray) -> None:
    for k in range(len(nodes)):
        prefetch(totals, nodes[min(k + _PREFETCH_DISTANCE, len(nodes) - 1)])
        totals[nodes[k]] += counts[k]


@kernel
def _weigh(evidence: NodeEvidence, first: int, stop: int, unit: float, lexicon: np.ndarray) -> None:
    for node in range(first, min(stop, len(lexicon))):
        lexicon[node] = weight_from_corpus(evidence, node) * unit
