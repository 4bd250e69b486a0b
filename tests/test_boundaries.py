"""The features, the rules and the word model against plain Python, and the stage that trains them."""

import itertools
import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers import POSTS, SAMPLES, codes, column, pipeline, random_text, refused, score, spans, text_of, wne, written

from wne_core.boundaries.entropy import add_entropies, entropy_cuts, log_frequencies
from wne_core.boundaries.features import feature_values, weighted_sums
from wne_core.boundaries.labels import attested
from wne_core.boundaries.predictor import evidence_of, read
from wne_core.boundaries.rules import CUT, JOIN
from wne_core.boundaries.word_model import FIRST, LAST, MIDDLE, SINGLE, Totals, WordModel, posterior, tally
from wne_core.ngrams.counts import Counts
from wne_core.ngrams.trie import TrieBuilder, spell
from wne_core.text.codepoints import to_string
from wne_core.text.segmented import Segmented

GOLD = SAMPLES / "posts.gold.txt"
seeds = pytest.mark.parametrize("seed", range(4))


def learnt(text, pool, window=3, extended=True):
    counted = Counter(word for word, *_ in spans(text, 16))
    listed, builder = {word: count for word, count in counted.items() if count > 1}, TrieBuilder()
    nodes = builder.add(pl.Series(list(listed)))
    counts = Counts(builder.trie, np.zeros(builder.size, np.float32))
    counts.frequency[nodes] = list(listed.values())
    evidence = evidence_of(counts.trie, log_frequencies(counts, pool), len(text), window, extended=extended)
    return evidence, add_entropies(counts, evidence.statistics, pool), counted


def segmentations(size):
    for cuts in itertools.product([0, 1], repeat=size - 1):
        edges = [0, *(k + 1 for k, cut in enumerate(cuts) if cut), size]
        yield list(itertools.pairwise(edges))


@seeds
def test_association_strengths(seed, pool):
    text = random_text(seed)
    evidence, _, counted = learnt(text, pool, extended=False)
    table, gaps, n = read(evidence, codes(text)).table, np.arange(3, len(text) - 3), len(text)

    def association(a, b):
        return math.log(counted.get(a + b, 1) / n) - math.log(counted.get(a, 1) * counted.get(b, 1) / n**2)

    expected = [[association(text[g - a : g], text[g : g + b]) for a in (1, 2, 3) for b in (1, 2, 3)] for g in gaps]
    assert feature_values(evidence.features, table, evidence.statistics, gaps) == pytest.approx(
        np.array(expected), abs=1e-4
    )


@seeds
def test_prediction_needs_no_feature_matrix(seed, pool):
    text = random_text(seed)
    evidence = learnt(text, pool)[0]
    table, weights = (
        read(evidence, codes(text)).table,
        np.random.default_rng(seed).normal(size=len(evidence.features.names)),
    )
    expected = feature_values(evidence.features, table, evidence.statistics, np.arange(len(text))) @ weights
    assert weighted_sums(evidence.features, weights, table, evidence.statistics) == pytest.approx(expected, abs=1e-3)


@seeds
def test_branching_entropy_counts_each_separator_as_distinct(seed, pool):
    text = random_text(seed, alphabet="aabc，\n")
    evidence = learnt(text, pool)[0]
    for node, word in enumerate(spell(evidence.trie, np.arange(1, len(evidence.statistics))), 1):
        places = [i for i in range(len(text)) if text.startswith(word, i)]
        for side, offset in ((1, -1), (2, len(word))):
            seen = Counter(i if text[i + offset] in "，\n" else text[i + offset] for i in places)
            expected = -sum(c / len(places) * math.log(c / len(places)) for c in seen.values())
            assert evidence.statistics[node, side] == pytest.approx(expected, abs=1e-3)


@seeds
def test_entropy_cuts_are_the_best_segmentation(seed, pool):
    corpus = random_text(seed, 2000, "一二三四\n")
    (evidence, autonomy, _), line = learnt(corpus, pool), max(corpus.split(), key=len)[:9] + "\n"
    reading = read(evidence, codes(line))

    def total(words):
        nodes = [reading.table[j - i - 1, i] for i, j in words]
        usable = all(node and j - i <= 8 for node, (i, j) in zip(nodes, words, strict=True))
        return sum((j - i) * autonomy[node] for node, (i, j) in zip(nodes, words, strict=True)) if usable else -math.inf

    found = list(itertools.pairwise(np.flatnonzero(entropy_cuts(reading.table, reading.gaps, autonomy))))
    assert total(found) == pytest.approx(max(map(total, segmentations(9))), abs=1e-4)


