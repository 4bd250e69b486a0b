"""The words that a tokenizer lacks."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.command import command
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "boundary", "vocab"])
def discover(
    job: "Job",
    known: Annotated[
        list[Path] | None, Option(help="Words to leave out: a list, or a jieba or MeCab dictionary. May be repeated.")
    ] = None,
    known_encoding: Annotated[str, Option(help="The encoding of --known; IPADIC's sources are euc-jp.")] = "utf-8",
    since: Annotated[Path | None, Option(help="An earlier work folder: rank what is new or rising.")] = None,
    top: Annotated[int | None, Option(min=1, help="Default: 50 on a terminal, otherwise 1000.")] = None,
    min_count: Annotated[int | None, Option(min=1, help="The fewest occurrences. Default: 3.")] = None,
    output: Annotated[Path | None, Option(help="Write a .xlsx sheet, or TSV, instead of printing.")] = None,
) -> None:
    """List new words, best first, each with an example. It needs the stages up to score-ewf.

    Example: wne discover --known dict.txt --output review.xlsx -w work
    """
    import sys

    from wne_core.console import show
    from wne_core.discovery import known_words, new_words
    from wne_core.folder import Folder
    from wne_core.formats.sheet import write_sheet
    from wne_core.formats.tsv import write_table

    table = new_words(
        job,
        job.pool,
        known=known_words(known or [], job, known_encoding),
        since=Folder(since) if since else None,
        top=top or (50 if sys.stdout.isatty() and not output else 1000),
        min_count=min_count,
    )
    if output is None:
        show(table)
        return
    (write_sheet if output.suffix.lower() == ".xlsx" else write_table)(job.output(output), table)
    job.commit(f"{len(table):,} words")


if __name__ == "__main__":
    run(discover)
