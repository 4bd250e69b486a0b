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

Cutter = Callable[[np.ndarray], np.ndarray]
LEAST_LABELS, MOST_LABELS = 10_000, 1_000_000


def label_budget(share: float, characters: int) -> int:
    """How many characters to label. A share of 1 asks for all that there are, which may be more than the corpus."""
    if share == 1:
        return MOST_LABELS
    return int(np.clip(share * characters, LEAST_LABELS, MOST_LABELS))


def cut_sample(cutter: Cutter, text: np.ndarray, size: int) -> Segmented:
    part = sample(text, size, run=64)
    return Segmented(part, cutter(part))


def gold_sample(blocks: Iterable[Segmented], size: int) -> Segmented:
    """Random lines of a segmented file, with about ``size`` characters in all."""
    random = np.random.default_rng(0)
    held, tickets = Segmented(np.zeros(0, np.uint32), np.zeros(0, np.bool_)), np.zeros(0)
    for block in blocks:
        held = Segmented(*map(np.concatenate, zip(held, block, strict=True)))
        lengths = np.diff(line_starts(held.text))
        tickets = np.append(tickets, random.random(len(lengths) - len(tickets)))
        order = np.argsort(tickets)
        rows = np.sort(order[: np.searchsorted(lengths[order].cumsum(), size) + 1])
        held, tickets = held.lines(rows), tickets[rows]
    return held


def attested(trie: Trie, labelled: Segmented) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes that occur in a labelled text, how often each does, and how often it is a word there."""
    found, words = [], []
    for piece in pieces(labelled.text):
        part = window(labelled.text, piece)
        table = node_table(trie, part.text, LONGEST_SPAN)
        edges = np.flatnonzero(labelled.cuts[part.start : part.start + len(part.text)])
        start, length = edges[:-1], np.diff(edges)
        own = (start >= part.own.start) & (start < part.own.stop) & (length <= LONGEST_SPAN)
        found.append(table[:, part.own][table[:, part.own] > 0])
        words.append(table[length[own] - 1, start[own]])
    nodes, occurrences = np.unique(np.concatenate(found), return_counts=True)
    return nodes, occurrences, np.bincount(np.concatenate(words), minlength=len(trie.parent))[nodes]


def cut_corpus(cutter: Cutter, text: np.ndarray) -> Iterator[np.ndarray]:
    """The blocks of a hard ``boundary.npy``."""
    parts = pieces(text)
    for piece in track(parts, "segmenting", len(parts), len(text)):
        part = window(text, piece)
        yield cutter(part.text)[part.own]
    yield np.ones(1)


def gold_corpus(blocks: Iterable[Segmented], text: np.ndarray, file_name: str) -> Iterator[np.ndarray]:
    """The blocks of a hard ``boundary.npy``, from a file that is the whole corpus, segmented."""
    start = 0
    fault = f"{file_name}: --hard needs the whole corpus, segmented line for line, and this file"
    for block in blocks:
        ahead = np.array(text[start : start + 2 * len(block.text)], np.uint32)
        solid = np.flatnonzero(ahead != SPACE)[: len(block.text)]
        wrong = np.flatnonzero(ahead[solid] != block.text[: len(solid)])
        if len(wrong) or len(solid) < len(block.text):
            place = start + (solid[wrong[0]] if len(wrong) else len(ahead))
            raise WneError(
                f"{fault} differs from its line {np.count_nonzero(text[:place] == LINE_END) + 1}; drop --hard"
            )
        size = solid[-1] + 1 if len(solid) else 0
        yield block.carried_to(ahead[:size]).cuts
        start += size
    if start < len(text):
        raise WneError(f"{fault} ends early; drop --hard")
    yield np.ones(1)
