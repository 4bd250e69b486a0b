"""Strings as arrays of code points, in which every word or line ends in a line feed."""

import numpy as np
import polars as pl

LINE_END = 10
SPACE = 0x2423  # ␣, which stands for a run of white space inside a line
UNICODE_SIZE = 0x110000
# A call into polars costs about 0.1 ms whatever the size. Up to these sizes, plain Python is faster.
FEW_STRINGS = 64
_SHORT_BLOCK = 4096  # characters


def encode(strings: pl.Series) -> np.ndarray:
    """["ab", "c"] becomes [97, 98, 10, 99, 10]."""
    if len(strings) <= FEW_STRINGS:
        joined = "".join(f"{string}\n" for string in strings.to_list() if string is not None)
    else:
        joined = strings.extend_constant("", 1).str.join("\n").item()
    return np.array([joined]).view(np.uint32)[: len(joined)]  # NumPy's strings are UTF-32


def to_string(codes: np.ndarray) -> str:
    """[97, 98, 10] becomes "ab" and a line feed."""
    return str(np.ascontiguousarray(codes).data, "utf-32-le")


def split_lines(block: str) -> pl.Series:
    """The lines of a string in which each ends in a line feed."""
    if len(block) <= _SHORT_BLOCK:
        return pl.Series(block.split("\n")[:-1], dtype=pl.String)
    return pl.Series([block], dtype=pl.String).str.split("\n")[0][:-1]


def decode(codes: np.ndarray) -> pl.Series:
    """The inverse of ``encode``."""
    return split_lines(to_string(codes))


def line_starts(codes: np.ndarray) -> np.ndarray:
    """Where each line starts, and then the length of ``codes``."""
    return np.concatenate(([0], np.flatnonzero(codes == LINE_END) + 1))


def touching_gaps(marked: np.ndarray) -> np.ndarray:
    """For the gap before each character, whether it touches a marked one or the start of the text."""
    follows_marked = np.append(True, marked[:-1])
    return marked | follows_marked


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The indices of each range in turn: starts [5, 0] and lengths [2, 3] give [5, 6, 0, 1, 2]."""
    ends_in_result = np.cumsum(lengths, dtype=np.int64)
    starts_in_result = ends_in_result - lengths
    total = ends_in_result[-1] if len(ends_in_result) else 0
    return np.repeat(starts - starts_in_result, lengths) + np.arange(total)


def substrings(text: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> pl.Series:
    """``text[start : start + length]`` for each pair. None may hold a line end."""
    with_line_end = lengths.astype(np.int64) + 1
    codes = text[ranges(starts, with_line_end)]
    codes[np.cumsum(with_line_end) - 1] = LINE_END
    return decode(codes)
