"""From trained weights to finished vectors: each step against plain Python."""

import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers import SMALL, codes, random_text, spans, wne

from wne_core.ngrams.lattice import lattice_blocks, prefix_chain
from wne_core.ngrams.matching import dictionary_of
from wne_core.pipeline import embed
from wne_core.vectors import composition, counting, fusion, sampling
from wne_core.vectors.parts import find_parts
from wne_core.vectors.sparse import sparse_rows


def unit(vectors):
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)


def trust(ewf):
    return (math.sqrt(min(ewf, 50)) if ewf > 1 else 0) + 1e-3


def dense(matrix, width):
    result = np.zeros((matrix.height, width))
    np.add.at(result, (matrix.row_numbers(), matrix.columns), matrix.values)
    return result


def test_sparse_rows_multiply_and_transpose_as_dense_ones_do():
    random = np.random.default_rng(0)
    rows, columns, values = random.integers(9, size=60), random.integers(7, size=60), random.normal(size=60)
    expected = np.zeros((12, 7))
    np.add.at(expected, (rows, columns), values)
    matrix, other = sparse_rows(rows, columns, values, 12), random.normal(size=(7, 21)).astype(np.float32)
    assert matrix.rows(slice(3, 20)).times(other) == pytest.approx(expected[3:] @ other, abs=1e-4)
    assert dense(matrix.take(np.array([11, 4, 0, 4])), 7) == pytest.approx(expected[[11, 4, 0, 4]], abs=1e-5)
    assert dense(matrix.transposed(7), 12) == pytest.approx(expected.T, abs=1e-5)


def counted(lines, pool, monkeypatch):
    """For lines of words that are cut with certainty: the vocabulary, its ranking and its counted contexts."""
    monkeypatch.setattr(counting, "_PIECE", 100)
    monkeypatch.setattr(sampling, "_FLOOR", 0)
    counts = Counter(word for line in lines for word in line).most_common()
    vocab = pl.DataFrame([(word, float(n), n) for word, n in counts], ["word", "ewf", "count"], orient="row")
    text = codes("".join("".join(line) + "\n" for line in lines))
    cuts = [place == 0 for line in lines for word in (*line, "\n") for place in range(len(word))]
    vocabulary = dictionary_of(vocab["word"])
    lattice = np.concatenate(list(lattice_blocks(text, vocabulary, pool)))
    ranking = sampling.rank_words(vocab, prune=True, train_all=False)
    boundary = np.array([*cuts, True], np.float32)
    return (
        vocab,
        ranking,
        counting.count_contexts(text, boundary, lattice, vocab, prefix_chain(vocabulary), ranking, pool, 1),
    )


def random_lines(seed):
    random = np.random.default_rng(seed)
    words = sorted({word for word, _, _ in spans(random_text(seed, 60), 3)})
    return [random.choice(words, random.integers(1, 9)).tolist() for _ in range(150)]


@pytest.mark.parametrize("seed", range(2))
def test_counted_contexts_are_the_positive_pmi_of_the_words_around(seed, pool, monkeypatch):
    monkeypatch.setattr(counting, "_MOST_CONTEXTS", 20)
    lines = random_lines(seed)
    vocab, _, found = counted(lines, pool, monkeypatch)
    words, counts = vocab["word"].to_list(), vocab["count"].to_list()
    weights = [(n + 1) ** 0.75 for n in counts]
    shares = np.array([*weights[:20], len(lines) ** 0.75]) / (sum(weights) + len(lines) ** 0.75)
    column_of = {word: column for column, word in enumerate([*words[:20], "edge"])}

    together = np.zeros((len(words), 2, 2, 2, 21))  # word, its row's side; the column's side, distance and context
    for line in lines:
        for place, word in enumerate(line):
            for side, around in enumerate((line[:place][::-1], line[place + 1 :])):
                for distance, context in enumerate([*around, "edge"][:2]):
                    if context in column_of:
                        together[words.index(word), side, side, distance, column_of[context]] += 1
    ratios = together / np.reshape(counts, (-1, 1, 1, 1, 1)) / shares
    expected = unit(np.log(np.maximum(ratios, 1)).reshape(2 * len(words), -1))
    assert dense(found.pmi, found.width) == pytest.approx(expected, abs=1e-4)


def whitened_by(rows, power):
    variances, axes = np.linalg.eigh(rows.T @ rows)
    return (axes * np.maximum(variances / variances.mean(), 0.05) ** -power)[:, ::-1]


