"""Word vectors by skip-gram over the lattice: the settings, the sampling tables and the task for one piece."""

import os
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.batches import LEFT, MOST_CONTEXTS, RIGHT, SHARED, WIDE, Sampling, plan_piece
from wne_core.lattice import arcs_of
from wne_core.pieces import Piece, window
from wne_core.sgns import Loss, padded, train_batches

PIECE = 2**15
def X(k, v): return type(v)(os.environ.get("X_" + k, v))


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
    def blocks(self) -> int:
        """How many rows of weights each word has."""
        return 1 + 2 * self.lattice_pairs + (self.window > 0)

    def memory(self, words: int) -> int:
        """The bytes of the weights, and of the tables that go with a vocabulary of this size."""
        return words * (4 * self.blocks * padded(self.dim) + 250)


class Corpus(NamedTuple):
    """What every task reads. ``chain`` is the vocabulary's ``prefix_chain``; ``rates`` is by kind of context."""

    text: np.ndarray
    boundary: np.ndarray | None
    lattice: np.ndarray
    chain: np.ndarray
    sampling: Sampling
    rates: np.ndarray


class Step(NamedTuple):
    """One piece in one epoch, and the share of the learning rate that is left by then."""

    piece: Piece
    seed: int
    rate: float


def default_epochs(characters: int) -> int:
    """A small corpus needs more passes."""
    return int(np.clip(round(6 * (1.8e7 / characters) ** 0.4), 2, 20))


def sampling_for(vocab: pl.DataFrame, settings: Settings) -> Sampling:
    """Subsampling and negatives as in word2vec, by how often each word is trained before subsampling."""
    count, ewf = (vocab[name].to_numpy().astype(np.float64) for name in ("count", "ewf"))
    floor, frequency = np.ones(len(vocab)), count
    if settings.prune:
        floor = np.minimum(1, X("FLOOR", 3.0) / np.sqrt(np.maximum(count, 1)))
        frequency = ewf + floor * np.maximum(count - ewf, 0)
    elif not settings.lattice_pairs:
        frequency = np.where(ewf > 0, ewf, count)
    ratio = settings.subsample * frequency.sum() / np.maximum(frequency, 1e-9)
    keep = np.minimum(1, np.sqrt(ratio) + ratio) if settings.subsample else np.ones(len(vocab))
    path_weight = ((ewf + 0.1) / (ewf + 0.1).sum()) ** X("PW", 0.2)
    cumulative = np.cumsum((frequency * keep**X("NK", 0.0)) ** X("NP", 0.75) + 1e-9)
    slots = np.diff(np.round(cumulative * max(2**20, 4 * len(vocab)) / cumulative[-1]), prepend=0).astype(np.int64)
    offsets = np.zeros(3, np.int64)
    if settings.lattice_pairs:
        offsets[[LEFT, RIGHT]] = len(vocab), 2 * len(vocab)
    if settings.window:
        offsets[WIDE] = (settings.blocks - 1) * len(vocab)
    chances = np.column_stack((keep, floor, path_weight)).astype(np.float32)
    noise = np.repeat(np.arange(len(vocab), dtype=np.int32), slots)
    return Sampling(chances, noise, offsets, settings.negative, settings.window, X("SHARED", SHARED))


def rates_for(settings: Settings) -> np.ndarray:
    rates = np.full(3, settings.learning_rate)
    rates[WIDE] *= X("WR", 1.0)
    return rates


def plan_step(step: Step, corpus: Corpus) -> np.ndarray:
    part = window(corpus.text, step.piece)
    lattice = np.array(corpus.lattice[part.start : part.start + len(part.text)], np.int32)
    boundary = np.zeros(0, np.float32) if corpus.boundary is None else part.beside(corpus.boundary)
    return plan_piece(part.text, boundary, arcs_of(lattice, corpus.chain), part.own, corpus.sampling, step.seed)


def train_plan(plan: np.ndarray, step: Step, corpus: Corpus, weights: np.ndarray) -> Loss:
    return train_batches(weights, plan, corpus.rates * step.rate, MOST_CONTEXTS + corpus.sampling.negative)


def train_step(step: Step, corpus: Corpus, weights: np.ndarray) -> Loss:
    """Train on one piece. Threads share ``weights`` with no lock, as in word2vec."""
    return train_plan(plan_step(step, corpus), step, corpus, weights)
