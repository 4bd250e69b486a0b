"""Each score on a case small enough to work out on paper."""

import numpy as np
import pytest
from helpers import SAMPLES, pipeline, refused, rows, score, wne, written


def folder_with(path, vectors):
    path.mkdir(exist_ok=True)
    np.save(path / "vectors.npy", np.array(list(vectors.values()), np.float32))
    for name in ("vectors.tsv", "vocab.tsv"):
        written(path / name, "\n".join(vectors))
    return path


def results(folder, *options):
    wne(folder, "evaluate", *options)
    return {
        (row["model"].split("/")[-1], row["metric"]): float(row["value"]) for row in rows(folder / "evaluation.tsv")
    }


def test_boundary_and_word_scores(tmp_path):
    written(tmp_path / "words.tsv", "我\n是学生\n你\n好\n")
    found = results(
        tmp_path, "--gold", written(tmp_path / "gold.txt", "\ufeff我  是 学生\r\n\r\n你好\r\n"), "--method", "states"
    )
    assert list(found.values()) == pytest.approx([1 / 2, 1 / 2, 1 / 2, 1 / 4, 1 / 4, 1 / 4, 2 / 3], abs=1e-5)


def test_korean_gold_is_segmented_with_the_spaces_of_the_corpus(tmp_path):
    pipeline(written(tmp_path / "a.txt", "학교에 간다\n"), tmp_path, until="count")
    np.save(tmp_path / "boundary.npy", np.array([1, 0, 0, 1, 1, 0, 1, 1], np.float32))
    gold = written(tmp_path / "gold.txt", "학교 에 간다\n")
    assert score(tmp_path, "word F", "--gold", gold, "--method", "boundary") == pytest.approx(2 / 5)
    written(tmp_path / "words.tsv", "␣\n")
    assert score(tmp_path, "word F", "--gold", gold, "--method", "states") == pytest.approx(2 / 5)
    assert "--method lattice" in refused(
        tmp_path, "evaluate", "--gold", written(gold, "다른 글\n"), "--method", "boundary"
    )


def test_dictionary_curves_and_their_plot(tmp_path):
    work = folder_with(tmp_path / "a", {f"w{k}": [1] for k in range(1500)})
    dictionary = written(tmp_path / "d.txt", "\n".join(f"w{k}" for k in range(500, 2500)))
    found = results(work, "--dictionary", dictionary, "--plot", tmp_path / "curve.png")
    expected = {"K": 1500, "precision": 2 / 3, "recall": 0.5, "precision@1000": 0.5, "recall@1000": 0.25}
    assert {metric: value for (_, metric), value in found.items()} == pytest.approx(expected, abs=1e-5)
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


def test_similarity_and_analogy_use_what_all_models_cover(tmp_path):
    work = folder_with(
        tmp_path / "a",
        {"a": [1, 0, 0], "b": [1, 1, 0], "c": [0, 0, 1], "d": [0.1, 1, 1], "e": [1, 0, -1], "f": [1, 1, 1]},
    )
    other = written(tmp_path / "b.vec", "5 2\na 1 0 \nb 0 1 \nc 1 0.1 \nd 1 1 \ne -1 9 \n")
    pairs = written(tmp_path / "s.tsv", "word1\tword2\tscore\na\tb\t3\na\tc\t1\na\td\t2\na\tf\t0\n")
    found = results(work, "--similarity", pairs, "--compare", other)
    assert [found[model, metric] for model in ("a", "b.vec") for metric in ("spearman", "coverage", "pairs")] == [
        1,
        1,
        3,
        -1,
        0.75,
        3,
    ]
    found = results(work, "--analogy", written(tmp_path / "q.txt", ": part\na b c d\na b c x\n"), "--compare", other)
    assert [found[model, metric] for model in ("a", "b.vec") for metric in ("accuracy", "coverage")] == [1, 0.5, 0, 0.5]
    assert results(tmp_path / "empty", "--similarity", pairs, "--compare", other)["b.vec", "spearman"] == -1
    assert "line 1" in refused(work, "evaluate", "--analogy", written(tmp_path / "q.txt", "a b c\n"))
    assert "b.vec" in refused(work, "evaluate", "--similarity", pairs, "--compare", written(other, "5 2\na 1 0\n"))


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_unseen_words_are_errors_on_the_union_only(preset, tmp_path):
    vectors = {f"w{k}": np.eye(3)[k % 3] for k in range(300)}
    half = folder_with(tmp_path / "half", dict(list(vectors.items())[:150]))
    table = written(tmp_path / "c.tsv", "word\tcategory\n" + "".join(f"w{k}\t{k % 3}\n" for k in range(600)))
    found = results(
        folder_with(tmp_path / "all", vectors), "--categories", table, "--compare", half, "--preset", preset
    )
    assert found["all", "union accuracy"] == found["half", "intersection accuracy"] == 1
    assert found["half", "union accuracy"] == pytest.approx(0.5, abs=0.06)
    assert (found["all", "coverage"], found["half", "coverage"], found["all", "union words"]) == (0.5, 0.25, 300)


def test_classification(work):
    found = results(work, "--classification", SAMPLES / "topics.tsv")
    assert found["work", "accuracy"] > 0.95 and found["work", "coverage"] == 1
    assert "no task" in refused(work, "evaluate")
