"""The page on which to review the new words."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "boundary", "vocab", "vectors", "labels", "loss", "evaluation", "report"], known=True)
def report(
    job: "Job",
    known: Annotated[
        list[Path] | None, Option(help="Dictionaries whose words are not new. Default: the folder's.")
    ] = None,
    top: Annotated[int, Option(help="How many new words to list for review.")] = 1000,
) -> None:
    """Write one HTML page, which works offline: the new words to review, a map of the vectors, and diagnostics.

    Example: wne report --known dict.txt -w work
    """
    from wne_core.pipeline.report import report as run_report

    parts = run_report(job, known=known or [], top=top)
    summarise(job, ", ".join(parts))


if __name__ == "__main__":
    run(report)
