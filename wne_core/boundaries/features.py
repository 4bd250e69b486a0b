"""The explanatory variables of the boundary predictor (Kim et al. 2018, section 4.2, and more).

Each is a sum of terms, and a term is one statistic of one n-gram near the gap. A weighted sum of features is
therefore a weighted sum of terms, and prediction needs no feature matrix.
"""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.entropy import LEFT_ENTROPY, LOG_FREQUENCY, RIGHT_ENTROPY
from wne_core.runtime.jit import kernel
from wne_core.runtime.prefetch import prefetch

_CONTEXT = 4
_MARGIN = 64


class Term(NamedTuple):
    """A statistic of the n-gram that starts ``offset`` characters after the gap."""

    length: int
    offset: int
    statistic: int


class Features(NamedTuple):
    """Feature values are ``terms @ mixing + constant``."""

    names: list[str]
    terms: np.ndarray
    mixing: np.ndarray
    constant: np.ndarray


def association(left: int, right: int, shift: int = 0) -> dict[Term, int]:
    """A(a, b) = log freq(ab) - log freq(a) - log freq(b) + log N, less its constant."""
    return {
        Term(left + right, shift - left, LOG_FREQUENCY): 1,
        Term(left, shift - left, LOG_FREQUENCY): -1,
        Term(right, shift, LOG_FREQUENCY): -1,
    }


def define_features(window: int, characters: int, *, extended: bool) -> Features:
    """The paper's window * window association strengths; if ``extended``, frequencies and entropies too.

    In a name, [i:j] is the text from i to j characters after the gap.
    """
    sizes = range(1, window + 1)
    sums = {f"association [{-a}:0] [0:{b}]": association(a, b) for a in sizes for b in sizes}
    if extended:
        sums |= {f"association [{k - 1}:{k}] [{k}:{k + 1}]": association(1, 1, k) for k in (-2, -1, 1, 2)}
        for n in range(1, _CONTEXT + 1):
            for start in range(-n, 1):
                sums[f"left entropy [{start}:{start + n}]"] = {Term(n, start, LEFT_ENTROPY): 1}
                sums[f"right entropy [{start}:{start + n}]"] = {Term(n, start, RIGHT_ENTROPY): 1}
            sums |= {f"log frequency [{start}:{start + n}]": {Term(n, start, LOG_FREQUENCY): 1} for start in (-n, 0)}
    terms = sorted({term for parts in sums.values() for term in parts})
    mixing = np.array([[parts.get(term, 0) for parts in sums.values()] for term in terms], np.float64)
    constant = np.array([np.log(characters) * name.startswith("association") for name in sums])
    return Features(list(sums), np.array(terms, np.int64), mixing, constant)


def feature_values(features: Features, table: np.ndarray, statistics: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """A row for each of the ``gaps``, given the text's ``node_table``."""
    length, offset, statistic = features.terms.T
    starts = gaps[:, None] + offset
    inside = (starts >= 0) & (starts < table.shape[1])
    nodes = np.where(inside, table[length - 1, np.where(inside, starts, 0)], 0)
    return statistics[nodes, statistic] @ features.mixing + features.constant


def weighted_sums(features: Features, weights: np.ndarray, table: np.ndarray, statistics: np.ndarray) -> np.ndarray:
    """``feature_values @ weights`` for every gap."""
    sums = np.full(table.shape[1], features.constant @ weights, np.float32)
    rows = np.zeros((3, table.shape[1] + 2 * _MARGIN), np.float32)
    _add_terms(features.terms, (features.mixing * weights).sum(1).astype(np.float32), table, statistics, rows, sums)
    return sums


@kernel
def _add_terms(
    terms: np.ndarray,
    weights: np.ndarray,
    table: np.ndarray,
    statistics: np.ndarray,
    rows: np.ndarray,
    sums: np.ndarray,
) -> None:
    """``terms`` are sorted by length, so the statistics of each length are fetched once."""
    for term in range(len(terms)):
        if term == 0 or terms[term, 0] != terms[term - 1, 0]:
            nodes = table[terms[term, 0] - 1]
            for place in range(len(sums)):
                prefetch(statistics, 3 * nodes[min(place + 16, len(sums) - 1)])
                for statistic in range(3):
                    rows[statistic, _MARGIN + place] = statistics[np.uint32(nodes[place]), statistic]
        shifted, weight = rows[terms[term, 2], _MARGIN + terms[term, 1] :], weights[term]
        for gap in range(len(sums)):
            sums[gap] += weight * shifted[gap]
