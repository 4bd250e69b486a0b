"""The probabilistic predictor of word boundaries: a logistic regression (Kim et al. 2018, section 4.2)."""

from typing import NamedTuple

import numpy as np

from wne_core.boundaries.features import Features, define_features, weighted_sums
from wne_core.boundaries.rules import CUT, FREE, line_edges, ruling
from wne_core.ngrams.trie import Trie, node_table
from wne_core.text.characters import SCRIPT_MASK, traits_of

LONGEST_WORD = 16
SCRIPT_PAIRS = (SCRIPT_MASK + 1) ** 2


class Evidence(NamedTuple):
    """What the corpus says about n-grams, and the features drawn from it.

    ``extended`` adds entropies, scripts and the rules of spelling to the paper's association strengths.
    ``letter`` numbers the characters of the trie from 1.
    """

    trie: Trie
    statistics: np.ndarray
    letter: np.ndarray
    features: Features
    characters: int
    window: int
    extended: bool


class Reading(NamedTuple):
    """A stretch of text, looked up. Each array has an element or column per character, or per gap before it."""

    table: np.ndarray
    letters: np.ndarray
    script_pairs: np.ndarray
    gaps: np.ndarray


class Regression(NamedTuple):
    """``by_letter`` has two columns: for the character before the gap, and for the one after it."""

    intercept: float
    weights: np.ndarray
    by_scripts: np.ndarray
    by_letter: np.ndarray


def evidence_of(trie: Trie, statistics: np.ndarray, characters: int, window: int, *, extended: bool) -> Evidence:
    codes = alphabet(trie)
    letter = np.zeros(codes.max(initial=0) + 2, np.int32)
    letter[codes] = np.arange(1, len(codes) + 1)
    features = define_features(window, characters, extended=extended)
    return Evidence(trie, statistics, letter, features, characters, window, extended)


def alphabet(trie: Trie) -> np.ndarray:
    return np.sort(trie.character[trie.depth == 1])


def read(evidence: Evidence, text: np.ndarray) -> Reading:
    longest = max(LONGEST_WORD * evidence.extended, evidence.features.terms[-1, 0])
    table, letters = node_table(evidence.trie, text, longest), evidence.letter.take(text, mode="clip")
    if not evidence.extended:
        return Reading(table, letters, np.zeros(len(text), np.int32), line_edges(text))
    traits = traits_of(text)
    scripts = traits & SCRIPT_MASK
    pairs = np.roll(scripts, 1) * (SCRIPT_MASK + 1) + scripts
    return Reading(table, letters, pairs, ruling(text, traits, table[:LONGEST_WORD], evidence.statistics))


def predict(evidence: Evidence, regression: Regression, reading: Reading) -> np.ndarray:
    """P(a boundary before each character)."""
    logit = weighted_sums(evidence.features, regression.weights, reading.table, evidence.statistics)
    logit += np.float32(regression.intercept)
    if evidence.extended:
        before, after = regression.by_letter.T.astype(np.float32)
        logit += regression.by_scripts.astype(np.float32).take(reading.script_pairs) + after.take(reading.letters)
        logit[1:] += before.take(reading.letters[:-1])
    return ruled(1 / (1 + np.exp(-logit.clip(-15, 15))), reading.gaps)


def ruled(probability: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """The probabilities with 1 at each forced cut and 0 at each forced join."""
    return probability * (gaps == FREE) + (gaps == CUT)
