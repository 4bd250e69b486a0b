"""Experiment 1 of Kim et al.: precision and recall of the top K words against a dictionary."""

from pathlib import Path

import numpy as np
import polars as pl

from wne_core.errors import missing_extra
from wne_core.evaluation.subject import Score, Subject

_LEAST_LISTED_K = 1000


def precision_recall_curve(subject: Subject, dictionary: pl.Series) -> pl.DataFrame:
    """K, precision and recall, for K = 1, 2, 5, 10, ... and for the whole vocabulary."""
    hits_so_far = subject.vocabulary.is_in(dictionary.implode()).to_numpy().cumsum()
    whole = len(hits_so_far)
    round_sizes = [digit * 10**power for power in range(9) for digit in (1, 2, 5)]
    sizes = np.array([*(size for size in round_sizes if size < whole), whole])
    hits = hits_so_far[sizes - 1]
    return pl.DataFrame({"K": sizes, "precision": hits / sizes, "recall": hits / len(dictionary)})


def dictionary_scores(subject: Subject, curve: pl.DataFrame) -> list[Score]:
    """The curve's end, and its points from K = 1,000 on."""
    scores = [Score(subject.name, metric, curve[metric][-1]) for metric in ("K", "precision", "recall")]
    for size, precision, recall in curve[:-1].filter(pl.col("K") >= _LEAST_LISTED_K).iter_rows():
        scores.append(Score(subject.name, f"precision@{size}", precision))
        scores.append(Score(subject.name, f"recall@{size}", recall))
    return scores


def plot_curves(path: Path, curves: dict[str, dict[str, pl.DataFrame]]) -> None:
    """A panel for each dictionary and a line for each model, as in Figure 2. A star marks the greatest K."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("--plot", "plot") from None
    figure = Figure(figsize=(4 * len(curves), 3.4), layout="constrained")
    panels = figure.subplots(1, len(curves), squeeze=False)[0]
    for axes, (title, models) in zip(panels, curves.items(), strict=True):
        for name, curve in models.items():
            axes.plot(curve["recall"], curve["precision"], "-*", markevery=[-1], markersize=10, label=name)
        axes.set(xlabel="recall", ylabel="precision", ylim=(0, 1))
        axes.set_title(title, parse_math=False)
        legend = axes.legend()
        legend.set_in_layout(False)  # a long path would leave no room for the axes
        for label in legend.get_texts():
            label.set_parse_math(False)
    figure.savefig(path)
