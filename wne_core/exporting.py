"""Choosing what to export, and handing it to the writer of a format."""

from pathlib import Path

import polars as pl

from wne_core.errors import WneError
from wne_core.formats import userdict
from wne_core.formats.projector import metadata_path, write_projector
from wne_core.formats.word2vec import write_word2vec
from wne_core.job import Job
from wne_core.neighbours import wordlike

VECTOR_FORMATS = ("word2vec", "word2vec-binary", "projector")
DISCOVERED = 1000


def write_export(
    job: Job, output: Path, kind: str, words: pl.Series | None, *, top: int | None, min_count: int, match: str | None,
    only_words: bool = False,
) -> tuple[int, int]:  # fmt: skip
    """Write the export as an output of ``job``. Returns how many words it holds, and how many had to be left out."""
    if kind in VECTOR_FORMATS:
        labels, vectors = job.vectors()
        table = labels.with_row_index("row").filter(wordlike(labels) if only_words else True)
        if words is not None:
            table = table.filter(pl.col("word").is_in(words.implode()))
        missing = 0 if words is None else len(words) - words.is_in(labels["word"].implode()).sum()
        table = _chosen(
            table.sort("count", descending=True, nulls_last=True, maintain_order=True), top, min_count, match, job
        )
        rows = table["row"].to_numpy()
        if kind == "projector":
            write_projector(job.output(output), job.output(metadata_path(output)), table, vectors, rows)
        else:
            write_word2vec(job.output(output), table["word"], vectors, rows, binary=kind == "word2vec-binary")
        return len(table), int(missing)
    if kind not in userdict.FORMATS:
        raise WneError(f"{kind} is not a format; use one of {', '.join([*VECTOR_FORMATS, *userdict.FORMATS])}")
    if words is None:
        from wne_core.discovery import new_words

        table = new_words(job, job.pool, top=top or DISCOVERED, examples=False)
    elif min_count:
        table = words.to_frame().join(job.vocab(), on="word", how="left", maintain_order="left")
    else:
        table = words.to_frame()
    table = _chosen(table, top, min_count, match, job)
    written = userdict.write_userdict(job.output(output), table["word"], kind)
    return written, len(table) - written


def _chosen(table: pl.DataFrame, top: int | None, min_count: int, match: str | None, job: Job) -> pl.DataFrame:
    """The rows that pass the filters, in their order. ``top`` takes the best by ewf where they have rows."""
    if min_count:
        table = table.filter(pl.col("count") >= min_count)
    try:
        table = table.filter(pl.col("word").str.contains(match)) if match else table
    except pl.exceptions.PolarsError:
        raise WneError(f"--match {match} is not a regular expression; escape its special characters") from None
    if top:
        table = table.filter(pl.col("row").rank() <= top) if "row" in table else table.head(top)
    if table.is_empty():
        raise WneError(f"{job.workdir}: no word is left to export; loosen --words, --min-count or --match")
    return table
