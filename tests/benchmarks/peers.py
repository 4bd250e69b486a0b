"""The tools that users run today, each as a whole process on its best footing.

python tests/benchmarks/peers.py gensim zh corpus.txt out/ --threads 2
"""

import argparse
import multiprocessing
import time
from pathlib import Path

DIM = 200
MIN_COUNT = 5
_cut = None


def segmenter(language):
    """A function from a line to its words: rjieba (jieba in Rust), MeCab with IPADIC, or mecab-ko."""
    if language == "zh":
        import rjieba

        return lambda line: " ".join(rjieba.cut(line)).split()
    if language == "ja":
        import ipadic
        import MeCab

        tagger = MeCab.Tagger(ipadic.MECAB_ARGS + " -Owakati")
    else:
        import mecab_ko

        tagger = mecab_ko.Tagger("-Owakati")
    return lambda line: tagger.parse(line).split()


def _cut_line(line):
    return " ".join(_cut(line)) + "\n"


def cut(args):
    """Segment the corpus on all cores."""
    global _cut
    _cut = segmenter(args.language)
    with (
        open(args.corpus, encoding="utf-8") as lines,
        open(args.out / "cut.txt", "w", encoding="utf-8") as out,
        multiprocessing.get_context("fork").Pool(args.threads) as pool,
    ):
        out.writelines(pool.imap(_cut_line, lines, 2000))
    return args.out / "cut.txt"


def gensim(args):
    from gensim.models import Word2Vec

    path = str(args.cut or cut(args))
    model = Word2Vec(
        vector_size=DIM,
        sg=1,
        window=5,
        negative=5,
        sample=1e-4,
        min_count=MIN_COUNT,
        workers=args.threads,
        seed=args.seed,
    )
    model.build_vocab(corpus_file=path)
    start = time.perf_counter()
    model.train(
        corpus_file=path, total_examples=model.corpus_count, total_words=model.corpus_total_words, epochs=args.epochs
    )
    (args.out / "epoch-seconds.txt").write_text(str((time.perf_counter() - start) / args.epochs))
    model.wv.save_word2vec_format(str(args.out / f"gensim-{args.seed}.bin"), binary=True)


def fasttext(args):
    """The PyPI package compiles with -march=native. It takes no seed, so runs differ only by thread timing.

    Beside the vectors of its vocabulary it saves the whole model, whose subwords give a vector for any string.
    """
    import fasttext

    model = fasttext.train_unsupervised(
        str(args.cut or cut(args)),
        model="skipgram",
        dim=DIM,
        ws=5,
        neg=5,
        t=1e-4,
        minCount=MIN_COUNT,
        minn=1,
        maxn=3,
        epoch=args.epochs,
        thread=args.threads,
        verbose=0,
    )
    with open(args.out / f"fasttext-{args.seed}.bin", "wb") as out:
        out.write(f"{len(model.words)} {DIM}\n".encode())
        for word in model.words:
            out.write(word.encode() + b" " + model.get_word_vector(word).tobytes())
    model.save_model(str(args.out / "fasttext.model"))


def sentencepiece(args):
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        input=str(args.corpus), model_prefix=str(args.out / "pieces"), vocab_size=args.pieces, model_type="unigram",
        num_threads=args.threads, max_sentence_length=1 << 20, hard_vocab_limit=False, minloglevel=2,
        normalization_rule_name="identity",
    )  # fmt: skip


if __name__ == "__main__":
    tools = {tool.__name__: tool for tool in (cut, gensim, fasttext, sentencepiece)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", choices=tools)
    parser.add_argument("language", choices=["zh", "ja", "ko"])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--cut", type=Path, help="the corpus, already segmented")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pieces", type=int, default=50_000)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    tools[arguments.tool](arguments)
