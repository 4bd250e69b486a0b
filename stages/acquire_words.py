"""Stage 2: Xu et al.'s word acquisition, to ``words.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import glimpse, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "counts", "words"], stage=True, lists=True)
def acquire_words(
    job: "Job",
    threshold: Annotated[
        int | None, Option(help="The paper's parameter; higher gives longer words. Default: by corpus size.")
    ] = None,
    dictionary: Annotated[Path | None, Option(help="An earlier words.tsv or a word list, to extend.")] = None,
    fit_size: Annotated[int, Option(help="Learn from at most this many characters.")] = 2_000_000,
) -> None:
    """Build a dictionary with the A/B/C/D state-transition model.

    Example: wne acquire-words --preset paper --threshold 100 -w work
    """
    from wne_core.pipeline.acquire_words import acquire_words as run_acquire_words

    summary = run_acquire_words(job, threshold=threshold, dictionary=dictionary, fit_size=fit_size)
    states = f"{len(summary.a_words):,} A and {len(summary.b_words):,} B"
    summarise(job, f"{summary.words:,} words at threshold {summary.threshold}, {states}")
    glimpse("A", summary.a_words)
    glimpse("B", summary.b_words)


if __name__ == "__main__":
    run(acquire_words)
