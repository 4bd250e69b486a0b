"""Pairs of vocabulary words that may be two spellings of one word."""

import polars as pl

from wne_core.use.neighbours import word_shares
from wne_core.use.variants.sounds import LEVELS, sound_keys

# A vector from fewer occurrences says next to nothing.
_LEAST_COUNT = 3
# Below this share of its occurrences as a word, an n-gram is not looked at. The score lowers those a little above it.
_LEAST_SHARE = 0.2
# Two or more characters, of which the first is a letter. No tokenizer drops such a term as punctuation.
_SPELT_OUT = r"^\p{L}[\p{L}\p{M}\p{Nd}␣・·‧.'’-]*[\p{L}\p{M}\p{Nd}]$"
# Laughter and faces (ㅋㅋ, ㅠㅠ, だなww), and what starts in the middle of a syllable.
_NO_WORD = r"[ㄱ-ㅣ]|[ぁ-ヿ][wｗ]+$|^[\p{Lm}ッっァィゥェォャュョぁぃぅぇぉゃゅょะาำ]"
# Each word is compared with this many of the most frequent words that share a key, which bounds the number of pairs.
_USUAL_PER_KEY = 3


def spelt_words(labels: pl.DataFrame, known: pl.Series | None) -> pl.DataFrame:
    """The rows of ``vectors.tsv`` that may have variants, most frequent first, with their keys.

    The columns are row, word, count, share, uses (occurrences as a word), is_known and one for each of ``LEVELS``.
    """
    word = pl.col("word")
    table = labels.select("word", pl.col("count").fill_null(_LEAST_COUNT), share=word_shares(labels))
    table = table.with_row_index("row").filter(pl.col("count") >= _LEAST_COUNT, pl.col("share") >= _LEAST_SHARE)
    table = table.filter(word.str.contains(_SPELT_OUT), ~word.str.contains(_NO_WORD))
    is_known = pl.lit(False) if known is None else word.is_in(known.implode())
    table = table.with_columns(uses=pl.col("count") * pl.col("share"), is_known=is_known)
    table = table.sort("uses", descending=True, maintain_order=True)
    return table.hstack(sound_keys(table["word"]))


def candidate_pairs(words: pl.DataFrame) -> pl.DataFrame:
    """Each of ``spelt_words`` beside more frequent ones that share a key. The columns of the latter end in _usual.

    ``level`` is the index in ``LEVELS`` of the strictest key that they share.
    """
    words = words.with_row_index("rank").filter(pl.col("near").is_duplicated())
    found = []
    for level, key in enumerate(LEVELS):
        usual = words.filter(pl.int_range(pl.len()).over(key) < _USUAL_PER_KEY)
        pairs = words.join(usual, on=key, suffix="_usual", coalesce=False)
        found.append(pairs.filter(pl.col("rank") > pl.col("rank_usual")).with_columns(level=level))
    pairs = pl.concat(found).unique(["rank", "rank_usual"], keep="first").sort("rank", "rank_usual")

    # In hiragana a near sound is as a rule another word or another ending: とこ and どこ, 打って and 打て.
    has_hiragana = (pl.col("word") + pl.col("word_usual")).str.contains(r"\p{Hiragana}")
    return pairs.filter(~has_hiragana | (pl.col("level") < LEVELS.index("near")))
