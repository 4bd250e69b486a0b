"""Counts, ewf and the trie against plain Python."""

import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from helpers import codes, random_text, spans

from wne_core.ngrams import partitions, suffixes, trie
from wne_core.ngrams.counts import count_ngrams
from wne_core.ngrams.ewf import top_ngrams
from wne_core.ngrams.measuring import measure
from wne_core.ngrams.trie import TrieBuilder, find_spans, longest, node_table, spell, suffix_links
from wne_core.runtime.jit import kernel
from wne_core.runtime.lanes import LANES, equal_lanes, lowest_bit
from wne_core.text.pieces import pieces, sample, window

seeds = pytest.mark.parametrize("seed", range(6))


@pytest.fixture(autouse=True)
def many_partitions(monkeypatch):
    monkeypatch.setattr(partitions, "PARTITION", 150)


def plain_ewf(text, boundary, longest):
    ewf = Counter()
    for word, i, j in spans(text, longest):
        ewf[word] += float(boundary[i]) * float(boundary[j]) * math.prod(1 - float(p) for p in boundary[i + 1 : j])
    return ewf


@seeds
@pytest.mark.parametrize("least", [1, 3])
def test_counts_are_exact(seed, least, pool):
    text = random_text(seed, 3000)
    found = pl.concat(count_ngrams(codes(text), pool, max_length=7, min_count=least, floor_scale=1e6).rows).rows()
    expected = Counter(word for word, *_ in spans(text, 7))
    assert sorted(found) == sorted(item for item in expected.items() if item[1] >= least)


def test_default_floors_rise_with_length_and_keep_what_xu_needs(pool):
    text = random_text(1, 80, "abcdefgh") * 10 + random_text(2, 300)
    counted = count_ngrams(codes(text), pool, max_length=30, min_count=None, floor_scale=1e6)
    assert counted.floors[2] == 2 and (np.diff(counted.floors) >= 0).all()
    expected = Counter(word for word, *_ in spans(text, 30))
    assert dict(pl.concat(counted.rows).rows()) == {w: c for w, c in expected.items() if c >= counted.floors[len(w)]}


def test_the_search_for_floors_ends_where_short_ngrams_alone_fill_the_table(pool):
    """In a text of many characters that is given twice, nearly every n-gram is listed."""
    text = random_text(0, 1500, [chr(0x20000 + k) for k in range(3000)] + ["\n"] * 30) * 2
    counted = count_ngrams(codes(text), pool, max_length=30, min_count=None, floor_scale=1e6)
    assert counted.floors[4] == 2 < counted.floors[5]
    assert set(pl.concat(counted.rows)["ngram"]) == {word for word, *_ in spans(text, 4)}


def test_more_rows_than_one_buffer_holds(pool, monkeypatch):
    monkeypatch.setattr(partitions, "PARTITION", 10**6)
    text = random_text(0, 12000, "abcdefghijklmnopqrstuvwxyz")
    found = pl.concat(count_ngrams(codes(text), pool, max_length=10, min_count=1, floor_scale=1e6).rows)
    assert len(found) > 2**16 and dict(found.rows()) == Counter(word for word, *_ in spans(text, 10))


@seeds
@pytest.mark.parametrize("size", [5, 60, 700, None])
def test_top_k_by_ewf_is_exact_and_includes_single_occurrences(seed, size, pool):
    text = random_text(seed, 3000 if seed % 2 else 300)  # only the longer one is probed for a floor
    boundary = np.random.default_rng(seed).uniform(0.05, 0.95, len(text) + 1).astype(np.float32)
    top = top_ngrams(codes(text), boundary, pool, size=size, by="ewf", max_length=5)
    expected, counts = plain_ewf(text, boundary, 5), Counter(word for word, *_ in spans(text, 5))
    assert top["ewf"].to_list() == pytest.approx(sorted(expected.values(), reverse=True)[:size], abs=1e-6)
    assert top["ewf"].to_list() == pytest.approx([expected[word] for word in top["word"]], abs=1e-6)
    assert top["count"].to_list() == [counts[word] for word in top["word"]]
    assert measure(top["word"], codes(text), boundary, pool).equals(top)


@seeds
@pytest.mark.parametrize("size", [7, 300])
def test_frequency_ranking_breaks_ties_by_text(seed, size, pool):
    text = random_text(seed, 3000 if seed % 2 else 300)  # only the longer one is probed for a floor
    top = top_ngrams(codes(text), None, pool, size=size, by="count", max_length=4)
    expected = sorted(Counter(word for word, *_ in spans(text, 4)).items(), key=lambda item: (-item[1], item[0]))
    assert top.select("word", "count").rows() == expected[:size]


