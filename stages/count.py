"""Stage 1: raw text to ``text.npy`` and ``counts.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from wne_core.cli.command import Encoding, SkipBadLines, command
from wne_core.cli.console import glimpse, say, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "counts"], stage=True)
def count(
    job: "Job",
    corpus: Annotated[list[Path], Argument(help="Files, folders or - for stdin; or a text.npy to count again.")],
    max_length: Annotated[int, Option(help="The longest n-gram.")] = 30,
    min_count: Annotated[int | None, Option(help="Default: from 2, by length and corpus size.")] = None,
    encoding: Encoding = "utf-8",
    column: Annotated[str | None, Option(help="The text's column in a table, or its dotted path in JSON.")] = None,
    pattern: Annotated[
        str | None,
        Option(help="A regular expression. Its groups pick each line's text; with none, matches are dropped."),
    ] = None,
    skip_bad_lines: SkipBadLines = False,
    dedupe: Annotated[bool, Option("--dedupe", help="Drop repeated lines.")] = False,
    strip_spaces: Annotated[bool, Option("--strip-spaces", help="Remove spaces, to learn from a gold file.")] = False,
    normalize: Annotated[Literal["NFC", "NFKC", "none"], Option(case_sensitive=False, help="Unicode form.")] = "NFC",
    lower: Annotated[bool, Option("--lower", help="Put letters in lower case.")] = False,
    clean: Annotated[bool | None, Option(help="Blank out tags, links, handles and phone numbers. Default: on.")] = None,
) -> None:
    """Read a corpus and count its character n-grams.

    Example: wne count posts.jsonl.gz --column text --dedupe -w work
    """
    from wne_core.pipeline.count import count as run_count

    summary = run_count(
        job,
        corpus=corpus,
        max_length=max_length,
        min_count=min_count,
        encoding=encoding,
        column=column,
        pattern=pattern,
        skip_bad_lines=skip_bad_lines,
        dedupe=dedupe,
        strip_spaces=strip_spaces,
        normalize=normalize,
        lower=lower,
        clean=clean,
    )
    summarise(job, f"{summary.characters:,} characters, {summary.ngrams:,} n-grams")
    if intake := summary.intake:
        say(f"  read {intake.lines:,} lines or records from {intake.files:,} file{'s' * (intake.files > 1)}")
        for title, counts in (("skipped", intake.skipped), ("removed", intake.removed)):
            if counts:
                say(f"  {title}: " + "; ".join(f"{number:,} {kind}" for kind, number in counts.items()))
    for line in summary.example_lines:
        say(f"  a line as wne sees it: {line}")
    say(f"  listed from {summary.floors[min(2, max_length)]} occurrences, and the longest from {summary.floors[-1]}")
    glimpse("commonest characters", summary.commonest_characters)


if __name__ == "__main__":
    run(count)
