"""Benchmark corpora, cut to size from the shared data sets."""

import lzma
import os
import random
from pathlib import Path

DATA = Path(os.environ.get("WNE_TEST_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))
SOURCES = {
    "zh": ["weibo-ced", "news2023"],
    "ja": ["livedoor", "realpersonachat", "open2ch"],
    "ko": ["nsmc"],
}


def read_lines(name):
    """The lines of a shared file such as ``zh/pd98.gold``."""
    return lzma.decompress((DATA / f"{name}.txt.xz").read_bytes()).decode().split("\n")[:-1]


def corpus(folder, language, megabytes):
    """The first ``megabytes`` of a language's raw lines, shuffled with a fixed seed."""
    path = Path(folder) / f"{language}{megabytes}.txt"
    if not path.exists():
        lines = [line for source in SOURCES[language] for line in read_lines(f"{language}/{source}.raw")]
        random.Random(0).shuffle(lines)
        data = "\n".join(lines).encode()[: megabytes * 10**6]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data[: data.rindex(b"\n") + 1])
    return path
