"""The optional segmenters that can supply labels: those that Kim et al. used."""

import io
from collections.abc import Callable

import numpy as np
import polars as pl

from wne_core.errors import missing_extra
from wne_core.text.codepoints import LINE_END, SPACE, to_string, touching_gaps

# MeCab fails on very long input.
_LONGEST_CALL = 4096
# The frequency of a word that jieba's own dictionary lacks: that of most of its rare entries.
_RARE_FREQUENCY = 3


def segmenter_cuts(cut: Callable[[str], list[str]], text: np.ndarray) -> np.ndarray:
    """Whether the segmenter starts a word at each character. White space is a word of its own."""
    cuts = touching_gaps((text == SPACE) | (text == LINE_END))
    line_start = 0
    for line in to_string(text).replace("␣", " ").split("\n"):
        for first in range(0, len(line), _LONGEST_CALL):
            part = line[first : first + _LONGEST_CALL]
            end = 0  # of the last word. A segmenter may drop characters, so each word is searched for.
            for word in cut(part):
                start = part.find(word, end)
                if start >= 0:
                    cuts[line_start + first + start] = True
                    end = start + len(word)
        line_start += len(line) + 1
    return cuts


def load_segmenter(name: str, dictionary: pl.Series | None) -> Callable[[str], list[str]]:
    """A function from a line to its words."""
    try:
        if name == "jieba":
            return _jieba(dictionary)
        if name == "mecab":
            import ipadic
            import MeCab

            tagger = MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati")
        else:
            import mecab_ko

            tagger = mecab_ko.Tagger("-Owakati")
    except ImportError:
        raise missing_extra(f"--segmenter {name}", name) from None
    return lambda line: tagger.parse(line).split()


def _jieba(dictionary: pl.Series | None) -> Callable[[str], list[str]]:
    """jieba, limited to the words of ``dictionary``. It is set up from a stream, so it reads and writes no cache."""
    import jieba

    tokenizer = jieba.Tokenizer()
    entries = tokenizer.get_dict_file()
    if dictionary is not None:
        with entries:
            known = pl.read_csv(entries.read(), separator=" ", has_header=False, new_columns=["word", "count", "tag"])
        words = dictionary.to_frame().join(known.unique("word"), on="word", how="left")
        rows = words.select("word", pl.col("count").fill_null(_RARE_FREQUENCY))
        entries = io.BytesIO(rows.write_csv(separator=" ", include_header=False, quote_style="never").encode())
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(entries)
    tokenizer.initialized = True
    return tokenizer.lcut
