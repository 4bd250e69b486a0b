"""Pairs of vocabulary words that may be two spellings of one word."""

import numpy as np
import polars as pl

from wne_core.text.codepoints import encode, line_starts, substrings
from wne_core.use.neighbours import word_shares
from wne_core.use.variants.sounds import Level, chinese_script, sound_keys

# A vector from fewer occurrences says next to nothing.
_LEAST_COUNT = 3
# Below this share of its occurrences as a word, an n-gram is not looked at. The score lowers those a little above it.
_LEAST_SHARE = 0.2
# Two or more characters, of which the first is a letter. No tokenizer drops such a term as punctuation.
_SPELT_OUT = r"^\p{L}[\p{L}\p{M}\p{Nd}␣・·‧.'’-]*[\p{L}\p{M}\p{Nd}]$"
_NO_WORD = "|".join(
    [
        "[ㄱ-ㅣ]|[ぁ-ヿ][wｗ]+$",  # laughter and faces: ㅋㅋ, ㅠㅠ, だなww
        r"[\p{Han}ぁ-ヿ가-힣ก-๛]\d",  # a number: 第3
        r"^[\p{Lm}ッっァィゥェォャュョぁぃぅぇぉゃゅょะาำ]",  # it starts in the middle of a syllable
        "某$",  # a surname in a news report: 张某 and 章某
    ]
)
# Each word is compared with this many of the most frequent words that share a key, which bounds the number of pairs.
_USUAL_PER_KEY = 3


def spelt_words(labels: pl.DataFrame, known: pl.Series | None) -> pl.DataFrame:
    """The rows of ``vectors.tsv`` that may have variants, most frequent first, with their keys.

    The columns are rank, row (of the vectors), word, count, share, uses (occurrences as a word), is_known and the keys.
    """
    word = pl.col("word")
    table = labels.select("word", pl.col("count").fill_null(_LEAST_COUNT), share=word_shares(labels))
    table = table.with_row_index("row").filter(pl.col("count") >= _LEAST_COUNT, pl.col("share") >= _LEAST_SHARE)
    table = table.filter(word.str.contains(_SPELT_OUT), ~word.str.contains(_NO_WORD))
    is_known = pl.lit(False) if known is None else word.is_in(known.implode())
    table = table.with_columns(uses=pl.col("count") * pl.col("share"), is_known=is_known)
    table = table.sort("uses", descending=True, maintain_order=True).with_row_index("rank")
    return table.hstack(sound_keys(table["word"]))


def same_key_pairs(words: pl.DataFrame) -> pl.DataFrame:
    """The columns rank and rank_usual: each of ``spelt_words``, and more frequent ones that share a key with it."""
    words = words.filter(pl.col("near").is_duplicated())
    found = []
    for level in Level:
        keyed = words.select("rank", key=level.name.lower())
        usual = keyed.filter(pl.int_range(pl.len()).over("key") < _USUAL_PER_KEY)
        found.append(keyed.join(usual, on="key", suffix="_usual").drop("key"))
    return pl.concat(found).filter(pl.col("rank") > pl.col("rank_usual"))


def candidate_pairs(words: pl.DataFrame, ranks: pl.DataFrame) -> pl.DataFrame:
    """For each pair of ``ranks``, the columns of both words, their ``Level``, and their swap.

    The columns of the more frequent word end in _usual. A pair that shares no key is a kanji and its reading.
    """
    ranks = ranks.unique().sort("rank", "rank_usual")
    pairs = words[ranks["rank"]].hstack(words[ranks["rank_usual"]].select(pl.all().name.suffix("_usual")))
    rare_part, usual_part = differing_parts(
        pairs["word"].str.normalize("NFD"), pairs["word_usual"].str.normalize("NFD")
    )
    pairs = pairs.with_columns(swap=rare_part + ">" + usual_part)

    def share(key: str) -> pl.Expr:
        return pl.col(key) == pl.col(f"{key}_usual")

    in_two_scripts = _in_two_scripts(pairs, share("sound") & pl.col("swap").str.contains(r"^\p{Han}+>\p{Han}+$"))
    level = (
        pl.when(share("letters") | in_two_scripts)
        .then(Level.LETTERS.value)
        .when(share("near") & ~share("sound"))
        .then(Level.NEAR.value)
        .otherwise(Level.SOUND.value)
    )
    # In hiragana a near sound is as a rule another word or another ending: とこ and どこ, 打って and 打て.
    has_hiragana = (pl.col("word") + pl.col("word_usual")).str.contains(r"\p{Hiragana}")
    return pairs.with_columns(level=level).filter(~has_hiragana | (pl.col("level") != Level.NEAR))


def differing_parts(ones: pl.Series, others: pl.Series) -> tuple[pl.Series, pl.Series]:
    """What is left of each pair of strings without their common start and end: 相素 and 像素 give 相 and 像."""
    one_codes = encode(ones)
    other_codes = encode(others)
    one_starts = line_starts(one_codes)
    other_starts = line_starts(other_codes)
    shorter = np.minimum(np.diff(one_starts), np.diff(other_starts)) - 1

    def common(one_places: np.ndarray, other_places: np.ndarray, step: int, most: np.ndarray) -> np.ndarray:
        """How many letters agree from these places on, in the direction ``step``."""
        lengths = np.zeros(len(most), np.int64)
        going = np.flatnonzero(most > 0)
        while len(going):
            offsets = step * lengths[going]
            going = going[one_codes[one_places[going] + offsets] == other_codes[other_places[going] + offsets]]
            lengths[going] += 1
            going = going[lengths[going] < most[going]]
        return lengths

    start = common(one_starts[:-1], other_starts[:-1], 1, shorter)
    end = common(one_starts[1:] - 2, other_starts[1:] - 2, -1, shorter - start)
    one_parts = substrings(one_codes, one_starts[:-1] + start, np.diff(one_starts) - 1 - start - end)
    other_parts = substrings(other_codes, other_starts[:-1] + start, np.diff(other_starts) - 1 - start - end)
    return one_parts, other_parts


def _in_two_scripts(pairs: pl.DataFrame, is_homophone: pl.Expr) -> pl.Expr:
    """Whether a pair of homophones is one in traditional and one in simplified characters, as 遺憾 and 遗憾 are."""
    swaps = pairs.filter(is_homophone)["swap"].unique()
    sides = swaps.str.split_exact(">", 1).struct.rename_fields(["rare", "usual"]).struct.unnest()
    between_scripts = swaps.filter(chinese_script(sides["rare"]) * chinese_script(sides["usual"]) < 0)
    return is_homophone & pl.col("swap").is_in(between_scripts.implode())
