"""The report, and the review in a real browser."""

import json
import math
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import get_args

import polars as pl
import pytest
from helpers import POSTS, ROOT, SAMPLES, STAGES, WNE, column, pipeline, refused, wne, written

import wne_core
from wne_core.page import review
from wne_core.page.commands import TOKENIZERS
from wne_core.page.corpus import language_of
from wne_core.pipeline.choices import ExportFormat
from wne_core.pipeline.export import VECTOR_FORMATS

KNOWN = SAMPLES / "known.txt"
MARKUP = "</script><img/src=x/onerror=alert(1)>"
ODD_WORDS = [
    MARKUP,
    '"',
    '"引用"',
    'a"b',
    "a,b",
    "=1+1",
    "#tag",
    "word",
    "12",
    "iPhone␣15",
    "__proto__",
    "{{x}}",
    "𠮷野家",
]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def page(browser):
    """A tab with empty storage. A script error, or a request for anything but a report, fails the test."""
    context = browser.new_context()
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url.endswith("report.html") or faults.append(request.url))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def full_report(trained, tmp_path_factory):
    """With every part, and with so small a dictionary that the list has several pages."""
    folder = tmp_path_factory.mktemp("report")
    work = shutil.copytree(trained, folder / "work")
    wne(work, "evaluate", "--categories", SAMPLES / "categories.tsv")
    return wne_core.report(work, known=[word for word in column(work / "vocab.tsv") if len(word) > 1][:40])


@pytest.fixture
def words_only(work):
    """A folder without vectors, whose report is quick to make."""
    for name in ("lattice.npy", "vectors.npy", "vectors.tsv", "loss.tsv"):
        (work / name).unlink()
    return work


def data_of(report):
    return json.loads(re.search(r'id="data">(.*?)</script>', report.read_text(encoding="utf-8"))[1])


def listed(page):
    return page.locator(".row h3").all_inner_texts()


def choices(page):
    return page.locator(".row").evaluate_all("rows => rows.map(row => row.dataset.choice)")


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def decide(page, button, word):
    page.fill("#filter", word)
    page.get_by_role("button", name=f"{button} {word}", exact=True).click()
    page.fill("#filter", "")


def download(page, folder):
    with page.expect_download() as event:
        page.click("#download")
    path = folder / event.value.suggested_filename
    event.value.save_as(path)
    return path


