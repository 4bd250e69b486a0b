"""Boundary and word precision, recall and F against a gold segmentation."""

from pathlib import Path

import numpy as np

from wne_core.errors import WneError
from wne_core.formats.gold import read_gold
from wne_core.text.codepoints import LINE_END, ranges, touching_gaps
from wne_core.text.segmented import Segmented, as_written, locate
from wne_core.use.segment import load_segmenter, model_cuts
from wne_core.workspace.folder import Folder


def precision_recall(*found: np.ndarray) -> dict[str, float]:
    """From three masks: of what is correct, what was predicted and what is in the gold."""
    correct, predicted, gold = (int(np.count_nonzero(mask)) for mask in found)
    return {
        "precision": correct / max(predicted, 1),
        "recall": correct / max(gold, 1),
        "F": 2 * correct / max(predicted + gold, 1),
    }


def segmentation_scores(gold: Segmented, cuts: np.ndarray) -> dict[str, float]:
    """Boundaries count inside lines only, as in Xu et al. A right word has both edges and no cut between."""
    ends = gold.text == LINE_END
    edge = touching_gaps(ends)
    cuts, truth = cuts | edge, gold.cuts | edge
    boundary = precision_recall(*(found & ~edge for found in (cuts & truth, cuts, truth)))
    either = np.flatnonzero(cuts | truth)
    agreed = (cuts & truth)[either]
    right = agreed[:-1] & agreed[1:] & ~ends[either[:-1]]
    word = precision_recall(right, cuts & ~ends, truth & ~ends)
    return {
        f"{unit} {name}": value
        for unit, scores in (("boundary", boundary), ("word", word))
        for name, value in scores.items()
    }


def gold_scores(folder: Folder, path: Path, method: str) -> dict[str, float]:
    """Score the saved model ("lattice"), the dictionary ("states") or ``boundary.npy`` against a segmented file.

    A gold line that the corpus has too is segmented with the spaces that it has there.
    """
    gold = read_gold(path, folder.normaliser)
    if method == "boundary":
        text = folder.text()
        places = locate(gold, text)
        if places["start"].has_nulls():
            line = places["start"].is_null().arg_max()
            raise WneError(
                f"{path}: its line {places['key'][line or 0][:20]!r} is not in the corpus; use --method lattice"
            )
        indices = ranges(places["start"].to_numpy(), places["line"].str.len_chars().to_numpy().astype(np.int64) + 1)
        predicted = Segmented(text[indices], folder.boundary(text)[indices] > 0.5)
    else:
        spaced = folder.has("text") and not folder.normaliser.strip_spaces
        text = as_written(gold, folder.text()).text if spaced else gold.text
        predicted = Segmented(text, model_cuts(load_segmenter(folder, method).model, text)[0])
    scores = segmentation_scores(gold, predicted.without_spaces().cuts)
    return scores | {"boundary F of cutting everywhere": segmentation_scores(gold, gold.cuts | True)["boundary F"]}
