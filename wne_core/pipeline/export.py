"""``export``: vectors and words in the formats of other tools."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import polars as pl

from wne_core.errors import WneError
from wne_core.formats import userdict
from wne_core.formats.projector import metadata_path, write_projector
from wne_core.formats.word2vec import write_word2vec
from wne_core.pipeline.job import Job
from wne_core.pipeline.lists import listed_words
from wne_core.pipeline.options import Between, OutputPath, WordLists, checked_options
from wne_core.use.neighbours import wordlike
from wne_core.workspace.outputs import content_suffix

Format = Literal["word2vec", "word2vec-binary", "projector", "jieba", "mecab", "sudachi", "kiwi"]
VECTOR_FORMATS = ("word2vec", "word2vec-binary", "projector")
DISCOVERED = 1000


class Choice(NamedTuple):
    """Which words to export; the options of ``wne export``."""

    words: pl.Series | None
    top: int | None
    min_count: int
    match: str | None
    only_words: bool


class ExportSummary(NamedTuple):
    """The format, how many words the file holds, and how many had to be left out."""

    format: str
    written: int
    skipped: int


@checked_options
def export(
    job: Job,
    output: OutputPath,
    *,
    format: Format = "word2vec",
    words: WordLists = (),
    top: Annotated[int, Between(1)] | None = None,
    min_count: Annotated[int, Between(0)] = 0,
    match: str | None = None,
    only_words: bool = False,
) -> ExportSummary:
    """Write the vectors for gensim or TensorBoard, or a user dictionary for a tokenizer."""
    if format == "word2vec" and content_suffix(output) == ".bin":
        format = "word2vec-binary"
    choice = Choice(listed_words(job, words) if words else None, top, min_count, match, only_words)
    write = _write_vectors if format in VECTOR_FORMATS else _write_dictionary
    written, skipped = write(job, output, format, choice)
    job.commit()
    return ExportSummary(format, written, skipped)


def _write_vectors(job: Job, output: Path, kind: str, choice: Choice) -> tuple[int, int]:
    labels, vectors = job.folder.vectors()
    table, missing = labels.with_row_index("row").filter(wordlike(labels) if choice.only_words else True), 0
    if choice.words is not None:
        table = table.filter(pl.col("word").is_in(choice.words.implode()))
        missing = len(choice.words) - int(choice.words.is_in(labels["word"].implode()).sum())
    table = _chosen(table, choice, job).sort("count", descending=True, nulls_last=True, maintain_order=True)
    rows = table["row"].to_numpy()
    if kind == "projector":
        write_projector(job.output_at(output), job.output_at(metadata_path(output)), table, vectors, rows)
    else:
        write_word2vec(job.output_at(output), table["word"], vectors, rows, binary=kind == "word2vec-binary")
    return len(table), missing


def _write_dictionary(job: Job, output: Path, kind: str, choice: Choice) -> tuple[int, int]:
    if choice.words is None:
        from wne_core.use.discovery import new_words

        table = new_words(job.folder, job.pool, top=choice.top or DISCOVERED, examples=False)
    elif choice.min_count:
        table = choice.words.to_frame().join(job.folder.vocab(), on="word", how="left", maintain_order="left")
    else:
        table = choice.words.to_frame()
    table = _chosen(table, choice, job)
    written = userdict.write_userdict(job.output_at(output), table["word"], kind)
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
        raise WneError(f"{job.folder.workdir}: no word is left to export; loosen --words, --min-count or --match")
    return table[: choice.top or None]
