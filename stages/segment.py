"""Apply the trained files to any text."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from wne_core.command import Encoding, command
from wne_core.errors import WneError
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["model", "words"])
def segment(
    job: "Job",
    file: Annotated[Path, Argument(help="The text; - or nothing for stdin.")] = Path("-"),
    method: Annotated[Literal["lattice", "states"], Option(help="states: maximum matching on words.tsv.")] = "lattice",
    tags: Annotated[bool, Option("--tags", help="With --method states, put each word's state before it.")] = False,
    offsets: Annotated[bool, Option("--offsets", help="Print TSV: line, start, end and word.")] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Print the text with a space between its words, line for line.

    Example: echo 今天天气不错 | wne segment -w work
    """
    import sys

    from wne_core import segmentation
    from wne_core.console import printable
    from wne_core.formats.plain import read_blocks

    if tags and method != "states":
        raise WneError("--tags are the states of words.tsv; add --method states")
    segmenter = segmentation.load_segmenter(job, method, job.pool.zeros)
    blocks = read_blocks(file, encoding, size=2**19, prompt=True)
    if offsets:
        results = job.pool.stream(segmentation.offsets, blocks, segmenter)
    else:
        results = job.pool.stream(segmentation.spaced, (block.text for block in blocks), segmenter, tags)
    for result in results:
        print(printable(result) if sys.stdout.isatty() else result, end="", flush=True)


if __name__ == "__main__":
    run(segment)
