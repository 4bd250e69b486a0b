"""Choosing what to export, and handing it to the writer of a format."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from wne_core.errors import WneError
from wne_core.formats import userdict
from wne_core.formats.projector import metadata_path, write_projector
from wne_core.formats.word2vec import write_word2vec
from wne_core.job import Job
from wne_core.neighbours import wordlike

VECTOR_FORMATS = ("word2vec", "word2vec-binary", "projector")
DISCOVERED = 1000


class Choice(NamedTuple):
    """Which words to export; the options of ``wne export``."""

    words: pl.Series | None
    top: int | None
    min_count: int
    match: str | None
    only_words: bool


def write_export(job: Job, output: Path, kind: str, choice: Choice) -> tuple[int, int]:
    """Write the export as an output of ``job``. Returns how many words it holds, and how many had to be left out."""
    if kind in VECTOR_FORMATS:
        return _write_vectors(job, output, kind, choice)
    if kind in userdict.FORMATS:
        return _write_dictionary(job, output, kind, choice)
    raise WneError(f"{kind} is not a format; use one of {', '.join([*VECTOR_FORMATS, *userdict.FORMATS])}")


def _write_vectors(job: Job, output: Path, kind: str, choice: Choice) -> tuple[int, int]:
    labels, vectors = job.vectors()
    table, missing = labels.with_row_index("row").filter(wordlike(labels) if choice.only_words else True), 0
    if choice.words is not None:
        table = table.filter(pl.col("word").is_in(choice.words.implode()))
        missing = len(choice.words) - int(choice.words.is_in(labels["word"].implode()).sum())
    table = _chosen(table, choice, job).sort("count", descending=True, nulls_last=True, maintain_order=True)
    rows = table["row"].to_numpy()
    if kind == "projector":
        write_projector(job.output(output), job.output(metadata_path(output)), table, vectors, rows)
    else:
        write_word2vec(job.output(output), table["word"], vectors, rows, binary=kind == "word2vec-binary")
    return len(table), missing


def _write_dictionary(job: Job, output: Path, kind: str, choice: Choice) -> tuple[int, int]:
    if choice.words is None:
        from wne_core.discovery import new_words

        table = new_words(job, job.pool, top=choice.top or DISCOVERED, examples=False)
    elif choice.min_count:
        table = choice.words.to_frame().join(job.vocab(), on="word", how="left", maintain_order="left")
    else:
        table = choice.words.to_frame()
    table = _chosen(table, choice, job)
    written = userdict.write_userdict(job.output(output), table["word"], kind)
    return written, len(table) - written


def _chosen(table: pl.DataFrame, choice: Choice, job: Job) -> pl.DataFrame:
    """The first rows that pass the filters."""
    if choice.min_count:
        table = table.filter(pl.col("count") >= choice.min_count)
    try:
        table = table.filter(pl.col("word").str.contains(choice.match)) if choice.match else table
    except pl.exceptions.PolarsError:
        raise WneError(f"--match {choice.match} is not a regular expression; escape its special characters") from None
    if table.is_empty():
        raise WneError(f"{job.workdir}: no word is left to export; loosen --words, --min-count or --match")
    return table[: choice.top or None]
