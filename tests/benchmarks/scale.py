"""The memory budget, large and pathological corpora, and training on a cluster."""

import filecmp
import re
import shutil

import numpy as np
from corpora import DATA, corpus, read_lines
from harness import pipeline, publish, scores, total, value, wne

EXACT = ["text.npy", "counts.tsv", "words.tsv", "boundary.npy", "vocab.tsv", "lattice.npy"]
FIXED = {"WNE_SIZE": "200000", "WNE_EPOCHS": "1"}


def remapped(root, copies=10):
    """1 GB with no plain repetition: each copy of the 100 MB has its Han characters rotated by another amount."""
    path, codes = root / "zh1000.txt", np.frombuffer(corpus(root, "zh", 100).read_text().encode("utf-32-le"), np.uint32)
    han = (codes >= 0x4E00) & (codes < 0xA000)
    with path.open("wb") as file:
        for copy in range(copies):
            rotated = np.where(han, 0x4E00 + (codes - 0x4E00 + 1999 * copy) % 0x5200, codes)
            file.write(rotated.astype("<u4").tobytes().decode("utf-32-le").encode())
    return path


def row(name, work, costs):
    cost, size = total(costs), len(np.load(work / "text.npy", mmap_mode="r"))
    return {
        "run": name,
        "seconds": cost.seconds,
        "peak MB": cost.megabytes,
        "µs a character": cost.seconds / size * 1e6,
    }


def identical(work, other):
    return all(filecmp.cmp(work / name, other / name, shallow=False) for name in EXACT)


def memory(root):
    """100 MB with and without a budget, against 10 MB at the same K and epochs."""
    free, bounded, small = root / "free", root / "bounded", root / "small"
    costs = pipeline(free, corpus(root, "zh", 100), **FIXED)
    rows = [row("100 MB to the lattice", free, list(costs.values())[:-1])]
    limited = pipeline(bounded, corpus(root, "zh", 100), until="build-lattice", WNE_MEMORY="1G", **FIXED)
    rows.append(row("the same, --memory 1G", bounded, limited.values()))
    rows[-1]["identical"] = identical(free, bounded)
    rows.append(row("100 MB to vectors", free, costs.values()))
    rows.append(row("10 MB to vectors", small, pipeline(small, corpus(root, "zh", 10), **FIXED).values()))
    publish(root, "memory", rows)


def paper_size(root):
    work, bounded, path = root / "paper100", root / "paper100-bounded", corpus(root, "zh", 100)
    costs = list(pipeline(work, path, WNE_PRESET="paper", WNE_EPOCHS="1").values())
    limited = pipeline(bounded, path, until="build-lattice", WNE_PRESET="paper", WNE_MEMORY="1G")
    rows = [row("100 MB, --preset paper, one epoch", work, costs), row("to the lattice", work, costs[:-1])]
    rows.append(row("the same, --memory 1G", bounded, limited.values()) | {"identical": identical(work, bounded)})
    publish(root, "paper-size", rows)
    shutil.rmtree(work)
    shutil.rmtree(bounded)


def gigabyte(root):
    work, rows, options = root / "large", [], {"WNE_MEMORY": "8G", "WNE_EPOCHS": "1"}
    for name, path in (("100 MB", corpus(root, "zh", 100)), ("1 GB", remapped(root))):
        costs = pipeline(work, path, **options)
        rows.append(row(name, work, costs.values()))
        for stage in ("acquire-words", "build-lattice"):  # on smaller corpora, their start-up hides how they scale
            rows[-1][f"{stage}, gain of 2 threads"] = wne(work, stage, threads=1).seconds / wne(work, stage).seconds
        shutil.rmtree(work)
    publish(root, "gigabyte", rows)


def pathological(root):
    """Each against ordinary text of its size, with one epoch."""
    line = next(line for line in read_lines("zh/weibo-ced.raw") if len(line.encode()) == 48)
    texts = {
        "ordinary, 50 MB": corpus(root, "zh", 50).read_text(),
        "one line of 50 MB": corpus(root, "zh", 50).read_text().replace("\n", " "),
        "one line a million times, 49 MB": f"{line}\n" * 10**6,
        "ordinary, 30 MB": corpus(root, "zh", 30).read_text(),
        "one character ten million times, 30 MB": "哈" * 10**7,
    }
    rows = []
    for name, text in texts.items():
        (root / "odd.txt").write_text(text)
        rows.append(row(name, root / "odd", pipeline(root / "odd", root / "odd.txt", WNE_EPOCHS="1").values()))
    publish(root, "pathological", rows)


def cluster(root):
    """Four worker processes against one machine, on 10 MB, and the merge rule against its two rivals."""
    from distributed import LocalCluster
    from typer.testing import CliRunner
    from wne_stages.__main__ import COMMANDS

    from wne_core.cli.command import application
    from wne_core.vectors import distributed as rounds

    work, rows = root / "cluster", []
    pipeline(work, corpus(root, "zh", 10), until="build-lattice")
    tasks = ["--categories", DATA / "zh/categories.tsv"]
    tasks += [part for path in DATA.glob("zh/*.sim.tsv") for part in ("--similarity", path)]

    def measured(name, seed, log=""):
        table, sent = scores(work, *tasks), re.search(r"sent ([\d,]+) bytes .* in (\d+) rounds", log)
        similarity = table.filter(metric="spearman")["value"].mean()
        per_round = int(sent[1].replace(",", "")) / int(sent[2]) / 1e6 if sent else None
        return {
            "run": name,
            "seed": seed,
            "similarity": similarity,
            "categories": value(table, "union accuracy"),
            "MB a round": per_round,
        }

    with LocalCluster(n_workers=4, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
        remote = ["--cluster", local.scheduler_address]
        for seed in (1, 2, 3):
            for name, options in (("one machine", []), ("4 workers", remote)):
                rows.append(measured(name, seed, wne(work, "embed", "--seed", seed, *options).log))
        for name, rule in (
            ("summed", lambda squares, _: 1 + 0 * squares),
            ("averaged", lambda squares, _: 0.25 + 0 * squares),
        ):
            rounds.share_of_sum = rule
            result = CliRunner().invoke(application(*COMMANDS), ["embed", "-w", str(work), *remote])
            rows.append({"run": f"{name}: diverged"} if "diverged" in result.stderr else measured(name, 1))
    publish(root, "cluster", rows)


JOBS = [memory, paper_size, gigabyte, pathological, cluster]
