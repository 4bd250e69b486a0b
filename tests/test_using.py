"""discover, similar, export with each real consumer, and the Python API."""

import importlib
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest
from helpers import POSTS, SAMPLES, SMALL, column, pipeline, refused, rows, wne, written
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import wne_core
from wne_core.discovery import candidates
from wne_core.formats.sheet import write_sheet
from wne_core.formats.word2vec import read_word2vec
from wne_core.wordness import wordness

KNOWN = SAMPLES / "known.txt"
FOODS = set(column(SAMPLES / "categories.tsv")[:12])


def test_discover_finds_the_words_that_the_dictionary_lacks(trained):
    found = rows(wne(trained, "discover", "--known", KNOWN).stdout)
    words = [row["word"] for row in found]
    assert list(found[0]) == ["word", "score", "ewf", "count", "example"]
    assert {"螺蛳粉", "打工人", "社恐", "飞盘", "yyds", "破防"} <= set(words[:40])
    assert not set(words) & {*KNOWN.read_text().split(), "螺蛳", "蛳粉"}
    assert all(
        row["word"] in row["example"] and int(row["count"]) == POSTS.read_text().count(row["word"])
        for row in found[:20]
    )
    assert wne_core.discover(trained, known=KNOWN)["word"].to_list() == words


def test_the_filter_drops_fragments_numbers_and_chance_joins():
    entries = {
        "我": (900, 1000), "们": (9, 1000), "的": (1000, 1000), "给": (100, 100), "力": (50, 100),
        "我的": (90, 100), "给力": (50, 50), "2012": (50, 50), "3.5%": (9, 9), "三十": (9, 9), "……": (9, 9),
        "螺蛳": (10, 30), "螺蛳粉": (20, 30), "个报": (1, 30), "4S店": (9, 9),
    }  # fmt: skip
    vocab = pl.DataFrame([(w, float(e), c) for w, (e, c) in entries.items()], ["word", "ewf", "count"], orient="row")
    assert set(candidates(vocab, pl.Series([*"我的给力"]), 10_000, 3)["word"]) == {"给力", "螺蛳粉", "4S店"}


def test_a_dictionary_teaches_what_a_word_looks_like():
    """Entries that end in 的 are never known, and are like the others in all else."""
    stems = [chr(0x4E00 + k) + chr(0x5E00 + k) for k in range(900)]
    vocab = pl.DataFrame({"word": [stem + "的们化"[k % 3] for k, stem in enumerate(stems)], "ewf": 9.0, "count": 10})
    table = candidates(vocab, vocab["word"].filter(~vocab["word"].str.ends_with("的"))[20:], 10**6, 3)
    unknown = table.with_columns(score=wordness(table)).filter(~pl.col("known")).sort("score", descending=True)
    assert not unknown["word"][:20].str.ends_with("的").any()


def test_since_ranks_what_is_new_or_rising(trained, tmp_path):
    earlier = POSTS.read_text().replace("飞盘", "足球").replace("社恐", "同事").replace("同事", "社恐", 8)
    pipeline(written(tmp_path / "old.txt", earlier), tmp_path, until="count")
    found = {row["word"]: int(row["before"]) for row in rows(wne(trained, "discover", "--since", tmp_path).stdout)}
    assert {"飞盘": 0, "社恐": 8}.items() <= dict(list(found.items())[:5]).items() and "火锅" not in found


