"""An example in context for each of some words."""

import numpy as np
import polars as pl

from wne_core.ngrams.lattice import arcs_of, prefix_chain
from wne_core.ngrams.matching import Dictionary, dictionary_of, longest_words
from wne_core.runtime.pool import Pool
from wne_core.text.codepoints import to_string
from wne_core.text.pieces import Piece, pieces, window

_CONTEXT = 12


def examples_of(words: pl.Series, text: np.ndarray, boundary: np.ndarray | None, pool: Pool) -> pl.Series:
    """The first occurrence with a cut at both ends, or else the first of any kind, with its neighbours."""
    places, clean = np.full(len(words), -1), np.zeros(len(words), np.bool_)
    for rows, starts, cut in pool.map(_occurrences, pieces(text), text, boundary, dictionary_of(words)):
        better = (places[rows] < 0) | (cut & ~clean[rows])
        places[rows[better]], clean[rows[better]] = starts[better], cut[better]
        if clean.all():
            break

    def example(word: str, place: int) -> str:
        before, after = text[max(0, place - _CONTEXT) : place], text[place + len(word) : place + len(word) + _CONTEXT]
        line = (
            to_string(before.astype(np.uint32)).split("\n")[-1]
            + word
            + to_string(after.astype(np.uint32)).split("\n")[0]
        )
        # A spreadsheet would take a cell that starts with one of these for a formula.
        return ("…" * line.startswith(tuple("=+-@")) + line).replace("␣", " ")

    return pl.Series(
        [example(*pair) if pair[1] >= 0 else "" for pair in zip(words, places, strict=True)], dtype=pl.String
    )


def _occurrences(
    piece: Piece, text: np.ndarray, boundary: np.ndarray | None, words: Dictionary
) -> tuple[np.ndarray, ...]:
    part = window(text, piece)
    arcs = arcs_of(longest_words(words, part.text), prefix_chain(words))
    cuts = np.ones(len(part.text) + 1, np.bool_) if boundary is None else part.beside(boundary) > 0.5
    cut = cuts[arcs.start] & cuts[arcs.end]
    order = np.argsort(~cut, kind="stable")
    rows, first = np.unique(arcs.word[order], return_index=True)
    return rows, part.start + arcs.start[order[first]].astype(np.int64), cut[order[first]]
