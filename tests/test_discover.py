"""The list of new words."""

import openpyxl
import polars as pl
from helpers import POSTS, SAMPLES, column, pipeline, rows, wne, written

import wne_core
from wne_core.formats.sheet import write_sheet
from wne_core.use.discovery import candidates
from wne_core.use.wordness import wordness

KNOWN = SAMPLES / "known.txt"


def test_discover_finds_the_words_that_the_dictionary_lacks(trained):
    found = rows(wne(trained, "discover", "--known", KNOWN).stdout)
    words = [row["word"] for row in found]
    assert list(found[0]) == ["word", "score", "ewf", "count", "example", "kind"]
    assert {"螺蛳粉", "打工人", "社恐", "飞盘", "yyds", "破防"} <= set(words[:40])
    assert not set(words) & {*KNOWN.read_text().split(), "螺蛳", "蛳粉"}
    assert all(
        row["word"] in row["example"] and int(row["count"]) == POSTS.read_text().count(row["word"])
        for row in found[:20]
    )
    assert wne_core.discover(trained, known=KNOWN)["word"].to_list() == words


def test_the_filter_drops_fragments_numbers_and_chance_joins():
    entries = {
        "我": (900, 1000), "们": (9, 1000), "的": (1000, 1000), "给": (100, 100), "力": (50, 100),
        "我的": (90, 100), "给力": (50, 50), "2012": (50, 50), "3.5%": (9, 9), "三十": (9, 9), "……": (9, 9),
        "螺蛳": (10, 30), "螺蛳粉": (20, 30), "个报": (1, 30), "4S店": (9, 9),
    }  # fmt: skip
    vocab = pl.DataFrame([(w, float(e), c) for w, (e, c) in entries.items()], ["word", "ewf", "count"], orient="row")
    assert set(candidates(vocab, pl.Series([*"我的给力"]), 10_000, 3)["word"]) == {"给力", "螺蛳粉", "4S店"}


def test_a_dictionary_teaches_what_a_word_looks_like():
    """Entries that end in 的 are never known, and are like the others in all else."""
    stems = [chr(0x4E00 + k) + chr(0x5E00 + k) for k in range(900)]
    vocab = pl.DataFrame({"word": [stem + "的们化"[k % 3] for k, stem in enumerate(stems)], "ewf": 9.0, "count": 10})
    table = candidates(vocab, vocab["word"].filter(~vocab["word"].str.ends_with("的"))[20:], 10**6, 3)
    unknown = table.with_columns(score=wordness(table)).filter(~pl.col("known")).sort("score", descending=True)
    assert not unknown["word"][:20].str.ends_with("的").any()


def test_since_ranks_what_is_new_or_rising(trained, tmp_path):
    earlier = POSTS.read_text().replace("飞盘", "足球").replace("社恐", "同事").replace("同事", "社恐", 8)
    pipeline(written(tmp_path / "old.txt", earlier), tmp_path, until="count")
    found = {row["word"]: int(row["before"]) for row in rows(wne(trained, "discover", "--since", tmp_path).stdout)}
    assert {"飞盘": 0, "社恐": 8}.items() <= dict(list(found.items())[:5]).items() and "火锅" not in found


def test_a_sheet_keeps_every_word_as_text_and_a_reviewed_copy_is_exported(work):
    awkward = ["=1+1", "007", "1e5", "+86", "@x", "#N/A", "2024-01-01"]
    write_sheet(work / "awkward.xlsx", pl.DataFrame({"word": awkward}))
    cells = [row[0] for row in openpyxl.load_workbook(work / "awkward.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(word, "s") for word in awkward]

    wne(work, "discover", "--known", KNOWN, "--top", 5, "--output", work / "review.xlsx")
    book = openpyxl.load_workbook(work / "review.xlsx")
    book.active.delete_rows(2)
    book.active.insert_rows(1)
    book.save(work / "review.xlsx")
    wne(work, "export", "--format", "kiwi", "--words", work / "review.xlsx", "--output", work / "out.txt")
    exported = [line.split("\t")[0] for line in (work / "out.txt").read_text().splitlines()]
    assert exported == column(wne(work, "discover", "--known", KNOWN, "--top", 5).stdout)[1:]
    assert "review.kept-1.xlsx" in wne(work, "discover", "--output", work / "review.xlsx").stderr