def run_shown(page, selector, folder):
    """Run a command as the page shows it."""
    command = page.locator(f"{selector} .command code").filter(visible=True).text_content()
    variables = os.environ | {"PATH": f"{Path(WNE).parent}:{os.environ['PATH']}", "WNE_DIM": "8", "WNE_EPOCHS": "1"}
    result = subprocess.run(["bash", "-c", command], cwd=folder, env=variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def list_instead(monkeypatch, words, **columns):
    """Let the report list ``words``, whatever discover would make of them."""
    table = pl.DataFrame({"word": words, "kind": "word", "count": 5, **columns})
    monkeypatch.setattr(review, "new_words", lambda *_, top, **__: table.head(top))


def test_a_review_reaches_the_tokenizer_and_the_next_report(page, words_only, tmp_path):
    import jieba

    work = words_only.rename(tmp_path / "Ann's $HOME <b>")
    dictionary = written(tmp_path / "my dict.txt", KNOWN.read_text(encoding="utf-8").encode("gb18030"))
    page.goto(wne_core.report(work, known=dictionary, known_encoding="gb18030").as_uri())
    decide(page, "Accept", "打工人")
    decide(page, "Accept", "螺蛳粉")
    decide(page, "Reject", "绝绝子")
    download(page, tmp_path)
    decide(page, "Reject", "螺蛳粉")
    accepted = download(page, tmp_path)
    assert accepted.name == "accepted-2.tsv" and column(accepted) == ["打工人"]

    run_shown(page, "[data-tokenizer]", tmp_path)
    assert [line.split()[0] for line in (tmp_path / "userdict.txt").read_text().splitlines()] == ["打工人"]
    tokenizer = jieba.Tokenizer()
    assert "打工人" not in tokenizer.lcut("打工人点了一份螺蛳粉")
    tokenizer.load_userdict(str(tmp_path / "userdict.txt"))
    assert "打工人" in tokenizer.lcut("打工人点了一份螺蛳粉")

    run_shown(page, "#retrain", tmp_path)
    assert {"打工人", "火锅"} <= set(column(work / "known.tsv"))
    assert "打工人" not in [entry["word"] for entry in data_of(work / "report.html")["words"]]
    page.reload()
    assert "--known" not in page.text_content("[data-tokenizer]")  # the folder now keeps the dictionary
    decide(page, "Accept", "螺蛳粉")
    assert column(download(page, tmp_path)) == ["螺蛳粉", "打工人"]


def test_every_tokenizer_on_the_page_is_a_format_of_export():
    formats = {tokenizer.options.split()[1] for tokenizer in TOKENIZERS}
    assert formats == set(get_args(ExportFormat)) - {*VECTOR_FORMATS, "synonyms"}


def test_findings_come_first_and_each_diagnostic_says_how_to_read_it(page, full_report):
    page.goto(full_report.as_uri())
    titles = ["What wne learnt", "New words", "Use the accepted words", "Map of the vectors", "Diagnostics"]
    assert page.locator("h2").all_inner_texts() == titles
    assert re.search(r"3,000 lines of Chinese .* dictionary of 40 words lacks", page.inner_text(".lead"))
    checks = ["Corpus", "Boundaries", "Top words", "Loss", "Evaluation"]
    assert page.locator("#diagnostics h3:has(+ p.muted)").all_inner_texts() == checks

    row = page.locator(".row").first
    word = listed(page)[0]
    assert row.locator("mark").all_inner_texts() == [word] * 4
    assert all(example in POSTS.read_text() for example in row.locator(".examples li").all_text_contents())
    nearest = [neighbour for neighbour, _ in wne_core.load(full_report.parent).similar([word], top=6)]
    assert row.locator(".neighbours bdi").all_inner_texts() == nearest
    assert row.locator(".examples").get_attribute("lang") == "zh-Hans"


def test_the_keyboard_decides_moves_and_undoes(page, full_report):
    page.set_viewport_size({"width": 1000, "height": 400})
    page.goto(full_report.as_uri())
    press(page, "a")  # the first word is out of sight, so this only goes there
    assert set(choices(page)) == {"undecided"}
    press(page, ["a", "r", "j", "a", "a", "u", "Control+a"])
    assert choices(page)[:5] == ["accepted", "rejected", "undecided", "accepted", "undecided"]
    press(page, ["ArrowUp", "ArrowUp"])
    page.locator(".current").dispatch_event("keydown", {"key": "ㅁ", "code": "KeyA"})  # a Korean layout
    assert choices(page)[2] == "accepted"

    first_page = listed(page)
    press(page, "j" * 17)
    assert page.inner_text("#range").startswith("21–") and not set(listed(page)) & set(first_page)
    press(page, "/ar")
    assert page.input_value("#filter") == "ar" and page.inner_text("#tally").startswith("3 accepted, 1 rejected")


def test_the_list_is_filtered_and_sorted(page, words_only, monkeypatch):
    words = ["火锅", "Wi-Fi", "乒乓球", "奶茶"]
    kinds = ["word", "latin", "word", "word"]
    list_instead(monkeypatch, words, kind=kinds, count=[5, 7, 6, 9])
    page.goto(wne_core.report(words_only).as_uri())
    assert listed(page) == words
    page.select_option("#order", "count")
    assert listed(page) == ["奶茶", "Wi-Fi", "乒乓球", "火锅"]
    page.fill("#filter", "ｗｉ")
    assert listed(page) == ["Wi-Fi"]
    page.fill("#filter", "")
    page.click("[data-show-kind=word]")
    page.select_option("#order", "length")
    assert listed(page) == ["乒乓球", "火锅", "奶茶"]
    page.select_option("#order", "spelling")
    assert listed(page) == ["火锅", "奶茶", "乒乓球"]  # by pinyin

    decide(page, "Reject", "奶茶")
    page.click("#accept-rest")
    page.click("[data-kind='']")
    page.select_option("#status", "accepted")
    assert listed(page) == ["火锅", "乒乓球"]
    page.click("#undo")
    assert page.inner_text("#tally") == "0 accepted, 1 rejected, 3 to go"


def test_a_misspelling_names_its_known_word(page, work, monkeypatch):
    list_instead(monkeypatch, ["奶茶", "伙锅"])
    monkeypatch.setattr(review, "standard_spellings", lambda *_: pl.Series([None, "火锅"]))
    page.goto(wne_core.report(work, known=KNOWN).as_uri())
    assert page.locator(".row:has(.variant:visible) h3").all_inner_texts() == ["伙锅"]
    assert page.inner_text(".variant:visible") == "may be a spelling of 火锅"


def test_choices_stay_with_their_folder(page, words_only, tmp_path, monkeypatch):
    from playwright.sync_api import expect

    other = shutil.copytree(words_only, tmp_path / "other" / "work")
    list_instead(monkeypatch, ["火锅", "奶茶", "爬山"])
    page.goto(wne_core.report(words_only).as_uri())
    decide(page, "Accept", "火锅")
    decide(page, "Reject", "奶茶")
    page.reload()
    assert choices(page) == ["accepted", "rejected", "undecided"] and page.inner_text(".current h3") == "爬山"

    list_instead(monkeypatch, ["奶茶", "瑜伽", "火锅"])
    page.goto(wne_core.report(other).as_uri())
    assert choices(page) == ["undecided"] * 3
    page.goto(wne_core.report(words_only).as_uri())
    assert choices(page) == ["rejected", "undecided", "accepted"]

    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    decide(second_tab, "Accept", "瑜伽")
    expect(page.locator("#tally")).to_have_text("2 accepted, 1 rejected, 0 to go")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#clear")
    page.reload()
    assert choices(page) == ["undecided"] * 3


def test_a_browser_that_stores_nothing_says_so_and_still_downloads(page, full_report, tmp_path):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})")
    page.goto(full_report.as_uri())
    word = listed(page)[0]
    decide(page, "Accept", word)
    assert page.is_visible("#not-saved") and column(download(page, tmp_path)) == [word]


