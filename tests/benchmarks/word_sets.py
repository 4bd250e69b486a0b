"""The corpora and dictionaries that new words are measured on, their work folders, and their labels."""

from pathlib import Path
from typing import NamedTuple

import polars as pl
from corpora import DATA, corpus, read_lines
from harness import wne

LABELS = Path(__file__).with_name("labels")


class WordSet(NamedTuple):
    """``name`` is a shared corpus, such as "zh/reviews". With ``megabytes``, it is ``corpora.corpus`` of that size."""

    name: str
    dictionary: str
    megabytes: int | None = None

    @property
    def language(self):
        return self.name[:2]

    @property
    def key(self):
        return self.name.replace("/", "-")

    @property
    def known(self):
        return DATA / self.language / f"dict.{self.dictionary}.txt.xz"

    def lines(self, root):
        if self.megabytes:
            return corpus(root, self.language, self.megabytes).read_text().split("\n")[:-1]
        return read_lines(f"{self.name}.raw")


SETS = (
    WordSet("zh/weibo-ced", "rich"),
    WordSet("zh/reviews", "rich"),
    WordSet("ja/open2ch", "basic"),
    WordSet("ko/nsmc", "basic", megabytes=10),
    WordSet("th/wisesight", "basic"),
)


def counted(work, lines):
    """Write ``lines`` as the corpus of a work folder, and run ``count``."""
    work.mkdir(parents=True, exist_ok=True)
    (work / "corpus.txt").write_text("\n".join(lines) + "\n")
    wne(work, "count", work / "corpus.txt")
    return work


def trained(work, lines, known):
    """A work folder up to ``vocab.tsv``, trained with the dictionary ``known`` or None. One that is there is kept."""
    if not (work / "vocab.tsv").exists():
        counted(work, lines)
        wne(work, "acquire-words")
        wne(work, "train-boundary", *(["--known", known] if known else []))
        wne(work, "score-ewf")
    return work


def read_labels(path):
    """The columns word and accepted, from a file with the columns word and verdict ("accept" or "reject")."""
    schema = {"word": pl.String, "verdict": pl.Enum(["accept", "reject"])}
    table = pl.read_csv(path, separator="\t", schema=schema) if path.exists() else pl.DataFrame(schema=schema)
    return table.select("word", accepted=pl.col("verdict") == "accept")
