"""Lists of words that users bring: plain, a table or sheet with a column "word", or a jieba or MeCab dictionary."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from wne_core.errors import WneError
from wne_core.formats.plain import read_blocks
from wne_core.formats.sheet import read_sheet_words
from wne_core.formats.tsv import find_header, read_table, unquoted
from wne_core.text.codepoints import split_lines
from wne_core.text.normaliser import Normaliser

_JIEBA = r"^(.+?)(?: +\d+(?: +[A-Za-z]+)?| +[a-z]{1,4})$"
_MECAB = r'^("(?:[^"]|"")+"|[^,]+),-?\d*,-?\d*,-?\d*,'


# A file, or the words themselves.
WordList = Path | pl.Series


def read_wordlist(source: WordList, normaliser: Normaliser, encoding: str | None = None) -> pl.Series:
    """The distinct words of a list, normalised, in the list's order."""
    if isinstance(source, pl.Series):
        words = source
    elif source.suffix.lower() == ".xlsx":
        words = read_sheet_words(source)
    else:
        words = _lines(source, encoding)
    words = normaliser.words(words.filter(words.str.strip_chars() != "")).unique(maintain_order=True)
    if words.is_empty():
        name = source if isinstance(source, Path) else "the word list"
        raise WneError(f"{name}: holds no word; give a list with a word on each line")
    return words.alias("word")


def read_entries(sources: Sequence[WordList], normaliser: Normaliser, encoding: str | None = None) -> pl.DataFrame:
    """The distinct words of several lists: the columns word, frequency and tag, with nulls where they do not say."""
    words = pl.concat([read_wordlist(source, normaliser, encoding) for source in sources]).unique(maintain_order=True)
    return words.to_frame().with_columns(frequency=pl.lit(None, pl.Float64), tag=pl.lit(None, pl.String))


def _lines(path: Path, encoding: str | None) -> pl.Series:
    text = "".join(block.text for block in read_blocks(path, encoding))
    if find_header(text, ["word"]):
        return read_table(path, ["word"], encoding=encoding)["word"]
    line = pl.col("line")
    lines = pl.DataFrame({"line": split_lines(text)}).select(line.str.strip_chars())
    # In a plain list of phrases, "iPhone 15" is a word; in a jieba dictionary, 15 is a frequency.
    unspaced = line.str.contains(r"^[^ ]*\p{Han}[^ ]* ") | (line.str.contains(_JIEBA).mean() > 0.5)
    entry = pl.when(unspaced).then(line.str.extract(_JIEBA))
    word = pl.coalesce(line.str.extract(r"^([^\t]*)\t"), line.str.extract(_MECAB), entry, line)
    return lines.select(word).select(unquoted(line)).to_series()