def test_fusion_follows_its_steps(pool, monkeypatch):
    vocab, ranking, contexts = counted(random_lines(0), pool, monkeypatch)
    pmi = dense(contexts.pmi, contexts.width)
    ewf = vocab["ewf"].to_numpy()
    inputs, outputs = np.random.default_rng(0).normal(0.3, size=(2, len(vocab), 4)).astype(np.float32)

    def centred(rows):
        return rows - np.average(rows, axis=0, weights=list(map(trust, ewf)))

    trained = centred(unit(inputs + 0.15 * outputs))
    trained = unit(trained @ whitened_by(trained, 0.2))
    views = []
    for side in (pmi[0::2], pmi[1::2]):
        context_vectors = side.T @ trained @ whitened_by(trained, 0.5)
        views.append(unit(side @ context_vectors @ whitened_by(context_vectors, 0.95)) * 0.8 / 2**0.5)
    features = centred(np.hstack([trained, *views]))
    expected = unit(features @ whitened_by(features, 0.1)[:, :9])

    words = np.random.default_rng(0).permutation(len(vocab))[:-5]
    fitted = fusion.Fusion(fusion.whitened(inputs, outputs, ewf, pool), contexts, ranking, ewf, 9, pool)
    found, expected = fitted.vectors(words), expected[words]
    assert found @ found.T == pytest.approx(expected @ expected.T, abs=2e-3)  # an axis may point either way


@pytest.mark.parametrize("seed", range(3))
def test_composition_follows_its_formulas(seed, pool, monkeypatch):
    monkeypatch.setattr(composition, "_ROWS_PER_TASK", 16)
    random = np.random.default_rng(seed)
    words = random.permutation(sorted({word for word, i, _ in spans(random_text(seed, 200), 5) if i % 4 == 0})).tolist()
    ewf = np.exp(random.normal(1, 2, len(words)))
    count = np.ceil(ewf * random.uniform(1, 5, len(words)))
    vectors = unit(random.normal(size=(len(words), 5))).astype(np.float32)

    def parts_of(word):
        return [part for part, _, _ in spans(word, 3) if part != word]

    members = [row for row in range(len(words)) if ewf[row] > 1]
    total_trust = sum(trust(ewf[row]) for row in members)
    expected = vectors.astype(np.float64)
    for row, word in enumerate(words):
        brought, weights = [], []
        for part in parts_of(word):
            family = [member for member in members for other in parts_of(words[member]) if other == part]
            is_word = part in words and (len(part) == 1 or ewf[words.index(part)] >= 2)
            if is_word or len(family) > 1:
                size = sum(trust(ewf[member]) for member in family)
                family_sum = sum((trust(ewf[member]) * vectors[member] for member in family), np.zeros(5))
                brought.append(family_sum / (size + 7) + (0.45 * vectors[words.index(part)] if is_word else 0))
                weights.append(len(part) ** 0.5 / (1 + size / (0.003 * total_trust)))
        evidence = ((ewf[row] + 0.5) * count[row]) ** 0.5
        mix = 0.58 + 0.29 * 150 / (150 + ewf[row]) + 1.5 / (1 + (evidence / 2) ** 4)
        if brought:
            expected[row] += mix * np.average(brought, axis=0, weights=weights)

    parts = find_parts(pl.Series(words), (ewf > 1) | np.array([len(word) == 1 for word in words]), pool)
    blocks = composition.composed(lambda rows: vectors[rows], 5, parts, ewf, count, pool)
    assert np.vstack(list(blocks)) == pytest.approx(unit(expected), abs=1e-4)


@pytest.mark.parametrize("window", [1, 2])
def test_only_wide_output_vectors_are_added_to_the_inputs(window, work, monkeypatch):
    given = []
    monkeypatch.setattr(embed, "whitened", lambda *args: given.append(args[1]) or fusion.whitened(*args))
    wne(work, "embed", *SMALL, "--epochs", 1, "--window", window)
    assert (given[0] is None) == (window == 1)


@pytest.mark.parametrize("options", [["--dim", 1], ["--dim", 70], ["--dim", 70, "--no-compose"]])
def test_every_dimension_that_was_asked_for_is_used(options, work):
    wne(work, "embed", "--epochs", 1, *options)
    vectors = np.load(work / "vectors.npy")
    assert np.isfinite(vectors).all() and np.linalg.matrix_rank(vectors) == vectors.shape[1] == options[1]
