"""``train-boundary``: the boundary model, to ``model/`` and ``boundary.npy``."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np

from wne_core.boundaries import labels
from wne_core.boundaries.dictionary import known_nodes
from wne_core.boundaries.entropy import add_entropies, log_frequencies
from wne_core.boundaries.external import load_segmenter, segmenter_cuts
from wne_core.boundaries.model import corpus_boundaries
from wne_core.boundaries.predictor import LONGEST_WORD, evidence_of
from wne_core.boundaries.training import Teacher
from wne_core.errors import WneError
from wne_core.formats.counts import read_counts
from wne_core.formats.gold import gold_blocks
from wne_core.formats.model import write_model
from wne_core.formats.npy import open_array, write_array
from wne_core.formats.tsv import write_table
from wne_core.formats.words import read_words
from wne_core.limits import MAX_WINDOW
from wne_core.ngrams.matching import dictionary_of, matched_cuts
from wne_core.pipeline.job import Job
from wne_core.pipeline.lists import known_entries, listed_words
from wne_core.pipeline.options import Between, WordLists, checked_options
from wne_core.runtime.resources import require_disk
from wne_core.text.codepoints import to_string
from wne_core.text.segmented import Segmented, as_written

# Kim et al. label 1% of the corpus.
_LABELLED_SHARE = 0.01
_SHOWN_CHARACTERS = 200


class BoundarySummary(NamedTuple):
    """How many characters were labelled (none for raw text alone), and the words that the corpus starts with."""

    labelled_characters: int
    first_words: list[str]


@checked_options
def train_boundary(
    job: Job,
    *,
    known: WordLists = (),
    segmented: Path | None = None,
    segmenter: Literal["jieba", "mecab", "mecab-ko"] | None = None,
    segmenter_dictionary: Path | None = None,
    sample: Annotated[float, Between(0, 1)] | None = None,
    window: Annotated[int, Between(1, MAX_WINDOW)] | None = None,
    hard: bool = False,
) -> BoundarySummary:
    """Learn the probability of a word boundary at each gap, from labels or from the raw text alone."""
    if segmented and segmenter:
        raise WneError("--segmented and --segmenter both give the labels; choose one")
    if segmenter_dictionary and segmenter != "jieba":
        raise WneError("--segmenter-dictionary is for jieba; add --segmenter jieba")
    folder, pool, extended = job.folder, job.pool, job.preset.extended_boundaries
    entries = known_entries(job, known)
    if known and entries is not None:
        folder.inputs.clear()
        write_table(job.output("known"), entries)
        job.commit()
        folder.input("known")
    text = folder.text()
    window = window or job.preset.boundary_window
    require_disk(folder.workdir, 5 * len(text))

    if sample is None:
        sample = job.preset.segmented_share if segmented else _LABELLED_SHARE
    budget = labels.label_budget(sample, len(text)) if sample < 1 else labels.MOST_LABELS
    labelled: Segmented | None
    if segmented:
        labelled = labels.gold_sample(gold_blocks(segmented, folder.normaliser), budget)
        if not folder.normaliser.strip_spaces:
            labelled = as_written(labelled, text)
    elif segmenter:
        allowed = listed_words(job, [segmenter_dictionary]) if segmenter_dictionary else None
        cutter = partial(segmenter_cuts, load_segmenter(segmenter, allowed))
        labelled = labels.cut_sample(cutter, text, budget)
    else:
        dictionary = dictionary_of(read_words(folder.input("words"), folder.normaliser_for("words"))["word"])
        cutter = partial(matched_cuts, dictionary)
        labelled = None if extended else labels.cut_sample(cutter, text, budget)

    longest = max(2 * window, LONGEST_WORD if extended else 0)
    pool.start(import_module, "sklearn.linear_model")  # it takes a second, and building the trie needs only one core
    counts = read_counts(folder.input("counts"), folder.normaliser_for("counts"), pool, max_length=longest)
    evidence = evidence_of(counts.trie, log_frequencies(counts, pool), len(text), window, extended=extended)
    autonomy = add_entropies(counts, evidence.statistics, pool) if extended else np.zeros(0)
    teacher = Teacher(evidence, autonomy, text, pool)
    if entries is not None:
        teacher.is_known = known_nodes(counts, entries["word"])
    model = teacher.from_labels(labelled) if labelled else teacher.from_raw_text(dictionary)

    blocks = corpus_boundaries(model, text, pool)
    if hard and segmented:
        blocks = labels.gold_corpus(gold_blocks(segmented, folder.normaliser), text, str(segmented))
    elif hard:
        blocks = labels.cut_corpus(cutter, text) if labelled else (block > 0.5 for block in blocks)
    output = job.output("boundary")
    write_array(output, blocks, np.float32)
    write_model(partial(job.output, "model"), model, folder.normaliser)

    cuts = open_array(output, "f", 1, "run wne train-boundary again")[:_SHOWN_CHARACTERS] > 0.5
    first_words = [to_string(word) for word in np.split(text[:_SHOWN_CHARACTERS], np.flatnonzero(cuts[1:]) + 1)]
    job.commit()
    return BoundarySummary(len(labelled.text) if labelled else 0, first_words)
