"""The explanatory variables of the boundary predictor: those of Kim et al. (2018, section 4.2), and more.

Each is a sum of terms, and a term is one statistic of one n-gram near the gap. A weighted sum of features is
therefore a weighted sum of terms, and prediction needs no feature matrix.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.entropy import IS_KNOWN, LEFT_ENTROPY, LOG_FREQUENCY, RIGHT_ENTROPY
from wne_core.runtime.jit import inlined, kernel
from wne_core.runtime.prefetch import prefetch

# The longest n-grams whose entropies and frequencies are features, and the longest known words that are.
_LONGEST_CONTEXT = 4
_LONGEST_KNOWN = 4
# No term lies further than this from its gap.
_MARGIN = 64
_PREFETCH_DISTANCE = 128


class Term(NamedTuple):
    """A statistic of the n-gram that starts ``offset`` characters after the gap."""

    length: int
    offset: int
    statistic: int


class Features(NamedTuple):
    """The values of the features are ``the values of the terms @ mixing + constant``.

    ``terms`` has a ``Term`` in each row, in sorted order. ``mixing`` has the shape (terms, features).
    """

    names: list[str]
    terms: np.ndarray
    mixing: np.ndarray
    constant: np.ndarray


# A feature, as the coefficient of each of its terms.
_Sum = dict[Term, int]


def define_features(window: int, characters: int, *, extended: bool, with_dictionary: bool = False) -> Features:
    """The paper's window * window association strengths; if ``extended``, frequencies and entropies too.

    ``characters`` is the size of the corpus. In a name, [i:j] is the text from i to j characters after the gap.
    """
    sizes = range(1, window + 1)
    sums = {f"association [{-left}:0] [0:{right}]": _association(left, right) for left in sizes for right in sizes}
    if extended:
        sums |= _context_features()
    if with_dictionary:
        sums |= _dictionary_features()
    terms = sorted({term for coefficients in sums.values() for term in coefficients})
    mixing = np.array([[coefficients.get(term, 0) for coefficients in sums.values()] for term in terms], np.float64)
    constant = np.array([np.log(characters) if name.startswith("association") else 0 for name in sums])
    return Features(list(sums), np.array(terms, np.int64), mixing, constant)


def feature_values(features: Features, table: np.ndarray, statistics: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The matrix of shape (gaps, features), given the text's ``node_table``."""
    length, offset, statistic = features.terms.T
    starts = gaps[:, None] + offset
    inside = (starts >= 0) & (starts < table.shape[1])
    nodes = np.where(inside, table[length - 1, np.where(inside, starts, 0)], 0)
    return statistics[nodes, statistic] @ features.mixing + features.constant


def weighted_sums(features: Features, weights: np.ndarray, table: np.ndarray, statistics: np.ndarray) -> np.ndarray:
    """``feature_values @ weights`` for every gap."""
    size = table.shape[1]
    sums = np.full(size, features.constant @ weights, np.float32)
    term_weights = (features.mixing * weights).sum(1).astype(np.float32)
    fetched = np.zeros((statistics.shape[1], size + 2 * _MARGIN), np.float32)
    _add_terms(features.terms, term_weights, table, statistics, fetched, sums)
    return sums


def _association(left: int, right: int, shift: int = 0) -> _Sum:
    """A(a, b) = log freq(ab) - log freq(a) - log freq(b) + log N, less its constant, for a and b of these lengths."""
    return {
        Term(left + right, shift - left, LOG_FREQUENCY): 1,
        Term(left, shift - left, LOG_FREQUENCY): -1,
        Term(right, shift, LOG_FREQUENCY): -1,
    }


def _context_features() -> dict[str, _Sum]:
    """The associations at the gaps nearby, and the entropies and frequencies of the n-grams at this one."""
    sums = {f"association [{k - 1}:{k}] [{k}:{k + 1}]": _association(1, 1, k) for k in (-2, -1, 1, 2)}
    for length in range(1, _LONGEST_CONTEXT + 1):
        for start in range(-length, 1):
            sums[f"left entropy [{start}:{start + length}]"] = {Term(length, start, LEFT_ENTROPY): 1}
            sums[f"right entropy [{start}:{start + length}]"] = {Term(length, start, RIGHT_ENTROPY): 1}
        for start in (-length, 0):
            sums[f"log frequency [{start}:{start + length}]"] = {Term(length, start, LOG_FREQUENCY): 1}
    return sums


def _dictionary_features() -> dict[str, _Sum]:
    """For each length, whether a known word ends at the gap or starts there, and how many span it."""
    sums = {}
    for length in range(2, _LONGEST_KNOWN + 1):
        sums[f"known [{-length}:0]"] = {Term(length, -length, IS_KNOWN): 1}
        sums[f"known [0:{length}]"] = {Term(length, 0, IS_KNOWN): 1}
        sums[f"known words of {length} across"] = {Term(length, start, IS_KNOWN): 1 for start in range(1 - length, 0)}
    return sums


@inlined
def _fetch(nodes: np.ndarray, statistics: np.ndarray, with_entropies: bool, fetched: np.ndarray) -> None:
    """Copy the statistics of each node. Unsigned indices need no test for negative ones."""
    for place in range(len(nodes)):
        ahead = np.uint64(min(place + _PREFETCH_DISTANCE, len(nodes) - 1))
        prefetch(statistics, len(fetched) * nodes[ahead])
        node, column = np.uint32(nodes[place]), np.uint64(_MARGIN + place)
        fetched[LOG_FREQUENCY, column] = statistics[node, LOG_FREQUENCY]
        if with_entropies:
            fetched[LEFT_ENTROPY, column] = statistics[node, LEFT_ENTROPY]
            fetched[RIGHT_ENTROPY, column] = statistics[node, RIGHT_ENTROPY]
        if len(fetched) > IS_KNOWN:
            fetched[IS_KNOWN, column] = statistics[node, IS_KNOWN]


@kernel
def _add_terms(
    terms: np.ndarray,
    weights: np.ndarray,
    table: np.ndarray,
    statistics: np.ndarray,
    fetched: np.ndarray,
    sums: np.ndarray,
) -> None:
    """``fetched[statistic, _MARGIN + i]`` is scratch, for the n-gram at i of the length at hand.

    The terms are sorted by length, so each length is fetched once. Adding a term is then a loop over two plain
    arrays, which the compiler vectorises.
    """
    fetched_length = 0
    for term in range(len(terms)):
        length, offset, statistic = terms[term, 0], terms[term, 1], terms[term, 2]
        if length != fetched_length:
            fetched_length = length
            _fetch(table[length - 1], statistics, length <= _LONGEST_CONTEXT, fetched)
        values = fetched[statistic, _MARGIN + offset :]
        weight = weights[term]
        for gap in range(len(sums)):
            sums[gap] += weight * values[gap]
