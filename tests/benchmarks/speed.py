"""wne and its peers in turn, as whole processes on the same input and threads."""

import itertools
import re
import shutil
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path
from unittest.mock import patch

import polars as pl
from corpora import DATA, corpus, read_lines
from harness import THREADS, peer, pipeline, publish, run, run_all, wne
from quality import vector_scores

import wne_core
from wne_core.runtime.pool import Pool


def versus(job, ours, rival, theirs):
    return {"job": job, "wne s": ours.seconds, "wne MB": ours.megabytes, "peer": rival, "peer s": theirs.seconds,
            "peer MB": theirs.megabytes, "times as fast": theirs.seconds / ours.seconds}  # fmt: skip


def fastest(repeats, *jobs):
    """The best cost of each job. They take turns, so that a slow minute of the machine hits all alike."""
    rounds = [[job() for job in jobs] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def stage_seconds(cost):
    """The time of each stage, from the summaries in a log."""
    return {
        stage: float(seconds) for stage, seconds in re.findall(r"^(\S+): .*\(([\d.]+) s\)$", cost.log, re.MULTILINE)
    }


def end_to_end(root, language, megabytes, rivals=("gensim", "fasttext"), scored=True):
    """Raw text to vectors with default settings, and the quality that each tool reaches."""
    name, path = f"{language}{megabytes}", corpus(root, language, megabytes)
    work, out = root / name, root / f"{name}-peers"
    interfaces = {"run_all.sh": partial(run_all, work, path)}
    if megabytes == 1:
        call = f"import wne_core; wne_core.train({str(path)!r}, {str(work)!r}, threads={THREADS})"
        interfaces["train()"] = partial(run, sys.executable, "-c", call)
    jobs = interfaces | {tool: partial(peer, tool, language, path, out) for tool in rivals}
    costs = dict(zip(jobs, fastest(3 if megabytes == 1 else 1, *jobs.values()), strict=True))
    publish(root, f"stages-{name}", [stage_seconds(costs["run_all.sh"])])
    publish(
        root, f"speed-{name}", [versus(way, costs[way], tool, costs[tool]) for way in interfaces for tool in rivals]
    )
    if scored:
        publish(root, f"quality-{name}", vector_scores(work, language, [out / f"{tool}-1.bin" for tool in rivals]))


def patient_gensim(root, language, megabytes, most_epochs=320):
    """wne picks its epochs by size, and the peers get 5. Here gensim's epochs double until it stops improving."""
    path, work = corpus(root, language, megabytes), root / f"{language}{megabytes}"
    seconds, files, tasks = {work.name: run_all(work, path).seconds}, [], ("synonyms", "similarity", "categories")
    epochs, best = 5, 0
    while epochs <= most_epochs:
        out = root / f"{work.name}-patient"
        seconds[f"gensim-{epochs}"] = peer("gensim", language, path, out, "--epochs", epochs, "--seed", 0).seconds
        files.append((out / "gensim-0.bin").rename(out / f"gensim-{epochs}.bin"))
        table = vector_scores(work, language, files[-1:], tasks)
        main = (pl.col("metric") == "recall") | pl.col("data").is_in(["mean", "categories.tsv"])
        score = table.filter(main)[files[-1].stem].mean()
        if score < 1.01 * best:
            break
        epochs, best = 2 * epochs, score
    publish(root, f"patient-seconds-{work.name}", [seconds])
    publish(root, f"patient-quality-{work.name}", vector_scores(work, language, files, tasks))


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


def vocabulary(root, with_peer=True):
    """50 MB to ``vocab.tsv``: what a dictionary adds to the time, and against sentencepiece."""
    path = corpus(root, "zh", 50)
    plain = run_all(root / "front", path, "--until", "score-ewf")
    rows = []
    for name in ("basic", "rich"):
        known = DATA / f"zh/dict.{name}.txt.xz"
        guided = run_all(root / f"front-{name}", path, "--until", "score-ewf", "--known", known)
        rows.append(versus(f"--known dict.{name}", guided, "no dictionary", plain))
    if with_peer:
        rows.append(versus("no dictionary", plain, "sentencepiece", peer("sentencepiece", "zh", path, root / "pieces")))
    publish(root, "vocabulary", rows)


def threads(root):
    """The gain from a second thread. With two, the share of time in which only one works is 2 - CPU time / time."""
    one, two = (run_all(root / "threads", corpus(root, "zh", 50), threads=count) for count in (1, 2))
    seconds = [stage_seconds(cost) | {"whole": cost.seconds} for cost in (one, two)]
    rows = [{"stage": stage, "1 thread s": seconds[0][stage], "2 threads s": seconds[1][stage]} for stage in seconds[0]]
    table = pl.DataFrame(rows).with_columns(gain=pl.col("1 thread s") / pl.col("2 threads s"))
    publish(root, "threads", table)
    busy = {
        "under two threads": 2 - two.cpu_seconds / two.seconds,
        "CPU time, 2 / 1": two.cpu_seconds / one.cpu_seconds,
    }
    publish(root, "threads-busy", [busy])


def tasks(root):
    """How many tasks each phase of the 50 MB pipeline hands to the pool. A phase goes by its task's name."""
    calls, counts = Counter(), Counter()

    def counting(method):
        def counted(pool, task, items, *shared):
            def each():
                for item in items:
                    counts[name] += 1
                    yield item

            function = getattr(task, "func", task)
            name = f"{function.__module__.removeprefix('wne_core.')}.{function.__name__}"
            calls[name] += 1
            return method(pool, task, each(), *shared)

        return counted

    methods = {name: counting(getattr(Pool, name)) for name in ("map", "map_locally", "locally")}
    with patch.multiple(Pool, **methods):
        wne_core.train(corpus(root, "zh", 50), root / "threads", threads=THREADS)
    publish(
        root,
        "tasks",
        [{"phase": name, "times": calls[name], "tasks each": counts[name] / calls[name]} for name in calls],
    )


def segmenting(root):
    """20 MB that the model of ``zh50`` has not seen, against rjieba in one process."""
    text = root / "unseen.txt"
    text.write_bytes(b"\n".join(corpus(root, "zh", 100).read_bytes()[-20 * 10**6 :].split(b"\n")[1:]))
    rjieba = f"import rjieba, sys\nfor line in open({str(text)!r}): sys.stdout.write(' '.join(rjieba.cut(line)))"
    ours, theirs = fastest(3, partial(wne, root / "zh50", "segment", text), partial(run, sys.executable, "-c", rjieba))
    publish(root, "segmenting", [versus("segment 20 MB", ours, "rjieba", theirs)])


def commands(root):
    """Every other command, on the folder of ``zh50``."""
    work, out, known = root / "zh50", root / "exports", ("--known", DATA / "zh/dict.rich.txt.xz")
    jobs = {
        "wne --help": partial(run, Path(sys.executable).with_name("wne"), "--help"),
        "discover": partial(wne, work, "discover", *known),
        "report": partial(wne, work, "report", *known),
        "similar": partial(wne, work, "similar", "经济"),
        "export, jieba": partial(wne, work, "export", "--format", "jieba", *known, "--output", out / "a.dict"),
        "export, binary vectors": partial(wne, work, "export", "--output", out / "a.bin"),
    }
    costs = dict(zip(jobs, fastest(2, *jobs.values()), strict=True))
    costs["1 MB, compiling"] = run_all(root / "cold", corpus(root, "zh", 1), NUMBA_CACHE_DIR=str(out / "cache"))
    shutil.rmtree(out)
    publish(root, "commands", [{"job": job, "s": cost.seconds, "MB": cost.megabytes} for job, cost in costs.items()])


def python_calls(root):
    """``Model`` against rjieba and gensim, once both are loaded: one short text, and 100,000 at once."""
    import rjieba
    from gensim.models import KeyedVectors

    model = wne_core.load(root / "zh50")
    keyed = KeyedVectors.load_word2vec_format(root / "zh50-peers" / "gensim-1.bin", binary=True)
    texts = [line for line in read_lines("zh/weibo-ced.raw") if len(line) <= 50][:100_000]
    words = [word for word in keyed.index_to_key[:20_000] if word in model]
    queries = list(itertools.islice(itertools.cycle(words), 100_000))

    def mean_vector(text):
        return keyed.get_mean_vector(rjieba.cut(text))

    def seconds_each(function, items):
        function(items[0])
        start = time.perf_counter()
        for item in items:
            function(item)
        return (time.perf_counter() - start) / len(items)

    def seconds_for_all(function, items):
        start = time.perf_counter()
        function(items)
        return time.perf_counter() - start

    calls = {
        "segment": (texts, model.segment, model.segment, rjieba.cut),
        "embed": (texts, lambda text: model.embed([text]), model.embed, mean_vector),
        "similar": (queries, model.similar, model.neighbours, keyed.most_similar),
    }
    rows = []
    for name, (items, one, many, theirs) in calls.items():
        peer_seconds = seconds_each(theirs, items[:2000])  # the peers have no call for many, so that time is scaled up
        rows.append({"call": name, "wne ms": 1000 * seconds_each(one, items[:2000]), "peer ms": 1000 * peer_seconds})
        rows[-1] |= {"wne s, 100,000": seconds_for_all(many, items), "peer s, 100,000": len(items) * peer_seconds}
    publish(root, "python-calls", rows)


SIZES = [("zh", 1), ("zh", 10), ("zh", 50), ("ja", 50), ("ko", 50)]
JOBS = {f"{language}{size}": partial(end_to_end, language=language, megabytes=size) for language, size in SIZES}
JOBS |= {
    f"patient_{language}": partial(patient_gensim, language=language, megabytes=5) for language in ("zh", "ja", "ko")
}
JOBS["patient_ja50"] = partial(patient_gensim, language="ja", megabytes=50, most_epochs=20)
OTHER_JOBS = (paper_epoch, vocabulary, threads, tasks, segmenting, commands, python_calls)
JOBS |= {job.__name__: job for job in OTHER_JOBS}
