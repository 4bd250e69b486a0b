"""The values that options choose from. It imports nothing heavy, so a command can list them in its help."""

from typing import Literal

ExportFormat = Literal[
    "word2vec",
    "word2vec-binary",
    "projector",
    "synonyms",
    "jieba",
    "mecab",
    "sudachi",
    "kiwi",
    "kuromoji",
    "nori",
    "ik",
    "pythainlp",
]
SegmentMethod = Literal["lattice", "states"]
