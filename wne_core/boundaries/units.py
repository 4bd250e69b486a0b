"""Units: words that the model would cut into pieces, and that are put together again afterwards.

The rules cut at every punctuation mark and space, and the regression at nearly every change of alphabet. So Wi-Fi,
C++, 冯·诺伊曼, Louis␣Vuitton and Q版 come out in pieces. The corpus shows such pieces to be a unit when they recur
together, far more often than by chance, and when one of them is seldom seen apart from the others.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from wne_core.boundaries.lookup import LONGEST_SPAN, Lookup
from wne_core.boundaries.word_model import COUNT_UNIT
from wne_core.ngrams.matching import Dictionary, longest_words
from wne_core.ngrams.trie import Trie, spell
from wne_core.runtime.jit import inlined, kernel
from wne_core.text.characters import CONNECTS, DIGIT, ENDS_NAME, LETTER, SEPARATOR
from wne_core.text.codepoints import SPACE

# How two neighbouring words meet.
_APART, _BY_MARK, _BY_SPACE, _BY_ALPHABET, _BY_LONE_LETTER = range(5)
# The columns of the candidates: the whole, the two words at one of its joints, and how they meet.
_WHOLE, _LEFT, _RIGHT, _JOINT = range(4)
_COLUMNS = ["whole", "left", "right", "joint"]
NO_CANDIDATES = np.zeros((0, len(_COLUMNS)), np.int32)
_MOST_JOINTS = 3
_HASHES = tuple(map(ord, "#＃"))
_MOST_WAITING_ROWS = 2**20

# These were chosen by reading the units of Chinese, Japanese, Korean and Thai posts.
_LEAST_COUNT = 5
# For each kind of joint: how many times more often than by chance the words must meet. A particle is far below.
_LEAST_LIFT = {_BY_MARK: 30, _BY_SPACE: 30, _BY_ALPHABET: 30, _BY_LONE_LETTER: 100}
# The share of the rarer word's occurrences that must be in the unit. A lone letter, as in Q版 and Q币, is no word by
# itself, so little will do.
_LEAST_SHARE_OF_RARER = {_BY_MARK: 0.5, _BY_SPACE: 0.6, _BY_ALPHABET: 0.6, _BY_LONE_LETTER: 0.03}
# The same for the commoner word. It matters where words usually end, and keeps out of␣Troy and 奔驰GLB.
_LEAST_SHARE_OF_COMMONER = {_BY_MARK: 0.0, _BY_SPACE: 0.2, _BY_ALPHABET: 0.1, _BY_LONE_LETTER: 0.0}
# A unit is made where the model gives both of its edges this probability. It is low because the model may have glued
# a particle on, and not 0 because the characters may be the end of one word and the start of the next.
_LEAST_EDGE = 0.05


class _Words(NamedTuple):
    """A text cut into words: word k runs from ``edges[k]`` to ``edges[k + 1]``."""

    text: np.ndarray
    traits: np.ndarray
    table: np.ndarray
    edges: np.ndarray


def unit_candidates(text: np.ndarray, lookup: Lookup, cuts: np.ndarray, own: slice) -> np.ndarray:
    """Each run of words that starts in ``own`` and could be a unit. It has a row of four columns for each joint."""
    edges = np.flatnonzero(cuts)
    first, stop = np.searchsorted(edges, [own.start, own.stop])
    rows = np.empty((len(edges) * _MOST_JOINTS * (_MOST_JOINTS + 1) // 2, len(_COLUMNS)), np.int32)
    count = _list_candidates(_Words(text, lookup.traits, lookup.table, edges), first, stop, rows)
    return rows[:count].copy()


class JointCounts:
    """How often each row of ``unit_candidates`` came up."""

    def __init__(self) -> None:
        self._counted = pl.DataFrame(schema=dict.fromkeys(_COLUMNS, pl.Int32) | {"together": pl.Int64})
        self._waiting = [NO_CANDIDATES]
        self._waiting_rows = 0

    def add(self, candidates: np.ndarray) -> None:
        self._waiting.append(candidates)
        self._waiting_rows += len(candidates)
        if self._waiting_rows > _MOST_WAITING_ROWS:
            self.table()

    def table(self) -> pl.DataFrame:
        """The distinct rows, each with its count as "together"."""
        new = pl.DataFrame(np.concatenate(self._waiting), schema=_COLUMNS, orient="row")
        rows = pl.concat([self._counted, new.with_columns(together=pl.lit(1, pl.Int64))])
        self._counted = rows.group_by(_COLUMNS).sum()
        self._waiting = [NO_CANDIDATES]
        self._waiting_rows = 0
        return self._counted


def corpus_units(candidates: JointCounts, trie: Trie, counts: np.ndarray, words: float) -> pl.Series:
    """The candidates that are units. ``counts`` has each node's expected count, and ``words`` is their sum."""
    joints = candidates.table().filter(pl.col("together") >= _LEAST_COUNT)
    left, right = (counts[joints[side].to_numpy()] / COUNT_UNIT for side in ("left", "right"))
    joints = joints.with_columns(rarer=np.minimum(left, right), commoner=np.maximum(left, right))

    together, rarer, commoner = pl.col("together"), pl.col("rarer"), pl.col("commoner")
    by_joint = partial(pl.col("joint").replace_strict, return_dtype=pl.Float64)
    holds = together * words >= by_joint(_LEAST_LIFT) * rarer * commoner
    holds &= together >= by_joint(_LEAST_SHARE_OF_RARER) * rarer
    holds &= together >= by_joint(_LEAST_SHARE_OF_COMMONER) * commoner
    wholes = joints.group_by("whole").agg(holds=holds.all()).filter("holds")["whole"]
    return spell(trie, wholes.to_numpy()).sort()