def test_a_sheet_keeps_every_word_as_text_and_a_reviewed_copy_is_exported(work):
    awkward = ["=1+1", "007", "1e5", "+86", "@x", "#N/A", "2024-01-01"]
    write_sheet(work / "awkward.xlsx", pl.DataFrame({"word": awkward}))
    cells = [row[0] for row in openpyxl.load_workbook(work / "awkward.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(word, "s") for word in awkward]

    wne(work, "discover", "--known", KNOWN, "--top", 5, "--output", work / "review.xlsx")
    book = openpyxl.load_workbook(work / "review.xlsx")
    book.active.delete_rows(2)
    book.active.insert_rows(1)
    book.save(work / "review.xlsx")
    wne(work, "export", "--format", "kiwi", "--words", work / "review.xlsx", "--output", work / "out.txt")
    exported = [line.split("\t")[0] for line in (work / "out.txt").read_text().splitlines()]
    assert exported == column(wne(work, "discover", "--known", KNOWN, "--top", 5).stdout)[1:]
    assert "review.kept-1.xlsx" in wne(work, "discover", "--output", work / "review.xlsx").stderr


@pytest.mark.parametrize(("kind", "name"), [("word2vec", "v.txt"), ("word2vec-binary", "v.bin")])
def test_gensim_loads_the_same_numbers(kind, name, work):
    from gensim.models import KeyedVectors

    wne(work, "export", "--format", kind, "--output", work / name)
    loaded, model = KeyedVectors.load_word2vec_format(work / name, binary=kind != "word2vec"), wne_core.load(work)
    assert sorted(loaded.index_to_key) == sorted(model.words)
    assert np.array_equal(loaded[model.words.to_list()], model.vectors)
    counts = model.labels["count"].to_numpy()[model.rows(pl.Series(loaded.index_to_key))]
    assert (np.diff(counts) <= 0).all()
    loaded.save_word2vec_format(str(work / name), binary=kind != "word2vec")
    words, vectors = read_word2vec(work / name)
    assert np.array_equal(vectors, loaded[words.to_list()]) and len(words) == len(model)


def test_the_projector_files_and_the_filters(work):
    assert wne_core.export(work, work / "p.tsv", "projector", top=5, min_count=50, match=r"^\p{Han}{2}$") == 5
    vocab = [row for row in rows(work / "vocab.tsv") if len(row["word"]) == 2 and row["word"].isalpha()]
    words, model = column(work / "p.metadata.tsv"), wne_core.load(work)
    assert set(words) == {row["word"] for row in vocab[:5]}
    assert np.array_equal(np.loadtxt(work / "p.tsv", np.float32), [model[word] for word in words])
    assert wne_core.export(work, work / "few.txt", only_words=True) < len(model) / 2
    assert "regular expression" in refused(work, "export", "--output", work / "x", "--match", "[")


def exported(work, tool, words):
    result = wne(
        work,
        "export",
        "--format",
        tool,
        "--words",
        written(work / "words.txt", "\n".join(words)),
        "--output",
        work / "user.csv",
    )
    return str(work / "user.csv"), result.stderr


def test_jieba_keeps_an_exported_word_whole(work):
    import jieba

    tokenizer, sentence = jieba.Tokenizer(), "这家的螺蛳粉绝绝子"
    assert "绝绝子" not in tokenizer.lcut(sentence)
    path, summary = exported(work, "jieba", ["绝绝子", "[捂脸]", "New York"])
    tokenizer.load_userdict(path)
    assert "绝绝子" in tokenizer.lcut(sentence) and "skipped 2" in summary


def test_mecab_keeps_an_exported_word_whole(work):
    import ipadic
    import MeCab

    sentence, words = "今日は推し活で激おこ(^ω,^)", ["推し活", "激おこ", "(^ω,^)"]
    assert not set(words) & set(MeCab.Tagger(f"{ipadic.MECAB_ARGS} -Owakati").parse(sentence).split())
    # The packaged dictionary lacks the sources that the compiler looks for; it needs them only for empty ids.
    sources = work / "ipadic"
    sources.mkdir()
    for file in Path(ipadic.DICDIR).iterdir():
        (sources / file.name).symlink_to(file)
    build = [
        Path(sys.executable).with_name("fugashi-build-dict"),
        "-d",
        sources,
        "-u",
        work / "user.dic",
        "-f",
        "utf8",
        "-t",
        "utf8",
    ]
    subprocess.run([*build, exported(work, "mecab", words)[0]], check=True, capture_output=True)
    assert set(words) <= set(
        MeCab.Tagger(f'{ipadic.MECAB_ARGS} -Owakati -u "{work / "user.dic"}"').parse(sentence).split()
    )


def test_sudachi_keeps_an_exported_word_whole(work):
    import sudachipy

    def cut(**settings):
        tokenizer = sudachipy.Dictionary(config=json.dumps(settings), dict="small").tokenizer()
        return {token.surface() for token in tokenizer.tokenize("今日は推し活でＶ系バンド(^,^)")}

    words, system = (
        ["推し活", "Ｖ系バンド", "(^,^)"],
        Path(importlib.import_module("sudachidict_small").__file__).parent,
    )
    assert not set(words) & cut()
    build = [
        Path(sys.executable).with_name("sudachipy"),
        "ubuild",
        "-s",
        system / "resources" / "system.dic",
        "-o",
        work / "user.dic",
    ]
    subprocess.run([*build, exported(work, "sudachi", words)[0]], check=True, capture_output=True)
    assert set(words) <= cut(userDict=[str(work / "user.dic")])


def test_kiwi_keeps_an_exported_word_whole(work):
    from kiwipiepy import Kiwi

    kiwi, sentence = Kiwi(load_default_dict=False), "이 영화는 핵꿀잼영화다"
    assert "핵꿀잼영화" not in [token.form for token in kiwi.tokenize(sentence)]
    path, summary = exported(work, "kiwi", ["핵꿀잼영화", "#태그", "달러$"])
    assert kiwi.load_user_dictionary(path) == 1 and "skipped 2" in summary
    assert "핵꿀잼영화" in [token.form for token in kiwi.tokenize(sentence)]


def test_similar_lists_words_for_words_unseen_words_and_sentences(trained):
    for query in ("火锅", "牛油火锅", "想吃饺子和蛋糕"):
        found = column(wne(trained, "similar", query, "--top", 5).stdout)
        assert len(set(found) & FOODS) >= 3 and not any(word in query for word in found)
    assert {"螺蛳", "蛳粉"} & set(column(wne(trained, "similar", "螺蛳粉", "--fragments").stdout))
    assert not {"螺蛳", "蛳粉"} & set(column(wne(trained, "similar", "螺蛳粉").stdout))
    assert "ΩΩ" in refused(trained, "similar", "ΩΩ")


def test_an_analogy(tmp_path):
    np.save(tmp_path / "vectors.npy", np.array([[1, 0, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1], [1, 1, 0.1]], np.float32))
    written(tmp_path / "vectors.tsv", "中国\n北京\n日本\n东京\n上海\n")
    assert column(wne(tmp_path, "similar", "北京", "--minus", "中国", "--plus", "日本", "--top", 1).stdout) == ["东京"]


def test_the_loaded_model(trained):
    model = wne_core.load(str(trained))
    assert not model.vectors.flags.owndata and not model.vectors.flags.writeable
    assert "火锅" in model and "牛油火锅" not in model
    assert np.array_equal(
        model["火锅"], np.load(trained / "vectors.npy")[column(trained / "vectors.tsv").index("火锅")]
    )
    assert model.segment("去北京，吃火锅\n[泪]") == wne(trained, "segment", input="去北京，吃火锅 [泪]").stdout.split()
    assert model.segment("") == [] and model.embed([]).shape == (0, 24)
    assert np.linalg.norm(model.embed(["火锅\n奶茶", "", "ΩΩ\ud800"]), axis=1) == pytest.approx([1, 0, 0])
    assert model.to_gensim().most_similar("火锅", topn=1)[0][0] == model.similar("火锅", top=1, fragments=True)[0][0]
    with pytest.raises(KeyError):
        model["ΩΩ"]
    with pytest.raises(wne_core.WneError, match="list of strings"):
        model.embed("火锅")


def test_a_text_vector_is_the_weighted_sum_of_its_parts(trained):
    model, text = wne_core.load(trained), "今天吃了螺蛳粉"
    parts = model.rows(pl.Series([text[i:j] for j in range(len(text) + 1) for i in range(j)]))
    total = model._parts.weights[parts[parts >= 0]] @ model.vectors[parts[parts >= 0]]
    assert model.embed([text])[0] == pytest.approx(total / np.linalg.norm(total), abs=1e-5)


def test_the_transformer_survives_pipeline_clone_and_pickle(work):
    texts, labels = (column(SAMPLES / "topics.tsv", name) for name in ("text", "label"))
    fitted = clone(make_pipeline(wne_core.TextVectorizer(work), LogisticRegression())).fit(texts[:100], labels[:100])
    stored = pickle.dumps(fitted)
    assert len(stored) < 10_000 and pickle.loads(stored).score(texts[100:], labels[100:]) > 0.95
    wne(work, "embed", *SMALL, "--seed", 9)
    with pytest.raises(wne_core.WneError, match="changed after fit"):
        pickle.loads(stored).predict(texts)
