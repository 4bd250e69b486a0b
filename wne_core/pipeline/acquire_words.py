"""``acquire-words``: Xu et al.'s dictionary, to ``words.tsv``."""

import warnings
from pathlib import Path
from typing import Annotated, NamedTuple

import polars as pl

from wne_core.acquisition.phases import acquire, default_threshold, with_counts
from wne_core.acquisition.refinement import A, B
from wne_core.acquisition.selection import LONGEST_ACQUIRED_WORD, initial_selection
from wne_core.errors import WneWarning
from wne_core.formats.counts import read_counts
from wne_core.formats.words import write_words
from wne_core.ngrams.counts import SELECTION_COUNT
from wne_core.pipeline.job import Job
from wne_core.pipeline.lists import dictionary_to_extend
from wne_core.pipeline.options import Between, checked_options
from wne_core.runtime.resources import require_memory
from wne_core.text.pieces import sample

# What the trie, the tokens and their types take for each character that the phases run on.
_BYTES_PER_CHARACTER = 100


class AcquisitionSummary(NamedTuple):
    """The size of the dictionary, and its words of the states A and B by falling count."""

    words: int
    threshold: int
    a_words: pl.Series
    b_words: pl.Series


@checked_options
def acquire_words(
    job: Job,
    *,
    threshold: Annotated[int, Between(1)] | None = None,
    dictionary: Path | None = None,
    fit_size: Annotated[int, Between(1000)] = 2_000_000,
) -> AcquisitionSummary:
    """Run the seven phases on a sample of the text, and count the words that they give in all of it."""
    folder = job.folder
    text = folder.text()
    require_memory(folder.workdir, _BYTES_PER_CHARACTER * min(fit_size, len(text)), job.memory, "lower --fit-size")
    given = dictionary_to_extend(job, dictionary) if dictionary else None
    part = sample(text, fit_size)
    threshold = threshold or default_threshold(len(text))

    counts = read_counts(
        folder.input("counts"),
        folder.normaliser_for("counts"),
        job.pool,
        max_length=LONGEST_ACQUIRED_WORD,
        min_count=SELECTION_COUNT,
    )
    initial = initial_selection(part, counts, job.pool)
    del counts  # the phases need the memory
    words = acquire(part, initial, threshold * len(part) / len(text), job.pool, given)
    words = with_counts(words, text, job.pool, given)

    write_words(job.output("words"), words)
    job.commit()
    a_words = words.filter(pl.col("state") & A > 0)["word"]
    b_words = words.filter(state=B)["word"]
    if b_words.is_empty():
        message = "no word is frequent enough to be B, so none has a state; lower --threshold or add text"
        warnings.warn(message, WneWarning, stacklevel=2)
    return AcquisitionSummary(len(words), threshold, a_words, b_words)