def test_hard_boundaries_give_exactly_the_segmented_words(pool):
    top = top_ngrams(
        codes("abcab\n"), np.array([1, 0, 1, 1, 0, 1, 1], np.float32), pool, size=None, by="ewf", max_length=8
    )
    assert top.rows() == [("ab", 2.0, 2), ("c", 1.0, 1)]


@seeds
def test_lanes_compare_as_a_loop_does(seed):
    @kernel
    def compare(array, start, first, second, third):
        equal = equal_lanes(array, start, (np.int32(first), np.int32(second), np.int32(third)))
        return equal, lowest_bit(equal)

    random = np.random.default_rng(seed)
    array = random.integers(-1, 2, (20, 3), np.int32)
    for start in range(array.size - LANES + 1):
        pattern = [array.flat[start + LANES - 1], *random.integers(-1, 2, 2)]  # so that the last lane is equal
        lanes = [lane for lane in range(LANES) if array.flat[start + lane] == pattern[lane % 3]]
        assert compare(array, start, *pattern) == (sum(1 << lane for lane in lanes), lanes[0])


def test_edges_that_collide_at_the_end_of_the_table_are_found_at_its_start():
    size = 30
    slots = TrieBuilder(size).trie.slots
    with np.errstate(over="ignore"):
        homes = {chr(code): trie._home.py_func(slots, 0, code) for code in range(0x4E00, 0x6000)}
    last_home = max(homes.values())
    colliding = [character for character, home in homes.items() if home == last_home]
    builder = TrieBuilder(size)
    nodes = builder.add(pl.Series(colliding[: size - 1]))
    assert len(builder.trie.slots) == len(slots) and builder.trie.slots[0].any()
    found = longest(builder.trie, codes("".join(colliding[:size]) + "\n"))
    assert found.tolist() == [*nodes, 0, 0]


@seeds
def test_trie_finds_what_a_set_finds(seed):
    text = random_text(seed)
    words = sorted({word for word, i, _ in spans(text, 6) if i % 7 == 0 and len(word) % 2 == 0})
    builder = TrieBuilder(2)
    assert spell(builder.trie, np.zeros(0, np.int32)).to_list() == []
    nodes = builder.add(pl.Series(words))
    trie, prefixes = builder.trie, {word[:n] for word in words for n in range(len(word) + 1)}
    names = spell(trie, np.arange(builder.size)).to_list()
    assert [names[node] for node in nodes] == words and sorted(names) == sorted(prefixes)
    expected = [
        max((text[i : i + n] for n in range(7) if text[i : i + n] in prefixes), key=len) for i in range(len(text))
    ]
    assert [names[node] for node in longest(trie, codes(text))] == expected
    assert [names[node] for node in node_table(trie, codes(text), 3)[2]] == [w[:3] * (len(w) > 2) for w in expected]
    starts, lengths = np.arange(len(text) - 4), np.arange(len(text) - 4) % 4 + 1
    strings = [text[i : i + n] for i, n in zip(starts, lengths, strict=True)]
    found = find_spans(trie, codes(text), starts, lengths)
    assert [names[node] for node in found] == [string * (string in prefixes) for string in strings]
    assert [names[link] if link >= 0 else None for link in suffix_links(trie)] == [
        name[1:] if name[1:] in prefixes else None for name in names
    ]


@pytest.mark.parametrize("text", [random_text(0, 5000), "a" * 5000 + "\n"])
def test_pieces_cover_the_text_whatever_its_line_length(text):
    parts = [window(codes(text), piece) for piece in pieces(codes(text), 300)]
    assert "".join(map(chr, np.concatenate([part.text[part.own] for part in parts]))) == text
    assert max(len(part.text) for part in parts) < 800
    assert 900 < len(sample(codes(text), 1000, run=100)) < 1500


def test_positions_past_two_to_the_31(tmp_path):
    """A sparse file stands for a corpus of 4.3 billion characters, of which only the last chunk is dealt."""
    start, line = 2**32, codes("学術学術論文\n")
    text = np.memmap(tmp_path / "text", np.uint32, "w+", shape=start + len(line))
    text[start:] = line
    offsets = np.memmap(tmp_path / "offsets", np.uint32, "w+", shape=len(text))
    frozen, nothing = (partitions._read_only(np.asarray(a), a.dtype, None) for a in (text, np.zeros(0, np.float32)))
    order, last_bounds, *_ = partitions._partition_chunk(start, frozen, nothing, 1)
    bounds = np.zeros((start // 2**20 + 1, 2), np.uint32)
    offsets[start : start + len(order)], bounds[-1] = order, last_bounds
    found = suffixes.ngrams(
        0, partitions.Suffixes(frozen, nothing, np.asarray(offsets), bounds), suffixes.Floors(np.full(4, 2))
    )
    assert found.select("word", "count").rows() == [("学術", 2)]
    last = pieces(frozen, 2**31)[-1]
    assert last == (2**31, len(text))
    assert window(frozen, last._replace(start=start)).start == start - 128
