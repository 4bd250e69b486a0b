"""The probabilistic predictor of word boundaries: a logistic regression (Kim et al. 2018, section 4.2)."""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.features import weighted_sums
from wne_core.boundaries.lookup import Lookup, NgramStatistics
from wne_core.boundaries.rules import with_rulings
from wne_core.runtime.jit import kernel
from wne_core.text.characters import SCRIPT_MASK

SCRIPT_COUNT = SCRIPT_MASK + 1
BEFORE, AFTER = 0, 1
# Beyond these log odds, float32 would round the probability to 1.
_MOST_LOGIT = 15


class Regression(NamedTuple):
    """``weights`` are those of the features. The paper's model has only these, and the intercept.

    ``by_scripts[a, b]`` is the weight of a gap between the scripts a and b. ``by_letter[letter, BEFORE]`` is that of
    a letter before the gap, and ``by_letter[letter, AFTER]`` that of one after it.
    """

    intercept: float
    weights: np.ndarray
    by_scripts: np.ndarray = np.zeros((0, 0))
    by_letter: np.ndarray = np.zeros((0, 2))


def predict(statistics: NgramStatistics, regression: Regression, lookup: Lookup) -> np.ndarray:
    """P(a boundary before each character), as float32."""
    logit = weighted_sums(statistics.features, regression.weights, lookup.table, statistics.values)
    logit += np.float32(regression.intercept)
    if statistics.extended:
        _add_indicators(regression.by_scripts, regression.by_letter, lookup.traits, lookup.letters, logit)
    probability = 1 / (1 + np.exp(-logit.clip(-_MOST_LOGIT, _MOST_LOGIT)))
    return with_rulings(probability, lookup.rulings)


@kernel
def _add_indicators(
    by_scripts: np.ndarray, by_letter: np.ndarray, traits: np.ndarray, letters: np.ndarray, logit: np.ndarray
) -> None:
    for gap in range(1, len(logit)):
        scripts = by_scripts[traits[gap - 1] & SCRIPT_MASK, traits[gap] & SCRIPT_MASK]
        logit[gap] += scripts + by_letter[letters[gap - 1], BEFORE] + by_letter[letters[gap], AFTER]
