"""``similar``: the nearest words."""

from collections.abc import Sequence
from typing import Annotated

import polars as pl

from wne_core.pipeline.job import Job
from wne_core.pipeline.options import Between, checked_options
from wne_core.use.word_vectors import WordVectors


@checked_options
def similar(
    job: Job,
    words: Sequence[str],
    *,
    top: Annotated[int, Between(1)] = 10,
    plus: Sequence[str] = (),
    minus: Sequence[str] = (),
    fragments: bool = False,
) -> pl.DataFrame:
    """The columns query, word and cosine, with ``top`` rows for each of the ``words``."""
    vectors = WordVectors.of(job.folder)
    rows = []
    for query in vectors.normaliser.lines(words):
        for word, cosine in vectors.similar([query, *plus], minus, top=top, fragments=fragments):
            rows.append((query, word, round(cosine, 4)))
    return pl.DataFrame(rows, schema={"query": pl.String, "word": pl.String, "cosine": pl.Float64}, orient="row")
