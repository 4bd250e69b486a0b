"""What Unicode says about a character: its script class, and traits that force or forbid a cut."""

import numpy as np
import polars as pl

from wne_core.text.codepoints import UNICODE_SIZE

# The first class that matches is the character's.
SCRIPTS = {
    "space": r"[␣\n]",
    "digit": r"\p{Nd}",
    "katakana": r"[\p{Katakana}ーｰﾞﾟ]",
    "punctuation": r"\p{P}",
    "symbol": r"[\p{S}\p{C}]",
    "han": r"\p{Han}",
    "hiragana": r"\p{Hiragana}",
    "hangul": r"[가-힣]",
    "jamo": r"\p{Hangul}",
    "thai": r"[ก-ฮ]",
    "thai-vowel": r"\p{Thai}",
    "cased": r"\p{Cased}",
    "other": r"(?s).",
}
SCRIPT_MASK = 15
_TRAITS = [
    r"[\p{P}\p{S}\p{C}]",
    r"[␣\n]",
    r"\p{Nd}",
    r"[\p{Cased}&&\p{L}]",
    r"[\p{gcb=Extend}\p{gcb=SpacingMark}\p{gcb=ZWJ}\p{gcb=V}\p{gcb=T}]",
    r"[ぁぃぅぇぉゃゅょゎっァィゥェォャュョヮッーｧ-ｰะาๅ]",
    r"[\p{Logical_Order_Exception}\p{gcb=L}\p{gcb=Prepend}ั]",
    r"\p{Extended_Pictographic}",
    r"\p{Regional_Indicator}",
    r"[[\p{Po}\p{Pd}\p{Pc}^~～＾=]--[\"'#＃]]",
    r"[.．·,:：/／∶]",
    r"[%％‰]",
    r"[[\p{S}\p{Greek}\p{Cyrillic}_＿*＊;；ﾟ゜﹏]--[␣+＋$＄¥￥℃]]",
    r"[_＿ω▽∀Дд﹏]",
    r"[\^＾><＞＜]",
]
(
    SEPARATOR,  # punctuation, symbols and white space
    BLANK,
    DIGIT,
    LETTER,  # of an alphabet with case
    EXTENDS,  # continues a grapheme cluster
    TRAILS,  # a letter that starts no word: small kana, the long-vowel mark, a Thai following vowel
    LEADS,  # a letter that ends no word, such as a Thai leading vowel
    PICTURE,
    FLAG_HALF,
    REPEATS,  # punctuation of which a run is one word
    IN_NUMBER,
    AFTER_NUMBER,
    FACIAL,  # typical of the inside of an emoticon
    MOUTH,
    EYE,
    _KNOWN,
) = (16 << bit for bit in range(len(_TRAITS) + 1))

_table = np.zeros(UNICODE_SIZE, np.int32)


def traits_of(text: np.ndarray) -> np.ndarray:
    """For each character, the trait bits above the index of its script. Each is looked up on first sight."""
    traits = _table.take(text)
    if traits.all():
        return traits
    new = np.unique(text[traits == 0])
    matches = pl.col("character").str.contains
    script = pl.coalesce(pl.when(matches(pattern)).then(index) for index, pattern in enumerate(SCRIPTS.values()))
    bits = pl.sum_horizontal(matches(pattern).cast(pl.Int32) * (16 << bit) for bit, pattern in enumerate(_TRAITS))
    found = pl.DataFrame({"character": list(map(chr, new.tolist()))}).select(script + bits + _KNOWN)
    _table[new] = found.to_series().to_numpy()
    return _table.take(text)
