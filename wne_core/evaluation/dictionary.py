"""Experiment 1 of Kim et al.: precision and recall of the top K words against a dictionary."""

from pathlib import Path

import numpy as np
import polars as pl

from wne_core.errors import missing_extra
from wne_core.evaluation.subject import Score, Subject


def precision_recall_curve(subject: Subject, dictionary: pl.Series) -> pl.DataFrame:
    """K, precision and recall, for K = 1, 2, 5, 10, ... and for the whole vocabulary."""
    found = subject.vocabulary.is_in(dictionary.implode()).to_numpy().cumsum()
    sizes = np.array(
        [k for power in range(9) for k in np.array([1, 2, 5]) * 10**power if k < len(found)] + [len(found)]
    )
    hits = found[sizes - 1]
    return pl.DataFrame({"K": sizes, "precision": hits / sizes, "recall": hits / len(dictionary)})


def dictionary_scores(subject: Subject, curve: pl.DataFrame) -> list[Score]:
    """The curve from K = 1,000 on, and its end."""
    scores = [Score(subject.name, "K", curve["K"][-1])]
    scores += [Score(subject.name, metric, curve[metric][-1]) for metric in ("precision", "recall")]
    for row in curve[:-1].filter(pl.col("K") >= 1000).iter_rows(named=True):
        scores += [Score(subject.name, f"{metric}@{row['K']}", row[metric]) for metric in ("precision", "recall")]
    return scores


def plot_curves(path: Path, curves: dict[str, dict[str, pl.DataFrame]]) -> None:
    """A panel for each dictionary and a line for each model, as in Figure 2. A star marks the greatest K."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("--plot", "plot") from None
    figure = Figure(figsize=(4 * len(curves), 3.4), layout="constrained")
    for axes, (title, models) in zip(figure.subplots(1, len(curves), squeeze=False)[0], curves.items(), strict=True):
        for name, curve in models.items():
            axes.plot(curve["recall"], curve["precision"], "-*", markevery=[-1], markersize=10, label=name)
        axes.set(xlabel="recall", ylabel="precision", ylim=(0, 1))
        axes.set_title(title, parse_math=False)
        legend = axes.legend()
        legend.set_in_layout(False)  # a long path would leave no room for the axes
        for label in legend.get_texts():
            label.set_parse_math(False)
    figure.savefig(path)