@seeds
def test_forward_backward_equals_the_sum_over_all_segmentations(seed, pool):
    corpus, random = random_text(seed, 500, "一二三\n"), np.random.default_rng(seed)
    (evidence, autonomy, _), line = learnt(corpus, pool), max(corpus.split(), key=len)[:8] + "\n"
    reading, q = read(evidence, codes(line)), np.array([1, *random.uniform(0.2, 0.7, 7), 1], np.float32)
    lexicon, spelling = (random.uniform(0.01, 1, shape).astype(np.float32) for shape in (len(autonomy), (4, 4)))
    model = WordModel(lexicon, 0.3, spelling, random.uniform(0.1, 1, 16))

    def weight(i, j):
        places = [SINGLE] if j - i == 1 else [FIRST, *[MIDDLE] * (j - i - 2), LAST]
        h = model.lengths[j - i - 1] * math.prod(spelling[reading.letters[i:j], places])
        return (lexicon[reading.table[j - i - 1, i]] + 0.3 * h) ** 0.5 * h**0.75 * q[j] * math.prod(1 - q[i + 1 : j])

    shares = Counter()
    for words in segmentations(8):
        shares.update(dict.fromkeys([*words, "all"], math.prod(weight(*word) for word in words)))
    whole, result = shares.pop("all"), posterior(model, reading, q)
    assert result.boundary[:8] == pytest.approx(
        [sum(s for (i, _), s in shares.items() if i == g) / whole for g in range(8)], abs=1e-3
    )
    totals = Totals(evidence, autonomy, np.zeros(len(autonomy), np.int64))
    totals.add(tally(result, reading, slice(0, 9), 4))
    ewf = np.bincount([reading.table[j - i - 1, i] for i, j in shares], list(shares.values()), len(autonomy)) / whole
    assert totals.words[1:] / 2**20 == pytest.approx(ewf[1:], abs=0.01)
    assert totals.spelling.sum() / 2**20 == pytest.approx(8, abs=0.1)


@pytest.mark.parametrize(
    "units",
    [
        "好|[哈哈]|[泪]|，|好",
        "好|(^_^)|好|\\(^o^)/|好|T_T|好|→_→|好|:)|好",
        "《|红楼梦|》|（|记者|）|(|1|)",
        "3.5%|，|1,000|。|12:30|……|！！！|”",
        "👨‍👩‍👧|👍🏻|❤️|🇨🇳|🇯🇵|😂|😂|1️⃣|。",
    ],
)
def test_rules_keep_units_whole_and_cut_at_punctuation(units, pool):
    line = units.replace("|", "") + "\n"
    gaps = read(learnt(line * 3, pool)[0], codes(line)).gaps
    assert "|".join(to_string(part) for part in np.split(codes(line[:-1]), np.flatnonzero(gaps == CUT)[1:-1])) == units


def test_an_emoticon_must_recur_and_letters_hold_together(pool):
    gaps = read(learnt("天气天气\n", pool)[0], codes("[天气]abcショーเก่า\n")).gaps
    assert gaps[[1, 3]].tolist() == [CUT, CUT] and (gaps[[5, 6, 8, 9, 11, 12, 13]] == JOIN).all()


def test_the_saved_model_repeats_boundary_npy(trained):
    text, boundary = text_of(trained), np.load(trained / "boundary.npy")
    assert boundary.dtype == np.float32 and len(boundary) == len(text) + 1
    cut = "".join(" " * int(p > 0.5) + character for character, p in zip(text, boundary, strict=False))
    assert wne(trained, "segment", POSTS).stdout.split() == cut.split()


