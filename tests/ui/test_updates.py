"""Files that change under a running page, in Chromium."""

import time

from playwright.sync_api import expect

from benchmarks.browser import PATIENCE
from retrieval.characters import Model, load_model, save_model
from tests.support import PLATES, crop, crops, write_files
from tests.ui.support import expect_problem, expect_query, toy_photo, toy_photos, toy_plate


def test_a_click_opens_the_photo_that_was_shown_whatever_has_been_indexed_since(arrive, site):
    photos = toy_photos(12, each=2)
    site.index({name: data for name, data in photos.items() if name > toy_plate(9)})
    visit = arrive(f"{site.url}/gallery")
    card = visit.page.locator(".group .card").first
    clicked = card.get_attribute("title")
    site.index(photos)
    visit.press(card)
    expect_query(visit, clicked)
    expect(visit.page.locator("footer")).to_contain_text("24 photos")

    (site.folder / "photos" / clicked).unlink()
    site.index({})
    visit.click("Classic")
    expect_problem(visit, f"{clicked}: this photo is not in the gallery")


def test_an_unlabelled_photo_is_listed_under_both_of_its_plates_until_the_notice_is_followed(arrive, site):
    site.index({f"{toy_plate(1)}/pair.png": toy_photo(1, 2)} | toy_photos(3, each=2), labels="none")
    visit = arrive(f"{site.url}/gallery")
    pairs = visit.page.get_by_title(f"{toy_plate(1)}/pair.png")
    expect(pairs).to_have_count(2)
    visit.press(pairs.last)
    expect(visit.page.locator(".plate[aria-pressed=true]")).to_have_text(toy_plate(2))

    visit.go_to("Tune")
    expect(visit.page.locator(".notice")).to_contain_text("plate-search index FOLDER --labels auto")
    site.index({}, labels="auto")
    visit.reload()
    visit.click("Gallery photos")
    expect(visit.page.locator(".sample")).to_contain_text("Means over 7 queries")


def test_a_changed_query_folder_and_a_retrained_character_model_need_no_restart(arrive, site):
    write_files(site.folder / "queries", {f"{PLATES[0]}_1.jpg": crop(PLATES[0], 8)})
    site.index(crops(PLATES[:2], each=2), reader=None)
    visit = arrive(f"{site.url}/tune?tab=queries")
    expect(visit.page.locator(".sample")).to_contain_text("Means over 1 query")
    write_files(site.folder / "queries", {f"{PLATES[1]}_1.jpg": crop(PLATES[1], 8)})
    deadline = time.monotonic() + PATIENCE
    while "Means over 2 queries" not in visit.page.locator(".sample").inner_text():
        assert time.monotonic() < deadline
        visit.reload()

    visit.go_to("Characters")
    samples = load_model(site.folder / "characters.npz").samples
    expect(visit.page.locator(".confusion tr")).to_have_count(len(set(samples.labels)) + 1)
    save_model(Model(samples.select(samples.labels < "5")), site.folder / "characters.npz")
    visit.click("Current query")
    expect(visit.page.locator(".confusion tr")).to_have_count(5 + 1)
