"""Stage 6: skip-gram over the lattice, to ``vectors.npy`` and ``vectors.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import glimpse, say, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "boundary", "vocab", "lattice", "vectors", "labels", "loss"], stage=True)
def embed(
    job: "Job",
    dim: Annotated[int | None, Option(help="Default: 200, or that of --init-from.")] = None,
    epochs: Annotated[int | None, Option(help="Default: by corpus size; paper: 20.")] = None,
    negative: Annotated[int, Option(help="Negative samples for each pair.")] = 5,
    window: Annotated[
        int | None,
        Option(help="Context words on each side; 1 is the lattice alone. Default: by corpus size; paper: 1."),
    ] = None,
    learning_rate: Annotated[
        float | None, Option(help="The first rate; it falls to 0. Default: by corpus size; paper: 0.025.")
    ] = None,
    subsample: Annotated[
        float | None,
        Option(help="word2vec's threshold for frequent words; 0 is off. Default: by corpus size; paper: 1e-4."),
    ] = None,
    seed: Annotated[int, Option(help="With --threads 1, the same seed gives the same vectors.")] = 1,
    compose: Annotated[
        bool | None, Option(help="Add each word's counted contexts and its parts. Default: on; paper: off.")
    ] = None,
    init_from: Annotated[Path | None, Option(help="A work folder whose vectors to continue from.")] = None,
) -> None:
    """Train a vector for every word of the vocabulary. An interrupted run resumes.

    Example: wne embed --dim 100 --epochs 10 -w work
    """
    from wne_core.pipeline.embed import embed as run_embed

    summary = run_embed(
        job,
        dim=dim,
        epochs=epochs,
        negative=negative,
        window=window,
        learning_rate=learning_rate,
        subsample=subsample,
        seed=seed,
        compose=compose,
        init_from=init_from,
    )
    losses = summary.losses
    summarise(job, f"{len(summary.words):,} vectors of {summary.dim} dimensions, {summary.epochs} epochs")
    if summary.resumed_at:
        say(f"  resumed from a checkpoint at {summary.resumed_at:.0%}")
    if len(losses):
        say(f"  loss per pair: {losses[0]:.2f} at the start, {losses[-5:].mean():.2f} at the end")
    if summary.continued:
        shared, cosine = summary.continued
        say(f"  {shared:,} words of {init_from} keep a mean cosine of {cosine:.2f} to their old vectors")
    glimpse("first rows", summary.words)
    if summary.traffic:
        say(f"  the workers read and wrote {sum(summary.traffic):,} bytes of rows in {len(summary.traffic)} rounds")


if __name__ == "__main__":
    run(embed)
