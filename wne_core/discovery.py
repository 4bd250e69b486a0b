"""New words: the vocabulary, less what a dictionary knows, ranked by how much each entry behaves like a word."""

import numpy as np
import polars as pl

from wne_core.codepoints import LINE_END, to_string
from wne_core.jit import kernel
from wne_core.matching import Dictionary, dictionary_of
from wne_core.pieces import Piece, pieces, window
from wne_core.pool import Pool
from wne_core.trie import child, longest

_CONTEXT = 15
_LEAST_SHARE = 0.25
_LEAST_COHESION = 1.0
_NUMBER = r"^[\p{N}\p{P}\p{S}〇零一二三四五六七八九十百千万亿萬億两]*\p{N}[\p{N}\p{P}\p{S}十百千万亿萬億]*$|^[〇零一二三四五六七八九十百千万亿萬億两]+$"


def candidates(vocab: pl.DataFrame, known: pl.Series | None, min_count: int) -> pl.DataFrame:
    """The entries that could be new words, with their ``share`` of word occurrences and their ``cohesion``.

    Cohesion is the least association strength over the ways of cutting the entry in two.
    """
    word, dictionary = pl.col("word"), dictionary_of(vocab["word"])
    table = vocab.with_row_index("row").with_columns(share=pl.col("ewf") / pl.col("count"))
    table = table.filter(
        pl.col("count") >= min_count,
        pl.col("share") >= _LEAST_SHARE,
        word.str.len_chars() > 1,
        ~word.str.contains(_NUMBER),
        ~word.str.contains(r"^␣|␣$|^\p{P}+$"),
        pl.lit(True) if known is None else ~word.is_in(known.implode()),
    )
    count = np.log(np.maximum(vocab["count"].to_numpy(), 1))
    total = np.log(max(1, vocab.filter(word.str.len_chars() == 1)["count"].sum()))
    cohesion = np.zeros(len(table))
    rows = table["row"].to_numpy().astype(np.int64)
    _cohesion(dictionary, count, rows, np.empty(dictionary.length.max(), np.int64), cohesion)
    return table.with_columns(cohesion=pl.Series(cohesion + total)).filter(pl.col("cohesion") > _LEAST_COHESION)
