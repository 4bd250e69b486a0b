"""How text is rewritten before anything is learnt from it or looked up in it.

The steps are: decode HTML's entities, fold the spelling, blank out noise, and turn each run of white space into ␣.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from wne_core.text import folding
from wne_core.text.codepoints import encode, line_starts, ranges
from wne_core.text.entities import ENTITY, decode_entities
from wne_core.text.hints import rewrite_hinted
from wne_core.text.noise import NOISE_HINT, blank_noise
from wne_core.text.white import WHITE, collapse_white, is_white

__all__ = ["WHITE", "Normaliser", "is_white"]

_NOT_IN_LINE = re.compile("[\n\ud800-\udfff]")
# What folding may join to the character before it, or drop.
_JOINS = rf"[\p{{gcb=Extend}}\p{{gcb=SpacingMark}}\p{{gcb=V}}\p{{gcb=T}}ㅏ-ㅣ{folding.INVISIBLE}]"
_JOINING_PAIR = r"เเ|ເເ|[\u0e4d\u0ecd]"
# A unit is a few characters that are rewritten in the same way whatever stands around them.
_UNIT = rf"(?s:เเ|ເເ|.)(?:[\u0e4d\u0ecd]{_JOINS}?[าາ]|{_JOINS})*"


class Normaliser(NamedTuple):
    """The settings of ``count`` that every later reader of text repeats.

    ``clean`` decodes entities and blanks out noise. ``fold`` gives one spelling to variants that look the same, and
    spares what NFKC would damage. It is off unless a folder says otherwise, as folders from before it say nothing.
    """

    form: Literal["NFC", "NFKC", "none"] = "NFC"
    lower: bool = False
    clean: bool = True
    strip_spaces: bool = False
    fold: bool = False

    @staticmethod
    def lines(texts: Iterable[str]) -> pl.Series:
        """Strings from a caller, each as one line. Line ends and lone surrogates in them become spaces."""
        return pl.Series([_NOT_IN_LINE.sub(" ", text) for text in texts], dtype=pl.String)

    def folded(self, strings: pl.Series) -> pl.Series:
        """The strings in the corpus's Unicode form, spelling and case. White space and noise stay."""
        return rewrite_hinted(strings, self._folding_hint(), self._folded)

    def words(self, words: pl.Series) -> pl.Series:
        """Words or queries as they stand in the files: "New York" becomes "New␣York"."""
        folded = self.folded(words)
        if folded is not words:  # a word of invisible characters alone has become empty, and counts as white space
            folded = folded.set((folded == "") & (words != ""), " ")
        return rewrite_hinted(folded, WHITE, _with_space_signs)

    def text(self, lines: pl.Series, removed: Counter[str] | None = None) -> np.ndarray:
        """Lines in the form of ``text.npy``, blank ones included. ``removed`` counts the noise by kind."""
        codes = encode(self._rewritten(lines, Counter() if removed is None else removed))
        keep = collapse_white(codes, strip=self.strip_spaces)
        return codes[keep]

    def traced_text(self, lines: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        """``text``, and for each of its characters the index in ``encode(lines)`` that it came from."""
        rewritten = self._rewritten(lines, Counter())
        codes = encode(rewritten)
        kept = np.flatnonzero(collapse_white(codes, strip=self.strip_spaces))
        if rewritten is lines:
            return codes[kept], kept
        origins = self._origins(lines, rewritten, codes)
        return codes[kept], kept if origins is None else origins[kept]

    def _respelt(self, lines: pl.Series) -> pl.Series:
        """The steps that can move a character to another place in its line."""
        return self.folded(decode_entities(lines) if self.clean else lines)

    def _rewritten(self, lines: pl.Series, removed: Counter[str]) -> pl.Series:
        """Every step but the last. Most lines need none of them, and one pass over the text finds the others."""
        if not self.clean:
            return self.folded(lines)
        hint = f"{self._folding_hint()}|{ENTITY}|{NOISE_HINT}"
        return rewrite_hinted(lines, hint, lambda hinted: blank_noise(self._respelt(hinted), removed))

    def _folded(self, strings: pl.Series) -> pl.Series:
        if self.fold:
            strings = folding.drop_invisible(strings)
        if self.form == "NFC":
            strings = folding.to_nfc(strings)
        elif self.form == "NFKC":
            strings = folding.to_careful_nfkc(strings) if self.fold else strings.str.normalize("NFKC")
        if self.fold:
            strings = folding.fold_variants(strings)
        return strings.str.to_lowercase() if self.lower else strings

    def _folding_hint(self) -> str:
        if self.lower or self.form == "NFKC":
            return "^"  # most lines change
        return f"{folding.NFC_HINT}|{folding.INVISIBLE}|{folding.VARIANT_HINT}"

    def _origins(self, lines: pl.Series, rewritten: pl.Series, codes: np.ndarray) -> np.ndarray | None:
        """For each of the ``codes`` of ``rewritten``, its index in ``encode(lines)``; None if no character moved."""
        # A line of the same length as before may still have shrunk in one place and grown in another.
        changed = np.flatnonzero((lines != rewritten).to_numpy())
        before, after = lines.gather(changed), rewritten.gather(changed)
        can_shrink = before.str.contains(f"{ENTITY}|{_JOINS}|{_JOINING_PAIR}").to_numpy()
        moved = changed[can_shrink | (_lengths(before) != _lengths(after))]
        if not len(moved):
            return None

        new_starts = line_starts(codes)
        new_lengths = np.diff(new_starts) - 1
        old_lengths = new_lengths.copy()
        old_lengths[changed] = _lengths(before)
        old_ends = np.cumsum(old_lengths + 1) - 1
        old_starts = old_ends - old_lengths
        origins = ranges(old_starts, new_lengths + 1)
        origins[new_starts[1:] - 1] = old_ends
        places = ranges(new_starts[moved], new_lengths[moved])
        offsets = self._offsets_by_unit(lines.gather(moved), new_lengths[moved])
        origins[places] = np.repeat(old_starts[moved], new_lengths[moved]) + offsets
        return origins

    def _offsets_by_unit(self, lines: pl.Series, new_lengths: np.ndarray) -> np.ndarray:
        """For each character of the respelt lines, the offset in its own line of the unit that it came from."""
        by_line = lines.str.extract_all(f"{ENTITY}{_JOINS}*|{_UNIT}" if self.clean else _UNIT)
        units = by_line.explode()
        unit_counts = by_line.list.len().to_numpy().astype(np.int64)
        last_units = np.cumsum(unit_counts) - 1
        first_units = last_units - unit_counts + 1
        old_sizes = _lengths(units)
        new_sizes = _lengths(self._respelt(units))
        old_offsets = np.cumsum(old_sizes) - old_sizes
        new_ends = np.cumsum(new_sizes)

        places = ranges((new_ends - new_sizes)[first_units], new_lengths)
        unit = np.searchsorted(new_ends, places, side="right")
        # Should the units of a line add up to less than the whole line gave, its last unit takes the rest.
        unit = np.minimum(unit, np.repeat(last_units, new_lengths))
        return old_offsets[unit] - np.repeat(old_offsets[first_units], new_lengths)


def _lengths(strings: pl.Series) -> np.ndarray:
    return strings.str.len_chars().to_numpy().astype(np.int64)


def _with_space_signs(words: pl.Series) -> pl.Series:
    """White space inside a word becomes ␣, and that around it goes. A word of white space alone is ␣."""
    signed = words.str.replace_all(f"{WHITE}+", "␣").str.strip_chars("␣")
    return signed.set(signed == "", "␣")
