"""A page about a work folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.command import command
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "boundary", "vocab", "vectors", "labels", "loss", "evaluation", "report"])
def report(
    job: "Job",
    known: Annotated[list[Path] | None, Option(help="Dictionaries whose words are not new, as for discover.")] = None,
    known_encoding: Annotated[str, Option(help="The encoding of --known.")] = "utf-8",
) -> None:
    """Write one HTML page, which works offline, about whatever the work folder holds.

    Example: wne report --known dict.txt -w work
    """
    from wne_core.console import say
    from wne_core.discovery import known_words
    from wne_core.page.sections import render

    page, faults = render(job, job.pool, known_words(known or [], job, known_encoding))
    job.output("report").write_text(page, encoding="utf-8")
    job.commit(", ".join(title.lower() for title, fault in faults.items() if not fault))
    for fault in dict.fromkeys(filter(None, faults.values())):
        say(f"warning: {fault}")


if __name__ == "__main__":
    run(report)
