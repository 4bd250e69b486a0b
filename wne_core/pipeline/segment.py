"""``segment``: the trained files applied to any text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from wne_core.errors import WneError
from wne_core.formats.plain import STDIN, read_blocks
from wne_core.limits import BASE_MEMORY
from wne_core.pipeline.job import Job
from wne_core.pipeline.options import checked_options
from wne_core.use import segment as segmenting

Method = Literal["lattice", "states"]
# Small enough to give every thread work on a file of a few megabytes.
_BLOCK_BYTES = 2**19
# A line is held whole: twice while it is read, at up to four bytes a character, in half of what the budget leaves.
_BYTES_PER_CHARACTER = 16


@checked_options
def segment(
    job: Job,
    file: Path = STDIN,
    *,
    method: Method = "lattice",
    tags: bool = False,
    offsets: bool = False,
    encoding: str = "utf-8",
) -> Iterator[str]:
    """The text in blocks of lines, with a space between its words; or with ``offsets``, as TSV of a word per row."""
    if tags and method != "states":
        raise WneError("--tags are the states of words.tsv; add --method states")
    segmenter = segmenting.load_segmenter(job.folder, method, job.pool.zeros)
    longest_line = (job.memory - BASE_MEMORY) // _BYTES_PER_CHARACTER
    blocks = read_blocks(file, encoding, size=_BLOCK_BYTES, longest_line=longest_line, prompt=True)
    stretches = segmenting.stretches(blocks)
    if offsets:
        return job.pool.stream(segmenting.offsets, stretches, segmenter)
    return job.pool.stream(segmenting.spaced, stretches, segmenter, tags)
