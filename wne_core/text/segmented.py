"""Text with its word boundaries marked: a gold file, or a segmenter's output."""

from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.text.codepoints import LINE_END, SPACE, decode, encode, line_starts, ranges, touching_gaps
from wne_core.text.pieces import pieces


class Segmented(NamedTuple):
    """Lines of text, and for each character whether a word starts there. ␣ and the line end are words too."""

    text: np.ndarray
    cuts: np.ndarray

    def without_spaces(self) -> "Segmented":
        keep = self.text != SPACE
        return Segmented(self.text[keep], (self.cuts | np.append(True, ~keep[:-1]))[keep])

    def lines(self, rows: np.ndarray) -> "Segmented":
        starts = line_starts(self.text)
        places = ranges(starts[rows], np.diff(starts)[rows])
        return Segmented(self.text[places], self.cuts[places])

    def carried_to(self, spaced: np.ndarray) -> "Segmented":
        """These cuts on the same text with its own spaces in it."""
        cuts = spaced == SPACE
        after_space = np.append(False, cuts[:-1])
        cuts[~cuts] = self.cuts
        return Segmented(spaced, cuts | after_space)


def from_words(spaced: np.ndarray) -> Segmented:
    """Read ␣ as a boundary."""
    return Segmented(spaced, touching_gaps(spaced == LINE_END)).without_spaces()


def locate(gold: Segmented, text: np.ndarray) -> pl.DataFrame:
    """For each gold line, the "start" and "line" of a corpus line that differs from it only in spaces, or nulls."""
    wanted = pl.DataFrame({"key": decode(gold.text)})
    found = []
    for start, stop in pieces(text, 2**22):
        codes = np.array(text[start:stop], np.uint32)
        lines = pl.DataFrame({"line": decode(codes), "start": start + line_starts(codes)[:-1]})
        keyed = lines.with_columns(key=pl.col("line").str.replace_all("␣", "", literal=True))
        found.append(keyed.join(wanted, on="key", how="semi", maintain_order="left").unique("key", keep="first"))
    return wanted.join(pl.concat(found).unique("key", keep="first"), on="key", how="left", maintain_order="left")


def as_written(gold: Segmented, text: np.ndarray) -> Segmented:
    """The gold lines with the spaces that they have in the corpus, which matter in Korean."""
    return gold.carried_to(encode(locate(gold, text).select(pl.coalesce("line", "key")).to_series()))
