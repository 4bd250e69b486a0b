"""Apply the trained files to any text."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wne_core.cli.command import Encoding, command
from wne_core.cli.console import printable
from wne_core.cli.process import run
from wne_core.pipeline.choices import SegmentMethod

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["model", "words"])
def segment(
    job: "Job",
    file: Annotated[Path, Argument(help="The text; - or nothing for stdin.")] = Path("-"),
    method: Annotated[SegmentMethod, Option(help="states: maximum matching on words.tsv.")] = "lattice",
    tags: Annotated[bool, Option("--tags", help="With --method states, put each word's state before it.")] = False,
    offsets: Annotated[bool, Option("--offsets", help="Print TSV: line, start, end and word.")] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Print the text with a space between its words, line for line.

    Example: echo 今天天气不错 | wne segment -w work
    """
    from wne_core.pipeline.segment import segment as run_segment

    for block in run_segment(job, file=file, method=method, tags=tags, offsets=offsets, encoding=encoding):
        print(printable(block) if sys.stdout.isatty() else block, end="", flush=True)


if __name__ == "__main__":
    run(segment)
