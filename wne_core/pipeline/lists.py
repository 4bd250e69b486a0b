"""The word lists of a command: the user's dictionary, and any other list that it takes."""

import polars as pl

from wne_core.formats.wordlist import read_entries
from wne_core.pipeline.job import Job
from wne_core.pipeline.options import WordLists


def known_entries(job: Job, known: WordLists) -> pl.DataFrame | None:
    """The columns word, frequency and tag of ``--known``, or else of the folder's ``known.tsv``; None for neither."""
    if known:
        return read_entries(known, job.folder.normaliser, job.shared.known_encoding)
    if job.folder.has("known"):
        return read_entries([job.folder.input("known")], job.folder.normaliser)
    return None


def known_words(job: Job, known: WordLists) -> pl.Series | None:
    """The words of ``known_entries``."""
    entries = known_entries(job, known)
    return None if entries is None else entries["word"]


def listed_words(job: Job, lists: WordLists) -> pl.Series:
    """The distinct words of the lists of an option other than ``--known``."""
    return read_entries(lists, job.folder.normaliser, job.shared.list_encoding)["word"]
