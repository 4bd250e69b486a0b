"""Exports, each with its real consumer."""

import importlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from helpers import column, refused, rows, wne, written

import wne_core
from wne_core.formats.word2vec import read_word2vec
from wne_core.use.word_vectors import WordVectors
from wne_core.workspace.folder import Folder


@pytest.mark.parametrize(("kind", "name"), [("word2vec", "v.txt"), ("word2vec-binary", "v.bin")])
def test_gensim_loads_the_same_numbers(kind, name, work):
    from gensim.models import KeyedVectors

    wne(work, "export", "--format", kind, "--output", work / name)
    loaded, model = (
        KeyedVectors.load_word2vec_format(work / name, binary=kind != "word2vec"),
        WordVectors.of(Folder(work)),
    )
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
    words, model = column(work / "p.metadata.tsv"), WordVectors.of(Folder(work))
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
