"""Nearest words."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wne_core.cli.command import command
from wne_core.cli.console import show
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["vectors", "labels"])
def similar(
    job: "Job",
    words: Annotated[list[str], Argument(help="Words, unseen words or whole sentences; each gets its own list.")],
    top: Annotated[int, Option(help="How many neighbours.")] = 10,
    plus: Annotated[list[str] | None, Option(help="Add this word's vector to each query.")] = None,
    minus: Annotated[list[str] | None, Option(help="Subtract this word's vector from each query.")] = None,
    fragments: Annotated[bool, Option("--fragments", help="Also list pieces of words and rare n-grams.")] = False,
) -> None:
    """List the words nearest to each query, or solve an analogy.

    Example: wne similar 北京 --minus 中国 --plus 日本 -w work
    """
    from wne_core.pipeline.similar import similar as run_similar

    show(run_similar(job, words, top=top, plus=plus or [], minus=minus or [], fragments=fragments))


if __name__ == "__main__":
    run(similar)
