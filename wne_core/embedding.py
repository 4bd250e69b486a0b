"""Word vectors by skip-gram over the lattice: the settings, the sampling tables and the task for one piece."""

import os
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.batches import LEFT, MOST_CONTEXTS, RIGHT, SUBWORDS, WIDE, Sampling, plan_piece
from wne_core.lattice import arcs_of
from wne_core.pieces import Piece, window
from wne_core.sgns import Loss, padded, train_batches
from wne_core.subwords import no_subwords, subwords_of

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
    compose: bool

    @property
    def blocks(self) -> int:
        """How many rows of weights each word has."""
        return 1 + 2 * self.lattice_pairs + (self.window > 0)

    def memory(self, words: int) -> int:
        """The bytes of the weights, and of the tables that go with a vocabulary of this size."""
        return words * (4 * self.blocks * padded(self.dim) + 250)


class Corpus(NamedTuple):
    """What every task reads. ``chain`` is the vocabulary's ``prefix_chain``."""

    text: np.ndarray
    boundary: np.ndarray | None
    lattice: np.ndarray
    chain: np.ndarray
    sampling: Sampling


class Step(NamedTuple):
    """One piece in one epoch, and the learning rate by then."""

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
    keep[(vocab["word"] == "␣").to_numpy()] *= not settings.prune
    path_weight = ((ewf + 0.1) / (ewf + 0.1).sum()) ** X("PW", 0.2)
    cumulative = np.cumsum((frequency * keep**X("NK", 0.0)) ** X("NP", 0.75) + 1e-9)
    slots = np.diff(np.round(cumulative * 2 ** max(20, (4 * len(vocab)).bit_length()) / cumulative[-1]), prepend=0).astype(np.int64)
    offsets = np.zeros(4, np.int64)
    if settings.lattice_pairs:
        offsets[[LEFT, RIGHT]] = len(vocab), 2 * len(vocab)
    if settings.window:
        offsets[WIDE] = (settings.blocks - 1) * len(vocab)
    offsets[SUBWORDS] = settings.blocks * len(vocab)
    subwords = subwords_of(vocab) if settings.compose else no_subwords(len(vocab))
    chances = np.column_stack((keep, floor, path_weight)).astype(np.float32)
    noise = np.repeat(np.arange(len(vocab), dtype=np.int32), slots)
    np.random.default_rng(settings.seed).shuffle(noise)
    return Sampling(chances, noise, offsets, settings.negative, settings.window, X("SPREAD", 2), subwords)


def plan_step(step: Step, corpus: Corpus) -> np.ndarray:
    part = window(corpus.text, step.piece)
    lattice = np.array(corpus.lattice[part.start : part.start + len(part.text)], np.int32)
    boundary = np.zeros(0, np.float32) if corpus.boundary is None else part.beside(corpus.boundary)
    return plan_piece(part.text, boundary, arcs_of(lattice, corpus.chain), part.own, corpus.sampling, step.seed)


def train_plan(plan: np.ndarray, step: Step, corpus: Corpus, weights: np.ndarray) -> Loss:
    return train_batches(weights, plan, step.rate, corpus.sampling.negative)


def train_step(step: Step, corpus: Corpus, weights: np.ndarray) -> Loss:
    """Train on one piece. Threads share ``weights`` with no lock, as in word2vec."""
    return train_plan(plan_step(step, corpus), step, corpus, weights)
