"""What the vectors, the spelling and the counts say of a candidate pair, and the confidence that follows from it."""

import numpy as np
import polars as pl

from wne_core.text.pieces import slices
from wne_core.use.variants.sounds import Level
from wne_core.vectors.algebra import unit_rows

# Below these cosines a pair is not used alike, whatever its spelling. Two unrelated words have about 0 ± 0.07.
_LEAST_COSINE = 0.25
_LEAST_COSINE_OF_SAME_LETTERS = 0.15
# A swap counts as if it had this many more pairs, at a cosine of zero. One or two pairs then say little.
_SWAP_PRIOR = 2
# Crowding is the cosine that this share of a sample of the words reaches.
_CROWD_SAMPLE = 2000
_CROWD_SHARE = 0.0075
# A ratio of frequencies, or a length, beyond these is no further evidence.
_MOST_RATIO = 100
_MOST_CHARACTERS = 6
_PAIRS_PER_BLOCK = 2**9


def used_alike(pairs: pl.DataFrame, vectors: np.ndarray) -> pl.DataFrame:
    """The ``candidate_pairs`` whose vectors are near at all, with the columns cosine and freedom.

    ``freedom`` is the mean cosine of the other pairs with the same swap. It is high for a swap that changes no meaning
    (象 for 像, ㅅ for ㅆ), and low for one that tells words apart (ハ and バ).
    """
    rare_rows = pairs["row"].to_numpy()
    usual_rows = pairs["row_usual"].to_numpy()
    cosines = np.empty(len(pairs), np.float32)
    for block in slices(len(pairs), _PAIRS_PER_BLOCK):
        cosines[block] = np.einsum(
            "ij,ij->i", unit_rows(vectors[rare_rows[block]]), unit_rows(vectors[usual_rows[block]])
        )

    cosine = pl.col("cosine")
    other_pairs = pl.len().over("swap") - 1
    freedom = (cosine.sum().over("swap") - cosine) / (other_pairs + _SWAP_PRIOR)
    least = pl.when(level=Level.LETTERS).then(_LEAST_COSINE_OF_SAME_LETTERS).otherwise(_LEAST_COSINE)
    return pairs.with_columns(cosine=cosines).with_columns(freedom=freedom).filter(cosine >= least)


def crowding(rows: np.ndarray, word_rows: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each of ``rows``, the cosine that the nearest 0.75% of the words (``word_rows``) reach.

    Hundreds of personal names are used alike, so the nearness of 晓燕 and 小燕 is no sign that they are one name.
    """
    step = max(1, -(-len(word_rows) // _CROWD_SAMPLE))
    sample = unit_rows(vectors[word_rows[::step]])
    # The word itself and its variant may be in the sample, and must not be the whole crowd.
    place = min(len(sample), max(3, round(_CROWD_SHARE * len(sample))))
    cosines = np.empty(len(rows), np.float32)
    for block in slices(len(rows), _PAIRS_PER_BLOCK):
        to_sample = unit_rows(vectors[rows[block]]) @ sample.T
        cosines[block] = np.partition(to_sample, -place, axis=1)[:, -place]
    return cosines


def confidence() -> pl.Expr:
    """The probability that a row of ``used_alike``, with the usual spelling's crowding, is one word in two spellings.

    The weights are those of a logistic regression on 1,050 model-labelled pairs; docs/variants.md names the corpora.
    """
    rare = pl.col("word")
    usual = pl.col("word_usual")
    # A word's edge is often uncertain, and the two readings of the same text then have the same contexts.
    is_piece = rare.str.contains(usual, literal=True) | usual.str.contains(rare, literal=True)
    weighted_terms = [
        (4.6, pl.col("level") == Level.LETTERS),
        (-1.4, pl.col("level") == Level.NEAR),
        (5.9, pl.col("cosine")),
        (-13.9, pl.col("crowding")),
        (3.2, pl.col("freedom")),
        (0.4, (pl.col("uses_usual") / pl.col("uses")).clip(upper_bound=_MOST_RATIO).log()),
        (2.75, rare.str.len_chars().clip(upper_bound=_MOST_CHARACTERS).log()),
        (0.95, pl.col("share")),
        (-1.8, is_piece),
        (-0.65, pl.col("is_known") & pl.col("is_known_usual")),
        (-2.55, pl.lit(1)),
    ]
    log_odds = pl.sum_horizontal(weight * term.cast(pl.Float64) for weight, term in weighted_terms)
    return 1 / (1 + (-log_odds).exp())
