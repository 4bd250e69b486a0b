"""wne and its peers in turn, as whole processes on the same input and threads."""

import itertools
import math
import shutil
import sys
from functools import partial

import numpy as np
from corpora import DATA, corpus, read_lines
from harness import STAGES, peer, pipeline, publish, run, total, wne
from quality import vector_scores

from wne_core.formats.tsv import write_table


def versus(job, ours, rival, theirs):
    return {"job": job, "wne s": ours.seconds, "wne MB": ours.megabytes, "peer": rival, "peer s": theirs.seconds,
            "peer MB": theirs.megabytes, "times as fast": theirs.seconds / ours.seconds}  # fmt: skip


def end_to_end(root, language, megabytes, rivals=("gensim", "fasttext")):
    """Raw text to vectors with default settings, and the quality that each tool reaches."""
    name, path = f"{language}{megabytes}", corpus(root, language, megabytes)
    stages, out = pipeline(root / name, path), root / f"{name}-peers"
    publish(
        root,
        f"stages-{name}",
        [{"stage": stage, "seconds": c.seconds, "peak MB": c.megabytes} for stage, c in stages.items()],
    )
    cut = peer("cut", language, path, out)
    costs = {tool: total([cut, peer(tool, language, path, out, "--cut", out / "cut.txt")]) for tool in rivals}
    publish(root, f"speed-{name}", [versus(name, total(stages.values()), tool, cost) for tool, cost in costs.items()])
    publish(root, f"quality-{name}", vector_scores(root / name, language, [out / f"{tool}-1.bin" for tool in rivals]))


def paper_epoch(root):
    """The whole process of one epoch, against gensim's training time for one."""
    work, path, out = root / "paper50", corpus(root, "zh", 50), root / "zh50-peers"
    ours = pipeline(work, path, WNE_PRESET="paper", WNE_SIZE="500000", WNE_EPOCHS="1")["embed"]
    longer = wne(work, "embed", "--preset", "paper", "--epochs", 2)
    cost = peer(
        "gensim", "zh", path, root / "epoch", "--epochs", 1, *(["--cut", out / "cut.txt"] if out.exists() else [])
    )
    theirs = cost._replace(seconds=float((root / "epoch" / "epoch-seconds.txt").read_text()))
    further = ours._replace(seconds=longer.seconds - ours.seconds)
    publish(
        root,
        "paper-epoch",
        [
            versus("one epoch, whole process", ours, "gensim", theirs),
            versus("a further epoch", further, "gensim", theirs),
        ],
    )


def vocabulary(root):
    path, gold = corpus(root, "zh", 50), DATA / "zh/pd98.gold.txt.xz"
    ours = total(pipeline(root / "front", path, until="score-ewf").values())
    rows = [
        versus("50 MB to vocab.tsv", ours, "sentencepiece, 50,000", peer("sentencepiece", "zh", path, root / "pieces"))
    ]
    raw = root / "pd98.txt"
    raw.write_text("\n".join(read_lines("zh/pd98.gold")).replace(" ", ""))
    steps = [["count", raw], ["train-boundary", "--segmented", gold, "--sample", 0.01], ["score-ewf"]]
    ours = total(wne(root / "pd-paper", *step, "--preset", "paper") for step in steps)
    theirs = peer("sentencepiece", "zh", raw, root / "pieces", "--pieces", 12_000)
    publish(root, "vocabulary", [*rows, versus("pd98, paper, 1% labels", ours, "sentencepiece, 12,000", theirs)])


def threads(root):
    """The best of three runs each, but one run of ``embed``."""
    seconds = {stage: [math.inf, math.inf] for stage in STAGES}
    for until, n in itertools.product(("build-lattice", "build-lattice", "embed"), (1, 2)):
        for stage, cost in pipeline(root / "threads", corpus(root, "zh", 50), until=until, threads=n).items():
            seconds[stage][n - 1] = min(seconds[stage][n - 1], cost.seconds)
    publish(
        root,
        "threads",
        [{"stage": stage, "1 thread s": a, "2 threads s": b, "gain": a / b} for stage, (a, b) in seconds.items()],
    )


def commands(root):
    """Every other command, on the folder of ``zh50``."""
    import polars as pl

    work, text, large = root / "zh50", root / "unseen.txt", root / "half-million"
    text.write_bytes(b"\n".join(corpus(root, "zh", 100).read_bytes()[-20 * 10**6 :].split(b"\n")[1:]))
    python = partial(run, sys.executable, "-c")
    ours = wne(work, "segment", text)
    rjieba = python(
        f"import rjieba, sys\nfor line in open({str(text)!r}): sys.stdout.write(' '.join(rjieba.cut(line)))"
    )
    rows = [
        versus("segment 20 MB", ours, "jieba, all cores", peer("cut", "zh", text, root / "cut")),
        versus("segment 20 MB", ours, "rjieba", rjieba),
    ]

    large.mkdir(exist_ok=True)
    np.save(large / "vectors.npy", np.random.default_rng(0).standard_normal((500_000, 200), np.float32))
    write_table(
        large / "vectors.tsv",
        pl.DataFrame({"word": [chr(0x4E00 + k // 1000) + chr(0x4E00 + k % 1000) for k in range(500_000)]}),
    )
    python(f"import wne_core; wne_core.load({str(large)!r}).to_gensim().save({str(large / 'kv')!r})")
    load = f"from gensim.models import KeyedVectors as K; v = K.load({str(large / 'kv')!r}, mmap='r'); "
    ours = wne(large, "export", "--format", "word2vec-binary", "--output", large / "a.bin")
    rows.append(
        versus(
            "binary export, 500,000",
            ours,
            "gensim",
            python(f"{load}v.save_word2vec_format({str(large / 'b.bin')!r}, binary=True)"),
        )
    )
    rows.append(
        versus("similar, 500,000", wne(large, "similar", "一丁"), "gensim", python(f"{load}v.most_similar('一丁')"))
    )
    alone = {
        "similar, unseen string, 500,000": wne(large, "similar", "一丁七丄"),
        "wne --help": run(shutil.which("wne"), "--help"),
        "discover": wne(work, "discover", "--known", DATA / "zh/dict.rich.txt.xz"),
        "report": wne(work, "report"),
        "word2vec text export": wne(work, "export", "--output", large / "a.txt"),
        "1 MB to vectors, first run, compiling": total(
            pipeline(root / "cold", corpus(root, "zh", 1), NUMBA_CACHE_DIR=str(large / "cache")).values()
        ),
    }
    shutil.rmtree(large)
    publish(
        root,
        "commands",
        rows + [{"job": job, "wne s": cost.seconds, "wne MB": cost.megabytes} for job, cost in alone.items()],
    )


SIZES = [("zh", 1), ("zh", 10), ("zh", 50), ("zh", 100), ("ja", 10), ("ko", 10), ("ja", 50), ("ko", 50)]
JOBS = {f"{language}{size}": partial(end_to_end, language=language, megabytes=size) for language, size in SIZES}
JOBS |= {job.__name__: job for job in (paper_epoch, vocabulary, threads, commands)}
