"""How much an n-gram behaves like a word, from 0 to 1.

Given a dictionary, a classifier learns what sets its words apart from the other n-grams of this corpus. A new word is
then an n-gram that the dictionary lacks and the classifier would expect there.
"""

import numpy as np
import polars as pl

from wne_core.text.characters import SCRIPT_MASK, traits_of
from wne_core.text.codepoints import encode, line_starts

_LEAST_EXAMPLES = 200


def described(vocab: pl.DataFrame, characters: int) -> pl.DataFrame:
    """The entries of two or more characters, with what their ways of being cut in two say of them.

    ``cohesion`` is the least association strength over the cuts, and ``known_join`` the least over the cuts into two
    known words. ``inside`` is the greatest share of an entry's occurrences that lie in one longer, likelier word.
    """
    word, count = pl.col("word"), pl.col("count")
    cuts = vocab.filter(pl.col("length") > 1).with_columns(cut=pl.int_ranges(1, "length")).explode("cut")
    cuts = cuts.with_columns(left=word.str.slice(0, "cut"), right=word.str.slice("cut"))
    inside = []
    for side in ("left", "right"):
        part = vocab.select(pl.col("word").alias(side), pl.col("count", "share", "known").name.prefix(f"{side}_"))
        cuts = cuts.join(part, on=side, how="left", maintain_order="left")
        likelier = pl.col("share") > pl.col(f"{side}_share")
        inside.append(
            cuts.select(
                word=side, inside=count / pl.col(f"{side}_count") * likelier, extended=count / pl.col(f"{side}_count")
            )
        )
    left, right = (pl.col(f"{side}_count").fill_null(count).clip(count) for side in ("left", "right"))
    cuts = cuts.with_columns(
        strength=(count.cast(pl.Float64) * characters / left / right).log(),
        left_need=count / left,
        right_need=count / right,
    )
    weakest, strength = pl.col("strength").arg_min(), pl.col("strength")
    parts = pl.col("^(left|right)_(share|known|need)$")
    table = cuts.group_by("word", maintain_order=True).agg(
        pl.col("ewf", "count", "share", "known", "length").first(),
        parts.get(weakest),
        pl.col("left_share", "right_need").first().name.prefix("first_"),
        pl.col("right_share", "left_need").last().name.prefix("last_"),
        cohesion=strength.min(),
        known_join=strength.filter(pl.col("left_known") & pl.col("right_known")).min(),
    )
    longer = pl.concat(inside).group_by("word").max()
    return table.join(longer, on="word", how="left", maintain_order="left").with_columns(
        pl.col("inside", "extended").fill_null(0)
    )


def wordness(table: pl.DataFrame) -> np.ndarray:
    """For each row of a ``described`` table. With too few known words to learn from, it is a fixed formula."""
    known = table["known"].to_numpy()
    if min(known.sum(), (~known).sum()) < _LEAST_EXAMPLES:
        return table.select(pl.col("share") * (pl.col("cohesion") / 8).clip(0.01, 1)).to_series().to_numpy()
    from sklearn.ensemble import HistGradientBoostingClassifier

    codes = encode(table["word"])
    starts, scripts = line_starts(codes), traits_of(codes) & SCRIPT_MASK
    features = np.column_stack(
        (
            table.drop("word", "known").select(pl.all().cast(pl.Float64)).to_numpy(),
            scripts[starts[:-1]],
            scripts[starts[1:] - 2],
            _affix_rates(table),
        )
    )
    # Dictionaries list bound morphemes too, which the classifier would therefore favour.
    free = np.sqrt(np.minimum(1, table["share"].to_numpy() / 0.6))
    features = np.nan_to_num(features, nan=99)
    model = HistGradientBoostingClassifier(
        max_iter=60, learning_rate=0.15, min_samples_leaf=40, early_stopping=False, random_state=0
    )
    return model.fit(features, known).predict_proba(features)[:, 1] * free


def _affix_rates(table: pl.DataFrame) -> np.ndarray:
    """How often entries that start or end as this one does are known. An entry's own fifth of the table is left out."""
    word, known = pl.col("word"), pl.col("known").cast(pl.Float64)
    keyed = table.select(
        known,
        fold=pl.int_range(pl.len()) % 5,
        short=pl.col("length") == 2,
        a=word.str.head(1),
        b=word.str.tail(1),
        c=word.str.head(2),
        d=word.str.tail(2),
    )
    rates = []
    for key in "abcd":
        group = [key, "short"]
        hits, size = (total.over(group) - total.over([*group, "fold"]) for total in (known.sum(), known.count()))
        rates.append(((hits + 2 * known.mean()) / (size + 2)).alias(key))
    return keyed.select(rates).to_numpy()
