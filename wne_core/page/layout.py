"""Places for words on a plane."""

import numpy as np


def word_map(units: np.ndarray) -> np.ndarray:
    """t-SNE of unit vectors, scaled to the unit square."""
    from sklearn.manifold import TSNE

    start = np.pad(units, ((0, 0), (0, 2))) + np.random.default_rng(0).normal(0, 1e-4, (len(units), units.shape[1] + 2))
    places = TSNE(perplexity=min(12, len(units) / 3), max_iter=350, angle=0.8, random_state=0).fit_transform(start)
    return (places - places.min(0)).astype(np.float64) / np.maximum(np.ptp(places, axis=0), 1e-9)