@seeds
def test_labelled_words_are_counted_beside_their_strings(seed, pool):
    text = random_text(seed)
    trie, cuts = learnt(text, pool)[0].trie, np.random.default_rng(seed).random(len(text)) < 0.5
    cuts |= np.array([True, *("\n" in pair for pair in itertools.pairwise(text))])
    strings = Counter(word for word, *_ in spans(text, 16))
    words = Counter(text[i:j] for i, j in itertools.pairwise(np.flatnonzero(cuts)))
    nodes, occurrences, as_word = attested(trie, Segmented(codes(text), cuts))
    found = dict(zip(spell(trie, nodes), zip(occurrences, as_word, strict=True), strict=True))
    assert found == {word: (count, words[word]) for word, count in strings.items() if count > 1}


def test_labels_raise_their_words_and_lower_their_phrases(pool):
    evidence, autonomy, _ = learnt("abab\n" * 5, pool)
    totals = Totals(evidence, autonomy, np.zeros(len(autonomy), np.int64))
    nodes = np.array([spell(evidence.trie, np.arange(len(autonomy))).index_of(word) for word in ("ab", "abab", "a")])
    totals.words[nodes] = np.array([5, 2.5, 5]) * 2**20  # each is a word in half of its occurrences
    model = WordModel(np.ones(len(autonomy), np.float32), 1.0, None, None)
    totals.correct(model, nodes, np.array([2, 2, 2]), np.array([2, 0, 1]))
    assert model.lexicon[nodes] == pytest.approx([(2.3 / 1.3) ** 4, (0.3 / 1.3) ** 4, 1], rel=1e-4)


def test_labels_from_a_file_beat_no_labels(work):
    unlabelled = score(work, "word F", "--gold", GOLD)
    wne(work, "train-boundary", "--segmented", GOLD)
    assert score(work, "word F", "--gold", GOLD) > max(0.97, unlabelled)
    assert score(work, "word F", "--gold", GOLD, "--method", "boundary") == score(work, "word F", "--gold", GOLD)


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("jieba", "我们 在北京学习", {"我们", "␣", "在", "北京", "学习"}),
        ("mecab", "短い学術論文を読む", {"短い", "学術", "論文", "を", "読む"}),
        ("mecab-ko", "학교에 영화를 보다", {"학교", "에", "␣", "영화", "를", "보", "다"}),
    ],
)
def test_sne_holds_exactly_the_real_segmenters_words(name, line, words, tmp_path):
    wne(tmp_path, "count", written(tmp_path / "corpus.txt", f"{line}\n" * 30))
    wne(tmp_path, "train-boundary", "--segmenter", name, "--hard")
    assert set(np.load(tmp_path / "boundary.npy")) == {0, 1}
    wne(tmp_path, "score-ewf", "--size", "all")
    assert set(column(tmp_path / "vocab.tsv")) == words
    wne(tmp_path, "train-boundary", "--segmenter", name)
    assert set(wne(tmp_path, "segment", input=line).stdout.split()) == words - {"␣"}


def test_jieba_can_be_limited_to_a_dictionary(tmp_path):
    wne(tmp_path, "count", written(tmp_path / "corpus.txt", "北京大学\n" * 9))
    small = written(tmp_path / "small.txt", "北京\n大学\n")
    wne(tmp_path, "train-boundary", "--segmenter", "jieba", "--segmenter-dictionary", small, "--hard")
    assert np.load(tmp_path / "boundary.npy")[:5].tolist() == [1, 0, 1, 0, 1]


def test_hard_labels_from_a_file_must_be_the_whole_corpus(tmp_path):
    pipeline(written(tmp_path / "corpus.txt", "학교에 간다\n영화를 본다\n"), tmp_path, until="count")
    wne(
        tmp_path, "train-boundary", "--hard", "--segmented", written(tmp_path / "a.txt", "학교 에 간다\n\n영화 를 본다")
    )
    assert np.load(tmp_path / "boundary.npy").tolist() == [1, 0, 1, 1, 1, 0, 1] * 2 + [1]
    for content, cause in (
        ("학교 에 간다\n영화 가 본다\n", "line 2"),
        ("학교 에 간다\n", "ends early"),
        ("학교에\n", "not segmented"),
    ):
        assert cause in refused(
            tmp_path, "train-boundary", "--hard", "--segmented", written(tmp_path / "b.txt", content)
        )
