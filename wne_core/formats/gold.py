"""Segmented text: a sentence on each line, with white space between its words."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wne_core.errors import WneError
from wne_core.formats.plain import read_blocks
from wne_core.text.codepoints import SPACE, line_starts, split_lines
from wne_core.text.normaliser import Normaliser
from wne_core.text.segmented import Segmented, from_words


def gold_blocks(path: Path, normaliser: Normaliser) -> Iterator[Segmented]:
    """The lines that are not blank, normalised as the corpus was."""
    spaces = 0
    for block in read_blocks(path):
        codes = normaliser._replace(strip_spaces=False).text(split_lines(block.text))
        spaces += int(np.count_nonzero(codes == SPACE))
        yield from_words(codes).lines(np.flatnonzero(np.diff(line_starts(codes)) > 1))
    if not spaces:
        raise WneError(f"{path}: not segmented; put a space between the words of each line")


def read_gold(path: Path, normaliser: Normaliser) -> Segmented:
    return Segmented(*map(np.concatenate, zip(*gold_blocks(path, normaliser), strict=True)))
