"""Text with its word boundaries marked: a gold file, or a segmenter's output."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.text.codepoints import LINE_END, SPACE, decode, encode, line_starts, ranges, touching_gaps
from wne_core.text.pieces import pieces

# Characters. Each join hashes the gold lines again, so the pieces are larger than usual.
_SEARCHED_AT_ONCE = 2**22


class Segmented(NamedTuple):
    """Lines of text, and for each character whether a word starts there. ␣ and the line end are words too."""

    text: np.ndarray
    cuts: np.ndarray

    def without_spaces(self) -> "Segmented":
        """The same words, with a cut where each ␣ was."""
        is_space = self.text == SPACE
        cuts = self.cuts | np.append(True, is_space[:-1])
        return Segmented(self.text[~is_space], cuts[~is_space])

    def lines(self, rows: np.ndarray) -> "Segmented":
        """The lines with these indices, in that order."""
        starts = line_starts(self.text)
        places = ranges(starts[rows], np.diff(starts)[rows])
        return Segmented(self.text[places], self.cuts[places])

    def carried_to(self, spaced: np.ndarray) -> "Segmented":
        """These cuts on the same text with its own spaces in it."""
        is_space = spaced == SPACE
        after_space = np.append(False, is_space[:-1])
        cuts = is_space.copy()
        cuts[~is_space] = self.cuts
        return Segmented(spaced, cuts | after_space)


def from_words(spaced: np.ndarray) -> Segmented:
    """Read ␣ as a boundary."""
    return Segmented(spaced, touching_gaps(spaced == LINE_END)).without_spaces()


def locate(gold: Segmented, text: np.ndarray) -> pl.DataFrame:
    """For each gold line, the "start" and "line" of a corpus line that differs from it only in spaces, or nulls."""
    wanted = pl.DataFrame({"key": decode(gold.text)})
    found = []
    for start, stop in pieces(text, _SEARCHED_AT_ONCE):
        codes = np.array(text[start:stop], np.uint32)
        lines = pl.DataFrame({"line": decode(codes), "start": start + line_starts(codes)[:-1]})
        keyed = lines.with_columns(key=pl.col("line").str.replace_all("␣", "", literal=True))
        matching = keyed.join(wanted, on="key", how="semi", maintain_order="left")
        found.append(matching.unique("key", keep="first"))
    first_matches = pl.concat(found).unique("key", keep="first")
    return wanted.join(first_matches, on="key", how="left", maintain_order="left")


def as_written(gold: Segmented, text: np.ndarray) -> Segmented:
    """The gold lines with the spaces that they have in the corpus, which matter in Korean."""
    located = locate(gold, text)
    lines = located["line"].fill_null(located["key"])  # a line that the corpus lacks stays unspaced
    return gold.carried_to(encode(lines))
