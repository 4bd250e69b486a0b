"""Word vectors by skip-gram over the lattice: the settings, the sampling tables and the task for one piece."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.ngrams.lattice import arcs_of
from wne_core.text.pieces import Piece, window
from wne_core.vectors.batches import LEFT, MOST_CONTEXTS, RIGHT, WIDE, Pairing, plan_batches
from wne_core.vectors.sgns import Loss, padded, train_batches
from wne_core.vectors.thinning import NO_ARCS, sampled_path, thinned

PIECE = 2**15
# A word that occurs n times is trained in at least 3 sqrt(n) of them, however seldom the boundaries make it a word.
_FLOOR = 3
_PATH_POWER = 0.2
_WIDE_RATE = 2.5
# No word counts as more than this share of the text in the draw of negatives, whose rows all threads write.
_HOTTEST = 1e-3
# A word with a lower ewf teaches too little as a context to be worth output rows, unless few words have a higher one.
_CONTEXT_EWF, _LEAST_CONTEXTS = 2, 20_000


class Settings(NamedTuple):
    """``window`` 0 is no wide context. ``prune`` trains an arc about as often as it is a word."""

    dim: int
    epochs: int
    negative: int
    window: int
    learning_rate: float
    subsample: float
    seed: int
    lattice_pairs: bool
    prune: bool

    @property
    def kinds(self) -> int:
        """How many kinds of context are trained."""
        return 2 * self.lattice_pairs + (self.window > 0)

    def contexts(self, vocab: pl.DataFrame) -> int:
        """How many of the first words serve as contexts: up to the last that is not known to be too rare."""
        frequent = np.flatnonzero(vocab["ewf"].fill_null(_CONTEXT_EWF).to_numpy() >= _CONTEXT_EWF)
        if not self.prune or not len(frequent):
            return len(vocab)
        return min(len(vocab), max(_LEAST_CONTEXTS, int(frequent[-1]) + 1))

    def memory(self, vocab: pl.DataFrame) -> int:
        """The bytes of the weights, and of the tables that go with the vocabulary."""
        return 4 * padded(self.dim) * (len(vocab) + self.kinds * self.contexts(vocab)) + 400 * len(vocab)


class Corpus(NamedTuple):
    """What every task reads. ``chain`` is the vocabulary's ``prefix_chain``; ``rates`` is by kind of context."""

    text: np.ndarray
    boundary: np.ndarray | None
    lattice: np.ndarray
    chain: np.ndarray
    chances: np.ndarray
    pairing: Pairing
    rates: np.ndarray


class Step(NamedTuple):
    """One piece in one epoch, and the share of the learning rate that is left by then."""

    piece: Piece
    seed: int
    rate: float


def default_epochs(characters: int) -> int:
    """A small corpus needs more passes."""
    return int(np.clip(round(5 * (1.8e7 / characters) ** 0.3), 2, 20))


def default_rate(characters: int) -> float:
    """The paper's rate, and down to 0.018 for a corpus that gives enough steps."""
    return round(float(np.clip(0.025 * (3.6e6 / characters) ** 0.2, 0.018, 0.025)), 3)


def corpus_for(
    text: np.ndarray,
    boundary: np.ndarray | None,
    lattice: np.ndarray,
    vocab: pl.DataFrame,
    chain: np.ndarray,
    settings: Settings,
) -> Corpus:
    """Subsampling and negatives are as in word2vec, by how often a word would be trained without subsampling."""
    count, ewf = (vocab[name].to_numpy().astype(np.float64) for name in ("count", "ewf"))
    floor, frequency = np.ones(len(vocab)), count
    if settings.prune:
        floor = np.minimum(1, _FLOOR / np.sqrt(np.maximum(count, 1)))
        frequency = ewf + floor * np.maximum(count - ewf, 0)
    elif not settings.lattice_pairs:
        frequency = np.where(ewf > 0, ewf, count)
    ratio = settings.subsample * frequency.sum() / np.maximum(frequency, 1e-9)
    keep = np.minimum(1, np.sqrt(ratio) + ratio) if settings.subsample else np.ones(len(vocab))
    keep[(vocab["word"] == "␣").to_numpy()] *= not settings.prune
    chances = np.column_stack((keep, floor, ((ewf + 0.1) / (ewf + 0.1).sum()) ** _PATH_POWER)).astype(np.float32)

    contexts, offsets, rates = settings.contexts(vocab), np.zeros(3, np.int64), np.full(3, settings.learning_rate)
    if settings.lattice_pairs:
        offsets[[LEFT, RIGHT]] = len(vocab), len(vocab) + contexts
        rates[WIDE] *= _WIDE_RATE
    if settings.window:
        offsets[WIDE] = len(vocab) + (settings.kinds - 1) * contexts
    if settings.prune:
        frequency = np.minimum(frequency, _HOTTEST * frequency.sum())
    noise = _noise(frequency[:contexts], settings.seed)
    pairing = Pairing(noise, offsets, contexts, settings.negative, settings.window)
    return Corpus(text, boundary, lattice, chain, chances, pairing, rates)


def _noise(frequency: np.ndarray, seed: int) -> np.ndarray:
    cumulative, size = np.cumsum(frequency**0.75 + 1e-9), 2 ** max(16, (4 * len(frequency)).bit_length())
    slots = np.diff(np.round(cumulative / cumulative[-1] * size), prepend=0).astype(np.int64)
    return np.random.default_rng(seed).permutation(np.repeat(np.arange(len(frequency), dtype=np.int32), slots))


def plan_step(step: Step, corpus: Corpus) -> np.ndarray:
    part, seeds = window(corpus.text, step.piece), np.random.default_rng(step.seed).integers(2**63, size=3).tolist()
    arcs = arcs_of(np.array(corpus.lattice[part.start : part.start + len(part.text)], np.int32), corpus.chain)
    boundary = np.zeros(0, np.float32) if corpus.boundary is None else part.beside(corpus.boundary)
    path = sampled_path(part.text, boundary, arcs, corpus.chances, seeds[0]) if corpus.pairing.window else NO_ARCS
    survivors = thinned(part.text, boundary, arcs, corpus.chances, seeds[1])
    return plan_batches(survivors, path, part.own, corpus.pairing, seeds[2])


def train_plan(plan: np.ndarray, step: Step, corpus: Corpus, weights: np.ndarray) -> Loss:
    return train_batches(weights, plan, corpus.rates * step.rate, MOST_CONTEXTS + corpus.pairing.negative)


def train_step(step: Step, corpus: Corpus, weights: np.ndarray) -> Loss:
    """Train on one piece. Threads share ``weights`` with no lock, as in word2vec."""
    return train_plan(plan_step(step, corpus), step, corpus, weights)
