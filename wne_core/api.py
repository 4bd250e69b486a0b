"""The commands ``discover``, ``export`` and ``report`` as functions."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from wne_core.exporting import Choice, write_export
from wne_core.folder import Folder
from wne_core.formats.wordlist import read_wordlist
from wne_core.job import Job, Shared
from wne_core.pool import Pool

AnyPath = str | PathLike[str]


def discover(
    workdir: AnyPath,
    *,
    known: AnyPath | Sequence[AnyPath] = (),
    since: AnyPath | None = None,
    top: int = 1000,
    min_count: int | None = None,
) -> pl.DataFrame:
    """New words, best first: the columns word, score, ewf, count and example. ``known`` names dictionary files."""
    from wne_core.discovery import known_words, new_words

    folder = Folder(Path(workdir))
    words = known_words([Path(path) for path in ([known] if isinstance(known, str | PathLike) else known)], folder)
    earlier = Folder(Path(since)) if since else None
    return new_words(folder, Pool(), known=words, since=earlier, top=top, min_count=min_count)


def export(
    workdir: AnyPath,
    output: AnyPath,
    format: str = "word2vec",
    *,
    words: AnyPath | Iterable[str] | None = None,
    top: int | None = None,
    min_count: int = 0,
    match: str | None = None,
    only_words: bool = False,
) -> int:
    """Write vectors or a user dictionary, and return its number of words. ``words`` is a file, or the words."""
    job, chosen = Job("export", Shared(Path(workdir)), {}, {"format": format}), None
    if isinstance(words, str | PathLike):
        chosen = read_wordlist(Path(words), job.normaliser)
    elif words is not None:
        chosen = job.normaliser.words(job.normaliser.lines(words)).unique(maintain_order=True).alias("word")
    with job.running(exclusive=False):
        written, _ = write_export(job, Path(output), format, Choice(chosen, top, min_count, match, only_words))
        job.commit()
    return written


def report(workdir: AnyPath, *, known: Sequence[AnyPath] = ()) -> Path:
    """Write ``report.html`` into the work folder, and return its path."""
    from wne_core.discovery import known_words
    from wne_core.page.sections import render

    job = Job("report", Shared(Path(workdir)), {}, {})
    with job.running(exclusive=False):
        page, _ = render(job, job.pool, known_words(list(map(Path, known)), job))
        job.output("report").write_text(page, encoding="utf-8")
        job.commit()
    return job.path("report")
