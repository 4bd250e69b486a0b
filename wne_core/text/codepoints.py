"""Strings as arrays of code points, in which every word or line ends in a line feed."""

import numpy as np
import polars as pl

LINE_END = 10
SPACE = 0x2423
UNICODE_SIZE = 0x110000


def encode(strings: pl.Series) -> np.ndarray:
    """["ab", "c"] becomes [97, 98, 10, 99, 10]."""
    joined = strings.extend_constant("", 1).str.join("\n").item()
    return np.array([joined]).view(np.uint32)[: len(joined)]  # NumPy's strings are UTF-32


def to_string(codes: np.ndarray) -> str:
    return str(np.ascontiguousarray(codes).data, "utf-32-le")


def split_lines(block: str) -> pl.Series:
    """The lines of a string in which each ends in a line feed."""
    return pl.Series([block], dtype=pl.String).str.split("\n")[0][:-1]


def decode(codes: np.ndarray) -> pl.Series:
    """The inverse of ``encode``."""
    return split_lines(to_string(codes))


def line_starts(codes: np.ndarray) -> np.ndarray:
    """Where each line starts, and then the length of ``codes``."""
    return np.concatenate(([0], np.flatnonzero(codes == LINE_END) + 1))


def touching_gaps(marked: np.ndarray) -> np.ndarray:
    """For the gap before each character, whether it touches a marked one or the start of the text."""
    return marked | np.append(True, marked[:-1])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The indices start, start + 1, ... of each range in turn."""
    ends = np.cumsum(lengths, dtype=np.int64)
    return np.repeat(starts - (ends - lengths), lengths) + np.arange(ends[-1] if len(ends) else 0)


def substrings(text: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> pl.Series:
    """``text[start : start + length]`` for each pair. None may hold a line end."""
    spans = lengths.astype(np.int64) + 1
    codes = text[ranges(starts, spans)]
    codes[np.cumsum(spans) - 1] = LINE_END
    return decode(codes)
