"""Which words are trained, and the tables by which their arcs and the negatives are drawn."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.vectors.pruning import PRUNED_WORD
from wne_core.vectors.settings import Settings
from wne_core.vectors.subsampling import FullLattice

# A word that occurs n times is trained in at least 1.5 sqrt(n) of them, however seldom the boundaries make it a word.
_FLOOR = 1.5
# Training adds nothing to the counted contexts and the parts of a word with a lower ewf and a lower count than these.
_TRAINED_EWF = 1
_TRAINED_COUNT = 20
# A word with a lower ewf teaches too little as a context to be worth its output rows.
_CONTEXT_EWF = 2
# The best words are trained and serve as contexts whatever their ewf, since so few cost little.
_LEAST_WORDS = 20_000
# No word counts as more than this share of the text in the draw of negatives, whose rows all threads write.
_HOTTEST_NEGATIVE = 1e-3
# Without boundaries, a word's weight on a path is its share of the ewf to this power; at 1, paths would hardly vary.
_PATH_POWER = 0.2


class Ranking(NamedTuple):
    """The words in the order of the weight matrix: the contexts, then the other trained words, then the rest."""

    words: np.ndarray  # for each rank, the word's row in the vocabulary
    ranks: np.ndarray  # the inverse
    contexts: int
    trained: int


def rank_words(vocab: pl.DataFrame, *, prune: bool, train_all: bool) -> Ranking:
    """Without ``prune``, every word is a context and keeps its place."""
    if not prune:
        places = np.arange(len(vocab), dtype=np.int32)
        return Ranking(places, places, contexts=len(vocab), trained=len(vocab))

    ewf = vocab["ewf"].to_numpy()
    by_ewf = np.argsort(-ewf, kind="stable").astype(np.int32)
    is_trained = (ewf >= _TRAINED_EWF) | (vocab["count"].to_numpy() >= _TRAINED_COUNT) | train_all
    is_trained[by_ewf[:_LEAST_WORDS]] = True
    words = np.concatenate((by_ewf[is_trained[by_ewf]], by_ewf[~is_trained[by_ewf]]))
    ranks = np.empty_like(words)
    ranks[words] = np.arange(len(words))
    contexts = max(min(_LEAST_WORDS, len(vocab)), int(np.count_nonzero(ewf >= _CONTEXT_EWF)))
    return Ranking(words, ranks, contexts=contexts, trained=int(np.count_nonzero(is_trained)))


def full_lattice(vocab: pl.DataFrame, chain: np.ndarray, settings: Settings) -> tuple[FullLattice, np.ndarray]:
    """The tables for training on every arc, and the noise table."""
    count = vocab["count"].to_numpy().astype(np.float64)
    ewf = vocab["ewf"].to_numpy()
    # A single path holds a word about ewf times, and a full lattice holds every occurrence.
    frequency = count if settings.lattice_pairs else np.where(ewf > 0, ewf, count)
    keep = _survival(frequency, settings.subsample)
    path_weight = ((ewf + 0.1) / (ewf + 0.1).sum()) ** _PATH_POWER
    words = FullLattice(chain, keep.astype(np.float32), path_weight.astype(np.float32))
    return words, _noise_table(frequency, settings.seed)


def pruned_lattice(
    vocab: pl.DataFrame, chain: np.ndarray, ranking: Ranking, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """The ``PRUNED_WORD`` records for training, and the noise table."""
    words, frequency = pruned_words(vocab, chain, ranking)
    keep = _survival(frequency, settings.subsample)
    words["keep"] *= keep * (ranking.ranks < ranking.trained)
    words["keep_on_path"] *= keep * (ranking.ranks < ranking.contexts)
    as_negative = np.minimum(frequency[ranking.words[: ranking.contexts]], _HOTTEST_NEGATIVE * frequency.sum())
    return words, _noise_table(as_negative, settings.seed)


def pruned_words(vocab: pl.DataFrame, chain: np.ndarray, ranking: Ranking) -> tuple[np.ndarray, np.ndarray]:
    """``PRUNED_WORD`` records with no subsampling, and about how many arcs of each word they keep in an epoch.

    The space is never kept: it tells little, and would stand between all the words of Korean.
    """
    count = vocab["count"].to_numpy().astype(np.float64)
    ewf = vocab["ewf"].to_numpy()
    floor = np.minimum(1, _FLOOR / np.sqrt(np.maximum(count, 1)))
    words = np.empty(len(vocab), PRUNED_WORD)
    words["length"], words["prefix"] = chain.T
    words["row"] = ranking.ranks
    words["keep"] = words["keep_on_path"] = (vocab["word"] != "␣").to_numpy()
    words["floor"] = floor
    return words, ewf + floor * np.maximum(count - ewf, 0)


def _survival(frequency: np.ndarray, threshold: float) -> np.ndarray:
    """word2vec's subsampling: a word with the share f of the text survives with probability sqrt(t / f) + t / f."""
    if not threshold:
        return np.ones(len(frequency))
    ratio = threshold * frequency.sum() / np.maximum(frequency, 1e-9)
    return np.minimum(1, np.sqrt(ratio) + ratio)


def _noise_table(frequency: np.ndarray, seed: int) -> np.ndarray:
    """2^n word numbers in random order, each in proportion to its frequency to the power 0.75, as in word2vec."""
    size = 2 ** max(16, (4 * len(frequency)).bit_length())
    cumulative = np.cumsum(frequency**0.75 + 1e-9)
    slots = np.diff(np.round(cumulative / cumulative[-1] * size), prepend=0).astype(np.int64)
    table = np.repeat(np.arange(len(frequency), dtype=np.int32), slots)
    return np.random.default_rng(seed).permutation(table)
