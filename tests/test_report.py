"""The report in a real browser."""

import shutil

import pytest
from helpers import POSTS, SAMPLES, pipeline, refused, wne, written

import wne_core

ATTACK = "</script><img/src=x/onerror=alert(1)>"


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
def test_the_page_works_offline_and_corpus_text_stays_text(tmp_path):
    from playwright.sync_api import sync_playwright

    work = tmp_path / "<b>work"
    pipeline(written(tmp_path / "a.txt", POSTS.read_text().replace("。", ATTACK)), work, until="train-boundary")
    wne(work, "score-ewf", "--keep", written(tmp_path / "keep.txt", ATTACK))
    pipeline(None, work, start="build-lattice")
    wne(work, "evaluate", "--categories", SAMPLES / "categories.tsv")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        page, events = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page(), []
        for event in ("request", "pageerror", "dialog"):
            page.on(event, lambda _, event=event: events.append(event))
        page.goto(wne_core.report(work, known=[SAMPLES / "known.txt"]).as_uri())
        titles = ["Corpus", "Top words", "New words", "Boundaries", "Loss", "Map of the vectors", "Evaluation"]
        assert page.locator("h2").all_inner_texts() == titles
        assert page.locator("img, b, .fault").count() == 0 and "</script>" in page.inner_text("body")
        before = page.locator("#map").screenshot()
        page.fill("#search", "火锅")
        assert page.inner_text("#found").startswith("火锅: ") and len(page.inner_text("#found").split()) == 9
        assert page.locator("#map").screenshot() != before
        assert events == ["request"]


def test_the_report_shows_what_is_there_and_names_what_is_stale(work, tmp_path):
    assert "nothing to report" in refused(tmp_path / "empty", "report")
    wne(work, "score-ewf", "--size", 100)
    result = wne(work, "report")
    assert "new words" in result.stderr and "wne embed" in result.stderr
    assert "<canvas" not in (work / "report.html").read_text()
