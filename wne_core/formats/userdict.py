"""User dictionaries for jieba, MeCab, Sudachi and Kiwi. Each leaves out the words that its tool cannot use."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

_WORD = pl.col("word")
# IPADIC and SudachiDict number a common noun's context thus. A word must cost less than its pieces together.
_IPADIC_NOUN, _SUDACHI_NOUN = 1285, 5146
_COST = (4000 - 1500 * _WORD.str.len_chars().cast(pl.Int32)).clip(-20000)


def _jieba(words: pl.DataFrame) -> pl.DataFrame:
    """With no frequency, jieba picks one that keeps the word whole. It only ever matches these characters."""
    return words.filter(_WORD.str.contains(r"^[\u4e00-\u9fd5a-zA-Z0-9+#&._%\-]+$"))


def _mecab(words: pl.DataFrame) -> pl.DataFrame:
    """The 13 columns of IPADIC."""
    fields = [_WORD, _IPADIC_NOUN, _IPADIC_NOUN, _COST, "名詞", "一般", *"****", _WORD, *"**"]
    return _columns(words.filter(~_WORD.str.contains(" ")), fields)


def _sudachi(words: pl.DataFrame) -> pl.DataFrame:
    """The 18 columns. Sudachi looks words up in lower-case NFKC, and reads a backslash as an escape."""
    key = _WORD.str.to_lowercase().str.normalize("NFKC")
    usable = words.filter(~key.str.contains(r"\\"), key.is_first_distinct(), key.str.len_chars() <= 255)
    fields = [
        key,
        _SUDACHI_NOUN,
        _SUDACHI_NOUN,
        _COST,
        _WORD,
        "名詞",
        "普通名詞",
        "一般",
        *"***",
        _WORD,
        _WORD,
        *"*A***",
    ]
    return _columns(usable, fields)


def _kiwi(words: pl.DataFrame) -> pl.DataFrame:
    """Form, tag and score. A leading # would start a comment, and a trailing $ a rule."""
    score = 2.0 * _WORD.str.len_chars()
    return _columns(words.filter(~_WORD.str.contains(r"^#|\$$")), [_WORD, "NNP", score])


def _columns(words: pl.DataFrame, fields: list[object]) -> pl.DataFrame:
    columns = {str(k): field if isinstance(field, pl.Expr) else pl.lit(field) for k, field in enumerate(fields)}
    return words.with_columns(**columns).drop("word")


FORMATS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "jieba": _jieba,
    "mecab": _mecab,
    "sudachi": _sudachi,
    "kiwi": _kiwi,
}


def write_userdict(path: Path, words: pl.Series, tool: str) -> int:
    """Write the words, and return how many the tool can use."""
    rows = FORMATS[tool](words.str.replace_all("␣", " ").str.strip_chars().to_frame("word").filter(_WORD != ""))
    if tool in ("mecab", "sudachi"):
        rows.write_csv(path, include_header=False)
    else:
        rows.write_csv(path, include_header=False, separator="\t", quote_style="never")
    return len(rows)
