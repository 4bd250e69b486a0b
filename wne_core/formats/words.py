"""``words.tsv``: the dictionary of Xu et al. Every row is a word for maximum matching."""

from pathlib import Path

import polars as pl

from wne_core.acquisition.refinement import NAMES
from wne_core.formats.tsv import distinct_words, numbers, read_table, reject, write_table
from wne_core.text.normaliser import Normaliser


def write_words(path: Path, words: pl.DataFrame) -> None:
    names = pl.col("state").replace_strict(NAMES, return_dtype=pl.String)
    write_table(path, words.select("word", names, "count", pl.col("composed").cast(pl.Int8)))


def read_words(path: Path, normaliser: Normaliser | None) -> pl.DataFrame:
    """The columns word, state (as bits), count and composed. Only the first must be in the file."""
    table = distinct_words(path, read_table(path, ["word"], ["state", "count", "composed"], bare=True), normaliser)
    for name in {"state", "count", "composed"} - set(table.columns):
        table = table.with_columns(pl.lit(None, pl.String).alias(name))
    # pandas reads "None" as a missing value, and saves that as an empty cell.
    state = pl.col("state").fill_null("").str.strip_chars().str.to_uppercase()
    bits = {name.upper(): bits for bits, name in NAMES.items()} | {"": 0}
    reject(path, table, ~state.is_in(list(bits)), f"is not a state; use {', '.join(NAMES.values())}", "state")
    return table.select(
        "word",
        state.replace_strict(bits, return_dtype=pl.UInt8),
        count=numbers(path, table, "count", whole=True).fill_null(0),
        composed=numbers(path, table, "composed").fill_null(0) > 0,
    )
