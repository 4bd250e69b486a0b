"""The probability that a reader accepts a candidate: a logistic model of the doubts about it."""

import polars as pl

from wne_core.use.new_words.doubts import doubts

# log odds = BIAS - the sum of weight * doubt. tests/benchmarks/wordness_weights.py fits these, and says on what.
BIAS = 8.48
WEIGHTS = {
    "covered": 2.14,
    "crossed": 0.91,
    "weak_edges": 1.03,
    "fixed_left": 1.05,
    "fixed_right": 2.74,
    "fixed_sign": 2.49,
    "closed_left": 1.85,
    "closed_right": 1.78,
    "few_contexts": 1.77,
    "cut_inside": 0.87,
    "loose": 2.55,
    "loose_known": 1.16,
    "open_ending": 0.43,
    "open_start": 0.29,
    "also_spaced": 0.93,
    "particle_inside": 4.08,
    "whole_parts": 0.13,
    "very_long": 0.75,
    "unquoted": 0.54,
    "long": 0.87,
    "frequent_first": 1.53,
    "productive_first": 1.32,
    "odd_first": 1.02,
    "odd_head1": 1.68,
    "odd_head2": 0.92,
    "odd_company_left": 1.04,
    "frequent_last": 2.41,
    "productive_last": 0.97,
    "odd_last": 0.41,
    "odd_tail1": 0.92,
    "odd_tail2": 1.94,
    "odd_company_right": 1.57,
    "tail_company": 0.66,
    "never_suffixed": 2.24,
    "counter": 1.58,
    "among_latin": 1.35,
    "two_letters": 0.59,
    "short_plain_latin": 1.4,
    "latin_digit": 1.38,
    "misspelt": 3.31,
    "stretched": 3.59,
    "number_with_unit": 2.41,
    "digit_first": 0.65,
    "has_digit": 3.01,
    "after_digit": 2.69,
    "latin": 3.86,
    "mixed": 2.17,
    "emoticon": 4.99,
}


def wordness(candidates: pl.DataFrame) -> pl.Series:
    """For each row of ``measured_candidates``."""
    penalty = pl.sum_horizontal(pl.col(name) * weight for name, weight in WEIGHTS.items())
    return doubts(candidates).select(wordness=1 / (1 + (penalty - BIAS).exp())).to_series()
