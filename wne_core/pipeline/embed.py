"""``embed``: skip-gram over the lattice, to ``vectors.npy`` and ``vectors.tsv``."""

from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wne_core.errors import WneError
from wne_core.formats.checkpoint import CheckpointFile, remove_checkpoints
from wne_core.formats.lattice import read_lattice
from wne_core.formats.npy import write_array
from wne_core.formats.tsv import write_table
from wne_core.limits import MAX_DIM
from wne_core.ngrams.lattice import NO_ARC, prefix_chain
from wne_core.ngrams.matching import dictionary_of
from wne_core.ngrams.measuring import completed
from wne_core.pipeline.job import Job
from wne_core.pipeline.options import Between, checked_options
from wne_core.runtime.resources import require_disk, require_memory
from wne_core.text.codepoints import encode
from wne_core.text.pieces import slices
from wne_core.use.word_vectors import WordVectors
from wne_core.vectors import composition
from wne_core.vectors.embedding import Settings, corpus_for, default_epochs, default_rate
from wne_core.vectors.trainer import Trainer
from wne_core.vectors.warm_start import WarmStart
from wne_core.workspace.folder import Folder

_DEFAULT_DIM = 200  # as in Kim et al.
_ROWS_PER_WRITE = 2**14


class EmbeddingSummary(NamedTuple):
    """``continued`` is how many words came from ``init_from``, and their mean cosine to their earlier vectors.

    ``resumed_at`` is the share of the training that a checkpoint held; ``traffic`` the bytes of a cluster's rounds.
    """

    words: pl.Series
    settings: Settings
    losses: np.ndarray
    continued: tuple[int, float] | None
    resumed_at: float
    traffic: list[int]


@checked_options
def embed(
    job: Job,
    *,
    dim: Annotated[int, Between(1, MAX_DIM)] | None = None,
    epochs: Annotated[int, Between(1, 1000)] | None = None,
    negative: Annotated[int, Between(1, 100)] = 5,
    window: Annotated[int, Between(1, 50)] | None = None,
    learning_rate: Annotated[float, Between(0)] | None = None,
    subsample: Annotated[float, Between(0)] = 1e-4,
    seed: Annotated[int, Between(0)] = 1,
    compose: bool | None = None,
    init_from: Path | None = None,
) -> EmbeddingSummary:
    """Train a vector for every word of the vocabulary."""
    folder, preset = job.folder, job.preset
    text = folder.text()
    vocab = folder.vocab()
    warm_start, earlier_hashes = _warm_start(init_from, vocab["word"], dim) if init_from else (None, None)
    vocabulary = dictionary_of(vocab["word"], job.pool.zeros)
    lattice = read_lattice(folder.input("lattice"), text, vocabulary)

    single_path = bool(lattice.min() < NO_ARC)
    window = window or preset.embed_window
    if learning_rate is None:
        learning_rate = preset.learning_rate or default_rate(len(text))
    settings = Settings(
        dim=warm_start.dim if warm_start else dim or _DEFAULT_DIM,
        epochs=epochs or preset.epochs or default_epochs(len(text)),
        negative=negative,
        window=window if single_path or window > 1 else 0,
        learning_rate=learning_rate,
        subsample=subsample,
        seed=seed,
        lattice_pairs=not single_path,
        prune=preset.prune_arcs and not single_path and folder.has("boundary"),
    )
    remedy = "lower --dim or score-ewf's --size"
    require_memory(folder.path("vocab"), settings.memory(vocab), job.memory, remedy)
    require_disk(folder.workdir, settings.memory(vocab) * 5 // 4, remedy)
    boundary = folder.boundary(text) if settings.prune else None
    vocab = completed(vocab, text, boundary, job.pool)

    corpus = corpus_for(text, boundary, lattice, vocab, prefix_chain(vocabulary), settings)
    trainer = Trainer(corpus, settings, job.pool)
    checkpoint = CheckpointFile(folder.workdir, folder.inputs, settings, earlier_hashes)
    trainer.run(checkpoint, warm_start.start if warm_start else None)
    vectors = trainer.vectors
    with threadpool_limits(1):  # the pool has the cores, and BLAS rounds by its number of threads
        if preset.compose if compose is None else compose:
            ewf = vocab["ewf" if vocab["ewf"].sum() else "count"].to_numpy()
            composition.compose(trainer.inputs, trainer.outputs, ewf, encode(vocab["word"]), vocabulary, job.pool)
        continued = (len(warm_start.shared), warm_start.align(vectors, vocab)) if warm_start else None

    blocks = (vectors[part] for part in slices(len(vectors), _ROWS_PER_WRITE))
    write_array(job.output("vectors"), blocks, np.float32, (settings.dim,))
    write_table(job.output("labels"), vocab)
    curve = trainer.loss_curve()
    write_table(job.output("loss"), curve)
    job.commit()
    remove_checkpoints(folder.workdir)
    losses = curve["loss"].to_numpy()
    return EmbeddingSummary(vocab["word"], settings, losses, continued, trainer.resumed_at, trainer.traffic)


def _warm_start(workdir: Path, words: pl.Series, dim: int | None) -> tuple[WarmStart, list[str]]:
    """The vectors that another folder has for today's ``words``, and the hashes of its files."""
    earlier = WordVectors.of(Folder(workdir))
    if dim not in (None, earlier.vectors.shape[1]):
        raise WneError(f"{workdir}: its vectors have {earlier.vectors.shape[1]} dimensions, not {dim}; drop --dim")
    rows = earlier.rows(earlier.normaliser.words(words))
    if rows.max() < 0:
        raise WneError(f"{workdir}: shares no word with this vocabulary; drop --init-from")
    return WarmStart(earlier.vectors, earlier.labels["count"].fill_null(1).to_numpy(), rows), earlier.fingerprint
