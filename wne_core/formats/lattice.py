"""``lattice.npy``: one int32 for each character of the text; see ``wne_core.lattice``."""

from pathlib import Path

import numpy as np

from wne_core.errors import WneError
from wne_core.formats.npy import check_rows, open_array
from wne_core.ngrams.lattice import NO_ARC, alone
from wne_core.ngrams.matching import Dictionary

_SPOT_CHECKS = 10_000


def read_lattice(path: Path, text: np.ndarray, vocabulary: Dictionary) -> np.ndarray:
    """Map the lattice. Every id is checked for range, and a sample for being the word that the text has there."""
    remedy, words = "run wne build-lattice again", len(vocabulary.nodes)
    lattice = open_array(path, "i", 1, remedy)
    if len(lattice) != len(text):
        raise WneError(f"{path}: has {len(lattice)} rows for {len(text)} characters; {remedy}")
    check_rows(path, lattice, lambda ids: (ids < words) & (ids >= -1 - words), f"is not one of {words} words; {remedy}")
    places = np.arange(0, len(text), len(text) // _SPOT_CHECKS + 1)
    places = places[lattice[places] != NO_ARC]
    rows = np.maximum(lattice[places], alone(lattice[places]))
    ends = np.minimum(places + vocabulary.length[rows], len(text)) - 1
    wrong = places[text[ends] != vocabulary.trie.character[vocabulary.nodes[rows]]]
    if len(wrong):
        raise WneError(f"{path}: row {wrong[0]}: made for another text or vocabulary; {remedy}")
    return lattice
