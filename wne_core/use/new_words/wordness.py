"""The probability that a reader accepts a candidate: a logistic model of the doubts about it.

Every doubt is 0 for a model word and grows from there, and names no language. What differs between languages, such as
which strings are particles, is learnt from the corpus and the dictionary when the candidates are measured.
"""

import re

import polars as pl

# log odds = BIAS - the sum of weight * doubt. tests/benchmarks/wordness_weights.py fits these, and says on what.
BIAS = 8.73
WEIGHTS = {
    "covered": 2.27,
    "crossed": 0.77,
    "weak_edges": 1.15,
    "fixed_left": 1.07,
    "fixed_right": 2.78,
    "fixed_sign": 2.07,
    "closed_left": 1.92,
    "closed_right": 1.8,
    "few_contexts": 1.78,
    "cut_inside": 0.65,
    "loose": 2.54,
    "loose_known": 1.2,
    "open_ending": 0.38,
    "open_start": 0.28,
    "also_spaced": 0.92,
    "particle_inside": 4.25,
    "whole_parts": 0.19,
    "very_long": 0.8,
    "unquoted": 0.74,
    "long": 0.88,
    "frequent_first": 1.82,
    "productive_first": 1.44,
    "odd_first": 0.98,
    "odd_head1": 1.74,
    "odd_head2": 1.1,
    "odd_company_left": 1.14,
    "frequent_last": 2.39,
    "productive_last": 1.18,
    "odd_last": 0.27,
    "odd_tail1": 1.13,
    "odd_tail2": 2.05,
    "odd_company_right": 1.64,
    "tail_company": 0.68,
    "never_suffixed": 2.23,
    "counter": 1.38,
    "misspelt": 3.27,
    "stretched": 3.27,
    "number_with_unit": 2.5,
    "digit_first": 0.6,
    "among_latin": 1.42,
    "two_letters": 0.62,
    "short_plain_latin": 1.38,
    "has_digit": 3.09,
    "latin_digit": 1.5,
    "after_digit": 2.69,
    "compound": 0.0,
    "latin": 4.15,
    "mixed": 2.38,
    "emoticon": 5.23,
}

# The same letters three times in a row. polars' regular expressions have no back-references.
_STRETCHED = re.compile(r"([^\dA-Z]{1,3})\1\1")
_FOREIGN = r"[\p{Latin}\p{N}\p{P}\p{S}]"


def wordness(candidates: pl.DataFrame) -> pl.Series:
    """For each row of ``measured_candidates``."""
    penalty = pl.sum_horizontal(pl.col(name) * weight for name, weight in WEIGHTS.items())
    return doubts(candidates).select(wordness=1 / (1 + (penalty - BIAS).exp())).to_series()


def doubts(candidates: pl.DataFrame) -> pl.DataFrame:
    """A column for each doubt, from 0 to 1."""
    is_stretched = pl.Series([_STRETCHED.search(word) is not None for word in candidates["word"]], dtype=pl.Boolean)
    columns = _of_a_fragment() | _of_a_phrase() | _of_an_inflection() | _of_the_shape(is_stretched)
    return candidates.select(doubt.cast(pl.Float64).fill_null(0).alias(name) for name, doubt in columns.items())


def _of_a_fragment() -> dict[str, pl.Expr]:
    """A piece of a word lies inside known words, keeps one neighbour, and is never seen to start or to end."""
    return {
        "covered": pl.col("covered"),
        "crossed": pl.col("crossed"),
        "weak_edges": 1 - pl.col("edges"),
        "fixed_left": pl.col("top_letter_left") ** 2,
        "fixed_right": pl.col("top_letter_right") ** 2,
        "fixed_sign": pl.max_horizontal("top_sign_left", "top_sign_right") ** 2,
        "closed_left": _closed("left"),
        "closed_right": _closed("right"),
        "few_contexts": _ramp(pl.col("contexts").log(), 4, 0),
    }


def _of_a_phrase() -> dict[str, pl.Expr]:
    """A free phrase is about as frequent as its parts predict, and these combine with many others."""
    is_long = pl.col("length") > 2
    columns = {
        "cut_inside": 1 - pl.col("whole").clip(0, 1),
        "loose": _ramp(pl.col("cohesion"), 8, 0),
        "loose_known": _ramp(pl.col("known_cohesion"), 10, 0),
        "open_ending": 1 - pl.col("forward").sqrt(),
        "open_start": 1 - pl.col("backward").sqrt(),
        "also_spaced": (pl.col("spaced_count") / (pl.col("spaced_count") + pl.col("count"))).sqrt(),
        "particle_inside": _ramp(pl.col("inner_cost"), 8, 4) * (1 - pl.max_horizontal("forward", "backward") ** 2),
        "whole_parts": (pl.col("shortest_part") > 1) * pl.col("kind").is_in(["compound", "mixed"]).cast(pl.Float64),
        "very_long": _ramp(pl.col("known_cohesion"), 12, 30) * (pl.col("kind") == "compound"),
        "unquoted": _ramp(pl.col("quoted"), 0.3, 0) * (pl.col("kind") == "compound"),
        # Two characters have a lower cohesion than more, word or not.
        "long": is_long.cast(pl.Float64),
    }
    is_native = ~pl.col("kind").is_in(["latin", "emoticon"])
    return {name: doubt * is_native for name, doubt in columns.items()}


