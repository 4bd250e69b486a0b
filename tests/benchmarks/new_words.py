"""How many of the top 1,000 new words are words hidden from the dictionary: wne against other extractors."""

import logging

import numpy as np
import polars as pl
from corpora import DATA, read_lines
from harness import publish, wne

import wne_core
from wne_core.formats.wordlist import read_wordlist
from wne_core.ngrams.measuring import measure
from wne_core.runtime.pool import Pool
from wne_core.use.discovery import MIN_COUNT, candidates
from wne_core.workspace.folder import Folder

TOP, SEEDS, LISTED = 1000, 3, 100_000


def smoothnlp(lines, _):
    from smoothnlp.algorithm.phrase import extract_phrase

    logging.disable(logging.INFO)
    return extract_phrase(lines, top_k=LISTED, min_freq=10)


def sentencepiece(lines, folder):
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines), model_prefix=str(folder / "pieces"), vocab_size=50_000, minloglevel=2,
        normalization_rule_name="identity", add_dummy_prefix=False, num_threads=2,
    )  # fmt: skip
    return [line.split("\t")[0].strip("▁") for line in (folder / "pieces.vocab").read_text().split("\n")[3:-1]]


def soynlp(lines, _):
    """Cohesion times branching entropy, the score of its tutorial. It wants spaces, so punctuation becomes spaces."""
    from soynlp.word import WordExtractor

    extractor = WordExtractor(min_frequency=10, verbose_points=0)
    extractor.train(pl.Series(lines).str.replace_all(r"[\p{P}\p{S}]+", " ").to_list())
    scores = extractor.extract()
    return sorted(scores, key=lambda w: -scores[w].cohesion_forward * np.exp(scores[w].right_branching_entropy))


def peer_list(peer, lines, folder):
    path = folder / f"{peer.__name__}.txt"
    if not path.exists():
        path.write_text("\n".join(peer(lines, folder)[:LISTED]))
    return pl.Series("word", path.read_text().split("\n")).unique(maintain_order=True)


def new_words(root):
    rows, pool = [], Pool()
    for name, peers in (("zh/weibo-ced", (smoothnlp, sentencepiece, soynlp)), ("ja/livedoor", (sentencepiece, soynlp))):
        work = root / name.replace("/", "-")
        wne(work, "count", DATA / f"{name}.raw.txt.xz")
        for stage in ("acquire-words", "train-boundary", "score-ewf"):
            wne(work, stage)
        folder, lines = Folder(work), read_lines(f"{name}.raw")
        text = folder.text()
        rich = measure(read_wordlist(DATA / name[:2] / "dict.rich.txt.xz", folder.normaliser), text, None, pool)
        eligible = rich.filter(pl.col("count") >= 10, pl.col("word").str.len_chars() > 1)["word"]
        lists = {peer.__name__: peer_list(peer, lines, work) for peer in peers}
        # The filter needs the count of each listed word and of its two halves at every cut.
        halves = {k: {h for w in v for i in range(len(w)) for h in (w[:i], w[i:]) if h} for k, v in lists.items()}
        counted = {k: measure(pl.Series(sorted(v)), text, None, pool) for k, v in halves.items()}
        for seed in range(SEEDS):
            hidden = eligible.sample(fraction=0.1, seed=seed).implode()
            known = rich["word"].filter(~rich["word"].is_in(hidden))
            (work / "known.txt").write_text("\n".join(known))
            found = {"wne": wne_core.discover(work, known=work / "known.txt", top=TOP)["word"]}
            for peer, words in lists.items():
                passed = candidates(counted[peer], known, len(text), MIN_COUNT).filter(~pl.col("known"))["word"]
                found[peer] = words.filter(words.is_in(passed.implode())).head(TOP)
            rows += [(name, tool, words.is_in(hidden).sum() / TOP) for tool, words in found.items()]
    table = pl.DataFrame(rows, schema=["corpus", "tool", "share"], orient="row").group_by(
        "corpus", "tool", maintain_order=True
    )
    publish(root, "new-words", table.agg(mean=pl.mean("share"), least=pl.min("share"), most=pl.max("share")))
