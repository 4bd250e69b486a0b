"""The training kernel on one core, as a share of that core's FMA rate and of its rate of updating random rows.

The FMA rate is that of a large single-threaded SGEMM.
"""

import time

import numpy as np
from harness import publish
from numba import njit
from threadpoolctl import threadpool_limits

from wne_core.ngrams.lattice import prefix_chain
from wne_core.ngrams.matching import dictionary_of
from wne_core.runtime.pool import Pool
from wne_core.runtime.prefetch import prefetch
from wne_core.text.pieces import pieces
from wne_core.vectors.embedding import PIECE, Settings, Step, corpus_for, plan_step, train_plan
from wne_core.vectors.sgns import HEADER
from wne_core.vectors.trainer import Trainer
from wne_core.workspace.folder import Folder


@njit(_nrt=False)
def touch_rows(weights, rows):
    for k in range(len(rows) - 8):
        for column in range(0, weights.shape[1], 16):
            prefetch(weights, rows[k + 8] * weights.shape[1] + column)
        row = weights[rows[k]]
        for column in range(len(row)):
            row[column] += np.float32(1e-6)


def train_all(plans, steps, corpus, weights):
    for plan, step in zip(plans, steps, strict=True):
        train_plan(plan, step, corpus, weights)


def seconds(function, *args):
    function(*args)
    start = time.perf_counter()
    function(*args)
    return time.perf_counter() - start


def kernel(root):
    """It needs the folder of ``zh50``."""
    folder, rows = Folder(root / "zh50"), []
    text, vocab = folder.text(), folder.vocab()
    chain, lattice = prefix_chain(dictionary_of(vocab["word"])), np.load(folder.path("lattice"))
    square = np.ones((2048, 2048), np.float32)
    with threadpool_limits(1):
        peak = 2 * 2048**3 / seconds(np.matmul, square, square)
    for name, dim, paper in (
        ("default", 200, False),
        ("default", 50, False),
        ("default", 300, False),
        ("paper", 200, True),
    ):
        settings = Settings(dim, 1, 5, 0 if paper else 5, 0.025, 1e-4, 1, True, not paper)
        corpus = corpus_for(text, None if paper else folder.boundary(text), lattice, vocab, chain, settings)
        weights = Trainer(corpus, settings, Pool(1)).weights
        weights[:] = 0.01
        steps = [Step(piece, piece.start, 1) for piece in pieces(text, PIECE)[:20]]
        plans, pairs, distinct = [plan_step(step, corpus) for step in steps], 0, 0
        for plan in map(np.ndarray.tolist, plans):
            at, seen = 0, set()
            while at < len(plan):
                inputs, contexts, negatives, _ = plan[at : at + HEADER]
                pairs, first, at = (
                    pairs + inputs * (contexts + negatives),
                    at + HEADER,
                    at + HEADER + inputs + contexts + negatives,
                )
                seen.update(plan[first:at])
            distinct += len(seen)
        spent = seconds(train_all, plans, steps, corpus, weights)
        random_rows = np.random.default_rng(0).integers(len(weights), size=10**6)
        limit = len(random_rows) / seconds(touch_rows, weights, random_rows)
        flops = 6 * dim * pairs / spent
        rows.append(
            {
                "preset": name,
                "dim": dim,
                "GFLOP/s": flops / 1e9,
                "FMA limit": peak / 1e9,
                "share of FMA": flops / peak,
                "M rows/s": distinct / spent / 1e6,
                "row limit": limit / 1e6,
                "share of rows": distinct / spent / limit,
            }
        )
    publish(root, "kernel", rows)
