"""Stage 4: expected word frequencies, to ``vocab.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from wne_core.command import command
from wne_core.errors import WneError
from wne_core.limits import MAX_LENGTH, MAX_SIZE
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "boundary", "vocab"], stage=True)
def score_ewf(
    job: "Job",
    size: Annotated[str | None, Option(metavar="K|all", help="Default: by corpus size; paper: 2000000.")] = None,
    rank: Annotated[Literal["ewf", "frequency"], Option(help="frequency gives FNE.")] = "ewf",
    max_length: Annotated[int | None, Option(min=1, max=MAX_LENGTH, help="Default: 16; paper: 8.")] = None,
    keep: Annotated[Path | None, Option(help="Words that must be in the vocabulary.")] = None,
) -> None:
    """Choose the K most word-like n-grams.

    Example: wne score-ewf --size 200000 --keep brands.txt -w work
    """
    from wne_core.console import glimpse
    from wne_core.ewf import default_size, keeping, top_ngrams
    from wne_core.formats.tsv import write_table
    from wne_core.formats.wordlist import read_wordlist
    from wne_core.measuring import measure

    if size not in (None, "all") and not (str(size).isdecimal() and 1 <= int(str(size)) <= MAX_SIZE):
        raise WneError(f"--size {size} is not possible; give a whole number from 1 to {MAX_SIZE:,}, or all")
    text = job.text()
    boundary = job.boundary(text) if rank == "ewf" or job.has("boundary") else None
    kept = read_wordlist(keep, job.normaliser) if keep else None
    default = 2_000_000 if job.paper else default_size(len(text), job.memory)
    limit = None if size == "all" else int(size or default)
    by = "ewf" if rank == "ewf" else "count"

    vocab = top_ngrams(text, boundary, job.pool, size=limit, by=by, max_length=max_length or (8 if job.paper else 16))
    if kept is not None:
        vocab = keeping(vocab, measure(kept, text, boundary, job.pool), limit, by)
    if vocab.is_empty():
        raise WneError(f"{job.path('boundary')}: gives no n-gram an ewf above 0; run wne train-boundary again")

    write_table(job.output("vocab"), vocab)
    job.commit(f"{len(vocab):,} n-grams, down to {by} {vocab[by][-1]:.3g}")
    glimpse("best", vocab["word"].head(20).to_list())


if __name__ == "__main__":
    run(score_ewf)
