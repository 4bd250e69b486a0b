"""The epoch loop: a decaying rate, progress, a check for divergence, and checkpoints."""

import math
import time
from collections.abc import Callable, Iterable
from typing import Protocol

import numpy as np
import polars as pl

from wne_core.errors import WneError
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import Progress
from wne_core.text.pieces import pieces, slices
from wne_core.vectors.distributed import train_round
from wne_core.vectors.embedding import PIECE, Corpus, Settings, Step, train_step
from wne_core.vectors.sgns import Loss, padded

_STEPS_PER_ROUND = 32
# On a cluster the rounds grow as the rate falls: shards drift apart fastest at the start.
_CLUSTER_ROUNDS = 64
_MOST_CLUSTER_STEPS = 512
# A checkpoint waits until training has run this many times as long as writing it will take.
_PATIENCE, _BYTES_PER_SECOND = 30, 1e9
_LEAST_WAIT = 1.0
_LARGEST_WEIGHT = 1e3


class Checkpoint(Protocol):
    """Where an unfinished run is kept. ``load`` fills the arrays, and says whether there was anything to load."""

    def save(self, losses: np.ndarray, weights: np.ndarray) -> None: ...

    def load(self, losses: np.ndarray, weights: np.ndarray) -> bool: ...


class Trainer:
    """``losses`` has a row for each step: whether it is done, its summed loss and its number of pairs."""

    def __init__(self, corpus: Corpus, settings: Settings, pool: Pool) -> None:
        self.corpus, self.settings, self.pool = corpus, settings, pool
        self.pieces = pieces(corpus.text, min(PIECE, max(2**10, len(corpus.text) // 64)))
        self.resumed_at = 0.0
        self.traffic: list[int] = []
        self.losses = np.zeros((settings.epochs * len(self.pieces), 3))
        words = len(corpus.chain)
        shape = (words + settings.kinds * corpus.pairing.contexts, padded(settings.dim))
        self.weights = pool.mapped(shape, np.float32) if pool.distributed else _aligned_zeros(shape)
        self.inputs, self.outputs = self.weights[:words], self.weights[words:].reshape(settings.kinds, -1, shape[1])
        self.vectors = self.inputs[:, : settings.dim]

    def run(self, checkpoint: Checkpoint, warm_start: Callable[[np.ndarray], None] | None = None) -> None:
        """Train from the checkpoint if there is one. ``warm_start`` may overwrite the random ``vectors``."""
        if checkpoint.load(self.losses, self.weights):
            self.resumed_at = float(self.losses[:, 0].mean())
        else:
            self._randomise()
            if warm_start:
                warm_start(self.vectors)
        done, size = int(self.losses[:, 0].sum()), len(self.corpus.text) / len(self.pieces)
        saved, wait = time.monotonic(), max(_LEAST_WAIT, _PATIENCE * self.weights.nbytes / _BYTES_PER_SECOND)
        with Progress("training", (len(self.losses) - done) * size) as progress:
            while done < len(self.losses):
                steps = self._round(done)
                losses: Iterable[Loss]
                if self.pool.distributed:
                    losses, sent = train_round(steps, self.corpus, self.weights, self.pool)
                    self.traffic.append(sent)
                else:
                    losses = self.pool.map(train_step, steps, self.corpus, self.weights)
                for loss in losses:
                    self.losses[done], done = (1, *loss), done + 1
                    progress.advance(size)
                self._check(self.inputs[:256])
                if time.monotonic() - saved > wait and done < len(self.losses) * 0.9:
                    began = time.monotonic()
                    checkpoint.save(self.losses, self.weights)
                    saved = time.monotonic()
                    wait = max(_LEAST_WAIT, _PATIENCE * (saved - began))
        self._check(self.inputs)

    def loss_curve(self) -> pl.DataFrame:
        """The mean loss of a pair, at up to 100 points."""
        groups = np.array_split(self.losses, min(100, len(self.losses)))
        steps, total, pairs = np.array([group.sum(0) for group in groups]).T
        curve = pl.DataFrame({"epoch": steps.cumsum() / len(self.pieces), "loss": total / np.maximum(pairs, 1)})
        return curve.filter(pairs > 0).select(pl.all().round(4))

    def _round(self, done: int) -> list[Step]:
        """The next steps. Each epoch takes the pieces in an order of its own."""
        epoch, first = divmod(done, len(self.pieces))
        count = _STEPS_PER_ROUND * self.pool.workers
        if self.pool.distributed:
            each = math.ceil(2 * math.sqrt((done + 1) * len(self.losses)) / _CLUSTER_ROUNDS / self.pool.workers)
            count = min(each, _MOST_CLUSTER_STEPS) * self.pool.workers
        random = np.random.default_rng([self.settings.seed, 1, epoch])
        order, seeds = random.permutation(len(self.pieces)), random.integers(2**63, size=len(self.pieces))
        return [
            Step(self.pieces[order[k]], int(seeds[k]), 1 - (done + k - first) / len(self.losses))
            for k in range(first, min(first + count, len(self.pieces)))
        ]

    def _randomise(self) -> None:
        def fill(part: slice) -> None:
            rows = self.vectors[part]
            noise = np.random.default_rng([self.settings.seed, 0, part.start]).random(rows.shape, np.float32)
            rows[:] = (noise - 0.5) * (2 / self.settings.dim)

        self.pool.locally(fill, slices(len(self.vectors), 2**13))

    def _check(self, rows: np.ndarray) -> None:
        if not (np.isfinite(self.losses).all() and -_LARGEST_WEIGHT < rows.min() <= rows.max() < _LARGEST_WEIGHT):
            raise WneError(f"training diverged at --learning-rate {self.settings.learning_rate}; give a lower one")


def _aligned_zeros(shape: tuple[int, int]) -> np.ndarray:
    """A float32 matrix that starts on a cache line, so that no vector load spans two."""
    flat = np.zeros(shape[0] * shape[1] + 16, np.float32)
    start = -flat.ctypes.data % 64 // 4
    return flat[start : start + shape[0] * shape[1]].reshape(shape)
