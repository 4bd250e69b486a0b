"""From the probability of each candidate to the order of the list."""

import numpy as np
import polars as pl

from wne_core.ngrams.lattice import arcs_of, prefix_chain
from wne_core.ngrams.matching import dictionary_of, longest_words
from wne_core.text.codepoints import encode, line_starts
from wne_core.use.new_words.kinds import Kind

_LEAST_WORDNESS = 0.05
_NEARLY_ALWAYS = 0.9
# A string with fewer contexts owes its count to copies of one or two texts.
_LEAST_CONTEXTS = 3
# A compound this long that nearly always starts a line, or ends one, is a greeting, a signature or an advert.
_SHORTEST_SIGNATURE = 5
# With this many contexts a word is worth half as much as a very frequent one.
_HALF_WORTH = 4
_MOST_FREQUENT = 100
# A candidate is taken for a word from this probability on, when its pieces are looked for.
_LIKELY = 0.5
# The rank within its kind at which a score is lowered by a tenth. While every kind has good candidates left, the list
# holds them in about these proportions.
_ROOM: dict[Kind, int] = {"word": 100, "compound": 60, "latin": 15, "mixed": 30, "emoticon": 8}


def without_pieces(candidates: pl.DataFrame) -> pl.DataFrame:
    """Lower the ``wordness`` of what lies inside longer new words: not at all up to half of its count, then to 0."""
    longer = candidates.filter(pl.col("wordness") >= _LIKELY)
    dictionary = dictionary_of(candidates["word"])
    codes = encode(longer["word"])
    arcs = arcs_of(longest_words(dictionary, codes), prefix_chain(dictionary))
    holder = np.searchsorted(line_starts(codes), arcs.start, "right") - 1
    is_piece = arcs.end - arcs.start < longer["length"].to_numpy()[holder]
    inside = np.bincount(arcs.word[is_piece], longer["count"].to_numpy()[holder[is_piece]], len(candidates))
    outside_share = 1 - pl.Series(inside) / pl.col("count")
    return candidates.with_columns(pl.col("wordness") * (2 * outside_share).clip(0, 1))


def is_listable(min_count: int) -> pl.Expr:
    """False for what is never listed, however far down: the unlikely, a bound piece, and the text of a template."""
    is_bound = pl.max_horizontal("top_letter_left", "top_letter_right") >= _NEARLY_ALWAYS
    keeps_its_place = (pl.max_horizontal("starts_line", "ends_line") >= _NEARLY_ALWAYS) & (pl.col("seen") >= 10)
    is_signature = keeps_its_place & (pl.col("length") >= _SHORTEST_SIGNATURE) & (pl.col("kind") == "compound")
    is_copied = pl.col("contexts") < min(_LEAST_CONTEXTS, min_count)
    return (pl.col("wordness") >= _LEAST_WORDNESS) & ~is_bound & ~is_signature & ~is_copied


def usefulness() -> pl.Expr:
    """From 0 to 1, by the number of contexts: the mean of two curves n / (n + half).

    The first levels off early, so that a rare word can pass a frequent phrase. The second lifts the corpus's most
    frequent new words, which no reader would forgive the list for burying.
    """
    contexts = pl.col("contexts")
    frequent = contexts.filter(pl.col("wordness") >= _LIKELY).top_k(_MOST_FREQUENT).min().fill_null(_HALF_WORTH)
    return (contexts / (contexts + _HALF_WORTH) + contexts / (contexts + frequent)) / 2


def ranked(candidates: pl.DataFrame) -> pl.DataFrame:
    """By ``score``, best first, and ties by text."""
    # Sums of floats differ in their last bits with the number of threads. Rounding keeps that out of the order.
    return candidates.with_columns(pl.col("score").round(4)).sort("score", "word", descending=[True, False])


def balanced(candidates: pl.DataFrame) -> pl.DataFrame:
    """``ranked``, with each score lowered by the number of better ones of its kind, so that no kind fills the list."""
    rank_in_kind = pl.int_range(pl.len()).over("kind")
    room = pl.col("kind").replace_strict(_ROOM, return_dtype=pl.Float64)
    return ranked(ranked(candidates).with_columns(pl.col("score") * (1 + rank_in_kind / room) ** -0.25))