def _of_an_inflection() -> dict[str, pl.Expr]:
    """A particle or an ending is frequent, joins many stems, and ends few known words. A noun's particles avoid it."""
    starts = {
        "frequent_first": _ramp(pl.col("first_cost"), 8, 3),
        "productive_first": _ramp(pl.col("first_uses").log(), 0, 7),
        "odd_first": _ramp(pl.col("first_rate"), 1, -2.5),
        "odd_head1": _ramp(pl.col("head1_rate"), 1, -2.5),
        "odd_head2": _ramp(pl.col("head2_rate"), 1, -2.5),
        "odd_company_left": _ramp(pl.col("company_left"), 0.5, -1),
    }
    ends = {
        "frequent_last": _ramp(pl.col("last_cost"), 8, 3),
        "productive_last": _ramp(pl.col("last_uses").log(), 0, 7),
        "odd_last": _ramp(pl.col("last_rate"), 1, -2.5),
        "odd_tail1": _ramp(pl.col("tail1_rate"), 1, -2.5),
        "odd_tail2": _ramp(pl.col("tail2_rate"), 1, -2.5),
        "odd_company_right": _ramp(pl.col("company_right"), 0.5, -1),
        "tail_company": _ramp(pl.col("company_right").mean().over(pl.col("word").str.tail(1)), 0.2, -0.6),
        "never_suffixed": _never_suffixed(),
        "counter": pl.col("counter").sqrt() * (pl.col("length") <= 3),
    }
    # A dictionary says nothing of an end in Latin letters or signs: it would only bury such words.
    is_face = pl.col("kind") == "emoticon"
    starts_native = ~pl.col("word").str.contains(f"^{_FOREIGN}") & ~is_face
    ends_native = ~pl.col("word").str.contains(f"{_FOREIGN}$") & ~is_face
    return {name: doubt * starts_native for name, doubt in starts.items()} | {
        name: doubt * ends_native for name, doubt in ends.items()
    }


def _of_the_shape(is_stretched: pl.Series) -> dict[str, pl.Expr]:
    word, kind = pl.col("word"), pl.col("kind")
    return {
        "misspelt": _ramp(pl.col("slip"), 0, 2) * kind.is_in(["word", "compound"]),
        "stretched": pl.lit(is_stretched),
        "number_with_unit": word.str.contains(r"^[\p{Nd}.,]+[\pL--\p{Latin}]"),
        "digit_first": word.str.contains(r"^\p{Nd}"),
        "among_latin": (1 - pl.col("open_both")) * (kind == "latin"),
        "two_letters": (kind == "latin") & (pl.col("length") == 2),
        "short_plain_latin": word.str.contains(r"^[A-Za-z][a-z]{1,4}$"),
        "has_digit": word.str.contains(r"\p{Nd}") & ~kind.is_in(["latin", "emoticon"]),
        "latin_digit": word.str.contains(r"\p{Nd}") & (kind == "latin"),
        "after_digit": pl.col("after_digit"),
        # The other doubts spare these kinds in part, so each has its own base rate.
        "compound": kind == "compound",
        "latin": kind == "latin",
        "mixed": kind == "mixed",
        "emoticon": kind == "emoticon",
    }


def _closed(side: str) -> pl.Expr:
    """How much more seldom a candidate has a visible gap on one side than likely words in its script have."""
    share, seen = pl.col(f"open_{side}"), pl.col("seen")
    likely = pl.col("edges") * pl.col("whole") + 0.001
    usual = ((share * likely).sum() / likely.sum()).over(f"script_{side}")
    return _ramp(((share * seen + 0.5) / (usual * seen + 0.5)).log(), 0, -2.5)


def _never_suffixed() -> pl.Expr:
    """Where spaces set off a noun together with its particles, a string that takes none is an inflected form."""
    is_spaced = pl.col("open_left").mean().over("script_left") > 0.6
    is_suffixed_script = pl.col("suffixed").mean().over("script_right") > 0.05
    suffixed = (pl.col("suffixed") * pl.col("seen") + 0.5) / (pl.col("seen") + 2)
    return _ramp(suffixed.log(), -1.2, -4) * (is_spaced & is_suffixed_script)


def _ramp(value: pl.Expr, none: float, full: float) -> pl.Expr:
    """0 up to the value ``none``, 1 from ``full`` on, and a straight line between them."""
    return ((value - none) / (full - none)).clip(0, 1)
