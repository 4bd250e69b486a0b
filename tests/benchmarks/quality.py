"""The accuracy of the default settings: boundaries on the gold sets, and vectors beside those of the peers."""

import random
import re
from collections import Counter

import numpy as np
import polars as pl
from corpora import DATA, read_lines
from harness import peer, pipeline, publish, scores, value, wne

import wne_core
from wne_core.formats.word2vec import read_word2vec, write_word2vec
from wne_core.vectors.algebra import unit_rows

TUNED = ["zh/pd98", "ja/kwdlc", "th/ud-tud", "ko/ud-kaist", "zh/ud-gsdsimp"]
HELD_OUT = ["ja/ud-gsd", "th/wisesight-1000", "ko/ud-gsd"]


def soynlp_f(work, name):
    """soynlp's L-tokenizer on cohesion scores, with punctuation split off for it."""
    from soynlp.tokenizer import LTokenizer
    from soynlp.word import WordExtractor

    from wne_core.evaluation.segmentation import segmentation_scores
    from wne_core.formats.gold import read_gold
    from wne_core.text.normaliser import Normaliser

    lines = pl.Series(read_lines(f"{name}.spaced")).str.replace_all(r"([\p{P}\p{S}])", " $1 ").to_list()
    extractor = WordExtractor(verbose_points=0)
    extractor.train(lines)
    tokenizer = LTokenizer({word: found.cohesion_forward for word, found in extractor.extract().items()})
    (work / "soynlp.txt").write_text("\n".join(" ".join(tokenizer.tokenize(line)) for line in lines))
    gold, cut = (
        read_gold(path, Normaliser(clean=False)) for path in (DATA / f"{name}.gold.txt.xz", work / "soynlp.txt")
    )
    return segmentation_scores(gold, cut.cuts)["word F"]


def boundaries(root):
    rows = []
    for name in TUNED + HELD_OUT:
        work, gold, korean = root / name.replace("/", "-"), DATA / f"{name}.gold.txt.xz", name.startswith("ko")
        pipeline(
            work,
            DATA / f"{name}.spaced.txt.xz" if korean else gold,
            until="train-boundary",
            count=[] if korean else ["--strip-spaces"],
        )
        table = scores(work, "--gold", gold)
        rows.append({"set": name, "boundary F": value(table, "boundary F"), "word F": value(table, "word F")})
        if name == "ko/ud-kaist":
            rows.append({"set": f"{name}, soynlp", "word F": soynlp_f(work, name)})

    work, lines = root / "zh-pd98", read_lines("zh/pd98.gold")
    random.Random(0).shuffle(lines)
    for file, part in (
        ("labels", lines[: len(lines) // 100]),
        ("others", lines[len(lines) // 100 :]),
        ("types", set(" ".join(lines).split())),
    ):
        (work / f"{file}.txt").write_text("\n".join(part))
    wne(work, "score-ewf", "--size", 50_000)
    rows.append(
        {
            "set": "zh/pd98, gold words in the top 50,000",
            "share": value(scores(work, "--dictionary", work / "types.txt"), "precision"),
        }
    )
    wne(work, "train-boundary", "--segmented", work / "labels.txt")
    table = scores(work, "--gold", work / "others.txt")
    rows.append(
        {"set": "zh/pd98, 1% labels", "boundary F": value(table, "boundary F"), "word F": value(table, "word F")}
    )

    work, path = root / "zh-weibo-ced", DATA / "zh/weibo-ced.raw.txt.xz"
    pipeline(work, path, until="train-boundary")
    with (work / "cut.txt").open("w") as out:
        wne(work, "segment", path, stdout=out)
    tokens = Counter((work / "cut.txt").read_text().replace("\ufe0f", "").split())  # a stray variation selector
    commonest = Counter(re.findall(r"\[[^\[\]\s]{1,8}\]", "\n".join(read_lines("zh/weibo-ced.raw")))).most_common(100)
    rows.append(
        {
            "set": "zh/weibo-ced, commonest codes whole 99% of the time",
            "share": np.mean([tokens[c] >= 0.99 * n for c, n in commonest]),
        }
    )
    publish(root, "boundaries", rows)


def centred(path):
    words, vectors = read_word2vec(path)
    output, units = path.with_suffix(".centred.bin"), unit_rows(vectors)
    write_word2vec(output, words, units - units.mean(0), np.arange(len(words)), binary=True)
    return output


def vector_scores(work, language, others, tasks=("--similarity", "--analogy", "--categories", "--classification")):
    """A row for each score and a column for each model. A peer gets the better of its plain and centred vectors."""
    patterns = {
        "--similarity": "*.sim.tsv",
        "--analogy": "*.analogy.txt",
        "--categories": "categories*.tsv",
        "--classification": "*.cls.tsv",
    }
    options = [
        part for option in tasks for path in sorted((DATA / language).glob(patterns[option])) for part in (option, path)
    ]
    files = [file for path in others for file in ([path, centred(path)] if path.is_file() else [path])]
    table = scores(
        work,
        *options,
        "--dictionary",
        DATA / language / "dict.rich.txt.xz",
        *(p for f in files for p in ("--compare", f)),
    )
    means = (
        table.filter(metric="spearman")
        .group_by("task", "model", "metric", maintain_order=True)
        .agg(pl.mean("value"), data=pl.lit("mean"))
    )
    table = pl.concat([table, means.select(table.columns)]).filter(
        pl.col("metric").is_in(["spearman", "accuracy", "intersection accuracy", "union accuracy", "recall"])
        | ((pl.col("task") == "categories") & (pl.col("metric") == "coverage"))
    )
    table = table.with_columns(pl.col("model").str.extract(r"([^/.]+)[^/]*$"))
    return table.pivot("model", index=["data", "metric"], values="value", aggregate_function="max")


def seeds(root):
    """Three seeds of wne and of gensim. It needs the folders of ``zh50``."""
    work, out, others = root / "zh50", root / "zh50-peers", []
    for seed in (2, 3):
        others.append(root / f"zh50-seed-{seed}")
        files = [
            part
            for name in ("text.npy", "boundary.npy", "vocab.tsv", "lattice.npy")
            for part in (f"--{name.split('.')[0]}", work / name)
        ]
        wne(others[-1], "embed", *files, "--seed", seed)
        (others[-1] / "vocab.tsv").write_bytes((work / "vocab.tsv").read_bytes())
        if not (out / f"gensim-{seed}.bin").exists():
            peer("gensim", "zh", out / "cut.txt", out, "--cut", out / "cut.txt", "--seed", seed)
    others += [out / f"gensim-{seed}.bin" for seed in (1, 2, 3)]
    publish(root, "seeds", vector_scores(work, "zh", others, ("--similarity", "--categories")))


def continuing(root):
    """How far old words move when the vectors of ``zh50`` are continued on shop reviews."""
    work, rows = root / "continued", []
    pipeline(work, DATA / "zh/reviews.raw.txt.xz", until="build-lattice")
    wne(work, "embed", "--init-from", root / "zh50")
    old, new = wne_core.load(root / "zh50"), wne_core.load(work)
    shared = old.words.filter(new.rows(old.words) >= 0)
    for name, words in (("all old words", shared), ("the 1,000 most frequent", shared[:1000])):
        cosines = (old.unit_vectors(old.rows(words)) * new.unit_vectors(new.rows(words))).sum(1)
        rows.append({"words": name, "mean cosine": cosines.mean(), "5th percentile": np.percentile(cosines, 5)})
    publish(root, "continuing", rows)
