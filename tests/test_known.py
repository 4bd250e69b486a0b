"""``train-boundary --known``, and the units: words that are kept whole across punctuation, spaces and alphabets."""

import math
import random
import shutil

import numpy as np
import polars as pl
import pytest
from helpers import codes, column, pipeline, random_text, refused, rows, wne, written
from test_boundaries import learnt

from wne_core.boundaries import dictionary
from wne_core.boundaries.estimation import CountTotals, model_without_lexicon, node_evidence
from wne_core.boundaries.known_weights import Weighing, with_known_weights
from wne_core.boundaries.lookup import ngram_statistics
from wne_core.boundaries.units import join_units
from wne_core.boundaries.word_model import COUNT_UNIT, FIRST, LAST, MIDDLE
from wne_core.ngrams.matching import dictionary_of
from wne_core.ngrams.trie import spell

UNITS = ["Wi-Fi", "C++", "COVID-19", "冯·诺伊曼", "ジョン・レノン", "Louis Vuitton", "Q版", "X200Pro"]


def han_words(count, seed):
    chooser = random.Random(seed)
    return sorted({"".join(chr(0x5000 + chooser.randrange(400)) for _ in range(2)) for _ in range(count)})


WORDS = han_words(200, 0)
# Two of the words, which the corpus has side by side now and then.
TITLE = WORDS[3] + WORDS[7]
RARE, ABSENT = "鲲鹏展翅", "饕餮"


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    folder, chooser, lines = tmp_path_factory.mktemp("counted"), random.Random(0), [f"{WORDS[0]}{RARE}{WORDS[1]}"]
    for number in range(3000):
        words = chooser.choices(WORDS, k=8)
        extras = [*UNITS, TITLE, "甲乙，丙丁", "정말 좋아요", f"{words[0]}-{words[1]}", *[""] * 60]
        words[4] += extras[number % len(extras)]
        lines.append("".join(words))
    pipeline(written(folder / "corpus.txt", "\n".join(lines)), folder, until="acquire-words")
    return folder


@pytest.fixture
def folder(counted, tmp_path):

    return shutil.copytree(counted, tmp_path / "work")


