"""Word acquisition in the seven phases of Xu et al. (2016), section 4.

Each phase repeats word segmentation (II), candidate refinement (III) and localization control (IV).
``threshold`` is the paper's granularity parameter: the evidence that a state needs. docs/departures.md explains the
constants, which were fitted to the paper's Chinese figures.
"""

import numpy as np
import polars as pl

from wne_core.acquisition.lexicon import Lexicon
from wne_core.acquisition.refinement import A, B
from wne_core.ngrams.matching import count_matches, dictionary_of
from wne_core.runtime.pool import Pool
from wne_core.runtime.progress import track
from wne_core.text.pieces import pieces

_MOST_ROUNDS = 3
# A type starts as B if it has this many times the threshold of tokens: at first, and in phase 3.
_FIRST_SEED_FACTOR = 10
_STRICT_SEED_FACTOR = 20


def default_threshold(characters: int) -> int:
    """About 25 for the paper's Chinese corpus, and in proportion to the size."""
    return max(2, round(characters / 75_000))


def acquire(
    text: np.ndarray, initial: pl.Series, threshold: float, pool: Pool, given: pl.DataFrame | None = None
) -> pl.DataFrame:
    """The dictionary: word, state and composed. The words ``given`` stay in it, with at least their states."""
    lexicon = Lexicon(text, initial, threshold, pool, given)
    phases = [_phase_1, _phase_2, _phase_3, _phase_4, _phase_5, _phase_6, _phase_7]
    if lexicon.seed(_FIRST_SEED_FACTOR):  # with no B word, nothing can get a state
        for phase in track(phases, "phases", len(phases), len(phases), "phases"):
            phase(lexicon)
    return lexicon.table()


def with_counts(words: pl.DataFrame, text: np.ndarray, pool: Pool, given: pl.DataFrame | None = None) -> pl.DataFrame:
    """The words by falling count: their tokens in the whole text, added to any count that was ``given``."""
    count = np.zeros(len(words), np.int64)
    for in_piece in pool.track("matching", len(text), count_matches, pieces(text), text, dictionary_of(words["word"])):
        count += in_piece
    words = words.with_columns(count=pl.Series(count))
    if given is not None:
        earlier = pl.col("word").replace_strict(given["word"], given["count"], default=0)
        words = words.with_columns(pl.col("count") + earlier)
    return words.sort("count", "word", descending=[True, False])


def _search(lexicon: Lexicon, *, decompose: bool = False) -> None:
    """Steps III and IV, with step II after each change, until no word is deleted."""
    for _ in range(_MOST_ROUNDS):
        lexicon.refine()
        if not lexicon.localize(decompose=decompose):
            break


def _phase_1(lexicon: Lexicon) -> None:
    """Search for A and B."""
    _search(lexicon)


def _phase_2(lexicon: Lexicon) -> None:
    """Also decompose and compose AA."""
    _search(lexicon, decompose=True)
    lexicon.compose((A, A))


def _phase_3(lexicon: Lexicon) -> None:
    """Reset the states; only very frequent words start as B."""
    lexicon.reset_states()
    lexicon.seed(_STRICT_SEED_FACTOR)
    _search(lexicon)


def _phase_4(lexicon: Lexicon) -> None:
    """Rerun phases 1 and 2."""
    _phase_1(lexicon)
    _phase_2(lexicon)


def _phase_5(lexicon: Lexicon) -> None:
    """Search for A, B, C and D; decompose and compose AA."""
    lexicon.with_cd = True
    _phase_2(lexicon)


def _phase_6(lexicon: Lexicon) -> None:
    """Compose ABA."""
    _search(lexicon)
    lexicon.compose((A, B, A))


def _phase_7(lexicon: Lexicon) -> None:
    """Compose ABB and BBA."""
    _search(lexicon)
    lexicon.compose((A, B, B), (B, B, A))
    lexicon.refine()
