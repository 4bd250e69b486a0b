"""Boundary labels from a segmenter, a dictionary or a segmented file: for a sample, or for the whole corpus."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wne_core.boundaries.lookup import LONGEST_SPAN
from wne_core.errors import WneError
from wne_core.ngrams.trie import Trie, node_table
from wne_core.runtime.progress import track
from wne_core.text.codepoints import LINE_END, SPACE, line_starts
from wne_core.text.pieces import pieces, sample, window
from wne_core.text.segmented import Segmented

# A function that says for each character of a text whether a word starts there.
Cutter = Callable[[np.ndarray], np.ndarray]
# In characters. Fewer are too few for the regression's weights, and more only take time.
_LEAST_LABELS, _MOST_LABELS = 10_000, 1_000_000
# A sample is made of runs of about this many characters, so that even the smallest comes from all over the corpus.
_SAMPLE_RUN = 64


def label_budget(share: float, characters: int) -> int:
    """How many characters to label. A share of 1 asks for all that there are, which may be more than the corpus."""
    if share == 1:
        return _MOST_LABELS
    return int(np.clip(share * characters, _LEAST_LABELS, _MOST_LABELS))


def cut_sample(cutter: Cutter, text: np.ndarray, size: int) -> Segmented:
    """About ``size`` characters from all over the text, labelled by ``cutter``."""
    part = sample(text, size, run=_SAMPLE_RUN)
    return Segmented(part, cutter(part))


def gold_sample(blocks: Iterable[Segmented], size: int) -> Segmented:
    """Random lines of a segmented file, with about ``size`` characters in all.

    It is reservoir sampling: each line draws a random key, and only the lines with the lowest keys are held.
    """
    random = np.random.default_rng(0)
    held = Segmented(np.zeros(0, np.uint32), np.zeros(0, np.bool_))
    keys = np.zeros(0)
    for block in blocks:
        held = Segmented(np.concatenate((held.text, block.text)), np.concatenate((held.cuts, block.cuts)))
        lengths = np.diff(line_starts(held.text))
        keys = np.append(keys, random.random(len(lengths) - len(keys)))
        order = np.argsort(keys)
        enough = np.searchsorted(lengths[order].cumsum(), size) + 1
        rows = np.sort(order[:enough])
        held = held.lines(rows)
        keys = keys[rows]
    return held


def attested(trie: Trie, labelled: Segmented) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes that occur in a labelled text, how often each does, and how often it is a word there."""
    strings, words = [], []
    for piece in pieces(labelled.text):
        part = window(labelled.text, piece)
        table = node_table(trie, part.text, LONGEST_SPAN)
        own_nodes = table[:, part.own]
        strings.append(own_nodes[own_nodes > 0])

        edges = np.flatnonzero(labelled.cuts[part.start : part.start + len(part.text)])
        starts, lengths = edges[:-1], np.diff(edges)
        is_own = (starts >= part.own.start) & (starts < part.own.stop) & (lengths <= LONGEST_SPAN)
        words.append(table[lengths[is_own] - 1, starts[is_own]])
    nodes, occurrences = np.unique(np.concatenate(strings), return_counts=True)
    as_word = np.bincount(np.concatenate(words), minlength=len(trie.parent))
    return nodes, occurrences, as_word[nodes]


def cut_corpus(cutter: Cutter, text: np.ndarray) -> Iterator[np.ndarray]:
    """The blocks of a hard ``boundary.npy``."""
    parts = pieces(text)
    for piece in track(parts, "segmenting", len(parts), len(text)):
        part = window(text, piece)
        yield cutter(part.text)[part.own]
    yield np.ones(1)


def gold_corpus(blocks: Iterable[Segmented], text: np.ndarray, file_name: str) -> Iterator[np.ndarray]:
    """The blocks of a hard ``boundary.npy``, from a file that is the whole corpus, segmented.

    The file's blocks have no spaces, and the corpus may have its own, so the two are compared without them.
    """
    start = 0
    fault = f"{file_name}: --hard needs the whole corpus, segmented line for line, and this file"
    for block in blocks:
        ahead = np.array(text[start : start + 2 * len(block.text)], np.uint32)  # at most every other one is a space
        not_spaces = np.flatnonzero(ahead != SPACE)[: len(block.text)]
        differing = not_spaces[ahead[not_spaces] != block.text[: len(not_spaces)]]
        if len(differing) or len(not_spaces) < len(block.text):
            place = start + (differing[0] if len(differing) else len(ahead))
            line = np.count_nonzero(text[:place] == LINE_END) + 1
            raise WneError(f"{fault} differs from its line {line}; drop --hard")
        size = not_spaces[-1] + 1 if len(not_spaces) else 0
        yield block.carried_to(ahead[:size]).cuts
        start += size
    if start < len(text):
        raise WneError(f"{fault} ends early; drop --hard")
    yield np.ones(1)
