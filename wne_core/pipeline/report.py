"""``report``: one page on which to review the new words of a work folder, to ``report.html``."""

import warnings
from pathlib import Path
from typing import Annotated

from wne_core.errors import WneWarning
from wne_core.page.commands import Dictionary
from wne_core.page.render import render
from wne_core.pipeline.job import Job, JobOptions
from wne_core.pipeline.lists import known_words
from wne_core.pipeline.options import Between, WordLists, checked_options

# The page holds every word with its examples, in about a kilobyte each.
MOST_WORDS = 50_000


@checked_options
def report(job: Job, *, known: WordLists = (), top: Annotated[int, Between(1, MOST_WORDS)] = 1000) -> list[str]:
    """Write the page from whatever the folder holds, and return the names of its parts."""
    page = render(job.folder, job.pool, _dictionary(job, known), top)
    job.output("report").write_text(page.html, encoding="utf-8", errors="replace")  # a path may not be UTF-8
    job.commit()
    for fault in dict.fromkeys(page.faults.values()):
        warnings.warn(fault, WneWarning, stacklevel=2)
    return page.shown


def _dictionary(job: Job, known: WordLists) -> Dictionary:
    """The known words, and what the page's commands must repeat to get the same ones."""
    words = known_words(job, known)
    files = [source for source in known if isinstance(source, Path)]
    if words is None or not files:
        return Dictionary(words)
    kept = known_words(job, ())
    if kept is not None and kept.equals(words):
        return Dictionary(words)
    options = []
    for name in ("known_encoding", "known_column"):
        value = getattr(job.shared, name)
        if value != JobOptions._field_defaults[name]:
            options += [f"--{name.replace('_', '-')}", value]
    return Dictionary(words, files, options)
