"""Stage 1: raw text to ``text.npy`` and ``counts.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from wne_core.command import Encoding, SkipBadLines, command
from wne_core.limits import MAX_LENGTH
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "counts"], stage=True)
def count(
    job: "Job",
    corpus: Annotated[list[Path], Argument(help="Files, folders or - for stdin; or a text.npy to count again.")],
    max_length: Annotated[int, Option(min=1, max=MAX_LENGTH, help="The longest n-gram.")] = 30,
    min_count: Annotated[int | None, Option(min=1, help="Default: from 2, by length and corpus size.")] = None,
    encoding: Encoding = "utf-8",
    column: Annotated[str | None, Option(help="The column of CSV or TSV, or dotted path of JSON Lines.")] = None,
    skip_bad_lines: SkipBadLines = False,
    dedupe: Annotated[bool, Option("--dedupe", help="Drop repeated lines.")] = False,
    strip_spaces: Annotated[bool, Option("--strip-spaces", help="Remove spaces, to learn from a gold file.")] = False,
    normalize: Annotated[Literal["NFC", "NFKC", "none"], Option(case_sensitive=False, help="Unicode form.")] = "NFC",
    lower: Annotated[bool, Option("--lower", help="Put letters in lower case.")] = False,
    clean: Annotated[bool | None, Option(help="Blank out URLs, addresses and @mentions. Default: on.")] = None,
) -> None:
    """Read a corpus and count its character n-grams.

    Example: wne count posts.jsonl.gz --column text --dedupe -w work
    """
    from importlib import import_module

    from wne_core.console import glimpse, say
    from wne_core.formats.corpus import CorpusReader, corpus_files
    from wne_core.formats.text import read_text
    from wne_core.formats.tsv import write_table
    from wne_core.intake import doubts, write_text
    from wne_core.normaliser import Normaliser

    files = corpus_files(corpus, job.workdir)
    counting = job.pool.start(import_module, "wne_core.counting")  # Numba loads while the text is read
    if [file.suffix for file in files] == [".npy"]:
        job.files["text"] = files[0]
        text, notes, made_from = read_text(job.input("text")), [], None
    else:
        normaliser = Normaliser(normalize, lower, not job.paper if clean is None else clean, strip_spaces)
        job.options |= normaliser._asdict()
        reader = CorpusReader(encoding=encoding, column=column, skip_bad_lines=skip_bad_lines)
        made_from = {"text": job.output("text")}
        notes = write_text(made_from["text"], files, reader, normaliser, job.pool, dedupe=dedupe)
        text = read_text(made_from["text"], trusted=True)

    counted = counting.result().count_ngrams(
        text, job.pool, max_length=max_length, min_count=min_count, paper=job.paper
    )
    rows = write_table(job.output("counts", made_from=made_from), counted.rows)
    job.commit(", ".join([f"{len(text):,} characters", f"{rows:,} n-grams", *notes]))
    say(f"  listed from {counted.floors[min(2, max_length)]} occurrences, and the longest from {counted.floors[-1]}")
    glimpse("commonest characters", counted.commonest)
    for doubt in doubts(text):
        say(f"warning: {corpus[0]} {doubt}")


if __name__ == "__main__":
    run(count)
