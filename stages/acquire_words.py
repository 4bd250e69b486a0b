"""Stage 2: Xu et al.'s word acquisition, to ``words.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.command import command
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "counts", "words"], stage=True)
def acquire_words(
    job: "Job",
    threshold: Annotated[
        int | None, Option(min=1, help="The paper's parameter; higher gives longer words. Default: by corpus size.")
    ] = None,
    dictionary: Annotated[Path | None, Option(help="An earlier words.tsv or a word list, to extend.")] = None,
    fit_size: Annotated[int, Option(min=1000, help="Learn from at most this many characters.")] = 2_000_000,
) -> None:
    """Build a dictionary with the A/B/C/D state-transition model.

    Example: wne acquire-words --preset paper --threshold 100 -w work
    """
    import polars as pl

    from wne_core.acquisition import acquire, default_threshold, with_counts
    from wne_core.console import glimpse, say
    from wne_core.counting import SELECTION_COUNT
    from wne_core.formats.counts import read_counts
    from wne_core.formats.words import read_words, write_words
    from wne_core.pieces import sample
    from wne_core.resources import require_memory
    from wne_core.selection import LONGEST_WORD, initial_selection
    from wne_core.states import A, B

    text = job.text()
    require_memory(job.workdir, 100 * min(fit_size, len(text)), job.memory, "lower --fit-size")
    given = read_words(dictionary, job.normaliser) if dictionary else None
    part = sample(text, fit_size)
    threshold = threshold or default_threshold(len(text))
    counts = read_counts(
        job.input("counts"), job.normaliser_for("counts"), job.pool, max_length=LONGEST_WORD, min_count=SELECTION_COUNT
    )
    initial = initial_selection(part, counts, job.pool)
    del counts
    words = acquire(part, initial, threshold * len(part) / len(text), job.pool, given)
    words = with_counts(words, text, job.pool, given)

    write_words(job.output("words"), words)
    separators, plain = words.filter(state=B)["word"], words.filter(pl.col("state") & A > 0)["word"]
    job.commit(f"{len(words):,} words at threshold {threshold}, {len(plain):,} A and {len(separators):,} B")
    glimpse("A", plain.head(20).to_list())
    glimpse("B", separators.to_list())
    if separators.is_empty():
        say("warning: no word is frequent enough to be B, so none has a state; lower --threshold or add text")


if __name__ == "__main__":
    run(acquire_words)
