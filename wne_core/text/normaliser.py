"""How text is rewritten before anything is learnt from it or looked up in it."""

import html
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from wne_core.text.codepoints import LINE_END, SPACE, encode, line_starts, ranges

# These patterns run on polars' regex engine, which takes linear time.
WHITE = r"[\s\p{Cc}\u200b\ufeff␣]"
_URL = r"(?i:(?:https?://|ftp://|www\.)[a-z0-9]|(?:t\.cn|t\.co|bit\.ly|pic\.twitter\.com)/)[!#-&*-;=?-Z_a-z~]*"
_ADDRESS = r"[A-Za-z0-9][A-Za-z0-9._%+\-]*@[A-Za-z0-9\-]+(?:\.[A-Za-z0-9\-]+)+"
# A handle that starts in ASCII stops at kana, Hangul or Thai, which often follow it with no space.
_HANDLE = r"[@＠][_\-]*(?:[A-Za-z0-9][A-Za-z0-9_\-·\p{Han}]*|[\p{L}\p{N}][\w\-·]*)"
_MENTION = rf"(?://\s?|(?-u:\b)[RQ]T\s|回[复覆復])?{_HANDLE}[:：]?"
_NOISE = rf"{_URL}|{_ADDRESS}|{_MENTION}|转发微博|轉發微博"
_NOISE_HINT = r"[@＠/]|(?i:www\.)|发微博|發微博"
_ENTITY = r"&(?:amp;)*(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
_CLUSTER = r".[\p{gcb=Extend}\p{gcb=SpacingMark}\p{gcb=V}\p{gcb=T}ㅏ-ㅣ]*"
_NOT_IN_LINE = re.compile("[\n\ud800-\udfff]")
_IS_WHITE = np.zeros(0x10000, np.bool_)
_IS_WHITE[[*range(0x21), *range(0x7F, 0xA1), 0x1680, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F]] = True
_IS_WHITE[[0x205F, 0x3000, 0xFEFF, SPACE]] = True
_IS_WHITE[LINE_END] = False


class Normaliser(NamedTuple):
    """The settings of ``count`` that every later reader of text repeats."""

    form: Literal["NFC", "NFKC", "none"] = "NFC"
    lower: bool = False
    clean: bool = True
    strip_spaces: bool = False

    @staticmethod
    def lines(texts: Iterable[str]) -> pl.Series:
        """Strings from a caller, each as one line. Line ends and lone surrogates in them become spaces."""
        return pl.Series([_NOT_IN_LINE.sub(" ", text) for text in texts], dtype=pl.String)

    def words(self, words: pl.Series) -> pl.Series:
        """Words or queries as they stand in the files: "New York" becomes "New␣York"."""
        folded = self._fold(words).str.replace_all(f"{WHITE}+", " ").str.strip_chars(" ")
        only_white = (folded == "") & (words != "")
        return folded.str.replace_all(" ", "␣", literal=True).set(only_white, "␣")

    def rewrite(self, lines: pl.Series) -> pl.Series:
        """Decode entities, blank out URLs and handles, and normalise."""
        if not self.clean:
            return self._fold(lines)
        rows = lines.str.contains(_ENTITY).arg_true()
        if len(rows):
            lines = lines.clone().scatter(rows, [re.sub(_ENTITY, _unescape, line) for line in lines.gather(rows)])
        lines = self._fold(lines).clone()
        rows = lines.str.contains(_NOISE_HINT).arg_true()
        return lines.scatter(rows, lines.gather(rows).str.replace_all(_NOISE, " "))

    def text(self, lines: pl.Series) -> np.ndarray:
        """Lines in the form of ``text.npy``, blank ones included."""
        return self._collapse(encode(self.rewrite(lines)))[0]

    def traced_text(self, lines: pl.Series) -> tuple[np.ndarray, np.ndarray]:
        """``text``, and for each of its characters the index in ``encode(lines)`` that it came from."""
        rewritten = self.rewrite(lines)
        lengths = lines.str.len_chars().to_numpy().astype(np.int64) + 1
        moved = rewritten.str.len_chars().to_numpy() + 1 != lengths
        if not moved.any():
            return self._collapse(encode(rewritten))
        # Lines whose length changed are rewritten again unit by unit, which shows where each character went.
        pattern = f"{_NOISE}|{_ENTITY}|{_CLUSTER}" if self.clean else _CLUSTER
        frame = pl.DataFrame({"line": lines, "moved": moved}).with_row_index("row")
        units = frame.filter("moved").select("row", pl.col("line").str.extract_all(pattern)).explode("line")
        units = units.with_columns(new=self.rewrite(units["line"]))
        rewritten = rewritten.clone().scatter(
            np.flatnonzero(moved), units.group_by("row", maintain_order=True).agg(pl.col("new").str.join())["new"]
        )
        codes = encode(rewritten)
        old_starts, new_starts = np.cumsum(lengths) - lengths, line_starts(codes)
        origin = ranges(old_starts, np.diff(new_starts))
        origin[new_starts[1:] - 1] = old_starts + lengths - 1
        size = pl.col("line").str.len_chars().cast(pl.Int64)
        places = old_starts[units["row"]] + units.select((size.cum_sum() - size).over("row")).to_series().to_numpy()
        sizes = units["new"].str.len_chars().to_numpy().astype(np.int64)
        origin[ranges(new_starts[:-1][moved], np.diff(new_starts)[moved] - 1)] = np.repeat(places, sizes)
        text, kept = self._collapse(codes)
        return text, origin[kept]

    def _fold(self, strings: pl.Series) -> pl.Series:
        if self.form != "none":
            strings = strings.str.normalize(self.form)
        return strings.str.to_lowercase() if self.lower else strings

    def _collapse(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Keep one ␣ for each run of white space inside a line. Returns the text and the indices kept."""
        white = np.flatnonzero(is_white(codes))
        keep = np.ones(len(codes), np.bool_)
        keep[white] = False
        if len(white) and not self.strip_spaces:
            apart = np.diff(white) > 1
            first, last = white[np.append(True, apart)], white[np.append(apart, True)]
            inner = first[(codes[first - 1] != LINE_END) & (codes[last + 1] != LINE_END)]
            keep[inner], codes[inner] = True, SPACE
        return codes[keep], np.flatnonzero(keep)


def is_white(codes: np.ndarray) -> np.ndarray:
    """Which code points act as white space: all that ``WHITE`` matches but the line end."""
    return _IS_WHITE.take(codes, mode="clip")


def _unescape(entity: re.Match[str]) -> str:
    once = re.sub("^&(?:amp;)+(?=.)", "&", entity[0])  # dumps often escape twice
    return html.unescape(once).replace("\n", " ") or " "