def test_any_text_stays_text_in_the_page_and_in_the_download(page, tmp_path, monkeypatch):
    lines = [f"<!--{word}今天<b>{word}</b>".replace("␣", " ") for word in ODD_WORDS]
    corpus = written(tmp_path / "a.txt", "\n".join(lines * 5))
    work = tmp_path / "<b>work"
    pipeline(corpus, work, "--preset", "paper", until="score-ewf")  # this preset leaves markup in the text
    list_instead(monkeypatch, ODD_WORDS)
    page.goto(wne_core.report(work).as_uri())
    assert listed(page) == [word.replace("␣", " ") for word in ODD_WORDS]
    assert page.locator("img, b").count() == 0 and "<b>" in page.inner_text(".examples")

    page.click("#accept-rest")
    page.reload()
    accepted = download(page, tmp_path)
    assert column(accepted) == [" =1+1" if word == "=1+1" else word for word in ODD_WORDS]
    wne(work, "train-boundary", "--known", accepted)
    assert column(work / "known.tsv") == ODD_WORDS
    wne(work, "score-ewf", "--keep", accepted)
    pipeline(None, work, start="build-lattice")
    wne(work, "export", "--words", accepted, "--output", tmp_path / "vectors.txt")
    exported = [line.split(" ")[0] for line in (tmp_path / "vectors.txt").read_text().splitlines()[1:]]
    assert sorted(exported) == sorted(ODD_WORDS)


