"""Segmented text: a sentence on each line, with white space between its words."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wne_core.errors import WneError
from wne_core.formats.plain import read_blocks
from wne_core.text.codepoints import SPACE, line_starts, split_lines
from wne_core.text.normaliser import Normaliser
from wne_core.text.segmented import Segmented, from_words

_SAMPLED_CHARACTERS = 2**14
# A line of CoNLL-U, of MeCab's output, or of a character with its position in the word.
_ROW_OF_ONE_WORD = re.compile(r"\d+\t.*\t_.*|\S+\t\S+,\S*,.*|\S\s[BIMESO](?:-\w+)?")
_TAGGED_WORD = re.compile(r".+[/_][A-Za-z][A-Za-z0-9+\]]*")
_REMEDY = "put a sentence on each line, with a space between its words and nothing else"


def gold_blocks(path: Path, normaliser: Normaliser) -> Iterator[Segmented]:
    """The lines that are not blank, normalised as the corpus was."""
    keeping_spaces = normaliser._replace(strip_spaces=False)
    has_spaces = False
    for block in read_blocks(path):
        if block.line == 1 and (cause := _other_format(block.text[:_SAMPLED_CHARACTERS])):
            raise WneError(f"{path}: {cause}; {_REMEDY}")
        codes = keeping_spaces.text(split_lines(block.text))
        has_spaces = has_spaces or bool((codes == SPACE).any())
        filled_lines = np.flatnonzero(np.diff(line_starts(codes)) > 1)
        yield from_words(codes).lines(filled_lines)
    if not has_spaces:
        raise WneError(f"{path}: not segmented; put a space between the words of each line")


def read_gold(path: Path, normaliser: Normaliser) -> Segmented:
    blocks = list(gold_blocks(path, normaliser))
    return Segmented(np.concatenate([block.text for block in blocks]), np.concatenate([block.cuts for block in blocks]))


def _other_format(sample: str) -> str | None:
    """What a file that starts with ``sample`` is, if it marks its words in a way that would be read as text."""
    lines = [line.strip() for line in sample.split("\n") if line.strip()]
    words = sample.split()
    if 2 * sum(bool(_ROW_OF_ONE_WORD.fullmatch(line)) for line in lines) > len(lines):
        return "has a word or character on each line, with its tags"
    if 2 * sum(bool(_TAGGED_WORD.fullmatch(word)) for word in words) > len(words):
        return "has a tag after each word"
    if sample.count("|") > len(words) or 3 * words.count("|") > len(words):
        return "has | between its words"
    return None
