"""New words: the entries of the vocabulary that a dictionary lacks, ranked by how much they behave like words."""

from collections.abc import Collection
from typing import Literal

import numpy as np
import polars as pl

from wne_core.ngrams.measuring import completed, measure
from wne_core.runtime.pool import Pool
from wne_core.use.concordance import examples_of
from wne_core.use.neighbours import word_shares
from wne_core.use.wordness import described, wordness
from wne_core.workspace.folder import Folder

Kind = Literal["word", "compound", "latin", "mixed", "emoticon"]
MIN_COUNT = 3
_LEAST_SHARE = 0.1
_MOSTLY_INSIDE = 0.9
_CHANCE = np.log(2)
_LEAST_RISE = 2
_HAN_DIGITS = "〇零一二三四五六七八九十百千万亿萬億两"
_NUMBER = rf"^[\p{{N}}\p{{P}}\p{{S}}{_HAN_DIGITS}]*\p{{N}}[\p{{P}}\p{{S}}{_HAN_DIGITS}]*$|^[{_HAN_DIGITS}]+$"
_NOT_A_WORD = r"^␣|␣$|^[\p{P}--[_*;:()（）]]+$"


def new_words(
    folder: Folder,
    pool: Pool,
    *,
    known: pl.Series | None = None,
    since: Folder | None = None,
    top: int,
    min_count: int | None = None,
    kinds: Collection[Kind] = (),
    examples: bool = True,
) -> pl.DataFrame:
    """The columns word, score, ewf, count, example and kind. With ``since``, ``before`` follows ``count``."""
    text, vocab = folder.text(), folder.vocab()
    boundary = folder.boundary(text) if folder.has("boundary") else None
    vocab = completed(vocab, text, boundary, pool)
    table = candidates(vocab, known, len(text), min_count or MIN_COUNT)
    table = table.with_columns(wordness=pl.Series(wordness(table))).filter(~pl.col("known"))
    count, columns = pl.col("count"), ["word", "score", "ewf", "count"]
    evidence = count / (count + 10)
    if since:
        old_text = since.text()
        before = measure(since.normaliser.words(table["word"]).unique(), old_text, None, pool)
        earlier = since.normaliser.words(table["word"]).replace_strict(before["word"], before["count"], default=0)
        rise = count / ((pl.col("before") + 0.5) * len(text) / len(old_text))
        table = table.with_columns(before=earlier).filter((rise >= _LEAST_RISE) | (pl.col("before") == 0))
        evidence, columns = count.sqrt() * rise.log1p(), [*columns, "before"]
    table = table.with_columns(score=pl.col("wordness") * evidence).sort("score", "word", descending=[True, False])
    table = table.with_columns(kind=_kind(pl.col("word")))
    if kinds:
        table = table.filter(pl.col("kind").is_in(list(kinds)))
    table = table.head(top).with_columns(pl.col("score").round(4), pl.col("ewf").round(1))
    if examples:
        table = table.with_columns(example=examples_of(table["word"], text, boundary, pool))
        columns.append("example")
    return table.select(*columns, "kind")


def _kind(word: pl.Expr) -> pl.Expr:
    return pl.coalesce(
        pl.when(word.str.contains(r"^\[.*\]$|^\PL+$")).then(pl.lit("emoticon")),
        pl.when(~word.str.contains(r"[\pL--\p{Latin}]")).then(pl.lit("latin")),
        pl.when(word.str.contains(r"\p{Latin}")).then(pl.lit("mixed")),
        pl.when(pl.col("known_join").is_not_null() & (pl.col("length") > 3)).then(pl.lit("compound")),
        pl.lit("word"),
    )


def candidates(vocab: pl.DataFrame, known: pl.Series | None, characters: int, min_count: int) -> pl.DataFrame:
    """The entries, known or not, that are no fragment, bare number or chance join of known words."""
    word, is_known = pl.col("word"), pl.col("word").is_in(known.implode()) if known is not None else pl.lit(False)
    vocab = vocab.with_columns(share=pl.Series(word_shares(vocab)), known=is_known, length=word.str.len_chars())
    return described(vocab.filter(pl.col("count") >= min_count), characters).filter(
        pl.col("share") >= _LEAST_SHARE,
        pl.col("inside") < _MOSTLY_INSIDE,
        pl.col("known_join").fill_null(np.inf) > _CHANCE,
        ~word.str.contains(f"{_NUMBER}|{_NOT_A_WORD}"),
    )
