"""What every kind of export is given and returns, and the filters that they share."""

from pathlib import Path
from typing import NamedTuple

import polars as pl

from wne_core.errors import WneError
from wne_core.pipeline.job import Job
from wne_core.pipeline.options import WordLists


class ExportRequest(NamedTuple):
    """The options of ``wne export``. ``words`` has the columns word and tag of ``--words``, or None."""

    output: Path
    format: str
    words: pl.DataFrame | None
    known: WordLists
    system_dictionary: str | None
    check: bool
    top: int | None
    min_count: int
    match: str | None
    only_words: bool


class ExportSummary(NamedTuple):
    """The format, how many words the file holds, and how many had to be left out. The job's notes say why."""

    format: str
    written: int
    skipped: int


def filtered(job: Job, table: pl.DataFrame, request: ExportRequest) -> pl.DataFrame:
    """The first ``--top`` rows that pass ``--min-count`` and ``--match``. There must be one."""
    if request.min_count:
        table = table.filter(pl.col("count") >= request.min_count)
    if request.match:
        try:
            table = table.filter(pl.col("word").str.contains(request.match))
        except pl.exceptions.PolarsError:
            message = f"--match {request.match} is not a regular expression; escape its special characters"
            raise WneError(message) from None
    if table.is_empty():
        raise WneError(f"{job.folder.workdir}: no word is left to export; loosen --words, --min-count or --match")
    return table.head(request.top) if request.top else table
