"""The text in pieces for tasks. The pieces depend on the text alone, and a line may have any length."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wne_core.text.codepoints import LINE_END

# Characters in a piece: enough to hide the cost of starting a task, and few enough for its arrays to stay in cache.
PIECE = 2**18
# A line longer than a piece is cut, and each side then sees this many characters of the other.
HALO = 128
# Nearly every line is shorter than this, so the search for a line end looks this far first.
_USUAL_LINE = 1024


class Piece(NamedTuple):
    """The characters ``text[start:stop]``."""

    start: int
    stop: int


class Window(NamedTuple):
    """A private copy of a piece and its halo, ending in a line end.

    ``own`` is the piece within the copy, and ``start`` is where the copy starts in the whole text.
    """

    text: np.ndarray
    own: slice
    start: int

    def beside(self, boundary: np.ndarray) -> np.ndarray:
        """The boundary probabilities that go with ``text``."""
        return np.array(boundary[self.start : self.start + len(self.text) + 1], np.float32)


def pieces(text: np.ndarray, size: int = PIECE) -> list[Piece]:
    """Consecutive pieces of about ``size`` characters that end at a line end where one is near."""
    stops = [_line_start_after(text, stop, size // 2) for stop in range(size, len(text), size)]
    edges = sorted({0, *stops, len(text)})
    return list(map(Piece, edges, edges[1:]))


def slices(length: int, size: int) -> list[slice]:
    """The rows of an array, ``size`` at a time."""
    return [slice(start, start + size) for start in range(0, length, size)]


def window(text: np.ndarray, piece: Piece) -> Window:
    """The piece, with a halo on each side where it cuts a line."""
    start, stop = piece
    if start > 0 and text[start - 1] != LINE_END:
        start = max(0, start - HALO)
    if text[stop - 1] != LINE_END:
        stop = min(len(text), stop + HALO)
    copy = np.array(text[start:stop], np.uint32)
    copy[-1] = LINE_END
    return Window(copy, slice(piece.start - start, piece.stop - start), start)


def sample_pieces(text: np.ndarray, size: int, run: int = 2**10) -> Iterator[Piece]:
    """Evenly spaced runs of lines with about ``size`` characters in all; the whole text if it is no longer."""
    if len(text) <= size:
        yield Piece(0, len(text))
        return
    places = np.linspace(0, len(text), max(1, size // run), endpoint=False).astype(np.int64)
    stop = 0
    for place in places.tolist():
        start = _line_start_after(text, place, run) if place else 0
        start = max(start, stop)  # runs never overlap
        earliest_stop = min(len(text), start + min(run, size))
        stop = _line_start_after(text, earliest_stop, run)
        if start < stop:
            yield Piece(start, stop)


def sample(text: np.ndarray, size: int, run: int = 2**10) -> np.ndarray:
    """The ``sample_pieces`` as one text."""
    parts = [np.array(text[start:stop], np.uint32) for start, stop in sample_pieces(text, size, run)]
    for part in parts:
        part[-1] = LINE_END
    return np.concatenate(parts)


def _line_start_after(text: np.ndarray, place: int, reach: int) -> int:
    """The first line start within ``reach`` of ``place``, or else ``place``."""
    for distance in (min(reach, _USUAL_LINE), reach):
        ends = np.flatnonzero(text[place - 1 : place + distance] == LINE_END)
        if len(ends):
            return place + int(ends[0])
    return place
