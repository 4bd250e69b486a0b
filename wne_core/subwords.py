"""The parts that words share: their characters and character pairs, with the word's edges marked.

As in fastText (Bojanowski et al. 2017), a word's input is the mean of its own row and the rows of its parts.
"""

import os
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.codepoints import LINE_END, encode, line_starts

MOST_PARTS = 24


class Subwords(NamedTuple):
    """Word w has the parts ``parts[starts[w] : starts[w + 1]]``, numbered below ``count``."""

    starts: np.ndarray
    parts: np.ndarray
    count: int


def no_subwords(words: int) -> Subwords:
    return Subwords(np.zeros(words + 1, np.int64), np.zeros(0, np.int32), 0)


def subwords_of(vocab: pl.DataFrame) -> Subwords:
    """The most used parts, at most half as many as there are words. One that a single word has is of no use."""
    codes = encode(vocab["word"])
    owner = np.repeat(np.arange(len(vocab), dtype=np.int32), np.diff(line_starts(codes)))
    wide = codes.astype(np.int64)
    keys = [np.where(codes == LINE_END, -1, wide), np.roll(wide, 1) << 21 | wide]
    mode = os.environ.get("X_PARTS", "12")
    tri = np.where(np.roll(codes, 1) == LINE_END, -1, np.roll(wide, 2) << 42 | keys[1])
    keys = [k for k, m in zip([*keys, tri], "123") if m in mode]
    uses = pl.DataFrame({"word": np.repeat(owner, len(keys)), "key": np.column_stack(keys).ravel()}).filter(pl.col("key") >= 0)
    uses = uses.with_columns(weight=vocab["ewf"].clip(0.01, 10).gather(uses["word"]))
    shared = uses.group_by("key").agg(pl.col("weight").sum().round(3), pl.len()).filter(pl.col("len") > 1)
    shared = shared.sort("weight", "key", descending=True).head(len(vocab) // 2).select("key").with_row_index("part")
    uses = uses.join(shared, on="key", maintain_order="left").unique(["word", "part"], maintain_order=True).filter(pl.int_range(pl.len()).over("word") < MOST_PARTS)
    starts = np.searchsorted(uses["word"].to_numpy(), np.arange(len(vocab) + 1))
    return Subwords(starts, uses["part"].to_numpy().astype(np.int32), len(shared))
