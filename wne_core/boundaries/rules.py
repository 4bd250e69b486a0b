"""The gaps that need no model: cuts at punctuation, and joins inside graphemes, numbers and recurring emoticons."""

import math

import numpy as np

from wne_core.runtime.jit import inlined, kernel
from wne_core.text.characters import (
    AFTER_NUMBER,
    BLANK,
    DIGIT,
    EXTENDS,
    EYE,
    FACIAL,
    FLAG_HALF,
    IN_NUMBER,
    LEADS,
    LETTER,
    MOUTH,
    PICTURE,
    REPEATS,
    SEPARATOR,
    TRAILS,
)
from wne_core.text.codepoints import LINE_END, touching_gaps

FREE, CUT, JOIN = 0, 1, 2
_ZERO_WIDTH_JOINER = 0x200D
_RECURRING = math.log(2.5)
_ARMS_SHARE = math.log(0.3)
_OPEN_CODE, _CLOSE_CODE = map(ord, "[]")
_OPEN_FACE, _CLOSE_FACE, _SMILEY_EYES = (tuple(map(ord, pair)) for pair in ("(（", ")）", ":;"))


def line_edges(text: np.ndarray) -> np.ndarray:
    """The ruling of the paper's predictor: a cut on both sides of a line end, and nothing else."""
    return np.where(touching_gaps(text == LINE_END), CUT, FREE).astype(np.uint8)


def ruling(text: np.ndarray, traits: np.ndarray, table: np.ndarray, statistics: np.ndarray) -> np.ndarray:
    """FREE, CUT or JOIN for the gap before each character.

    ``table`` is the text's ``node_table``, and column 0 of ``statistics`` is each node's log frequency.
    """
    gaps = np.full(len(text), CUT, np.uint8)
    _rule_gaps(text, traits, gaps)
    _join_emoticons(text, traits, table, statistics, gaps)
    return gaps


@kernel
def _rule_gaps(text: np.ndarray, traits: np.ndarray, gaps: np.ndarray) -> None:
    base, run = traits[0], 1  # the traits of the grapheme cluster before the gap; how many like it came in a row
    for gap in range(1, len(text)):
        before, after = traits[gap - 1], traits[gap]
        beyond, earlier = traits[min(gap + 1, len(text) - 1)], traits[max(gap - 2, 0)]
        if (before | after) & BLANK:
            rule = CUT
        elif (
            after & EXTENDS
            or (text[gap - 1] == _ZERO_WIDTH_JOINER and after & PICTURE)
            or (before & after & FLAG_HALF and run % 2)
            or (before & DIGIT and (after & AFTER_NUMBER or (after & IN_NUMBER and beyond & DIGIT)))
            or (before & IN_NUMBER and earlier & after & DIGIT)
            or (after & REPEATS and text[gap] == text[gap - 1])
        ):
            rule = JOIN
        elif (base | after) & SEPARATOR:
            rule = CUT
        elif base & after & (DIGIT | LETTER) or after & TRAILS or before & LEADS:
            rule = JOIN
        else:
            rule = FREE
        gaps[gap] = rule
        run = run + 1 if before & after & FLAG_HALF else 1
        if not after & EXTENDS or before & BLANK:
            base = after


@inlined
def _emoticon_length(text: np.ndarray, traits: np.ndarray, start: int, limit: int) -> int:
    """The length of what looks like [code], (^_^), T_T or :-) at ``start``, or 0."""
    first, stop = text[start], min(start + limit, len(text))
    if first == _OPEN_CODE:
        for end in range(start + 1, stop):
            if traits[end] & SEPARATOR:
                return end - start + 1 if text[end] == _CLOSE_CODE and end > start + 1 else 0
    elif first in _OPEN_FACE:
        facial = letters = 0
        for end in range(start + 1, stop):
            if text[end] in _CLOSE_FACE:
                return end - start + 1 if facial and 2 * letters < end - start else 0
            facial += traits[end] & FACIAL != 0
            letters += traits[end] & (SEPARATOR | FACIAL) == 0
    elif start + 3 <= stop:
        middle, last = traits[start + 1], traits[start + 2]
        if (traits[start] | middle) & BLANK == 0 and first != text[start + 1] and last & BLANK == 0:
            symmetric = first == text[start + 2] or traits[start] & last & FACIAL
            if (middle & MOUTH and symmetric) or traits[start] & last & EYE:
                return 3
        if first in _SMILEY_EYES:
            nose = 1 if text[start + 1] == 45 else 0
            return 2 + nose if text[start + 1 + nose] == _CLOSE_FACE[0] else 0
    return 0


@kernel
def _join_emoticons(
    text: np.ndarray, traits: np.ndarray, table: np.ndarray, statistics: np.ndarray, gaps: np.ndarray
) -> None:
    done = 0
    for place in range(len(text) - 1):
        if place < done or not (traits[place] & SEPARATOR or traits[place + 1] & MOUTH):
            continue
        start, length = place, _emoticon_length(text, traits, place, len(table))
        frequency = statistics[table[length - 1, start], 0] if length else 0
        if frequency < _RECURRING:
            continue
        if text[start] in _OPEN_FACE and start > done and length + 2 <= len(table):
            armed = statistics[table[length + 1, start - 1], 0]  # as in \(^o^)/
            arms = traits[start - 1] | traits[start + length]
            if armed >= max(_RECURRING, frequency + _ARMS_SHARE) and arms & (SEPARATOR | LETTER) and not arms & BLANK:
                start, length = start - 1, length + 2
        done = start + length
        if traits[start] & EXTENDS == 0 and (gaps[start] == FREE or text[start] in _OPEN_FACE):
            gaps[start] = CUT
        gaps[start + 1 : done] = JOIN
        if traits[done] & (EXTENDS | PICTURE) == 0 and gaps[done] == FREE:
            gaps[done] = CUT
