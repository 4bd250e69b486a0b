"""The Python API."""

import pickle

import numpy as np
import pytest
from helpers import SAMPLES, SMALL, column, wne
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import wne_core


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


def test_the_transformer_survives_pipeline_clone_and_pickle(work):
    texts, labels = (column(SAMPLES / "topics.tsv", name) for name in ("text", "label"))
    fitted = clone(make_pipeline(wne_core.TextVectorizer(work), LogisticRegression())).fit(texts[:100], labels[:100])
    stored = pickle.dumps(fitted)
    assert len(stored) < 10_000 and pickle.loads(stored).score(texts[100:], labels[100:]) > 0.95
    wne(work, "embed", *SMALL, "--seed", 9)
    with pytest.raises(wne_core.WneError, match="changed after fit"):
        pickle.loads(stored).predict(texts)
