"""Unicode normalisation, and the folding of spellings that look the same and that Unicode leaves apart."""

import unicodedata

import polars as pl

from wne_core.text.hints import rewrite_hinted

# NFC changes no string that is made of these characters alone: Latin, Greek, Cyrillic, Thai, punctuation, symbols,
# kana, jamo as typed, Han, Hangul, full-width forms and emoji. The exception is Thai marks in the wrong order.
NFC_STABLE = (
    "\x00-\u02ff\u0391-\u03c9\u0400-\u045f\u0e01-\u0e5b\u2002-\u2064\u2190-\u2328\u2460-\u27bf\u3000-\u3029"
    "\u3041-\u3096\u309b-\u30ff\u3131-\u9fff\uac00-\ud7a3\ufe0f\ufe30-\ufe6b\uff01-\uffee\U0001f000-\U0001faff"
)
NFC_HINT = f"[^{NFC_STABLE}]|[\u0e38-\u0e4b][\u0e38-\u0e3a]"

# What NFKC would damage. Jamo as typed (ㅋㅋㅠㅠ) would join into syllables that nobody wrote. An accent that
# stands alone (゛ ´ ￣) would become a space and a combining mark.
_JAMO = "\u3131-\u318e\u3200-\u320d\u3260-\u326d\uffa0-\uffdc"
_LONE_ACCENTS = (
    "\u00a8\u00af\u00b4\u00b8\u02d8-\u02dd\u037a\u0384\u0385\u1fbd\u1fbf-\u1fc1\u1fcd-\u1fcf\u1fdd-\u1fdf\u1fed\u1fee"
    "\u1ffd\u1ffe\u2017\u203e\u309b\u309c\ufc5e-\ufc63\ufe49-\ufe4c\ufe70-\ufe7e\uffe3"
)
_SPARED = _JAMO + _LONE_ACCENTS
# Half-width voicing marks that found no kana to join, as in (ﾟ∀ﾟ), come out of NFKC as combining marks.
_VOICING_MARKS = {"\u3099": "゛", "\u309a": "゜"}

# The soft hyphen, the word joiner and the marks of writing direction. None of them shows.
INVISIBLE = "[\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]"
_SELECTOR = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]"

# Text copied from a PDF often has a radical in place of the character of the same shape.
_KANGXI_RADICALS = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_OTHER_RADICALS = dict(
    zip(
        "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳",
        "母民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟",
        strict=True,
    )
)
_RADICALS = _KANGXI_RADICALS | _OTHER_RADICALS
_HAN_HINT = f"[\u2e9f-\u2fd5]|[\u3005-\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]{_SELECTOR}"

# Thai and Lao as they are typed, and as they are spelt. The marks are escaped, as they cannot be shown alone.
_THAI_TONE = "[\u0e48-\u0e4b]"
_THAI_VOWEL_ABOVE = "[\u0e31\u0e34-\u0e37]"
_THAI_SPELLINGS = {
    "เเ": "แ",
    "ເເ": "ແ",
    f"\u0e4d({_THAI_TONE}?)า": "${1}ำ",  # a ring and า for ำ, perhaps around a tone mark
    "\u0ecd([\u0ec8-\u0ecb]?)າ": "${1}ຳ",
    f"ำ({_THAI_TONE})": "${1}ำ",  # a tone mark goes before ำ
    f"({_THAI_TONE})({_THAI_VOWEL_ABOVE})": "${2}${1}",  # and after a vowel above
}
_THAI_HINT = "|".join(_THAI_SPELLINGS)
VARIANT_HINT = f"{_HAN_HINT}|{_THAI_HINT}"


def to_nfc(strings: pl.Series) -> pl.Series:
    return rewrite_hinted(strings, NFC_HINT, lambda hinted: hinted.str.normalize("NFC"))


def to_careful_nfkc(strings: pl.Series) -> pl.Series:
    """NFKC, but for the characters that it would damage. It splits ำ, which ``fold_variants`` joins again."""
    runs = strings.str.extract_all(f"[{_SPARED}]+|[^{_SPARED}]+")
    run = pl.element()
    is_spared = run.str.contains(f"^[{_SPARED}]")
    normalised = pl.when(is_spared).then(run.str.normalize("NFC")).otherwise(run.str.normalize("NFKC"))
    return runs.list.eval(normalised).list.join("").str.replace_many(_VOICING_MARKS)


def drop_invisible(strings: pl.Series) -> pl.Series:
    return rewrite_hinted(strings, INVISIBLE, lambda hinted: hinted.str.replace_all(INVISIBLE, ""))


def fold_variants(strings: pl.Series) -> pl.Series:
    """One spelling for radicals, for Han with a variation selector, and for Thai and Lao vowels."""
    return rewrite_hinted(strings, VARIANT_HINT, _fold_variants)


def _fold_variants(strings: pl.Series) -> pl.Series:
    strings = strings.str.replace_many(_RADICALS)
    strings = strings.str.replace_all(rf"(\p{{Han}}){_SELECTOR}+", "${1}")
    for typed, spelt in _THAI_SPELLINGS.items():
        strings = strings.str.replace_all(typed, spelt)
    return strings
