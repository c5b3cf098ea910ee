"""A slider on Search redraws only some parts of the page, and must leave none of the others behind."""

import re

from playwright.sync_api import expect

from retrieval import DEFAULT, Settings
from retrieval.ui.pictures import webp_address
from tests.ui.support import download, titles, toy_photos


def test_all_that_depends_on_the_settings_follows_a_slider(arrive, opening):
    visit = arrive("?compare=true&all_finds=true")
    expect(visit.button("Default")).to_be_checked()
    with visit.step():
        visit.slide("Results", 0)
    best = [result.path for result in opening.search(DEFAULT.replace(results=1)).results]
    visit.expect_order(best)
    assert titles(visit.page.locator(".comparison .panel").last.locator(".card")) == best
    expect(visit.button("Default")).not_to_be_checked()

    with visit.page.context.expect_page() as opened:
        visit.page.get_by_role("link", name="Tune").click(modifiers=["ControlOrMeta"])
    expect(opened.value).to_have_url(re.compile(r"page=tune&.*results=1\b"))
    opened.value.close()

    assert Settings.load(download(visit, "Share", "Download the settings")).results == 1
    visit.button("Share").click()
    expect(visit.page.get_by_test_id("stCode")).to_contain_text(re.compile(r"results=1\b"))
    visit.button("Share").click()
    visit.click("Default")
    expect(visit.cards()).to_have_count(DEFAULT.results)


def test_every_card_shows_its_own_thumbnail_after_a_slider(arrive, demo):
    visit = arrive()
    with visit.step():
        visit.slide("Results", 1)  # 50 photos, of which the later ones were not sent ahead
    expect(visit.cards()).to_have_count(50)
    shown = visit.page.locator(".card img").evaluate_all("all => all.map(each => [each.alt, each.src])")
    assert shown == [[path, webp_address(demo.thumbnail(demo.paths.index(path)))] for path, _ in shown]


def test_a_slider_takes_in_an_updated_index(arrive, site):
    site.index(toy_photos(2, each=2))
    visit = arrive(site.url)
    expect(visit.cards()).to_have_count(3)
    site.index(toy_photos(3, each=2))
    with visit.step():
        visit.slide("HOG weight", 1)
    expect(visit.cards()).to_have_count(5)