@pytest.fixture
def large(tmp_path):
    """A dictionary that is too long to be taken for a list of terms."""
    filler = (chr(0x7000 + number // 150) + chr(0x7100 + number % 150) for number in range(21_000))
    return written(tmp_path / "large.txt", "\n".join([*WORDS, RARE, ABSENT, "AT&T", *filler]))


def cut(folder, text):
    return wne(folder, "segment", input=text).stdout.split()


def test_units_reach_the_vocabulary_and_segment(folder):
    pipeline(None, folder, start="train-boundary", until="score-ewf")
    ewf = {row["word"]: float(row["ewf"]) / int(row["count"]) for row in rows(folder / "vocab.tsv")}
    for unit in UNITS:
        assert ewf[unit.replace(" ", "␣")] > 0.9, unit
        assert cut(folder, f"{WORDS[0]}{unit}{WORDS[1]}") == [WORDS[0], *unit.split(), WORDS[1]]
    assert set(column(folder / "model" / "units.tsv")) <= {unit.replace(" ", "␣") for unit in UNITS}


def test_an_edited_list_of_units_is_obeyed_and_the_paper_leaves_none(folder):
    wne(folder, "train-boundary")
    written(folder / "model" / "units.tsv", "word\nE-mail\n")
    assert cut(folder, "E-mail，Wi-Fi") == ["E-mail", "，", "Wi", "-", "Fi"]
    wne(folder, "train-boundary", "--preset", "paper", "--force")
    assert column(folder / "model" / "units.tsv") == []


def test_known_words_that_the_corpus_has_once_or_never_are_used(folder, large):
    line = f"{WORDS[5]}{RARE}{ABSENT}{WORDS[6]}AT&T"
    expected = [WORDS[5], RARE, ABSENT, WORDS[6], "AT&T"]
    wne(folder, "train-boundary")
    assert not {RARE, ABSENT, "AT&T"} <= set(cut(folder, line))
    assert "and the known words" in wne(folder, "train-boundary", "--known", large).stderr
    assert cut(folder, line) == expected


@pytest.mark.parametrize("beside_a_dictionary", [False, True])
def test_a_reviewed_list_is_kept_whole_in_this_run_and_the_next(beside_a_dictionary, folder, large, tmp_path):
    unseen = "".join(WORDS[20:30])  # longer than any span of the word model
    reviewed = written(tmp_path / "reviewed.txt", f"{TITLE}\n{unseen}\n".encode("gb18030"))
    lists = ["--known", large, "--known-encoding", "utf-8,gb18030"] if beside_a_dictionary else []
    for options in ([*(lists or ["--known-encoding", "gb18030"]), "--known", reviewed], []):
        wne(folder, "train-boundary", *options)
        assert cut(folder, f"{WORDS[0]}{TITLE}{WORDS[1]}{unseen}") == [WORDS[0], TITLE, WORDS[1], unseen]


def test_the_folder_keeps_the_dictionary_for_a_new_corpus_and_an_edit_outdates_the_model(folder, tmp_path):
    wne(folder, "train-boundary", "--known", written(tmp_path / "a.txt", f"{TITLE} 12 nz\n{WORDS[0]} 5 n\n"))
    first = rows(folder / "known.tsv")[0]
    assert (first["word"], float(first["frequency"]), first["tag"]) == (TITLE, 12, "nz")
    pipeline(written(tmp_path / "other.txt", "".join(WORDS[:9])), folder, until="train-boundary")
    assert TITLE in cut(folder, f"{TITLE}，")

    wne(folder, "train-boundary", "--known", folder / "known.tsv", "--known", written(tmp_path / "b.txt", RARE))
    assert column(folder / "known.tsv") == [TITLE, WORDS[0], RARE]
    written(folder / "known.tsv", f"word\n{ABSENT}\n")
    assert "train-boundary" in refused(folder, "segment", input=TITLE)
    assert "missing.txt" in refused(folder, "train-boundary", "--known", tmp_path / "missing.txt")


@pytest.mark.parametrize("seed", range(4))
def test_units_are_joined_leftmost_and_longest_between_possible_boundaries(seed):
    text, units = random_text(seed, alphabet="aab\n"), ["ab", "aba", "baab", "aaaa"]
    boundary = np.random.default_rng(seed).choice([0, 0.04, 0.3, 0.9], len(text)).astype(np.float32)
    expected, start = boundary.copy(), 0
    while start < len(text):
        fitting = [len(u) for u in units if text.startswith(u, start) and min(expected[[start, start + len(u)]]) > 0.05]
        if fitting:
            expected[start : start + max(fitting) + 1] = [1, *[0] * (max(fitting) - 1), 1]
        start += max(fitting, default=1)
    join_units(dictionary_of(pl.Series(units)), codes(text), boundary)
    assert boundary.tolist() == expected.tolist()


def test_frequencies_and_tags_scale_the_prior(pool):
    statistics = learnt("abab\n" * 9, pool)[0]
    entries = {"word": ["ab", "xy", "xz", "yz"], "frequency": [400.0, 100, 25, None], "tag": ["p", "n", "n", None]}
    known = dictionary.known_words(statistics.trie, pl.DataFrame(entries), pl.Series([], dtype=pl.String), np.zeros)
    nodes = known.entries["node"].to_numpy()
    assert known.prior[nodes].tolist() == [2, 1, 0.5, 1] and np.count_nonzero(known.prior) == 4
    totals = CountTotals(statistics._replace(values=known.prior), 1.0, pool)
    totals.of_nodes[nodes[0]] = 18 * COUNT_UNIT
    dictionary.weigh_tags(known, totals)
    assert known.prior[nodes] == pytest.approx([2 * 2**0.5, 3**-0.5, 0.5 * 3**-0.5, 1])


@pytest.mark.parametrize("seed", range(3))
def test_weights_with_a_dictionary_follow_their_formulas(seed, pool):
    text, chooser = random_text(seed, alphabet="一一二三四五六\n"), np.random.default_rng(seed)
    statistics, nvbe, counted = learnt(text, pool)
    listed = sorted({*chooser.choice([word for word in counted if 1 < len(word) < 5], 40), "七八九"})
    entries = pl.DataFrame({"word": listed}).with_columns(frequency=pl.lit(None, pl.Float64), tag=None)
    known = dictionary.known_words(statistics.trie, entries, entries["word"].clear(), np.zeros)
    values, nvbe = dictionary.widened(known, statistics.values, nvbe, np.zeros)
    statistics = ngram_statistics(known.trie, values, len(text), 3, extended=True)
    words, total = spell(known.trie, np.arange(len(nvbe))).to_list(), 2000
    ewf = {word: chooser.choice([0, 0.5]) * counted[word] for word in words}
    totals = CountTotals(statistics, 1.0, pool)
    totals.of_nodes[:] = np.array(list(ewf.values())) * COUNT_UNIT
    totals.lengths[0] = total * COUNT_UNIT
    totals.spelling[:] = chooser.integers(0, 900, totals.spelling.shape) * COUNT_UNIT
    empty, unit = model_without_lexicon(totals, 1.0, pool)
    weighing = Weighing(statistics.letter_of_code, np.ones(len(words), np.bool_), True, unit, float(total))
    model = with_known_weights(empty, node_evidence(statistics, nvbe, totals), known, weighing, pool)

    for node, word in enumerate(words):
        if len(word) < 2:
            continue
        n, free = max(counted[word], 1), min(max(nvbe[node], -4), 4)
        splits = [(word[:k], word[k:]) for k in range(1, len(word))]
        if word in listed:
            letters = statistics.letter_of_code.take(codes(word), mode="clip")
            h = model.lengths[len(word) - 1] * math.prod(
                model.spelling[letters, [FIRST, *[MIDDLE] * len(word[2:]), LAST]]
            )
            u = 0.75 * (ewf[word] * math.exp(0.6 * free) + 2) * unit
            weight = u * (u / h) ** 0.75
        else:
            lift = n * total / max(max(counted[a], 1) * max(counted[b], 1) for a, b in splits)
            penalty = 0.0004 * (1 + ewf[word] / total / 0.0001) * math.exp(3 * n / max(counted[word[:-1]], 1))
            count = ewf[word] - ewf[word] / n + 0.1 * (n - 1) * (free > 0)
            weight = count * math.exp(0.5 * free) * unit * min(1, penalty * max(1, lift / 20) ** 2)
        part = max(min(ewf[a], ewf.get(b, 0)) for a, b in splits) / total
        assert model.lexicon[node] == pytest.approx(weight / (1 + part / 0.007) ** 4, rel=1e-3, abs=1e-12), word