def test_the_map_has_clusters_and_marks_the_new_words(page, full_report):
    data = data_of(full_report)
    new_words = {entry["word"] for entry in data["words"]}
    assert all(point["is_new"] == (point["word"] in new_words) for point in data["points"])
    assert {point["is_new"] for point in data["points"]} == {True, False}

    page.goto(full_report.as_uri())
    assert page.locator("#clusters button").count() == len({point["cluster"] for point in data["points"]}) > 3
    whole = page.locator("#map").screenshot()
    page.locator("#clusters button").first.click()
    assert page.locator("#map").screenshot() != whole
    page.fill("#search", "火锅")
    found = page.inner_text("#found")
    assert found.startswith("火锅") and page.locator("#found .words bdi").count() == 6
    page.click("#map", position={"x": 5, "y": 5})
    assert page.inner_text("#found") != found
    page.click("#map")  # the search put the word in the middle, where the label of one beside it may now lie
    places = {point["word"]: (point["x"], point["y"]) for point in data["points"]}
    nearest = sorted(places, key=lambda word: math.dist(places[word], places["火锅"]))
    assert page.inner_text("#found").split()[0].rstrip(":") in nearest[:4]


def test_two_thousand_words_fit_a_phone_and_only_a_page_of_them_is_drawn(page, words_only, full_report, monkeypatch):
    list_instead(monkeypatch, [f"{'x' * 50}{number}" for number in range(2500)])
    page.set_viewport_size({"width": 320, "height": 640})
    for report in (full_report, wne_core.report(words_only, top=2000)):
        page.goto(report.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.inner_text("#range") == "1–20 of 2,000" and "best 2,000" in page.inner_text(".lead")
    assert len(listed(page)) == 20


def test_a_folder_at_any_stage_has_a_report_that_names_the_next_stage(page, tmp_path):
    work = tmp_path / "work"
    corpus = written(tmp_path / "a.txt", "".join(POSTS.read_text().splitlines(keepends=True)[:300]))
    for stage, next_stage in zip(STAGES, STAGES[1:], strict=False):
        pipeline(corpus, work, start=stage, until=stage)
        page.goto(wne_core.report(work).as_uri())
        assert f"run_all.sh --from {next_stage} - {work}" in page.text_content("main")
        assert page.is_visible("#review") == (work / "vocab.tsv").exists()


def test_a_stored_folder_of_format_1_can_be_reviewed(page, tmp_path):
    work = shutil.copytree(ROOT / "tests" / "stored" / "format-1", tmp_path / "work")
    page.goto(wne_core.report(work).as_uri())
    assert listed(page) and page.is_visible("#map") and page.locator(".fault:visible").count() == 0


def test_a_dictionary_that_lacks_nothing_leaves_nothing_to_review(page, work):
    page.goto(wne_core.report(work, known=work / "vocab.tsv").as_uri())
    assert "no word that your dictionary lacks" in page.inner_text(".lead")
    assert page.locator("#review").count() == 0 and page.is_visible("#map")


def test_a_stale_file_costs_only_its_own_part(work, tmp_path):
    assert "nothing to report" in refused(tmp_path / "empty", "report")
    assert "--top" in refused(work, "report", "--top", 0)
    wne(work, "score-ewf", "--size", 100)
    result = wne(work, "report")
    assert "new words" in result.stderr and "wne embed" in result.stderr
    html = (work / "report.html").read_text()
    assert "<canvas" not in html and "wne embed" in html and data_of(work / "report.html")["words"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("这个视频真的太好看了，我们都觉得不错の", "zh-Hans"),
        ("這個影片真的太好看了，我們都覺得不錯", "zh-Hant"),
        ("東京都の天気予報を見た", "ja"),
        ("이 영화 정말 재미있다 大韓 good", "ko"),
        ("อร่อยมากเลย Starbucks", "th"),
        ("only English here, with one 字", "und"),
        ("", "und"),
    ],
)
def test_the_language_follows_the_script(text, language):
    assert language_of(text) == language
