"""Stage 4: expected word frequencies, to ``vocab.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import glimpse, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "boundary", "vocab"], stage=True, lists=True)
def score_ewf(
    job: "Job",
    size: Annotated[str | None, Option(metavar="K|all", help="Default: by corpus size; paper: 2000000.")] = None,
    rank: Annotated[Literal["ewf", "frequency"], Option(help="frequency gives FNE.")] = "ewf",
    max_length: Annotated[int | None, Option(help="Default: 16; paper: 8.")] = None,
    keep: Annotated[Path | None, Option(help="Words that must be in the vocabulary.")] = None,
) -> None:
    """Choose the K most word-like n-grams.

    Example: wne score-ewf --size 200000 --keep brands.txt -w work
    """
    from wne_core.pipeline.score_ewf import score_ewf as run_score_ewf

    number_or_all: Any = int(size) if size and size.isdecimal() else size
    vocab, by = run_score_ewf(job, size=number_or_all, rank=rank, max_length=max_length, keep=[keep] if keep else [])
    summarise(job, f"{len(vocab):,} n-grams, down to {by} {vocab[by][-1]:.3g}")
    glimpse("best", vocab["word"])


if __name__ == "__main__":
    run(score_ewf)
