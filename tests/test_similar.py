"""Neighbours, and the vectors of texts."""

import numpy as np
import polars as pl
import pytest
from helpers import SAMPLES, column, refused, wne, written

from wne_core.use.word_vectors import WordVectors
from wne_core.workspace.folder import Folder

FOODS = set(column(SAMPLES / "categories.tsv")[:12])


def test_similar_lists_words_for_words_unseen_words_and_sentences(trained):
    for query in ("火锅", "牛油火锅", "想吃饺子和蛋糕"):
        found = column(wne(trained, "similar", query, "--top", 5).stdout)
        assert len(set(found) & FOODS) >= 3 and not any(word in query for word in found)
    assert {"螺蛳", "蛳粉"} & set(column(wne(trained, "similar", "螺蛳粉", "--fragments", "--top", 100).stdout))
    assert not {"螺蛳", "蛳粉"} & set(column(wne(trained, "similar", "螺蛳粉", "--top", 100).stdout))
    assert "ΩΩ" in refused(trained, "similar", "ΩΩ")


def test_an_analogy(tmp_path):
    np.save(tmp_path / "vectors.npy", np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [1, 1, 0.1]], np.float32))
    written(tmp_path / "vectors.tsv", "中国\n北京\n日本\n东京\n上海\n")
    assert column(wne(tmp_path, "similar", "北京", "--minus", "中国", "--plus", "日本", "--top", 1).stdout) == ["东京"]


def test_a_text_vector_is_the_weighted_sum_of_its_parts(trained):
    model, text = WordVectors.of(Folder(trained)), "今天吃了螺蛳粉"
    parts = model.rows(pl.Series([text[i:j] for j in range(len(text) + 1) for i in range(j)]))
    total = model._parts.weights[parts[parts >= 0]] @ model.vectors[parts[parts >= 0]]
    assert model.embed([text])[0] == pytest.approx(total / np.linalg.norm(total), abs=1e-5)
