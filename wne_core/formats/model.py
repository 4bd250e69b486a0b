"""``model/``: all that is needed to segment new text. docs/files.md describes its four files."""

import itertools
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from wne_core.boundaries.model import BoundaryModel
from wne_core.boundaries.predictor import LONGEST_WORD, SCRIPT_PAIRS, Evidence, Regression, alphabet, evidence_of
from wne_core.boundaries.word_model import WordModel
from wne_core.errors import WneError
from wne_core.formats.npy import check_rows, open_array, write_array
from wne_core.formats.settings import choice, normaliser_from, read_settings, write_settings
from wne_core.formats.tsv import distinct_words, numbers, read_table, reject, write_table
from wne_core.limits import MAX_WINDOW
from wne_core.ngrams.trie import Allocator, rebuilt
from wne_core.text.characters import SCRIPT_MASK, SCRIPTS
from wne_core.text.codepoints import UNICODE_SIZE
from wne_core.text.normaliser import Normaliser
from wne_core.text.pieces import slices

_NODE = np.dtype([("parent", "<i4"), ("character", "<i4"), ("statistics", "<f4", 3), ("word", "<f4")])
_PLACES = ["single", "first", "middle", "last"]
_SIDES = ["before", "after"]
_UNSEEN = "unseen"
_REMEDY = "run wne train-boundary again"
_STEP = 2**18
_PAIRS = {
    f"scripts {a} | {b}": i * (SCRIPT_MASK + 1) + j
    for (i, a), (j, b) in itertools.product(enumerate(SCRIPTS), repeat=2)
}


def write_model(output: Callable[[str], Path], model: BoundaryModel, normaliser: Normaliser) -> None:
    """``output`` gives the path to write each file to."""
    evidence, regression, words = model
    settings = {"window": evidence.window, "characters": evidence.characters, "extended": evidence.extended}
    write_settings(output("settings.tsv"), normaliser._asdict() | settings)

    values = [regression.intercept, *regression.weights]
    letters = {"character": [_UNSEEN, *map(chr, alphabet(evidence.trie))]}
    if words:
        values += [*regression.by_scripts[list(_PAIRS.values())], words.backoff, *words.lengths]
        letters |= dict(zip(_SIDES + _PLACES, (*regression.by_letter.T, *words.spelling.T), strict=True))
    write_table(output("weights.tsv"), pl.DataFrame({"feature": _names(evidence), "weight": np.array(values)}))
    write_table(output("characters.tsv"), pl.DataFrame(letters))

    def nodes(part: slice) -> np.ndarray:
        block = np.zeros(len(evidence.statistics[part]), _NODE)
        block["parent"], block["character"] = evidence.trie.parent[part], evidence.trie.character[part]
        block["statistics"], block["word"] = evidence.statistics[part], words.lexicon[part] if words else 0
        return block

    write_array(output("ngrams.npy"), map(nodes, slices(len(evidence.statistics), _STEP)), _NODE)


def read_model(folder: Path, zeros: Allocator = np.zeros) -> tuple[BoundaryModel, Normaliser]:
    path = folder / "settings.tsv"
    settings = read_settings(path)
    window = choice(settings, "window", list(range(1, MAX_WINDOW + 1)), path)
    extended = choice(settings, "extended", [True, False], path)
    characters = settings.get("characters", "")
    if not characters.isdecimal() or not 0 < int(characters) < 2**63:
        raise WneError(f"{path}: characters is not a positive whole number; {_REMEDY}")
    nodes = _read_nodes(folder / "ngrams.npy")
    statistics, lexicon = zeros((len(nodes), 3), np.float32), zeros(len(nodes), np.float32)
    statistics[:], lexicon[:] = nodes["statistics"], nodes["word"]
    trie = rebuilt(nodes["parent"], nodes["character"], zeros=zeros)
    evidence = evidence_of(trie, statistics, int(characters), window, extended=extended)

    weights, dense = (
        _rows(folder / "weights.tsv", "feature", _names(evidence), ["weight"])[:, 0],
        len(evidence.features.names),
    )
    by_scripts, by_letter, words = np.zeros(SCRIPT_PAIRS), np.zeros((1, 2)), None
    if extended:
        by_scripts[list(_PAIRS.values())], (backoff,), lengths = np.split(
            weights[1 + dense :], [-LONGEST_WORD - 1, -LONGEST_WORD]
        )
        letters = [_UNSEEN, *map(chr, alphabet(trie))]
        by_letter, spelling = np.split(
            _rows(folder / "characters.tsv", "character", letters, _SIDES + _PLACES), [2], axis=1
        )
        if min(backoff, lengths.min(), spelling.min()) <= 0:
            raise WneError(f"{folder}: a probability in weights.tsv or characters.tsv is not above 0; {_REMEDY}")
        words = WordModel(lexicon, float(backoff), spelling.astype(np.float32), lengths)
    regression = Regression(float(weights[0]), weights[1 : 1 + dense], by_scripts, by_letter)
    return BoundaryModel(evidence, regression, words), normaliser_from(settings, path)


def _names(evidence: Evidence) -> list[str]:
    more = [*_PAIRS, "backoff", *(f"length {n + 1}" for n in range(LONGEST_WORD))]
    return ["intercept", *evidence.features.names, *more * evidence.extended]


def _rows(path: Path, key: str, names: list[str], columns: list[str]) -> np.ndarray:
    """The numbers of a table, in the order of ``names``."""
    table = distinct_words(path, read_table(path, [key, *columns]), None, key)
    reject(path, table, ~pl.col(key).is_in(names), f"is not part of this model; {_REMEDY}", key)
    if len(table) < len(names):
        raise WneError(f"{path}: the row for {min(set(names) - set(table[key]))!r} is missing; {_REMEDY}")
    table = table.with_columns(numbers(path, table, column, signed=True) for column in columns)
    return (
        pl.DataFrame({key: names}).join(table, on=key, maintain_order="left").select(columns).to_numpy(order="c").copy()
    )


def _read_nodes(path: Path) -> np.ndarray:
    nodes = open_array(path, "V", 1, _REMEDY)
    if nodes.dtype != _NODE or not len(nodes):
        raise WneError(f"{path}: not a table of n-grams; {_REMEDY}")
    fault = f"is out of range; {_REMEDY}"
    early = nodes["parent"].view(np.uint32) < np.maximum(1, np.arange(len(nodes), dtype=np.uint32))
    check_rows(path, early, lambda valid: valid, f"that its parent comes before it; {_REMEDY}")
    check_rows(
        path, nodes["character"], lambda codes: (codes >= 0) & (codes < UNICODE_SIZE) & (codes >> 11 != 27), fault
    )
    for field in ("statistics", "word"):
        check_rows(path, nodes[field], lambda values: (values >= 0) & (values < 1e4), fault)
    return nodes