def join_units(units: Dictionary, text: np.ndarray, boundary: np.ndarray) -> None:
    """Make each unit one word in ``boundary``: from left to right, and the longest where several start."""
    if len(units.nodes):
        _join(units, longest_words(units, text), boundary)


@inlined
def _is_lone_letter(words: _Words, word: int) -> bool:
    start = words.edges[word]
    return words.edges[word + 1] == start + 1 and words.traits[start] & LETTER != 0


@inlined
def _joint_after(words: _Words, word: int) -> tuple[int, int]:
    """How a word meets what follows it, and the number of the word that it meets."""
    gap = words.edges[word + 1]
    before, after = words.traits[gap - 1], words.traits[gap]
    if before & SEPARATOR:
        return _APART, word
    if not after & SEPARATOR:
        if (before | after) & LETTER == 0:
            return _APART, word
        is_lone = _is_lone_letter(words, word) or _is_lone_letter(words, word + 1)
        return _BY_LONE_LETTER if is_lone else _BY_ALPHABET, word + 1

    if word + 3 >= len(words.edges) or words.edges[word + 2] != gap + 1:
        return _APART, word
    beyond = words.traits[gap + 1]
    if beyond & SEPARATOR or before & beyond & DIGIT:
        return _APART, word
    if after & CONNECTS:
        return _BY_MARK, word + 2
    # In a script with no case, such as Korean's, nothing tells a spaced name from an ordinary phrase.
    is_spelt_out = _is_lone_letter(words, word) and _is_lone_letter(words, word + 2)
    if words.text[gap] == SPACE and before & (LETTER | DIGIT) and beyond & LETTER and not is_spelt_out:
        return _BY_SPACE, word + 2
    return _APART, word


@inlined
def _node(words: _Words, start: int, end: int) -> int:
    return words.table[end - start - 1, start] if end - start <= LONGEST_SPAN else 0


@inlined
def _word_node(words: _Words, word: int) -> int:
    return _node(words, words.edges[word], words.edges[word + 1])


@inlined
def _end_of_signs(words: _Words, word: int) -> int:
    """Where the signs after a Latin word end, as in C++ or C#; 0 if it has none, or if it is a #topic# or a sum."""
    start, gap = words.edges[word], words.edges[word + 1]
    if not (words.traits[gap - 1] & LETTER and words.traits[gap] & ENDS_NAME):
        return 0
    end = gap
    while words.text[end] == words.text[gap]:
        end += 1
    is_topic = words.text[gap] in _HASHES and (not _is_lone_letter(words, word) or words.text[start - 1] in _HASHES)
    return 0 if is_topic or words.traits[end] & (LETTER | DIGIT) else end


@kernel
def _list_candidates(words: _Words, first: int, stop: int, rows: np.ndarray) -> int:
    """List the runs that start at the words from ``first`` to ``stop``, and return the number of rows."""
    count = 0
    for word in range(first, min(stop, len(words.edges) - 2)):
        start = words.edges[word]
        signs_end = _end_of_signs(words, word)
        if signs_end:
            rows[count, _WHOLE] = _node(words, start, signs_end)
            rows[count, _LEFT] = _word_node(words, word)
            rows[count, _RIGHT] = _node(words, words.edges[word + 1], signs_end)
            rows[count, _JOINT] = _BY_LONE_LETTER if _is_lone_letter(words, word) else _BY_MARK
            count += rows[count, _WHOLE] != 0

        last = word
        for earlier_joints in range(_MOST_JOINTS):
            joint, following = _joint_after(words, last)
            if joint == _APART or following + 2 >= len(words.edges):
                break
            whole = _node(words, start, words.edges[following + 1])
            if whole == 0:
                break
            # The rows of the run that is one word shorter were the last to be listed.
            for _ in range(earlier_joints):
                for column in (_LEFT, _RIGHT, _JOINT):
                    rows[count, column] = rows[count - earlier_joints, column]
                rows[count, _WHOLE] = whole
                count += 1
            rows[count, _WHOLE] = whole
            rows[count, _LEFT] = _word_node(words, last)
            rows[count, _RIGHT] = _word_node(words, following)
            rows[count, _JOINT] = joint
            count += 1
            last = following
    return count


@kernel
def _join(units: Dictionary, longest: np.ndarray, boundary: np.ndarray) -> None:
    """``longest`` has, for each place, the index of the longest unit that starts there, or -1."""
    end = 0  # of the last unit
    for start in range(len(longest)):
        unit = longest[start]
        if unit < 0 or start < end or boundary[start] < _LEAST_EDGE:
            continue
        while unit >= 0 and boundary[start + units.length[unit]] < _LEAST_EDGE:
            unit = units.member[units.trie.parent[units.nodes[unit]]]  # the next shorter one
        if unit >= 0:
            end = start + units.length[unit]
            boundary[start] = 1
            boundary[start + 1 : end] = 0
            boundary[end] = 1
