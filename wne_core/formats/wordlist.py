"""Lists of words that users bring: plain, a table or sheet with a column "word", or a jieba or MeCab dictionary."""

import zipfile
from pathlib import Path

import polars as pl

from wne_core.codepoints import split_lines
from wne_core.errors import WneError
from wne_core.formats.plain import read_blocks
from wne_core.formats.tsv import HEADER_LINES, find_header, read_table, unquoted
from wne_core.normaliser import Normaliser

_JIEBA = r"^(.+?)(?: +\d+(?: +[A-Za-z]+)?| +[a-z]{1,4})$"
_MECAB = r'^("(?:[^"]|"")+"|[^,]+),-?\d*,-?\d*,-?\d*,'


def read_wordlist(path: Path, normaliser: Normaliser, encoding: str | None = None) -> pl.Series:
    """The distinct words of a file, normalised, in the file's order."""
    words = _sheet(path) if path.suffix.lower() == ".xlsx" else _lines(path, encoding)
    words = normaliser.words(words.filter(words.str.strip_chars() != "")).unique(maintain_order=True)
    if words.is_empty():
        raise WneError(f"{path}: holds no word; give a file with a word on each line")
    return words.alias("word")


def _lines(path: Path, encoding: str | None) -> pl.Series:
    text = "".join(block.text for block in read_blocks(path, encoding))
    if find_header(text, ["word"]):
        return read_table(path, ["word"], encoding=encoding)["word"]
    line = pl.col("line")
    lines = pl.DataFrame({"line": split_lines(text)}).select(line.str.strip_chars())
    # In a plain list of phrases, "iPhone 15" is a word; in a jieba dictionary, 15 is a frequency.
    unspaced = line.str.contains(r"^[^ ]*[^\x00-\x7f][^ ]* ") | (line.str.contains(_JIEBA).mean() > 0.5)
    entry = pl.when(unspaced).then(line.str.extract(_JIEBA))
    word = pl.coalesce(line.str.extract(r"^([^\t]*)\t"), line.str.extract(_MECAB), entry, line)
    return lines.select(word).select(unquoted(line)).to_series()


def _sheet(path: Path) -> pl.Series:
    import openpyxl

    try:
        sheet = openpyxl.load_workbook(path, read_only=True, data_only=True).worksheets[0]
        rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
    except (zipfile.BadZipFile, KeyError):
        raise WneError(f"{path}: not an Excel workbook; save it again as .xlsx") from None
    for number, row in enumerate(rows[:HEADER_LINES]):
        names = [cell.strip().lower() for cell in row]
        if "word" in names:
            column = names.index("word")
            return pl.Series([row[column] for row in rows[number + 1 :] if len(row) > column], dtype=pl.String)
    raise WneError(f"{path}: the first sheet has no column named word; add that header")
