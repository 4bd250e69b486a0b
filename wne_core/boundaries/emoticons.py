"""Emoticons such as [哈哈], (^_^), T_T and :-). One that recurs in the corpus is a word, despite its punctuation."""

import math

import numpy as np

from wne_core.boundaries.entropy import LOG_FREQUENCY
from wne_core.boundaries.rules import CUT, FREE, JOIN
from wne_core.runtime.jit import inlined, kernel
from wne_core.text.characters import BLANK, EXTENDS, EYE, FACIAL, LETTER, MOUTH, PICTURE, SEPARATOR

# The log of a count between two and three: what looks like an emoticon is taken for one from three occurrences.
_RECURRING = math.log(2.5)
# The characters on both sides of a face are its arms, as in \(^o^)/, if they come with this share of its occurrences.
_ARMS_SHARE = math.log(0.3)
_OPEN_CODE, _CLOSE_CODE, _NOSE, _SMILE = map(ord, "[]-)")
_OPEN_FACE = tuple(map(ord, "(（"))
_CLOSE_FACE = tuple(map(ord, ")）"))
_SMILEY_EYES = tuple(map(ord, ":;"))


@inlined
def _code_length(text: np.ndarray, traits: np.ndarray, start: int, stop: int) -> int:
    """The length of a name in square brackets, as Weibo writes its pictures, or 0."""
    for end in range(start + 1, stop):
        if traits[end] & SEPARATOR:
            is_code = text[end] == _CLOSE_CODE and end > start + 1
            return end - start + 1 if is_code else 0
    return 0


@inlined
def _face_length(text: np.ndarray, traits: np.ndarray, start: int, stop: int) -> int:
    """The length of a face in round brackets, or 0. It has a facial character, and fewer than half are letters."""
    facial = 0
    letters = 0
    for end in range(start + 1, stop):
        if text[end] in _CLOSE_FACE:
            is_face = facial > 0 and 2 * letters < end - start
            return end - start + 1 if is_face else 0
        facial += traits[end] & FACIAL != 0
        letters += traits[end] & (SEPARATOR | FACIAL) == 0
    return 0


@inlined
def _bare_face_length(text: np.ndarray, traits: np.ndarray, start: int) -> int:
    """The length of a face with no brackets, such as T_T, ^o^ or :-), or 0. It reads three characters."""
    left, middle, right = traits[start], traits[start + 1], traits[start + 2]
    if (left | middle | right) & BLANK == 0 and text[start] != text[start + 1]:
        is_symmetric = text[start] == text[start + 2] or left & right & FACIAL != 0
        if (middle & MOUTH and is_symmetric) or left & right & EYE:
            return 3
    if text[start] in _SMILEY_EYES:
        length = 3 if text[start + 1] == _NOSE else 2
        if text[start + length - 1] == _SMILE:
            return length
    return 0


@inlined
def _emoticon_length(text: np.ndarray, traits: np.ndarray, start: int, longest: int) -> int:
    stop = min(start + longest, len(text))
    if text[start] == _OPEN_CODE:
        return _code_length(text, traits, start, stop)
    if text[start] in _OPEN_FACE:
        return _face_length(text, traits, start, stop)
    return _bare_face_length(text, traits, start) if start + 3 <= stop else 0


@kernel
def join_emoticons(
    text: np.ndarray, traits: np.ndarray, table: np.ndarray, statistics: np.ndarray, rulings: np.ndarray
) -> None:
    """Change ``rulings`` so that each recurring emoticon is one word. ``table`` is the text's ``node_table``."""
    end = 0  # of the last emoticon
    for place in range(len(text) - 1):
        if place < end or not (traits[place] & SEPARATOR or traits[place + 1] & MOUTH):
            continue
        start = place
        length = _emoticon_length(text, traits, start, len(table))
        frequency = statistics[table[length - 1, start], LOG_FREQUENCY] if length else 0
        if frequency < _RECURRING:
            continue

        if text[start] in _OPEN_FACE and start > end and length + 2 <= len(table):
            frequency_with_arms = statistics[table[length + 1, start - 1], LOG_FREQUENCY]
            arms = traits[start - 1] | traits[start + length]
            could_be_arms = arms & (SEPARATOR | LETTER) != 0 and not arms & BLANK
            if could_be_arms and frequency_with_arms >= max(_RECURRING, frequency + _ARMS_SHARE):
                start -= 1
                length += 2

        end = start + length
        if traits[start] & EXTENDS == 0 and (rulings[start] == FREE or text[start] in _OPEN_FACE):
            rulings[start] = CUT
        rulings[start + 1 : end] = JOIN
        if traits[end] & (EXTENDS | PICTURE) == 0 and rulings[end] == FREE:
            rulings[end] = CUT
