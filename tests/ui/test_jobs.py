"""Long work in the background, and the life of a private gallery, in Chromium."""

import threading

from playwright.sync_api import expect

from benchmarks.browser import PATIENCE
from retrieval import DEFAULT, Settings
from retrieval.evaluation.tuning import auto_tune
from retrieval.ui import jobs
from retrieval.ui.controls import title_of
from tests.support import PLATES, crops, zipped
from tests.ui.support import download, expect_problem, start_private_gallery, toy_photos

PHOTOS = zipped(crops(PLATES[:2], each=2))


def open_page(visit, title):
    """`go_to` would wait for the job."""
    visit.page.get_by_role("link", name=title).click()
    expect(visit.page.get_by_role("link", name=title)).to_have_attribute("aria-current", "page")


def test_a_private_gallery_is_built_through_clicks_and_later_expires(arrive, site):
    site.index(toy_photos(3, each=2))
    visit, pause = arrive(f"{site.url}/gallery?find=kt"), site.folder / "pause"
    pause.touch()
    start_private_gallery(visit, "mine.zip", PHOTOS)
    visit.button("Cancel").click()
    expect(visit.page.get_by_role("alert")).to_have_text("Making your gallery was cancelled.")
    visit.button("Dismiss").click()
    expect(visit.page.get_by_role("alert")).to_have_count(0)

    start_private_gallery(visit, "mine.zip", PHOTOS)
    expect(visit.page.locator(".job progress")).to_be_visible()
    open_page(visit, "Search")
    expect(visit.cards().first).to_be_visible()
    expect(visit.page.locator(".job")).to_contain_text("Making your gallery")
    pause.unlink()
    visit.click("Show it")
    expect(visit.page.locator("footer")).to_contain_text("Your private gallery holds 4 photos")
    expect(visit.page.get_by_role("textbox", name="Find a plate")).to_have_value("")

    visit.type("Find a plate", PLATES[1])
    assert PLATES[1] not in visit.page.url
    visit.press(visit.page.locator(".group .card").first)
    assert PLATES[1] not in visit.page.url
    visit.back()
    expect(visit.page.locator(".group .card")).to_have_count(2)
    expect_problem(arrive(visit.page.url), "This address is of a private gallery")

    (site.folder / "an-hour-later").touch()
    while not (site.folder / "expired").exists():
        visit.page.wait_for_timeout(20)
    visit.go_to("Search")
    expect_problem(visit, "has expired after 60 minutes")
    visit.click("Open the shared gallery")
    expect(visit.cards()).to_have_count(5)


def test_auto_tune_outlasts_clicks_and_shows_only_beside_the_settings_that_it_began_with(arrive, site):
    gallery = site.index(toy_photos(8, each=3))
    start = DEFAULT.replace(text_weight=2, appearance_weight=0, colour_weight=0)
    expected = auto_tune(gallery.query_set(), start).settings
    changed = [title_of(name) for name, value in expected if value != getattr(start, name)]
    assert changed
    link = "tune?queries=Gallery+photos&tab=auto_tune&text_weight=2&appearance_weight=0&colour_weight=0"
    visit, pause = arrive(f"{site.url}/{link}"), site.folder / "pause"
    pause.touch()
    visit.button("Find better settings").click()
    visit.button("Cancel").click()
    visit.button("Try again").click()
    expect(visit.page.locator(".job")).to_contain_text("Auto-tune")
    visit.button("Classic").click()
    expect(visit.button("Find better settings")).to_be_visible()
    pause.unlink()

    visit.click("Show it")
    expect(visit.page.locator(".tuned tr > th:first-child")).to_have_text(changed)
    with visit.step():
        visit.slide("Results", 1)
    expect(visit.page.locator(".tuned")).to_have_count(0)
    visit.back()
    visit.click("Use these settings")
    assert Settings.load(download(visit, "Share", "Download the settings")) == expected


def test_a_job_whose_visitor_has_left_cancels_itself(monkeypatch):
    monkeypatch.setattr(jobs, "ABANDONED_SECONDS", -1)
    finished = threading.Event()
    job = jobs.Job("Work", lambda progress: (progress("Step", 0, 1), finished.set()), view=None)
    job.wait(PATIENCE)
    assert job.has_ended
    assert not finished.is_set()
    assert job.problem.startswith("Work was cancelled, because")
