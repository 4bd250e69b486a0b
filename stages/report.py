"""A page about a work folder."""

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
    known: Annotated[list[Path] | None, Option(help="Dictionaries whose words are not new, as for discover.")] = None,
) -> None:
    """Write one HTML page, which works offline, about whatever the work folder holds.

    Example: wne report --known dict.txt -w work
    """
    from wne_core.pipeline.report import report as run_report

    sections = run_report(job, known=known or [])
    summarise(job, ", ".join(sections).lower())


if __name__ == "__main__":
    run(report)
