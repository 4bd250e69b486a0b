"""Nearest words."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wne_core.command import command
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["vectors", "labels"])
def similar(
    job: "Job",
    words: Annotated[list[str], Argument(help="Words, unseen words or whole sentences; each gets its own list.")],
    top: Annotated[int, Option(min=1, help="How many neighbours.")] = 10,
    plus: Annotated[list[str] | None, Option(help="Add this word's vector to each query.")] = None,
    minus: Annotated[list[str] | None, Option(help="Subtract this word's vector from each query.")] = None,
    fragments: Annotated[bool, Option("--fragments", help="Also list pieces of words and rare n-grams.")] = False,
) -> None:
    """List the words nearest to each query, or solve an analogy.

    Example: wne similar 北京 --minus 中国 --plus 日本 -w work
    """
    import polars as pl

    from wne_core.console import show
    from wne_core.model import Model

    model = Model(*job.vectors(), job.normaliser, job)
    rows = [
        (query, word, round(cosine, 4))
        for query in model.normaliser.lines(words)
        for word, cosine in model.similar([query, *(plus or [])], minus or [], top=top, fragments=fragments)
    ]
    show(pl.DataFrame(rows, schema={"query": pl.String, "word": pl.String, "cosine": pl.Float64}, orient="row"))


if __name__ == "__main__":
    run(similar)
