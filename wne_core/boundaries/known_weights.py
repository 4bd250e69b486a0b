"""The weights of the word model when there is a dictionary. They replace those of ``estimation``, in its terms.

A known word of two or more characters has u = 0.75 * (ewf * exp(0.6 * nVBE) + 2 * prior) * unit, where ``unit`` is the
weight of one occurrence. Its weight is u * (u / H) ** 0.75, which spares it half of what the spelling model H would
charge for its length.

If the dictionary is a general one, an unknown string has its usual weight times a penalty, of at most 1:

    0.0004 * (1 + ewf / N / 0.0001) * exp(3 * its share of the occurrences of its prefix) * max(1, lift / 20) ** 2

So the penalty fades for a string that is common, for a bound stem with its ending, and for one whose parts meet far
more often than by chance (the lift, at its weakest split). That is how slang and names still come out whole.
A number with its counter, such as 2010年, would pass all three tests, so it gets no weight unless it is known.

Dictionaries list many phrases. So any weight is then divided by (1 + p / 0.007) ** 4, where p is the share of all
words that the rarer of the string's two parts makes up, at the split where that is highest.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.dictionary import KnownWords
from wne_core.boundaries.entropy import LOG_FREQUENCY
from wne_core.boundaries.estimation import (
    NODES_PER_TASK,
    NodeEvidence,
    clipped_nvbe,
    credited_count,
    weight_from_corpus,
)
from wne_core.boundaries.lookup import LONGEST_SPAN
from wne_core.boundaries.word_model import COUNT_UNIT, FIRST, LAST, MIDDLE, MOST_WEIGHT, SINGLE, WordModel
from wne_core.ngrams.trie import Trie, find
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import slices

# The constants of the formulas above. They were tuned for word F on the gold sets that docs/boundaries.md names. The
# credit and the lift cost a little there, and are set so that Weibo's slang stays as whole as with no dictionary.
_KNOWN_FACTOR = 0.75
_KNOWN_NVBE_POWER = 0.6
_PRIOR_COUNT = 2.0
_SPELLING_RELIEF = 0.75
_UNKNOWN_CREDIT = 0.1
_UNKNOWN_NVBE_POWER = 0.5
_UNKNOWN_PENALTY = 0.0004
_COMMON_SHARE = 1e-4
_BOUND_POWER = 3.0
_CHANCE_LIFT = 20.0
_COMMON_PART = 0.007
# The penalty of a string that has no weight of its own, and only the back-off to the spelling model.
_BACKOFF_PENALTY = 0.003


class Weighing(NamedTuple):
    """``unit`` is the weight of one occurrence, and ``words`` is N. Only the nodes in ``wanted`` get a weight."""

    letter_of_code: np.ndarray
    wanted: np.ndarray
    is_general: bool
    unit: float
    words: float


class _String(NamedTuple):
    """A node, the nodes of its prefixes from the shortest, and its characters."""

    node: int
    prefixes: np.ndarray
    characters: np.ndarray


def with_known_weights(
    model: WordModel, evidence: NodeEvidence, known: KnownWords, weighing: Weighing, pool: Pool
) -> WordModel:
    """Fill in the empty lexicon of ``model``."""

    def weigh(nodes: slice) -> None:
        scratch = np.empty((2, LONGEST_SPAN), np.int32)
        _weigh(evidence, known.trie, known.prior, weighing, nodes.start, nodes.stop, scratch, model)

    pool.locally(weigh, slices(len(model.lexicon), NODES_PER_TASK))
    if not weighing.is_general:
        return model
    # A single character is no unknown word, so it gets in the lexicon what it loses of the back-off.
    backoff = _BACKOFF_PENALTY * model.backoff
    singles = np.flatnonzero(known.trie.depth == 1)
    letters = weighing.letter_of_code[known.trie.character[singles]]
    model.lexicon[singles] += (model.backoff - backoff) * model.lengths[0] * model.spelling[letters, SINGLE]
    return model._replace(backoff=backoff)


@inlined
def _spelling_of(model: WordModel, letter_of_code: np.ndarray, characters: np.ndarray) -> float:
    """H, for two or more characters."""
    probability = model.lengths[len(characters) - 1]
    for place in range(len(characters)):
        letter = letter_of_code[min(characters[place], len(letter_of_code) - 1)]
        if place == 0:
            probability *= model.spelling[letter, FIRST]
        elif place < len(characters) - 1:
            probability *= model.spelling[letter, MIDDLE]
        else:
            probability *= model.spelling[letter, LAST]
    return probability


@inlined
def _known_weight(evidence: NodeEvidence, weighing: Weighing, string: _String, prior: float, model: WordModel) -> float:
    count = _PRIOR_COUNT * prior
    if evidence.counts[string.node]:
        ewf = evidence.counts[string.node] / COUNT_UNIT
        count += ewf * np.exp(_KNOWN_NVBE_POWER * clipped_nvbe(evidence, string.node))
    weight = _KNOWN_FACTOR * count * weighing.unit
    return weight * (weight / _spelling_of(model, weighing.letter_of_code, string.characters)) ** _SPELLING_RELIEF


@inlined
def _is_digit(character: int) -> bool:
    return ord("0") <= character <= ord("9") or ord("０") <= character <= ord("９")


@inlined
def _unknown_weight(evidence: NodeEvidence, trie: Trie, weighing: Weighing, string: _String) -> float:
    if _is_digit(string.characters[0]) and not _is_digit(string.characters[-1]):
        return 0.0
    node, statistics = string.node, evidence.statistics
    frequency = statistics[node, LOG_FREQUENCY]
    by_chance = 0.0  # the log of the product of the frequencies of the two parts, where that is highest
    for split in range(1, len(string.characters)):
        first, second = string.prefixes[split - 1], find(trie.slots, string.characters[split:])
        by_chance = max(by_chance, statistics[first, LOG_FREQUENCY] + statistics[second, LOG_FREQUENCY])
    lift = np.exp(frequency - by_chance) * weighing.words / evidence.share
    share_of_prefix = np.exp(min(frequency - statistics[trie.parent[node], LOG_FREQUENCY], 0))

    penalty = _UNKNOWN_PENALTY * (1 + evidence.counts[node] / COUNT_UNIT / weighing.words / _COMMON_SHARE)
    penalty *= np.exp(_BOUND_POWER * share_of_prefix) * max(1, lift / _CHANCE_LIFT) ** 2
    count = credited_count(evidence, node, _UNKNOWN_CREDIT) * np.exp(_UNKNOWN_NVBE_POWER * clipped_nvbe(evidence, node))
    return count * min(penalty, 1) * weighing.unit


@inlined
def _rarer_part(counts: np.ndarray, trie: Trie, string: _String, negligible: float) -> float:
    """The expected count of the rarer of two parts, at the split where that is highest; 0 if it is ``negligible``."""
    best = 0.0
    for split in range(1, len(string.characters)):
        first = counts[string.prefixes[split - 1]] / COUNT_UNIT
        if first > max(best, negligible):  # most splits end here, and need no look-up
            second = counts[find(trie.slots, string.characters[split:])] / COUNT_UNIT
            best = max(best, min(first, second))
    return best


@kernel
def _weigh(
    evidence: NodeEvidence,
    trie: Trie,
    prior: np.ndarray,
    weighing: Weighing,
    first: int,
    stop: int,
    scratch: np.ndarray,
    model: WordModel,
) -> None:
    common_part = _COMMON_PART * weighing.words
    for node in range(first, min(stop, len(model.lexicon))):
        if not weighing.wanted[node]:
            continue
        length, is_known = trie.depth[node], prior[node] > 0
        if length <= 1 or not (is_known or weighing.is_general):
            model.lexicon[node] = weight_from_corpus(evidence, node) * weighing.unit
            continue
        if length > LONGEST_SPAN or not (is_known or credited_count(evidence, node, _UNKNOWN_CREDIT) > 0):
            continue

        string = _String(node, scratch[0, :length], scratch[1, :length])
        prefix = node
        for place in range(length - 1, -1, -1):
            string.prefixes[place] = prefix
            string.characters[place] = trie.character[prefix]
            prefix = trie.parent[prefix]

        if is_known:
            weight = _known_weight(evidence, weighing, string, prior[node], model)
        else:
            weight = _unknown_weight(evidence, trie, weighing, string)
        if weighing.is_general:
            weight /= (1 + _rarer_part(evidence.counts, trie, string, common_part / 100) / common_part) ** 4
        model.lexicon[node] = min(weight, MOST_WEIGHT)
