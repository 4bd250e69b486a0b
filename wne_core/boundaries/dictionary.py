"""The user's dictionary as evidence: its words join the trie, and it decides how the word model weighs a string.

With ewf for a string's expected count, and ``unit`` for the weight of one occurrence (see ``estimation``):

    known:    u = 1.5 * (ewf * exp(0.6 * nVBE) + prior count) * unit,  and its weight is u * (u / H) ** 0.75
    unknown:  (ewf - ewf / n) * exp(0.8 * nVBE) * unit * (0.001 + 10 * ewf / N)

The factor (u / H) ** 0.75 spares a known word half of what the spelling model H would charge for its length. An
unknown string pays a penalty that fades as it gets commoner, so that slang and names still come out whole. Either
weight is lowered if the string is two common words side by side, since dictionaries list many phrases.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.boundaries.entropy import IMPOSSIBLE_NVBE, IS_KNOWN
from wne_core.boundaries.estimation import (
    NODES_PER_TASK,
    CountTotals,
    NodeEvidence,
    clipped_nvbe,
    model_without_lexicon,
    occurrences_of,
    weight_from_corpus,
)
from wne_core.boundaries.lookup import LONGEST_SPAN, NgramStatistics
from wne_core.boundaries.word_model import COUNT_UNIT, FIRST, LAST, MIDDLE, MOST_WEIGHT, WordModel
from wne_core.ngrams.trie import Allocator, Trie, TrieBuilder, find
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.pool import Pool
from wne_core.text.pieces import slices

# A list up to this long is taken for the user's own terms, which are kept whole. Tokenizers' dictionaries have 60,000
# entries or more, and many of them are phrases that no standard of segmentation would keep.
LONGEST_LIST_OF_TERMS = 20_000
# A dictionary is a general one if it has this share of the words of two or more characters that the first pass finds.
# Only then is a string's absence from it any evidence. General ones have a half or more, and lists of terms a tenth.
_LEAST_COVERAGE = 0.25

# These were tuned for word F on the gold sets that docs/boundaries.md names.
_PRIOR_COUNT = 2.0
_KNOWN_FACTOR = 1.5
_KNOWN_NVBE_POWER = 0.6
_SPELLING_RELIEF = 0.75
_UNKNOWN_NVBE_POWER = 0.8
_UNKNOWN_FACTOR = 0.001
_COMMON_UNKNOWN = 1e-4  # an unknown string that makes up this share of all words has its factor doubled
_UNKNOWN_BACKOFF = 0.003  # the factor for strings that the lexicon lacks
_COMMON_PART, _COMMON_PART_POWER = 0.01, 4.0
_FREE_PART_POWER = 0.6
# A listed frequency scales the prior count by its ratio to the median, to this power and within these limits.
_FREQUENCY_POWER, _FREQUENCY_LIMITS = 0.5, (0.1, 30)

# What a word of a sorted list adds to a trie, on average; a poor guess only costs time.
_NODES_PER_ENTRY = 2.5


class KnownWords(NamedTuple):
    """The trie of the corpus's n-grams with the known words added, and each node's prior count: 0 if it is unknown."""

    trie: Trie
    prior: np.ndarray


def with_known_words(trie: Trie, entries: pl.DataFrame, zeros: Allocator) -> KnownWords:
    """``entries`` has the columns word and frequency. The nodes of ``trie`` keep their numbers."""
    entries = entries.filter(pl.col("word").str.len_chars() <= LONGEST_SPAN)
    builder = TrieBuilder.extending(trie, int(_NODES_PER_ENTRY * len(entries)), zeros)
    nodes = builder.add(entries["word"])
    frequency = pl.col("frequency")
    ratio = (frequency / frequency.filter(frequency > 0).median()) ** _FREQUENCY_POWER
    prior = zeros(builder.size, np.float32)
    prior[nodes] = entries.select(_PRIOR_COUNT * ratio.clip(*_FREQUENCY_LIMITS).fill_null(1)).to_series().to_numpy()
    return KnownWords(builder.trie, prior)


def widened(known: KnownWords, values: np.ndarray, nvbe: np.ndarray, zeros: Allocator) -> tuple[np.ndarray, np.ndarray]:
    """The statistics and the nVBE with rows for the added nodes, and the statistics with their column ``IS_KNOWN``."""
    counted = len(values)
    all_values = zeros((len(known.prior), IS_KNOWN + 1), np.float32)
    all_values[:counted, :IS_KNOWN] = values
    all_values[:, IS_KNOWN] = known.prior > 0
    all_nvbe = zeros(len(known.prior), np.float32)
    all_nvbe[:counted] = nvbe
    all_nvbe[counted:][known.trie.depth[counted:] > 1] = IMPOSSIBLE_NVBE
    return all_values, all_nvbe


def is_general(known: KnownWords, totals: CountTotals) -> bool:
    """Whether the dictionary covers the language, and is not just a list of terms."""
    if np.count_nonzero(known.prior) <= LONGEST_LIST_OF_TERMS:
        return False
    of_known = totals.of_nodes[(known.prior > 0) & (known.trie.depth > 1)].sum()
    return bool(of_known >= _LEAST_COVERAGE * totals.lengths[1:].sum())


def with_marks(words: pl.Series) -> pl.Series:
    """The words that the rules or the regression would cut: those with inner punctuation, or in two alphabets."""
    candidates = words.filter(words.str.contains(r"[\p{P}\p{S}\p{Cased}]"))
    has_mark = candidates.str.contains(r"^[\p{L}\p{N}].*[\p{P}\p{S}].*[\p{L}\p{N}\p{M}]$|^[\p{L}\p{N}]+[+#]+$")
    is_mixed = candidates.str.contains(r"\p{Cased}\p{Lo}|[\p{Lo}\p{N}]\p{Cased}")
    return candidates.filter(has_mark | is_mixed)


class _Weighing(NamedTuple):
    """``unit`` is the weight of one occurrence, and ``words`` is N. Only the nodes in ``wanted`` are weighed."""

    trie: Trie
    letter_of_code: np.ndarray
    prior: np.ndarray
    wanted: np.ndarray
    is_general: bool
    unit: float
    words: float


def estimate_with_dictionary(
    statistics: NgramStatistics,
    evidence: NodeEvidence,
    totals: CountTotals,
    bonus: float,
    pool: Pool,
    *,
    prior: np.ndarray,
    wanted: np.ndarray,
    general: bool,
) -> WordModel:
    """``estimate``, with the dictionary. ``wanted`` marks the nodes that the model will meet."""
    model, unit = model_without_lexicon(totals, bonus, pool)
    words = max(totals.words, 1.0)
    weighing = _Weighing(statistics.trie, statistics.letter_of_code, prior, wanted, general, unit, words)

    def weigh(nodes: slice) -> None:
        _weigh(evidence, weighing, nodes.start, nodes.stop, np.empty(2 * LONGEST_SPAN, np.int32), model)

    pool.locally(weigh, slices(len(model.lexicon), NODES_PER_TASK))
    if not general:
        return model
    # A single character is no unknown word, so it gets in the lexicon what it loses of the back-off.
    singles = np.flatnonzero(statistics.trie.depth == 1)
    letters = statistics.letter_of_code[statistics.trie.character[singles]]
    model.lexicon[singles] += (1 - _UNKNOWN_BACKOFF) * model.backoff * model.lengths[0] * model.spelling[letters, 0]
    return model._replace(backoff=_UNKNOWN_BACKOFF * model.backoff)


@inlined
def _spelling_of(model: WordModel, letter_of_code: np.ndarray, characters: np.ndarray) -> float:
    """H, for two or more characters."""
    probability = model.lengths[len(characters) - 1]
    for place in range(len(characters)):
        in_word = FIRST if place == 0 else LAST if place == len(characters) - 1 else MIDDLE
        letter = letter_of_code[min(characters[place], len(letter_of_code) - 1)]
        probability *= model.spelling[letter, in_word]
    return probability


@inlined
def _rarer_part(trie: Trie, counts: np.ndarray, prefixes: np.ndarray, characters: np.ndarray) -> float:
    """The expected count of the rarer of two parts, for the split in two where that is highest."""
    best = 0
    for split in range(1, len(characters)):
        first = counts[prefixes[split - 1]]
        if first > max(best, COUNT_UNIT):  # a rarer part makes no difference, and saves the look-up
            best = max(best, min(first, counts[find(trie.slots, characters[split:])]))
    return best / COUNT_UNIT


@kernel
def _weigh(
    evidence: NodeEvidence, weighing: _Weighing, first: int, stop: int, scratch: np.ndarray, model: WordModel
) -> None:
    trie = weighing.trie
    for node in range(first, min(stop, len(model.lexicon))):
        if not weighing.wanted[node]:
            continue
        length, is_known = trie.depth[node], weighing.prior[node] > 0
        if length <= 1 or not (is_known or weighing.is_general):
            model.lexicon[node] = weight_from_corpus(evidence, node) * weighing.unit
            continue
        if not is_known and evidence.counts[node] == 0:
            continue

        prefixes, characters = scratch[:length], scratch[length : 2 * length]
        prefix = node
        for place in range(length - 1, -1, -1):
            prefixes[place] = prefix
            characters[place] = trie.character[prefix]
            prefix = trie.parent[prefix]

        ewf = evidence.counts[node] / COUNT_UNIT
        occurrences = occurrences_of(evidence, node)
        nvbe = clipped_nvbe(evidence, node)
        if is_known:
            weight = _KNOWN_FACTOR * (ewf * np.exp(_KNOWN_NVBE_POWER * nvbe) + weighing.prior[node]) * weighing.unit
            weight *= (weight / _spelling_of(model, weighing.letter_of_code, characters)) ** _SPELLING_RELIEF
        else:
            penalty = _UNKNOWN_FACTOR * (1 + ewf / weighing.words / _COMMON_UNKNOWN)
            weight = (ewf - ewf / occurrences) * np.exp(_UNKNOWN_NVBE_POWER * nvbe) * min(penalty, 1) * weighing.unit
        if weighing.is_general:
            part = _rarer_part(trie, evidence.counts, prefixes, characters)
            weight /= (1 + part / weighing.words / _COMMON_PART) ** _COMMON_PART_POWER
            weight /= (1 + part / (occurrences + 1)) ** _FREE_PART_POWER
        model.lexicon[node] = min(weight, MOST_WEIGHT)
