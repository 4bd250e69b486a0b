"""What the vectors, the spelling and the counts say of a candidate pair, and the confidence that follows from it."""

import os

import numpy as np
import polars as pl

from wne_core.text.pieces import slices
from wne_core.use.variants.sounds import LEVELS
from wne_core.vectors.algebra import unit_rows

# A pair with a lower cosine is not used alike, whatever its spelling.
_LEAST_COSINE = 0.25
# A swap counts as if it had this many more pairs, at a cosine of zero. One or two pairs then say little.
_SWAP_PRIOR = 2
_PAIRS_PER_BLOCK = 2**10
# A ratio of frequencies, or a length, beyond these is no further evidence.
_MOST_RATIO = 100
_MOST_CHARACTERS = 6


def with_evidence(pairs: pl.DataFrame, vectors: np.ndarray) -> pl.DataFrame:
    """The ``candidate_pairs`` that are used alike at all, with the columns cosine and freedom.

    ``freedom`` is the mean cosine of the other pairs that differ in the same letters. It is high for a swap that
    changes no meaning (象 for 像, ㅅ for ㅆ), and low for one that tells words apart (ハ and バ).
    """
    cosines = np.empty(len(pairs), np.float32)
    for block in slices(len(pairs), _PAIRS_PER_BLOCK):
        rare = unit_rows(vectors[pairs["row"][block].to_numpy()])
        usual = unit_rows(vectors[pairs["row_usual"][block].to_numpy()])
        cosines[block] = np.einsum("ij,ij->i", rare, usual)

    in_letters = [pairs[column].str.normalize("NFD").to_list() for column in ("word", "word_usual")]
    swaps = pl.Series(list(map(swap_of, *in_letters)), dtype=pl.String)
    cosine = pl.col("cosine")
    others = pl.len().over("swap") - 1
    freedom = (cosine.sum().over("swap") - cosine) / (others + _SWAP_PRIOR)
    return pairs.with_columns(cosine=cosines, swap=swaps).with_columns(freedom=freedom).filter(cosine >= _LEAST_COSINE)


def swap_of(rare: str, usual: str) -> str:
    """What is left of two strings without their common start and end: 相素 and 像素 give "相>像"."""
    start = len(os.path.commonprefix([rare, usual]))
    end = len(os.path.commonprefix([rare[start:][::-1], usual[start:][::-1]]))
    return f"{rare[start : len(rare) - end]}>{usual[start : len(usual) - end]}"


def confidence() -> pl.Expr:
    """The probability that a row of ``with_evidence`` is one word in two spellings.

    The weights are those of a logistic regression on 700 model-labelled pairs from small corpora in four languages.
    """
    rare = pl.col("word")
    usual = pl.col("word_usual")
    # A word's edge is often uncertain, and the two readings of the same text then have the same contexts.
    is_piece = rare.str.contains(usual, literal=True) | usual.str.contains(rare, literal=True)
    weighted_terms = [
        (2.95, pl.col("level") == LEVELS.index("letters")),
        (-2.0, pl.col("level") == LEVELS.index("near")),
        (6.9, pl.col("cosine")),
        (4.0, pl.col("freedom")),
        (0.5, (pl.col("uses_usual") / pl.col("uses")).clip(upper_bound=_MOST_RATIO).log()),
        (1.7, rare.str.len_chars().clip(upper_bound=_MOST_CHARACTERS).log()),
        (0.9, pl.col("share")),
        (-2.3, is_piece),
        (-1.0, pl.col("is_known") & pl.col("is_known_usual")),
        (-5.05, pl.lit(1)),
    ]
    log_odds = pl.sum_horizontal(weight * term.cast(pl.Float64) for weight, term in weighted_terms)
    return 1 / (1 + (-log_odds).exp())
