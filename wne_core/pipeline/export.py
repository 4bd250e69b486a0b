"""``export``: vectors and words in the formats of other tools."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from wne_core.errors import WneError
from wne_core.pipeline.choices import ExportFormat
from wne_core.pipeline.export_dictionary import export_dictionary
from wne_core.pipeline.export_request import ExportRequest, ExportSummary
from wne_core.pipeline.export_vectors import export_vectors
from wne_core.pipeline.job import Job
from wne_core.pipeline.lists import listed_entries
from wne_core.pipeline.options import Between, OutputPath, WordLists, checked_options
from wne_core.pipeline.variants import export_synonyms

VECTOR_FORMATS = ("word2vec", "word2vec-binary", "projector")
DICTIONARY_FORMATS = ("jieba", "mecab", "sudachi", "kiwi", "kuromoji", "nori", "ik", "pythainlp")
_EXPORTERS: dict[str, Callable[[Job, ExportRequest], ExportSummary]] = {
    **dict.fromkeys(VECTOR_FORMATS, export_vectors),
    **dict.fromkeys(DICTIONARY_FORMATS, export_dictionary),
    "synonyms": export_synonyms,
}


@checked_options
def export(
    job: Job,
    output: OutputPath,
    *,
    format: ExportFormat = "word2vec",
    words: WordLists = (),
    known: WordLists = (),
    system_dictionary: Path | None = None,
    check: bool = False,
    top: Annotated[int, Between(1)] | None = None,
    min_count: Annotated[int, Between(0)] = 0,
    match: str | None = None,
    only_words: bool = False,
) -> ExportSummary:
    """Write the vectors for gensim or TensorBoard, or a user dictionary for a tokenizer."""
    if check and format not in DICTIONARY_FORMATS:
        raise WneError(f"--check tries a user dictionary, and {format} is none; give --format a tokenizer's name")
    request = ExportRequest(
        output=output,
        format=format,
        words=listed_entries(job, words) if words else None,
        known=known,
        system_dictionary=str(system_dictionary) if system_dictionary else None,
        check=check,
        top=top,
        min_count=min_count,
        match=match,
        only_words=only_words,
    )
    summary = _EXPORTERS[format](job, request)
    job.commit()
    return summary
