"""Segmenting text as users wrote it: the cuts are found in its normalised form, and put back into the original."""

import itertools
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.acquisition.refinement import NAMES
from wne_core.boundaries.model import BoundaryModel, boundaries
from wne_core.formats.model import read_model
from wne_core.formats.words import read_words
from wne_core.ngrams.matching import Dictionary, dictionary_of, match
from wne_core.ngrams.trie import Allocator
from wne_core.text.codepoints import LINE_END, SPACE, encode, split_lines, substrings, to_string, touching_gaps
from wne_core.text.normaliser import Normaliser, is_white
from wne_core.workspace.folder import Folder

_SPACES = np.array([chr(code).isspace() for code in range(0x3002)])


class StateModel(NamedTuple):
    """Xu et al.'s dictionary, and each word's tag; the last tag is that of a candidate."""

    dictionary: Dictionary
    tags: list[str]


class Segmenter(NamedTuple):
    model: BoundaryModel | StateModel
    normaliser: Normaliser


class Words(NamedTuple):
    """``codes[start:end]`` are the words. ``tag`` indexes a state model's tags."""

    codes: np.ndarray
    start: np.ndarray
    end: np.ndarray
    tag: np.ndarray


def state_model(words: pl.DataFrame) -> StateModel:
    name = pl.col("state").replace_strict(NAMES | {0: "N"}, return_dtype=pl.String)
    tags = words.select(pl.format("[{}{}]", name, pl.when("composed").then(pl.lit("+")).otherwise(pl.lit(""))))
    return StateModel(dictionary_of(words["word"]), [*tags.to_series(), "[N]"])


def model_cuts(model: BoundaryModel | StateModel, text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether a word starts at each character of normalised text, and the tag of each word that does."""
    cuts, tags = np.zeros(len(text), np.bool_), np.full(len(text), -1, np.int32)
    if isinstance(model, BoundaryModel):
        return boundaries(model, text) > 0.5, tags
    start, word = match(model.dictionary, text)
    cuts[start], tags[start] = True, np.maximum(word, -1)
    return cuts, tags


def find_words(segmenter: Segmenter, lines: pl.Series) -> Words:
    """The words of the lines. A URL or a handle is one word, and white space is none."""
    codes = encode(lines)
    text, origin = segmenter.normaliser._replace(strip_spaces=False).traced_text(lines)
    found, tags = model_cuts(segmenter.model, text)
    found |= touching_gaps((text == SPACE) | (text == LINE_END))
    found[1:] &= origin[1:] != origin[:-1]  # one character, such as ㍿, can become several
    white, gap = is_white(codes), _SPACES.take(codes, mode="clip")
    cuts, tag = touching_gaps(white | gap), np.full(len(codes), -1, np.int32)
    cuts[origin[found]], tag[origin[found]] = True, tags[found]
    edges = np.flatnonzero(cuts)
    is_word = ~gap[edges[:-1]]
    return Words(codes, edges[:-1][is_word], edges[1:][is_word], tag[edges[:-1][is_word]])


def spaced(block: str, segmenter: Segmenter, tagged: bool) -> str:
    """The block with a space put between words that touch, and with each word's tag before it on request."""
    words = find_words(segmenter, split_lines(block))
    touching = words.start[1:][words.start[1:] == words.end[:-1]]
    places, inserted = touching, np.full(len(touching), ord(" "), np.uint32)
    if tagged and isinstance(segmenter.model, StateModel):
        tags = pl.Series(segmenter.model.tags).gather(words.tag)
        codes = encode(tags)
        places = np.concatenate((places, np.repeat(words.start, tags.str.len_chars())))
        inserted = np.concatenate((inserted, codes[codes != LINE_END]))
    return to_string(np.insert(words.codes, places, inserted))


def word_table(lines: pl.Series, segmenter: Segmenter, first_line: int = 0) -> pl.DataFrame:
    """A row for each word: its line, its start and end in that line's characters, the word, and any state."""
    words = find_words(segmenter, lines)
    ends = np.flatnonzero(words.codes == LINE_END)
    line = np.searchsorted(ends, words.start)
    offset = np.append(0, ends + 1)[line]
    table = {"line": line + first_line, "start": words.start - offset, "end": words.end - offset}
    frame = pl.DataFrame(table | {"word": substrings(words.codes, words.start, words.end - words.start)})
    if isinstance(segmenter.model, StateModel):
        return frame.with_columns(state=pl.Series(segmenter.model.tags).gather(words.tag).str.strip_chars("[]"))
    return frame


def words_of_lines(lines: pl.Series, segmenter: Segmenter) -> list[list[str]]:
    """The words of each line."""
    if lines.is_empty():
        return []
    table = word_table(lines, segmenter)
    words = table["word"].to_list()
    edges = np.searchsorted(table["line"].to_numpy(), np.arange(len(lines) + 1)).tolist()
    return [words[start:stop] for start, stop in itertools.pairwise(edges)]


def offsets(block: tuple[str, int], segmenter: Segmenter) -> str:
    """The ``word_table`` of a block as TSV, with a header if it is the first."""
    text, line = block
    return word_table(split_lines(text), segmenter, line).write_csv(separator="\t", include_header=line == 1)


def load_segmenter(folder: Folder, method: str, zeros: Allocator = np.zeros) -> Segmenter:
    """The saved model for the method "lattice", or the dictionary for "states"."""
    if method == "lattice":
        return Segmenter(*read_model(folder.input("model"), zeros))
    return Segmenter(state_model(read_words(folder.input("words"), folder.normaliser_for("words"))), folder.normaliser)
