"""Stage 3: the boundary predictor, to ``model/`` and ``boundary.npy``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import glimpse, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "counts", "words", "boundary", "model"], stage=True, known=True, lists=True)
def train_boundary(
    job: "Job",
    known: Annotated[
        list[Path] | None,
        Option(help="Your dictionary, or a reviewed list of words; repeat it for several. The folder keeps it."),
    ] = None,
    segmented: Annotated[Path | None, Option(help="Take the labels from this space-separated text.")] = None,
    segmenter: Annotated[
        Literal["jieba", "mecab", "mecab-ko"] | None, Option(help="Take the labels from this optional tool.")
    ] = None,
    segmenter_dictionary: Annotated[Path | None, Option(help="Limit jieba to the words of this list.")] = None,
    sample: Annotated[
        float | None,
        Option(help="The labels, as a share of the corpus. Default: 0.01, or all of --segmented."),
    ] = None,
    window: Annotated[int | None, Option(help="The paper's s. Default: 4; paper: 8.")] = None,
    hard: Annotated[
        bool, Option("--hard", help="Write zeros and ones, the labeller's own cuts, as SNE needs.")
    ] = False,
) -> None:
    """Learn where words start. It needs no dictionary and no labels, and does better with either.

    Example: wne train-boundary --known dict.txt --known reviewed.txt -w work
    """
    from wne_core.pipeline.train_boundary import train_boundary as run_train_boundary

    summary = run_train_boundary(
        job,
        known=known or [],
        segmented=segmented,
        segmenter=segmenter,
        segmenter_dictionary=segmenter_dictionary,
        sample=sample,
        window=window,
        hard=hard,
    )
    source = f"{summary.labelled_characters:,} labelled characters" if summary.labelled_characters else "raw text"
    if summary.used_dictionary:
        source += " and the known words"
    elif not summary.labelled_characters:
        source += " alone"
    summarise(job, f"learnt from {source}")
    glimpse("first words", summary.first_words)


if __name__ == "__main__":
    run(train_boundary)
