"""Stage 3: the boundary predictor, to ``model/`` and ``boundary.npy``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from wne_core.command import command
from wne_core.errors import WneError
from wne_core.limits import MAX_WINDOW
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


@command(files=["text", "counts", "words", "boundary", "model"], stage=True)
def train_boundary(
    job: "Job",
    segmented: Annotated[Path | None, Option(help="Take the labels from this space-separated text.")] = None,
    segmenter: Annotated[
        Literal["jieba", "mecab", "mecab-ko"] | None, Option(help="Take the labels from this optional tool.")
    ] = None,
    segmenter_dictionary: Annotated[Path | None, Option(help="Limit jieba to the words of this list.")] = None,
    sample: Annotated[
        float | None,
        Option(min=0, max=1, help="The labels, as a share of the corpus. Default: 0.01, or all of --segmented."),
    ] = None,
    window: Annotated[int | None, Option(min=1, max=MAX_WINDOW, help="The paper's s. Default: 4; paper: 8.")] = None,
    hard: Annotated[
        bool, Option("--hard", help="Write zeros and ones, the labeller's own cuts, as SNE needs.")
    ] = False,
) -> None:
    """Learn where words start. With no option it needs no labels but words.tsv.

    Example: wne train-boundary --segmenter jieba --sample 0.01 -w work
    """
    from functools import partial
    from importlib import import_module

    import numpy as np

    from wne_core import labels
    from wne_core.boundary_model import corpus_boundaries
    from wne_core.codepoints import to_string
    from wne_core.console import glimpse
    from wne_core.entropy import add_entropies, log_frequencies
    from wne_core.formats.counts import read_counts
    from wne_core.formats.model import write_model
    from wne_core.formats.npy import open_array, write_array
    from wne_core.formats.words import read_words
    from wne_core.matching import dictionary_of, matched_cuts
    from wne_core.predictor import LONGEST_WORD, evidence_of
    from wne_core.resources import require_disk
    from wne_core.segmenters import segmenter_cuts
    from wne_core.self_training import Teacher

    if segmented and segmenter:
        raise WneError("--segmented and --segmenter both give the labels; choose one")
    if segmenter_dictionary and segmenter != "jieba":
        raise WneError("--segmenter-dictionary is for jieba; add --segmenter jieba")
    text, pool, window = job.text(), job.pool, window or (8 if job.paper else 4)
    require_disk(job.workdir, 5 * len(text))
    share = (1 if segmented and not job.paper else 0.01) if sample is None else sample
    budget = labels.label_budget(share, len(text)) if share < 1 else labels.MOST_LABELS
    labelled: labels.Segmented | None
    if segmented:
        labelled = labels.gold_sample(segmented, job.normaliser, text, budget)
    elif segmenter:
        cutter = partial(segmenter_cuts, segmenter, segmenter_dictionary)
        labelled = labels.cut_sample(cutter, text, budget)
    else:
        dictionary = dictionary_of(read_words(job.input("words"), job.normaliser_for("words"))["word"])
        cutter = partial(matched_cuts, dictionary)
        labelled = labels.cut_sample(cutter, text, budget) if job.paper else None

    longest = max(2 * window, 0 if job.paper else LONGEST_WORD)
    pool.start(import_module, "sklearn.linear_model")  # it takes a second, and building the trie needs only one core
    counts = read_counts(job.input("counts"), job.normaliser_for("counts"), pool, max_length=longest)
    evidence = evidence_of(counts.trie, log_frequencies(counts, pool), len(text), window, extended=not job.paper)
    autonomy = np.zeros(0) if job.paper else add_entropies(counts, evidence.statistics, pool)
    teacher = Teacher(evidence, autonomy, text, pool)
    model = teacher.from_labels(labelled) if labelled else teacher.from_raw_text(dictionary)

    blocks = corpus_boundaries(model, text, pool)
    if hard and segmented:
        blocks = labels.gold_corpus(segmented, job.normaliser, text)
    elif hard:
        blocks = labels.cut_corpus(cutter, text) if labelled else (block > 0.5 for block in blocks)
    output = job.output("boundary")
    write_array(output, blocks, np.float32)
    write_model(lambda name: job.output(job.path("model") / name), model, job.normaliser)

    cuts = open_array(output, "f", 1, "run wne train-boundary again")[:200] > 0.5
    job.commit(f"learnt from {f'{len(labelled.text):,} labelled characters' if labelled else 'raw text alone'}")
    glimpse("first words", [to_string(word) for word in np.split(text[:200], np.flatnonzero(cuts[1:]) + 1)])


if __name__ == "__main__":
    run(train_boundary)
