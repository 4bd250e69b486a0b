"""Stage 6: skip-gram over the lattice, to ``vectors.npy`` and ``vectors.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.command import command
from wne_core.limits import MAX_DIM
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "boundary", "vocab", "lattice", "vectors", "labels", "loss"], stage=True)
def embed(
    job: "Job",
    dim: Annotated[int | None, Option(min=1, max=MAX_DIM, help="Default: 200, or that of --init-from.")] = None,
    epochs: Annotated[int | None, Option(min=1, max=1000, help="Default: by corpus size; paper: 20.")] = None,
    negative: Annotated[int, Option(min=1, max=100, help="Negative samples for each pair.")] = 5,
    window: Annotated[
        int | None,
        Option(min=1, max=50, help="Context words on each side; 1 is the lattice alone. Default: 5; paper: 1."),
    ] = None,
    learning_rate: Annotated[
        float | None, Option(min=0, help="The first rate; it falls to 0. Default: by corpus size; paper: 0.025.")
    ] = None,
    subsample: Annotated[float, Option(min=0, help="word2vec's threshold for frequent words; 0 is off.")] = 1e-4,
    seed: Annotated[int, Option(min=0, help="With --threads 1, the same seed gives the same vectors.")] = 1,
    compose: Annotated[
        bool | None, Option(help="Centre the vectors and mix in each word's parts. Default: on.")
    ] = None,
    init_from: Annotated[Path | None, Option(help="A work folder whose vectors to continue from.")] = None,
) -> None:
    """Train a vector for every word of the vocabulary. An interrupted run resumes.

    Example: wne embed --dim 100 --epochs 10 -w work
    """
    import numpy as np
    from threadpoolctl import threadpool_limits

    from wne_core import composition
    from wne_core.codepoints import encode
    from wne_core.console import glimpse, say
    from wne_core.embedding import Settings, corpus_for, default_epochs, default_rate
    from wne_core.formats.checkpoint import checkpoint_path, remove_checkpoints
    from wne_core.formats.lattice import read_lattice
    from wne_core.formats.npy import write_array
    from wne_core.formats.tsv import write_table
    from wne_core.lattice import NO_ARC, prefix_chain
    from wne_core.matching import dictionary_of
    from wne_core.measuring import completed
    from wne_core.pieces import slices
    from wne_core.resources import require_disk, require_memory
    from wne_core.trainer import Trainer
    from wne_core.warm_start import Earlier

    text, vocab = job.text(), job.vocab()
    earlier = Earlier(init_from, vocab["word"], dim) if init_from else None
    vocabulary = dictionary_of(vocab["word"], job.pool.zeros)
    lattice = read_lattice(job.input("lattice"), text, vocabulary)
    single_path = bool(lattice.min() < NO_ARC)
    window = window or (1 if job.paper else 5)
    rate = 0.025 if job.paper else default_rate(len(text))
    settings = Settings(
        dim=earlier.dim if earlier else dim or 200,
        epochs=epochs or (20 if job.paper else default_epochs(len(text))),
        negative=negative,
        window=window if single_path or window > 1 else 0,
        learning_rate=rate if learning_rate is None else learning_rate,
        subsample=subsample,
        seed=seed,
        lattice_pairs=not single_path,
        prune=not job.paper and not single_path and job.has("boundary"),
    )
    remedy = "lower --dim or score-ewf's --size"
    require_memory(job.path("vocab"), settings.memory(vocab), job.memory, remedy)
    require_disk(job.workdir, settings.memory(vocab) * 5 // 4, remedy)
    boundary = job.boundary(text) if settings.prune else None
    vocab = completed(vocab, text, boundary, job.pool)

    corpus = corpus_for(text, boundary, lattice, vocab, prefix_chain(vocabulary), settings)
    trainer = Trainer(corpus, settings, job.pool)
    trainer.run(
        checkpoint_path(job.workdir, job.inputs, settings, earlier and earlier.hash), earlier.start if earlier else None
    )
    vectors = trainer.vectors
    if compose or (compose is None and not job.paper):
        ewf = vocab["ewf" if vocab["ewf"].sum() else "count"].to_numpy()
        with threadpool_limits(1):  # the pool has the cores, and BLAS rounds by its number of threads
            composition.compose(trainer.inputs, trainer.outputs, ewf, encode(vocab["word"]), vocabulary, job.pool)
    kept = earlier.align(vectors, vocab) if earlier else None

    blocks = (vectors[part] for part in slices(len(vectors), 2**14))
    write_array(job.output("vectors"), blocks, np.float32, (settings.dim,))
    write_table(job.output("labels"), vocab)
    curve = trainer.loss_curve()
    write_table(job.output("loss"), curve)
    job.commit(f"{len(vocab):,} vectors of {settings.dim} dimensions, {settings.epochs} epochs")
    remove_checkpoints(job.workdir)
    if len(losses := curve["loss"].to_numpy()):
        say(f"  loss per pair: {losses[0]:.2f} at the start, {losses[-5:].mean():.2f} at the end")
    if earlier:
        say(f"  {len(earlier.shared):,} words of {init_from} keep a mean cosine of {kept:.2f} to their old vectors")
    glimpse("first rows", vocab["word"].head(20).to_list())
    if trainer.traffic:
        say(f"  the workers sent {sum(trainer.traffic):,} bytes of changed rows in {len(trainer.traffic)} rounds")


if __name__ == "__main__":
    run(embed)
