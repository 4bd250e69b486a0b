"""The words that a tokenizer lacks."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import say_notes, show, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "boundary", "vocab", "vectors", "labels"], known=True)
def discover(
    job: "Job",
    known: Annotated[
        list[Path] | None, Option(help="Words to leave out: a list, or a jieba or MeCab dictionary. May be repeated.")
    ] = None,
    since: Annotated[
        Path | None, Option(help="An earlier work folder: list only what has risen significantly.")
    ] = None,
    top: Annotated[int | None, Option(help="Default: 50 on a terminal, otherwise 1000.")] = None,
    min_count: Annotated[int | None, Option(help="The fewest occurrences. Default: 3.")] = None,
    kind: Annotated[
        list[str] | None, Option(help="Only this kind: word, compound, latin, mixed or emoticon. May be repeated.")
    ] = None,
    output: Annotated[Path | None, Option(help="Write a .xlsx sheet, or TSV, instead of printing.")] = None,
) -> None:
    """List new words, best first, each with an example. It needs the stages up to score-ewf.

    Example: wne discover --known dict.txt --output review.xlsx -w work
    """
    from wne_core.pipeline.discover import discover as run_discover

    if top is None:
        top = 50 if sys.stdout.isatty() and not output else 1000
    kinds: list[Any] = kind or []  # the pipeline checks the names
    table = run_discover(job, known=known or [], since=since, top=top, min_count=min_count, kind=kinds, output=output)
    if output:
        summarise(job, f"{len(table):,} words")
    else:
        show(table)
        say_notes(job)


if __name__ == "__main__":
    run(discover)
